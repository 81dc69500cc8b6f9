"""Kill Askwell at random moments, or fill its disk, while it works and saves labels; then look at what is left.

The FOLDER of --full-disk is filled up, so it must be a small file system of its own:

    mount -t tmpfs -o size=32m tmpfs FOLDER
"""

import json
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest import mock

from sqlite_utils import Database, Migrations

from askwell import AskwellError, Correction, Project, Span
from askwell.labels.model import Label
from askwell.store import database
from benchmarks.runner import main

SAID = Correction(Span(0, 3), "HUM:ind")
QUERIES = ("sailed to Lisbon", "captain born ships", "#combine(#1(born in) Oslo)", "#combine[sentence](Holt founded)")
PEOPLE = [f"{first} {last}" for first in ("Mira", "Anders", "Lucia", "Tomas") for last in ("Holt", "Berg", "Costa")]
CITIES = ["Lisbon", "Oslo", "Genoa", "Bristol", "Cadiz", "Bergen"]
DEEDS = ("was born in {} in {}.", "sailed to {} in {} with three ships.", "founded a school in {} in {}.")
FORKS = multiprocessing.get_context("forkserver")
SMALL_DISK = 500_000_000
FINISHED, STARTED = "finished", "started"

upgrade = Migrations("upgrade")


@upgrade()
def rewrite_the_labels(db: Database) -> None:
    """Made for this test, and as drastic as any change of format could be."""
    for table in ("labels", "step_changes"):
        db[table].add_column("unused", str)
        db[table].transform(drop=["unused"])


def removed(files: Path) -> list[Path]:
    return [files / "old", files / "records.jsonl"]


WORK: dict[str, Callable[[Project, Path], object]] = {
    "adding": lambda project, files: project.add(files),
    "removing": lambda project, files: project.remove(removed(files)),
    "training": lambda project, files: project.train(),
    "mining": lambda project, files: project.knowledge.mine(),
    "migrating": lambda project, files: Project(project.path.with_name("new.askwell")).close(),
}


def prepare(path: Path, files: Path) -> None:
    """A project with labels and facts, whose watched folder has since gained, lost and changed files."""
    chance = random.Random(0)

    def text() -> str:
        deeds = (deed.format(chance.choice(CITIES), chance.randrange(1700, 1900)) for deed in DEEDS)
        return " ".join(f"Captain {chance.choice(PEOPLE)} {deed}" for deed in deeds)

    def write(folder: str, number: int) -> None:
        (files / folder).mkdir(parents=True, exist_ok=True)
        for name in range(number):
            (files / folder / f"{name}.txt").write_text(text(), encoding="utf-8")
        records = (json.dumps({"id": f"log {id}", "text": text()}) for id in range(number // 4))
        (files / "records.jsonl").write_text("\n".join(records), encoding="utf-8")

    write("old", 40)
    write("deleted", 20)
    with Project(path) as project:
        project.add(files)
        project.labels.save_many([(f"Who was captain number {n}?", Label(SAID)) for n in range(100)], "Label")
        project.knowledge.curate.judge("Mira Holt", "place of birth", "Oslo", True)
    shutil.rmtree(files / "deleted")
    write("old", 10)
    write("new", 40)


def as_version_for(work: str) -> AbstractContextManager[object]:
    newer = (*database.MIGRATION_SETS, upgrade)
    return mock.patch.object(database, "MIGRATION_SETS", newer) if work == "migrating" else nullcontext()


def victim(work: str, path: Path, files: Path, told: Connection) -> None:
    """Do the work while another thread labels, as the window does, and tell of each label once it is saved."""
    done = threading.Event()

    def label(project: Project) -> None:
        for number in count():
            with suppress(AskwellError):
                project.labels.save(f"Who is number {number}?", Label(SAID))
                told.send([f"Who is number {number}?"])
            if done.wait(0.03 * (1 + number)):
                return

    told.send(STARTED)
    try:
        with as_version_for(work), Project(path) as project:
            (labelling := threading.Thread(target=label, args=[project])).start()
            try:
                WORK[work](project, files)
            finally:
                done.set()
                labelling.join()
        told.send(FINISHED)
    except Exception as error:
        told.send(f"{type(error).__name__}: {error}")


def run(work: str, path: Path, files: Path, seconds: float | None = None) -> tuple[list[str], str, float]:
    """The labels that were confirmed, how the work ended, and how long it went on. It is killed after `seconds`."""
    receiver, sender = FORKS.Pipe(duplex=False)
    process = FORKS.Process(target=victim, args=(work, path, files, sender))
    process.start()
    sender.close()
    assert receiver.recv() == STARTED
    began = time.monotonic()
    process.join(seconds)
    took = time.monotonic() - began
    process.kill()
    process.join()
    labels, ending = [], "killed"
    with receiver, suppress(EOFError):
        while isinstance(message := receiver.recv(), list):
            labels += message
        ending = message
    return labels, ending, took


def results(project: Project) -> list[Any]:
    found = (project.search(query, limit=1000, words_only=True) for query in QUERIES)
    return [sorted((hit.document, hit.begin, hit.end, round(hit.score, 6)) for hit in hits) for hits in found]


def outcome(work: str, path: Path) -> Any:
    """What the work comes to, when it is let finish."""
    with as_version_for(work), Project(path) as project:
        return results(project), [
            project.store.rows(query)
            for query in (
                "SELECT name, digest, parse FROM documents LEFT JOIN annotations ON document = id ORDER BY name, start",
                "SELECT path, state FROM files ORDER BY path",
                "SELECT origin, count(*) FROM claims GROUP BY origin",
                "SELECT count(*) FROM mentions",
                "SELECT count(*) > 0 FROM model_versions",
            )
        ]


def faults(work: str, path: Path, files: Path, confirmed: list[str], expected: Any) -> Iterator[str]:
    with as_version_for(work), Project(path) as project, tempfile.TemporaryDirectory() as folder:
        saved = dict(project.labels.labelled() + project.labels.labelled("check"))
        if len(saved) < 100 + len(confirmed) or any(saved.get(question) != SAID for question in confirmed):
            yield "a label was lost"
        with Project(Path(folder) / "fresh.askwell") as fresh:
            with fresh.store.transaction() as db:
                db["folders"].insert_all({"path": folder, "watched": True} for folder in project.folders())
                for id in project.library.ids():
                    fresh.library.put(project.library.load(id))
            if results(project) != results(fresh):
                yield "search differs from a fresh build's"
        yield from (fault.what for fault in project.check())
        left = {file.path for file in project.files()}
        if any(summary.path not in left for summary in project.library.summaries()):
            yield "a document is of no listed file"
        if work == "removing":  # Naming what is already gone would be an error.
            project.remove([name for name in removed(files) if any(Path(path).is_relative_to(name) for path in left)])
    if work != "removing" and (ending := run(work, path, files)[1]) != FINISHED:
        yield f"the work could not be done again: {ending}"
    if outcome(work, path) != expected:
        yield "doing the work again came to something else"


def copied(start: Path, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return shutil.copytree(start.parent, folder) / start.name


def fill(disk: Path, leaving: int) -> Path:
    ballast = disk / "ballast"
    ballast.write_bytes(bytes(max(0, shutil.disk_usage(disk).free - leaving)))
    return ballast


def trial(work: str, times: int, start: Path, files: Path, disk: Path | None) -> int:
    """Interrupt one kind of work so many times, print what came of it, and say how many faults there were."""
    chance, place = random.Random(work), (disk or files.parent) / "victim"
    _, ending, usual = run(work, path := copied(start, place), files)
    assert ending == FINISHED, ending
    expected, found, labels, cuts = outcome(work, path), Counter[str](), 0, 0
    room = 4_000_000.0
    while cuts < times:
        path = copied(start, place)
        if disk:
            ballast = fill(disk, leaving := round(chance.uniform(0, room)))
            confirmed, ending, _ = run(work, path, files)
            ballast.unlink()
            room = (room + leaving) / 2 if ending == FINISHED else room
        else:
            confirmed, ending, took = run(work, path, files, chance.uniform(0, usual))
            usual = took if ending == FINISHED else usual
        if ending == FINISHED:
            continue
        if ending != "killed" and not (
            ending.startswith("AskwellError") and ("is full" in ending or "No space" in ending)
        ):
            found[f"it ended with {ending}"] += 1
        try:
            found.update(faults(work, path, files, confirmed, expected))
        except AskwellError as error:
            found[str(error)] += 1
        cuts, labels = cuts + 1, labels + len(confirmed)
    shutil.rmtree(place)
    print(f"{work}: {cuts} {'full disks' if disk else 'kills'}, {labels:,} labels confirmed, {found.total()} faults")
    for fault, number in found.items():
        print(f"  {number} x {fault}")
    return found.total()


def kills(times: int, during: list[str], full_disk: Path | None) -> int:
    if full_disk and shutil.disk_usage(full_disk).total > SMALL_DISK:
        sys.exit(f"{full_disk} is on a disk that is too large to fill")
    os.environ["KILLED_WORK"] = " ".join(during)
    FORKS.set_forkserver_preload(["benchmarks.store.kills_preload"])
    with tempfile.TemporaryDirectory() as scratch:
        start, files = Path(scratch, "start", "killed.askwell"), Path(scratch, "files").resolve()
        (preparing := FORKS.Process(target=prepare, args=(start, files))).start()
        preparing.join()
        return sum(trial(work, times // len(during), start, files, full_disk) for work in during)


if __name__ == "__main__":
    main(
        __doc__,
        kills,
        times={"type": int, "default": 200},
        during={"nargs": "+", "choices": WORK, "default": list(WORK)},
        full_disk={"type": Path, "metavar": "FOLDER"},
    )
