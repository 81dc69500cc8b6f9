"""Kill the real window while it labels, on an ordinary day; then look for each label that it had confirmed.

Meanwhile its file dialog shows the project's folder, commands read and write the project from another process, and the
project is renamed or moved. After the kill the file may be moved again, or copied, without what lies beside it.
"""

import io
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from askwell import AskwellError, Project
from askwell.cli.main import main as command_line
from benchmarks.runner import main

QUESTIONS = [f"Which captain sailed to port number {number}?" for number in range(400)]
CONFIRMED, FAILED = "confirmed ", "failed "
VICTIM = f"import pathlib, sys, {__spec__.name} as kills; kills.label_until_killed(pathlib.Path(sys.argv[1]))"


def label_until_killed(path: Path) -> None:
    """The page moving on to the next question is what tells a person that the label is saved."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QFileDialog

    from benchmarks.desktop.driver import WindowDriver, wait

    os.environ["TMPDIR"] = str(path.parents[1])  # A killed process leaves its temporary files.
    driver = WindowDriver(path, settled=False)
    session, workbench = driver.window.session, driver.window.show_page("Label").workbench
    for signal in (session.failed, session.crashed):
        signal.connect(lambda error: print(f"{FAILED}{error!r}", flush=True))
    workbench.choose_mode("order")
    while True:
        dialog = QFileDialog(driver.window, "Open a project", str(session.project.path.parent))
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
        dialog.show()
        for _ in range(4):
            while (task := workbench.feed.current) is None:
                wait(5)
            QTest.keyClick(workbench.stage, Qt.Key.Key_Return)
            while workbench.is_saving:
                wait(2)
            if workbench.feed.current is not task:
                print(f"{CONFIRMED}{task.question}", flush=True)
            wait(10)
        dialog.deleteLater()


def run_command(path: Path, *arguments: str) -> str:
    """What it complained of, if it failed."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as complaint:
        return complaint.getvalue() if command_line(["-p", str(path), *arguments]) else ""


def follow_advice(path: Path) -> bool:
    """If Askwell says that a log was left behind, put it where it says."""
    if advice := re.search(r"which are in (.+)\. Move that file to (.+), or delete", run_command(path, "status")):
        shutil.move(*advice.groups())
    return bool(advice)


def trial(path: Path, chance: random.Random, events: Counter[str]) -> list[str]:
    """The faults of one run."""
    command = [sys.executable, "-c", VICTIM, str(path)]
    faults, confirmed = [], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as window:
        lines = [window.stdout.readline()]
        for turn in range(chance.randint(2, 10)):
            time.sleep(chance.uniform(0, 0.15))
            events[event := chance.choice(["status", "status", "check", "label", "rename", "move"])] += 1
            if event in ("rename", "move"):
                folder = path.parent if event == "rename" else path.parents[1] / f"folder {turn}"
                folder.mkdir(exist_ok=True)
                path = path.rename(folder / f"project {turn}.askwell")
            elif event == "label":
                complaint = run_command(path, "labels", "set", question := f"Who is {turn}?", "--type", "HUM:ind")
                (faults if complaint else confirmed).append(complaint or question)
            elif complaint := run_command(path, event):
                faults.append(complaint)
        time.sleep(chance.uniform(0, 0.1))
        faults += ["the window ended by itself"] * (window.poll() is not None)
        window.kill()
        lines += window.stdout
    confirmed += [line.removeprefix(CONFIRMED).strip() for line in lines if line.startswith(CONFIRMED)]
    faults += [line.strip() for line in lines if line.startswith(FAILED)]
    events["labels confirmed"] += len(confirmed)
    events[f"{(fate := chance.choice(['left', 'moved', 'copied']))} after the kill"] += 1
    if fate != "left":
        path = Path((shutil.copy if fate == "copied" else shutil.move)(path, path.parents[1] / "afterwards.askwell"))
    try:
        events["logs left behind, and named"] += follow_advice(path)
        with Project(path) as project:
            lost = sum(project.labels.get(question) is None for question in confirmed)
            events["labels lost"] += lost
            faults += [f"labels were lost ({fate})"] * bool(lost) + [fault.what for fault in project.check()]
    except AskwellError as error:
        faults.append(str(error))
    return faults


def window_kills(times: int) -> bool:
    events, faults = Counter({"labels lost": 0}), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        with Project(Path(scratch, "start.askwell")) as start:
            start.exchange.import_text("\n".join(QUESTIONS), format="text")
        for seed in range(times):
            (folder := Path(scratch, "run", "projects")).mkdir(parents=True)
            faults.update(trial(Path(shutil.copy(start.path, folder)), random.Random(seed), events))
            shutil.rmtree(folder.parent)
    print(f"{times} kills, {faults.total()} faults;", ", ".join(f"{name}: {n:,}" for name, n in sorted(events.items())))
    for fault, number in faults.items():
        print(f"  {number} x {fault}")
    return bool(faults)


if __name__ == "__main__":
    main(__doc__, window_kills, times={"type": int, "default": 200})
