"""The cost of mining the annotated Wikipedia articles, and then the CPU time of using their graph."""

import tempfile
from pathlib import Path

from askwell import Project
from benchmarks.commands import command_cost
from benchmarks.measures import milliseconds, report_times
from benchmarks.projects import copy_of_wiki
from benchmarks.runner import main
from training.questions_data import records

QUESTIONS = 200
NAMES = ["Nikola Tesla", "Martin Luther", "Warsaw", "United States", "Genghis Khan"]
CONNECTIONS = ["Tesla, Morgan", "Luther, Warsaw", "NASA, Harvard", "Genghis Khan, China", "Tesla, Edison, Westinghouse"]
PATTERNS = ["?x is-a physicist; ?x born-in ?y", "?x located-in Poland", "?x born-in ?y; ?y located-in ?z"]
DESCRIPTIONS = ["animal that has no brain", "king who had no sons", "metal that does not rust", "city without walls"]


def speed(data: Path, work: Path) -> None:
    questions = [row["question"] for row in records(data / "qa" / "wiki-test-questions.jsonl")]
    with tempfile.TemporaryDirectory(dir=work) as folder:
        with copy_of_wiki(data, work, path := Path(folder, "mined.askwell")) as project:
            project.search("warm up")  # The copy's index is built now, and not counted as mining.
        print(f"mining: {command_cost(path, 'facts', 'mine')}", flush=True)
        with Project(path) as project:
            time_calls(project, questions[:: len(questions) // QUESTIONS])


def time_calls(project: Project, questions: list[str]) -> None:
    knowledge = project.knowledge
    for label, call, inputs in [
        ("the facts that answer a question", knowledge.answers_to, list(map(project.analyze, questions))),
        ("finding entities", knowledge.browse.entities, ["", *NAMES]),
        ("showing an entity", knowledge.browse.entity, NAMES),
        ("proposed facts", knowledge.browse.proposals, [None, "born in", "is a"]),
        ("connections", knowledge.connect, CONNECTIONS),
        ("patterns", knowledge.match, PATTERNS),
        ("descriptions", knowledge.implied, DESCRIPTIONS),
    ]:
        report_times(label, milliseconds(call, inputs, cpu=True))


if __name__ == "__main__":
    main(__doc__, speed)
