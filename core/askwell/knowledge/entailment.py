"""Search for sentences that imply a description, such as "painkiller that does not upset the stomach".

A description is a thing and what is said of it. The specific implies the general: a sentence about Tylenol is one about
a painkiller. Under negation it is the reverse: what has no adverse effects causes no upset stomach.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from askwell.errors import AskwellError
from askwell.knowledge.graph import CLAIMS, Graph, among, listed
from askwell.knowledge.model import Quotation
from askwell.knowledge.relations import IS_A, root
from askwell.language.names import name_key
from askwell.language.sentences import split_sentences
from askwell.language.wordnet import wordnet
from askwell.language.words import STOPWORDS, normal, split_words, stem
from askwell.search.index import Index
from askwell.spans import Span

_DENIAL = re.compile(
    r"\b(?:not(?! only)|no|never|none|neither|nor|without|cannot"
    r"|lack(?:s|ed|ing)?|free (?:of|from)|fail(?:s|ed)? to|unable)\b"
    r"|(?<=\w)n['’]t\b|\b\w+-free\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[;:.!?]|,(?!\s*(?:\w+,? )?n?or\b)|\b(?:but|whereas|although|though|while|because|yet)\b", re.IGNORECASE
)
_AFTER_THE_THING = re.compile(r"\s(?:that|which|who|whose|with|without|not|never|lacking|free)\b", re.IGNORECASE)
_LIGHT = frozenset(map(stem, ["cause", "contain", "include", "need", "use", "make", "give", "produce", "get", "take"]))
_MOST_WORDS, _PASSAGES, _MOST_INSTANCES = 40, 60, 60
_LEAST_SCORE = 0.25
_STEP = 0.92
"""What is left of a match's strength after each step up or down a hierarchy."""
_MOST_STEPS = 7
_IS_A = f"c.relation IN (SELECT id FROM relations WHERE key IN ('{IS_A}', 'isa', 'instance of', 'subclass of'))"


@dataclass(frozen=True)
class Match:
    quotation: Quotation
    score: float
    chain: tuple[str, ...]
    """The steps from the sentence to the query, such as "Tylenol is a painkiller"."""


@dataclass(frozen=True)
class _Word:
    text: str
    root: str
    span: Span
    denied: bool


@dataclass(frozen=True)
class _Stand:
    """Words of a sentence that can stand for `covers`, some of the query's."""

    words: tuple[_Word, ...]
    covers: frozenset[int]
    strength: float
    step: str = ""


def has_negation(query: str) -> bool:
    return bool(_DENIAL.search(query))


def search(graph: Graph, index: Index, query: str, limit: int) -> list[Match]:
    words = _words(query)
    if not 0 < len(words) <= _MOST_WORDS:
        raise AskwellError(f"Describe a thing in up to {_MOST_WORDS} words, as in: bird that cannot fly.")
    cut = _AFTER_THE_THING.search(query) or _DENIAL.search(query)
    size = sum(word.span.end <= cut.start() for word in words) if cut else 1
    description = _Description(graph, words, size)
    matches, snapshot = [], index.snapshot()
    passages = {found[:3] for weights in description.searches() for found in snapshot.passages(weights, _PASSAGES)}
    for id, start, end in sorted(passages):
        document = index.library.get(id)
        for sentence in (span.shifted(start) for span in split_sentences(document.text[start:end])):
            text = sentence.of(document.text)
            score, marks, chain = description.fit(_words(text), _referents(graph, id, sentence))
            if score >= _LEAST_SCORE:
                marked = tuple(sorted({mark.shifted(sentence.start) for mark in marks}))
                quotation = Quotation(document.name, document.title or document.name, text, sentence.start, marked)
                matches.append(Match(quotation, round(score, 4), tuple(dict.fromkeys(filter(None, chain)))))
    return sorted(matches, key=lambda match: (-match.score, len(match.quotation.text)))[:limit]


class _Description:
    def __init__(self, graph: Graph, words: Sequence[_Word], size: int) -> None:
        """The first `size` words name the thing."""
        self.graph, self.words, self.thing, self.said = graph, words, range(size), range(size, len(words))
        self.stands = [*self._stands(self.thing), *self._stands(self.said)]
        self._by_root: dict[str, list[_Stand]] = defaultdict(list)
        for stand in self.stands:
            self._by_root[stand.words[0].root].append(stand)

    def searches(self) -> Iterator[dict[str, float]]:
        """Weighted words to find candidates by: all of them, then only those for what is said."""
        for places in (range(len(self.words)), self.said):
            weights = {
                word.text: s.strength for s in reversed(self.stands) if min(s.covers) in places for word in s.words
            }
            yield weights | ({"no": 0.5, "not": 0.5, "never": 0.5, "without": 0.5} if self.words[-1].denied else {})

    def fit(
        self, sentence: Sequence[_Word], referents: Iterable[tuple[str, Span]]
    ) -> tuple[float, list[Span], list[str]]:
        """How well a sentence implies the description, with the words that do and the steps that it takes."""
        words = [*sentence, *(_Word(w.text, w.root, span, False) for name, span in referents for w in _words(name))]
        best: dict[int, tuple[float, Span, str]] = {}
        contradicted: set[int] = set()
        for place, word in enumerate(words):
            for stand in [*self._by_root.get(word.root, ()), *self._narrower(word)]:
                run = words[place : place + len(stand.words)]
                if [found.root for found in run] == [wanted.root for wanted in stand.words]:
                    for covered in stand.covers:
                        if run[-1].denied != self.words[covered].denied:
                            contradicted.update([] if stand.step else [covered])
                        elif stand.strength > best.get(covered, (0,))[0]:
                            best[covered] = stand.strength, Span(word.span.start, run[-1].span.end), stand.step
        if any(place in contradicted and place not in best and self._weight(place) == 1 for place in self.said):
            return 0, [], []
        thing, said = (self._share(places, best) for places in (self.thing, self.said))
        score = (0.15 + 0.85 * thing) * said
        return score, [span for _, span, _ in best.values()], [best[place][2] for place in sorted(best)]

    def _share(self, places: range, best: Mapping[int, tuple[float, Span, str]]) -> float:
        total = sum(map(self._weight, places))
        return sum(self._weight(place) * best[place][0] for place in places if place in best) / total if total else 1

    def _weight(self, place: int) -> float:
        return 0.25 if self.words[place].root in _LIGHT else 1

    def _stands(self, places: range) -> Iterator[_Stand]:
        for run in (range(a, b + 1) for a in places for b in places if a <= b < a + 3):
            phrase, denied = " ".join(self.words[place].text for place in run), self.words[run[-1]].denied
            others = [(phrase, 1.0, "")] if len(run) == 1 else []
            others += [(other, _STEP, f"“{other}” can mean “{phrase}”") for other in _alike(phrase)]
            for other, steps in self._hierarchy(phrase, upward=denied):
                specific, general = (phrase, other) if denied else (other, phrase)
                others.append((other, _STEP**steps, _is_a(specific, general)))
            for other, strength, step in others:
                if found := _words(other):
                    yield _Stand(tuple(found), frozenset(run), strength, step)

    def _hierarchy(self, phrase: str, upward: bool) -> Iterator[tuple[str, int]]:
        """What the graph, and upward WordNet too, has above or below a phrase, and by how many steps."""
        start, end = ("h", "t") if upward else ("t", "h")
        forms = [
            phrase,
            *wordnet().lemmas(phrase),
            *(f"{lemma.removesuffix('e')}ing" for lemma in wordnet().lemmas(phrase, "v")),
        ]
        level = listed(map(name_key, forms)) if upward else self._kinds_of(phrase)
        for steps in (1, 2):
            condition = f"{among(f'{start}.key')} AND {_IS_A}"
            facts = [fact for fact in self.graph.facts(condition, [level], _MOST_INSTANCES) if fact.confidence >= 0.3]
            found = [fact.tail if end == "t" else fact.head for fact in facts]
            yield from ((name, steps) for name in found)
            level = listed(map(name_key, found))
        for sense in _senses(phrase) if upward else ():
            for above, steps in list(wordnet().ancestors(sense).items())[1:]:
                if steps <= _MOST_STEPS and len(wordnet().ancestors(above)) > (4 if ".n." in sense else 0):
                    yield from ((name, steps) for name in wordnet().synonyms(above) if above in _senses(name))

    def _kinds_of(self, phrase: str) -> str:
        """The keys of the graph's classes that are the phrase or narrower."""
        rows = self.graph.store.rows(f"SELECT DISTINCT t.key FROM {CLAIMS} WHERE c.origin IN (1, 2, 3, 4) AND {_IS_A}")
        ending = f" {(wordnet().lemmas(phrase) or [phrase])[-1]}"
        return listed(key for (key,) in rows if f" {key}".endswith(ending) or _steps_up(key.rpartition(" ")[2], phrase))

    def _narrower(self, word: _Word) -> Iterator[_Stand]:
        """WordNet has too much below a word to list, so each word of a sentence is looked up instead."""
        for places in (self.thing, self.said):
            for run in (range(a, b + 1) for a in places for b in places if a <= b < a + 2 and not self.words[b].denied):
                phrase = " ".join(self.words[place].text for place in run)
                if steps := _steps_up(word.text, phrase):
                    yield _Stand((word,), frozenset(run), _STEP ** (steps**0.5), _is_a(word.text, phrase))


def _words(text: str) -> list[_Word]:
    """The content words, each with whether it lies between a negation and the end of its clause."""
    cues = list(_DENIAL.finditer(text))
    scopes = []
    for cue in cues:
        end = _CLAUSE_END.search(text, cue.end())
        is_suffix = cue[0].lower().endswith("-free")
        scopes.append(Span(*cue.span()) if is_suffix else Span(cue.end(), end.start() if end else len(text)))
    words = []
    for span in split_words(text):
        word = normal(span.of(text))
        is_cue = any(
            cue.start() < span.end <= cue.end() + (cue[0][1:2] in "'’") and (word == "free" or "-" not in cue[0])
            for cue in cues
        )
        if word not in STOPWORDS and not is_cue:
            words.append(_Word(word, root(word), span, any(scope.contains(span) for scope in scopes)))
    return words


def _referents(graph: Graph, document: int, sentence: Span) -> Iterator[tuple[str, Span]]:
    return ((name, span.shifted(-sentence.start)) for span, name in graph.referents(document, sentence))


@lru_cache(1 << 14)
def _senses(phrase: str) -> tuple[str, ...]:
    return (*wordnet().senses(phrase, "n")[:2], *wordnet().senses(phrase, "v")[:1])


@lru_cache(1 << 16)
def _steps_up(specific: str, general: str) -> int:
    """How far WordNet has one below the other; 0 if it does not."""
    goals = wordnet().senses(general, "n")[:3] + wordnet().senses(general, "v")[:1]
    above = [wordnet().ancestors(sense) for sense in _senses(specific)]
    return min((found[goal] for found in above for goal in goals if found.get(goal)), default=0)


def _alike(phrase: str) -> set[str]:
    """Synonyms, and the same word as another part of speech."""
    senses = _senses(phrase)
    derived = (word for sense in senses for other in wordnet().related(sense) for word in wordnet().synonyms(other))
    same = {word for sense in senses for word in wordnet().synonyms(sense) if sense in _senses(word)}
    return (same | {word for word in derived if word[:4] == phrase[:4]}) - {phrase}


def _is_a(specific: str, general: str) -> str:
    return f"{specific} — {IS_A} → {general}"
