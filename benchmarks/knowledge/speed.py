"""The cost of mining an annotated project, and then of using its graph.

    python -m benchmarks.knowledge_mining wiki.askwell --questions DATA/qa/wiki-test-questions.jsonl

The project is mined in place, unless it is mined already. The times of the calls are CPU times.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from askwell import Project
from benchmarks.knowledge_commands import askwell

QUESTIONS = 200
NAMES = ["Nikola Tesla", "Martin Luther", "Warsaw", "United States", "Genghis Khan"]
CONNECTIONS = ["Tesla, Morgan", "Luther, Warsaw", "NASA, Harvard", "Genghis Khan, China", "Tesla, Edison, Westinghouse"]
PATTERNS = ["?x is-a physicist; ?x born-in ?y", "?x located-in Poland", "?x born-in ?y; ?y located-in ?z"]
DESCRIPTIONS = ["animal that has no brain", "king who had no sons", "metal that does not rust", "city without walls"]


def report(work: str, call: Callable[..., object], inputs: Iterable[object]) -> None:
    times = []
    for one in inputs:
        began = time.process_time()
        call(one)
        times.append(1000 * (time.process_time() - began))
    print(f"{work}: median {statistics.median(times):.1f} ms, slowest {max(times):.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--questions", type=Path, required=True)
    arguments = parser.parse_args()
    print(f"mining: {askwell(arguments.project, 'facts', 'mine')}", flush=True)
    with Project(arguments.project) as project, arguments.questions.open(encoding="utf-8") as lines:
        knowledge, questions = project.knowledge, [json.loads(line)["question"] for line in lines]
        analyses = [project.analyze(question) for question in questions[:: len(questions) // QUESTIONS]]
        report("the facts that answer a question", knowledge.answers_to, analyses)
        report("finding entities", knowledge.browse.entities, ["", *NAMES])
        report("showing an entity", knowledge.browse.entity, NAMES)
        report("proposed facts", knowledge.browse.proposals, [None, "born in", "is a"])
        report("connections", knowledge.connect, CONNECTIONS)
        report("patterns", knowledge.match, PATTERNS)
        report("descriptions", knowledge.implied, DESCRIPTIONS)


if __name__ == "__main__":
    main()
