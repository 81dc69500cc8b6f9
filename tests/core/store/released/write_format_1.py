"""Writes format-1.tar.xz: a project with every kind of stored thing, its backup, its files, and what it then printed.

Run it with the Askwell of commit c6c2c49 on the path. It works in /tmp/askwell-format-1, which must not exist.
"""

import contextlib
import io
import json
import os
import shutil
from pathlib import Path

from askwell.cli.main import main

FOLDER = Path("/tmp/askwell-format-1")
FILES = {
    "notes/lighthouse.txt": "Helen Marsh designed the Skarvik lighthouse. She was born in Glasgow in 1851.",
    "notes/ferry.md": "# The ferry\n\nAnders Holt founded Norvik Lines in Bergen. See [the light](lighthouse.txt).",
    "notes/calls.csv": "text\nThe first caller wanted a map.\nThe second caller was rude.\nThe third caller sang.\n",
    "notes/ships.jsonl": '{"id": "ada", "text": "The Ada sailed to Lisbon.", "tons": 90}\n'
    '{"id": "bea", "text": "The Bea sank."}\n',
    "notes/wrecks.jsonl": '{"id": "ada", "text": "The Ada was wrecked at Cadiz."}\n',
    "notes/private.txt": "A diary that was removed.",
    "notes/drafts/old.txt": "A draft that was removed with its folder.",
    "notes/broken.pdf": "Not a PDF.",
    "notes/song.mp3": "Not a document.",
    "notes/id_rsa": "-----BEGIN RSA PRIVATE KEY-----\n" + "Tm90IGEga2V5" * 5 + "\n-----END RSA PRIVATE KEY-----\n",
    "alone.cfg": "The harbour opens at dawn.",
    "facts.csv": "head,relation,tail\nGlasgow,located in,Scotland\nBergen,located in,Norway\n",
    "fields.json": '{"numeric": ["tons"]}',
    "questions.csv": "id,question,topic\n" + "".join(f"{n},Which ship sailed in {1900 + n}?,sea\n" for n in range(9)),
    "theirs.jsonl": '{"question": "Who designed the Skarvik lighthouse?", "answer_type": "HUM:gr"}\n',
}
WHO, WHERE = "Who designed the Skarvik lighthouse?", "Where was Helen Marsh born?"
WORK = [
    ["init", "--stemmer", "porter", "--fields", "fields.json"],
    ["add", "notes", "alone.cfg"],
    ["remove", "notes/private.txt", "notes/drafts", "bea", f"{FOLDER}/notes/calls.csv:2"],
    ["labels", "person", "first"],
    ["labels", "import", "questions.csv"],
    ["labels", "types", "add", "ENTY:ship", "--name", "ship", "--definition", "A vessel"],
    ["labels", "set", "Which ship sailed in 1900?", "--type", "ENTY:ship", "--informer", "ship", "--comment", "Sure"],
    ["labels", "set", WHO, "--type", "HUM:ind", "--informer", "Who", "--constants", "Skarvik"],
    ["labels", "import", "theirs.jsonl", "--as", "second"],
    ["labels", "settle", WHO, "first"],
    ["labels", "freeze", "2"],
    ["labels", "deal", "first", "second", "--size", "2", "--folder", "batches"],
    ["ask", WHO],
    ["labels", "judge", WHO, "Helen Marsh", "right"],
    ["labels", "judge", WHERE, "1851", "wrong", "--document", f"{FOLDER}/notes/lighthouse.txt"],
    ["labels", "judge", "What did the third caller do?", "sang", "right", "--document", f"{FOLDER}/notes/calls.csv:3"],
    ["search", "ship Lisbon", "--limit", "3", "--save", "ships"],
    ["facts", "import", "facts.csv"],
    ["facts", "mine"],
    ["facts", "accept", "Helen Marsh", "place of birth", "Glasgow"],
    ["facts", "reject", "Anders Holt", "place of birth", "Bergen"],
    ["facts", "accept", "NL", "based in", "Bergen"],
    ["entities", "merge", "NL", "Norvik Lines"],
    ["entities", "label", "Helen Marsh", "engineer"],
    ["facts", "mine"],
    ["train"],
    ["labels", "set", "Which ship sailed in 1901?", "--state", "ambiguous"],
    ["labels", "undo"],
]
SHOWN = [
    ["status"],
    ["files"],
    ["searches"],
    ["search", "--saved", "ships"],
    ["search", "#greater(tons 50)"],
    *(["labels", part] for part in ("list", "types", "log", "asked", "agreement", "versions")),
    ["labels", "list", "--person", "second"],
    ["facts", "status"],
    ["facts", "why", "Anders Holt", "place of birth", "Bergen"],
    *(["entities", "show", name] for name in ("Helen Marsh", "NL")),
]


def run(command):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert not main(["-p", "old.askwell", *command, "--json"]) or command[0] == "add", command
    return [json.loads(line) for line in printed.getvalue().splitlines()]


archive = Path(__file__).resolve().with_name("format-1")
FOLDER.mkdir()
os.chdir(FOLDER)
os.environ["LOGNAME"] = "first"
for name, text in FILES.items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
for command in WORK:
    run(command)
Path("shown.json").write_text(json.dumps([[command, run(command)] for command in SHOWN]))
shutil.rmtree("old.askwell-cache")
shutil.make_archive(str(archive), "xztar")
