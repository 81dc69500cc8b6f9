"""A document stays itself, with its verdicts and its removal, as its file is edited, renamed and moved."""

import mailbox
import os
import shutil
import sys
from email.message import EmailMessage
from pathlib import Path

import pytest

from askwell import AskwellError, Verdict
from askwell.documents.ingest import writer
from askwell.errors import Cancelled

QUESTION = "Who built the lighthouse?"
LIGHT = "Helen Marsh built the lighthouse. It stands on the northern cliff. Ships see it from the strait."


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "papers"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def rows(path, *texts):
    return write(path, "\n".join(["text", *(f"The caller said {text}." for text in texts)]))


def said(project):
    return sorted(document.text.split()[-1][:-1] for document in map(project.library.load, project.library.ids()))


@pytest.fixture
def judged(project, folder):
    """A folder with a confirmed answer, a removed file, a removed folder and a removed row."""
    light = write(folder / "coast" / "light.txt", LIGHT)
    write(folder / "coast" / "diary.txt", "A private diary.")
    write(folder / "drafts" / "plan.txt", "A secret plan.")
    calls = rows(folder / "calls.csv", "one", "two", "three")
    project.add(folder, wait=False)
    project.labels.judge(QUESTION, Verdict("Helen Marsh", True, str(light), 0, 11))
    project.remove([folder / "coast" / "diary.txt", folder / "drafts", f"{calls}:2"])
    return project


def confirmed_in(project):
    assert said(project) == ["one", "strait", "three"]
    best = project.ask(QUESTION, reader=False).best
    assert best.verdict
    return Path(best.evidence[0].document)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("coast/light.txt", "beacon.txt"),
        ("coast/light.txt", "coast/LIGHT.txt"),
        ("coast/diary.txt", "journal.txt"),
        ("calls.csv", "coast/log.csv"),
        ("coast", "shore"),
        ("coast", "Coast"),
        ("drafts", "coast/old drafts"),
    ],
)
def test_a_rename_in_a_watched_folder_changes_only_names(judged, folder, old, new):
    (folder / old).rename(folder / new)
    report = judged.rescan()
    assert (report.added, report.removed, report.missing) == (0, 0, ())
    assert confirmed_in(judged).read_text() == LIGHT
    write(next(folder.rglob("plan.txt")).with_name("later.txt"), "Written later.")
    assert not judged.rescan().changed


def test_a_moved_document_keeps_its_annotations_and_takes_its_new_title(project, folder):
    write(folder / "old.txt", LIGHT)
    project.add(folder)
    (inner := folder / "inner").mkdir()
    (folder / "old.txt").rename(inner / "old.txt")
    assert (project.rescan().moved, project.status().unannotated) == (1, 0)
    (inner / "old.txt").rename(inner / "new.txt")
    project.rescan()
    assert project.document(str(inner / "new.txt")).title == "new"


def test_a_file_is_followed_when_it_is_renamed_and_edited_at_once(judged, folder):
    write((folder / "coast" / "light.txt").rename(folder / "beacon.txt"), f"A new opening line. {LIGHT}")
    rows((folder / "calls.csv").rename(folder / "log.csv"), "zero", "one", "two", "three")
    report = judged.rescan()
    assert (report.added, report.moved, report.removed, report.unchanged) == (1, 3, 0, 0)
    judged.remove(f"{folder / 'log.csv'}:1")
    assert confirmed_in(judged).name == "beacon.txt"


def test_a_change_of_case_alone_is_a_rename_whatever_else_changed(judged, folder):
    write((folder / "coast" / "diary.txt").rename(folder / "coast" / "Diary.txt"), "Wholly rewritten.")
    assert not judged.rescan().changed


def test_a_removed_file_is_known_after_an_edit_and_then_a_rename(judged, folder):
    diary = write(folder / "coast" / "diary.txt", "A longer private diary.")
    judged.rescan()
    diary.rename(folder / "journal.txt")
    assert not judged.rescan().changed


def test_files_that_leave_and_come_back_elsewhere_are_known(judged, folder, tmp_path):
    write(folder / "stays.txt", "Kept.")
    for name in ("coast", "calls.csv"):
        (folder / name).rename(tmp_path / name)
    assert judged.rescan().removed == 3
    (tmp_path / "coast").rename(folder / "shore")
    (tmp_path / "calls.csv").rename(folder / "log.csv")
    (folder / "stays.txt").unlink()
    judged.rescan()
    assert confirmed_in(judged) == folder / "shore" / "light.txt"


def test_a_file_is_followed_when_another_takes_its_name(judged, folder):
    for name in ("light", "diary"):
        (path := folder / "coast" / f"{name}.txt").rename(path.with_stem(f"old {name}"))
        write(path, f"Another {name}.")
    report = judged.rescan()
    assert (report.added, report.moved, report.replaced) == (2, 1, 0)
    assert Path(judged.labels.verdicts(QUESTION)[0].document).name == "old light.txt"
    assert said(judged) == ["diary", "light", "one", "strait", "three"]


def test_a_copy_kept_before_an_edit_does_not_take_the_verdict(judged, folder):
    shutil.copy2(light := folder / "coast" / "light.txt", folder / "kept.txt")
    write(folder / "saving", "Tom Berg built the lighthouse.").replace(light)
    judged.rescan()
    assert judged.ask(QUESTION, reader=False).outdated[0].document == str(light)


def test_a_removed_file_that_changes_is_named_as_left_out(judged, folder):
    diary = write(folder / "coast" / "diary.txt", "Something else altogether.")
    assert [path for path, _ in judged.rescan().skipped] == [str(diary)]
    assert (judged.rescan().skipped, judged.status().problems) == ((), 0)
    assert [file.path for file in judged.files() if file.state == "removed"] == [str(diary)]


def test_a_message_is_removed_with_its_attachments_by_a_relative_name(project, folder, monkeypatch):
    box = mailbox.mbox(write(folder / "mail.mbox", ""))
    for number in range(1, 12):
        (message := EmailMessage()).set_content(f"Message {number}.")
        message.add_attachment(f"Attachment {number}.", filename="note.txt")
        box.add(message)
    box.close()
    project.add(folder, wait=False)
    monkeypatch.chdir(folder)
    assert project.remove("mail.mbox:1") == 2 and "1" not in said(project)


def test_a_new_file_under_an_old_name_inherits_nothing(judged, folder):
    (folder / "coast" / "light.txt").rename(folder / "beacon.txt")
    (folder / "coast" / "diary.txt").unlink()
    judged.rescan()
    write(folder / "coast" / "light.txt", "Another text.")
    write(folder / "coast" / "diary.txt", "Another diary.")
    assert judged.rescan().added == 2
    assert Path(judged.labels.verdicts(QUESTION)[0].document).name == "beacon.txt"


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (["zero", "one", "two", "three"], ["one", "three", "zero"]),
        (["zero", "one", "two"], ["one", "zero"]),
        (["two", "three"], ["three"]),
        (["three", "two", "one"], ["one", "three"]),
        (["one", "deux", "three"], ["one", "three"]),
        (["one", "three", "four"], ["four", "one", "three"]),
        (["un", "deux", "trois"], ["deux", "trois", "un"]),
    ],
)
def test_a_removed_row_is_known_by_its_words_or_its_neighbours(judged, folder, now, expected):
    rows(folder / "calls.csv", *now)
    judged.rescan()
    assert [word for word in said(judged) if word != "strait"] == expected


def test_a_verdict_on_a_row_follows_it(project, folder):
    project.add(calls := rows(folder / "calls.csv", "one", "two"), wait=False)
    project.labels.judge("What was said?", Verdict("two", True, f"{calls}:2", 16, 19))
    project.add(rows(calls, "zero", "one", "two"), wait=False)
    best = project.ask("What was said?", reader=False).best
    assert (best.verdict, best.evidence[0].document) == (True, f"{calls}:3")


@pytest.mark.parametrize("how", ["relocate", "add"])
def test_a_renamed_watched_folder_is_named_and_can_be_found_again(judged, folder, askwell, how):
    new = folder.rename(folder.with_name("articles"))
    write(new / "coast" / "light.txt", LIGHT.replace("northern", "southern"))
    assert f"{folder} is missing" in askwell("rescan", "--no-wait")[2] and "is missing" in askwell("status")[1]
    assert askwell(how, *([folder] if how == "relocate" else []), new, "--no-wait")[0] == 0
    assert confirmed_in(judged) == new / "coast" / "light.txt"
    assert (judged.intake.folders(), judged.status().missing) == ([str(new)], ())


def test_a_wrong_place_is_refused(judged, folder, tmp_path):
    write(tmp_path / "other" / "a.txt", "Unrelated.")
    with pytest.raises(AskwellError, match="none of the files"):
        judged.relocate(folder, tmp_path / "other")
    assert confirmed_in(judged).is_relative_to(folder)


def test_relocating_onto_a_copy_that_was_added_leaves_one_of_each(judged, folder, tmp_path):
    judged.add(copy := shutil.copytree(folder, tmp_path / "copy"), wait=False)
    judged.relocate(folder, copy)
    assert confirmed_in(judged).is_relative_to(copy)


def test_a_move_that_is_cut_short_is_finished_by_a_rescan(judged, folder, monkeypatch):
    def stop_halfway(*_):
        if any(summary.path.startswith(str(new)) for summary in judged.library.summaries()):
            raise Cancelled

    monkeypatch.setattr(writer, "TRANSACTION_SECONDS", 0)
    new = folder.rename(folder.with_name("articles"))
    with pytest.raises(Cancelled):
        judged.relocate(folder, new, stop_halfway)
    judged.rescan()
    assert confirmed_in(judged).is_relative_to(new)


@pytest.mark.parametrize("left", [".DS_Store", "Thumbs.db"])
def test_an_emptied_folder_keeps_its_documents(judged, folder, left):
    shutil.rmtree(folder)
    write(folder / left, "")
    report = judged.rescan()
    assert (report.removed, report.missing) == (0, (str(folder),))


def test_unrelated_files_with_the_same_ids_both_stay(project, folder):
    ships = write(folder / "ships.csv", "id,text\n1,The Ada.\n2,The Bea.")
    ports = write(folder / "ports.csv", "id,text\n1,In Oslo.\n2,In Genoa.")
    project.add(ships, wait=False)
    assert "ships.csv" in project.add(ports, wait=False).notes[0].cause
    report = project.add(write(ports, "id,text\n1,In Cadiz."), wait=False)
    assert (report.replaced, report.removed, said(project)) == (1, 1, ["Ada", "Bea", "Cadiz"])
    project.remove(ships)
    project.add(write(ports, "id,text\n1,In Bergen."), wait=False)
    assert project.document(f"{ports}#1").text == "In Bergen."


KEY = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBg" * 5 + "\n-----END PRIVATE KEY-----\n"
SECRETS = {
    "id_rsa": KEY,
    "deploy": KEY,
    "credentials": "[default]\npassword = hunter2",
    "notes.txt": "aws_secret_access_key = " + "aB3/" * 10,
    "app-123.json": '{"type": "service_account", "private_key": "' + KEY.replace("\n", "\\n") + '"}',
}


@pytest.mark.skipif(sys.platform == "win32", reason="It makes links")
def test_keys_and_links_that_lead_out_are_skipped_unless_named(project, folder, tmp_path):
    for name, text in SECRETS.items():
        write(folder / name, text)
    write(folder / "credentials.md", "A key file opens with -----BEGIN PRIVATE KEY----- and is not to be shared.")
    (folder / "out.txt").symlink_to(write(tmp_path / "outside.txt", "Not in the folder."))
    report = project.add(folder, wait=False)
    assert (report.added, {Path(path).name for path, _ in report.skipped}) == (1, {*SECRETS, "out.txt"})
    assert not project.rescan().skipped
    assert project.add([folder / "id_rsa", folder / "deploy"], wait=False).added == 2
    assert not project.rescan().changed


def test_a_file_that_comes_to_hold_a_key_is_wiped(project, folder):
    project.add(write(folder / "notes.txt", "Harmless.").parent, wait=False)
    write(folder / "notes.txt", KEY)
    assert (project.rescan().removed, project.files()[0].state) == (1, "skipped")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse the name")
def test_a_name_that_is_not_unicode_is_reported(project, tmp_path):
    file = write(tmp_path / os.fsdecode(b"caf\xe9") / "a.txt", "Words.")
    for path in (file, file.parent):
        assert "not valid Unicode" in project.add(path, wait=False).problems[0].cause
    with pytest.raises(AskwellError, match="no document"):
        project.remove(file)
