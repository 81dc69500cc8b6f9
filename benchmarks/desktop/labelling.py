"""Labelling through the real window: how many keys a question takes, and how soon the next question shows.

xvfb-run -a python -m benchmarks.labelling_window keys --data DATA
xvfb-run -a python -m benchmarks.labelling_window delay --data DATA
"""

import argparse
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from askwell import Project
from askwell.documents.tables.rows import read_rows
from askwell.questions.analysis import Correction
from askwell.questions.syntax.parsing import places_of
from askwell_desktop.label.editors.span_and_type import FOLLOWING, SpanTypeEditor
from askwell_desktop.label.workbench import Workbench
from askwell_desktop.shell.application import favour_the_ui_thread
from benchmarks.labelling_learning import gold
from benchmarks.screenshots import Studio, wait

Key, Modifier = Qt.Key, Qt.KeyboardModifier
Press = tuple[Key | str, Modifier]
PLAIN = Modifier.NoModifier
MOVES = {
    (key, modifier): (by * start, by * end)
    for key, by in {Key.Key_Left: -1, Key.Key_Right: 1}.items()
    for modifier, (start, end) in {
        PLAIN: (1, 1),
        Modifier.ShiftModifier: (0, 1),
        Modifier.ControlModifier: (1, 0),
    }.items()
}
POOL, TIMED, SECONDS_A_QUESTION = 50_000, 50, 1.0


def corrections(editor: SpanTypeEditor, wanted: Correction) -> Iterator[Press]:
    """The keys of a person who knows the right label and sees the screen, each chosen after the last is pressed."""
    tokens = editor.task.suggested.tokens
    start, goal = (places_of(tokens, span) for span in (editor.informer, wanted.informer))
    paths, frontier = {start: []}, deque([start])
    while goal not in paths:
        here = frontier.popleft()
        for press, (first, last) in MOVES.items():
            there = range(here.start + first, here.stop + last)
            if there and there.start >= 0 and there.stop <= len(tokens) and there not in paths:
                paths[there] = [*paths[here], press]
                frontier.append(there)
    yield from paths[goal]
    letters = iter(editor.types[wanted.answer_type].name)
    while editor.code != wanted.answer_type:
        place = editor.rows.values.index(wanted.answer_type)
        yield str(place + 1) if place < 9 else next(letters), PLAIN


def accept(workbench: Workbench) -> float:
    """The milliseconds from Enter until the label is on disk and the next question is painted."""
    before, began = workbench.feed.current, time.perf_counter()
    QTest.keyClick(workbench.stage, Key.Key_Return)
    while workbench.feed.current is before or (workbench.feed.current is None and workbench.feed.is_loading):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    workbench.repaint()
    return (time.perf_counter() - began) * 1000


def count_keys(workbench: Workbench, labels: dict[str, Correction]) -> None:
    keys, modifiers, exact = [], 0, 0
    while task := workbench.feed.current:
        keys.append(1)
        for key, modifier in corrections(workbench.reading, labels[task.question]):
            QTest.keyClick(workbench.stage, key, modifier)
            while any(job.key == FOLLOWING for job in workbench.session.jobs.active):
                wait(1)
            keys[-1] += 1
            modifiers += modifier != PLAIN
        accept(workbench)
        exact += workbench.project.labels.correction(task.question) == labels[task.question]
    print(f"{np.mean(keys):.2f} keys a question; {(sum(keys) + modifiers) / len(keys):.2f} counting Shift and Ctrl")
    print(f"{keys.count(1)} of {len(keys)} took one key; {exact} were saved exactly as the data has them")


def time_keys(workbench: Workbench) -> None:
    """Retraining and picking go on in the background, as they do for a person."""
    delays = []
    for _ in range(TIMED):
        delays.append(accept(workbench))
        wait(round(SECONDS_A_QUESTION * 1000))
    median, most = np.percentile(delays, [50, 95])
    print(f"Key to next question: median {median:.0f} ms, 95th percentile {most:.0f} ms, worst {max(delays):.0f} ms")


def main(what: str, data: Path, path: Path) -> None:
    labels = gold(data / "questions" / "uiuc-test.jsonl")
    questions = list(labels)
    if what == "delay":
        rows = read_rows(data / "qa" / "wiki-train-questions.jsonl.gz")
        questions = list(dict.fromkeys(row["question"].strip() for row in rows))[:POOL]
    with Project(path) as project:
        project.exchange.import_text("\n".join(questions), format="text")
    favour_the_ui_thread()
    with Studio(path) as studio:
        workbench = studio.window.show_page("Label").workbench
        workbench.choose_mode("order" if what == "keys" else "learn")
        studio.settle()
        count_keys(workbench, labels) if what == "keys" else time_keys(workbench)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["keys", "delay"])
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(given.what, given.data, Path(folder) / "window.askwell")
