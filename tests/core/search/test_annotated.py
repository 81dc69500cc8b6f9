"""Queries over the entities and tags that the real parser supplies."""

import json

import pytest

from askwell import Project
from askwell.cli.main import main

RECORDS = [
    {"id": "life", "text": "George Washington was born in Virginia. He kept dogs, and big hounds followed him."},
    {
        "id": "deal",
        "doctype": "newsfeed",
        "date": "1994-10-04",
        "text": "Markets were calm.\n\nInfocom paid Tom Hale $500 million in Boston. Bad luck dogs the firm.",
    },
    {"id": "old", "doctype": "newsfeed", "date": "1985-01-02", "text": "Infocom paid Mary Stone $20."},
    {"id": "drug", "text": "Tylenol is a painkiller. Tylenol has no adverse effects on the stomach."},
    {"id": "terms", "text": "An upset stomach is an adverse effect."},
    {"id": "harm", "text": "Aspirin is a painkiller. Aspirin upsets the stomach."},
]


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotated")
    (folder / "news.jsonl").write_text("".join(json.dumps(record) + "\n" for record in RECORDS))
    with Project(folder / "news.askwell") as project:
        project.add(folder / "news.jsonl", wait=False)
        for id in project.library.ids():
            project.annotations.of_document(id)
        yield project


def best_text(results):
    return results.snippet(0).extent.of(results.document(0).text)


def test_sentences_and_entities_are_fields(annotated):
    results = annotated.search("#combine[sentence](#1(george washington) born #any:place)")
    assert best_text(results) == "George Washington was born in Virginia" and results.coverage == 1


def test_metadata_and_dates_filter(annotated):
    results = annotated.search(
        "#filreq(#band(newsfeed.doctype #datebetween(01/01/1991 12/31/2000))"
        " #combine[paragraph](#any:person #any:money infocom))"
    )
    assert {hit.document for hit in results} == {"deal"} and best_text(results).startswith("Infocom paid Tom Hale")


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("#combine(<dogs canine>.NNS)", ["life"]),
        ("#syntax:np(big hounds)", ["life"]),
        ("#syntax:np(dogs hounds born)", []),
        ("#greater(money 1000000)", ["deal"]),
        ("place:boston", ["deal"]),
        ("person:virginia", []),
    ],
)
def test_tags_phrases_and_values(annotated, query, names):
    assert [hit.document for hit in annotated.search(query)] == names


def test_people_are_ranked_for_a_topic(annotated):
    assert [hit.entity for hit in annotated.search("bad luck in boston", entities="person")] == ["Tom Hale"]


def test_a_query_annotates_its_word_matches_first(project, write_jsonl):
    project.add(write_jsonl("news.jsonl", RECORDS), wait=False)
    results = project.search("#3(born #any:place)")
    assert [hit.document for hit in results] == ["life"]
    assert 0 < results.coverage < 0.5 and f"{int(results.coverage * 100)}% of the collection" in results.notes[0]
    assert project.status().unannotated == len(RECORDS) - 1


def test_a_listed_field_is_only_what_the_files_mark(project, tmp_path):
    (tmp_path / "a.trectext").write_text(
        "<DOC><DOCNO>marked</DOCNO><TEXT>born in <place>Leeds</place></TEXT></DOC>"
        "<DOC><DOCNO>bare</DOCNO><TEXT>George Washington was born in Virginia.</TEXT></DOC>"
    )
    project.init(fields={"fields": ["place"]})
    project.add(tmp_path / "a.trectext", wait=False)
    assert [hit.document for hit in project.search("#3(#any:person born)")] == ["bare"]
    results = project.search("#3(born #any:place)")
    assert [hit.document for hit in results] == ["marked"] and results.coverage == 1


def test_what_implies_a_description_goes_above_what_has_its_words(annotated, capsys):
    query = "painkiller that does not upset the stomach"
    results = annotated.search(query)
    assert [(hit.document, hit.kind) for hit in results][:2] == [("drug", "match"), ("harm", "literal")]
    assert results.snippet(0).text == "Tylenol has no adverse effects on the stomach."
    assert "painkiller" in " ".join(results.chain(0)) and not results.chain(1)
    assert [results.explain(rank).value for rank in range(3)] == [hit.score for hit in results]
    assert [hit.document for hit in annotated.search(query, within="harm")] == ["harm"]
    main(["-p", str(annotated.path), "search", query, "--json"])
    implied, literal, _ = json.loads(capsys.readouterr().out)["results"]
    assert implied["chain"] == list(results.chain(0)) and literal["literal"]


def test_a_title_tells_two_people_of_one_surname_apart(tmp_path):
    (tmp_path / "a.txt").write_text("Mr Tanaka lives in Osaka. Mrs Tanaka lives in Kyoto.")
    (tmp_path / "b.txt").write_text("Tom Hale lives in Boston. Mr. Hale lives well. Mrs. Hale lives in Denver.")
    with Project(tmp_path / "people.askwell") as project:
        project.add([tmp_path / "a.txt", tmp_path / "b.txt"])
        people = {hit.entity for hit in project.search("lives", entities="person")}
        assert people == {"Mr Tanaka", "Mrs Tanaka", "Tom Hale", "Mrs. Hale"}
        assert len(project.search("lives", mentioning="Mr Tanaka")) == 1
