import pytest

from askwell import Column, Sheet

INVOICE = """{supplier}

Invoice number: {number}
Invoice date: {date}
Zone: {zone}
Bay: {bay}

Subtotal: {net}
{tax}Balance due: {total}

Goods were packed under lot {lot} and checked by hand.
"""
ROWS = [
    ("Alder Mills", "A-101", "3 March 2025", "north", "west", "$900.00", "Tax: $180.00\n", "$1,080.00", "7731"),
    ("Birch Tools", "B-202", "January 9, 2025", "south", "east", "$200.00", "Tax: $40.00\n", "$240.00", "5120"),
    ("Cedar Paper", "C-303", "2024-12-24", "inner", "upper", "$95.50", "", "$95.50", "9004"),
]
FIELDS = ("supplier", "number", "date", "zone", "bay", "net", "tax", "total", "lot")


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "invoices").mkdir()
    for row in ROWS:
        (folder / f"{row[1][0].lower()}.txt").write_text(INVOICE.format(**dict(zip(FIELDS, row, strict=True))))
    return folder


@pytest.fixture
def sheets(project, folder):
    """With the sheet "Bills", filled."""
    project.add(folder, wait=False)
    columns = Column("Date", "What is the invoice date?"), Column("Total", "What is the total?")
    project.sheets.save(Sheet("Bills", (*columns, Column("Tax", "What is the VAT?")), (str(folder),)))
    project.sheets.fill("Bills")
    return project.sheets
