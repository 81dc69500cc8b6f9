"""Uses the self-contained app as a person would, with no Python on the path and no network. Needs xdotool and openbox.

    unshare -rn xvfb-run -a python -m benchmarks.desktop.self_contained_app

The new network namespace has no route, so the kernel counts every attempt to reach anything.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import docx
import openpyxl
import pptx
from reportlab.pdfgen.canvas import Canvas

from askwell import Project, sample
from askwell.language.models import downloads
from askwell_desktop.shell.pages import PAGES
from benchmarks.runner import main

PATIENCE_SECONDS = 300
QUESTION = "Who founded the Norvik museum?"


def write_documents(folder: Path) -> int:
    """The sample, and a file for each reader that stands on a library of its own."""
    shutil.copytree(sample.FOLDER, folder)
    pdf = Canvas(str(folder / "museum.pdf"))
    pdf.drawString(72, 700, "Ingrid Halvorsen founded the Norvik museum in 1931.")
    pdf.save()
    letter, book, deck = docx.Document(), openpyxl.Workbook(), pptx.Presentation()
    letter.add_paragraph("The harbour has nine cranes.")
    letter.save(str(folder / "letter.docx"))
    for row in [("Region", 2022), ("Europe", 48)]:
        book.active.append(row)
    book.save(folder / "revenue.xlsx")
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "The ferry sails at noon."
    deck.save(str(folder / "deck.pptx"))
    (folder / "note.rtf").write_text(r"{\rtf1\ansi The lighthouse is red.}")
    (folder / "mail.eml").write_text("From: a@example.org\nSubject: Keys\n\nThe keys are in the shed.")
    (folder / "menu.txt").write_text("The café sells crème brûlée for €5.", "cp1252")
    return len(list(folder.iterdir())) + 1  # The sample's mailbox holds two mails.


def attempts() -> int:
    """Packets and connections, DNS among them, that found no route."""
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    six = dict(map(str.split, Path("/proc/net/snmp6").read_text().splitlines()))
    return int(values[names.index("OutNoRoutes")]) + int(six["Ip6OutNoRoutes"])


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, check=False).stdout.strip()


def wait_in_front(title: str) -> None:
    wait_for(lambda: title in xdotool("getactivewindow", "getwindowname"))


def enter(text: str) -> None:
    xdotool("type", "--delay", "2", text)
    xdotool("key", "Return")


@contextmanager
def step(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"| {name} | {time.perf_counter() - started:.1f} s |", flush=True)


@contextmanager
def running(command: list[str | Path], environment: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=environment, cwd="/", stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def use_the_window(app: Path, home: Path, environment: dict[str, str]) -> None:
    count, data = write_documents(home / "papers"), home / ".local/share/askwell"
    with running([app], environment) as process:
        with step("Start to the window in front"):
            wait_in_front("My documents")
        with Project(data / "default.askwell") as project:
            with step(f"Add a folder of {count} documents in 11 formats"):
                xdotool("key", "ctrl+d")
                wait_in_front("Add a folder")
                enter(str(home / "papers"))
                wait_for(lambda: len(project.library) == count)
            with step("Load the models, annotate and mine"):
                wait_for(lambda: not project.annotations.pending() and not project.knowledge.is_empty)
            with step("Type a question, to its answer"):
                enter(QUESTION)
                wait_for(project.labels.history)
            assert project.labels.history()[0].answer == "Ingrid Halvorsen"
            with step("Mark it right, correct the type, retrain"):
                xdotool("key", "Down", "r")
                wait_for(lambda: project.labels.verdicts(QUESTION))
                xdotool("key", "ctrl+t")
                enter("HUM:gr")
                wait_for(lambda: project.labels.correction(QUESTION).answer_type and project.models.versions.in_use)
        with step("Visit every page, and export"):
            numbers = {page.title: f"ctrl+{number}" for number, page in enumerate(PAGES, 1)}
            xdotool("key", *numbers.values(), numbers["Label"], "ctrl+e")
            wait_in_front("Export labels")
            form = xdotool("getactivewindow")
            xdotool("key", "Return")
            wait_for(lambda: xdotool("getactivewindow") not in ("", form))
            enter(str(home / "labels.jsonl"))
            wait_for((home / "labels.jsonl").exists)
        assert json.loads((home / "labels.jsonl").read_text())["answer_type"] == "HUM:gr"
        wait_in_front("My documents")
        xdotool("getactivewindow", "windowminimize", "--sync")
        with step("Open the project again, to the first window back in front"):
            subprocess.run([app, data / "default.askwell"], env=environment, check=True, timeout=PATIENCE_SECONDS)
            wait_in_front("My documents")
        mapped = {line.split()[-1] for line in Path(f"/proc/{process.pid}/maps").read_text().splitlines()}
        assert not [file for file in mapped if "python" in file and not file.startswith(str(app.parent))]
        xdotool("key", "ctrl+q")
        assert process.wait(PATIENCE_SECONDS) == 0
    assert "Traceback" not in (log := (data / "askwell.log").read_text()), log


def use_the_commands(app: Path, home: Path, environment: dict[str, str]) -> None:
    for arguments in [
        ["search", "#1(norvik museum)"],
        ["labels", "export", str(home / "labels.spacy"), "--format", "spacy"],
        ["check"],
        ["install-launcher"],
    ]:
        with step(f"`askwell {arguments[0]}`"):
            subprocess.run([app, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)


def miss_a_model(app: Path, home: Path, environment: dict[str, str]) -> None:
    """The control: a download is counted. It goes to the namespace's own loopback, which is down."""
    shutil.rmtree(home / ".cache/askwell/models" / downloads.MODELS["reader"].folder)
    with step("With a model missing, to the message"):
        refusal = subprocess.run(
            [app, "ask", QUESTION],
            env=environment | {"HF_ENDPOINT": "http://127.0.0.1"},
            capture_output=True,
            text=True,
        )
    assert refusal.returncode == 1 and "models folder" in refusal.stderr, refusal.stderr


def use_the_app(app: Path) -> None:
    app = app.resolve()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Run this under `unshare -rn`.")
    with tempfile.TemporaryDirectory() as folder, running(["openbox"]):
        home = Path(folder)
        shutil.copytree(downloads.models_folder(), home / ".cache/askwell/models")
        environment = {"HOME": folder, "PATH": folder, "LANG": "C.UTF-8"}
        environment |= {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY")}
        before = attempts()
        print("| Step | Time |\n|---|---|")
        use_the_window(app, home, environment)
        use_the_commands(app, home, environment)
        offline = attempts() - before
        miss_a_model(app, home, environment)
        control = attempts() - before - offline
    size = sum(file.lstat().st_size for file in app.parent.rglob("*")) / 1e6
    print(f"\nAttempts to reach the network: {offline}; with a model missing: {control}. The app takes {size:.0f} MB.")
    assert offline == 0 < control


if __name__ == "__main__":
    main(__doc__, use_the_app, app={"type": Path, "default": Path("dist/Askwell/Askwell")})
