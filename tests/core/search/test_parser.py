import random

import pytest
from hypothesis import given, settings, strategies as st

from askwell import AskwellError
from askwell.search.completion import completions
from askwell.search.indri import matching, scopes
from askwell.search.indri.operators import OPERATORS
from askwell.search.indri.parser import DEEPEST_QUERY, LONGEST_QUERY, has_operator, parse
from askwell.search.indri.tree import QueryError

PIECES = [
    *(f"#{name}(" for name in OPERATORS),
    *["#1(", "#uw4(", "#combine[sentence](", "#max[passage4:2](", "#or[./title](", "#syntax:np(", "#any:title"],
    *")" * 25,
    *["dog", "cat", "the", "do*", '"dogs"', "2", "0.5", "-1", "0", "1e400", "1991", "12/31/2000", "pages"] * 3,
    *[".title", ".(title)", ".(./title)", "title:", "pages:>", "title = ", " OR ", "..", "٣", "²", "\ud800", "😀"],
    *"(){}<>[]\"“'#*.,:;-/\\_=\n\0",
]


@pytest.mark.parametrize(
    ("written", "meaning"),
    [
        ("dog cat", "#combine(dog cat)"),
        ("#COMBINE( Dog  CAT )", "#combine(dog cat)"),
        ("#and[title](dog cat)", "#combine[title](dog cat)"),
        ("#wand(.5 dog -1 cat)", "#weight(0.5 dog -1 cat)"),
        ("#combine(dog's, cat?)", "#combine(dog s cat)"),
        ("#combine(new-york new - york covid-19)", "#combine(#1(new york) #1(new york) #1(covid 19))"),
        ('"Two Words"', '#1("two" "words")'),
        ("“two words”", '#1("two" "words")'),
        ("#phrase(a b c)", "#od3(a b c)"),
        ("#uw4(cat)", "cat"),
        ("#syntax:np(a b)", "#od(a b).np"),
        ("<dogs canine>.NNS", "#syn(dogs canine).NNS"),
        ("{a b}", "#syn(a b)"),
        ("#wildcard(Do)", "do*"),
        ("#any(place)", "#any:place"),
        ("dog.figure(paragraph)", "dog.figure.(paragraph)"),
        ("#combine [ title, section ] ( dog . title . ( a , b ) )", "#combine[title,section](dog.title.(a,b))"),
        ("#combine [ passage 10 : 5 ] ( do * #any : f )", "#combine[passage10:5](do* #any:f)"),
        ("#scoreif(a #scoreifnot(b c))", "#filreq(a #filrej(b c))"),
        ("#weight(1 1989 2.0 20.amount)", "#weight(1 #1(1989) 2 #1(20).amount)"),
        ("#weight(1 a-b 2e-1 c)", "#weight(1 #1(a b) 0.2 c)"),
    ],
)
def test_other_ways_to_write_a_query(written, meaning):
    assert parse(written) == parse(meaning)


@pytest.mark.parametrize(
    ("query", "days"),
    [
        ("#dateequals(12/31/2000)", (20001231, 20001231)),
        ("#dateequals(31 december 2000)", (20001231, 20001231)),
        ("#date:equals(Dec 31 2000)", (20001231, 20001231)),
        ("#datebetween(5-jul-1989 july 6 1990)", (19890705, 19900706)),
        ("#datebetween(1991 2000)", (19910101, 20001231)),
    ],
)
def test_dates(query, days):
    assert parse(query).pattern.bounds == days


@pytest.mark.parametrize(
    ("query", "at_fault", "hint"),
    [
        ("#combine(dog #1(a b)", "(", "never closed"),
        ("#combine(dog))", ")", "closes nothing"),
        ('#combine("dog)', '"', "never closed"),
        ("#combin(dog)", "#combin(", r"Try #combine\("),
        ("#combine()", "#combine(", "no word"),
        ("#weight(dog cat)", "#weight(", "needs a number"),
        ("#1[title](a b)", "#1[title](", "takes no scope"),
        ("#1(a #combine(b))", "#1(", "not a score"),
        ("#combine[./title](dog)", "#combine[./title](", "needs a field scope"),
        ("#combine[passage0:5](dog)", "#combine[passage0:5](", "at least 1"),
        ("#dateafter(31/31/2000)", "#dateafter(", "is written as in"),
        ("#less(pages ten)", "#less(", "is written as in"),
    ],
)
def test_a_fault_has_a_place_and_a_hint(query, at_fault, hint):
    with pytest.raises(QueryError, match=hint) as raised:
        parse(query)
    assert raised.value.span.of(query) == at_fault


@pytest.mark.parametrize("query", ["C# tips", "#hashtag", "the #1 (so far)", "issue #12", "F#(ish)"])
def test_a_sign_alone_is_no_operator(query):
    assert not has_operator(query)


@pytest.mark.parametrize("example", OPERATORS.values())
def test_each_example_is_a_query(example):
    assert has_operator(example)
    assert parse(str(parse(example))).__class__ is parse(example).__class__


def test_limits(fill, found):
    fill(a="dog")
    assert found("#combine(" * DEEPEST_QUERY + "dog" + ")" * DEEPEST_QUERY) == ["a"]
    assert found("dog " * (LONGEST_QUERY // 4)) == ["a"]
    with pytest.raises(QueryError, match="nest at most"):
        found("#combine(" * (DEEPEST_QUERY + 1) + "dog" + ")" * (DEEPEST_QUERY + 1))
    with pytest.raises(QueryError, match="at most 20,000 characters"):
        found("dog " * LONGEST_QUERY)


@pytest.mark.parametrize("query", ["#uw(dog dog dog)", "#syn(dog dog dog)", "#combine[passage1:1](dog)"])
def test_a_query_that_would_fill_the_memory_is_refused(fill, found, monkeypatch, query):
    monkeypatch.setattr(matching, "MOST_MATCHES", 25)
    monkeypatch.setattr(scopes, "MOST_SPANS", 9)
    fill(a="dog " * 10)
    assert found("#uw(dog dog)") == ["a"]
    with pytest.raises(AskwellError, match="more than"):
        found(query)


def exercise(project, query, rule):
    """Whether the query gave results. Anything but results or a fault with a place fails the test."""
    try:
        results = project.search(query, rule=rule, limit=2)
    except QueryError as error:
        assert 0 <= error.span.start <= len(query) and error.hint
        assert rule is not None or has_operator(query), "plain words are never a syntax error"
        return False
    except AskwellError as error:
        pytest.fail(f"{query!r} gave a fault without a place: {error}")
    for rank in range(len(results)):
        snippet = results.snippet(rank)
        assert all(mark.of(snippet.text) for mark in snippet.marks)
        assert results.explain(rank).value == pytest.approx(results[rank].score), query
    results.suggestion()
    return bool(results)


@pytest.fixture
def small(project, fill):
    fill(a={"title": "Dogs", "text": "The dog saw the cat. Dogs do that.", "pages": 2, "date": "1991-05-06"}, b="cat")
    fill(empty={"title": "?", "text": ""})
    return project


def test_any_jumble_of_syntax_gives_results_or_a_placed_fault(small):
    rng, answered = random.Random(0), 0
    for _ in range(3000):
        query = rng.choice(["", " "]).join(rng.choices(PIECES, k=rng.randint(1, 7)))
        query += ")" * (query.count("(") - query.count(")"))
        answered += exercise(small, query, rng.choice([None, ""]))
        completions(query, ["title"])
    assert answered > 300


def test_any_text_gives_results_or_a_placed_fault(small):
    @settings(max_examples=300, derandomize=True, deadline=None, database=None)
    @given(st.text(), st.sampled_from(["{}", "#combine({})", "#weight({} dog)", "#or[{}](dog)", "#dateafter({})"]))
    def check(text, form):
        exercise(small, form.format(text), None)

    check()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("#combine(#fil", (4, ["#filreq(", "#filrej("])),
        ("#combine[se", (2, ["section", "sentence"])),
        ("#combine(dog.(t", (1, ["title"])),
        ("#any:sen", (3, ["sentence"])),
        ("dog tit", (3, ["title:"])),
        ("#weight(0.", (0, [])),
        ("C#", (0, [])),
    ],
)
def test_completion(typed, offered):
    replaced, examples = completions(typed, ["section", "sentence", "title"])
    assert (replaced, list(examples)) == offered
