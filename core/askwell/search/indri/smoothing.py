"""Smoothing rules, and the probability that each gives a leaf."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from askwell.errors import AskwellError
from askwell.search.indri.tree import Pattern, Proximity, Synonyms, Word

_METHODS = dict.fromkeys(["dirichlet", "dir", "d"], "dirichlet")
_METHODS |= dict.fromkeys(["jelinek-mercer", "jm", "linear"], "jelinek-mercer")
_METHODS |= dict.fromkeys(["two-stage", "twostage", "two"], "two-stage")
_SETTINGS = ("mu", "documentMu", "lambda", "collectionLambda", "documentLambda")


@dataclass(frozen=True)
class TermCounts:
    """What is known of a leaf on some spans."""

    count: np.ndarray
    length: np.ndarray
    document_count: np.ndarray
    document_length: np.ndarray
    background: float
    is_plain: bool


@dataclass(frozen=True)
class Rule:
    method: str = "dirichlet"
    mu: float = 2500
    document_mu: float | None = None
    collection_weight: float = 0.4
    document_weight: float = 0
    field: str | None = None
    operator: str | None = None

    def probability(self, leaf: TermCounts) -> np.ndarray:
        mu, a, background = self.mu, self.collection_weight, leaf.background
        if self.method == "dirichlet":
            if self.document_mu is None or leaf.is_plain:
                return (leaf.count + mu * background) / (leaf.length + mu)
            in_document = (leaf.document_count + mu * background) / (leaf.document_length + mu)
            return (leaf.count + self.document_mu * in_document) / (leaf.length + self.document_mu)
        in_document = leaf.document_count / np.maximum(leaf.document_length, 1)
        if self.method == "two-stage":
            prior = background if leaf.is_plain else in_document
            return (1 - a) * (leaf.count + mu * prior) / (leaf.length + mu) + a * background
        b = 0 if leaf.is_plain else self.document_weight
        in_span = np.where(leaf.length > 0, leaf.count / np.maximum(leaf.length, 1), 0)
        return (1 - a - b) * in_span + b * in_document + a * background


Rules = tuple[Rule, ...]
_DEFAULT = Rule()


def rule_for(rules: Rules, pattern: Pattern, field: str | None) -> Rule:
    """The last rule that fits a leaf, whose context is the one `field` or is not one field."""
    for rule in reversed(rules):
        if rule.field in (None, field) and (rule.operator is None or rule.operator == _operator(pattern)):
            return rule
    return _DEFAULT


@lru_cache(64)
def read_rules(text: str) -> Rules:
    return tuple(_read_rule(rule) for rule in text.split(";") if rule.strip())


def _operator(pattern: Pattern) -> str | None:
    if isinstance(pattern, Word) or (isinstance(pattern, Synonyms) and pattern.weights):
        return "term"
    return "window" if isinstance(pattern, Proximity) and pattern.kind != "band" else None


def _read_rule(text: str) -> Rule:
    def fault(cause: str) -> AskwellError:
        return AskwellError(f"Cannot read the rule {text.strip()}: {cause}.")

    pairs = (pair.partition(":") for pair in text.split(",") if pair.strip())
    given = {key.strip(): value.strip() for key, _, value in pairs}
    method = _METHODS.get(given.pop("method", "dirichlet"))
    field, operator = given.pop("field", "*"), given.pop("operator", "*")
    if method is None:
        raise fault("the method is dirichlet, jelinek-mercer or two-stage")
    if operator not in ("term", "window", "*"):
        raise fault("the operator is term or window")
    if unknown := given.keys() - _SETTINGS:
        raise fault(f"{min(unknown)} is none of method, field, operator, {', '.join(_SETTINGS)}")
    try:
        numbers = {key: float(value) for key, value in given.items()}
    except ValueError:
        raise fault("a setting's value must be a number") from None
    if not all(0 <= number < math.inf for number in numbers.values()):
        raise fault("a setting's value must be 0 or more")
    weight = numbers.get("lambda", _DEFAULT.collection_weight)
    rule = Rule(
        method,
        numbers.get("mu", _DEFAULT.mu),
        numbers.get("documentMu"),
        numbers.get("collectionLambda", weight) if method == "jelinek-mercer" else weight,
        numbers.get("documentLambda", 0),
        None if field == "*" else field,
        None if operator == "*" else operator,
    )
    if rule.collection_weight > 1 or (method == "jelinek-mercer" and rule.collection_weight + rule.document_weight > 1):
        raise fault("the lambdas may add up to at most 1")
    return rule
