"""Kill a labelling process at 200 random moments, and look for each label it had confirmed.

python -m benchmarks.labelling_kills
"""

import itertools
import multiprocessing
import random
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from askwell import Project
from askwell.labels.model import Label
from askwell.questions.analysis import Correction
from askwell.spans import Span

KILLS = 200
SAID = Correction(Span(0, 3), "HUM:ind")


def label(path: Path, round: int, confirmations: Connection) -> None:
    """Make the call that the Label page makes, and confirm when it returns, as the page does by moving on."""
    with Project(path) as project:
        for number in itertools.count():
            question = f"Who is number {number} of round {round}?"
            project.labels.save(question, Label(SAID))
            confirmations.send(question)


def main(path: Path) -> None:
    chance, confirmed, lost = random.Random(0), [], set()
    for round in range(KILLS):
        receiver, sender = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.Process(target=label, args=(path, round, sender))
        process.start()
        sender.close()
        fresh = [receiver.recv()]
        time.sleep(chance.uniform(0, 0.05))
        process.kill()
        process.join()
        with receiver, suppress(EOFError):
            while True:
                fresh.append(receiver.recv())
        with Project(path) as project:
            lost |= {question for question in fresh if project.labels.correction(question) != SAID}
        confirmed += fresh
    with Project(path) as project:
        lost |= {question for question in confirmed if project.labels.correction(question) != SAID}
        (integrity,), steps = project.store.rows("PRAGMA integrity_check")[0], project.labels.journal.steps(-1)
        print(f"{KILLS} kills, {len(confirmed):,} labels confirmed, {len(lost)} lost; integrity {integrity}")
        print(f"{len(project.labels):,} labels saved, {len(steps):,} steps to undo")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "killed.askwell")
