import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from askwell import AskwellError, Project
from askwell.errors import ProjectDamaged

PAGE = 4096


def overwrite(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))


def wipe_pages_with(path, marker):
    content = path.read_bytes()
    pages = [content[at : at + PAGE] for at in range(0, len(content), PAGE)]
    path.write_bytes(b"".join(bytes(PAGE) if marker in page else page for page in pages))


def execute(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(sql)


DAMAGE = {
    "labels wiped": lambda path: wipe_pages_with(path, b"ship 150?"),
    "documents wiped": lambda path: wipe_pages_with(path, b"Ship 7 "),
    "a letter changed": lambda path: overwrite(path, b"Ship 7 ", b"Shop 7 "),
    "no longer text": lambda path: overwrite(path, b"Ship 7 ", b"Sh\xffp 7 "),
    "a table dropped": lambda path: execute(path, "DROP TABLE verdicts"),
}


def test_a_sound_project_passes_and_its_index_is_rebuilt_on_request(worked_on, work_in, askwell_json):
    before, segments = work_in(worked_on), set(worked_on.parent.rglob("*.segment"))
    assert askwell_json("check") == askwell_json("check", "--rebuild") == [{"sound": True, "mended": []}]
    assert segments.isdisjoint(worked_on.parent.rglob("*.segment"))
    assert work_in(worked_on) == before


def test_what_is_derived_is_mended(worked_on, work_in, askwell_json):
    before = work_in(worked_on)
    (segment,) = worked_on.parent.rglob("*.segment")
    overwrite(segment, b"lisbon", b"london")
    (segment.parents[1] / "knowledge").mkdir()
    (segment.parents[1] / "knowledge" / "pairs.npz").write_bytes(b"PK")
    execute(worked_on, "INSERT INTO annotations VALUES (1, 0, 9, x'00')")
    assert len(askwell_json("check")[0]["mended"]) == 3
    assert askwell_json("check")[0]["mended"] == []
    assert work_in(worked_on) == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_project_is_left_alone_and_recovered_in_full(worked_on, work_in, askwell, tmp_path, damage):
    before = work_in(worked_on)
    DAMAGE[damage](worked_on)
    content = worked_on.read_bytes()
    status, _, err = askwell("check")
    assert (status, "is damaged" in err, "recover" in err) == (1, True, True)
    with Project(tmp_path / "new.askwell") as new:
        report = new.recover(worked_on)
        assert (report.documents, report.labels, new.check()) == (30, 300, [])
        assert report.incomplete and "Recovered 30 documents and 300 labels" in str(report)
    assert work_in(new.path) == before
    assert worked_on.read_bytes() == content


@pytest.mark.parametrize("seed", range(8))
def test_no_label_is_lost_wherever_the_file_is_cut_or_overwritten(worked_on, work_in, tmp_path, seed):
    before, content, chance = work_in(worked_on), bytearray(worked_on.read_bytes()), random.Random(seed)
    at = chance.randrange(len(content) // PAGE) * PAGE if seed else 0
    content[at : None if seed % 2 else at + 10 * PAGE] = b"" if seed % 2 else chance.randbytes(10 * PAGE)
    worked_on.write_bytes(content)
    with pytest.raises(ProjectDamaged):
        Project(worked_on)
    with Project(tmp_path / "new.askwell") as new:
        new.recover(worked_on)
        assert new.check() == []
    assert work_in(new.path)["labels"] == before["labels"]
    assert worked_on.read_bytes() == content


@pytest.mark.parametrize("lost", [16, 100])
def test_a_wiped_header_costs_nothing(worked_on, work_in, tmp_path, lost):
    before = work_in(worked_on)
    for folder in ("test.askwell-backups", "notes"):
        shutil.rmtree(tmp_path / folder)
    worked_on.write_bytes(bytes(lost) + worked_on.read_bytes()[lost:])
    with Project(tmp_path / "new.askwell") as new:
        assert new.recover(worked_on).incomplete == ()
    assert work_in(new.path) == before


def test_an_emptied_file_comes_back_from_its_backup_and_its_folders(worked_on, tmp_path):
    with Project(worked_on) as project:
        project.remove(tmp_path / "notes" / "7.txt")
        project.backups.take()
    worked_on.write_bytes(b"")
    with Project(tmp_path / "new.askwell") as new:
        report = new.recover(worked_on)
        assert (report.documents, report.labels, new.check()) == (29, 300, [])
        assert new.knowledge.browse.fact("Lisbon", "capital of", "Portugal").verdict


def test_without_a_backup_what_can_be_read_is_saved(worked_on, tmp_path):
    shutil.rmtree(tmp_path / "test.askwell-backups")
    DAMAGE["labels wiped"](worked_on)
    with Project(tmp_path / "new.askwell") as new:
        report = new.recover(worked_on)
    assert 100 < report.labels < 300 and "questions" in report.incomplete and report.backup is None


def test_recovering_never_overwrites_work(worked_on, tmp_path):
    (tmp_path / "note.txt").write_text("Dear diary, " * 100)
    with Project(worked_on) as project, pytest.raises(AskwellError, match="is not empty"):
        project.recover(worked_on)
    with Project(tmp_path / "new.askwell") as new, pytest.raises(AskwellError, match="Nothing of"):
        new.recover(tmp_path / "note.txt")


def test_once_damage_is_met_nothing_more_is_written(worked_on):
    DAMAGE["no longer text"](worked_on)
    with Project(worked_on) as project:
        with pytest.raises(ProjectDamaged):
            project.document(str(worked_on.parent / "notes" / "7.txt"))
        with pytest.raises(ProjectDamaged):
            project.labels.clear("Who sailed ship 0?")
