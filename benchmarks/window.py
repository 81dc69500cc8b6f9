"""How soon the window is ready to type in, and the longest that it ever keeps a person waiting.

xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/window.py --data ../shared/data
"""

import argparse
import json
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
from screenshots import Studio, wait

from askwell import Project, sample
from askwell.documents.model import Document
from askwell.spans import Span
from askwell_desktop.application import favour_the_ui_thread
from askwell_desktop.pages import PAGES
from askwell_desktop.session import ANNOTATING
from askwell_desktop.widgets.marks import Mark

LAUNCHES, QUESTIONS = 7, 15
ANNOTATING_MS = 8000
LAUNCH = """
import os, sys
from askwell_desktop.main import main
from askwell_desktop.ask.question_bar import QuestionBox
QuestionBox.paintEvent = lambda *_: os._exit(0)
sys.exit(main() or 1)
"""


def launch_seconds(project: Path) -> float:
    """From starting the interpreter to the first paint of the question box."""
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", LAUNCH, "-p", project], check=True)
    return time.perf_counter() - started


@contextmanager
def stalls(activity: str) -> Iterator[None]:
    """Print the gaps between the ticks of a 5 ms timer on the UI thread."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    wait(20)
    timer.stop()
    gaps = [1000 * (after - before) for before, after in pairwise(ticks)]
    print(f"| {activity} | {max(gaps):.0f} ms | {sum(gap > 100 for gap in gaps)} | {ticks[-1] - ticks[0]:.1f} s |")


def use(studio: Studio, data: Path) -> None:
    window, session = studio.window, studio.window.session
    page = window.page("Ask")

    def answered() -> None:
        wait(50)
        while page.asker.is_busy:
            wait(20)

    with stalls("Loading the models"):
        studio.settle()
    with stalls("Adding, then annotating"):
        window.add_documents([data / "qa" / "wiki-dev.jsonl"])
        while not any(job.key == ANNOTATING for job in session.jobs.active):
            wait(50)
        wait(ANNOTATING_MS)
    with (data / "qa" / "wiki-tune-questions.jsonl").open(encoding="utf-8") as lines:
        questions = [json.loads(line)["question"] for line in islice(lines, QUESTIONS)]
    with stalls("Asking, while annotating"):
        for question in questions:
            page.ask(question)
            answered()
    session.jobs.cancel(ANNOTATING)
    with stalls("Correcting and retraining"):
        for question in sample.QUESTIONS[:4]:
            page.ask(question)
            answered()
            page.reading.type.choose("ENTY:other")
            studio.settle()
    huge = Document("huge", "".join(f"word{number:07} " for number in range(100_000)))
    with stalls("Showing and scrolling 1,200,000 characters"):
        page.inspector.document.show_document(huge, [Mark(Span(1_199_988, 1_199_999), "answer")])
        for place in range(0, len(huge.text), 50_000):
            wait(10)
            page.inspector.document.text.overall_bar.setValue(place)
    for other in PAGES[1:]:
        with stalls(f"First visit to {other.title}"):
            window.show_page(other.title)
            studio.settle()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    favour_the_ui_thread()
    with tempfile.TemporaryDirectory() as folder:
        with Project(Path(folder) / "bench.askwell") as project:
            project.add(sample.FOLDER, wait=False)
        with Studio(project.path, settled=False) as studio:
            print("| Work | Longest stall | Stalls over 100 ms | Watched for |\n|---|---|---|---|")
            use(studio, arguments.data)
            studio.window.close()
            studio.window.closing.join()
            seconds = [launch_seconds(project.path) for _ in range(LAUNCHES)]
    print(f"\nLaunch to a painted question box: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
