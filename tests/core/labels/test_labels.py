import pytest
from hypothesis import given, settings, strategies as st

from askwell.answers.model import Answer, Verdict
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.errors import AskwellError
from askwell.labels.labels import Labels
from askwell.labels.model import Label
from askwell.questions.analysis import Correction
from askwell.spans import Span
from askwell.store.database import Store
from askwell.store.journal import TABLES

QUESTION = "😀 Which city is the capital of Japan?"
CITY = Correction(Span(8, 12), "LOC:city", (Span(31, 36),), "city.n.01")


def test_a_correction_keeps_who_when_and_the_first_suggestion(labels):
    labels.journal.person = "first"
    labels.correct(QUESTION, Correction(answer_type="LOC:state"), suggested=Correction(answer_type="LOC:other"))
    labels.correct(QUESTION, CITY, suggested=Correction(answer_type="LOC:state"))
    label = Labels(Store(labels.store.path)).get(QUESTION)
    assert (label.correction, label.person, label.suggested.answer_type) == (CITY, "first", "LOC:other")
    assert label.at.startswith("20")
    assert len(labels) == 1


def test_undo_and_redo_survive_a_restart(labels):
    labels.correct(QUESTION, CITY)
    labels.correct(QUESTION, Correction())
    assert len(labels) == 0
    assert Labels(Store(labels.store.path)).undo().startswith("Correct “😀 Which city")
    assert labels.correction(QUESTION) == CITY
    labels.undo()
    assert (labels.undo(), labels.get(QUESTION)) == (None, None)
    Labels(Store(labels.store.path)).redo()
    assert labels.correction(QUESTION) == CITY


def test_a_new_step_ends_redo_but_an_empty_one_does_not(labels):
    labels.correct(QUESTION, CITY)
    labels.correct("Who?", Correction(answer_type="HUM:ind"))
    labels.undo()
    labels.correct(QUESTION, CITY)
    assert [step.undone for step in labels.journal.steps()] == [True, False]
    labels.correct("When?", Correction(answer_type="NUM:date"))
    assert labels.redo() is None


@pytest.mark.parametrize("question, span", [(" ", None), ("Who?", Span(2, 9)), ("a b", Span(1, 2)), ("a\ud800", None)])
def test_a_bad_label_is_refused_and_leaves_nothing(labels, question, span):
    with pytest.raises(AskwellError):
        labels.correct(question, Correction(span, "HUM:ind"))
    assert labels.journal.steps() == []


def test_only_a_labelled_question_corrects_anything(labels):
    labels.save(QUESTION, Label(CITY, "ambiguous", "which Japan?"))
    assert (len(labels), labels.correction(QUESTION), labels.labelled()) == (0, Correction(), [])
    assert labels.get(QUESTION).comment == "which Japan?"


def test_a_verdict_replaces_the_last_and_keeps_its_paragraph(labels):
    Library(labels.store).put(Document("japan", "Intro.\n\nThe capital is Tokyo, on Honshu.\n\nMore."))
    labels.judge(QUESTION, Verdict("Tokyo", False, "japan", 23, 28))
    labels.judge(QUESTION, right := Verdict("Tokyo", True, "japan", 23, 28, {"reader": 1.5}))
    assert labels.all_verdicts() == {QUESTION: [right]}
    assert labels.store.rows("SELECT context, context_start FROM verdicts") == [("The capital is Tokyo, on Honshu.", 8)]
    labels.withdraw(QUESTION, "Tokyo")
    assert labels.verdicts(QUESTION) == []


def test_history_is_newest_first_and_searchable(labels):
    for question, answer in [("Who is Émile?", None), ("Where is 100%?", "Oslo"), ("Who is Émile?", "a writer")]:
        labels.asked(question, answer and Answer(answer, 1, ()))
    assert [asked.answer for asked in labels.history()] == ["a writer", "Oslo"]
    assert [asked.question for asked in labels.history("éMILE")] == ["Who is Émile?"]


def test_types_are_renamed_merged_split_and_removed_with_their_labels(labels):
    scheme = labels.scheme
    labels.correct(QUESTION, CITY)
    labels.correct("Which state?", Correction(answer_type="LOC:state"))
    scheme.rename("LOC:city", "Town")
    scheme.merge(["Town", "LOC:state"], "Place")
    assert (scheme.counts(), scheme.get("Place").inherits) == ({"Place": 2}, ("LOC:city", "LOC:state"))
    assert scheme.split("Place", "Region", ["Which state?"]) == 1
    assert len(scheme.types()) == 50
    scheme.remove()
    assert (scheme.types(), len(labels), labels.correction(QUESTION).informer) == ({}, 1, CITY.informer)
    labels.undo()
    assert scheme.counts() == {"Place": 1, "Region": 1}


def test_a_type_cannot_take_a_used_code_or_an_unknown_sense(labels):
    with pytest.raises(AskwellError, match="already a type LOC:city"):
        labels.scheme.add("loc:CITY")
    with pytest.raises(AskwellError, match="no sense"):
        labels.scheme.add("Drug", "drug", "", "", "zorblat.n.01")
    assert "Drug" not in labels.scheme.types()


questions = st.sampled_from(["Who?", "When?", "Where?"])
actions = st.one_of(
    st.builds(lambda q, t: lambda labels: labels.correct(q, Correction(None, t)), questions, st.sampled_from("AB")),
    st.builds(lambda q: lambda labels: labels.save(q, Label(state="skipped")), questions),
    st.builds(lambda q: lambda labels: labels.clear(q), questions),
    st.builds(
        lambda q, right: lambda labels: labels.judge(q, Verdict("x", right, "d", 0, 1)), questions, st.booleans()
    ),
    st.builds(lambda name: lambda labels: setattr(labels.journal, "person", name), st.sampled_from("PQ")),
    st.just(lambda labels: labels.scheme.remove()),
)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(actions, max_size=10))
def test_undo_and_redo_pass_through_every_earlier_state(tmp_path_factory, actions):
    labels = Labels(Store(tmp_path_factory.mktemp("undo") / "p.askwell"))

    def state():
        return [labels.store.rows(f"SELECT * FROM {table} ORDER BY id") for table in TABLES]

    states = {0: state()}
    for action in actions:
        action(labels)
        states[labels.journal.revision] = state()
    for move in (labels.undo, labels.redo):
        while move():
            assert state() == states[labels.journal.revision]
    labels.store.close()
