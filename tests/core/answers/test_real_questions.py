"""Questions as people type them, on files as an office keeps them."""

import json
import re
from email.message import EmailMessage

import pytest

from askwell import AskwellError, Correction, Verdict
from askwell.answers.decomposition import side_of
from askwell.language.models import downloads, neural

HANDBOOK = """# Staff handbook

## Parental leave

Employees who have become mothers or fathers receive sixteen weeks of paid absence after the birth or adoption.

## Pets

Dogs are allowed in the office if they stay on a lead. Cats are not permitted in the building.

## Induction

On your first day, bring these documents:

- a passport
- a bank statement
- a signed contract

## Questions

**How do I reset my password?**

Open Settings, choose Security and press Forgot. A link arrives by mail within five minutes.

**Where can I park?**

Behind the library, in the bays marked blue.

## Plans

The Basic plan includes 10 GB of storage and support by mail.

The Premium plan includes 500 GB of storage and support by telephone.
"""
PARTS = {f"KX-{1040 + 7 * number}": f"{12 + 3.17 * number:.2f}" for number in range(30)}
RENTS = {"mill_lane": "£950", "harbour_view": "£1,400", "orchard_row": "£725"}


def mail(number, day, text):
    message = EmailMessage()
    message["From"], message["To"] = "Ines Varga <ines@example.org>", "team@example.org"
    message["Subject"], message["Date"] = "Re: " * (number - 1) + "Budget review", f"{day} Mar 2025 09:00:00 +0000"
    message["Message-ID"] = f"<{number}@example.org>"
    if number > 1:
        message["In-Reply-To"] = f"<{number - 1}@example.org>"
    message.set_content(text)
    return message.as_string()


@pytest.fixture
def holding(project, tmp_path):
    """Call it with files' texts by their names, for a project of them."""

    def add(files):
        (folder := tmp_path / "office").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        project.add(folder, wait=False)
        return project

    return add


@pytest.fixture
def office(holding):
    rows = "".join(f"{part},Bracket,{price}\n" for part, price in PARTS.items())
    leases = {f"lease_{name}.txt": f"The rent is {rent} a month, payable in advance." for name, rent in RENTS.items()}
    return holding({"handbook.md": HANDBOOK, "parts.csv": f"Part,Description,Price\n{rows}", **leases})


def test_a_passage_is_found_by_its_meaning(office):
    found = office.ask("How much time off do I get for a new baby?")
    assert "sixteen weeks" in found.best.evidence[0].quotation


def test_search_finds_a_document_that_shares_no_word(office):
    assert office.search("time off for a new child")[0].document.endswith("handbook.md")
    assert not office.search("maternity newborn", words_only=True)


def test_a_how_question_gets_the_answer_under_its_question(office):
    found = office.ask("I forgot my password. How do I get a new one?")
    evidence = found.best.evidence[0]
    assert found.form == "passage"
    assert "Open Settings" in found.explanation
    assert office.document(evidence.document).text.startswith(evidence.quotation, evidence.quotation_start)


@pytest.mark.parametrize(
    ("question", "word", "sentence", "conditions"),
    [
        ("Can I bring my dog to the office?", "yes", "Dogs are allowed", ("if they stay on a lead",)),
        ("Are cats allowed in the building?", "no", "Cats are not permitted", ()),
    ],
)
def test_yes_or_no_comes_with_its_sentence_and_conditions(office, question, word, sentence, conditions):
    found = office.ask(question)
    assert (found.form, found.best.text, found.best.conditions) == ("yes-no", word, conditions)
    assert found.best.evidence[0].text.startswith(sentence)


def test_yes_or_no_is_not_guessed(office):
    assert office.ask("Does the canteen serve fish on Fridays?").best is None


def test_a_list_is_gathered_from_its_bullets(office):
    found = office.ask("Which documents do I need to bring on my first day?")
    assert [item.text for item in found.items] == ["a passport", "a bank statement", "a signed contract"]


def test_a_list_of_definitions_gives_its_terms(holding):
    terms = {"critical": "breaks the system", "grave": "loses data", "minor": "is easy to mend"}
    text = "The severity levels are:\n\n" + "".join(f"{term}\n    {what}.\n\n" for term, what in terms.items())
    found = holding({"bugs.txt": text}).ask("What are the severity levels?")
    assert [item.text for item in found.items] == list(terms)


def test_a_comparison_shows_each_side(office):
    found = office.ask("What is the difference between the Basic plan and the Premium plan?")
    basic, premium = (step.answer.evidence[0].quotation for step in found.steps)
    assert (found.form, "10 GB" in basic, "500 GB" in premium) == ("comparison", True, True)


def test_correcting_the_form_changes_what_is_given(office):
    question = "Where can I park?"
    office.labels.correct(question, Correction(form="passage"))
    assert "Behind the library" in office.ask(question).explanation


def test_every_price_comes_from_its_own_row(office):
    asked = list(PARTS)[::4]
    found = [office.ask(f"What is the price of {part}?").best for part in asked]
    assert [answer.text for answer in found] == [PARTS[part] for part in asked]
    assert all("Price" in answer.evidence[0].headers for answer in found)


@pytest.mark.parametrize(
    ("question", "missing"), [("What is the price of KX-9999?", "KX-9999"), ("What was the rent in 1998?", "1998")]
)
def test_a_constant_that_no_document_has_is_named(office, question, missing):
    found = office.ask(question)
    assert (found.best, found.unmatched) == (None, (missing,))


def test_a_total_is_not_one_rows_amount(office):
    assert office.ask("What is the total price of all the brackets?").computation.query.operation == "sum"


@pytest.mark.parametrize("name", RENTS)
def test_a_name_chooses_where_to_look(office, name):
    place = name.replace("_", " ").title()
    found = office.ask(f"What is the rent for {place}?")
    assert (RENTS[name] in found.best.text, found.within) == (True, (place,))


def test_a_batch_line_may_say_where_to_look(office, askwell, write_jsonl, tmp_path):
    lines = [
        {"id": name, "question": "How much is the rent?", "within": str(tmp_path / "office" / f"lease_{name}.txt")}
        for name in RENTS
    ]
    printed = askwell("ask", "--batch", str(write_jsonl("asked.jsonl", lines)))[1]
    given = {line["id"]: line["answers"][0]["text"] for line in map(json.loads, printed.splitlines())}
    assert all(rent in given[name] for name, rent in RENTS.items())


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("The workshop has been moved from Monday to Thursday.", "When is the workshop?", "Thursday"),
        ("The fee is ~~£40~~ £55 a year.", "How much is the fee?", "£55"),
        (
            "The spare key is no longer under the pot. It is now in the shed.",
            "Where is the spare key?",
            "shed",
        ),
        (
            "This Agreement is made on 3 March 2021. It lasts twenty-four months.\n\n"
            "The parties have signed this Agreement on the date first written above.",
            "On what date was the agreement signed?",
            "3 March 2021",
        ),
    ],
)
def test_the_answer_is_what_holds_now(holding, text, question, answer):
    assert answer in holding({"note.md": text}).ask(question).best.text


def test_a_duration_is_no_date(holding):
    project = holding({"nda.txt": "This agreement remains in force for twenty-four months. See clause 11."})
    assert project.ask("What is the date of this agreement?").best is None


def test_a_later_mail_overrules_an_earlier_one(holding):
    first = mail(1, 3, "The budget review is on 12 March in the Oak room.")
    second = mail(2, 5, "Correction: the budget review is on 19 March.")
    found = holding({"a.eml": first, "b.eml": second}).ask("When is the budget review?")
    assert "19 March" in found.best.text
    assert not any("19 March" in older.text for older in found.superseded)


def test_an_amendment_overrules_its_contract_and_shows_it(holding):
    contract = "# Cleaning contract\n\nThe monthly fee for cleaning is £400."
    amendment = "# Amendment to the cleaning contract\n\nFrom now on the charge each month is £460."
    found = holding({"contract.md": contract, "amendment.md": amendment}).ask("What is the monthly fee for cleaning?")
    assert ("460" in found.best.text, ["400" in older.text for older in found.superseded]) == (True, [True])


def test_passages_are_found_before_the_large_models_have_come(office, monkeypatch, tmp_path):
    (few := tmp_path / "models").mkdir()
    for name in ("spacy", "encoder", "reranker"):
        (few / downloads.MODELS[name].folder).symlink_to(downloads.fetch(name))
    monkeypatch.setenv("ASKWELL_MODELS", str(few))
    found = office.ask("How do I reset my password?", reader=None)
    assert "Open Settings" in found.explanation
    assert not {"Reader", "Large reader"} & dict(found.stages).keys()
    assert not downloads.is_fetched("reader")


def test_the_end_of_a_long_text_is_reranked_too():
    filler = "The committee met again and talked about the weather. " * 120
    plain, answering = neural.passage_reranker().scores(
        "What is the vault code?", [filler, f"{filler} The vault code is 7741."]
    )
    assert answering > plain + 3


def test_a_rejected_passage_does_not_come_back_under_other_words(office):
    question = "How do I reset my password?"
    office.labels.judge(question, Verdict.on(office.ask(question).best, right=False))
    assert "Open Settings" not in (office.ask(question).explanation or "")


def test_a_lists_members_carry_their_marks(office):
    question = "Which documents do I need to bring on my first day?"
    office.labels.judge(question, Verdict.on(office.ask(question).items[1], right=True))
    assert [item.verdict for item in office.ask(question).items] == [None, True, None]


def test_a_document_may_be_named_in_small_letters(holding):
    project = holding({"visitor-guide.txt": "The deposit is £40.", "hall-hire.txt": "The deposit is £300."})
    found = project.ask("What is the deposit in the visitor guide?")
    assert (found.best.text, found.within) == ("£40", ("visitor guide",))


def test_a_header_that_is_asked_for_lists_its_column(holding):
    project = holding({"classes.csv": "Workshop,Day,Room\nPottery,Monday,2\nWeaving,Friday,4\nBaking,Sunday,1\n"})
    assert [item.text for item in project.ask("Which workshops are there?").items] == ["Pottery", "Weaving", "Baking"]


@pytest.mark.parametrize(
    ("question", "shared"),
    [("Compare the diameter of Mars and Venus", "diameter"), ("Compare the Basic and Pro plans", "plan")],
)
def test_each_side_is_asked_with_the_words_that_the_sides_share(project, question, shared):
    analysis = project.analyze(question)
    asked = [side_of(analysis, side, project.analyze).question for side in analysis.sides]
    assert [shared in one for one in asked] == [True, True]


STAFF = "Name,Role,Extension,Desk\nPim Halloran,Tester,214,31\nEmeka Stroud,Assembler,213,47\nAda Rusk,Buyer,219,52\n"


@pytest.mark.parametrize(
    ("name", "text", "question"),
    [
        ("staff.csv", STAFF, "What is Martin Halloran's extension?"),
        ("staff.csv", STAFF, "What is Emeka Stroud's salary?"),
        ("minutes.txt", "March sales were £155,300. The next meeting is in April.", "What were April's sales?"),
        ("a.eml", mail(1, 3, "Please bring your figures to the budget review."), "budget review date"),
    ],
    ids=["a namesake", "another column", "another month", "a mail's own date"],
)
def test_the_value_of_something_else_is_no_answer(holding, name, text, question):
    found = holding({name: text}).ask(question)
    assert found.best is None or (found.form == "passage" and not any(map(str.isdigit, found.best.text)))


FAQ = """Questions

1. Must I restart the computer to install an update?

No. Updates are installed while it runs.

2. Can the viewer open password-protected archives?

Not by itself, no. See the plug-ins folder.

3. Can I use it in my commercial product?

Yes. Please read the licence.
"""


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("do i need to restart the computer for an update", "no"),
        ("does the viewer open password-protected archives", "no"),
        ("Can I use it in a commercial product?", "yes"),
    ],
)
def test_an_faqs_own_yes_or_no_decides(holding, question, word):
    assert holding({"faq.txt": FAQ}).ask(question).best.text == word


@pytest.mark.parametrize(
    ("question", "newer", "older"),
    [("when is the budget review", "19 March", "12 March"), ("how much does the budget review cost", "£460", "£400")],
)
def test_a_correction_need_not_repeat_its_subject(holding, question, newer, older):
    first = mail(1, 3, "The budget review is on 12 March. The auditor will charge £400 for the review.")
    second = mail(2, 5, "Sorry, my mistake: it is on 19 March. And it comes to £460, not £400.")
    found = holding({"a.eml": first, "b.eml": second}).ask(question)
    assert (newer in found.best.text, [older in one.text for one in found.superseded]) == (True, [True])


def test_a_bare_file_name_is_answered_with_its_path(office, tmp_path):
    with pytest.raises(AskwellError, match=re.escape(f"Did you mean {tmp_path / 'office' / 'parts.csv'}?")):
        office.ask("What is the price?", within="parts.csv")


@pytest.mark.parametrize("question", ["Which part has the highest price?", "What is the lowest price of a bracket?"])
def test_one_row_is_not_passed_off_as_the_extreme(office, question):
    found = office.ask(question)
    assert found.form == "table"
    assert not found.computation.query.is_lookup


@pytest.mark.parametrize(
    "situation",
    [
        "My wife and I are adopting a little girl in May, and we have a lot to get ready.",
        "I drive in from the coast and can never park. My dog hates being left at home, and I forgot my password.",
    ],
)
def test_the_askers_situation_does_not_hide_the_answer(office, situation):
    found = office.ask(f"{situation} How many weeks of paid absence do new parents get?")
    assert "sixteen" in found.best.text


def test_a_name_is_no_slip_for_another_that_is_there_too(holding):
    project = holding({"a.txt": "Ms Johnson has a desk in room 12.", "b.txt": "Mr Johnston works on Fridays."})
    assert not any("12" in one.text for one in project.ask("Which room is Johnston's desk in?").answers)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("Our agent in Burma is Thiri Aung.", "Who is our agent in Myanmar?", "Thiri Aung"),
        ("Edwin Harlow Pike III was born on 7 August 1944.", "When was Edwin Pike born?", "7 August 1944"),
    ],
)
def test_a_name_may_be_written_otherwise(holding, text, question, answer):
    assert holding({"note.txt": text}).ask(question).best.text == answer


def test_a_place_is_no_date(holding):
    project = holding({"life.txt": "Anna Keller was a philosopher. Keller was born in Hamburg."})
    found = project.ask("When was Anna Keller born?")
    assert not found.answered or found.form == "passage"


def test_a_yes_or_no_shows_its_passage_before_it_is_judged(office):
    shown = []
    office.ask("Are cats allowed in the building?", on_partial=shown.append)
    assert "Cats are not permitted" in shown[0].nearest[0].quotation
