"""Scoring readings of questions against labels."""

from askwell.language.words import split_words
from askwell.spans import Span


def span_f1(question: str, first: Span, second: Span) -> float:
    """Of the words that two spans touch."""
    words = split_words(question)
    a, b = ({word for word in words if word.overlaps(span)} for span in (first, second))
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else float(first == second)
