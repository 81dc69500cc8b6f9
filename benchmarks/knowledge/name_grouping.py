"""How well name mentions are grouped into entities, against exact string match.

The mentions are Re-DocRED's own, without its dates and numbers; their kinds come from Askwell's tagger.
"""

from bisect import bisect_left
from collections import Counter
from itertools import combinations
from pathlib import Path

from askwell.language.parse.aliases import group_names
from askwell.language.parse.named_entities import Name, find_names
from askwell.language.text.names import name_key
from benchmarks.runner import main
from training.relations import read_redocred, tree_of


def grouped(document: dict) -> list[tuple[int, str, str]]:
    """For each mention, its true entity, its text and its group."""
    tree = tree_of(document["text"])
    kinds = {token: name.kind for name in find_names(tree) for token in range(name.first, name.last)}
    mentions = []
    for number, entity in enumerate(document["entities"]):
        for mention in entity["mentions"] if entity["type"] not in ("TIME", "NUM") else ():
            first, last = bisect_left(tree.ends, mention["start"] + 1), bisect_left(tree.starts, mention["end"])
            text = document["text"][mention["start"] : mention["end"]]
            mentions.append((first, number, Name(first, last, text, kinds.get(last - 1, "thing"))))
    mentions.sort(key=lambda mention: mention[0])
    fullest = group_names(tree, [name for _, _, name in mentions])
    return [(number, name.text, fullest[name_key(name.text)].text) for _, number, name in mentions]


def name_grouping(data: Path, half: str) -> None:
    documents = [grouped(document) for document in read_redocred(data)[half == "scored" :: 2]]
    for method, column in (("exact string match", 1), ("Askwell", 2)):
        pairs = (pair for mentions in documents for pair in combinations(mentions, 2))
        counts = Counter((one[0] == other[0], one[column] == other[column]) for one, other in pairs)
        missed, wrong, right = counts[True, False], counts[False, True], counts[True, True]
        print(f"{method}: F1 {2 * right / (2 * right + missed + wrong):.3f}; {missed} pairs missed, {wrong} wrong")


if __name__ == "__main__":
    main(__doc__, name_grouping)
