import json

import pytest

from askwell.errors import AskwellError, Cancelled
from askwell.labels.exchange.formats import lines
from askwell.labels.model import Label
from askwell.labels.storage.table import LabelFilter, LabelTable
from askwell.labels.team import Team
from askwell.questions.analysis import Correction
from askwell.spans import Span

PERSON, PLACE = Correction(Span(0, 3), "HUM:ind"), Correction(Span(0, 3), "LOC:other")


def numbered(count):
    return [f"Who is number {number}?" for number in range(count)]


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def test_an_import_is_one_step_and_sets_a_tenth_aside(exchange, labels):
    report = exchange.import_text("\n".join(numbered(600) * 2))
    assert (report.questions, report.skipped, len(LabelTable(labels).ids(LabelFilter(share="check")))) == (600, 600, 60)
    assert labels.undo() == "Paste questions"
    assert LabelTable(labels).counts() == {}


def test_a_label_saved_during_an_import_is_kept_and_a_cancelled_import_can_be_finished(exchange, labels):
    def progress(activity, done, total):
        if done == 250:
            labels.correct("Who else?", PERSON)
        if done == 500:
            raise Cancelled

    with pytest.raises(Cancelled):
        exchange.import_text("\n".join(numbered(600)), progress=progress)
    assert [step.name for step in labels.journal.steps()] == [
        "Paste questions",
        "Correct “Who else?”",
        "Paste questions",
    ]
    assert exchange.import_text("\n".join(numbered(600))).questions == 100


def test_only_what_was_said_is_exported(exchange, labels, tmp_path):
    exchange.import_text("Why not?")
    labels.correct("Who won?", Correction(answer_type="HUM:gr"), suggested=PERSON)
    report = exchange.export(tmp_path / "out.jsonl")
    (row,) = rows(tmp_path / "out.jsonl")
    assert (row["answer_type"], "informer" in row, report.unlabelled) == ("HUM:gr", False, 1)
    assert str(exchange.export(tmp_path / "out.conll")).endswith("1 unlabelled and 1 without a span.")


def test_an_edited_export_updates_a_label_but_an_older_one_does_not(exchange, labels, tmp_path):
    labels.correct("Who won?", PERSON)
    exchange.export(path := tmp_path / "out.jsonl")
    original = path.read_text()
    path.write_text(original.replace("HUM:ind", "hum:GR"))
    assert exchange.import_file(path).updated == 1
    path.write_text(original)
    assert exchange.import_file(path).outdated == 1
    assert labels.correction("Who won?") == Correction(Span(0, 3), "HUM:gr")


@pytest.mark.parametrize(
    "time, is_taken",
    [("2020-01-01 07:00:00-05:00", True), ("2020-01-01T17:29+0530", False), ("1/1/2020 12:00", True)],
)
def test_times_are_compared_however_they_are_written(exchange, time, is_taken):
    header = "question,answer_type,labelled_at\n"
    exchange.import_text(f"{header}Who won?,HUM:ind,2020-01-01T12:00:00Z")
    assert exchange.import_text(f"{header}Who won?,HUM: gr,{time}").updated == is_taken
    assert exchange.labels.correction("Who won?").answer_type == ("HUM:gr" if is_taken else "HUM:ind")


def test_a_row_that_gains_or_loses_a_column_elsewhere_is_still_one_row(exchange, tmp_path):
    for text in [
        "id,question,topic\n1,Who?,a\n2,Who?,a",
        "id,question,topic,note\n1,Who?,a,odd",
        "id,question\n2,Who?",
    ]:
        exchange.import_text(text)
    exchange.export(tmp_path / "out.jsonl", unlabelled=True)
    assert rows(tmp_path / "out.jsonl") == [
        {"id": "1", "question": "Who?", "topic": "a", "note": "odd"},
        {"id": "2", "question": "Who?", "topic": "a"},
    ]


def test_the_first_of_two_contradicting_rows_counts_every_time(exchange, labels):
    text = "HUM:ind Who won ?\nOWN:team Who won ?\n"
    assert [exchange.import_text(text).outdated for _ in range(2)] == [1, 1]
    assert (labels.correction("Who won ?").answer_type, len(labels.journal.steps())) == ("HUM:ind", 1)
    assert "OWN:team" not in labels.scheme.types()


def test_asked_questions_can_be_queued(exchange, labels):
    labels.asked("Who won?", None)
    assert [exchange.import_history().questions for _ in range(2)] == [1, 0]


def test_a_split_is_seeded_disjoint_and_keeps_the_frozen_set_in_test(exchange, labels, tmp_path):
    (tmp_path / "frozen.label").write_text("HUM:ind Who is frozen?\n")
    exchange.import_file(tmp_path / "frozen.label", test=True)
    labels.save_many([(question, Label(PERSON)) for question in numbered(19)], "Fill")

    def parts(seed):
        report = exchange.export(tmp_path / "out.jsonl", split=(80, 10, 10), seed=seed)
        return [[row["question"] for row in rows(path)] for path in report.rows]

    train, dev, test = parts(1)
    assert ([len(train), len(dev), len(test)], len({*train, *dev, *test}), test[0]) == (
        [16, 2, 2],
        20,
        "Who is frozen?",
    )
    assert parts(1) == [train, dev, test] != parts(2)


def test_a_failed_export_leaves_the_old_file_whole(exchange, labels, tmp_path, monkeypatch):
    def disk_full(records, path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    labels.correct("Who won?", PERSON)
    (path := tmp_path / "out.conll").write_text("old")
    monkeypatch.setattr(lines, "write_conll", disk_full)
    with pytest.raises(AskwellError, match="No space"):
        exchange.export(path, "conll")
    assert path.read_text() == "old"


def test_an_export_never_replaces_a_project_or_someones_folder(exchange, labels, tmp_path):
    labels.correct("Who won?", PERSON)
    for _ in range(2):
        exchange.export(tmp_path / "brat", "brat")
    (tmp_path / "brat" / "notes.txt").write_text("mine")
    for path, format in [(labels.store.path, "jsonl"), (tmp_path / "brat", "brat"), (tmp_path / "brat", "csv")]:
        with pytest.raises(AskwellError, match="Cannot write"):
            exchange.export(path, format)
    assert (tmp_path / "brat" / "notes.txt").read_text() == "mine"


def test_the_table_filters_and_relabels_as_one_step(exchange, labels):
    exchange.import_text("Who is Émile?\nWho won?\nWhy?")
    labels.correct("Who is Émile?", PERSON, suggested=PERSON)
    labels.save("Who won?", Label(PLACE, comment="odd", suggested=PERSON))
    table = LabelTable(labels)
    for filter, ids in [
        (LabelFilter(text="émile"), [1]),
        (LabelFilter(text="ODD"), [2]),
        (LabelFilter(types=["LOC"]), [2]),
        (LabelFilter(states=["unlabelled"]), [3]),
        (LabelFilter(overruled=True), [2]),
        (LabelFilter(person="nobody"), []),
        (LabelFilter(among=["Why?"]), [3]),
    ]:
        assert table.ids(filter) == ids
    assert table.ids(newest_first=True) == [2, 1, 3]
    assert table.relabel([1, 2, 3], "HUM:gr") == 3
    assert labels.correction("Who won?") == Correction(Span(0, 3), "HUM:gr")
    labels.undo()
    assert labels.scheme.counts() == {"HUM:ind": 1, "LOC:other": 1}
    table.remove([1, 2])
    labels.undo()
    assert table.clear([1, 3]) == 1
    assert table.counts() == {"labelled": 1, "unlabelled": 2}


def test_batches_go_out_come_back_and_are_compared_and_settled(exchange, labels, new_exchange, tmp_path):
    exchange.import_text("\n".join(numbered(20)))
    labels.journal.person, team, other = "first", Team(labels), new_exchange()
    files = team.deal(["first", "second"], 8, 0.5, tmp_path / "batches")
    mine, theirs = ([row["question"] for row in rows(path)] for path in files.values())
    common = sorted({*mine} & {*theirs})
    assert (len(mine), len(theirs), len(common)) == (8, 8, 4)

    other.import_file(files["second"])
    for question, a, b in zip(common, [PERSON, PERSON, PLACE, PLACE], [PERSON, PERSON, PLACE, PERSON], strict=True):
        labels.save(question, Label(a))
        other.labels.save(question, Label(Correction(Span(0, 6), b.answer_type)))
    labels.correct("Who else?", PERSON, suggested=PERSON)
    other.labels.correct("Who else?", PERSON)
    exchange.import_file(other.labels.store.path, person="second")
    assert team.batches() == {"first": (4, 8), "second": (4, 8)}

    agreement = team.agreement()
    (pair,) = agreement.pairs
    assert (pair.questions, pair.same_type, pair.kappa, agreement.prompted) == (4, 0.75, 0.5, 1)
    assert (pair.span_f1, agreement.alpha) == pytest.approx((2 / 3, 8 / 15))
    assert labels.correction(common[3]) == PLACE
    team.settle(common[3], "second")
    assert labels.correction(common[3]).answer_type == "HUM:ind"
    assert exchange.import_file(other.labels.store.path, person="second").updated == 0
    assert (team.agreement(), [one.question for one in team.differences()].count(common[3])) == (agreement, 0)


def test_our_own_labels_coming_back_from_a_colleague_are_no_second_opinion(exchange, labels, tmp_path):
    labels.correct("Who won?", PERSON)
    exchange.export(tmp_path / "copy.jsonl")
    assert exchange.import_file(tmp_path / "copy.jsonl", person="second").skipped == 1
