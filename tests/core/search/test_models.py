"""Feedback, missing fields, hierarchies, entities and links."""

import dataclasses
import math

import pytest

from askwell import AskwellError, Feedback
from askwell.search.model import Options, SearchRequest


@pytest.fixture
def papers(fill):
    fill(
        a={"text": "Compilers parse grammars and emit code.", "keywords": ["compilers"], "authors": ["Lee", "Fox"]},
        b={"text": "Compilers parse tokens with grammars.", "keywords": ["compilers", "syntax"], "authors": ["Lee"]},
        c={"text": "How to parse grammars quickly.", "authors": ["Kim"]},
        d={"text": "Paging and virtual memory.", "authors": ["Ray"]},
        e={"text": "Memory for compilers that parse.", "keywords": ["paging"], "authors": ["Ray"]},
    )


def test_the_keywords_of_search_are_a_request_s():
    assert {field.name for field in dataclasses.fields(SearchRequest)} == {"query", "within", *Options.__annotations__}


@pytest.mark.parametrize("query", ["compilers", "#combine(compilers)"])
def test_feedback_adds_words_that_can_be_dropped(project, papers, found, query):
    results = project.search(query, feedback=Feedback(documents=2))
    assert {"parse", "grammars"} <= results.added.keys() and sum(results.added.values()) == pytest.approx(1)
    assert "c" in [hit.document for hit in results] and "c" not in found(query)
    assert "c" not in found(query, feedback=Feedback(documents=2), dropped=("parse", "grammar"))


@pytest.mark.parametrize("query", ["parse", "#combine(parse)"])
def test_marked_results_steer_the_query(papers, found, query):
    assert set(found(query, feedback=Feedback(marked=("d",), weight=0.9))[:2]) == {"d", "e"}
    with pytest.raises(AskwellError, match="no document named z"):
        found(query, feedback=Feedback(marked=("z",)))


def test_feedback_keeps_to_a_filter(papers, found):
    assert set(found("#filrej(kim #combine(compilers))", feedback=Feedback())) == {"a", "b", "d", "e"}


def test_only_short_documents_get_feedback_unasked(project, fill):
    fill(**{f"s{n}": f"wing lift {n}" for n in range(25)}, **{f"l{n}": "hull " + "sea " * 4000 for n in range(25)})
    assert "lift" in project.search("wing").added
    assert not project.search("hull").added and not project.search("wing", feedback=Feedback(documents=0)).added


def test_dependence_is_metzler_and_croft_s_model(project, papers):
    pairs = "#combine(#{0}(compilers parse) #{0}(parse grammars))"
    written = f"#weight(0.85 #combine(compilers parse grammars) 0.1 {pairs.format(1)} 0.05 {pairs.format('uw8')})"
    assert (
        project.search("#combine(compilers parse the grammars)", dependence=True).hits == project.search(written).hits
    )


def test_a_record_without_the_field_is_inferred(project, papers):
    hits = [(hit.document, hit.kind) for hit in project.search("keywords = compilers")]
    assert sorted(hits[:2]) == [("a", "match"), ("b", "match")] and hits[2] == ("c", "inferred")
    assert "e" not in dict(hits)
    assert [hit.document for hit in project.search("keywords = compilers   authors:fox -paging")] == ["a"]


def test_names_are_ranked_with_their_evidence(project, papers):
    results = project.search("compilers grammars", entities="authors")
    assert results[0].entity == "Lee" and {hit.entity for hit in results} == {"Lee", "Fox", "Kim", "Ray"}
    assert sorted(part.label for part in results.explain(0).parts) == ["a", "b"]
    assert results.snippet(0).marks[0].of(results.snippet(0).text) == "Lee"


@pytest.fixture
def manual(project, tmp_path):
    same = "<paragraph>check the oil level</paragraph>"
    (tmp_path / "manual.xml").write_text(
        f"<book><section><head>fans</head>{same}</section><section><head>pumps</head>{same}</section></book>"
    )
    project.init(annotate=False)
    project.add(tmp_path / "manual.xml")


def test_an_element_is_helped_by_its_parent_and_children(project, manual):
    paragraphs, sections = (project.search("pump oil", best=field) for field in ("paragraph", "section"))
    assert [(hit.begin, hit.end) for hit in paragraphs] == [(6, 10), (1, 5)]
    assert paragraphs[0].score > paragraphs[1].score
    assert (sections[0].begin, sections[0].end) == (5, 10)
    assert sum(part.value for part in sections.explain(0).parts) == pytest.approx(sections[0].score)


def test_the_mixture_s_weights(project, manual):
    alone = {"paragraph.own": 1, "collection": 1, "parent": 0, "children": 0, "document": 0}
    results = project.search("pump oil", best="paragraph", weights=alone)
    assert results[0].score == results[1].score
    assert next(part.value for part in results.explain(0).parts if part.label == "oil") == pytest.approx(
        math.log((1 / 4 + 2 / 12) / 2)  # The file's name is two of the collection's words.
    )
    with pytest.raises(AskwellError, match="Cannot weigh uncle"):
        project.search("oil", best="section", weights={"uncle": 1})


def test_a_path_takes_its_steps_in_turn(project, manual):
    nested = project.search("#combine[book](#max[./section/head](pumps))", rule="method:jm,lambda:0.5")
    assert nested[0].score == pytest.approx(math.log((1 + 0.5) / 2) / 2 + math.log(0.5 / 2) / 2)


def test_an_unknown_field_is_no_error_but_is_named(project, manual):
    results = project.search("#combine(oil.paragraf)")
    assert not results and results.notes == ("No document has a field called paragraf. Did you mean paragraph?",)


def test_links_give_a_field_and_priors(project, tmp_path, found):
    (site := tmp_path / "site").mkdir()
    for name, link in [("a", "hub"), ("b", "hub"), ("hub", "a")]:
        (site / f"{name}.html").write_text(f'<p>A page with a <a href="{link}.html">{link}door</a>.</p>')
    project.init(annotate=False)
    project.add(site)
    order = [str(site / f"{name}.html") for name in ("hub", "a", "b")]
    assert found("#combine(hubdoor.inlink)") == order[:1]
    assert found("#weight(1 #prior(pagerank) 0 page)") == order
    shares = [math.exp(hit.score) for hit in project.search("#weight(1 #prior(inlinks) 0 page)")]
    assert shares == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    project.remove(order[1:])
    assert found("#combine(hubdoor.inlink)") == []
    with pytest.raises(AskwellError, match="no prior called fame"):
        found("#combine(page #prior(fame))")
