import numpy as np
import pytest
from sklearn.metrics import f1_score

from askwell import Project
from askwell.answers.model import Verdict
from askwell.errors import AskwellError
from askwell.labels.evaluation import measures
from askwell.labels.exchange import model_sharing
from askwell.labels.model import Label
from askwell.labels.storage.table import LabelFilter
from askwell.labels.training import retraining
from askwell.labels.training.versions import RECENT, Version
from askwell.labels.training.weights import VersionWeights
from askwell.learning import adapter
from askwell.questions.analysis import Correction
from askwell.questions.analyzer import Analyzer
from askwell.spans import Span

DEEDS = ["the farmer sell", "the museum buy", "the queen admire", "the thief steal", "the storm destroy"]
UNSEEN = "Which zorblat did the captain mention?"


def teach(project, code="ENTY:animal", word="zorblat"):
    for deed in DEEDS:
        project.labels.correct(f"Which {word} did {deed}?", Correction(Span(6, 6 + len(word)), code))
    return project.train()


def dates(count):
    return [f"When did bridge {number} open?" for number in range(count)]


def set_aside(project, labelled):
    project.labels.save_many([(question, Label(said)) for question, said in labelled], "Fill")
    with project.labels.journal.step("Set aside") as connection:
        connection.executemany("UPDATE questions SET share = 'check' WHERE text = ?", [(q,) for q, _ in labelled])


def test_five_labels_carry_over_survive_a_restart_and_can_be_rolled_back(project):
    before = project.analyze(UNSEEN).answer_type
    version = teach(project)
    assert (before != "ENTY:animal", project.analyze(UNSEEN).answer_type) == (True, "ENTY:animal")
    assert project.train() == version
    with Project(project.path) as reopened:
        assert reopened.analyze(UNSEEN).answer_type == "ENTY:animal"
        reopened.models.versions.restore(0)
    assert project.analyze(UNSEEN).answer_type == before
    assert project.analyze(f"Which zorblat did {DEEDS[0]}?").answer_type == "ENTY:animal"


def test_a_new_word_takes_its_lesson_so_that_other_questions_move_less(project, monkeypatch):
    def odds(deeds, question="Which thing did they find?"):
        taught = project.models.trained_on(
            [(f"Which zorblat did {d}?", Correction(None, "ENTY:animal")) for d in deeds]
        )
        return np.log(dict(taught.analyze(question).type_probabilities)["ENTY:animal"])

    assert odds(DEEDS, "What zorblat is oldest?") > np.log(0.5)
    moved = odds(DEEDS) - odds([])
    monkeypatch.setattr(adapter, "LOOSENESS", 1)
    assert moved < 0.75 * (odds(DEEDS) - odds([]))


def test_after_a_restart_new_labels_are_learned_without_reading_the_old_ones(project, monkeypatch):
    monkeypatch.setattr(retraining, "MOST_ADDED", 2)
    teach(project)
    with Project(project.path) as reopened:
        taught, adapted = [], Analyzer.adapted
        monkeypatch.setattr(Analyzer, "adapted", lambda *given: taught.append(len(given[1])) or adapted(*given))
        assert teach(reopened, "ENTY:food", "quibnar").labels == 10
        read = [reopened.analyze(UNSEEN.replace("zorblat", word)).answer_type for word in ("zorblat", "quibnar")]
        assert (read, taught) == (["ENTY:animal", "ENTY:food"], [5])
        teach(reopened, "ENTY:veh")
        assert (reopened.analyze(UNSEEN).answer_type, taught) == ("ENTY:veh", [5, 10])


def test_undoing_labels_unlearns_them_and_redoing_learns_them_again(project):
    teach(project)
    for move, learned in [(project.labels.undo, False), (project.labels.redo, True)]:
        while move():
            pass
        project.train()
        assert (project.analyze(UNSEEN).answer_type == "ENTY:animal") == learned


def test_changed_types_are_predicted(project):
    project.labels.scheme.merge(["LOC:city", "LOC:country"], "Place")
    teach(project, "Gadget")
    assert [project.analyze(q).answer_type for q in (UNSEEN, "Which country has most lakes?")] == ["Gadget", "Place"]


def test_an_empty_scheme_learns_its_types_from_their_senses_or_names(project):
    project.labels.scheme.remove()
    project.train()
    assert project.analyze(UNSEEN).answer_type == ""
    for code, sense in [("Drug", "drug.n.01"), ("Tool", None)]:
        project.labels.scheme.add(code, None, None, None, sense)
    project.train()
    assert [project.analyze(f"Which {w} works best?").answer_type for w in ("antibiotic", "hammer")] == ["Drug", "Tool"]


@pytest.mark.parametrize("by", ["sense", "judged answers"])
def test_a_new_type_learns_what_its_answers_look_like(project, write_jsonl, by):
    project.add(write_jsonl("d.jsonl", [{"id": "d", "text": "The nurse packed a blanket and aspirin."}]), wait=False)
    question = "What did the nurse pack?"
    project.labels.correct(question, Correction(answer_type="Drug"))

    def confidence():
        project.train()
        return next(one.confidence for one in project.ask(question, reader=False).answers if one.text == "aspirin")

    before = confidence()
    if by == "sense":
        project.labels.scheme.describe("Drug", sense="drug.n.01")
    else:
        for drug in ("ibuprofen", "codeine", "morphine"):
            project.labels.correct(asked := f"What is sold as {drug[:3]}?", Correction(answer_type="Drug"))
            project.labels.judge(asked, Verdict(drug, True, "", 0, 0))
    assert confidence() > before


def test_models_move_to_another_project_and_go_on_learning_there(project, tmp_path):
    project.labels.scheme.add("Gadget", "gadget", "A small machine")
    teach(project, "Gadget")
    model_sharing.export_models(project.models, path := tmp_path / "models.npz")
    with Project(tmp_path / "other.askwell") as other:
        model_sharing.import_models(other.models, path)
        teach(other, "ENTY:food", "quibnar")
        assert other.labels.scheme.get("Gadget").definition == "A small machine"
        read = [other.analyze(UNSEEN.replace("zorblat", word)).answer_type for word in ("zorblat", "quibnar")]
        assert read == ["Gadget", "ENTY:food"]
        path.write_text("not models")
        with pytest.raises(AskwellError, match="does not hold models"):
            model_sharing.import_models(other.models, path)


def test_a_clearly_worse_version_is_held_back_and_the_curve_shows_why(project):
    questions = dates(65)
    set_aside(project, [(question, Correction(answer_type="NUM:date")) for question in questions[:50]])
    project.labels.save_many([(q, Label(Correction(answer_type="ENTY:food"))) for q in questions[50:]], "Spoil")
    version = project.train()
    assert (version.labels, version.checked, project.models.versions.in_use) == (15, 50, 0)
    assert "held back" in version.note
    assert [point.type_accuracy > 0.5 for point in project.models.curve()] == [True, False]


def test_old_versions_are_thinned_but_a_restored_one_stays(project):
    versions = project.models.versions
    for count in range(1, 100):
        versions.add(Version(labels=count), VersionWeights(), use=True)
        if count == 77:
            versions.restore(77)
    kept = [version.id for version in versions.all()]
    assert (len(kept) < 40, 77 in kept, kept[-RECENT:]) == (True, True, list(range(90, 100)))


def test_the_queue_prefers_doubtful_varied_questions_and_says_why(project):
    odd = [f"Which {word} did {deed}?" for word in ("zorblat", "quibnar") for deed in DEEDS]
    project.exchange.import_text("\n".join(dates(20) + odd))
    tasks = project.queue.next(count=2)
    assert {task.question.split()[1] for task in tasks} == {"zorblat", "quibnar"}
    assert all(task.reason.startswith("Picked because") and "like it" in task.reason for task in tasks)
    assert len(project.queue.next(count=50, without=odd)) == 20


def test_every_tenth_question_is_one_set_aside_and_does_not_train(project):
    project.exchange.import_text("\n".join(dates(100)))
    tasks = project.queue.next(count=10)
    assert ["at random" in task.reason for task in tasks] == [False] * 9 + [True]
    project.labels.save_many([(task.question, Label(Correction(answer_type="NUM:date"))) for task in tasks], "Fill")
    assert (project.train().labels, project.table.ids(LabelFilter(share="check", states=["labelled"])) != []) == (
        9,
        True,
    )


def test_the_review_finds_the_wrong_label_until_it_is_confirmed(project):
    *right, wrong = dates(12)
    project.labels.save_many([(q, Label(Correction(answer_type="NUM:date"))) for q in right], "Fill")
    project.labels.correct(wrong, Correction(answer_type="ENTY:food"))
    (task,) = project.queue.next("review")
    assert (task.question, "NUM:date" in task.reason) == (wrong, True)
    project.labels.save(wrong, task.label, settles=True)
    assert project.queue.next("review") == []


def test_the_frozen_set_and_batches_show_no_suggestion_and_the_frozen_set_never_trains(project, tmp_path):
    project.exchange.import_text("\n".join(dates(10)))
    project.evaluation.freeze(4)
    test = project.queue.next("test")
    assert {task.question for task in test}.isdisjoint(task.question for task in project.queue.next())
    project.team.deal([project.labels.journal.person], 2, 0, tmp_path)
    batch = project.queue.next()
    assert [(task.blind, task.suggested.answer_type) for task in test + batch] == [(True, "")] * 6
    for task in test:
        project.labels.correct(task.question, Correction(answer_type="ENTY:food"))
    assert project.train().id == 0
    assert project.evaluation.run().tested_on == "the frozen test set"


def test_scores_match_scikit_learn_and_their_intervals_hold_them():
    said, read = (
        np.random.default_rng(0).choice(["A:x", "A:y", "B:z", "C:w"], (2, 200), p=[0.6, 0.2, 0.15, 0.05]).tolist()
    )
    found = measures.score(
        [("a b c", Correction(Span(0, 3), code)) for code in said], [Correction(Span(2, 3), code) for code in read]
    )
    assert found["macro_f1"].value == pytest.approx(f1_score(said, read, average="macro"), abs=1e-4)
    assert (found["span_exact"].value, found["span_f1"].value) == (0, 0.6667)
    accuracy = found["fine_accuracy"]
    margin = 1.96 * np.sqrt(accuracy.value * (1 - accuracy.value) / 200)
    assert (accuracy.low, accuracy.high) == pytest.approx((accuracy.value - margin, accuracy.value + margin), abs=0.012)
