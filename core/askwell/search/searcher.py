"""Runs a request: reads its query, gathers what it needs, and hands it to the model that it asks for."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from askwell.errors import AskwellError
from askwell.progress import Progress, silent
from askwell.search import entities, hierarchy
from askwell.search.annotation import ANNOTATION_FIELDS, NAME_FIELDS
from askwell.search.arrays import best
from askwell.search.collection import Collection
from askwell.search.filters import allowed_documents
from askwell.search.index import Index
from askwell.search.indri import ranking as indri
from askwell.search.indri.matching import Matcher
from askwell.search.indri.parser import check_length, has_operator, parse, parser
from askwell.search.indri.tree import Belief, Node, Pattern, Word, fields_named, walk
from askwell.search.model import Request
from askwell.search.plain import inference
from askwell.search.plain import ranking as plain
from askwell.search.plain.syntax import PlainQuery, read_plain
from askwell.search.results import Ranking, Results
from askwell.search.sources import Sources

_ANNOTATED_MATCHES = 200
_FIELD_SIGNS = re.compile(r"(?i)[\[:=]|\.\s*[^\d\s)]|#(any|date|less|greater|equals|between)")
"""Without one of these a query names no field, and its tree need not be walked."""


class Searcher:
    """Searches one project's index, or several as if they were one."""

    def __init__(self, *indexes: Index) -> None:
        self.sources = Sources(indexes)

    def run(self, request: Request, progress: Progress = silent) -> Results:
        check_length(request.query)
        collection = self.sources.words(progress)
        query = _read(request, collection)
        nodes = [query] if isinstance(query, Belief) else [*query.terms, *query.required, *query.excluded]
        named = (
            {field for node in nodes for field in fields_named(node)} if _FIELD_SIGNS.search(request.query) else set()
        )
        named.update(_listed(request.best), _listed(request.entities))

        coverage, notes = 1.0, _notes(request, nodes, named, collection)
        if isinstance(query, PlainQuery) and not (query.terms or query.required or query.described):
            notes.append("There is no word to search for.")
        if request.mentioning or named & ANNOTATION_FIELDS:
            collection = self._annotated(collection, nodes if named & ANNOTATION_FIELDS else [], progress)
            if self._depends_on_annotation(named, collection) and not collection.is_annotated.all():
                coverage = float(
                    collection.snapshot.lengths[collection.is_annotated].sum() / max(collection.snapshot.word_count, 1)
                )
                notes.append(
                    f"Entities and tags cover {int(coverage * 100)}% of the collection so far, best matches first."
                )
        matcher = Matcher(collection)
        return Results(request, _rank(query, request, matcher), matcher, coverage, notes)

    def fields(self) -> list[str]:
        """Every field that a query can name."""
        return sorted(
            self.sources.words(silent).snapshot.fields | ANNOTATION_FIELDS, key=lambda name: (name.isupper(), name)
        )

    def paths(self) -> set[str]:
        """The files that the documents came from."""
        return set(self.sources.words(silent).snapshot.paths) - {""}

    def warm_up(self, progress: Progress = silent) -> None:
        """Do what the first query would otherwise wait for."""
        parser()
        collection = self.sources.words(progress)
        collection.vectors.of(collection.snapshot.name_order[:1])
        self.run(Request("warm up"), progress)

    def _annotated(self, words: Collection, nodes: Sequence[Node], progress: Progress) -> Collection:
        collection = self.sources.annotated(words, progress)
        if nodes and not collection.is_annotated.all():
            typed: dict[Pattern, float] = {one: 1 for node in nodes for one in walk(node) if isinstance(one, Word)}
            fit = plain.bm25(Matcher(words), typed) if typed else np.ones(len(words.snapshot))
            self.sources.annotate_first(
                collection, best(fit, _ANNOTATED_MATCHES, words.snapshot.name_order, 0), progress
            )
            collection = self.sources.annotated(words, progress)
        return collection

    def _depends_on_annotation(self, named: set[str], collection: Collection) -> bool:
        """With annotation off, a field that the files themselves mark is complete."""
        is_on = any(index.annotations.enabled for index in self.sources.indexes)
        return bool(named & ANNOTATION_FIELDS - (frozenset() if is_on else collection.snapshot.fields))


def _read(request: Request, collection: Collection) -> Belief | PlainQuery:
    if request.rule is not None or has_operator(request.query):
        return parse(request.query)
    snapshot = collection.snapshot
    stopwords = snapshot.settings.stopwords if request.stopwords is None else request.stopwords
    return read_plain(request.query, snapshot.fields | {*NAME_FIELDS, "date", "money"}, stopwords)


def _rank(query: Belief | PlainQuery, request: Request, matcher: Matcher) -> Ranking:
    allowed = allowed_documents(request, matcher)
    if request.best and request.entities:
        raise AskwellError("Rank either elements or entities, not both.")
    if not isinstance(query, PlainQuery):
        if request.best or request.entities:
            raise AskwellError("Ranking elements or entities takes plain words. In Indri's language, use a scope.")
        return indri.rank(query, request, matcher, allowed)
    ranking = (
        inference.rank(query, matcher, allowed) if query.described else plain.rank(query, request, matcher, allowed)
    )
    terms = query.terms or ranking.patterns()
    if request.best:
        top = ranking.best(max(hierarchy.DOCUMENTS, request.limit), matcher.snapshot.name_order)
        return hierarchy.rank(terms, _listed(request.best), request.weights, matcher, ranking.spans.documents[top])
    if request.entities:
        top = ranking.best(entities.DOCUMENTS, matcher.snapshot.name_order)
        return entities.rank(
            terms, _listed(request.entities), matcher, ranking.spans.documents[top], ranking.scores[top]
        )
    return ranking


def _notes(request: Request, nodes: Sequence[Node], named: set[str], collection: Collection) -> list[str]:
    """Say why a query that is no error may still find nothing."""
    notes = []
    for name in sorted(named - collection.snapshot.fields - ANNOTATION_FIELDS):
        close = get_close_matches(name, collection.snapshot.fields | ANNOTATION_FIELDS, 1)
        notes.append(f"No document has a field called {name}." + "".join(f" Did you mean {one}?" for one in close))
    if '"' in request.query:
        words = (one.text for node in nodes for one in walk(node) if isinstance(one, Word) and one.exact)
        notes += [
            f'A quoted word is looked up as written, in lower-case text: try "{w.lower()}".'
            for w in words
            if w != w.lower()
        ]
    return notes


def _listed(fields: str) -> tuple[str, ...]:
    return tuple(fields.replace(",", " ").split())
