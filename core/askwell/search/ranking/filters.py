"""Which documents a search may return: by folder, file type, date and entity."""

import math
from pathlib import Path

import numpy as np

from askwell.documents.decoding import suffix_of
from askwell.errors import AskwellError
from askwell.language.text.dates import is_ambiguous, parse_date
from askwell.language.text.names import TITLES
from askwell.language.text.words import normal_words
from askwell.search.index.annotation_layer import NAME_FIELDS
from askwell.search.index.extents import Extents
from askwell.search.index.snapshot import Snapshot
from askwell.search.indri.matching import Matcher
from askwell.search.indri.operators import phrase
from askwell.search.indri.tree import Word
from askwell.search.model import SearchRequest


def allowed_documents(request: SearchRequest, matcher: Matcher) -> np.ndarray | None:
    """A flag for each document, or None if the request has no filter."""
    snapshot, chosen = matcher.snapshot, list[np.ndarray]()
    if request.within:
        chosen.append(_within(snapshot, request.within))
    if request.file_type:
        suffix = "." + request.file_type.lower().lstrip(".")
        paths = {path for path in set(snapshot.paths) if suffix in path.lower() and suffix_of(Path(path)) == suffix}
        chosen.append(np.array([path in paths for path in snapshot.paths], bool))
    if request.since or request.until:
        low, high = _day(request.since, 0) or -math.inf, _day(request.until, 1) or math.inf
        dates = snapshot.elements("date")  # A document's own date, not those that its text mentions.
        values = np.full(len(dates), np.nan) if dates.values is None else dates.values
        chosen.append(snapshot.flags(dates.documents[(low <= values) & (values <= high)]))
    if words := normal_words(request.mentioning):
        found = matcher.matches(phrase([Word(word) for word in words]))
        has_title = len(words) > 1 and words[0] in TITLES  # The parser leaves it out of most names.
        is_name = matcher.collection.filled_elements(NAME_FIELDS).holds(Extents(found.begins + has_title, found.ends))
        chosen.append(snapshot.flags(found.documents[is_name | ~matcher.collection.is_annotated[found.documents]]))
    return np.logical_and.reduce(chosen) if chosen else None


def _within(snapshot: Snapshot, places: tuple[str, ...]) -> np.ndarray:
    flags = np.zeros(len(snapshot), bool)
    libraries = {part.catalog.library for part in snapshot.parts}
    for place in places:
        refusals = []
        for library in libraries:
            try:
                ids = list(library.ids_within([place]))
            except AskwellError as refusal:
                refusals.append(refusal)
                continue
            for part, numbers in zip(snapshot.parts, snapshot.numbers, strict=True):
                if part.catalog.library is library:
                    flags[numbers[np.isin(part.segment["ids"], ids) & part.live]] = True
        if refusals and len(refusals) == len(libraries):
            raise refusals[0]
    return flags


def _day(text: str, end: int) -> int | None:
    if not text.strip():
        return None
    if period := parse_date(text.strip()):
        return period[end]
    problem = f"The date {text} reads in two ways" if is_ambiguous(text) else f"Cannot read {text} as a date"
    raise AskwellError(f"{problem}. Write 2024, 2024-03 or 2024-03-31.")
