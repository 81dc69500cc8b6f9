"""Answers questions with Haystack, the pipeline that a person would build in place of Askwell.

    python haystack_peer.py QUESTIONS.jsonl CORPUS.jsonl[.gz]... > ANSWERS.jsonl

Stemmed BM25 with titles finds 20 paragraphs, Askwell's reranker keeps 3, and Askwell's large reader reads them.
It needs PyTorch's CPU build, so it runs in an environment of its own and imports nothing from this repository:

    pip install torch==2.13.0 haystack-ai transformers-haystack sentence-transformers-haystack bm25s PyStemmer
"""

import gzip
import json
import sys
import time
from collections.abc import Callable

import bm25s
import Stemmer
from haystack import Document
from haystack_integrations.components.rankers.sentence_transformers import SentenceTransformersSimilarityRanker
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader


def read_lines(path: str) -> list[dict]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def retriever(paragraphs: list[Document]) -> Callable[[str], list[Document]]:
    stemmer = Stemmer.Stemmer("english")

    def terms(texts: list[str]) -> list[list[str]]:
        return bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)

    index = bm25s.BM25(k1=0.9, b=0.4)
    index.index(terms([f"{p.meta['title']} {p.content}" for p in paragraphs]), show_progress=False)
    ranker = SentenceTransformersSimilarityRanker(
        model="cross-encoder/ms-marco-MiniLM-L6-v2", top_k=3, meta_fields_to_embed=["title"]
    )
    ranker.warm_up()

    def retrieve(question: str) -> list[Document]:
        found, _ = index.retrieve(terms([question]), k=20, show_progress=False)
        return ranker.run(query=question, documents=[paragraphs[i] for i in found[0]])["documents"]

    return retrieve


def main(questions: str, *corpora: str) -> None:
    paragraphs = [
        Document(content=paragraph, meta={"title": document["title"]})
        for corpus in corpora
        for document in read_lines(corpus)
        for paragraph in document["text"].split("\n\n")
    ]
    retrieve = retriever(paragraphs)
    reader = TransformersExtractiveReader("deepset/roberta-base-squad2", top_k=5, no_answer=False)
    reader.warm_up()
    for row in read_lines(questions):
        start = time.perf_counter()
        answers = reader.run(row["question"], retrieve(row["question"]))["answers"]
        elapsed_ms = (time.perf_counter() - start) * 1000
        ranked = [{"text": answer.data, "confidence": answer.score} for answer in answers]
        print(json.dumps({"id": row["id"], "answers": ranked, "elapsed_ms": elapsed_ms}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
