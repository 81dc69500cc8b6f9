"""Training examples made from a type's description, for before it has any labels."""

from collections.abc import Iterable

from askwell.labels.scheme import SHIPPED, SchemeType
from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Correction
from askwell.spans import Span


def pseudo_labels(types: Iterable[SchemeType]) -> list[tuple[str, Correction]]:
    """Made-up labels: each type's example, and a question about each of its WordNet senses, or else about its name.

    The shipped weights know the shipped descriptions already.
    """
    made = []
    for type in types:
        known = [SHIPPED[code] for code in type.inherits]
        if type.example and type.example not in {one.example for one in known}:
            made.append((type.example, Correction(answer_type=type.code)))
        for sense in type.senses:
            if all(sense not in one.senses for one in known):
                word = wordnet().synonyms(sense)[0]
                made.append(_asking_for(word, type.code, sense))
        if not (known or type.senses or type.example) and wordnet().senses(name := type.name.lower(), "n"):
            made.append(_asking_for(name, type.code))
    return made


def _asking_for(word: str, code: str, sense: str | None = None) -> tuple[str, Correction]:
    return f"Which {word} was it?", Correction(Span(6, 6 + len(word)), code, sense=sense)
