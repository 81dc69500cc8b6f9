"""Patterns that fit very many rows."""

import pytest

from askwell.errors import AskwellError
from askwell.knowledge.query import pattern_matching

PEOPLE = 150
COLLEAGUES = "?x works-for ?firm; ?y works-for ?firm"


@pytest.fixture
def firm(project, write_jsonl):
    facts = [(f"Person {number}", "works-for", "Acme") for number in range(PEOPLE)]
    facts += [(f"Person {number}", "lives-in", f"Town {number}") for number in range(PEOPLE)]
    rows = [dict(zip(("head", "relation", "tail"), fact, strict=True)) for fact in facts]
    project.knowledge.import_facts(write_jsonl("facts.jsonl", rows))
    return project.knowledge


def test_no_row_is_dropped_at_the_end_or_on_the_way(firm):
    pairs = {(f"Person {x}", "Acme", f"Person {y}") for x in range(PEOPLE) for y in range(PEOPLE)}
    assert {row.values for row in firm.match(COLLEAGUES, 10**30).rows} == pairs
    assert {row.values[:3] for row in firm.match(f"{COLLEAGUES}; ?y lives-in ?town", 10**6).rows} == pairs


def test_the_surest_rows_are_given_however_many_fit(firm):
    assert len(firm.match(f"{COLLEAGUES}; ?z works-for ?firm", 5).rows) == 5


def test_a_limit_cuts_the_same_ranking(mined):
    pattern = "?x is-a ?kind; ?y born-in ?place"
    whole = mined.knowledge.match(pattern, 10_000).rows
    confidences = [row.confidence for row in whole]
    assert len(set(confidences)) > 1 and confidences == sorted(confidences, reverse=True)
    assert mined.knowledge.match(pattern, 3).rows == whole[:3]


@pytest.mark.parametrize(
    ("pattern", "limit", "way_out"),
    [(COLLEAGUES, 2_000, "Ask for fewer"), (f"{COLLEAGUES}; ?y lives-in ?town", 5, "narrower clause")],
)
def test_too_many_rows_to_hold_are_refused(firm, monkeypatch, pattern, limit, way_out):
    monkeypatch.setattr(pattern_matching, "MOST_ROWS", 1_000)
    with pytest.raises(AskwellError, match=rf"More than 1,000 rows fit “\?y works-for \?firm”.*{way_out}"):
        firm.match(pattern, limit)
