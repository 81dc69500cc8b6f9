import csv
import json
import math

import pytest


@pytest.fixture(autouse=True)
def records(fill):
    fill(**{"one": "dog dog cat", "my file": "=dog & bird", "three": "the cat"})


def run_of(text):
    return [
        (topic, document, int(rank), name) for topic, _, document, rank, _, name in map(str.split, text.splitlines())
    ]


def test_text_shows_snippets_a_line_and_a_suggestion(askwell):
    status, out, _ = askwell("search", '"dog cat" birdd', "--explain")
    assert status == 0
    assert out.index("[dog cat]") < out.index("--- Without the exact phrase ---") < out.index("the [cat]")
    assert "by BM25" in out and out.endswith('Did you mean: "dog cat" bird\n')


def test_a_batch_answers_each_line_on_its_own(askwell_json, write_jsonl):
    lines = [{"id": 1, "query": "dog", "rule": "mu:1"}, {"id": "x", "query": "#combine("}, {"id": 3, "query": "bird"}]
    first, second, third = askwell_json("search", "--batch", write_jsonl("q.jsonl", lines), "--limit", 1)
    score = pytest.approx(math.log((2 + 3 / 7) / (3 + 1)))
    assert first["results"] == [{"document": "one", "score": score, "begin": 0, "end": 3}]
    assert (first["id"], first["total"], first["coverage"]) == (1, 2, 1) and first["elapsed_ms"] > 0
    assert second == {"id": "x", "error": "At character 9 of the query: this ( is never closed; add )."}
    assert third["results"][0]["document"] == "my file"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--limit", 0], "at least 1"),
        (["--rule", "method:bm25"], "the method is"),
        (["--rule", "mu:many"], "must be a number"),
        (["--rule", "method:jm,lambda:2"], "at most 1"),
        (["--best", "sentence", "--weight", "parent"], "such as parent=0.2"),
        (["--best", "sentence", "--entities", "person"], "not both"),
        (["--also", "nowhere.askwell"], "no project at"),
    ],
)
def test_a_bad_option_is_named(askwell, options, cause):
    status, out, err = askwell("search", "dog", *options)
    assert (status, out) == (1, "") and cause in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_indri_s_parameter_files(askwell, tmp_path, encoding):
    (tmp_path / "rules.xml").write_text(
        "<parameters><index>/x</index><count>1</count><runID>mine</runID><rule>method:jm</rule></parameters>"
    )
    (tmp_path / "queries.xml").write_text(
        """<parameters>\r\n<!-- <query>no</query> -->
        <query><type>indri</type><number>51</number><text>#combine(<bird hen> &amp; dog)</text></query>
        <query><number>52</number><text>cat</text><workingSetDocno>one</workingSetDocno></query>
        <query><number>53</number><text>#oops(cat)</text></query></parameters>""",
        encoding,
    )
    status, out, err = askwell("search", "--parameters", tmp_path / "rules.xml", tmp_path / "queries.xml")
    assert run_of(out) == [("51", "my%20file", 1, "mine"), ("52", "one", 1, "mine")]
    assert status == 1 and "Query 53: At character 1" in err


@pytest.mark.parametrize(
    "topics",
    [
        "<top>\n<num> Number: 051\n<title> Topic: birds\n<desc> Description:\nA cat.\n</top>",
        '<topics><topic number="51"><query>birds</query><description>A cat.</description></topic></topics>',
    ],
)
def test_trec_topics_become_a_run(askwell, tmp_path, topics):
    (tmp_path / "topics").write_text(topics)
    assert askwell("search", "--topics", tmp_path / "topics", "--run", tmp_path / "run")[0] == 0
    assert run_of((tmp_path / "run").read_text()) == [("51", "my%20file", 1, "askwell")]
    assert len(run_of(askwell("search", "--topics", tmp_path / "topics", "--topic-parts", "title,desc")[1])) == 3


def test_a_run_names_a_document_once(askwell, tmp_path):
    askwell("search", "#combine[passage1:1](dog)", "--run", tmp_path / "run")
    assert [line[1:3] for line in run_of((tmp_path / "run").read_text())] == [("my%20file", 1), ("one", 2)]


def test_exports(askwell, fill, tmp_path):
    fill(formula={"title": "=1+1", "text": "An owl."})
    for name in ("out.csv", "out.jsonl", "out.json"):
        askwell("search", "owl", "--export", tmp_path / name)
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["document"], row["title"], row["snippet"]) == ("formula", "'=1+1", "An owl.")
    assert json.loads((tmp_path / "out.json").read_text()) == [json.loads((tmp_path / "out.jsonl").read_text())]


def test_saved_searches(askwell, askwell_json):
    (first,) = askwell_json("search", "dog", "--like", "three", "--drop", "bird", "--in", "one", "--save", "pets")
    assert askwell_json("search", "--saved", "pets")[0]["results"] == first["results"] != []
    assert askwell("searches")[1] == "pets: dog\n"
    assert askwell("searches", "--forget", "pets")[1] == ""
    assert "no saved search called pets" in askwell("search", "--saved", "pets")[2]
