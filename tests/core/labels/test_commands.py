import csv
import json
import subprocess
import sys

import pytest

from askwell.labels.evaluation.evaluation import IN_USE
from askwell.questions.feature_sets import METHODS

CITY = {"id": 1, "question": "Which city is largest?", "answer_type": "LOC:city", "informer": {"start": 6, "end": 10}}
DATE = {"id": 2, "question": "When did it open?", "answer_type": "NUM:date", "informer": {"start": 0, "end": 4}}


def test_labels_go_in_and_out_with_no_model_loaded(tmp_path, write_jsonl):
    script = """if True:
        import sys
        from askwell.cli.main import main
        project, source, target = sys.argv[1:]
        for command in [["labels", "import", source], ["labels", "export", target], ["status", "--json"]]:
            assert main(["-p", project, *command]) == 0
        assert not {"spacy", "onnxruntime", "requests"} & sys.modules.keys()"""
    paths = tmp_path / "p.askwell", write_jsonl("in.jsonl", [CITY, DATE, {"id": 3}]), tmp_path / "out.jsonl"
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True, check=True)
    assert ("Added 2 questions, 2 labels" in run.stdout, '"labels": 2' in run.stdout) == (True, True)
    assert run.stderr == "line 3: It has no question.\n"
    assert CITY.items() <= json.loads(paths[2].read_text().split("\n")[0]).items()


def test_a_label_is_built_up_changed_and_undone(askwell, askwell_json):
    question = CITY["question"]
    askwell_json("labels", "set", question, "--type", "LOC:state")
    (row,) = askwell_json("labels", "set", question, "--informer", "city", "--constants", "largest")
    assert (row["answer_type"], row["ground_constants"]) == ("LOC:state", [{"start": 14, "end": 21}])
    assert askwell_json("labels", "change", "--type", "LOC", "--to-type", "LOC:other") == [{"changed": 1}]
    assert askwell("labels", "undo")[1] == "Undone: Mark 1 question as LOC:other\n"
    assert askwell("labels", "list", "--disagree")[1].split() == ["LOC:state", "Which", "[city]", "is", "largest?"]
    assert [step["undone"] for step in askwell_json("labels", "log")] == [True, False, False]


def test_a_form_is_set_wins_for_its_question_and_is_undone(askwell, askwell_json):
    question = CITY["question"]
    assert askwell_json("labels", "set", question, "--form", "list")[0]["answer_form"] == "list"
    assert askwell_json("analyze", question)[0]["forms"][0] == {"form": "list", "probability": 1}
    assert askwell("labels", "list")[1].split()[-1] == "(list)"
    askwell("labels", "undo")
    assert askwell_json("analyze", question)[0]["form"] != "list"


def test_the_question_may_follow_the_ground_constants(askwell, askwell_json):
    (row,) = askwell_json("labels", "set", "--constants", "city", "largest", CITY["question"])
    assert (row["question"], len(row["ground_constants"])) == (CITY["question"], 2)
    assert askwell_json("labels", "set", "--constants", CITY["question"])[0]["ground_constants"] == []
    assert askwell("labels", "set", "--form", "list")[0] == 2


def test_a_question_that_the_models_are_sure_of_is_not_called_uncertain(askwell_json, write_jsonl):
    askwell_json("labels", "import", write_jsonl("raw.jsonl", [{"question": "When did the bridge open?"}]))
    assert "the models are sure of it" in askwell_json("labels", "next")[0]["reason"]


def test_an_answer_is_judged_and_withdrawn(askwell_json, write_jsonl, project):
    askwell_json("add", write_jsonl("d.jsonl", [{"id": "d", "text": "Tokyo is the largest city."}]), "--no-wait")
    askwell_json("labels", "judge", CITY["question"], "tokyo", "wrong")
    assert [(verdict.text, verdict.right) for verdict in project.labels.verdicts(CITY["question"])] == [
        ("Tokyo", False)
    ]
    assert askwell_json("train")[0]["verdicts"] == 1
    askwell_json("labels", "judge", CITY["question"], "Tokyo", "withdraw")
    askwell_json("labels", "judge", CITY["question"], "largest", "right", "--document", "d")
    assert [verdict.start for verdict in project.labels.verdicts(CITY["question"])] == [13]


def test_predictions_are_exported_only_when_asked_and_never_come_back_as_labels(askwell_json, write_jsonl, tmp_path):
    askwell_json("labels", "import", write_jsonl("raw.jsonl", [{"question": CITY["question"]}]))
    assert askwell_json("labels", "export", tmp_path / "out")[0]["rows"] == 0
    for format in ("jsonl", "csv", "doccano", "prodigy", "label-studio"):
        askwell_json("labels", "export", tmp_path / "out", "--format", format, "--predictions")
        assert all(word in (tmp_path / "out").read_text("utf-8") for word in ("predicted", "LOC:city"))
        assert askwell_json("labels", "import", tmp_path / "out")[0]["skipped"] == 1
    assert askwell_json("labels", "next")[0]["predicted"]["answer_type"] == "LOC:city"


def test_evaluate_scores_the_models_not_the_saved_labels(askwell, askwell_json, write_jsonl):
    odd = write_jsonl("odd.jsonl", [CITY | {"answer_type": "ENTY:food"}, DATE])
    askwell_json("labels", "import", odd)
    overall, *groups = askwell_json("evaluate", odd, "--by", "wh-word")
    assert (overall["fine_accuracy"], overall["span_exact"], overall["intervals"]["fine_accuracy"]) == (0.5, 1, [0, 1])
    assert [(group["group"], group["fine_accuracy"]) for group in groups] == [("when", 1), ("which", 0)]
    askwell_json("train")
    assert "were taught 2 of these" in askwell("evaluate", odd)[1]


def test_methods_are_compared_and_saved_for_a_paper(askwell_json, write_jsonl, tmp_path):
    askwell_json("labels", "import", write_jsonl("train.jsonl", [CITY, DATE]))
    test = write_jsonl("test.jsonl", [CITY | {"question": "Which city is oldest?", "answer_type": "a_b&c"}])
    askwell_json("labels", "import", test, "--test")
    askwell_json("evaluate", "--compare", "--output", tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        assert [row["method"] for row in csv.DictReader(file)] == [IN_USE, *METHODS]
    askwell_json("evaluate", "--by", "type", "--output", tmp_path / "table.tex")
    assert r"In use & a\_b\&c & 1 & 0.000" in (tmp_path / "table.tex").read_text()


def test_a_scheme_is_edited_and_taken_to_another_project(askwell_json, write_jsonl, tmp_path, project):
    askwell_json("labels", "import", write_jsonl("in.jsonl", [CITY, DATE]))
    for command in [
        ["add", "Drug", "--definition", "A medicine", "--sense", "drug.n.01"],
        ["merge", "LOC:city", "NUM:date", "--into", "Both"],
        ["split", "Both", "When", "--search", "when"],
        ["rename", "Both", "Where"],
        ["export", tmp_path / "scheme.json"],
    ]:
        askwell_json("labels", "types", *command)
    assert project.labels.scheme.counts() == {"When": 1, "Where": 1}
    types = project.labels.scheme.types()
    askwell_json("labels", "types", "empty")
    assert askwell_json("labels", "types") == []
    askwell_json("labels", "types", "import", tmp_path / "scheme.json")
    assert project.labels.scheme.types() == types


def test_a_difference_is_listed_and_settled(askwell, askwell_json, write_jsonl):
    askwell_json("labels", "person", "first")
    askwell_json("labels", "import", write_jsonl("a.jsonl", [CITY, DATE]))
    askwell_json(
        "labels", "import", write_jsonl("b.jsonl", [CITY | {"answer_type": "LOC:other"}, DATE]), "--as", "second"
    )
    assert "first and second: 2 questions, same type 0.500, kappa 0.333" in askwell("labels", "agreement")[1]
    (difference,) = askwell_json("labels", "differences")
    askwell_json("labels", "settle", difference["question"], "second")
    assert askwell_json("labels", "list")[0]["answer_type"] == "LOC:other"


@pytest.mark.parametrize(
    "command, cause",
    [
        (["labels", "import", "missing.csv"], "missing.csv"),
        (["labels", "set", "Who?", "--type", "nope"], "no type nope"),
        (["labels", "set", "Who?", "--informer", "1:9"], "outside the question"),
        (["labels", "change", "--remove"], "--all"),
        (["labels", "export", "x", "--format", "conll", "--predictions"], "cannot tell a prediction"),
        (["labels", "freeze", "5"], "Cannot freeze"),
        (["labels", "versions", "restore", "9"], "no version 9"),
        (["evaluate"], "nothing to test on"),
    ],
)
def test_a_failure_names_its_cause(askwell, project, command, cause):
    status, out, err = askwell(*command)
    assert (status, out, cause in err) == (1, "", True)
