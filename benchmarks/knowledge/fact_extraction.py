"""Distant supervision on Re-DocRED: the facts of every other document are imported, and new facts are judged.

precision   the whole path, through the command line
ablation    what each kind of feature adds, trained from nothing and with no inference
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from askwell import Project
from askwell.knowledge.extraction.extractor import proposals
from askwell.knowledge.extraction.pair_features import GENERAL, LEXICAL, SYNTACTIC
from askwell.knowledge.extraction.pairs import GROUPS, HASH_BITS, Pairs, read_pairs
from askwell.language.parse.coreference import Mention
from askwell.language.parse.named_entities import find_names
from askwell.language.parse.tree import Tree
from benchmarks.commands import command_cost
from benchmarks.knowledge.fact_scoring import score, write_split
from benchmarks.runner import main
from training.questions_data import records
from training.relations import facts_of, pairs_of, read_redocred, trained

EXPORT = "redocred-facts.jsonl"
PASSES = 14


def kept(pairs: Pairs, groups: str, *, across: bool = False, encoder: bool = False) -> Pairs:
    """With only some groups of features, and perhaps without the pairs across sentences or the encoder's vectors."""

    def filtered(features: np.ndarray, sizes: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        owners = np.arange(len(sizes)).repeat(sizes)
        wanted = np.isin(features >> HASH_BITS, list(map(GROUPS.index, groups))) & rows[owners]
        return features[wanted], np.bincount(owners[wanted], minlength=len(sizes))[rows]

    rows = ~pairs.is_apart | across
    things = filtered(pairs.thing_features, pairs.thing_sizes, np.ones(len(pairs.names), bool))
    vectors = pairs.vectors if encoder else np.full_like(pairs.vectors, 10)  # Zeros would leave every unit dead.
    ends = pairs.ends[rows], pairs.spans[rows], pairs.is_apart[rows]
    return Pairs(
        pairs.names, pairs.passages, vectors, *things, *ends, *filtered(pairs.pair_features, pairs.pair_sizes, rows)
    )


def bare_names(tree: Tree) -> list[Mention]:
    return [Mention(n.first, n.last, tree.top(n.first, n.last), "name", n.text, n.kind) for n in find_names(tree)]


def feature_sets(trees: list[Tree]) -> Iterator[tuple[str, list[Pairs]]]:
    plain, linked = [read_pairs(tree, bare_names(tree)) for tree in trees], list(map(pairs_of, trees))
    every = GENERAL + LEXICAL + SYNTACTIC
    yield "lexical", [kept(pairs, GENERAL + LEXICAL) for pairs in plain]
    yield "syntactic", [kept(pairs, GENERAL + SYNTACTIC) for pairs in plain]
    yield "both", [kept(pairs, every) for pairs in plain]
    yield "and coreference", [kept(pairs, every) for pairs in linked]
    yield "and pairs across sentences", [kept(pairs, every, across=True) for pairs in linked]
    yield "and the encoder", linked


def mined_project(data: Path, work: Path) -> Path:
    """All the documents with the known facts, mined and exported once, and kept."""
    path, texts, known = work / "redocred.askwell", work / "redocred.jsonl", work / "redocred-known.tsv"
    if not (work / EXPORT).exists():
        write_split(read_redocred(data), texts, known)
        command_cost(path, "add", texts)
        for command in (("import", known), ("mine",), ("export", work / EXPORT)):
            print(f"{command[0]}: {command_cost(path, 'facts', *command)}", flush=True)
    return path


def precision(data: Path, work: Path) -> None:
    (work / EXPORT).unlink(missing_ok=True)
    mined_project(data, work)
    print(score(read_redocred(data), records(work / EXPORT)), flush=True)


def ablation(data: Path, work: Path) -> None:
    documents = read_redocred(data)
    with Project(mined_project(data, work)) as project:
        trees = [Tree(d["text"], project.annotations.of_document(project.library.id_of(d["id"]))) for d in documents]
    known = [fact for document in documents[::2] for fact in facts_of(document)]
    for name, pairs in feature_sets(trees):
        network = trained(pairs[::2], known, PASSES)
        found = [
            {"head": s.head.text, "relation": s.relation, "tail": s.tail.text, "confidence": s.confidence, "source": ""}
            for document in pairs[1::2]
            for s in proposals(network, document, least=0.02)
        ]
        print(name, score(documents, found), flush=True)


if __name__ == "__main__":
    main(__doc__, precision, ablation)
