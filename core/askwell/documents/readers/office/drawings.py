"""DrawingML, in which all three Office programs keep their shapes' text, charts and diagrams."""

from contextlib import suppress
from typing import Any

from askwell.documents.readers.formatting import in_font, raised, struck
from askwell.documents.readers.office.equations import EQUATION, equation_text
from askwell.documents.readers.office.ooxml import RELATION, TRUE
from askwell.documents.readers.office.packages import Element, parse_xml
from askwell.documents.readers.office.sheets.number_formats import shown
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Source
from askwell.documents.tables.raw import RawTable

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"
GRAPHICS = (f"{CHART}chart", f"{DIAGRAM}relIds")

Points = dict[int, str]


def drawn_paragraphs(element: Element) -> list[str]:
    """The text of a shape, a table cell or a diagram."""
    return [drawn_text(paragraph) for paragraph in element.iter(f"{DRAWING}p")]


def drawn_text(paragraph: Element) -> str:
    return "".join(map(_run_text, paragraph))


def _run_text(run: Element) -> str:
    if run.tag == f"{DRAWING}br":
        return "\n"
    if not run.tag.startswith(DRAWING):
        return " ".join(map(equation_text, run.iter(EQUATION)))
    if run.get("type") in ("slidenum", "CELLRANGE", "VALUE", "CATEGORYNAME", "SERIESNAME", "PERCENTAGE"):
        return ""
    text, style = run.findtext(f"{DRAWING}t") or "", run.find(f"{DRAWING}rPr")
    if style is None:
        return text
    if (font := style.find(f"{DRAWING}sym")) is not None:  # It is the font of the private characters only.
        text = "".join(in_font(one, font.get("typeface", "")) if ord(one) >> 8 == 0xF0 else one for one in text)
    text = raised(text) if style.get("baseline", "0")[0] not in "0-" else text
    return struck(text) if style.get("strike", "noStrike") != "noStrike" else text


def write_graphic(outline: Outline, source: Source, reference: Element, part: Any) -> None:
    """Add the chart or diagram that one of the `GRAPHICS` elements of a `part` refers to."""
    relation = part.rels.get(reference.get(f"{RELATION}id") or reference.get(f"{RELATION}dm"))
    if relation is not None and not relation.is_external:
        with source.part("a chart or diagram"):
            _write_graphic(outline, parse_xml(relation.target_part.blob))


def _write_graphic(outline: Outline, graphic: Element) -> None:
    caption = ""
    if (title := graphic.find(f"{CHART}chart/{CHART}title")) is not None:
        caption = " ".join([*drawn_paragraphs(title), *title.itertext(f"{CHART}v", with_tail=False)])
        title.clear()
    since_1904 = any(system.get("val", "1") in TRUE for system in graphic.iterfind(f"{CHART}date1904"))
    # Series share a table if they have the same categories, which those of a scatter chart need not.
    tables: dict[tuple[tuple[str, ...], ...], list[tuple[str, Points]]] = {}
    for series in graphic.iter(f"{CHART}ser"):
        name = " ".join(value.text or "" for value in series.iterfind(f"{CHART}tx//{CHART}v"))
        values = next(iter(_levels(series, "val", since_1904) or _levels(series, "yVal", since_1904)), {})
        levels = _levels(series, "cat", since_1904) or _levels(series, "xVal", since_1904)
        size = range(min(max((max(points, default=-1) for points in [values, *levels]), default=-1) + 1, 100_000))
        categories = tuple(tuple(points.get(at, "") for points in reversed(levels)) for at in size)
        tables.setdefault(categories, []).append((name, values))
    for categories, columns in tables.items():
        header = [*("" for names in categories[:1] for _ in names), *(name for name, _ in columns)]
        rows = [[*names, *(values.get(at, "") for _, values in columns)] for at, names in enumerate(categories)]
        outline.table(RawTable.headed(header, rows), caption)
        caption = ""
    for label in [caption, *drawn_paragraphs(graphic)]:
        outline.paragraph(label)


def _levels(series: Element, kind: str, since_1904: bool) -> list[Points]:
    """Categories may be grouped, the innermost level first."""
    holders = dict.fromkeys(point.getparent() for point in series.iterfind(f"{CHART}{kind}//{CHART}pt"))
    return [
        {int(point.get("idx")): _point_text(point, since_1904) for point in holder.iterfind(f"{CHART}pt")}
        for holder in holders
    ]


def _point_text(point: Element, since_1904: bool) -> str:
    text, holder = point.findtext(f"{CHART}v", ""), point.getparent()
    with suppress(ValueError):
        if holder.tag.startswith(f"{CHART}num"):
            return shown(float(text), point.get("formatCode") or holder.findtext(f"{CHART}formatCode", ""), since_1904)
    return text
