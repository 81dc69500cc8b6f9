"""Questions over tables, through the project and the shipped ranker."""

from random import Random

import pytest

from askwell import Verdict
from askwell.answers import Condition, TableQuery, table_document
from askwell.answers.tables.computations import computed

ORDERS = """Order,Region,Shipped,Amount,Freight
A-11,North,2025-01-14,"$1,200",$40
A-12,South,2025-02-03,$450,$15
A-13,North,2025-02-21,"$3,050",$90
A-14,East,2025-03-09,$800,$25
A-15,North,2025-03-30,$250,$10
A-16,South,2025-04-02,$600,$20
Total,,,"$6,350",$200
"""
TOTAL = "What is the total amount for the North region?"
NORTH = (Condition("Region", "=", ("North",)),)


@pytest.fixture
def orders(project, tmp_path):
    (folder := tmp_path / "files").mkdir()
    (folder / "policy.md").write_text("# Returns\n\nAn order may be returned within 30 days of being shipped.\n")
    (path := folder / "orders.csv").write_text(ORDERS)
    project.add(folder, wait=False)
    return path


def test_questions_are_computed(project, orders):
    expected = {
        TOTAL: "$4,500",
        "how many orders over 500": "4",
        "Which order has the largest amount?": "A-13",
        "which region has the most orders": "North",
        "average amount in february": "$1,750",
        "Which order was shipped last?": "A-16",
        "total freight per region": "North: $140, South: $35, East: $25",
        "What is the difference in amount between A-11 and A-12?": "$750",
    }
    assert {question: (best := project.ask(question).best) and best.text for question in expected} == expected


def test_the_work_is_shown(project, orders, askwell_json, askwell):
    (line,) = askwell_json("ask", TOTAL)
    first, text = line["answers"][0], project.document(str(orders)).text
    assert (line["form"], first["origin"], first["basis"]) == ("table", "computed", "SUM Amount WHERE Region = North")
    assert [text[one["start"] : one["end"]] for one in first["evidence"]] == ["$1,200", "$3,050", "$250"]
    assert line["table"]["rows"] == [1, 3, 5]
    assert "A-13" in askwell("ask", TOTAL)[1]


@pytest.mark.parametrize(
    "question",
    [
        "What is the total amount for the West region?",
        "total amount for the west region",
        "How many orders were shipped in August?",
        "How many orders went to the East region in January?",
        "What is the amount of order A-19?",
    ],
)
def test_a_condition_that_matches_nothing_is_declined_with_the_table(project, orders, question):
    found = project.ask(question)
    assert (found.best, found.computation.table.document) == (None, str(orders))


@pytest.fixture
def budget(project, orders):
    rows = "Department,Headcount,Budget,Actual", "Marketing,5,95000,101200", "Legal,2,48000,47000", "Sales,9,500,400"
    orders.with_name("plan.csv").write_text("\n".join(rows))
    project.add(orders.parent, wait=False)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("marketing actual", "101200"),
        ("legal actual", "47000"),
        ("variance for legal", None),
        ("which departments are over budget", None),
        ("how many departments are under budget", None),
        ("which departments have a budget over 90000", "Marketing"),
        ("who manages the legal department", None),
    ],
)
def test_keywords_are_looked_up_and_what_no_query_says_is_declined(project, budget, question, answer):
    best = project.ask(question).best
    assert (best and best.text) == answer


def test_several_currencies_are_the_reason_given_and_no_other_column_stands_in(project):
    rows = [
        ("Figment", "Design", "8", "$1,440"),
        ("Ledgerly", "Finance", "3", "£900"),
        ("Inkpot", "Design", "55", "$50"),
    ]
    table = table_document("software", ("Software", "Team", "Seats", "Annual fee"), rows)
    for question in ("total annual fee", "average annual fee", "which software has the lowest annual fee"):
        found = project.ask_table(question, table)
        assert not found.best and "Annual fee has different units" in found.computation.problem
    assert project.ask_table("total annual fee per team", table).best.text == "Design: $1,490, Finance: £900"


def test_groups_are_ranked_by_the_measure_that_is_named(project):
    rows = [("Van", "10"), ("Van", "12"), ("Van", "9"), ("Truck", "80"), ("Truck", "70"), ("Car", "75")]
    table = table_document(
        "fuel", ("Day", "Vehicle", "Litres"), [(f"2025-01-1{n}", *row) for n, row in enumerate(rows)]
    )
    assert project.ask_table("which vehicle used the most litres", table).answers[0].text == "Truck"


def test_a_month_counts_for_every_table_of_dates_however_they_are_written(project, tmp_path):
    (tmp_path / "fuel.csv").write_text("Date,Van,Cost\n2025-03-02,A,£40\n2025-03-09,B,£50\n2025-04-01,A,£70\n")
    (tmp_path / "grants.csv").write_text(
        "To,Awarded,Amount\nAl,5 March 2025,£9\nBo,7 March 2025,£8\nCy,2 May 2025,£1\n"
    )
    project.add([tmp_path / "fuel.csv", tmp_path / "grants.csv"], wait=False)
    assert project.ask("how much did we spend on fuel in march").answers[0].text == "£90"


def test_prose_is_not_taken_for_a_query(project, orders):
    best = project.ask("Within how many days may an order be returned?").best
    assert (best.origin, "30" in best.text) == ("text", True)


def test_a_corrected_query_wins_follows_edits_and_is_undone(project, orders):
    project.queries.correct(TOTAL, str(orders), 1, TableQuery("sum", "Freight", NORTH))
    assert (project.ask(TOTAL).best.text, project.ask(TOTAL).computation.is_corrected) == ("$140", True)
    orders.write_text(ORDERS.replace("Order,", "Ref,").replace("$90", "$190"))
    project.rescan()
    orders.rename(orders.with_name("sales.csv"))
    project.rescan()
    assert project.ask(TOTAL).best.text == "$240"
    project.journal.undo()
    assert project.ask(TOTAL).best.text == "$4,500"


def test_a_correction_teaches_other_questions(project, orders):
    other = "total overage for the South region"
    assert (project.ask(other).best or project.ask(TOTAL).best).text != "$35"
    project.queries.correct("what was our overage in the north", str(orders), 1, TableQuery("sum", "Freight", NORTH))
    assert project.ask(other).best.text == "$35"
    assert project.ask(TOTAL).best.text == "$4,500"


def test_a_correction_teaches_a_word_for_a_condition(project, orders):
    project.queries.correct("how many highland orders are there", str(orders), 1, TableQuery("count", "", NORTH))
    assert project.ask("total amount of highland orders").best.text == "$4,500"


def test_a_computed_answer_is_marked_right_or_wrong(project, orders):
    answer = project.ask(TOTAL).best
    project.labels.judge(TOTAL, Verdict.on(answer, right=False))
    found = project.ask(TOTAL)
    assert (found.answers[-1].text, found.answers[-1].verdict) == ("$4,500", False)
    assert found.best is None or found.best.text != "$4,500"
    project.labels.judge(TOTAL, Verdict.on(answer, right=True))
    project.train()
    found = project.ask(TOTAL)
    assert (found.best.text, found.best.verdict, found.outdated) == ("$4,500", True, ())
    orders.write_text(ORDERS.replace("$250", "$350"))
    project.rescan()
    found = project.ask(TOTAL)
    assert (found.best.text, found.best.verdict, [one.text for one in found.outdated]) == ("$4,600", None, ["$4,500"])


def test_a_corrected_query_is_backed_up_and_erased(project, orders):
    project.queries.correct(TOTAL, str(orders), 1, TableQuery("sum", "Freight", NORTH))
    backup = project.backups.take()
    assert project.queries.forget(TOTAL)
    project.backups.restore(backup)
    assert [one.question for one in project.queries.all()] == [TOTAL]
    project.remove(orders)
    assert project.remnants()
    project.erase()
    assert (project.queries.all(), bool(project.remnants())) == ([], False)


def test_the_command_line_corrects_a_query(orders, askwell, askwell_json):
    parts = "--operation", "sum", "--column", "freight", "--where", "Region = North | East", "--where", "Amount>=800"
    assert askwell_json("query", "run", orders, *parts, "--for", TOTAL)[0]["text"] == "$155"
    assert askwell_json("ask", TOTAL)[0]["answers"][0]["text"] == "$155"
    assert askwell_json("query", "list")[0]["basis"] == "SUM Freight WHERE Region = North OR East AND Amount ≥ 800"
    assert askwell_json("query", "columns", orders)[1]["values"] == ["North", "South", "East"]
    assert [askwell("query", "forget", TOTAL)[0] for _ in range(2)] == [0, 1]
    assert "no column" in askwell("query", "run", orders, "--column", "Cost")[2]


def test_a_table_outside_the_project_is_asked(project):
    rows = [["nda.pdf", "two (2) years"], ["lease.pdf", "18 months"], ["supply.pdf", ""], ["loan.pdf", "30 months"]]
    found = project.ask_table("Which contract runs longest?", table_document("Contracts", ["Document", "Term"], rows))
    assert (found.best.text, found.computation.rows) == ("loan.pdf", (4,))


ODD_CELLS = [
    *("", "-", "n/a", "0", "-5", "(1,200)", "1.234,5", "1e+99", "10²", "12%", "$3m", "€4", "3:45", "2001.5", "2024"),
    *(
        "31 February 2024",
        "2024-02-30",
        "01/02/2024",
        "13/02/24",
        "May",
        "Q3",
        "two years",
        "Total",
        "North",
        "😀",
        "a|b",
    ),
]
ODD_WORDS = (
    "how many which total average median most least first after than not or per month year difference percent ratio "
    "between and over top same Cost When North Total May 2024 0 5 3rd 99999999999999999999 3:45 Q3 2024-13 😀 %"
)


@pytest.mark.parametrize("seed", range(15))
def test_any_question_on_any_grid_gives_what_its_query_gives(project, seed):
    random = Random(seed)
    header = random.choices(["Cost", "When", "Kind", "", "2024", "2023", "Total"], k=random.randint(1, 5))
    pools = [random.sample(ODD_CELLS, 3) for _ in header]
    document = table_document("odd", header, [list(map(random.choice, pools)) for _ in range(random.randint(0, 7))])
    for _ in range(6):
        found = project.ask_table(" ".join(random.choices(ODD_WORDS.split(), k=random.randint(1, 9))), document)
        for answer in found.answers:
            assert computed(document, 1, answer.computation.query).text == answer.text
            assert all(document.text[one.start : one.end] == one.text for one in answer.evidence)
