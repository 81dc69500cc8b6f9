import csv
from dataclasses import replace
from datetime import datetime

import pytest
from openpyxl import load_workbook

from askwell import AskwellError, Column, Project, Sheet, Span, Verdict
from askwell.errors import Cancelled


def cells(sheets, column, sheet="Bills"):
    return [cell for cell in sheets.filled(sheet).cells if cell.column.name == column]


def texts(sheets, column, sheet="Bills"):
    return [cell.text for cell in cells(sheets, column, sheet)]


def add_column(sheets, column):
    sheet = sheets.get("Bills")
    sheets.save(replace(sheet, columns=(*sheet.columns, column)))
    sheets.fill("Bills")


def sheet_of(project, write_jsonl, column, *documents, **options):
    project.add(
        write_jsonl("own.jsonl", [{"id": f"d{n}", "text": text} for n, text in enumerate(documents)]), wait=False
    )
    project.sheets.save(Sheet("Own", (column,)))
    project.sheets.fill("Own", **options)
    return project.sheets


def test_values_come_out_in_one_form_and_a_missing_one_stays_empty(sheets):
    assert texts(sheets, "Date") == ["2025-03-03", "2025-01-09", "2024-12-24"]
    assert texts(sheets, "Total") == ["$1,080.00", "$240.00", "$95.50"]
    assert texts(sheets, "Tax") == ["$180.00", "$40.00", ""]
    assert min(cells(sheets, "Total"), key=lambda cell: cell.order).text == "$95.50"
    assert sheets.evidence(cells(sheets, "Date")[0]).text == "3 March 2025"


@pytest.mark.parametrize(
    ("word", "others"), [("west", ["east", "upper"]), ("7731", ["5120", "9004"])], ids=["label", "running text"]
)
def test_one_correction_teaches_the_column_whatever_was_asked(sheets, project, word, others):
    add_column(sheets, Column("Mark", "How is it marked?"))
    first = cells(sheets, "Mark")[0]
    start = project.document(first.document.name).text.index(word)
    sheets.correct(first, Span(start, start + len(word)))
    assert texts(sheets, "Mark") == [word, *others]
    project.labels.undo()
    assert texts(sheets, "Mark")[1:] != others


def test_typing_a_value_points_at_it_and_outweighs_the_usual_field(sheets):
    sheets.correct(cells(sheets, "Total")[0], "900")
    assert sheets.evidence(cells(sheets, "Total")[0]).text == "$900.00"
    assert texts(sheets, "Total")[1] == "$200.00"


def test_saying_that_there_is_none_teaches_too(sheets):
    before = cells(sheets, "Date")[2].confidence
    for cell in cells(sheets, "Date")[:2]:
        sheets.correct(cell, None)
    last = cells(sheets, "Date")[2]
    assert not last.text or last.confidence < before - 0.2


def test_a_confirmed_cell_never_changes_but_says_when_its_words_are_gone(sheets, project, folder):
    sheets.confirm(cells(sheets, "Total")[:2])
    for name, old, new in (("a.txt", "$1,080.00", "$5.00"), ("b.txt", "Birch Tools", "Birch Tools\nA new line")):
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    project.rescan()
    sheets.fill("Bills")
    changed, shifted, _ = cells(sheets, "Total")
    assert changed.text == "$1,080.00" and "no longer has" in changed.warning and not changed.span
    assert sheets.filled("Bills").least_sure()[0] == changed
    assert not shifted.warning and sheets.evidence(shifted).text == "$240.00"
    sheets.withdraw([changed])
    assert texts(sheets, "Total")[0] == "$5.00"


def test_it_follows_new_files_and_a_folder_that_moved(sheets, project, folder):
    sheets.correct(cells(sheets, "Tax")[2], "exempt")
    moved = folder.rename(folder.with_name("bills"))
    (moved / "d.txt").write_text("Invoice date: 1 May 2025\nTotal: $7.00")
    project.relocate(folder, moved)
    assert cells(sheets, "Total")[3].is_waiting
    sheets.fill("Bills")
    assert texts(sheets, "Total")[3] == "$7.00" and texts(sheets, "Tax")[2] == "exempt"


def test_a_stop_keeps_what_was_read_and_nothing_is_read_twice(sheets, project):
    def stop(activity, done, total):
        if done:
            raise Cancelled

    sheet = sheets.save(Sheet("", (Column("Number", "What is the invoice number?"),)))
    with pytest.raises(Cancelled):
        sheets.fill(sheet.name, progress=stop)
    totals = []
    with Project(project.path) as reopened:
        assert texts(reopened.sheets, "Number", "Number") == ["A-101", "", ""]
        reopened.sheets.fill("Number", progress=lambda activity, done, total: totals.append(total))
    assert max(totals) == 2


def test_a_cell_of_a_document_that_changed_meanwhile_is_refused(sheets, project, folder):
    seen = cells(sheets, "Total")[0]
    (folder / "a.txt").write_text("Total: $1.00")
    project.rescan()
    with pytest.raises(AskwellError, match="changed meanwhile"):
        sheets.confirm([seen])


def test_deleting_is_undone_and_a_backup_restores_it_all(sheets, project):
    sheets.correct(cells(sheets, "Tax")[2], "exempt")
    backup = project.backups.take()
    for bring_back in (project.labels.undo, lambda: project.backups.restore(backup)):
        sheets.delete("Bills")
        assert sheets.all() == []
        bring_back()
        assert texts(sheets, "Tax")[2] == "exempt"


def test_erasing_leaves_nothing_of_a_removed_document(sheets, project, folder):
    sheets.confirm(cells(sheets, "Total")[:1])
    project.remove(folder / "a.txt")
    assert project.remnants().cells == 1 and project.erase().cells == 1
    assert b"1,080" not in project.path.read_bytes() and len(sheets.filled("Bills").rows) == 2


def test_exports_have_typed_values_and_their_sources(sheets, tmp_path):
    sheets.correct(cells(sheets, "Tax")[2], "=1+1")
    for name in ("out.csv", "out.xlsx"):
        assert sheets.export("Bills", tmp_path / name) == 3
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, _, last = csv.DictReader(file)
    assert list(first.items())[:3] == [("Document", "invoices/a.txt"), ("Date", "2025-03-03"), ("Total", "1080.00")]
    assert first["Total unit"] == "$" and "$1,080.00" in first["Total quotation"] and last["Tax"] == "'=1+1"
    book = load_workbook(tmp_path / "out.xlsx").active
    assert (book["B2"].value, book["C2"].value, book["D4"].data_type) == (datetime(2025, 3, 3), 1080, "s")


def test_durations_sort_and_can_be_asked(project, write_jsonl, tmp_path):
    terms = "on the second anniversary of its date", "eighteen (18) months after its date", "after three years"
    documents = (f"Term. This Agreement shall terminate {term}. Notice is given within 5 days." for term in terms)
    sheets = sheet_of(project, write_jsonl, Column("Term", "How long does the agreement last?"), *documents)
    assert texts(sheets, "Term", "Own") == ["2 years", "18 months", "3 years"]
    sheets.export("Own", tmp_path / "terms.xlsx")
    assert [cell.value for cell in load_workbook(tmp_path / "terms.xlsx").active["B"]] == ["Term", 24, 18, 36]
    found = sheets.ask("Own", "Which contract runs longest?")
    assert (found.text, found.column, found.documents) == ("d2", "Term", ("d2",))


def test_an_answer_says_when_it_mixes_currencies(project, write_jsonl):
    sheets = sheet_of(project, write_jsonl, Column("Total", "What is the total?"), "Total: $5.00", "Total: €7.00")
    found = sheets.ask("Own", "What is the largest total?")
    assert found.documents[-1] == "d1" and found.text == "€7.00" and "not converted ($, €)" in found.caveat


@pytest.mark.parametrize(
    ("typed", "amount"),
    [("EUR 66,000", 66_000), ("66.000", 66_000), ("66.000,00 EUR", 66_000), ("1,250", 1250), ("12,50", 12.5)],
)
def test_an_amount_is_typed_as_cells_show_it_whatever_its_document_writes(project, write_jsonl, typed, amount):
    sheets = sheet_of(project, write_jsonl, Column("Fee", "What is the fee?"), "Fee: 9,50 EUR\nCap: 66.000,00 EUR")
    sheets.correct(cells(sheets, "Fee", "Own")[0], typed)
    assert cells(sheets, "Fee", "Own")[0].value.amount == amount


def test_currencies_are_never_added_together(project, write_jsonl):
    documents = "Total: $5.00", "Total: €7.00", "Total: $1,200.50"
    sheets = sheet_of(project, write_jsonl, Column("Total", "What is the total?"), *documents)
    assert sheets.ask("Own", "What is the sum of the totals?").text == "$1,205.50 + €7"
    average = sheets.ask("Own", "What is the average total?")
    assert not average.text and "mix currencies" in average.caveat
    one = sheets.ask("Own", "What is the total of d1?")
    assert one.text == "€7.00" and "converted" not in one.caveat


def test_who_is_answered_with_a_person_and_not_a_file(project, write_jsonl):
    documents = (
        f"Tenant: {name}\nRent: £{rent}" for name, rent in (("Ann Lee", 700), ("Bo Ruiz", 950), ("Cy Orr", 80))
    )
    sheets = sheet_of(project, write_jsonl, Column("Rent", "How much is the rent?"), *documents)
    sheet = sheets.get("Own")
    sheets.save(replace(sheet, columns=(*sheet.columns, Column("Tenant", "Who is the tenant?"))))
    sheets.fill("Own")
    found = sheets.ask("Own", "who has the highest rent")
    assert (found.text, found.documents) == ("Bo Ruiz", ("d1",))
    assert sheets.ask("Own", "Who is the tenant of d2?").text == "Cy Orr"


def test_corrections_teach_what_a_value_looks_like(project, write_jsonl):
    tops = "Welcome to Chem 122 for all", "All about Math 301 today", "Notes on Phys 215 follow", "See Stat 450 here"
    documents = (f"{top}, which meets weekly in room 7 and has a quiz worth 20 points." for top in tops)
    sheets = sheet_of(project, write_jsonl, Column("Which", "Which one is it?"), *documents)
    for place, code in enumerate(("Chem 122", "Math 301")):
        sheets.correct(cells(sheets, "Which", "Own")[place], code)
    assert texts(sheets, "Which", "Own")[2:] == ["Phys 215", "Stat 450"]


def test_a_date_that_reads_two_ways_is_not_guessed_until_one_is_corrected(project, write_jsonl):
    sheets = sheet_of(project, write_jsonl, Column("Date", "What is the date?"), "Date: 03/04/2025", "Date: 05/06/2025")
    assert [(cell.text, cell.value) for cell in cells(sheets, "Date", "Own")] == [
        ("03/04/2025", None),
        ("05/06/2025", None),
    ]
    sheets.correct(cells(sheets, "Date", "Own")[0], "3 April 2025")
    assert texts(sheets, "Date", "Own") == ["2025-04-03", "2025-06-05"]


def test_a_column_may_ask_for_yes_or_no(project, write_jsonl):
    documents = "Pets are allowed in the flat.", "Pets are not allowed in the flat."
    sheets = sheet_of(project, write_jsonl, Column("Pets", "Are pets allowed in the flat?"), *documents)
    assert texts(sheets, "Pets", "Own") == ["yes", "no"]


def test_what_was_read_without_the_reader_is_read_again_with_it(project, write_jsonl):
    documents = "Colour: teal", "We chose to paint it crimson in the end.", "?"
    sheets = sheet_of(project, write_jsonl, Column("Colour", "What colour is it?"), *documents, reader=False)
    assert texts(sheets, "Colour", "Own") == ["teal", "", ""]
    sheets.fill("Own")
    assert texts(sheets, "Colour", "Own") == ["teal", "crimson", ""]


def test_asking_each_knows_saved_corrections_and_marked_answers(sheets, project, folder):
    sheets.correct(cells(sheets, "Tax")[2], "exempt")
    name = str(folder / "a.txt")
    start = project.document(name).text.index("$900.00")
    project.labels.judge("What is the VAT?", Verdict("$900.00", True, name, start, start + 7))
    answers = [answer and answer.text for _, answer in project.ask_each("What is the VAT?")]
    assert (answers[0], answers[2], len(sheets.all())) == ("$900.00", "exempt", 1)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (Sheet("New", ()), "from 1 to 50 columns"),
        (Sheet("New", (Column("A", "?", ""),)), "needs a question"),
        (Sheet("New", (Column("A", "Who?", ""), Column("a", "When?", ""))), "already has a column"),
        (Sheet("New", (Column("A", "Who?", "nonsense"),)), "cannot have the type"),
        (Sheet("New", (Column("A", "Who?", ""),), ("nowhere",)), "no document, file or folder"),
        (Sheet("old", (Column("A", "Who?", ""),)), "already has a sheet"),
    ],
)
def test_a_bad_sheet_is_refused_whole(project, sheet, message):
    old = project.sheets.save(Sheet("Old", (Column("A", "Who?", ""),)))
    with pytest.raises(AskwellError, match=message):
        project.sheets.save(sheet)
    assert project.sheets.all() == [old]


def test_the_command_line_does_it_all(askwell, askwell_json, project, folder, tmp_path):
    project.add(folder, wait=False)
    extract = "extract", "--column", "Total=What is the total?", "--output", tmp_path / "t.csv"
    assert askwell_json(*extract) == askwell_json(*extract) and len(askwell_json("sheets")) == 1
    assert askwell_json("sheets", "correct", "Total", folder / "a.txt", "total", "$900")[0]["value"] == 900
    assert askwell_json("sheets", "confirm", "Total", folder / "b.txt")[0]["confirmed"]
    assert len(askwell_json("sheets", "show", "Total", "--least-sure", "5")) == 1
    askwell_json("sheets", "change", "Total", "--name", "Net", "--rename", "Total=Net", "--column", "Zone=Which zone?")
    lines = askwell("sheets", "show", "Net", "--sort", "Net")[1].splitlines()
    assert lines[-1].split()[:4] == ["a.txt", "$900", "✓", "north"]
    assert not askwell_json("sheets", "unconfirm", "Net", folder / "a.txt", "Net")[0]["confirmed"]
    assert askwell("extract", "--column", "Total")[0] == 2 and askwell(*extract[:-1], "t.txt")[0] == 1
    askwell_json("sheets", "delete", "Net")
    assert askwell_json("sheets") == []
