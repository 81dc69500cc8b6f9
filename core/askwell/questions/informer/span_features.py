"""What the informer tagger sees of each token, in families that a method picks from."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache

from askwell.language.wordnet import wordnet
from askwell.learning.linear import FeatureRows
from askwell.questions.analysis import Token
from askwell.questions.syntax.head_word import AUXILIARIES, BE, VAGUE_HEADS, WH_WORDS
from askwell.questions.syntax.parsing import Parsed

Columns = Iterator[tuple[str, Sequence[object]]]
"""Named columns of a table with a row for each token."""

_IN_NOUN_PHRASE = frozenset({"det", "amod", "compound", "nummod", "poss", "case", "nmod", "predet"})
_NAMING = frozenset({"called", "named", "known", "nicknamed", "referred", "termed", "dubbed"})
_PHRASES = {"NN": "NP", "PR": "NP", "CD": "NP", "VB": "VP", "MD": "VP", "IN": "PP", "JJ": "ADJP", "RB": "ADVP"}


def span_rows(question: Parsed, families: Collection[str]) -> FeatureRows:
    columns = [
        [f"{name}={cell}" for cell in cells]
        for family in families
        if family != "vectors"
        for name, cells in FAMILIES[family](question)
    ]
    dense = question.token_vectors * 4 if "vectors" in families else None
    return FeatureRows.of([dict.fromkeys(row, 1.0) for row in zip(*columns, strict=True)], dense)


def shape(word: str) -> str:
    if not word.isalpha():
        return "digits" if word.isdigit() else "other"
    return "lower" if word.islower() else "upper" if word.isupper() and len(word) > 1 else "mixed"


def earlier(cells: Sequence[str], by: int = 1) -> list[str]:
    return [*["^"] * by, *cells][: len(cells)]


def later(cells: Sequence[str], by: int = 1) -> list[str]:
    return [*cells, *["$"] * by][by:]


def _joined(*columns: Sequence[object]) -> list[str]:
    return [" ".join(map(str, cells)) for cells in zip(*columns, strict=True)]


def _chunks(tokens: Sequence[Token]) -> list[tuple[str, int]]:
    """Each token's smallest phrase, as its tag and the place of its head."""
    heads = []
    for place, token in enumerate(tokens):
        while token.head != place and (
            token.dependency in _IN_NOUN_PHRASE or (token.tag == "WRB" and token.head == place + 1)
        ):
            place, token = token.head, tokens[token.head]
        heads.append(place)
    asking = {head for head, token in zip(heads, tokens, strict=True) if token.tag.startswith("W")}
    return [("WH" * (head in asking) + _PHRASES.get(tokens[head].tag[:2], ""), head) for head in heads]


@lru_cache(1)
def _table(question: Parsed) -> list[tuple[list[str], list[int]]]:
    """Krishnan's table at levels 1 and 2: each cell's tag, and the count of earlier chunks with that tag."""
    levels = []
    for cells in [(token.tag, place) for place, token in enumerate(question.tokens)], _chunks(question.tokens):
        seen: Counter[str] = Counter()
        numbers = {}
        for tag, head in dict.fromkeys(cells):
            numbers[head] = seen[tag]
            seen[tag] += 1
        levels.append(([tag for tag, _ in cells], [numbers[head] for _, head in cells]))
    return levels


def _tags(question: Parsed) -> Columns:
    for level, (tags, _) in enumerate(_table(question), 1):
        yield f"tag{level}", tags


def _counts(question: Parsed) -> Columns:
    for level, (tags, numbers) in enumerate(_table(question), 1):
        yield f"count{level}", _joined(tags, numbers)


def _neighbours(question: Parsed) -> Columns:
    for level, (tags, _) in enumerate(_table(question), 1):
        yield f"previous{level}", earlier(tags)
        yield f"next{level}", later(tags)


def _edges(question: Parsed) -> Columns:
    places = range(len(question.tokens))
    yield "edge", [""] * len(places)
    yield "begin, end", [(place == 0, place == places[-1]) for place in places]


def _words(question: Parsed) -> Columns:
    words, lemmas = question.words, [token.lemma for token in question.tokens]
    tags = [token.tag for token in question.tokens]
    yield "word", words
    yield "lemma", lemmas
    yield "ending", [word[-3:] for word in words]
    yield "shape", [shape(token.form) for token in question.tokens]
    yield "previous", earlier(words)
    yield "next", later(words)
    yield "second previous", earlier(words, 2)
    yield "with previous", _joined(earlier(words), lemmas)
    yield "with next", _joined(lemmas, later(words))
    yield "two previous", _joined(earlier(words, 2), earlier(words))
    yield "next two", _joined(later(words), later(tags, 2))
    yield "tags around", _joined(earlier(tags), tags, later(tags))


def _frame(question: Parsed) -> Columns:
    """Where a token stands relative to the question word and to what the rules found."""
    tokens, words, found = question.tokens, question.words, question.outline
    wh, places = found.wh or 0, range(len(tokens))
    classes = [
        "be" if word in BE else "aux" if word in AUXILIARIES else word if word in WH_WORDS else token.tag[:2]
        for word, token in zip(words, tokens, strict=True)
    ]
    asks = "none" if found.wh is None else words[wh]
    frame = [f"{asks} {later(classes)[wh] if found.wh is not None else classes[0]}"] * len(tokens)
    distances = [max(-3, min(6, place - wh)) for place in places]
    ruled = ["head" if place == found.head else "in" if place in found.informer else "out" for place in places]
    final = max((place for place in places if words[place].isalnum()), default=0)
    remaining = [min(3, final - place) for place in places]
    noun_runs, runs = [], 0
    for place, following in enumerate(later(classes)):
        noun_runs.append(min(runs, 3) if place >= wh else -1)
        runs += place >= wh and classes[place] == "NN" != following
    lemmas = [token.lemma for token in tokens]
    head = "none" if found.head is None else lemmas[found.head]
    kinds = ["vague" if lemma in VAGUE_HEADS else kind for lemma, kind in zip(lemmas, classes, strict=True)]
    yield "rule", _joined(ruled, [token.tag for token in tokens])
    yield "frame, rule", _joined(frame, ruled, classes)
    yield "frame, distance", _joined(frame, distances, classes)
    yield "frame, lemma", _joined(frame, lemmas)
    yield "frame, noun run", _joined(frame, noun_runs, kinds, later(classes))
    yield "frame, remaining", _joined(frame, remaining, classes)
    yield "frame, arc", _joined(frame, [token.dependency for token in tokens])
    yield "rule, lemma", _joined(ruled, lemmas)
    yield "rule, previous", _joined(ruled, earlier(words))
    yield "rule, next", _joined(ruled, later(words))
    yield "below vague", _joined(earlier(kinds, 2), earlier(classes), classes)
    # The question word is the informer only when nothing else is, so it has to see the rest.
    for name, cell in (
        ("head", head),
        ("last word", words[final]),
        ("verb", next((lemmas[place] for place in reversed(places) if classes[place] == "VB"), "none")),
        ("opening", " ".join([*words[wh : wh + 3]])),
        ("pattern", " ".join(classes[wh : min(wh + 6, final + 1)])),
    ):
        yield name, [f"{place - wh} {cell}" if 0 <= place - wh <= 1 else "" for place in places]


def _arcs(question: Parsed) -> Columns:
    tokens, wh = question.tokens, question.outline.wh or 0
    arcs = [token.dependency for token in tokens]
    governor = tokens[wh].head
    ties = [
        "governs" if place == governor else "sibling" if token.head == governor else tokens[token.head].head == governor
        for place, token in enumerate(tokens)
    ]
    yield "arc", _joined(arcs, [arcs[token.head] for token in tokens])
    yield "governor", _joined(arcs, [tokens[token.head].lemma for token in tokens])
    yield "tie to question word", _joined(ties, arcs, [arcs[wh]] * len(tokens))
    yield "entity", [token.entity for token in tokens]


def _compounds(question: Parsed) -> Columns:
    """Where a token stands in a run of nouns, and what governs the run."""
    tokens, words, found = question.tokens, question.words, question.outline
    usages = [_lexical_class(word)[0] for word in words]
    kinds = [f"{token.tag[:3]} {shape(token.form)}" for token in tokens]
    joins = [
        token.dependency if token.head > place and token.dependency in _IN_NOUN_PHRASE else ""
        for place, token in enumerate(tokens)
    ]
    head = -9 if found.head is None else found.head
    from_head = [max(-4, min(2, place - head)) for place in range(len(tokens))]
    final = next((word for word in reversed(words) if word[0].isalnum()), "")
    naming = next((word for word in words if word in _NAMING), "")
    yield "joins", _joined(earlier(joins), joins)
    yield "previous kind", _joined(earlier(kinds), earlier(joins), earlier(usages))
    yield "kind", _joined(kinds, joins, usages)
    yield "from head", _joined(from_head, kinds)
    yield "from head, previous", _joined(from_head, earlier(kinds))
    yield "from head, usage", _joined(from_head, usages, later(usages))
    yield "head, last word", [final if distance == 0 else "" for distance in from_head]
    yield (
        "naming",
        [
            f"{naming} {distance == 0} {word == naming} {head < 0 or words[head]}" if naming else ""
            for word, distance in zip(words, from_head, strict=True)
        ],
    )
    yield (
        "naming, head",
        [
            f"{naming} {distance == 0} {word == naming} {naming == final}" if naming else ""
            for word, distance in zip(words, from_head, strict=True)
        ],
    )
    yield (
        "three words",
        ["compound" if wordnet().lemmas(three) else "" for three in _joined(words, later(words), later(words, 2))],
    )


def _lexicon(question: Parsed) -> Columns:
    words = question.words
    entries = [_lexical_class(word) for word in words]
    pairs = ["compound" if wordnet().lemmas(pair) else "" for pair in _joined(words, later(words))]
    yield "lexicon", [usage for usage, _ in entries]
    yield "lexicon pair", _joined([usage for usage, _ in entries], later([usage for usage, _ in entries]))
    yield "category", [category for _, category in entries]
    yield "compound", _joined(earlier(pairs), pairs)


@lru_cache(1 << 16)
def _lexical_class(word: str) -> tuple[str, int]:
    """A word's parts of speech, commonest first, and its class as a noun: both hold whatever the case."""
    lexicon = wordnet()
    usage = sorted((pos for pos in "nvar" if lexicon.lemmas(word, pos)), key=lambda pos: -lexicon.count(word, pos))
    senses = lexicon.senses(word)
    if senses and lexicon.is_instance(senses[0]):
        return "name", 0
    return "".join(usage[:2]), lexicon.category(senses[0]) if senses else 0


FAMILIES: dict[str, Callable[[Parsed], Columns]] = {
    "tags": _tags,
    "counts": _counts,
    "neighbours": _neighbours,
    "edges": _edges,
    "words": _words,
    "frame": _frame,
    "arcs": _arcs,
    "compounds": _compounds,
    "lexicon": _lexicon,
}
