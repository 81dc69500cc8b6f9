import pytest

from tests.core.documents.readers.markup.building import headings, items, pairs, spans, zipped

SPACES = {"draw": "drawing", "svg": "svg-compatible", "fo": "xsl-fo-compatible"} | {
    name: name for name in ("office", "style", "text", "table", "form", "presentation")
}
NAMES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for prefix, name in SPACES.items()
)
STYLES = """<style:style style:name="Bold"><style:text-properties fo:font-weight="bold"/></style:style>
    <style:style style:name="Grey"><style:table-cell-properties fo:background-color="#cccccc"/></style:style>
    <style:style style:name="Gone"><style:text-properties style:text-line-through-style="solid"/></style:style>
    <style:style style:name="T1" style:parent-style-name="Gone"/>"""
ROWS = [["Port", "Keeper", "Hue"], ["Oslo", "Ann", "Red"], ["Rome", "Bob", "Blue"]]


def package(kind, body, master=""):
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "content.xml": f"<office:c {NAMES}>{content}</office:c>",
            "styles.xml": f"<office:s {NAMES}>{STYLES}<style:master-page>{master}</style:master-page></office:s>",
        }
    )


def open_row(texts, style=""):
    cells = (
        f'<table:table-cell table:style-name="{style}"><text:p>{text}</text:p></table:table-cell>' for text in texts
    )
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


@pytest.mark.parametrize("kind", ["text", "spreadsheet"])
@pytest.mark.parametrize("mark", ["", "Bold", "Grey", "declared"])
def test_what_marks_an_opendocument_header(read, kind, mark):
    first = open_row(ROWS[0], mark)
    first = f"<table:table-header-rows>{first}</table:table-header-rows>" if mark == "declared" else first
    (table,) = read(
        "a.odt", package(kind, f"<table:table>{first}{''.join(map(open_row, ROWS[1:]))}</table:table>")
    ).tables
    assert (table.rows, table.header_rows) == (ROWS, bool(mark))


def test_opendocument_lists_struck_words_forms_and_footers(read, texts):
    body = """<office:forms><form:form><form:checkbox form:id="a" form:label="Yes" form:current-state="checked"/>
        <form:checkbox form:id="b" form:label="No"/><form:text form:id="c" form:current-value="Ann"/></form:form>
        </office:forms><text:list><text:list-item><text:p>Fruit</text:p><text:list><text:list-item>
        <text:p><text:span text:style-name="T1">Figs</text:span></text:p></text:list-item></text:list></text:list-item>
        </text:list><text:p>Insured?<draw:control draw:control="a"/><draw:control draw:control="b"/></text:p>
        <text:p>Name: <draw:control draw:control="c"/></text:p>"""
    document = read("a.odt", package("text", body, "<style:footer><text:p>Board</text:p></style:footer>"))
    assert (items(document), spans(document, "struck")) == ([("Fruit", 0), ("Figs", 1)], ["Figs"])
    assert (texts(document)[2], pairs(document)) == ("Insured? ☒ Yes ☐ No", [("Name:", "Ann")])
    assert spans(document, "furniture") == ["Board"]


def test_opendocument_slides_keep_their_columns(read):
    frames = "".join(
        f"""<draw:frame svg:x="{x}cm" svg:y="{y}cm" svg:width="9cm" presentation:class="{role}"><draw:text-box>
        <text:p>{text}</text:p></draw:text-box></draw:frame>"""
        for x, y, role, text in [
            *[(1, 4, "", "North"), (14, 4, "", "South"), (1, 7, "", "Deep."), (14, 7, "", "Shallow.")],
            (1, 1, "title", "Ports"),
        ]
    )
    document = read("a.odp", package("presentation", f"<draw:page>{frames}</draw:page>"))
    assert headings(document) == {"Ports": "North\n\nDeep.\n\nSouth\n\nShallow.", "North": "Deep.", "South": "Shallow."}


def test_an_opendocument_formula_with_no_value_is_named(reading):
    row = open_row(["Tea"]).replace(
        "</table:table-row>", '<table:table-cell table:formula="of:=1+1"/></table:table-row>'
    )
    result = reading("a.ods", package("spreadsheet", f'<table:table table:name="Bills">{row}</table:table>'))
    assert result.problem.startswith("sheet Bills: no value was saved for 1 of its formulas")


def rtf_row(texts, layout=r"\cellx100\cellx200\cellx300", look=""):
    return rf"\trowd{layout}\pard\intbl " + "".join(rf"{{{look}{text}}}\cell " for text in texts) + r"\row "


@pytest.mark.parametrize(
    ("first", "header_rows"),
    [
        (rtf_row(ROWS[0]), 0),
        (rtf_row(ROWS[0], look=r"\b "), 1),
        (rtf_row(ROWS[0], r"\trhdr\cellx100\cellx200\cellx300"), 1),
        (rtf_row(ROWS[0], r"\clcbpat1\cellx100\clcbpat1\cellx200\clcbpat1\cellx300"), 1),
    ],
)
def test_what_marks_an_rtf_header(read, first, header_rows):
    rtf = r"{\rtf1{\colortbl;\red200\green200\blue200;}" + first + "".join(map(rtf_row, ROWS[1:])) + "}"
    (table,) = read("a.rtf", rtf).tables
    assert (table.rows, table.header_rows) == (ROWS, header_rows)


def test_rtf_merged_cells(read):
    rows = [
        rtf_row(["Port", "Ships"], r"\clvmgf\cellx100\cellx300"),
        rtf_row(["", "In", "Out"], r"\clvmrg\cellx100\cellx200\cellx300"),
        rtf_row([r"Oslo\par fjord", 4, 5]),
    ]
    (table,) = read("a.rtf", r"{\rtf1" + "".join(rows) + "}").tables
    assert table.rows == [["Port", "Ships", ""], ["", "In", "Out"], ["Oslo fjord", "4", "5"]]
    assert table.grid.merges == ((0, 0, 2, 1), (0, 1, 1, 2))


def test_rtf_lists_struck_words_footer_and_date(read):
    document = read(
        "a.rtf",
        r"{\rtf1{\info{\revtim\yr2024\mo5\dy6}}{\footer Board\par}{\listtext 1.\tab}\pard\ls1 Fruit\par"
        r"{\listtext\'b7\tab}\pard\ls1\ilvl1 Figs\par\pard In {\strike Bristol} \strike or\strike0  Exeter{\v no}.}",
    )
    assert document.text == "1. Fruit\n\nFigs\n\nIn Bristol or Exeter.\n\nBoard"
    assert (items(document), spans(document, "struck")) == ([("1. Fruit", 0), ("Figs", 1)], ["Bristol or"])
    assert (spans(document, "furniture"), document.date) == (["Board"], "2024-05-06")


def test_an_rtf_table_in_a_layout_table(read):
    ending = r"{\*\nesttableprops\trowd\cellx10\cellx20\cellx30\nestrow}{\nonesttables\par}"
    inner = "".join("".join(rf"{text}\nestcell " for text in row) + ending for row in ROWS)
    document = read("a.rtf", r"{\rtf1" + rtf_row(["Aside", rf"\itap2 {inner}"], r"\cellx100\cellx200") + "}")
    assert (document.text[:7], [table.rows for table in document.tables]) == ("Aside\n\n", [ROWS])


def test_rtf_boxes(read):
    box = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d\ffdefres0}}}{\fldrslt}}"
    assert read("a.rtf", r"{\rtf1 " + box % 1 + "Yes" + box % 25 + "No}").text == "☒ Yes ☐ No"
