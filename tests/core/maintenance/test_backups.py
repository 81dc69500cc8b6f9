import shutil
from datetime import UTC, datetime, timedelta

from askwell import Correction, Project
from askwell.maintenance.backups import NAME


def test_closing_takes_a_backup_only_if_the_labels_changed(worked_on, askwell_json):
    askwell_json("status")
    assert [(one["labels"], one["verdicts"]) for one in askwell_json("backups")] == [(300, 1)]
    with Project(worked_on) as project:
        project.labels.clear("Who sailed ship 0?")
        project.backups.take_if_due()
        assert len(project.backups.all()) == 1
    assert [one["labels"] for one in askwell_json("backups")] == [299, 300]


def test_restoring_is_one_step_that_can_be_undone(worked_on, work_in, askwell_json):
    backed_up = work_in(worked_on)
    with Project(worked_on) as project:
        project.labels.clear("Who sailed ship 0?")
        project.labels.withdraw("Where did ship 1 sail?", "Lisbon")
        project.labels.correct("Where is Oslo?", Correction(answer_type="LOC:other"))
    changed = work_in(worked_on)
    assert askwell_json("restore", 2) == [{"labels": 300, "verdicts": 1, "facts": 1, "findings": 0}]
    assert work_in(worked_on) == backed_up != changed
    askwell_json("labels", "undo")
    assert work_in(worked_on) == changed


def test_a_backup_outlives_its_project(worked_on, work_in, askwell_json):
    before = work_in(worked_on)
    worked_on.unlink()
    askwell_json("restore", 1)
    assert [work_in(worked_on)[part] for part in ("labels", "verdicts")] == [before["labels"], before["verdicts"]]


def test_what_is_no_backup_changes_nothing(worked_on, askwell, askwell_json, tmp_path):
    (tmp_path / "note.txt").write_text("Dear diary, " * 100)
    Project(tmp_path / "empty.askwell").close()
    for given, message in (("9", "no backup 9"), ("note.txt", "not a backup"), ("empty.askwell", "holds no labels")):
        status, _, err = askwell("restore", given if given == "9" else tmp_path / given)
        assert (status, message in err) == (1, True)
    assert askwell_json("status")[0]["labels"] == 300


def test_older_backups_are_thinned_out_and_a_burst_does_not_push_them_away(worked_on):
    with Project(worked_on) as project:
        (first,) = project.backups.all()
        for days in range(1, 100):
            shutil.copy(first.path, first.path.with_name((first.at - timedelta(days)).strftime(NAME)))
        for _ in range(8):
            project.backups.take()
        ages = [(datetime.now(UTC) - backup.at).days for backup in project.backups.all()]
    assert ages.count(0) in (5, 6) and {1, 2, 3, 4, 5} < set(ages) and 40 < max(ages) < 57 and len(ages) < 20


def test_a_backup_that_cannot_be_written_does_not_fail_the_work(tmp_path, caplog):
    (tmp_path / "test.askwell-backups").touch()
    with Project(tmp_path / "test.askwell") as project:
        project.labels.correct("Where is Oslo?", Correction(answer_type="LOC:other"))
    assert "not backed up" in caplog.text
