import random
import re
from pathlib import Path

import pytest

from askwell import Turn, Verdict
from askwell.errors import Cancelled
from askwell.maintenance import erasure

QUESTION, OTHER = "Who founded the shipyard?", "Who built the lighthouse?"
WORDS = re.compile(rb"zorblat|quuxley|vexmoor|flimflam", re.IGNORECASE)


@pytest.fixture
def secret(project, tmp_path):
    """A mined document among others, which has been asked about."""
    (folder := tmp_path / "papers").mkdir()
    (secret := folder / "yard.txt").write_text(
        "Zorblat Quuxley founded the shipyard. Zorblat Quuxley was born in Vexmoor, and flimflammed with Helen Marsh."
    )
    (folder / "light.txt").write_text("Helen Marsh built the lighthouse. " + "The sea was calm that year. " * 40)
    project.add(folder)
    project.knowledge.mine()
    for question in (QUESTION, OTHER):
        project.labels.asked(question, project.ask(question, reader=False).answers[0])
    project.labels.asked(
        project.analyze("When did he die?", history=[Turn(QUESTION, "Zorblat Quuxley")]).question, None
    )
    assert len(holders(project)) > 3
    return secret


def holders(project):
    """The files, of the project and beside it, that have a word of the document."""
    folder = project.path.parent
    paths = [*folder.glob("test.askwell*"), *folder.glob("test.askwell-*/**/*")]
    return [path.name for path in paths if path.is_file() and WORDS.search(path.read_bytes().replace(b"\0", b""))]


def test_removing_leaves_no_word_of_a_document(project, secret, askwell_json):
    assert askwell_json("remove", secret) == [
        {"removed": 1, "kept": {"answers": 0, "facts": 0, "findings": 0, "cells": 0}}
    ]
    assert holders(project) == []
    assert [asked.question for asked in project.labels.history()] == [OTHER]
    assert project.knowledge.browse.entity("Helen Marsh").mentions == 1


def test_no_stray_copy_stays_in_the_file(project, write_jsonl):
    chance = random.Random(1)
    records = [{"id": f"r{chance.random()}", "text": f"zz{n}q " + "x" * chance.randrange(900)} for n in range(1500)]
    project.add(write_jsonl("many.jsonl", records), wait=False)
    chance.shuffle(records)
    project.remove(record["id"] for record in records[500:])
    left = set(re.findall(r"zz\d+q", project.path.read_bytes().decode("latin-1")))
    assert left == {record["text"].split()[0] for record in records[:500]}


@pytest.mark.parametrize("at_once", [True, False])
def test_what_people_said_is_counted_and_erased_with_its_history_and_backups(project, secret, askwell, at_once):
    labels, curate = project.labels, project.knowledge.curate
    labels.judge(QUESTION, Verdict("Zorblat Quuxley", True, str(secret), 0, 15))
    labels.judge(QUESTION, Verdict("Vexmoor", False, str(secret), 66, 73))
    labels.judge(OTHER, kept := Verdict("Helen Marsh", True, str(secret.with_name("light.txt")), 0, 11))
    curate.judge("Zorblat Quuxley", "place of birth", "Vexmoor", True)
    curate.label("Vexmoor", "town")
    curate.label("Helen Marsh", "engineer")
    project.backups.take()
    labels.withdraw(QUESTION, "Vexmoor")
    secret = secret.rename(secret.with_name("renamed.txt"))
    project.rescan()
    if not at_once:
        assert "Kept 2 judged answers and 2 corrections" in askwell("remove", secret)[1] and holders(project)
    told = askwell("remove", secret, "--erase") if at_once else askwell("erase", secret)
    assert "Erased 2 judged answers and 2 corrections" in told[1]
    assert (holders(project), project.check(), bool(project.remnants())) == ([], [], False)
    for step in (labels.undo, labels.redo):
        while step():
            pass
    project.backups.restore(project.backups.all()[-1].path)
    assert (holders(project), labels.all_verdicts()) == ([], {OTHER: [kept]})
    assert project.knowledge.browse.entity("Helen Marsh").types[0][0] == "engineer"


def test_erasing_reaches_a_file_that_was_deleted_from_its_folder(project, secret):
    project.knowledge.curate.judge("Zorblat Quuxley", "place of birth", "Vexmoor", True)
    project.backups.take()
    secret.unlink()
    project.rescan()
    assert (project.erase().facts, holders(project), project.backups.all()[0].facts) == (1, [], 0)


def test_erasing_keeps_to_the_documents_named_and_spares_imported_answers(project, secret):
    light = secret.with_name("light.txt")
    for text, document in (("Zorblat", secret), ("Helen", light), ("Elsewhere", "never added")):
        project.labels.judge(QUESTION, Verdict(text, True, str(document), 0, len(text)))
    project.remove([secret, light])
    assert [project.erase(secret).answers, project.erase().answers] == [1, 1]
    assert [verdict.text for verdict in project.labels.verdicts(QUESTION)] == ["Elsewhere"]


def test_wiping_that_is_cut_short_is_finished_by_a_rescan(project, secret):
    def stop(activity, done, total):
        if activity == erasure.ACTIVITY:
            raise Cancelled

    with pytest.raises(Cancelled):
        project.remove(secret, stop)
    assert holders(project)
    project.rescan()
    assert holders(project) == []


def test_the_history_can_be_cleared(project, askwell_json):
    project.labels.asked("Who is Zorblat?", None)
    assert askwell_json("labels", "asked", "--clear") == [{"cleared": 1}]
    assert (holders(project), project.labels.history()) == ([], [])


def test_a_password_can_be_asked_for(askwell, tmp_path, monkeypatch):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(locked := Path(tmp_path, "locked.pdf")), encrypt="sesame")
    canvas.drawString(72, 700, "Hidden words.")
    canvas.save()
    monkeypatch.setattr("getpass.getpass", lambda prompt: "sesame")
    assert askwell("add", locked, "--no-wait", "--password")[:2] == (0, "Documents: 1 added.\n")
