import pytest

from askwell.questions.analysis import Correction

MISLABELLED = {"question": "Which city is the Louvre in?", "answer_type": "HUM:ind"}


def test_analyze_answers_each_line_of_a_batch(askwell_json, write_jsonl):
    lines = [
        {"id": 1, "question": "What is the capital city of Japan?"},
        {"id": 2, "question": " "},
        {"id": 3, "question": "When was he born?", "history": [{"question": "Who wrote Faust?", "answer": "Goethe"}]},
    ]
    first, empty, follow_up = askwell_json("analyze", "--batch", write_jsonl("batch.jsonl", lines))
    assert (first["id"], first["informer"], first["answer_type"]) == (1, {"start": 12, "end": 24}, "LOC:city")
    assert {"start": 28, "end": 33} in first["ground_constants"]
    assert (first["lexical_type"], first["types"][0]["answer_type"]) == ("capital city", "LOC:city")
    assert empty == {"id": 2, "error": "The question is empty."}
    assert (follow_up["resolved"], follow_up["answer_type"]) == ("When was Goethe born?", "NUM:date")


def test_analyze_in_words_with_a_topic_and_a_sense(askwell):
    status, out, _ = askwell("analyze", "Which crane lives there?", "--target", "Japan", "--sense", "crane.n.05")
    assert status == 0
    assert out.startswith("Which [crane] lives in Japan?")
    assert "wading bird" in out
    status, _, err = askwell("analyze", "Which crane?", "--sense", "crane.n.55")
    assert (status, "no sense crane.n.55" in err) == (1, True)


def test_confusions_come_with_their_questions(askwell_json, write_jsonl):
    path = write_jsonl("labels.jsonl", [MISLABELLED, {"question": "Who wrote Faust?", "answer_type": "HUM:ind"}])
    [cell] = askwell_json("inspect", "confusions", path)
    assert cell == {"labelled": "HUM:ind", "predicted": "LOC:city", "count": 1, "questions": [MISLABELLED["question"]]}
    [row] = askwell_json("inspect", "accuracy", path)
    assert (row["answer_type"], row["accuracy"], row["precision"]) == ("HUM:ind", 0.5, 1)


def test_a_label_is_never_judged_by_a_model_that_was_taught_it(project):
    assert "shipped model" in str(project.breakdown())
    assert sum(row.questions for row in project.breakdown().types) > 1000
    project.labels.correct(MISLABELLED["question"], Correction(answer_type="HUM:ind"))
    project.train()
    assert [(cell.labelled, cell.predicted) for cell in project.breakdown().confusions] == [("HUM:ind", "LOC:city")]


def test_weights_and_the_tree(askwell, askwell_json):
    ahead, behind = (
        sum(
            clue["weight"] for clue in askwell_json("inspect", "weights", "Who won?", "--type", one, "--against", other)
        )
        for one, other in [("HUM:ind", "LOC:city"), ("LOC:city", "HUM:ind")]
    )
    assert ahead == pytest.approx(-behind)
    assert ahead > 0
    assert askwell("inspect", "weights", "Who won?", "--type", "HUM:nobody")[0] == 1
    root, *nodes = askwell_json("inspect", "tree")
    assert root["words"] == sum(node["words"] for node in nodes if node["depth"] == 1)
