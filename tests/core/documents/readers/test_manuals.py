"""What technical manuals hold: addresses that wrap, consoles, and tables that are typed with spaces."""

import pytest
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from askwell.documents.readers.hyphens import LineJoiner

PROSE = "The harbour office keeps these records for every ship that calls, and prints them on request."
BERTHS = [["Berth", "Kind", "Use"], *([f"quay{n}", "Stone", f"Takes {n + 2} ships at once"] for n in range(12))]


@pytest.fixture
def printed(read, tmp_path):
    def printed(*pages):
        """A page's lines are monospaced, but for those given with their place, as (x, y, text)."""
        canvas = Canvas(str(tmp_path / "manual.pdf"), pagesize=A4)
        for top, lines in pages:
            for row, line in enumerate(lines):
                canvas.setFont(*(("Courier", 9) if isinstance(line, str) else ("Helvetica", 10)))
                canvas.drawString(*((80, top - 11 * row, line) if isinstance(line, str) else line))
            canvas.showPage()
        canvas.save()
        return read("manual.pdf")

    return printed


def typed(rows):
    return [f"{name:12}{kind:8}{use}" for name, kind, use in rows]


@pytest.mark.parametrize(
    "lines",
    [
        "at https:\n//example.org/doc/",
        "https://\nwww.example.org",
        "https://bugs.example.\norg/name/, or",
        "https://example.org/\nCD/\nlive/",
        "https://example.org/trans-\nport",
        "in /srv/man/\nen_GB.10646",
        "/opt/\n<package>",
        "/etc/harbour/\nberths",
        "see /srv/\nships.",
    ],
)
def test_an_address_that_wraps_gains_no_space(lines):
    assert LineJoiner("It is in /srv/ships, as ever.").join(lines) == lines.replace("\n", "")


@pytest.mark.parametrize(
    "lines",
    [
        "in /srv/\nand elsewhere",
        "the /srv/\ndirectory",
        "/srv/\n/opt/",
        "at https://example.org.\nThen go",
        "https://example.org/\nhttps://example.com/",
        "https://example.org/\n2 A note",
        "this file:\n/etc/hosts",
    ],
)
def test_an_address_may_end_with_its_line(lines):
    assert LineJoiner("").join(lines) == lines.replace("\n", " ")


def test_a_path_goes_on_where_no_other_ends_in_a_slash():
    joiner = LineJoiner(" ".join(f"/srv/{n} is one." for n in range(12)))
    assert joiner.join("/home/\nguests, or /home/\nand more") == "/home/guests, or /home/ and more"


def test_what_a_console_printed_is_no_table(printed):
    output = ["> print(z)", "", "      in   out", "2001  10    12", "2002  11    13", "2003  12    14"]
    document = printed((700, [(80, 730, PROSE), *output]))
    assert not document.tables
    assert "2002  11    13" in document.text


def test_a_running_head_is_no_header(printed):
    rows = [["Ship", "Crew", "Tons"], ["Aurora", "12", "840"], ["Cygnet", "4", "95"], ["Dawn", "7", "310"]]
    cells = [(80 + 90 * at, 760 - 13 * row, text) for row, line in enumerate(rows) for at, text in enumerate(line)]
    (table,) = printed((0, [(170, 793, "Harbour Office"), (520, 793, "3"), *cells])).tables
    assert table.rows == rows


@pytest.mark.parametrize("rule", [["-" * 44], []])
def test_a_typed_table_runs_over_pages(printed, rule):
    first = [(80, 150, PROSE), *typed(BERTHS[:1]), *rule, *typed(BERTHS[1:6]), (500, 44, "1")]
    second = [*typed(BERTHS[6:]), " " * 20 + "in summer", (80, 600, PROSE), (500, 44, "2")]
    (table,) = printed((131, first), (780, second), (0, [(80, 780, PROSE), (500, 44, "3")])).tables
    assert table.header_rows == 1
    assert table.rows == [*BERTHS[:-1], [*BERTHS[-1][:2], BERTHS[-1][2] + " in summer"]]


def test_one_space_may_part_typed_cells(printed):
    rows = [*BERTHS[:3], ["pier", "Timbers", "Takes none"]]
    (table,) = printed((700, [(80, 730, PROSE), *typed(rows[:1]), "-" * 44, *typed(rows[1:])])).tables
    assert table.rows == rows


def test_a_footnote_mark_is_no_caption(read):
    (table,) = read("a.html", "<p>These ships call:<p>3<table><tr><th>Ship<th>Crew<tr><td>Dawn<td>7</table>").tables
    assert table.caption == "These ships call:"
