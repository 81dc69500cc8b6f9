"""Random queries over random nested documents, against a slow reading of docs/query-language.md in plain loops."""

import math
import random
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from askwell import Project
from askwell.search.index.extents import Extents
from askwell.search.indri import matching, windows

WORDS = ["dog", "dog", "dot", "cat", "cat", "the", "the", "the", "fox", "red"]
CHILDREN = {None: ["title", "section", "section"], "section": ["title", "para", "para", "section"], "para": ["name"]}
FIELDS = ["title", "section", "para", "name"]
RULES = [
    "",
    "mu:7",
    "method:dir,mu:20,documentMu:5",
    "method:jm,lambda:0.2,documentLambda:0.3",
    "method:two,mu:9,lambda:0.3",
    "mu:30;method:jm,collectionLambda:0.7,field:title;method:two,mu:4,operator:window",
    "method:jm;mu:3,operator:term;mu:11,field:para,operator:term",
]


@dataclass(eq=False)
class Element:
    field: str
    begin: int
    end: int
    parent: "Element | None" = None

    def ancestors(self):
        return [self.parent, *self.parent.ancestors()] if self.parent else []


@dataclass(eq=False)
class Doc:
    name: str
    prior: float
    words: list = field(default_factory=list)
    elements: list = field(default_factory=list)

    def grow(self, rng, parent):
        parts = []
        for _ in range(rng.randint(1, 3)):
            kinds = CHILDREN.get(parent and parent.field) if not parent or len(parent.ancestors()) < 3 else None
            if kinds and rng.random() < 0.7:
                self.elements.append(element := Element(rng.choice(kinds), len(self.words), 0, parent))
                parts.append(f"<{element.field}>{self.grow(rng, element)}</{element.field}>")
                element.end = len(self.words)
            else:
                parts += (words := rng.choices(WORDS, k=rng.randint(1, 4)))
                self.words += words
        return " ".join(parts)

    def of(self, *fields):
        return [element for element in self.elements if element.field in fields]


def inside(begin, end, elements):
    return any(element.begin <= begin and end <= element.end for element in elements)


def count(matches, begin, end):
    total, reached = 0, 0
    for first, last, weight in matches:
        if begin <= first and last <= end and first >= reached:
            total, reached = total + weight, last
    return total


@dataclass
class Pattern:
    text: str
    matches: object
    kind: str = ""


def merged(lists):
    return sorted(((*match, n) for n, matches in enumerate(lists) for match in matches), key=lambda match: match[0])


def ordered(lists, limit):
    for begin, end, _ in lists[0]:
        weight = 1
        for matches in lists[1:]:
            following = next((match for match in matches if match[0] >= end), None)
            if not following or following[0] - end >= limit:
                break
            end, weight = following[1], weight * following[2]
        else:
            yield begin, end, weight


def unordered(lists, limit):
    entries = merged(lists)
    for place, (begin, _, _, origin) in enumerate(entries):
        met, weight = {origin}, 1
        for _, end, own, origin in entries[place + 1 :]:
            if end - begin > limit:
                break
            met, weight = met | {origin}, weight * (1 if origin in met else own)
            if len(met) == len(lists):
                yield begin, end, weight
                break


def atom(rng, depth):
    choice = rng.choice(["word"] * 4 + ["prefix", "any"] + ["od", "uw", "band", "syn", "wsyn"] * (depth > 0))
    word, name = rng.choice([*WORDS, "zebra"]), rng.choice(FIELDS)
    if choice == "word":
        text = rng.choice([word, word.upper(), f'"{word}"'])
        return Pattern(text, lambda doc: [(n, n + 1, 1) for n, own in enumerate(doc.words) if own == word], "word")
    if choice == "prefix":
        return Pattern("do*", lambda doc: [(n, n + 1, 1) for n, own in enumerate(doc.words) if own[:2] == "do"])
    if choice == "any":
        return Pattern(f"#any:{name}", lambda doc: [(one.begin, one.end, 1) for one in doc.of(name)])
    operands = [pattern(rng, depth - 1) for _ in range(rng.choice([2, 2, 3]))]
    listed = " ".join(operand.text for operand in operands)
    if choice in ("syn", "wsyn"):
        weights = [rng.randint(1, 4) for _ in operands]
        shares = [weight / sum(weights) if choice == "wsyn" else 1 for weight in weights]

        def matches(doc):
            return [(b, e, w * shares[n]) for b, e, w, n in merged([one.matches(doc) for one in operands])]

        weighted = " ".join(f"{weight} {one.text}" for weight, one in zip(weights, operands, strict=True))
        text = f"#wsyn({weighted})" if choice == "wsyn" else rng.choice(["#syn(%s)", "{%s}", "<%s>"]) % listed
        return Pattern(text, matches, choice)
    limit, window = "" if choice == "band" else rng.choice(["", 1, 2, 4, 8]), ordered if choice == "od" else unordered
    return Pattern(
        f"#{choice}{limit}({listed})",
        lambda doc: list(window([one.matches(doc) for one in operands], limit or math.inf)),
        "" if choice == "band" else "window",
    )


def pattern(rng, depth):
    inner, fields = atom(rng, depth), rng.sample(FIELDS, rng.choice([0] * 7 + [1, 1, 2]))
    if not fields:
        return inner
    return Pattern(
        f"{inner.text}.{','.join(fields)}",
        lambda doc: [m for m in inner.matches(doc) if all(inside(m[0], m[1], doc.of(name)) for name in fields)],
    )


@dataclass(frozen=True)
class Place:
    """A scope or a context: some fields, or a path's sign and field with the field that it starts from."""

    fields: tuple
    sign: str = ""
    start: tuple = ()

    @classmethod
    def random(cls, rng, around, most_fields):
        if around and rng.random() < 0.5:
            return cls((rng.choice(FIELDS),), rng.choice(["./", ".//", ".\\"]), around.fields)
        return cls(tuple(rng.sample(FIELDS, rng.randint(1, most_fields))))

    def __str__(self):
        return self.sign + ",".join(self.fields)

    def is_reached(self, element, start):
        return {"./": element.parent is start, ".//": start in element.ancestors(), ".\\": start.parent is element}[
            self.sign
        ]

    def taken(self, doc, span):
        if self.sign:
            return [element for element in doc.of(*self.fields) if self.is_reached(element, span)]
        return [element for element in doc.of(*self.fields) if inside(element.begin, element.end, [span])]

    def context(self, doc):
        own = doc.of(*self.fields)
        if self.sign == "./":
            return [element for element in own if element.parent]
        return [one for one in own if not self.sign or any(self.is_reached(one, g) for g in doc.of(*self.start))]


@dataclass
class Belief:
    text: str
    score: object
    """Gives (span, score) pairs for a document and a span."""
    hits: object


@dataclass(frozen=True)
class Maker:
    rng: random.Random
    docs: list
    rules: list
    context: Place | None = None
    in_passage: bool = False
    is_scoped: bool = False
    under_or: bool = False
    """#or takes probabilities, which a negative weight does not give."""

    def belief(self, depth):
        kinds = [self.leaf] * 3 + [self.prior] + [self.pool] * 6 * (depth > 0)
        return self.rng.choice(kinds + [self.filter, self.negation] * (depth > 0))(depth)

    def prior(self, _):
        return Belief("#prior(given)", lambda doc, span: [(span, doc.prior)], lambda doc, span: False)

    def negation(self, depth):
        inner = self.leaf(depth)
        return Belief(
            f"#not({inner.text})",
            lambda doc, span: [(at, math.log(1 - math.exp(s))) for at, s in inner.score(doc, span)],
            lambda doc, span: False,
        )

    def filter(self, depth):
        test, inner, required = pattern(self.rng, 1), self.belief(depth - 1), self.rng.random() < 0.5

        def found(doc, span):
            return any(inside(begin, end, [span]) for begin, end, _ in test.matches(doc))

        return Belief(
            f"#{'filreq' if required else 'filrej'}({test.text} {inner.text})",
            lambda doc, span: inner.score(doc, span) if found(doc, span) == required else [],
            lambda doc, span: inner.hits(doc, span) and (found(doc, span) or not required),
        )

    def leaf(self, _):
        sought = pattern(self.rng, 2)
        own = Place.random(self.rng, self.context, 2) if self.rng.random() < 0.25 else None
        place = own or self.context
        matches = {doc: sought.matches(doc) for doc in self.docs}
        context = {doc: place.context(doc) if place else [Element("", 0, len(doc.words))] for doc in self.docs}
        valid = {doc: [m for m in matches[doc] if inside(m[0], m[1], context[doc])] for doc in self.docs}
        cf = sum(count(valid[doc], 0, math.inf) for doc in self.docs)
        total = sum(element.end - element.begin for doc in self.docs for element in context[doc]) or 1
        is_plain = not cf or (sought.kind == "word" and not place and not self.is_scoped)
        fits = {
            "field": str(place),
            "operator": {"word": "term", "wsyn": "term"}.get(sought.kind, sought.kind),
        }
        rule = next((rule for rule in self.rules[::-1] if all(rule.get(k, v) == v for k, v in fits.items())), {})

        def score(doc, span):
            c, size = count(valid[doc], span.begin, span.end), len(doc.words)
            length = sum(max(min(e.end, span.end) - max(e.begin, span.begin), 0) for e in context[doc]) if cf else size
            dc = count(matches[doc], 0, size) if place else c
            return [(span, math.log(smoothed(rule, is_plain, c, length, dc, size, (cf or 0.5) / total)))]

        return Belief(
            f"{sought.text}.({own})" if own else sought.text,
            score,
            lambda doc, span: any(inside(begin, end, [span]) for begin, end, _ in valid[doc]),
        )

    def pool(self, depth):
        rng, kind = self.rng, self.rng.choice(["", "", "field", "field", "passage"])
        scope = Place.random(rng, None if self.in_passage else self.context, 1) if kind == "field" else None
        width, step = rng.randint(2, 9), rng.randint(1, 5)
        name = rng.choice(["combine", "combine", "weight", "wsum", "or", "max"])
        within = replace(
            self,
            under_or=self.under_or or name == "or",
            context=scope or self.context,
            in_passage=self.in_passage or kind == "passage",
            is_scoped=self.is_scoped or bool(kind),
        )
        operands = [within.belief(depth - 1) for _ in range(rng.randint(1, 3))]
        choices = {"weight": [2, 0.5, 1, 0 if self.under_or else -0.25], "wsum": [2, 0.5, 1]}.get(name)
        weights = [rng.choice(choices or [1]) for _ in operands]

        def pooled(doc, span):
            pool = [(w, s) for w, one in zip(weights, operands, strict=True) for _, s in one.score(doc, span)]
            return [(span, combined(name, pool))] if pool else []

        def any_hits(doc, span):
            return any(one.hits(doc, span) for one in operands)

        def score(doc, span):
            if kind == "passage":
                return [r for at in passages(span, width, step) if any_hits(doc, at) for r in pooled(doc, at)]
            if not scope:
                return pooled(doc, span)
            results = [result for element in scope.taken(doc, span) for result in pooled(doc, element)]
            return results or [(span, s) for _, s in pooled(doc, Element("", 0, 0))]

        def hits(doc, span):
            spans = scope.taken(doc, span) if scope and span.field == "passage" else [span]
            return any(any_hits(doc, replace(one, field=span.field)) for one in spans)

        listed = " ".join(f"{w if choices else ''} {one.text}" for w, one in zip(weights, operands, strict=True))
        brackets = {"": "", "field": f"[{scope}]", "passage": f"[passage{width}:{step}]"}[kind]
        return Belief(f"#{name}{brackets}({listed})", score, hits)


def passages(span, width, step):
    start = span.begin - span.begin % step
    while start + width <= span.end:
        yield Element("passage", max(start, span.begin), start + width)
        start += step
    if start < span.end:
        yield Element("passage", start, span.end)


def combined(name, pool):
    total = sum(abs(weight) for weight, _ in pool) or 1
    if name == "max":
        return max(s for _, s in pool)
    if name == "or":
        return math.log(1 - math.prod(1 - math.exp(s) for _, s in pool))
    if name == "wsum":
        return math.log(sum(weight * math.exp(s) for weight, s in pool) / total)
    return sum(weight * s for weight, s in pool) / total


def smoothed(rule, is_plain, c, length, dc, size, background):
    mu, a = float(rule.get("mu", 2500)), float(rule.get("collectionLambda", rule.get("lambda", 0.4)))
    if rule.get("method") == "jm":
        b = 0 if is_plain else float(rule.get("documentLambda", 0))
        return (1 - a - b) * (c / length if length else 0) + b * dc / size + a * background
    if rule.get("method") == "two":
        return (1 - a) * (c + mu * (background if is_plain else dc / size)) / (length + mu) + a * background
    if "documentMu" in rule and not is_plain:
        m = float(rule["documentMu"])
        return (c + m * (dc + mu * background) / (size + mu)) / (length + m)
    return (c + mu * background) / (length + mu)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Added in three goes, one with a document that is then removed, so that segments and deletions play a part."""
    rng, folder = random.Random(1), tmp_path_factory.mktemp("nested")
    docs = [Doc(f"d{n}", -rng.uniform(1, 5)) for n in range(13)]
    entries = [f"<DOC><DOCNO>{doc.name}</DOCNO><TEXT>{doc.grow(rng, None)}</TEXT></DOC>\n" for doc in docs]
    with Project(folder / "nested.askwell") as project:
        priors = {"given": {doc.name: doc.prior for doc in docs}}
        project.init(annotate=False, fields={"fields": FIELDS, "stemming": False, "stopwords": [], "priors": priors})
        for n, part in enumerate([entries[:8], entries[8:10], entries[10:]]):
            (folder / f"{n}.trectext").write_text("".join(part))
            project.add(folder / f"{n}.trectext")
        project.remove(docs.pop(3).name)
        yield project, docs


@pytest.mark.parametrize("seed", range(40))
def test_an_unordered_window_of_many_and_repeated_operands_is_as_written(seed):
    rng = random.Random(seed)

    def matches():
        begins = sorted(rng.choices(range(60), k=rng.randint(10, 25)))
        return [(begin, begin + rng.choice([1, 1, 1, 2, 12]), rng.choice([1, 0.5, 0.9])) for begin in begins]

    lists = rng.choices([matches() for _ in range(4)], k=rng.randint(2, 20))
    for limit in (4, 10, 20, None):
        found = windows.unordered([Extents(*map(np.array, zip(*one, strict=True))) for one in lists], limit)
        expected = list(unordered(lists, limit or math.inf))
        assert list(zip(found.begins, found.ends, strict=True)) == [match[:2] for match in expected]
        assert list(found.weights) == pytest.approx([match[2] for match in expected])


def test_a_window_of_490_copies_of_a_word_scores_as_the_word(project, fill):
    fill(**{f"d{n}": "x cat " * (n + 1) + "dog " * (100 - n) for n in range(100)})
    word, copies = (project.search(query, limit=100) for query in ("#combine(x)", f"#uw({'x ' * 490})"))
    assert len(word) == 100 and list(copies) == list(word)


def check(project, docs, seed):
    rng = random.Random(seed)
    rule = rng.choice(RULES)
    rules = [dict(pair.split(":") for pair in one.split(",")) for one in rule.split(";") if one]
    query = Maker(rng, docs, rules).belief(3)
    try:
        expected = sorted(
            (doc.name, span.begin, span.end, score)
            for doc in docs
            if query.hits(doc, whole := Element("", 0, len(doc.words)))
            for span, score in query.score(doc, whole)
        )
    except ValueError:  # The logarithm of 0: a #not of what is certain.
        return 0
    found = sorted((h.document, h.begin, h.end, h.score) for h in project.search(query.text, rule=rule, limit=10**6))
    assert [row[:3] for row in found] == [row[:3] for row in expected], (query.text, rule)
    assert [row[3] for row in found] == pytest.approx([row[3] for row in expected], abs=1e-6), (query.text, rule)
    return len(found)


@pytest.mark.parametrize("first", range(0, 800, 100))
def test_extents_and_scores_are_as_written(corpus, first, monkeypatch):
    if first % 200:  # Take the path of long lists too.
        monkeypatch.setattr(matching, "_WORTH_CUTTING", 0)
        monkeypatch.setattr(matching, "_MOST_STACKED", 0)
    assert sum(check(*corpus, seed) > 0 for seed in range(first, first + 100)) > 40
