"""Entailment and negation in search, against plain words.

Each query has one sentence that implies it, the background that this takes, and three near misses that share its words.
All are model-written. Every sentence is a document, and one project holds those of every other query.
"""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path

from askwell.language.text.sentences import split_sentences
from askwell.search.model import SearchRequest
from askwell.search.searcher import Searcher
from benchmarks.measures import reciprocal_rank
from benchmarks.projects import temporary_project, write_records
from benchmarks.runner import main

QUERIES = Path(__file__).with_name("entailment.tsv")


def sentences_of(row: dict) -> list[str]:
    background = [span.of(row["background"]) for span in split_sentences(row["background"])]
    return [row["match"], *background, *row["near misses"].split("|")]


def report(method: str, rows: list[dict], search: Callable[[str], Iterable[str]], show_misses: bool) -> None:
    rankings = [list(search(row["query"])) for row in rows]
    ranks = [reciprocal_rank(one == row["match"] for one in found) for row, found in zip(rows, rankings, strict=True)]
    misled = sum(found[0] in row["near misses"].split("|") for row, found in zip(rows, rankings, strict=True) if found)
    print(f"{method}: MRR {sum(ranks) / len(rows):.3f}; a near miss comes first for {misled} of {len(rows)}")
    for row, found, rank in zip(rows, rankings, ranks, strict=True):
        if show_misses and rank < 1:
            print(f"    {row['query']}: {found[:2]}")


def entailment(half: str, misses: bool) -> None:
    with QUERIES.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[half == "scored" :: 2]
    with temporary_project() as project:
        records = [{"id": text, "text": text} for text in dict.fromkeys(s for row in rows for s in sentences_of(row))]
        project.add(write_records(project.path.with_name("sentences.jsonl"), records))

        def search(query: str) -> list[str]:
            return [hit.document for hit in project.search(query, limit=100)]

        def entailed(query: str) -> list[str]:
            return [match.quotation.document for match in project.knowledge.entailed(query, 100)]

        def plain(query: str) -> list[str]:
            return [hit.document for hit in Searcher(project.index).run(SearchRequest(query, 100))]

        report("plain words", rows, plain, False)
        report("search, before mining", rows, search, misses)
        project.knowledge.mine()
        report("search", rows, search, False)
        report("facts entails", rows, entailed, misses)


if __name__ == "__main__":
    main(__doc__, entailment, misses={"action": "store_true", "help": "show each query whose match is not first"})
