"""How a project's words and fields are indexed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import Stemmer

from askwell.documents.decoding import read_text
from askwell.errors import AskwellError
from askwell.language.text.words import STOPWORDS, normal_words, stemmer


@dataclass(frozen=True)
class Settings:
    stemmer: str = "english"
    """One of Snowball's, or `none`."""
    stopwords: frozenset[str] = STOPWORDS
    """They are indexed like any word, and left out only where a query lists them loosely."""
    fields: frozenset[str] | None = None
    """As in Indri, only these tags and keys are fields. None takes all, and adds sentences and paragraphs."""
    dates: frozenset[str] = frozenset({"date"})
    priors: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each prior, the logarithm that it gives a document, by name."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Settings":
        sets: dict[str, Any] = {key: frozenset(value) for key, value in stored.items() if isinstance(value, list)}
        return cls(**{**stored, **sets})

    def stem(self, word: str) -> str:
        """The term under which a word in its normal form is indexed."""
        return word if self.stemmer == "none" else stemmer(self.stemmer).stemWord(word) or word

    @property
    def indexing(self) -> str:
        """The settings that shape the index, as text to compare."""
        return repr((self.stemmer, self.fields and sorted(self.fields), sorted(self.dates)))


def checked_settings(stemmer: str | None, stopwords: str | Iterable[str] | None, fields: Any) -> dict[str, Any]:
    """What `init` was given, as JSON for `Settings.from_json`. Whatever is None is left out."""
    chosen = {} if fields is None else _checked_fields(fields)
    if stemmer is not None:
        known = ["none", *Stemmer.algorithms()]
        if stemmer.lower() not in known:
            raise AskwellError(f"There is no stemmer called {stemmer}. Choose from: {', '.join(known)}.")
        chosen["stemmer"] = stemmer.lower()
    if stopwords is not None:
        chosen["stopwords"] = _stopwords(stopwords)
    return chosen


def _stopwords(choice: str | Iterable[str]) -> list[str]:
    if not isinstance(choice, str):
        return normal_words(" ".join(choice))
    if choice.lower() in ("none", "english"):
        return [] if choice.lower() == "none" else sorted(STOPWORDS)
    if not Path(choice).is_file():
        raise AskwellError(f"Stopwords are `english`, `none` or a file of words, and there is no file {choice}.")
    return normal_words(read_text(Path(choice)))


def _checked_fields(description: Any) -> dict[str, Any]:
    if not isinstance(description, Mapping):
        raise AskwellError('The fields file must hold an object, such as {"fields": ["title", "section"]}.')
    for key in ("fields", "numeric", "date", "stopwords"):
        names = description.get(key, [])
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise AskwellError(f'In the fields file, "{key}" must be a list of names.')
    priors = description.get("priors", {})
    if not (isinstance(priors, Mapping) and all(map(_is_prior, priors.values()))):
        raise AskwellError('In the fields file, each of the "priors" must give a number for each document\'s name.')

    chosen: dict[str, Any] = {"priors": priors, "dates": ["date", *description.get("date", [])]}
    if "fields" in description:
        chosen["fields"] = [name for key in ("fields", "numeric", "date") for name in description.get(key, [])]
    if "stopwords" in description:
        chosen["stopwords"] = _stopwords(description["stopwords"])
    if description.get("stemming") is False:
        chosen["stemmer"] = "none"
    return chosen


def _is_prior(prior: Any) -> bool:
    return isinstance(prior, Mapping) and all(isinstance(v, int | float) and math.isfinite(v) for v in prior.values())
