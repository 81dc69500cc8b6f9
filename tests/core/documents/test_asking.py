import pytest

import askwell
from askwell import sample

ANSWERS = [
    "Babbage",
    "5 September 1977",
    "yes",
    "Send the booking form",
    "4.50",
    "24 April",
    "Marta Oyelaran",
    "£11.25",
    "Jupiter",
    "iron expands",
]
OTHERS = [
    ("How many hearts does an octopus have?", "three"),
    ("On which island was the Endurance crew rescued?", "Elephant Island"),
    ("What is the diameter of Mars?", "6,792 km"),
    ("Which chemical makes bread rise?", "carbon dioxide"),
    ("What is a cartouche?", "oval ring"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    (folder / "Revenue.csv").write_text("Region,2021,2022,2023\nAsia,7.2,8.9,9.3\nEurope,4.1,4.6,5.2\nAfrica,1,1.2,2\n")
    with askwell.Project(folder / "test.askwell") as project:
        project.add([sample.FOLDER, folder / "Revenue.csv"], wait=False)
        yield project


@pytest.mark.parametrize(("question", "answer"), [*zip(sample.QUESTIONS, ANSWERS, strict=True), *OTHERS])
def test_the_sample_answers_its_questions(project, question, answer):
    found = project.ask(question)
    assert answer in (found.explanation or found.best.text)


def test_a_question_about_a_table_gives_the_cell(project):
    assert project.ask("What was Europe's revenue in 2022?").best.text == "4.6"


FILES = {
    "results.csv": "Item,2023,,2024,\n,H1,H2,H1,H2\nBakery\nSales,410,432,455,478\nDairy\nSales,702,719,741,766\n",
    "staff.html": "<table><tr><th>Name<td>Mira Okonkwo<td>Pavel Strand<tr><th>Office<td>Leeds<td>Malmo"
    "<tr><th>Role<td>Surveyor<td>Accountant</table>",
    "parts.csv": "Part,Price\n" + "".join(f"HX-{4400 + number},${10 + number}.25\n" for number in range(40)),
    "faq.txt": "1. When do the gates close?\n\nAt 9 pm.\n\n2. How much is the key deposit?\n\n$20.\n",
    "form.txt": "The parcel was paid for by ☐ cash ☒ card ☐ cheque",
    "shop.md": "The walnut desk costs ~~$640~~ $455.",
    "Mill Lane/lease.txt": "The monthly rent is $980.",
    "Orchard Close/lease.txt": "The monthly rent is $2,100.",
    "note.eml": "From: Corin Achebe <corin@example.org>\nSubject: Lunch\n\nI will order the catering.\n",
}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    for name, text in FILES.items():
        (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "files" / name).write_text(text, encoding="utf-8")
    with askwell.Project(folder / "test.askwell") as project:
        project.add(folder / "files", wait=False)
        yield project


@pytest.mark.parametrize(
    ("question", "answer", "headers"),
    [
        ("What were Dairy sales in H1 2024?", "741", ("Dairy", "Sales", "2024", "H1")),
        ("Which office is Pavel Strand in?", "Malmo", ("Office",)),
        ("What is the price of part HX-4417?", "27.25", ("HX-4417", "Price")),
        ("When do the gates close?", "9 pm", ()),
        ("How was the parcel paid for?", "card", ()),
        ("How much does the walnut desk cost?", "455", ()),
        ("What is the monthly rent for Orchard Close?", "2,100", ()),
        ("Who will order the catering?", "Corin Achebe", ()),
    ],
)
def test_answers_follow_the_structure_and_quote_the_document(office, question, answer, headers):
    found = office.ask(question)
    assert answer in found.answers[0].text and found.answers[0].evidence[0].headers == headers
    for one in found.answers:
        assert not any(void in one.text for void in ("640", "cash", "cheque"))
        for evidence in one.evidence:
            text = office.document(evidence.document).text
            assert text.startswith(evidence.quotation, evidence.quotation_start)
            assert text[evidence.start : evidence.end] == evidence.text == one.text
