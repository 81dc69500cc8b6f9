"""Labelling through the real window: how many keys a question takes, and how soon the next question shows."""

import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from askwell import Project
from askwell.questions.analysis import Correction
from askwell.questions.syntax.parsing import places_of
from askwell_desktop.label.editors.span_and_type import FOLLOWING, SpanTypeEditor
from askwell_desktop.label.workbench import Workbench
from askwell_desktop.shell.application import favour_the_ui_thread
from benchmarks.desktop.driver import WindowDriver, wait
from benchmarks.labels.active_learning import gold
from benchmarks.measures import report_times
from benchmarks.runner import main
from training.questions_data import records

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
    presses, modifiers, exact = [], 0, 0
    while task := workbench.feed.current:
        presses.append(1)
        for key, modifier in corrections(workbench.reading, labels[task.question]):
            QTest.keyClick(workbench.stage, key, modifier)
            while any(job.key == FOLLOWING for job in workbench.session.jobs.active):
                wait(1)
            presses[-1] += 1
            modifiers += modifier != PLAIN
        accept(workbench)
        exact += workbench.project.labels.correction(task.question) == labels[task.question]
    with_modifiers = (sum(presses) + modifiers) / len(presses)
    print(f"{np.mean(presses):.2f} keys a question; {with_modifiers:.2f} counting Shift and Ctrl")
    print(f"{presses.count(1)} of {len(presses)} took one key; {exact} were saved exactly as the data has them")


def time_keys(workbench: Workbench) -> None:
    """Retraining and picking go on in the background, as they do for a person."""
    delays = []
    for _ in range(TIMED):
        delays.append(accept(workbench))
        wait(round(SECONDS_A_QUESTION * 1000))
    report_times("Key to next question", delays)


@contextmanager
def label_page(questions: list[str], mode: str) -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory() as folder:
        with Project(Path(folder, "window.askwell")) as project:
            project.exchange.import_text("\n".join(questions), format="text")
        favour_the_ui_thread()
        with WindowDriver(project.path) as driver:
            workbench = driver.window.show_page("Label").workbench
            workbench.choose_mode(mode)
            driver.settle()
            yield workbench


def keys(data: Path) -> None:
    labels = gold(data / "questions" / "uiuc-test.jsonl")
    with label_page(list(labels), "order") as workbench:
        count_keys(workbench, labels)


def delay(data: Path) -> None:
    rows = records(data / "qa" / "wiki-train-questions.jsonl.gz")
    with label_page(list(dict.fromkeys(row["question"].strip() for row in rows))[:POOL], "learn") as workbench:
        time_keys(workbench)


if __name__ == "__main__":
    main(__doc__, keys, delay)
