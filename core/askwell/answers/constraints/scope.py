"""Where a question's answer may come from."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from askwell.answers.constraints.constants import Constant, constants_of
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import Excerpt
from askwell.language.parse.aliases import known_place
from askwell.language.text.words import normal, normal_words
from askwell.language.wordnet import wordnet
from askwell.search.collection import Collection as SearchCollection
from askwell.search.index.snapshot import Snapshot
from askwell.search.indri.matching import Matcher
from askwell.search.indri.operators import phrase
from askwell.search.indri.tree import Pattern, Within, Word

NAME_FIELDS = ("file", "folder", "about")
LIKENESS = 85
"""How like a document's word a name must be, out of 100, to be taken for a slip."""
_FILE_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[A-Za-z]\w{1,4}\b|\w+_\w+")
_SOURCE = re.compile(r"(?i)\b(?:in|according to|does) (?:the|my|our) (\w+(?: \w+){1,3}?)(?= says?\b|[,?]|$)")
"""Words that may name a document without being a name: "in the visitor guide"."""


@dataclass(frozen=True)
class Scope:
    documents: Collection[int] | None = None
    """The ids of those to look in; None for all."""
    constants: tuple[Constant, ...] = ()
    named: tuple[str, ...] = ()
    """The question's words that name a file, a folder, or whom a document is about."""
    unmatched: tuple[str, ...] = ()
    """The constants that no document has, or none together with the others. No answer is then given."""
    keeps: Callable[[Excerpt], bool] = lambda excerpt: True

    @classmethod
    def of(cls, query: Query, snapshot: Snapshot, documents: Collection[int] | None) -> "Scope":
        """Within the `documents` that the user chose."""
        if query.analysis.form == "comparison":  # Each side may have a document of its own.
            return cls(documents)
        finder, named, unmatched = _Finder(snapshot), [], []
        allowed = None if documents is None else set(documents)
        files = {name: ids for name in _FILE_NAME.findall(query.analysis.question) if (ids := finder.known_as(name))}
        constants = [one for one in constants_of(query) if not any(one.text in name for name in files)]
        limits = [(name, ids, True) for name, ids in files.items()]
        for source in _SOURCE.findall(query.analysis.question):
            if not any(one.text in source for one in constants) and finder.known_as(source):
                limits.append((source, finder.holding(Constant("name", source, ()), whole=True), True))
        for constant in constants:
            is_known = constant.kind != "year" and bool(finder.known_as(constant.text))
            is_known = is_known and (bool(constant.needed) or " " in constant.text)
            if is_known or constant.needed:
                limits.append((constant.text, finder.holding(constant, whole=is_known), is_known))
        for text, ids, is_known in sorted(limits, key=lambda limit: not limit[2]):
            if narrowed := ids if allowed is None else allowed & ids:
                named += [text] * (is_known and narrowed != allowed and len(narrowed) < len(snapshot))
                allowed = narrowed
            elif not is_known or text in files or any(one.text == text and one.needed for one in constants):
                unmatched.append(text)
        binding = tuple(one for one in constants if one.text not in unmatched)
        return cls(allowed, binding, tuple(named), tuple(unmatched))

    def admits(self, excerpt: Excerpt, words: str, end: int) -> bool:
        return self.keeps(excerpt) and all(constant.admits(excerpt, words, end) for constant in self.constants)


class _Finder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._matcher = snapshot, Matcher(SearchCollection(snapshot))

    def known_as(self, name: str) -> set[int]:
        fields = self._snapshot.fields.intersection(NAME_FIELDS)
        return self._ids(*(Within(_phrase(name), (field,)) for field in fields))

    def holding(self, constant: Constant, *, whole: bool) -> set[int]:
        """The documents that have all that it needs, in any of its spellings, or else that have it `whole`."""
        if whole and constant.kind == "name":
            return self._ids(_phrase(constant.text))
        return set.intersection(*(self._ids(*map(_phrase, self._spellings(constant, one))) for one in constant.needed))

    def _spellings(self, constant: Constant, text: str) -> Iterator[str]:
        yield text
        if constant.kind == "year":
            yield from (f"fy{text}", f"fy{text[2:]}", f"fy {text[2:]}", f"{int(text) - 1} {text[2:]}", f"{text}s")
        elif constant.kind == "identifier":
            parts = re.findall(r"[^\W\d_]+|\d+", text)
            yield from ("".join(parts), " ".join(parts))
            yield from (word for word in self._snapshot.words_starting(text.lower()) if word[len(text) :].isalpha())
        else:
            if place := known_place(text):  # "Burma" for Myanmar, and "Mexican" for Mexico.
                senses = place, *wordnet().related(place)
                yield from (name for sense in senses for name in wordnet().synonyms(sense) if len(name) > 2)
            if not self._ids(_phrase(text)):  # Johnston is a slip for Johnson only where there is no Johnston.
                words = self._snapshot.words_starting(normal(text)[:2])
                alike = process.extract(normal(text), words, scorer=fuzz.ratio, score_cutoff=LIKENESS)
                yield from (word for word, *_ in alike)
                yield from (f"{text[:cut]} {text[cut:]}" for cut in range(2, min(len(text) - 1, 12)))

    def _ids(self, *patterns: Pattern) -> set[int]:
        found = self._matcher.document_counts(patterns)
        return {id for numbers, _ in found for id in self._snapshot.ids[numbers].tolist()}


def _phrase(text: str) -> Pattern:
    return phrase([Word(word) for word in normal_words(text)])
