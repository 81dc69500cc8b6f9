"""Times of the labels without a window: a correction's effect, and a project of 100,000 labels."""

import gc
import itertools
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from askwell import Project
from askwell.labels.exchange import format_detection
from askwell.labels.storage.table import LabelFilter
from askwell.questions.analysis import Correction
from askwell.spans import Span
from benchmarks.projects import temporary_project, write_records
from benchmarks.runner import main

ROWS = 100_000


def timed(name: str, work: Callable[[], object]) -> None:
    began = time.process_time()
    work()
    print(f"{name}: {(time.process_time() - began) * 1000:,.0f} ms of CPU", flush=True)


def correction(data: Path) -> None:
    with temporary_project() as project:
        project.exchange.import_file(data / "questions" / "uiuc-train.jsonl")
        timed(f"First training, with {len(project.labels):,} labels saved", project.train)
        gc.freeze()  # As the window does once the models are loaded.
        correct(project, "Correction to effect", ["zor", "quib", "flom", "drax", "plin"])
        with Project(project.path) as reopened:
            correct(reopened, "The same after reopening the project", ["snar", "glim"])


def correct(project: Project, name: str, beginnings: list[str]) -> None:
    """From saving a label to the new reading of a similar question, with the new version checked and saved."""
    words, times, moved = [first + last for first in beginnings for last in ("blat", "nar", "wick", "tog")], [], 0
    for word, code in zip(words, itertools.cycle(["ENTY:instru", "ENTY:food", "ENTY:veh", "ENTY:plant", "HUM:gr"])):
        similar = f"Which {word} did the captain mention?"
        before = dict(project.analyze(similar).type_probabilities)[code]
        began = time.perf_counter()
        project.labels.correct(f"Which {word} did the farmer sell?", Correction(Span(6, 6 + len(word)), code))
        project.train()
        after = dict(project.analyze(similar).type_probabilities)[code]
        times.append((time.perf_counter() - began) * 1000)
        moved += after > before
    print(f"{name}: median {median(times):.0f} ms, worst {max(times):.0f} ms; {moved} of {len(words)} moved")


def table(data: Path) -> None:
    records = format_detection.read(data / "questions" / "uiuc-train.jsonl").records
    rows = (
        {"id": number, "question": f"{record.question} {number}", "answer_type": record.said.answer_type}
        for number, record in zip(range(ROWS), itertools.cycle(records))
    )
    with temporary_project() as project:
        time_table(project, write_records(project.path.with_name("many.jsonl"), rows))


def time_table(project: Project, source: Path) -> None:
    timed(f"Import {ROWS:,} labels", partial(project.exchange.import_file, source))
    for name, filter in {
        "all": LabelFilter(),
        "search": LabelFilter(text="capital"),
        "by type": LabelFilter(types=["LOC"]),
    }.items():
        timed(
            f"List {name}",
            lambda filter=filter: project.table.entries(project.table.ids(filter, newest_first=True)[:100]),
        )
    ids = project.table.ids(LabelFilter(types=["LOC"]))
    timed(f"Relabel {len(ids):,}", partial(project.table.relabel, ids, "LOC:other"))
    timed("Undo that", project.labels.undo)
    timed("Export as JSON Lines", partial(project.exchange.export, source))


if __name__ == "__main__":
    main(__doc__, correction, table)
