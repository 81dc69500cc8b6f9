"""What the scorers look for: a question's words with their weights, synonyms, dates, places and grammar."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

from askwell.language.parse.tree import BE, NEGATIONS
from askwell.language.text.dates import YEAR
from askwell.language.text.words import STOPWORDS, normal, normal_words, stem, word_bounds
from askwell.language.wordnet import part_of_speech, wordnet
from askwell.questions.analysis import Analysis, Token, dependencies_of
from askwell.questions.syntax.head_word import outline
from askwell.questions.syntax.parsing import places_of
from askwell.search.index.snapshot import Snapshot
from askwell.spans import Span

PLACES = ("GPE", "LOC")
OTHER_WORD, REJECTED_WORD, SYNONYM = 0.7, 0.1, 0.25
"""Weights in the search, beside a ground constant's 1."""
SITUATION = 0.5
"""What is left of those for a word that only tells of the asker's situation."""


@dataclass(frozen=True)
class QueryTerm:
    """A content word of the question."""

    word: str
    token: int
    idf: float
    is_constant: bool
    is_name: bool
    is_asked: bool
    """Whether it is in the part that asks."""
    forms: tuple[str, ...]
    """Irregular inflections, which stemming misses."""
    synonyms: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Query:
    analysis: Analysis
    terms: tuple[QueryTerm, ...]
    text: str
    """The question in its usual case, with slips mended unless the documents spell the word so too."""
    asked: str
    """As much of that as asks, without the asker's situation."""

    @classmethod
    def of(cls, analysis: Analysis, snapshot: Snapshot) -> "Query":
        terms: dict[str, QueryTerm] = {}
        spelled = [_spelled(token, snapshot) for token in analysis.tokens]
        for place, (token, text) in enumerate(zip(analysis.tokens, spelled, strict=True)):
            is_constant = any(map(token.span.overlaps, analysis.ground_constants))
            is_name = token.tag.startswith(("NNP", "CD")) or (place > 0 and text[:1].isupper())
            is_insisted_on = is_constant and analysis.correction.ground_constants
            for word in normal_words(text):
                if word not in STOPWORDS or text[1:].isupper() or is_insisted_on:
                    forms, synonyms = ((), ()) if is_name else _other_words(word, token.tag)
                    is_asked = analysis.asked.overlaps(token.span)
                    term = QueryTerm(word, place, snapshot.idf(word), is_constant, is_name, is_asked, forms, synonyms)
                    if stem(word) not in terms or is_asked > terms[stem(word)].is_asked:
                        terms[stem(word)] = term
        ends = [0, *(token.span.end for token in analysis.tokens)]
        gaps = [analysis.question[end : token.span.start] for end, token in zip(ends, analysis.tokens, strict=False)]
        pieces = list(map(str.__add__, gaps, spelled))
        asking = compress(pieces, (analysis.asked.overlaps(token.span) for token in analysis.tokens))
        text, asked = (" ".join("".join(some).split()) for some in (pieces, asking))
        is_told = len({term.is_asked for term in terms.values()}) > 1
        return cls(analysis, tuple(terms.values()), text, asked.rstrip("?.") + "?" if is_told else text)

    @property
    def has_situation(self) -> bool:
        return self.asked != self.text

    @property
    def wordings(self) -> list[str]:
        """The whole and the part that asks. A situation may say what "it" is, or may only distract."""
        return list(dict.fromkeys((self.text, self.asked)))

    @property
    def length(self) -> int:
        """How many terms the part that asks has."""
        return sum(term.is_asked or not self.has_situation for term in self.terms)

    @cached_property
    def worded(self) -> str:
        """For the readers, which make little of a situation, or of bare keywords such as "tower height"."""
        is_sentence = any(token.tag.startswith(("W", "VB", "MD")) for token in self.analysis.tokens)
        if is_sentence or self.analysis.tokens[0].form.lower() in ("name", "list"):
            return self.asked
        return f"What is the {re.sub('(?i)^the ', '', self.text).rstrip('?')}?"

    @cached_property
    def emphasis(self) -> list[float]:
        other = OTHER_WORD if self.analysis.correction.ground_constants is None else REJECTED_WORD
        told = SITUATION if self.has_situation and self.analysis.correction.ground_constants is None else 1
        return [(1.0 if term.is_constant else other) * (1 if term.is_asked else told) for term in self.terms]

    @cached_property
    def shares(self) -> list[float]:
        """Each term's part of the question. They sum to 1, so that scores mean the same in any size of collection."""
        weights = [term.idf * emphasis for term, emphasis in zip(self.terms, self.emphasis, strict=True)]
        return [weight / sum(weights) for weight in weights]

    @cached_property
    def search_weights(self) -> dict[str, float]:
        weights = {word: SYNONYM for term in self.terms if term.is_constant for word in term.synonyms}
        for term, emphasis in zip(self.terms, self.emphasis, strict=True):
            weights |= dict.fromkeys(term.forms, emphasis / 2) | {term.word: emphasis}
        return dict({stem(word): (word, weight) for word, weight in weights.items()}.values())

    @cached_property
    def term_of(self) -> dict[str, int]:
        """The term that each stem matches."""
        forms = {stem(form): number for number, term in enumerate(self.terms) for form in term.forms}
        return forms | {stem(term.word): number for number, term in enumerate(self.terms)}

    @cached_property
    def synonym_of(self) -> dict[str, int]:
        return {stem(word): number for number, term in enumerate(self.terms) for word in term.synonyms}

    def terms_in(self, stems: Iterable[str], *, synonyms: bool = False) -> set[int]:
        table = self.synonym_of if synonyms else self.term_of
        return {table[stem] for stem in table.keys() & stems}

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, normal_words(self.text)))

    @cached_property
    def bigrams(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.stems))

    @cached_property
    def _asking_words(self) -> list[Token]:
        return [token for token in self.analysis.tokens if self.analysis.asked.overlaps(token.span)]

    @cached_property
    def is_negative(self) -> bool:
        return any(token.form.lower() in NEGATIONS for token in self._asking_words)

    @cached_property
    def is_past(self) -> bool:
        return any(token.tag == "VBD" for token in self._asking_words)

    @cached_property
    def is_copular(self) -> bool:
        """Whether it has no verb but "be", as "Where is the key?"."""
        return all(token.form.lower() in (*BE, "'s") for token in self._asking_words if token.tag.startswith("VB"))

    @cached_property
    def is_personal(self) -> bool:
        return any(token.form.lower() in ("i", "my", "me", "we", "our", "you") for token in self.analysis.tokens)

    @cached_property
    def years(self) -> frozenset[str]:
        return frozenset(YEAR.findall(self.analysis.question))

    @cached_property
    def place_terms(self) -> frozenset[int]:
        tokens = self.analysis.tokens
        return frozenset(number for number, term in enumerate(self.terms) if tokens[term.token].entity in PLACES)

    @cached_property
    def informer(self) -> range:
        return places_of(self.analysis.tokens, self.analysis.informer)

    @cached_property
    def informer_stem(self) -> str | None:
        return stem(self.analysis.lexical_type.split()[-1]) if self.analysis.lexical_type else None

    @cached_property
    def wh(self) -> int:
        """The place of the asking word, or else of the informer."""
        tokens = self.analysis.tokens
        found = outline(tokens, [token.form.lower() for token in tokens]).wh
        return self.informer.start if found is None else found

    @cached_property
    def gap(self) -> tuple[str, str, int | None]:
        """The answer's place in the question's graph: its role, its preposition, and the term that governs it."""
        tokens, place = self.analysis.tokens, self.wh
        while tokens[place].dependency in ("det", "poss", "amod", "nummod") or (
            tokens[place].dependency == "advmod" and tokens[tokens[place].head].tag.startswith(("JJ", "RB"))
        ):
            place = tokens[place].head
        role, above = tokens[place].dependency, tokens[place].head
        preposition = tokens[above].text.lower() if role == "pobj" else ""
        return role, preposition, self._term_above(place)

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        """Each term with the nearest one above it in the question's graph."""
        pairs = ((number, self._term_above(place)) for place, number in self._term_at.items())
        return [(number, above) for number, above in pairs if above is not None]

    @cached_property
    def _term_at(self) -> dict[int, int]:
        return {term.token: number for number, term in enumerate(self.terms)}

    def _term_above(self, place: int) -> int | None:
        line = dependencies_of(self.analysis.tokens).upward(place)[1:]
        return next((self._term_at[above] for above in line if above in self._term_at), None)

    def constants_in(self, text: str) -> list[Span]:
        constants = {word for word, number in self.term_of.items() if self.terms[number].is_constant}
        bounds = zip(*(side.tolist() for side in word_bounds(text)), strict=True)
        return [Span(start, end) for start, end in bounds if stem(text[start:end]) in constants]


def _spelled(token: Token, snapshot: Snapshot) -> str:
    is_mended = normal(token.form) != normal(token.text)
    return token.text if is_mended and len(snapshot.postings(snapshot.stem(token.text))[0]) else token.form


def _other_words(word: str, tag: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    pos, words = part_of_speech(tag), wordnet()
    if not pos:
        return (), ()
    lemmas = words.lemmas(word, pos)
    forms = {form for lemma in lemmas for form in (lemma, *words.irregular_forms(lemma, pos))}
    senses = words.senses(word, pos)[:1]
    senses += tuple(other for sense in senses for other in words.related(sense)[:2])
    synonyms = {normal(synonym) for sense in senses for synonym in words.synonyms(sense)[:4]}
    return _usable(forms, word), _usable(synonyms - forms, word)


def _usable(words: set[str], beside: str) -> tuple[str, ...]:
    return tuple(sorted(word for word in words - STOPWORDS if word.isalpha() and stem(word) != stem(beside)))
