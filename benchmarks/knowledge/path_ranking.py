"""Path ranking on Re-DocRED with facts only, text only, and both.

A fifth of the facts of half the documents are hidden, and each asks for its tail. Text is what mining stored apart from
the relation model: mentions, patterns and the words between names.
"""

from pathlib import Path

import numpy as np

from askwell import Project
from askwell.knowledge.inference.link_prediction import Edges
from askwell.knowledge.inference.path_ranking import rank_links
from askwell.language.text.names import name_key
from benchmarks.knowledge.fact_extraction import mined_project
from benchmarks.knowledge.link_prediction import reciprocal_ranks
from benchmarks.runner import main
from training.relations import facts_of, read_redocred


def path_ranking(data: Path, work: Path, half: str) -> None:
    with Project(mined_project(data, work)) as project:
        edges, entities = Edges.of(project.knowledge.graph), project.knowledge.graph.names.entities_by_key()
    nodes: dict[int | str, int] = {id: node for node, id in enumerate(edges.ids.tolist())}
    relations: dict[str, int] = {}
    first_relation = int(edges.textual[:, 1].max()) + 1

    def node(name: str) -> int:
        return nodes.setdefault(entities.get(name_key(name), name_key(name)), len(nodes))

    documents = read_redocred(data)[half == "scored" :: 2]
    true = {
        (node(head), first_relation + relations.setdefault(relation, len(relations)), node(tail))
        for document in documents
        for head, relation, tail in facts_of(document)
    }
    hidden, known = np.split(np.random.default_rng(0).permutation(sorted(true)), [len(true) // 5])
    for name, text, blind in (
        ("facts only", edges.textual[:0], False),
        ("text only", edges.textual, True),
        ("both", edges.textual, False),
    ):
        guesses = (
            ((head, links.relation, tail), probability)
            for links in rank_links(known, text, 1e-4, blind=blind)
            for head, tail, probability in zip(
                links.heads.tolist(), links.tails.tolist(), links.probabilities.tolist(), strict=True
            )
        )
        ranks = reciprocal_ranks(guesses, list(map(tuple, hidden.tolist())), true)
        print(f"{name}: MRR {ranks[::2].mean():.3f} on {len(hidden):,} facts", flush=True)


if __name__ == "__main__":
    main(__doc__, path_ranking)
