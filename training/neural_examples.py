"""Writes the examples on which `fine_tune.py` trains the passage reranker and the yes-or-no judge.

A question's chunks are those that Askwell's own searches offer, so the models learn to tell apart what they will meet.
"""

import gzip
import json
import random
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from askwell import Project
from askwell.answers.query import Query
from askwell.answers.retrieval.chunks import NEIGHBOURS, Chunk, shortlist
from askwell.documents.structure.renderings import chunk_text
from askwell.language.models import neural
from askwell.spans import Span
from training import answers_data, real_data

CHUNKS = 12
WRITTEN = Path(__file__).with_name("answers_labels") / "yes_no.txt"
_YES_NO = re.compile(
    r"(?i)(^|[.,?] +)(is|are|am|was|were|do|does|did|can|could|may|must|will|would|should|has|have)\b[^.]*$"
)


def chunks_for(project: Project, question: str, documents: set[int] | None) -> list[Chunk]:
    sources = project.answerer.sources()
    query = Query.of(project.analyze(question), sources.snapshot)
    passages = sources.snapshot.passages(query.search_weights, CHUNKS, documents)
    neighbours = project.index.meanings.nearest(neural.encoder().embed([query.text])[0], NEIGHBOURS, documents)
    return shortlist(query, passages, neighbours, sources.excerpts, CHUNKS)


def real_examples(arguments: Namespace, name: str) -> Iterator[tuple[str, dict]]:
    """Questions of the ranker's share are marked as held out."""
    real, rng = real_data.collection(arguments, name), random.Random(0)
    for held_out, questions in ((False, real.share(neural=True)), (True, real.share(neural=False)[:700])):
        for question in questions:
            chunks = chunks_for(real.project, question["question"], real.documents(question))
            documents = [chunk.excerpt.document for chunk in chunks]
            right = [
                real_data.answers_it(arguments.data, question, document.name, chunk.span.of(document.text))
                for chunk, document in zip(chunks, documents, strict=True)
            ]
            common = {"set": name, "held_out": held_out, "question": question["question"]}
            is_unanswerable = question["kind"] == "unanswerable"
            if not chunks or (question["kind"] == "yes-no" and not question["evidence"]):
                continue
            if any(right) or is_unanswerable or held_out:
                texts = [chunk.text for chunk in chunks]
                yield "reranker", common | {"texts": texts, "right": right, "answerable": not is_unanswerable}
            if question["kind"] == "yes-no" and any(right):
                best, document = chunks[right.index(True)], documents[right.index(True)]
                text = chunk_text(document, Span(0, len(document.text))) if name == "yes-no" else best.text
                yield "judge", common | {"text": text, "label": question["answers"][0]}
                if not all(right) and rng.random() < 0.15:
                    yield "judge", common | {"text": chunks[right.index(False)].text, "label": "unstated"}
            elif is_unanswerable and _YES_NO.search(question["question"]):
                yield "judge", common | {"text": chunks[0].text, "label": "unstated"}


def wiki_examples(arguments: Namespace) -> Iterator[tuple[str, dict]]:
    wiki = answers_data.collection(arguments)
    golds = answers_data.questions(arguments.data, "wiki-train-questions.jsonl.gz", shuffled=True)
    for number, gold in enumerate(golds[: arguments.questions]):
        chunks = chunks_for(wiki, gold.question, None)
        right = [
            one.excerpt.document.name == gold.document and one.span.start <= gold.start < one.span.end for one in chunks
        ]
        if any(right):
            common = {"set": "wiki", "held_out": number < 300, "question": gold.question, "answerable": True}
            yield "reranker", common | {"texts": [chunk.text for chunk in chunks], "right": right}


def written_examples() -> Iterator[tuple[str, dict]]:
    for number, block in enumerate(WRITTEN.read_text(encoding="utf-8").strip().split("\n\n")):
        (_, text), *questions = (line.split(": ", 1) for line in block.strip().split("\n"))
        for label, question in questions:
            yield (
                "judge",
                {"set": "written", "held_out": number % 8 == 0, "question": question, "text": text, "label": label},
            )


def write(folder: Path, name: str, examples: Iterable[tuple[str, dict]]) -> None:
    found = list(examples)
    for model in {model for model, _ in found}:
        with gzip.open(folder / f"{model}-{name}.jsonl.gz", "wt", encoding="utf-8") as file:
            file.writelines(json.dumps(example) + "\n" for own, example in found if own == model)


def main() -> None:
    sets = ["wiki", "written", *(name for name in real_data.NEURAL_SHARES if name != "finance-tables")]
    parser = answers_data.work_parser(__doc__)
    parser.add_argument("--questions", type=int, default=6000, help="how many of wiki-train to use")
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    arguments = parser.parse_args()
    (folder := arguments.work / "examples").mkdir(parents=True, exist_ok=True)
    for name in arguments.sets:
        own = wiki_examples(arguments) if name == "wiki" else written_examples() if name == "written" else None
        write(folder, name, own or real_examples(arguments, name))


if __name__ == "__main__":
    main()
