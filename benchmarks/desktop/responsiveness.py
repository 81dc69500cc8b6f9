"""On 2.5 million words: how soon the window is ready, the longest that it keeps a person waiting, and its memory."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from askwell import Project, sample
from askwell.documents.model import Document
from askwell.spans import Span
from askwell_desktop.session.document_jobs import ANNOTATING
from askwell_desktop.shell.application import favour_the_ui_thread
from askwell_desktop.shell.pages import PAGES
from askwell_desktop.widgets.marks import Mark
from benchmarks.desktop.driver import WindowDriver, wait
from benchmarks.runner import main

LAUNCHES, QUESTIONS = 7, 40
ANNOTATING_MS = 8000
LAUNCH = """
import os, sys
from askwell_desktop.main import main
from askwell_desktop.ask.question_bar import QuestionBox
QuestionBox.paintEvent = lambda *_: os._exit(0)
sys.exit(main() or 1)
"""


def seconds(*arguments: str | Path) -> float:
    """Of a new interpreter, from start to end."""
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def peak_gigabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e9


@contextmanager
def stalls(activity: str) -> Iterator[None]:
    """Print the gaps between the ticks of a 5 ms timer on the UI thread, and the process's peak memory meanwhile."""
    Path("/proc/self/clear_refs").write_text("5")  # Linux forgets the peak so far.
    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    wait(20)
    timer.stop()
    gaps = [1000 * (after - before) for before, after in pairwise(ticks)]
    print(f"| {activity} | {max(gaps):.0f} ms | {ticks[-1] - ticks[0]:.1f} s | {peak_gigabytes():.2f} GB |")


def use(driver: WindowDriver, documents: list[Path], questions: list[str]) -> None:
    window, session = driver.window, driver.window.session
    page = window.page("Ask")

    def answered() -> None:
        wait(50)
        while page.asker.is_busy:
            wait(20)

    with stalls("Loading the models"):
        driver.settle()
    with stalls("Adding, then annotating"):
        session.documents.add(documents)
        while not session.documents.is_annotating:
            wait(50)
        wait(ANNOTATING_MS)
    with stalls("Asking, while annotating"):
        for question in questions:
            page.ask(question)
            answered()
    with stalls("Correcting and retraining, while annotating"):
        for question in sample.QUESTIONS[:4]:
            page.ask(question)
            answered()
            version = session.project.models.versions.in_use
            page.reading.type.choose("ENTY:other")
            while session.project.models.versions.in_use == version:
                wait(50)
            answered()
    session.jobs.cancel(ANNOTATING)
    huge = Document("huge", "".join(f"word{number:07} " for number in range(100_000)))
    with stalls("Showing and scrolling 1,200,000 characters"):
        page.inspector.document.show_document(huge, [Mark(Span(1_199_988, 1_199_999), "answer")])
        for place in range(0, len(huge.text), 50_000):
            wait(10)
            page.inspector.document.text.overall_bar.setValue(place)
    for other in PAGES[1:]:
        with stalls(f"First visit to {other.title}"):
            window.show_page(other.title)
            driver.settle()


def responsiveness(data: Path) -> None:
    folder = data / "qa"
    documents = [*sorted(folder.glob("wiki-train.jsonl*")), folder / "wiki-dev.jsonl"]
    with (folder / "wiki-tune-questions.jsonl").open(encoding="utf-8") as lines:
        questions = [json.loads(line)["question"] for line in islice(lines, QUESTIONS)]
    favour_the_ui_thread()
    with tempfile.TemporaryDirectory() as scratch:
        with Project(Path(scratch, "small.askwell")) as project:
            project.add(sample.FOLDER, wait=False)
        with WindowDriver(project.path, settled=False) as driver:
            print("| Work | Longest stall | Watched for | Peak memory |\n|---|---|---|---|")
            use(driver, documents, questions)
            driver.window.close()
            driver.window.closing.join()
            large = Path(scratch, "large.askwell")
            adding = seconds("-m", "askwell_desktop", "-p", large, "add", "--no-wait", *documents)
            print(f"\nadd --no-wait: {adding:.1f} s")
            launches = [seconds("-c", LAUNCH, "-p", large) for _ in range(LAUNCHES)]
    print(f"Launch to a painted question box: median {statistics.median(launches):.2f} s, worst {max(launches):.2f} s")


if __name__ == "__main__":
    main(__doc__, responsiveness)
