"""Writes format-3.tar.xz: a project with blocks, grids, a header correction, a form label and a history, and its files.

Run it with the Askwell of commit 9f235dc on the path. It works in /tmp/askwell-format-3, which must not exist.
"""

import json
import os
import shutil
from pathlib import Path

from askwell import Correction, Project, Verdict

FOLDER = Path("/tmp/askwell-format-3")
MAIL = "From a@example.org Mon Mar  3 09:00:00 2025\nFrom: Desk <a@example.org>\nSubject: {}\n\n{}\n\n"
FILES = {
    "notes/revenue.csv": "Region,2021,2022\nAsia,4.6,8.9\nEurope,4.1,4.6\nTotal,8.7,13.5\n",
    "notes/staff.md": "# Staff\n\nHelen Marsh was born in Glasgow. Bring:\n\n- a badge\n- a torch\n\n"
    "|Name|Office|Line|\n|-|-|-|\n|given|city|extension|\n|Mira|Leeds|41|\n|Pavel|Malmo|52|\n",
    "notes/ports.html": "<table><caption>Ships by port</caption><tr><th rowspan=2>Port<th colspan=2>Ships"
    "<tr><th>In<th>Out<tr><td>Bergen<td>12<td>9<tr><td>Oslo<td>30<td>28</table>",
    "notes/desk.mbox": MAIL.format("Keys", "Noted.\n\n> The keys are kept in the green hut.\n> Bring them back.")
    + MAIL.format("Pay", "A private matter, which was removed."),
}
VERDICTS = [
    ("What was Europe's revenue in 2022?", "revenue.csv", "4.1\t", "4.6"),
    ("Who works in Malmo?", "staff.md", "\n", "Pavel"),
    ("Where are the keys kept?", "desk.mbox:1", "in ", "the green hut"),
]

if __name__ == "__main__":
    archive = Path(__file__).resolve().with_name("format-3")
    FOLDER.mkdir()
    os.chdir(FOLDER)
    os.environ["LOGNAME"] = "first"
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    with Project("old.askwell") as project:
        project.add("notes")
        project.remove(f"{FOLDER}/notes/desk.mbox:2")
        for question, name, before, answer in VERDICTS:
            document = project.document(f"{FOLDER}/notes/{name}")
            start = document.text.index(before + answer) + len(before)
            project.labels.judge(question, Verdict(answer, True, document.name, start, start + len(answer)))
        project.labels.correct("What should I bring?", Correction(form="list"))
        project.set_headers(f"{FOLDER}/notes/staff.md", 1, rows=2)
        project.train()
        project.labels.withdraw("Who works in Malmo?", "Pavel")
        project.labels.undo()
        tables = [[found.table.caption, found.table.header_rows, found.table.rows] for found in project.tables()]
        documents = [project.document(summary.name) for summary in project.documents()]
        blocks = [[block.kind, block.span.of(one.text)] for one in documents for block in one.blocks]
        Path("shown.json").write_text(json.dumps({"tables": tables, "blocks": blocks}))
    shutil.rmtree("old.askwell-cache")
    shutil.make_archive(str(archive), "xztar")
