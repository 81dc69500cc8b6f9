"""How well a sentence implies a description, which is a thing and what is said of it.

The specific implies the general: a sentence about Tylenol is one about a painkiller. Under negation it is the reverse:
what has no adverse effects causes no upset stomach.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from askwell.knowledge.entailment.negation import DENIAL, denied_stretches, thing_in
from askwell.knowledge.entailment.taxonomy import Taxonomy
from askwell.knowledge.relations import IS_A, root
from askwell.language.text.names import name_key
from askwell.language.text.words import STOPWORDS, normal, split_words
from askwell.language.wordnet import wordnet
from askwell.spans import Span

_LIGHT = frozenset(["caus", "contain", "includ", "need", "use", "make", "give", "produc", "get", "take"])
_STEP = 0.92
"""What is left of a match's strength after each step up or down a hierarchy."""
_NARROWED, _NARROWED_ELSEWHERE = 0.9, 0.5
_MOST_STEPS, _MOST_MEMBERS, _LONGEST_NAME = 7, 40, 5
_NEGATIONS = dict.fromkeys(["no", "not", "never", "without", "cannot", "free"], 0.5)


@dataclass(frozen=True)
class ContentWord:
    text: str
    root: str
    span: Span
    denial: Span | None = None
    """The denied stretch that it lies in."""
    steps: tuple[str, ...] = ()
    """For a word that is only implied at its place, how."""


@dataclass(frozen=True)
class _Stand:
    """Roots that can stand in a sentence for `covers`, the places of some of the description's words."""

    words: tuple[ContentWord, ...]
    covers: Sequence[int]
    strength: float
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Found:
    strength: float
    words: Sequence[ContentWord]
    steps: tuple[str, ...]


def content_words(text: str) -> list[ContentWord]:
    cues, denied = [Span(*cue.span()) for cue in DENIAL.finditer(text)], list(denied_stretches(text))
    return [
        ContentWord(
            span.of(text), root(word), span, next((stretch for stretch in denied if stretch.contains(span)), None)
        )
        for span in split_words(text)
        if (word := normal(span.of(text))) not in STOPWORDS and not any(cue.overlaps(span) for cue in cues)
    ]


class Description:
    def __init__(self, text: str, taxonomy: Taxonomy) -> None:
        self.words, self.taxonomy, thing = content_words(text), taxonomy, thing_in(text)
        self.thing = [place for place, word in enumerate(self.words) if thing.contains(word.span) and not word.denial]
        self.said = [place for place in range(len(self.words)) if place not in self.thing]
        self.denies = any(word.denial for word in self.words)
        self._stands = [stand for places in (self.thing, self.said) for stand in self._stands_for(places)]
        self._by_root: dict[str, list[_Stand]] = defaultdict(list)
        for stand in self._stands:
            self._by_root[stand.words[0].root].append(stand)

    def searches(self) -> Iterator[dict[str, float]]:
        """Weighted words to find candidates by: those for what is said, then with those for the thing."""
        said, thing = (
            {word.text: s.strength for s in reversed(self._stands) if s.covers[0] in places for word in s.words}
            for places in (self.said, self.thing)
        )
        members = self.taxonomy.below(self.words[self.thing[-1]].text.lower())[:_MOST_MEMBERS] if self.thing else []
        said |= _NEGATIONS if self.denies else {}
        yield said
        yield {word.text: 0.5 for name in members for word in content_words(name)} | thing | said

    def fit(self, sentence: str, referents: Sequence[tuple[str, Span]]) -> tuple[float, list[Span], tuple[str, ...]]:
        """A score from 0 to 1, the words that earn it, and the steps that it takes."""
        words = content_words(sentence)
        if not self._may_be_said(words):
            return 0, [], ()
        best: dict[int, _Found] = {}
        contradicted: set[int] = set()
        for phrase in (words, *self._implied(sentence, words, referents)):
            for stand, run in self._occurrences(phrase):
                found = _Found(stand.strength * _STEP ** len(run[0].steps), run, (*run[0].steps, *stand.steps))
                for place in stand.covers:
                    if bool(run[-1].denial) != bool(self.words[place].denial):
                        contradicted.update([] if found.steps else [place])
                    elif place not in best or found.strength > best[place].strength:
                        best[place] = found
        if any(self._weight(place) == 1 for place in contradicted.intersection(self.said) - best.keys()):
            return 0, [], ()
        denied = [place for place in self.said if self.words[place].denial]
        asserted = self._share([place for place in self.said if place not in denied], best)
        score = (0.15 + 0.85 * self._share(self.thing, best)) * asserted * self._denial_fit(denied, best, words)
        marks = [Span(found.words[0].span.start, found.words[-1].span.end) for found in best.values()]
        return score, marks, tuple(dict.fromkeys(step for place in sorted(best) for step in best[place].steps))

    def _may_be_said(self, words: Sequence[ContentWord]) -> bool:
        """A quick test. A lone asserted word may be met by a narrower one, which only the full match can tell."""
        if sum(map(self._weight, self.said)) < 2 and not self.denies:
            return True
        return any(stand.covers[0] in self.said for word in words for stand in self._by_root.get(word.root, ()))

    def _denial_fit(self, places: Sequence[int], best: Mapping[int, _Found], words: Sequence[ContentWord]) -> float:
        """To deny less is to deny more: "no milk" implies "no cow milk", but "no goat milk" does not."""
        found = [best[place] for place in places if place in best and self._weight(place) == 1]
        if not found:
            return self._share(places, best)
        used = {word for one in best.values() for word in one.words}
        stretches = {word.denial for one in found for word in one.words}
        others = {word.root for word in words if word.denial in stretches and word not in used}
        if others <= _LIGHT | {word.root for word in self.words}:
            return max(self._share(places, best), _STEP**2 * max(one.strength for one in found))
        # "No adverse effects on the liver" says nothing of the stomach.
        return self._share(places, best) * (_NARROWED_ELSEWHERE if any(one.steps for one in found) else _NARROWED)

    def _share(self, places: Sequence[int], best: Mapping[int, _Found]) -> float:
        """Missing a word costs more than its part: a sentence with half of them implies nothing."""
        total = sum(map(self._weight, places))
        if not (present := [place for place in places if place in best]):
            return float(not places)
        strength = sum(self._weight(place) * best[place].strength for place in present) / total
        return strength * sum(map(self._weight, present)) / total

    def _weight(self, place: int) -> float:
        return 0.1 if self.words[place].root in _LIGHT else 1

    def _runs(self, places: Sequence[int]) -> Iterator[tuple[Sequence[int], str]]:
        """Each run of up to three of the words, with its text."""
        for run in (places[a:b] for a in range(len(places)) for b in range(a + 1, min(a + 3, len(places)) + 1)):
            yield run, " ".join(normal(self.words[place].text) for place in run)

    def _stands_for(self, places: Sequence[int]) -> Iterator[_Stand]:
        for run, phrase in self._runs(places):
            others: list[tuple[str, float, tuple[str, ...]]] = [(phrase, 1.0, ())] if len(run) == 1 else []
            others += [(other, _STEP, (_means(other, phrase),)) for other in _alike(phrase)]
            if self.words[run[-1]].denial:
                turned = " ".join(reversed(phrase.split()))  # A charge for luggage is a luggage charge.
                for general, steps in self._classes(self.taxonomy.above(phrase) or self.taxonomy.above(turned)):
                    others.append((general, _STEP ** len(steps), steps))
                    others += [(other, _STEP**3, (*steps, _means(other, general))) for other in _alike(general)]
                others += [(general, _STEP**steps, (_is_a(phrase, general),)) for general, steps in _hypernyms(phrase)]
            for other, strength, steps in others:
                if words := content_words(other):
                    yield _Stand(tuple(words), run, strength, steps)

    def _classes(self, pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The classes of some members and the classes of those, each with the steps to it."""
        for specific, general in pairs:
            yield general, (step := _is_a(specific, general),)
            yield from ((wider, (step, _is_a(name, wider))) for name, wider in self.taxonomy.above(general))

    def _implied(
        self, sentence: str, words: Sequence[ContentWord], referents: Sequence[tuple[str, Span]]
    ) -> Iterator[list[ContentWord]]:
        """The names that the pronouns stand for, and the classes of all that the sentence names and does not deny."""
        for name, span in referents:
            steps: tuple[str, ...] = (f"“{span.of(sentence)}” is {name}",)
            yield [replace(word, span=span, steps=steps) for word in content_words(name)]
        runs = (words[a:b] for a in range(len(words)) for b in range(a + 1, min(a + _LONGEST_NAME, len(words)) + 1))
        spans = (Span(run[0].span.start, run[-1].span.end) for run in runs if not run[0].denial)
        for name, span in (*((span.of(sentence), span) for span in spans), *referents):
            pairs = self.taxonomy.above_key(name_key(name)) if " " in name else self.taxonomy.above(name)
            for general, steps in self._classes((name, general) for _, general in pairs):
                yield [replace(word, span=span, steps=steps) for word in content_words(general)]

    def _occurrences(self, words: Sequence[ContentWord]) -> Iterator[tuple[_Stand, Sequence[ContentWord]]]:
        asserted = [run for part in (self.thing, self.said) for run in self._runs(part)]
        asserted = [(run, phrase) for run, phrase in asserted if not self.words[run[-1]].denial]
        for place, word in enumerate(words):
            for stand in self._by_root.get(word.root, ()):
                found = words[place : place + len(stand.words)]
                if [one.root for one in found] == [wanted.root for wanted in stand.words]:
                    yield stand, found
            # WordNet has too much below a word to list, so each word of the sentence is looked up instead.
            for run, phrase in asserted:
                if steps := _steps_up(word.text, phrase):
                    yield _Stand((word,), run, _STEP ** (steps**0.5), (_is_a(word.text, phrase),)), [word]


@lru_cache(1 << 14)
def _senses(phrase: str, nouns: int = 2) -> tuple[str, ...]:
    return (*wordnet().senses(phrase, "n")[:nouns], *wordnet().senses(phrase, "v")[:1])


def _hypernyms(phrase: str) -> Iterator[tuple[str, int]]:
    """Without the few classes that hold nearly everything."""
    for sense in _senses(phrase):
        for above, steps in list(wordnet().ancestors(sense).items())[1:]:
            if steps <= _MOST_STEPS and len(wordnet().ancestors(above)) > (4 if ".n." in sense else 0):
                yield from ((name, steps) for name in wordnet().synonyms(above) if above in _senses(name))


def _steps_up(specific: str, general: str) -> int:
    """How far WordNet has one below the other; 0 if it does not."""
    goals = _senses(general, 3)
    above = [wordnet().ancestors(sense) for sense in _senses(specific)] if goals else []
    return min((found[goal] for found in above for goal in goals if found.get(goal)), default=0)


def _alike(phrase: str) -> list[str]:
    """Synonyms, and the same word as another part of speech."""
    senses = _senses(phrase)
    derived = (word for sense in senses for other in wordnet().related(sense) for word in wordnet().synonyms(other))
    same = {word for sense in senses for word in wordnet().synonyms(sense) if sense in _senses(word)}
    return sorted((same | {word for word in derived if word[:4] == phrase[:4]}) - {phrase})


def _is_a(specific: str, general: str) -> str:
    return f"{specific} — {IS_A} → {general}"


def _means(other: str, phrase: str) -> str:
    return f"“{other}” can mean “{phrase}”"
