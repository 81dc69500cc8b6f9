"""Writes format-2.tar.xz: a project whose tables were stored as sentences, with verdicts in them, and its files.

Run it with the Askwell of commit 38122dc on the path. It works in /tmp/askwell-format-2, which must not exist.
"""

import os
import shutil
from pathlib import Path

from askwell import Project
from askwell.answers.model import Verdict

FOLDER = Path("/tmp/askwell-format-2")
MAIL = "From a@example.org Mon Mar  3 09:00:00 2025\nFrom: Desk <a@example.org>\nSubject: {}\n\n{}\n\n"
FILES = {
    "notes/revenue.csv": "Region,2021,2022\nAsia,4.6,8.9\nEurope,4.1,4.6\nAfrica,4.6,1.2\n",
    "notes/staff.md": "# Staff\n\nHelen Marsh was born in Glasgow.\n\n|Name|Office|Line|\n|-|-|-|\n|Mira|Leeds|41|\n"
    "|Pavel|Malmo|52|\n",
    "notes/desk.mbox": MAIL.format("Keys", "Noted.\n\n> The keys are kept in the green hut.\n> Bring them back.")
    + MAIL.format("Pay", "No.\n\n> A private matter.\n> It was removed.")
    + MAIL.format("Van", "Yes.\n\n> The van is blue."),
    "alone.csv": "Port,Ships\nBergen,12\nOslo,30\n",
}
VERDICTS = [
    ("What was Europe's revenue in 2022?", "notes/revenue.csv", "in 2022, ", "4.6"),
    ("Who works in Malmo?", "notes/staff.md", "Name ", "Pavel"),
    ("Where are the keys kept?", "notes/desk.mbox:1", "in ", "the green hut"),
    ("How many ships has Oslo?", "alone.csv", "is ", "30"),
]

if __name__ == "__main__":
    archive = Path(__file__).resolve().with_name("format-2")
    FOLDER.mkdir()
    os.chdir(FOLDER)
    os.environ["LOGNAME"] = "first"
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    with Project("old.askwell") as project:
        project.add(["notes", "alone.csv"])
        project.remove(f"{FOLDER}/notes/desk.mbox:2")
        for question, name, before, answer in VERDICTS:
            document = project.document(f"{FOLDER}/{name}")
            start = document.text.index(before + answer) + len(before)
            project.labels.judge(question, Verdict(answer, True, document.name, start, start + len(answer)))
        project.knowledge.mine()
        project.knowledge.curate.judge("Helen Marsh", "place of birth", "Glasgow", True)
    shutil.rmtree("old.askwell-cache")
    shutil.make_archive(str(archive), "xztar")
