import pytest

import askwell
from askwell import sample

ANSWERS = [
    "Babbage",
    "5 September 1977",
    "three",
    "Elephant Island",
    "iron expands",
    "6,792 km",
    "carbon dioxide",
    "oval ring",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    (folder / "Revenue.csv").write_text("Region,2021,2022,2023\nAsia,7.2,8.9,9.3\nEurope,4.1,4.6,5.2\nAfrica,1,1.2,2\n")
    with askwell.Project(folder / "test.askwell") as project:
        project.add([sample.FOLDER, folder / "Revenue.csv"], wait=False)
        yield project


@pytest.mark.parametrize(("question", "answer"), list(zip(sample.QUESTIONS, ANSWERS, strict=True)))
def test_the_sample_answers_its_questions(project, question, answer):
    assert answer in project.ask(question).best.text


def test_a_question_about_a_table_gives_the_cell(project):
    assert project.ask("What was Europe's revenue in 2022?").best.text == "4.6"
