"""The graph of a project, as the rest of Askwell uses it."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from askwell.errors import AskwellError
from askwell.knowledge.entailment.negation import is_description
from askwell.knowledge.graph import exchange
from askwell.knowledge.graph.curation import Curation
from askwell.knowledge.graph.graph import Graph
from askwell.knowledge.model import FactAnswer
from askwell.knowledge.query.browsing import Browser
from askwell.knowledge.query.fact_answers import FactAnswerer
from askwell.knowledge.relations import is_kind_of
from askwell.language.text.names import name_key
from askwell.progress import Progress, silent
from askwell.questions.analysis import Analysis
from askwell.search.index.index import Index
from askwell.spans import Span

if TYPE_CHECKING:
    from askwell.knowledge.entailment.entailment_search import EntailmentSearch, Match
    from askwell.knowledge.query.keyword_search import Connection
    from askwell.knowledge.query.pattern_matching import Bindings

_MOST_IMPLIED, _SURELY_IMPLIED = 100, 0.55


class Knowledge:
    """`browse` reads the graph and `curate` corrects it. Any thread may call any method."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.graph = Graph(index.store)
        self.browse = Browser(self.graph, index.library)
        self.curate = Curation(self.graph, index.store)
        self._answerer = FactAnswerer(self.graph)

    @property
    def is_empty(self) -> bool:
        return self.graph.is_empty

    @property
    def is_mined(self) -> bool:
        """Whether mining has seen the documents, facts and verdicts as they are now."""
        return self.graph.mined_state == self.graph.state()

    def mine(self, progress: Progress = silent) -> None:
        """Read what is new, learn from the known facts and verdicts, and infer. A stop loses nothing that was done."""
        if not self.is_mined:
            from askwell.knowledge.mining import mine

            mine(self.graph, self.index, progress)

    def import_facts(self, path: str | os.PathLike[str], progress: Progress = silent) -> exchange.FactImportReport:
        return exchange.import_facts(self.graph, Path(path), progress)

    def export_facts(
        self, path: str | os.PathLike[str], format: str | None = None, least: float = 0, progress: Progress = silent
    ) -> int:
        return exchange.export_facts(self.graph, self.index.store, Path(path), format, least, progress)

    def connect(self, keywords: str | Sequence[str], limit: int = 5) -> list[Connection]:
        """The smallest trees of facts that join some names, or those in a question."""
        from askwell.knowledge.query.keyword_search import connect

        return connect(self.graph, keywords, limit)

    def match(self, pattern: str, limit: int = 100) -> Bindings:
        """The ways to fill the variables of a pattern such as `?x is-a physicist; ?x born-in ?y`."""
        from askwell.knowledge.query.pattern_matching import match

        return match(self.graph, pattern, limit)

    def entailed(self, query: str, limit: int = 10) -> list[Match]:
        """The sentences that imply what a query describes, with regard to negation."""
        return self._entailment.search(query)[:limit]

    def implied(self, query: str) -> dict[str, Match]:
        """For a query that is a description, the documents that surely imply it, by name, each with its best match."""
        found: dict[str, Match] = {}
        if is_description(query):
            with suppress(AskwellError):  # It has no word that describes.
                for match in self.entailed(query, _MOST_IMPLIED):
                    if match.score >= _SURELY_IMPLIED:
                        found.setdefault(match.quotation.document, match)
        return found

    def answers_to(self, analysis: Analysis, documents: Collection[int] | None = None) -> list[FactAnswer]:
        """Surest first. With `documents`, only answers that have evidence in them."""
        return [] if self.is_empty else self._answerer.answers_to(analysis, documents)

    def referents(self, document: int, span: Span) -> list[tuple[Span, str]]:
        """The pronouns and descriptions in a stretch of a document, each with the name that it stands for."""
        return self.graph.mentions.referents(document, span)

    def same_entity(self, name: str) -> int | None:
        """A number that a name shares with its aliases, or None if the graph does not know the name."""
        return self.graph.names.find(name)

    def kinds(self, names: Sequence[str], lexical_type: str) -> list[float]:
        """How strongly, from 0 to 1, the graph calls each name that or something more specific."""
        keys = list(map(name_key, names))
        strengths: dict[str, float] = {}
        for key, kind, confidence in self.graph.types.of_keys(keys):
            if confidence > strengths.get(key, 0) and is_kind_of(kind, lexical_type):
                strengths[key] = confidence
        return [strengths.get(key, 0.0) for key in keys]

    @cached_property
    def _entailment(self) -> EntailmentSearch:
        from askwell.knowledge.entailment.entailment_search import EntailmentSearch

        return EntailmentSearch(self.graph, self.index)
