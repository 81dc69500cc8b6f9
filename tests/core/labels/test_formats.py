import csv
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from askwell.answers.model import Verdict
from askwell.documents.library import Library
from askwell.documents.model import Document
from askwell.errors import AskwellError
from askwell.labels.exchange import format_detection, format_writers
from askwell.labels.exchange.exchange import records
from askwell.labels.exchange.format_writers import FORMATS
from askwell.labels.exchange.formats.tokens import squeezed
from askwell.labels.exchange.record import OWN_KEYS, from_json, to_json
from askwell.labels.model import Label
from askwell.questions.analysis import Correction
from askwell.spans import Span

DUNE, DUNE_LABEL = "😀 Who wrote Dune?", Correction(Span(12, 16), "HUM:ind")
CONTEXT = "😀 Dune was written by Frank Herbert."

text = st.text(st.sampled_from([*"ab é😀'\"=-+@,;|\t\n\r<&#O?\\\u2028\u00a0\u2060"]), max_size=7)


@st.composite
def labelled(draw):
    before, inside, after = draw(text), draw(text.map(str.strip).filter(bool)), draw(text)
    span = Span(len(before), len(before + inside))
    said = draw(st.sampled_from([(span, "LOC:city"), (span, "OWN:x-ray"), (span, None), (None, "NUM:other")]))
    return before + inside + after, Correction(*said)


def expected(format, question, said):
    """What a format can hold of a label."""
    if format == "uiuc":
        return said.answer_type and (question.split(), None, said.answer_type)
    if format == "conll":
        return said.informer and (squeezed(question), squeezed(said.informer.of(question)), said.answer_type)
    return question, said.informer, said.answer_type


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(labelled(), min_size=1, max_size=6, unique_by=lambda pair: squeezed(pair[0])))
def test_every_format_gives_back_what_it_can_hold_and_adds_nothing_twice(new_exchange, format, pairs):
    source, pairs = new_exchange(), [(DUNE, DUNE_LABEL), *pairs]
    Library(source.labels.store).put(Document("dune", CONTEXT))
    with source.labels.journal.step("Fill"):
        for question, said in pairs:
            source.labels.correct(question, said)
            source.labels.judge(question, Verdict("Frank Herbert", True, "dune", 22, 35))
    path = source.labels.store.path.with_name("export")
    source.export(path, format)

    contents = format_detection.read(path)
    assert (contents.format, contents.problems) == (format, [])
    wanted = [expected(format, *pair) for pair in pairs]
    assert [expected(format, r.question, r.said) for r in contents.records] == list(filter(None, wanted))
    revision = source.labels.journal.revision
    assert source.import_file(path).skipped == len(contents.records)
    assert source.labels.journal.revision == revision


@pytest.mark.parametrize("format", ["jsonl", "csv", "doccano", "prodigy", "label-studio", "spacy", "brat"])
def test_every_source_row_and_all_of_a_label_reach_another_project(exchange, new_exchange, tmp_path, format):
    exchange.import_text(f"ID,Question,Customer State,text,label\n7,{DUNE},Ohio,=1+1,x\n8,{DUNE},-5,b,y\n")
    whole = Correction(Span(2, 5), "HUM:ind", (Span(12, 16),), "person.n.01", "list")
    exchange.labels.save(DUNE, Label(whole, comment="sure", suggested=Correction(Span(6, 11), "HUM:gr", form="fact")))
    exchange.export(tmp_path / "out", format)
    other = new_exchange()
    other.import_file(tmp_path / "out")
    assert records(other.labels) == records(exchange.labels)
    assert [record.fields for record in records(other.labels)] == [
        {"id": "7", "Customer State": "Ohio", "text": "=1+1", "label": "x"},
        {"id": "8", "Customer State": "-5", "text": "b", "label": "y"},
    ]


@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("conll", "uiuc")])
@pytest.mark.parametrize("said", [Correction(form="yes-no"), replace(DUNE_LABEL, form="passage")])
def test_a_form_reaches_another_project_with_or_without_the_rest_of_a_label(exchange, new_exchange, format, said):
    Library(exchange.labels.store).put(Document("dune", CONTEXT))
    exchange.labels.judge(DUNE, Verdict("Frank Herbert", True, "dune", 22, 35))
    other = new_exchange()
    other.import_file(exported(exchange, format, DUNE, said))
    assert other.labels.correction(DUNE) == said


@pytest.mark.parametrize("format", ["conll", "uiuc"])
def test_a_format_without_forms_does_not_erase_one(exchange, format):
    exchange.import_file(exported(exchange, format, DUNE, said := replace(DUNE_LABEL, form="list")))
    assert exchange.labels.correction(DUNE) == said


def test_an_unknown_form_is_reported_and_a_column_called_form_is_the_users_own(exchange):
    report = exchange.import_text("question,answer_form,form\nWho?,essay,P45\nWhy?, Passage ,P60\n")
    assert len(report.problems) == 1 and "not 'essay'" in report.problems[0]
    assert [(one.said.form, one.fields) for one in records(exchange.labels) if one.label] == [
        ("passage", {"form": "P60"})
    ]


def exported(exchange, format, question=DUNE, said=DUNE_LABEL):
    exchange.labels.correct(question, said)
    path = exchange.labels.store.path.with_name("export")
    exchange.export(path, format)
    return path


def test_each_tool_gets_offsets_in_its_own_units(exchange):
    assert json.loads(exported(exchange, "doccano").read_bytes())["label"] == [[13, 17, "HUM:ind"]]
    task = json.loads(exported(exchange, "prodigy").read_bytes())
    assert task["spans"] == [{"start": 12, "end": 16, "token_start": 3, "token_end": 3, "label": "HUM:ind"}]
    path = exported(exchange, "label-studio")
    span, choice = json.loads(path.read_bytes())[0]["annotations"][0]["result"]
    assert (span["value"]["start"], span["value"]["text"], choice["value"]) == (12, "Dune", {"choices": ["HUM:ind"]})
    assert '<Choice value="HUM:ind"' in format_writers.configuration_path(path).read_text("utf-8")


def test_conll_tags_the_marked_word_alone(exchange):
    path = exported(exchange, "conll", "Which  city (capital) won?", Correction(Span(13, 20), "LOC:city"))
    assert path.read_text() == "Which\tO\ncity\tO\n(\tO\ncapital\tB-LOC:city\n)\tO\nwon\tO\n?\tO\n\n"
    assert format_detection.read(path).records[0].question == "Which city (capital) won?"


def test_brat_breaks_a_span_at_a_newline(exchange):
    folder = exported(exchange, "brat", "Which capital\r\ncity?", Correction(Span(6, 19), "Big town"))
    assert (folder / "question-000001.ann").read_bytes() == b"T1\tBig_town 6 13;15 19\tcapital city\n"
    assert exchange.import_file(folder).skipped == 1


def test_brat_gets_names_that_it_allows_and_gives_back_the_same_types(exchange, new_exchange, tmp_path):
    codes = ["LOC:city", "LOC-city", "LOC.city", "LOC/city", "Café: thé", "город", "улица", "-", "SEPARATOR", "!x"]
    exchange.import_text(
        json.dumps([{"question": f"Who {n}?", "informer": "Who", "answer_type": code} for n, code in enumerate(codes)])
    )
    exchange.export(folder := tmp_path / "out", "brat")
    names = [path.read_text().split()[1] for path in sorted(folder.glob("*.ann"))]
    configured = (folder / "annotation.conf").read_text().split("\n\n")[0].split("\n")[1:]
    assert all(re.fullmatch(r"[A-Za-z0-9_-]+", name) for name in configured)
    assert names[0] == "LOC-city" and len(set(names) & set(configured) - {"-", "SEPARATOR"}) == len(codes)
    (other := new_exchange()).import_file(folder)
    assert [record.said.answer_type for record in records(other.labels)] == codes


@pytest.mark.parametrize(
    ("name", "has_listing", "code"),
    [("HUM:ind", True, "HUM:ind"), ("HUM-ind", True, "HUM-ind"), ("HUM-ind", False, "HUM:ind")],
    ids=["release 0.1", "a type of one's own in release 0.1", "only the .txt and .ann came back"],
)
def test_a_brat_folder_that_lists_no_types_is_read(tmp_path, name, has_listing, code):
    (tmp_path / "question-000001.txt").write_bytes(DUNE.encode())
    (tmp_path / "question-000001.ann").write_text(f"T1\t{name} 12 16\tDune\n")
    if has_listing:
        (tmp_path / "askwell.jsonl").write_text('{"file": "question-000001", "values": {}}\n')
    assert [record.said for record in format_detection.read(tmp_path).records] == [Correction(Span(12, 16), code)]


def test_control_characters_come_back_from_brat(exchange):
    folder = exported(exchange, "brat", "Who\f wrote\x17 it?", Correction(Span(0, 11), "HUM:ind"))
    (record,) = format_detection.read(folder).records
    assert (record.question, record.said) == ("Who\f wrote\x17 it?", Correction(Span(0, 11), "HUM:ind"))


def test_a_bad_line_or_file_in_a_brat_folder_costs_only_itself(tmp_path):
    files = {
        "a.txt": b"Who won?\nWhich city?\nWhen?\n",
        "a.ann": b"T1\tHUM:ind 0 3\tWhy\nT2\tLOC:city 15 19\tcity\nT3 NUM:date 21 25 When\n",
        "._a.ann": bytes(99),
        "b.ann": b"",
        "askwell.jsonl": b'{"file": "x/y"}\n{oops\n',
        "more/askwell.jsonl": bytes(99),
    }
    (tmp_path / "more").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    contents = format_detection.read(tmp_path)
    said = [(record.question, record.said.answer_type) for record in contents.records]
    assert said == [("Who won?", None), ("Which city?", "LOC:city"), ("When?", None)]
    places = ["askwell.jsonl, line 2", "askwell.jsonl", "a.ann, line 1", "a.ann, line 3", "b.ann"]
    assert [problem.split(":")[0] for problem in contents.problems] == places


def test_a_spreadsheet_never_sees_a_formula(exchange):
    with exported(exchange, "csv", "=SUM(A1) is what?", Correction(Span(0, 4))).open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["question"], row["informer"], row["answer_type"]) == ("'=SUM(A1) is what?", "'=SUM", "")


def test_squad_holds_the_right_answers_in_their_paragraph(exchange):
    Library(exchange.labels.store).put(Document("dune", f"Intro.\n\n{CONTEXT}"))
    exchange.labels.judge(DUNE, Verdict("Frank Herbert", True, "dune", 30, 43))
    exchange.labels.judge(DUNE, Verdict("Intro", False, "dune", 0, 5))
    (paragraph,) = json.loads(exported(exchange, "squad").read_bytes())["data"][0]["paragraphs"]
    assert paragraph["context"] == CONTEXT
    assert paragraph["qas"][0]["answers"] == [{"text": "Frank Herbert", "answer_start": 22}]


SPAN = {"start": 12, "end": 16}
OLD_STUDIO = {"to_name": "body", "value": {"start": 13, "end": 17, "text": "Dune", "labels": ["HUM:ind"]}}
FOREIGN = {
    "doccano-old.jsonl": {"text": DUNE, "labels": [[13, 17, "HUM:ind"]]},
    "doccano-intent.jsonl": {"text": DUNE, "cats": ["HUM:ind"], "entities": [[13, 17, "informer"]]},
    "doccano-relations.json": {"text": DUNE, "entities": [{"start_offset": 13, "end_offset": 17, "label": "HUM:ind"}]},
    "prodigy.jsonl": {"text": DUNE, "spans": [SPAN], "accept": ["HUM:ind"], "answer": "accept"},
    "studio.json": [{"data": {"body": DUNE}, "completions": [{"result": [OLD_STUDIO]}, {"was_cancelled": True}]}],
    "words.csv": f"My questions\n\nQuestion;Answer Type;Informer\n{DUNE};HUM:ind;dune\n",
    "offsets.csv": f"question,answer_type,informer,informer_start,informer_end\n{DUNE},HUM:ind,Dune,#REF!,\n",
    "floats.tsv": f"text\tlabel\tinformer_start\tinformer_end\n{DUNE}\tHUM:ind\t11.0\t16.0\n",
    "iob1.txt": "-DOCSTART- -X- O\n😀 -X- _ O\nWho -X- _ O\nwrote -X- _ O\nDune -X- _ I-HUM:ind\n? -X- _ O\n",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_other_tools_files_are_recognised(tmp_path, name):
    content = FOREIGN[name]
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8-sig")
    assert [(record.question, record.said) for record in format_detection.read(tmp_path / name).records] == [
        (DUNE, DUNE_LABEL)
    ]


@pytest.mark.parametrize(
    "name, content",
    [
        ("list.txt", " Who, then?\r\n\r\n[sic] Why?\r\nHow?"),
        ("column.txt", "Question\nWho, then?\n[sic] Why?\nHow?"),
        ("list.csv", "Who, then?\n[sic] Why?\nHow?\n"),
        ("unnamed.csv", 'nr,frage\n1,"Who, then?"\n2,[sic] Why?\n3,How?\n'),
        ("headless.csv", '1,"Who, then?"\n2,[sic] Why?\n3,How?\n'),
    ],
)
def test_raw_questions_are_found_with_or_without_a_header(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert [record.question for record in format_detection.read(tmp_path / name).records] == [
        "Who, then?",
        "[sic] Why?",
        "How?",
    ]


@pytest.mark.parametrize("question", ["What is a B-52?", "Question:What is it?", '[What] is {"this": 1}?'])
def test_a_question_that_looks_like_a_format_is_still_a_question(question):
    assert [record.question for record in format_detection.read_text(question).records] == [question]


keys = st.sampled_from([*OWN_KEYS, "text", "question", "data", "spans", "label", "meta", "answer", "start", "end"])
anything = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.sampled_from(["", "Who?", "accept", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["question", "text"]), st.dictionaries(keys, anything, max_size=3))
def test_any_json_is_read_or_refused_clearly(key, values):
    with suppress(AskwellError):
        for record in format_detection.read_text(json.dumps({key: "Who won?"} | values)).records:
            assert from_json(json.loads(json.dumps(to_json(record), ensure_ascii=False).encode())).label == record.label


def test_marks_that_are_not_one_accepted_label_are_named_and_not_taken(tmp_path):
    tasks = [
        {"text": "a b", "spans": [{"start": 0, "end": 1}, {"start": 2, "end": 3}], "answer": "accept"},
        {"text": "c", "label": "X", "answer": "reject"},
        {"text": "d", "spans": [{"start": 0, "end": 9}], "answer": "accept"},
        {"text": "e", "spans": 5},
    ]
    (tmp_path / "p.jsonl").write_text("\n".join([*map(json.dumps, tasks), "{oops"]))
    contents = format_detection.read(tmp_path / "p.jsonl")
    assert [(record.question, record.label) for record in contents.records] == [("a b", None), ("c", None), ("d", None)]
    assert [problem.split(":")[0] for problem in contents.problems] == [f"line {n}" for n in range(1, 6)]


def test_a_label_column_gives_all_the_types_or_none():
    typed = format_detection.read_text("text,Label\nWho?,hum:IND\nWhich pill?,Drug\n")
    assert ([record.said.answer_type for record in typed.records], typed.note) == (["hum:IND", "Drug"], "")
    other = format_detection.read_text("text,Type\nWho?,factoid\n")
    assert (other.records[0].label, other.records[0].fields, "“Type”" in other.note) == (
        None,
        {"Type": "factoid"},
        True,
    )


def test_a_label_studio_task_keeps_its_id_and_never_takes_other_text_for_its_question():
    tasks = [{"id": 4, "data": {"text": DUNE}}, {"id": 5, "data": {"text": None, "topic": "Science fiction"}}]
    contents = format_detection.read_text(json.dumps(tasks))
    assert [(record.question, record.fields) for record in contents.records] == [(DUNE, {"id": 4})]
    assert contents.problems == ["task 2: It has no question."]


def test_one_bad_squad_answer_leaves_the_others():
    asked = [
        {"id": id, "question": f"Who {id}?", "answers": [{"text": "Frank", "answer_start": start}]}
        for id, start in enumerate([22.0, None, "22"])
    ]
    contents = format_detection.read_text(json.dumps({"data": [{"paragraphs": [{"context": CONTEXT, "qas": asked}]}]}))
    assert [record.judgements[0].verdict.start for record in contents.records] == [22, 22]
    assert [problem.split(":")[0] for problem in contents.problems] == ["question 1"]


def test_a_verdict_on_a_fact_with_no_document_is_exported_but_not_as_squad(exchange):
    exchange.labels.judge(DUNE, verdict := Verdict("Frank Herbert", True, "", 0, 0))
    assert format_detection.read(exported(exchange, "jsonl")).records[0].judgements[0].verdict == verdict
    assert json.loads(exported(exchange, "squad").read_bytes())["data"] == []


def test_a_doccano_zip_keeps_each_persons_labels(exchange, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for person, code in [("first", "HUM:ind"), ("second", "HUM:gr")]:
            archive.writestr(f"{person}.jsonl", json.dumps({"id": 1, "text": DUNE, "label": [code]}))
    assert exchange.import_file(tmp_path / "export.zip").labels == 2
    assert exchange.labels.get(DUNE, "second").correction.answer_type == "HUM:gr"


def test_a_bad_member_of_a_doccano_zip_costs_only_itself(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("binary.jsonl", bytes(99))
        archive.writestr("damaged.jsonl", '{"text": "Spoilt"}')
        archive.writestr("good.jsonl", json.dumps({"text": DUNE, "label": ["HUM:ind"]}))
        archive.writestr("__MACOSX/._good.jsonl", bytes(99))
    path.write_bytes(path.read_bytes().replace(b"Spoilt", b"spoilt"))
    contents = format_detection.read(path)
    assert [(record.question, record.label.person) for record in contents.records] == [(DUNE, "good")]
    assert [problem.split(":")[0] for problem in contents.problems] == ["binary.jsonl", "damaged.jsonl"]


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("empty.txt", b"", "no questions"),
        ("table.csv", b"a,b\n1,2\n", r"columns \(a, b\)"),
        ("broken.jsonl", b"{oops", "line 1: It is not JSON"),
        ("cut.zip", b"PK\3\4cut", "damaged"),
    ],
)
def test_a_file_without_questions_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AskwellError, match=f"{name}.*{cause}"):
        format_detection.read(tmp_path / name)
