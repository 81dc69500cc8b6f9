"""What a released Askwell stored opens whole. The scripts in `released/` say how each archive was made."""

import json
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from askwell import Project
from askwell.documents import Document

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The project was written with POSIX paths")
WRITTEN_IN = "/tmp/askwell-format-1"
WHO = "Who designed the Skarvik lighthouse?"


def unpack(number, folder):
    with tarfile.open(Path(__file__).parent / "released" / f"format-{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "old.askwell"


@pytest.fixture
def old(tmp_path, monkeypatch):
    """The `askwell` fixture's project is that of format 1, and its files lie beside it."""
    monkeypatch.setenv("LOGNAME", "first")
    unpack(1, tmp_path)
    for path in tmp_path.glob("old.askwell*"):
        path.rename(path.with_name(path.name.replace("old", "test")))
    return tmp_path / "test.askwell"


def as_before(now, before):
    """Without the keys that were added since."""
    if isinstance(before, dict):
        return {key: as_before(now[key], value) for key, value in before.items() if key != "elapsed_ms"}
    if isinstance(before, list):
        return [as_before(*pair) for pair in zip(now, before, strict=True)]
    return pytest.approx(now) if isinstance(now, float) else now


def said_of_the_graph(project):
    browse = project.knowledge.browse
    facts = [("Helen Marsh", "place of birth", "Glasgow"), ("Anders Holt", "place of birth", "Bergen")]
    return (
        [browse.fact(*fact).verdict for fact in facts],
        browse.entity("NL").name,
        browse.entity("Helen Marsh").types[0],
    )


SAID = [True, False], "Norvik Lines", ("engineer", 1.0, "labelled")


def test_every_command_shows_what_it_did(old, askwell_json):
    for command, before in json.loads(old.with_name("shown.json").read_text()):
        for hit in before[0]["results"] if command[0] == "search" else ():
            del hit["score"]  # The names of the files are among the collection's words now.
        now = as_before(askwell_json(*command), before)
        assert now == [{key: value for key, value in line.items() if key != "elapsed_ms"} for line in before], command
    assert askwell_json("check")[0]["sound"]


def test_its_history_and_its_models_still_work(old):
    with Project(old) as project:
        assert project.ask(WHO, reader=False).best.verdict
        assert project.analyze("Which ship sailed in 1950?").answer_type == "ENTY:ship"
        assert project.labels.redo() == "Flag “Which ship sailed in 1901?”"
        labels = project.table.find()
        while project.labels.undo():
            pass
        assert (project.table.find(), said_of_the_graph(project)) == ([], SAID)
        while project.labels.redo():
            pass
        assert project.table.find() == labels


def test_its_backups_restore_the_labels_and_leave_what_they_never_held(old):
    with Project(old) as project:
        backup = project.backups.all()[0]
        project.labels.clear(WHO)
        project.backups.restore(backup.path)
        assert project.labels.correction(WHO).answer_type == "HUM:ind"
        assert (said_of_the_graph(project), list(project.saved_searches.all())) == (SAID, ["ships"])


def test_its_verdicts_on_the_graph_go_into_the_next_backup(old, tmp_path):
    Project(old).close()
    with Project(tmp_path / "new.askwell") as new:
        new.backups.restore(max((tmp_path / "test.askwell-backups").iterdir()))
        assert said_of_the_graph(new) == SAID


def test_its_files_are_followed_and_what_was_removed_stays_out(old, tmp_path):
    calls = tmp_path / "notes" / "calls.csv"
    calls.write_text(calls.read_text().replace("text\n", "text\nA new caller came first.\n"))
    with Project(old) as project:
        assert project.rescan().missing == (f"{WRITTEN_IN}/notes",)
        project.relocate(f"{WRITTEN_IN}/notes", tmp_path / "notes")
        names = {Path(summary.name).name for summary in project.library.summaries()}
        assert names == {"lighthouse.txt", "ferry.md", "ada", "wrecks.jsonl#ada", "alone.cfg"} | {
            f"calls.csv:{number}" for number in (1, 2, 4)
        }
        assert project.labels.verdicts("What did the third caller do?")[0].document == f"{calls}:4"
        assert project.ask(WHO, reader=False).best.verdict
        assert project.knowledge.curate.forget("facts.csv") == 2
    assert b"Tm90IGEga2V5" not in old.read_bytes()


def test_a_damaged_one_is_recovered(old, tmp_path):
    shutil.rmtree(tmp_path / "test.askwell-backups")
    old.write_bytes(bytes(16) + old.read_bytes()[16:])
    with Project(tmp_path / "new.askwell") as new:
        report = new.recover(old)
        assert (report.documents, report.labels, report.incomplete) == (8, 2, ())
        assert (said_of_the_graph(new), list(new.saved_searches.all())) == (SAID, ["ships"])


@pytest.fixture
def flattened(tmp_path):
    """A project of format 2, whose tables are sentences. It has not yet been told that its folder is here."""
    with Project(unpack(2, tmp_path)) as project:
        yield project


def confirmed(project, question):
    best = project.ask(question, reader=False).best
    return best.verdict and (best.text, best.evidence[0].quotation, best.evidence[0].headers)


def test_format_2_is_usable_before_its_files_are_read_again(flattened):
    assert not list(flattened.tables())
    assert confirmed(flattened, "What was Europe's revenue in 2022?")[0] == "4.6"
    assert Path(flattened.search("Malmo")[0].document).name == "staff.md"
    assert [fault.what for fault in flattened.check() if "index" not in fault.what] == []


def test_verdicts_find_their_place_in_the_text_that_is_read_again(flattened, tmp_path):
    flattened.relocate("/tmp/askwell-format-2/notes", tmp_path / "notes")
    assert [found.table.row(0) for found in flattened.tables()] == [
        ["Region", "2021", "2022"],
        ["Name", "Office", "Line"],
    ]
    assert confirmed(flattened, "What was Europe's revenue in 2022?") == ("4.6", "Europe\t4.1\t4.6", ("Europe", "2022"))
    assert confirmed(flattened, "Who works in Malmo?") == ("Pavel", "Pavel\tMalmo\t52", ("Name",))
    assert confirmed(flattened, "Where are the keys kept?")[0] == "the green hut"
    assert not flattened.search("private").total
    flattened.knowledge.mine()
    assert flattened.knowledge.browse.fact("Helen Marsh", "place of birth", "Glasgow").verdict
    assert (flattened.status().outdated, flattened.rescan().changed) == (0, False)


def test_a_document_whose_file_is_gone_keeps_its_text(flattened):
    before = flattened.document("/tmp/askwell-format-2/alone.csv")
    flattened.rescan()
    assert flattened.document(before.name) == before
    assert confirmed(flattened, "How many ships has Oslo?")[0] == "30"


def test_a_file_that_an_earlier_edition_read_is_read_again_though_it_has_not_changed(project, tmp_path, askwell):
    (tmp_path / "a.csv").write_text("Port,Ships\nBergen,12\nOslo,30\n")
    project.add(tmp_path / "a.csv", wait=False)
    project.library.put(Document(name := str(tmp_path / "a.csv"), "Port Oslo: Ships is 30.", path=name))
    assert not project.rescan().changed
    with project.store.transaction() as db:
        db.execute("UPDATE files SET edition = 0")
    assert "`rescan` reads them again" in askwell("status")[1]
    assert (project.rescan().replaced, len(list(project.tables()))) == (1, 1)


def said_in_format_3(project):
    verdicts = [verdict.text for verdicts in project.labels.all_verdicts().values() for verdict in verdicts]
    staff = next(found.table for found in project.tables() if found.document.endswith("staff.md"))
    return sorted(verdicts), project.labels.correction("What should I bring?").form, staff.header_rows


SAID_IN_FORMAT_3 = ["4.6", "Pavel", "the green hut"], "list", 2


@pytest.fixture
def structured(tmp_path):
    """A project of format 3, which has not yet been told that its folder is here."""
    with Project(unpack(3, tmp_path)) as project:
        yield project


def test_format_3_has_its_tables_and_blocks_and_all_that_was_said(structured, tmp_path):
    tables = [[found.table.caption, found.table.header_rows, found.table.rows] for found in structured.tables()]
    documents = [structured.document(summary.name) for summary in structured.documents()]
    blocks = [[block.kind, block.span.of(one.text)] for one in documents for block in one.blocks]
    assert {"tables": tables, "blocks": blocks} == json.loads((tmp_path / "shown.json").read_text())
    assert said_in_format_3(structured) == SAID_IN_FORMAT_3
    assert structured.analyze("What should I bring?").form == "list"
    assert confirmed(structured, "What was Europe's revenue in 2022?")[::2] == ("4.6", ("Europe", "2022"))
    assert [fault.what for fault in structured.check() if "index" not in fault.what] == []


def test_the_history_of_format_3_runs_both_ways_and_its_backup_is_restored(structured):
    backup = structured.backups.all()[0]
    assert structured.labels.redo() == "Unmark “Pavel”"
    while structured.labels.undo():
        pass
    assert said_in_format_3(structured) == ([], None, 1)
    while structured.labels.redo():
        pass
    assert said_in_format_3(structured) == (["4.6", "the green hut"], "list", 2)
    structured.backups.restore(backup.path)
    assert said_in_format_3(structured) == SAID_IN_FORMAT_3


def test_the_files_of_format_3_are_followed_with_what_was_said_of_them(structured, tmp_path):
    staff = tmp_path / "notes" / "staff.md"
    staff.write_text(staff.read_text().replace("# Staff", "# The staff of the harbour"))
    structured.relocate("/tmp/askwell-format-3/notes", tmp_path / "notes")
    assert said_in_format_3(structured) == SAID_IN_FORMAT_3
    assert confirmed(structured, "Who works in Malmo?")[:2] == ("Pavel", "Pavel\tMalmo\t52")
    assert not structured.search("private").total


def test_a_damaged_one_of_format_3_is_recovered(tmp_path):
    damaged = unpack(3, tmp_path)
    damaged.write_bytes(bytes(16) + damaged.read_bytes()[16:])
    with Project(tmp_path / "new.askwell") as new:
        assert (new.recover(damaged).incomplete, said_in_format_3(new)) == ((), SAID_IN_FORMAT_3)
