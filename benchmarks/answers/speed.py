"""How fast `ask` is: beside the Haystack peer, and with the mined graph.

`haystack` needs --peer to name an interpreter that can run haystack_peer.py.
"""

from pathlib import Path

import numpy as np

from askwell import Project
from benchmarks.answers.batches import TEST, ask, ask_peer, compare_times
from benchmarks.measures import milliseconds
from benchmarks.projects import annotated, copy_of_wiki
from benchmarks.runner import main
from training.answers_data import WIKI, questions
from training.questions_data import records


def haystack(data: Path, work: Path, peer: str) -> None:
    asked = records(data / "qa" / TEST)[:40]
    with annotated(data, work) as project:
        ours = ask(project, asked, work / "speed.jsonl")
    theirs = ask_peer(peer, [data / "qa" / file for file in WIKI], asked, work / "speed-peer.jsonl")
    compare_times(ours, theirs)


def graph(data: Path, work: Path) -> None:
    """The two projects take turns, so that any change in the machine's pace falls on both."""
    with annotated(data, work) as without, copy_of_wiki(data, work, work / "mined.askwell") as mined:
        mined.knowledge.mine()
        times: dict[Project, list[float]] = {without: [], mined: []}
        for project in times:
            project.warm_up()
        for number, gold in enumerate(questions(data, TEST)[:120]):
            for project in list(times)[:: 1 if number % 2 else -1]:  # The second finds WordNet's caches warm.
                times[project].extend(milliseconds(project.ask, [gold.question]))
    for measure in (np.median, np.mean):
        print(f"{measure.__name__}: {measure(times[without]):.0f} ms without, {measure(times[mined]):.0f} ms with")


if __name__ == "__main__":
    main(__doc__, haystack, graph)
