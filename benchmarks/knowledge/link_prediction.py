"""Filtered MRR of missing links, through `facts import`, `facts mine` and `facts export`.

Only the training triples are imported. Each triple of the split asks for its tail and for its head. Other true triples
are left out of the ranking, ties get their mean rank, and an answer that was not exported scores 0.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from askwell.knowledge.graph.exchange import Triple, read_triples
from benchmarks.commands import command_cost
from benchmarks.runner import main


def reciprocal_ranks(guesses: Iterable[tuple[Triple, float]], asked: list[Triple], true: set[Triple]) -> np.ndarray:
    confidences, rivals = {}, defaultdict(list)
    for triple, confidence in guesses:
        if triple in true:
            confidences[triple] = confidence
        else:
            for query in _queries(triple):
                rivals[query].append(confidence)
    ranks = []
    for triple in asked:
        for query in _queries(triple):
            others, own = np.array(rivals[query]), confidences.get(triple)
            ranks.append(0 if own is None else 1 / (1 + (others > own).sum() + (others == own).sum() / 2))
    return np.array(ranks)


def _queries(triple: Triple) -> list[tuple]:
    return [(*triple[:2], None), (None, *triple[1:])]


def link_prediction(data: Path, graphs: list[str], split: str) -> None:
    for name in graphs:
        files = {path.name.split(".")[0]: path for path in (data / "relations" / "kb" / name).iterdir()}
        with tempfile.TemporaryDirectory() as folder:
            project, exported = Path(folder) / "links.askwell", Path(folder) / "facts.jsonl"
            for command in (("import", files["train"]), ("mine",), ("export", exported)):
                print(f"{name}, {command[0]}: {command_cost(project, 'facts', *command)}", flush=True)
            splits = {part: read_triples(path)[0] for part, path in files.items()}
            with exported.open(encoding="utf-8") as lines:
                guesses = (((f["head"], f["relation"], f["tail"]), f["confidence"]) for f in map(json.loads, lines))
                ranks = reciprocal_ranks(guesses, splits[split], set().union(*splits.values()))
        hits = ", ".join(f"hits at {n} {np.mean(ranks >= 1 / n):.3f}" for n in (1, 10))
        print(f"{name}: MRR {ranks.mean():.3f}, {hits}; {np.mean(ranks > 0):.3f} of the answers exported")


if __name__ == "__main__":
    main(
        __doc__,
        link_prediction,
        graphs={"nargs": "+", "default": ["umls", "kinship", "fb15k-237"], "help": "folders of relations/kb"},
        split={"choices": ("valid", "test"), "default": "test"},
    )
