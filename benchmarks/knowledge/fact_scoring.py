"""Held-out evaluation of distant supervision (Mintz et al., 2009) on Re-DocRED.

The facts of every other document are known. A new fact about two names of one of the remaining documents is right or
wrong, if its relation is among the known ones.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path

from benchmarks.projects import write_records
from training.relations import names_of

CUTOFFS = (100, 500, 2000)


def write_split(documents: Sequence[dict], texts: Path, known_facts: Path) -> None:
    """All the documents without their labels, and the known facts in a table to import."""
    write_records(texts, ({key: document[key] for key in ("id", "title", "text")} for document in documents))
    known = dict.fromkeys(
        f"{names_of(document, fact['head'])[0]}\t{fact['relation']}\t{names_of(document, fact['tail'])[0]}\n"
        for document in documents[::2]
        for fact in document["facts"]
    )
    known_facts.write_text("head\trelation\ttail\n" + "".join(known), encoding="utf-8")


def score(documents: Sequence[dict], facts: Iterable[dict]) -> dict[str, float]:
    """Precision among the surest new facts, which are rows of `facts export`. Each counts once, however it is spelt."""
    known = {fact for _, fact in _spellings(documents[::2])}
    hidden = {fact: identity for identity, fact in _spellings(documents[1::2])}
    known_pairs = {(head, tail) for head, _, tail in known}
    relations = {relation for _, relation, _ in known}
    texts = [_normal(document["text"]) for document in documents[1::2]]
    verdicts: dict[tuple, bool] = {}
    for row in sorted(facts, key=lambda row: -row["confidence"]):
        head, relation, tail = fact = _normal(row["head"]), row["relation"], _normal(row["tail"])
        if row["source"] == "imported" or relation not in relations or (head, tail) in known_pairs:
            continue
        if any(head in text and tail in text for text in texts):
            verdicts.setdefault(hidden.get(fact, fact), fact in hidden)
        if len(verdicts) == max(CUTOFFS):
            break
    ranked = list(verdicts.values())
    return {f"precision_at_{n}": round(sum(ranked[:n]) / n, 3) for n in CUTOFFS}


def _spellings(documents: Sequence[dict]) -> Iterator[tuple[tuple, tuple[str, str, str]]]:
    """Each fact's identity, with every way of naming its two ends."""
    for document in documents:
        for fact in document["facts"]:
            for head, tail in product(names_of(document, fact["head"]), names_of(document, fact["tail"])):
                yield (document["id"], *fact.values()), (_normal(head), fact["relation"], _normal(tail))


def _normal(name: str) -> str:
    return re.sub(r"^the\b|\W", "", name.lower())
