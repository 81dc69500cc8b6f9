"""How often `ask` is right, on the test sets. Nothing here was tuned on them.

--peer names the Python of an environment that has Haystack, as tools/haystack_peer.py describes.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from askwell import Project
from askwell.answers.pipeline import Pipeline
from askwell.answers.query import Query
from askwell.answers.retrieval.sentences import sentences_of
from askwell.answers.rounds import NO_READER, WITH_READER, Round
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.spans import Span
from training.answers import trecqa
from training.answers_data import WIKI, collection, questions, work_parser
from training.questions_data import records

TEST = "wiki-test-questions.jsonl"


def ask(project: Project, asked: Path, output: Path, *options: str) -> list[dict]:
    """Through the command line, as a user would."""
    command = [sys.executable, "-m", "askwell_desktop", "-p", project.path, "ask", "--batch", asked, *options]
    return run_into(output, command)


def run_into(output: Path, command: list) -> list[dict]:
    output.write_bytes(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return records(output)


def ask_peer(arguments: argparse.Namespace, asked: Path, output: Path, files: tuple[str, ...]) -> list[dict]:
    script, corpora = arguments.data.parent / "tools" / "haystack_peer.py", [arguments.data / "qa" / f for f in files]
    return run_into(output, [arguments.peer, script, "tuned", asked, *corpora])


def score(arguments: argparse.Namespace, asked: Path, output: Path) -> dict:
    scorer = arguments.data.parent / "tools" / "score_answers.py"
    return json.loads(subprocess.check_output([sys.executable, scorer, asked, output]))


def sample(arguments: argparse.Namespace, name: str, lines: slice) -> Path:
    path = arguments.work / f"sample-{lines.stop}-{lines.step}-{name}"
    path.write_text("".join(json.dumps(row) + "\n" for row in records(arguments.data / "qa" / name)[lines]))
    return path


def wiki(arguments: argparse.Namespace) -> None:
    asked, output = arguments.data / "qa" / TEST, arguments.work / "wiki-test.jsonl"
    with collection(arguments) as project:
        lines = ask(project, asked, output)
    print("Askwell ", score(arguments, asked, output))
    print("Haystack", score(arguments, asked, arguments.data / "qa" / "wiki-test-haystack.jsonl"), "(not timed here)")
    pairs = zip(questions(arguments.data, TEST), lines, strict=True)
    given = [line["answered"] for gold, line in pairs if line["answers"] and gold.accepts(line["answers"][0]["text"])]
    print(f"Right answers given: {np.mean(given):.3f}")


def copy_of_collection(arguments: argparse.Namespace, name: str) -> Project:
    path = arguments.work / f"{name}.askwell"
    if not path.exists():
        collection(arguments).close()
        shutil.copy(arguments.work / "wiki.askwell", path)
    return Project(path)


def left_out(arguments: argparse.Namespace) -> None:
    articles = {gold.document for gold in questions(arguments.data, TEST)}
    with copy_of_collection(arguments, "rest") as project:
        if present := [name for name in articles if project.library.id_of(name) is not None]:
            project.remove(present)
        lines = ask(project, sample(arguments, TEST, slice(None, None, 2)), arguments.work / "left-out.jsonl")
    declined = np.mean([not line["answered"] for line in lines])
    print(f"Of {len(lines)} questions, declined with their {len(articles)} articles left out: {declined:.3f}")


def graph(arguments: argparse.Namespace) -> None:
    asked, output = arguments.data / "qa" / TEST, arguments.work / "wiki-test-graph.jsonl"
    with copy_of_collection(arguments, "mined") as project:
        project.knowledge.mine()
        ask(project, asked, output)
    print("With the graph", score(arguments, asked, output))


def graph_speed(arguments: argparse.Namespace) -> None:
    """The two projects take turns, so that any change in the machine's pace falls on both."""
    with collection(arguments) as without, copy_of_collection(arguments, "mined") as mined:
        mined.knowledge.mine()
        times: dict[Project, list[float]] = {without: [], mined: []}
        for project in times:
            project.warm_up()
        for number, gold in enumerate(questions(arguments.data, TEST)[:120]):
            for project in list(times)[:: 1 if number % 2 else -1]:  # The second finds WordNet's caches warm.
                began = time.perf_counter()
                project.ask(gold.question)
                times[project].append(1000 * (time.perf_counter() - began))
    for measure in (np.median, np.mean):
        print(f"{measure.__name__}: {measure(times[without]):.0f} ms without, {measure(times[mined]):.0f} ms with")


def speed(arguments: argparse.Namespace) -> None:
    asked = sample(arguments, TEST, slice(40))
    with collection(arguments) as project:
        ours = ask(project, asked, arguments.work / "speed.jsonl")
    theirs = ask_peer(arguments, asked, arguments.work / "speed-peer.jsonl", WIKI)
    for measure in (np.median, np.mean):
        own, peer = (measure([line["elapsed_ms"] for line in lines]) for lines in (ours, theirs))
        print(f"{measure.__name__}: Askwell {own:.0f} ms, Haystack {peer:.0f} ms, {peer / own:.1f} times as fast")


def covid(arguments: argparse.Namespace) -> None:
    asked = sample(arguments, "covid-questions.jsonl", slice(200))
    ours, theirs = arguments.work / "covid.jsonl", arguments.work / "covid-peer.jsonl"
    with collection(arguments, "covid", ("covid.jsonl",)) as project:
        ask(project, asked, ours)
    if not theirs.exists():
        ask_peer(arguments, asked, theirs, ("covid.jsonl",))
    for name, output in (("Askwell", ours), ("Haystack", theirs)):
        print(name, "token F1", score(arguments, asked, output)["token_f1"])


def inquire(project: Project, question: str, plan: tuple[Round, ...], documents: set[int] | None = None) -> Pipeline:
    sources = project.answerer.sources()
    pipeline = Pipeline(
        Query.of(project.analyze(question), sources.snapshot), project.models.ranker(), sources, documents
    )
    list(pipeline.rounds(plan))
    return pipeline


def reciprocal_rank(hits: list[bool]) -> float:
    return 1 / (hits.index(True) + 1) if any(hits) else 0


def sentences(arguments: argparse.Namespace, split: str = "test") -> None:
    project, judged = trecqa(arguments, split)
    ranks = []
    for row, correct in judged:
        if len(set(correct.values())) == 2:
            ranked = inquire(
                project, row["question"], WITH_READER, project.library.ids_within(correct)
            ).best_sentences()
            names = dict.fromkeys(sentence.excerpt.document.name for sentence in ranked)
            ranks.append(reciprocal_rank([correct[name] for name in names]))
    print(f"TrecQA clean {split}, {len(ranks)} questions: MRR {np.mean(ranks):.3f}")


def no_reader(arguments: argparse.Namespace) -> None:
    """The baseline is BM25 of each sentence of the best 20 passages, added to its passage's."""
    ours, baseline = [], []
    with collection(arguments) as project:
        for gold in questions(arguments.data, TEST):
            pipeline = inquire(project, gold.question, NO_READER)
            for ranks, ranked in ((ours, pipeline.best_sentences()), (baseline, _by_bm25(pipeline))):
                there = [one.excerpt.document.name == gold.document for one in ranked]
                holds = [one.span.overlaps(Span(gold.start, gold.start + 1)) for one in ranked]
                ranks.append(reciprocal_rank([a and b for a, b in zip(there, holds, strict=True)]))
        output = arguments.work / "no-reader.jsonl"
        ask(project, arguments.data / "qa" / TEST, output, "--no-reader")
    print(f"MRR of the answer's sentence: --no-reader {np.mean(ours):.3f}, BM25 {np.mean(baseline):.3f}")
    print(score(arguments, arguments.data / "qa" / TEST, output))


def _by_bm25(pipeline: Pipeline, k1: float = 0.9, b: float = 0.4) -> list:
    snapshot, words = pipeline.sources.snapshot, set(normal_words(pipeline.query.analysis.question)) - STOPWORDS
    passages = snapshot.passages(dict.fromkeys(words, 1), 20)
    if not passages:
        return []
    found = sentences_of(pipeline.query, passages, range(len(passages)), pipeline.sources.excerpts)
    average = np.mean([len(one.excerpt.stems[one.number]) for one in found])

    def bm25(sentence) -> float:
        stems = sentence.excerpt.stems[sentence.number]
        damping = k1 * (1 - b + b * len(stems) / average)
        own = sum(snapshot.idf(word) * (n := stems.count(stem(word))) * (k1 + 1) / (n + damping) for word in words)
        return own + sentence.features["search: score"] * passages[0].score

    return sorted(found, key=bm25, reverse=True)


PARTS = wiki, left_out, graph, graph_speed, speed, covid, sentences, no_reader


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = work_parser(__doc__)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
