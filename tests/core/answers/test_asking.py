import csv

import pytest

from askwell import AskwellError, Correction, Span, Turn, Verdict
from askwell.errors import Cancelled

DESIGNER = "Who designed the Skarvik lighthouse?"


def texts(answers):
    return [answer.text for answer in answers]


@pytest.mark.parametrize("reader", [True, False])
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (DESIGNER, "Helen Marsh"),
        ("when was the skarvik lighthouse designed", "1887"),
        ("Where was Edgar Quill born?", "Porto"),
    ],
)
def test_answers_have_evidence_at_exact_offsets(filled, question, answer, reader):
    found = filled.ask(question, reader=reader)
    assert found.best.text == answer
    assert [one.confidence for one in found.answers] == sorted((one.confidence for one in found.answers), reverse=True)
    for one in found.answers:
        assert one.evidence
        for evidence in one.evidence:
            text = filled.document(evidence.document).text
            assert text[evidence.start : evidence.end] == one.text
            assert text.startswith(evidence.quotation, evidence.quotation_start)
    assert ("Reader" in [reason.stage for reason in found.best.why]) == reader


def test_annotating_changes_no_answer(filled):
    before = filled.ask(DESIGNER)
    filled.annotate()
    assert filled.ask(DESIGNER).answers == before.answers


@pytest.mark.parametrize(
    ("answer_type", "answer"), [("NUM:date", "1887"), ("LOC:city", "Glasgow"), ("HUM:ind", "Helen Marsh")]
)
def test_correcting_the_type_changes_the_list(filled, answer_type, answer):
    filled.labels.correct(DESIGNER, Correction(answer_type=answer_type))
    assert filled.ask(DESIGNER).answers[0].text == answer


def test_correcting_the_ground_constants_changes_the_search(filled):
    question = "Tidewater or Ostrand?"
    for constant, document in ((Span(0, 9), "novel"), (Span(13, 20), "bridge")):
        filled.labels.correct(question, Correction(ground_constants=(constant,)))
        assert filled.ask(question, reader=False).nearest[0].document.startswith(document)


@pytest.mark.parametrize("year", [1993, 2011, 2024])
def test_a_passage_is_judged_with_its_title(filled, reports, year):
    best = filled.ask(f"What was Norvik's revenue in {year}?").best
    assert (best.text, best.evidence[0].document, best.conflicts) == (reports[year], f"report-{year}", False)


@pytest.mark.parametrize(
    "question", ["Who invented the telephone?", "Who designed the Sydney Opera House?", "What is it?"]
)
def test_declines_what_the_documents_do_not_say(filled, question):
    assert filled.ask(question).best is None


@pytest.mark.parametrize(
    "question", ["Who wrote C++ 2.0?", "Ada NOT", '5" disk', "<b>R&D</b> #combine(", "lighthouse " * 90]
)
def test_any_words_are_a_question(filled, question):
    assert filled.ask(question).analysis.question == question


@pytest.mark.parametrize("question", ["", "  ", "?"])
def test_a_question_without_words_gets_a_message(filled, question):
    with pytest.raises(AskwellError, match=r"empty|no words"):
        filled.ask(question)


def test_an_empty_project_has_no_answer(project):
    found = project.ask(DESIGNER)
    assert (found.answered, found.answers, found.nearest) == (False, (), ())


def test_spellings_of_a_date_are_one_answer(filled):
    found = filled.ask("When was the Treaty of Holm signed?")
    assert {found.best.text, *found.best.variants} >= {"4 July 1776", "July 4, 1776"}
    assert not found.best.conflicts


def test_copies_of_a_text_count_once(project, write_jsonl):
    sentence = "The Ostrand bridge opened in {}."
    project.add(
        write_jsonl(
            "a.jsonl", [{"id": "a", "text": sentence.format(1931)}, {"id": "b", "text": sentence.format(1934)}]
        ),
        wait=False,
    )
    question = "When did the Ostrand bridge open?"
    project.add(
        write_jsonl("b.jsonl", [{"id": f"copy{n}", "text": sentence.format(1934)} for n in range(6)]), wait=False
    )
    answers = {answer.text: answer for answer in project.ask(question).answers}
    assert len(answers["1934"].evidence) > 1
    assert answers["1934"].confidence < 2 * answers["1931"].confidence


def test_conflicting_answers_stand_side_by_side(filled):
    found = filled.ask("When did the Ostrand bridge open?")
    sources = {answer.text: answer.evidence[0].title for answer in found.answers if answer.conflicts}
    assert sources == {"1931": "Guidebook", "1934": "Town history"}


def test_a_list_question_gives_a_list(filled):
    assert texts(filled.ask("Which seabirds live at the Skarvik lighthouse?").items) == [
        "puffins",
        "gannets",
        "kittiwakes",
    ]


def test_why_gives_the_passage_with_the_reason_marked(filled):
    found = filled.ask("Why was the lamp of the lighthouse replaced?")
    assert "The lamp was replaced because salt had cracked its lens. This made the light" in found.explanation
    assert "salt had cracked its lens" in found.best.evidence[0].text


def test_a_nested_question_is_answered_in_steps(filled):
    found = filled.ask("Where was the author of Tidewater born?")
    steps = [(step.question, step.answer.text) for step in found.steps]
    assert steps == [("Who is the author of Tidewater?", "Edgar Quill"), ("Where was Edgar Quill born?", "Porto")]
    assert found.best.text == "Porto"


def test_a_person_is_not_taken_for_their_father(project, write_jsonl):
    text = "Mira Holt was born in Leeds on 3 May 1901. Her father was the painter Owen Rusk."
    project.add(write_jsonl("mira.jsonl", [{"id": "mira", "text": text}]), wait=False)
    question = "Where was the father of Mira Holt born?"
    assert project.ask(question).best is None
    project.add(write_jsonl("owen.jsonl", [{"id": "owen", "text": "Owen Rusk was born in Cork."}]), wait=False)
    assert project.ask(question).best.text == "Cork"


def test_two_constraints_must_both_hold(filled):
    assert filled.ask("Which company runs a ferry and owns the Grand Hotel?").best.text == "Bluefin"


def test_a_follow_up_is_resolved(filled):
    assert filled.ask("Where was he born?", history=[Turn("Who wrote Tidewater?", "Edgar Quill")]).best.text == "Porto"


def test_a_question_can_be_limited_or_put_to_each_document(filled, reports, tmp_path):
    assert filled.ask("When did the Ostrand bridge open?", within="bridge-b").best.text == "1934"
    with pytest.raises(AskwellError, match="no document, file or folder named nowhere"):
        filled.ask(DESIGNER, within="nowhere")
    filled.export_table(
        filled.ask_each("What was the revenue?", ["report-2001", "novel", "report-2002"]), tmp_path / "t.csv"
    )
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        table = {row["document"]: row["answer"] for row in csv.DictReader(file)}
    assert table == {"novel": "", "report-2001": reports[2001], "report-2002": reports[2002]}


def test_the_likeliest_passage_comes_early_and_can_be_cancelled(filled):
    seen = []

    def cancel(partial):
        seen.append(partial)
        raise Cancelled

    with pytest.raises(Cancelled):
        filled.ask("When did the Ostrand bridge open?", on_partial=cancel)
    assert (seen[0].answers, "bridge opened" in seen[0].nearest[0].quotation) == ((), True)


SENTENCE = "The lighthouse was designed by Helen Marsh."


@pytest.fixture
def rewritten(project, tmp_path):
    """Call it with a verdict on Helen Marsh and the document's later text, for the answers then."""

    def ask(right, text):
        (path := tmp_path / "light.txt").write_text(f"It is tall. {SENTENCE} It is white.")
        project.add(path, wait=False)
        project.labels.judge(DESIGNER, Verdict("Helen Marsh", right, str(path), 43, 54))
        path.write_text(text)
        project.rescan()
        return project.ask(DESIGNER)

    return ask


@pytest.mark.parametrize(
    "text", [f"Helen Marsh sailed. {SENTENCE}", SENTENCE.replace(" ", "\n", 5).replace("n M", "n  M")]
)
def test_a_confirmed_answer_stays_first_while_its_sentence_does(rewritten, text):
    found = rewritten(True, text)
    assert (found.best.verdict, found.best.evidence[0].start, found.outdated) == (True, text.rindex("Helen"), ())


@pytest.mark.parametrize(
    "text",
    [
        "The lighthouse was designed by Tom Berg. Helen Marsh painted it.",
        "It is tall. The lighthouse was designed by Helen Marsh's rival, Tom Berg.",
        f"Tom Berg designed the lighthouse. Guides wrongly say {SENTENCE}",
    ],
)
def test_a_confirmed_answer_is_out_of_date_once_its_sentence_changes(rewritten, askwell, text):
    found = rewritten(True, text)
    assert not any(answer.verdict or answer.confidence == 1 for answer in found.answers)
    assert [(one.text, one.quotation) for one in found.outdated] == [("Helen Marsh", SENTENCE)]
    assert "Out of date: You confirmed “Helen Marsh”, but light.txt no longer says" in askwell("ask", DESIGNER)[1]


def test_a_rejection_does_not_hide_what_its_document_says_later(rewritten):
    assert rewritten(False, "Helen Marsh designed the Skarvik lighthouse.").best.text == "Helen Marsh"


def test_a_rejected_answer_goes_last_until_that_is_undone(filled):
    filled.labels.judge(DESIGNER, Verdict.on(filled.ask(DESIGNER).best, right=False))
    last = filled.ask(DESIGNER).answers[-1]
    assert (last.text, last.verdict, last.confidence) == ("Helen Marsh", False, 0)
    filled.labels.undo()
    assert filled.ask(DESIGNER).best.text == "Helen Marsh"


def test_marks_teach_the_ranker_about_other_questions(project, write_jsonl):
    """This user wants the bare number, where the readers give its unit too."""
    towers = {"Aster": 41, "Birch": 57, "Cedar": 63, "Dune": 38, "Elm": 72, "Fern": 29, "Gorse": 84}
    records = [{"id": name, "text": f"The {name} tower is {height} metres tall."} for name, height in towers.items()]
    project.add(write_jsonl("towers.jsonl", records), wait=False)
    before = project.ask("How tall is the Gorse tower?").best
    for name in list(towers)[:-1]:
        question = f"How tall is the {name} tower?"
        project.labels.judge(question, Verdict.on(project.ask(question).best, right=False))
    project.train()
    after = {answer.text: answer.confidence for answer in project.ask("How tall is the Gorse tower?").answers}
    assert before.text == "84 metres"
    assert after.get(before.text, 0) < before.confidence - 0.1


def test_the_last_fact_of_a_huge_document_is_found(project, tmp_path):
    (tmp_path / "huge.txt").write_text("Nothing of note happened on that day. " * 31_600 + "The vault code is 7741.")
    project.add(tmp_path / "huge.txt", wait=False)
    assert project.ask("What is the vault code?").best.text == "7741"


@pytest.mark.parametrize(
    ("question", "answer"),
    [("skarvik lighthouse height", "42 metres"), ("Who desinged the Skarvik lighthouse?", "Helen Marsh")],
)
def test_keywords_and_slips_are_answered(filled, question, answer):
    assert filled.ask(question).best.text.startswith(answer)


@pytest.mark.parametrize(("one", "other"), [("George W. Bush", "George H. W. Bush"), ("Mr Holt", "Mrs Holt")])
def test_relatives_are_two_answers(project, write_jsonl, one, other):
    records = [{"id": name, "text": f"The Ostrand bridge was opened by {name}."} for name in (one, other)]
    project.add(write_jsonl("a.jsonl", records), wait=False)
    answers = project.ask("Who opened the Ostrand bridge?").answers
    assert not any({one, other} <= set(answer.spellings) for answer in answers)
    assert {one, other} <= {text for answer in answers for text in answer.spellings}
