"""How often `ask` is right, on the test sets. Nothing here was tuned on them.

The peer's answers are read from the data folder or the work folder. Where they are in neither, --peer must name an
interpreter that can run haystack_peer.py.
"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from askwell import Project
from askwell.answers.constraints.scope import Scope
from askwell.answers.pipeline import Pipeline
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import sentences_of
from askwell.answers.rounds import NO_READER, WITH_READER, Round
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.spans import Span
from benchmarks.answers.batches import TEST, ask, ask_peer
from benchmarks.answers.scoring import score
from benchmarks.measures import reciprocal_rank
from benchmarks.projects import annotated, copy_of_wiki
from benchmarks.runner import main
from training.answers_cases import trecqa
from training.answers_data import WIKI, questions
from training.questions_data import records


def wiki(data: Path, work: Path, peer: str) -> None:
    asked = records(data / "qa" / TEST)
    with annotated(data, work) as project:
        lines = ask(project, asked, work / "wiki-test.jsonl")
    print("Askwell ", score(asked, lines))
    pairs = zip(questions(data, TEST), lines, strict=True)
    given = [line["answered"] for gold, line in pairs if line["answers"] and gold.accepts(line["answers"][0]["text"])]
    print(f"Right answers given: {np.mean(given):.3f}")
    print("Haystack", score(asked, peer_answers(data, work, peer, "wiki-test", WIKI, asked)), "(not timed here)")


def covid(data: Path, work: Path, peer: str) -> None:
    # Its answers are often whole sentences, but on wiki-tune nothing was gained by preferring longer cuts of an answer,
    # or the cut with the best expected F1.
    asked, files = records(data / "qa" / "covid-questions.jsonl")[:200], ("covid.jsonl",)
    with annotated(data, work, "covid", files) as project:
        print("Askwell token F1", score(asked, ask(project, asked, work / "covid.jsonl"))["token_f1"])
    print("Haystack token F1", score(asked, peer_answers(data, work, peer, "covid", files, asked))["token_f1"])


def peer_answers(data: Path, work: Path, peer: str, name: str, files: tuple[str, ...], asked: list[dict]) -> list[dict]:
    """The peer is slow, so it is asked only once."""
    file = f"{name}-haystack.jsonl"
    for kept in (data / "qa" / file, work / file):
        if kept.exists():
            return records(kept)
    return ask_peer(peer, [data / "qa" / one for one in files], asked, work / file)


def left_out(data: Path, work: Path) -> None:
    articles = {gold.document for gold in questions(data, TEST)}
    with copy_of_wiki(data, work, work / "rest.askwell") as project:
        if present := [name for name in articles if project.library.id_of(name) is not None]:
            project.remove(present)
        lines = ask(project, records(data / "qa" / TEST)[::2], work / "left-out.jsonl")
    declined = np.mean([not line["answered"] for line in lines])
    print(f"Of {len(lines)} questions, declined with their {len(articles)} articles left out: {declined:.3f}")


def graph(data: Path, work: Path) -> None:
    asked = records(data / "qa" / TEST)
    with copy_of_wiki(data, work, work / "mined.askwell") as project:
        project.knowledge.mine()
        print("With the graph", score(asked, ask(project, asked, work / "wiki-test-graph.jsonl")))


def run_rounds(project: Project, question: str, plan: tuple[Round, ...], documents: set[int] | None = None) -> Pipeline:
    sources = project.answerer.sources()
    query = Query.of(project.analyze(question), sources.snapshot)
    pipeline = Pipeline(query, project.models.ranker(), sources, Scope.of(query, sources.snapshot, documents))
    list(pipeline.rounds(plan))
    return pipeline


def sentences(data: Path, work: Path) -> None:
    project, judged = trecqa(Namespace(data=data, work=work), "test")
    ranks = []
    for row, correct in judged:
        if len(set(correct.values())) == 2:
            pipeline = run_rounds(project, row["question"], WITH_READER, project.library.ids_within(correct))
            names = dict.fromkeys(sentence.excerpt.document.name for sentence in pipeline.best_sentences())
            ranks.append(reciprocal_rank(correct[name] for name in names))
    print(f"TrecQA clean test, {len(ranks)} questions: MRR {np.mean(ranks):.3f}")


def no_reader(data: Path, work: Path) -> None:
    """The baseline is BM25 of each sentence of the best 20 passages, added to its passage's."""
    ours, baseline = [], []
    with annotated(data, work) as project:
        for gold in questions(data, TEST):
            pipeline = run_rounds(project, gold.question, NO_READER)
            for ranks, ranked in ((ours, pipeline.best_sentences()), (baseline, _by_bm25(pipeline))):
                there = [one.excerpt.document.name == gold.document for one in ranked]
                holds = [one.span.overlaps(Span(gold.start, gold.start + 1)) for one in ranked]
                ranks.append(reciprocal_rank([a and b for a, b in zip(there, holds, strict=True)]))
        asked = records(data / "qa" / TEST)
        lines = ask(project, asked, work / "no-reader.jsonl", "--no-reader")
    print(f"MRR of the answer's sentence: --no-reader {np.mean(ours):.3f}, BM25 {np.mean(baseline):.3f}")
    print(score(asked, lines))


def _by_bm25(pipeline: Pipeline, k1: float = 0.9, b: float = 0.4) -> list:
    snapshot, words = pipeline.sources.snapshot, set(normal_words(pipeline.query.analysis.question)) - STOPWORDS
    passages = snapshot.passages(dict.fromkeys(words, 1), 20)
    if not passages:
        return []
    excerpts = {pipeline.sources.excerpts.get(*one[:3]): one.score for one in passages}
    found = [one for excerpt in excerpts for one in sentences_of(pipeline.query, excerpt, {}, []) if one.is_near]
    average = np.mean([len(one.excerpt.stems[one.number]) for one in found])

    def bm25(sentence) -> float:
        stems = sentence.excerpt.stems[sentence.number]
        damping = k1 * (1 - b + b * len(stems) / average)
        own = sum(snapshot.idf(word) * (n := stems.count(stem(word))) * (k1 + 1) / (n + damping) for word in words)
        return own + excerpts[sentence.excerpt]

    return sorted(found, key=bm25, reverse=True)


if __name__ == "__main__":
    main(__doc__, wiki, covid, left_out, graph, sentences, no_reader)
