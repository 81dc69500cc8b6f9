"""What Word, PowerPoint and Excel files have in common: their properties, charts and diagrams."""

from typing import IO, Any
from zipfile import ZipFile

from askwell.documents.readers.formatting import raised
from askwell.documents.readers.office.packages import Element, parse_xml
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Source
from askwell.documents.tables.raw import RawTable
from askwell.language.text.dates import iso_date

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
GRAPHICS = (f"{CHART}chart", f"{DIAGRAM}relIds")
_PROPERTIES = "docProps/core.xml"


def properties(file: IO[bytes]) -> tuple[str, dict[str, str]]:
    """The title that a file states, and its fields."""
    package = ZipFile(file)
    if _PROPERTIES not in package.namelist():
        return "", {}
    stated = parse_xml(package.read(_PROPERTIES))
    title, author, keywords, created = (
        stated.findtext(f"{{*}}{name}", "") for name in ("title", "creator", "keywords", "created")
    )
    return title, {"author": author, "keywords": keywords, "saved": iso_date(created)}


def drawn_paragraphs(element: Element) -> list[str]:
    """The text of a shape, a table cell or a diagram."""
    return ["".join(map(_run_text, paragraph)) for paragraph in element.iter(f"{DRAWING}p")]


def _run_text(run: Element) -> str:
    if run.tag == f"{DRAWING}br":
        return "\n"
    if run.get("type") == "slidenum":
        return ""
    text, style = run.findtext(f"{DRAWING}t") or "", run.find(f"{DRAWING}rPr")
    return raised(text) if style is not None and style.get("baseline", "0")[0] not in "0-" else text


def write_graphic(outline: Outline, source: Source, reference: Element, part: Any) -> None:
    """Add the chart or diagram that one of the `GRAPHICS` elements of a `part` refers to."""
    relation = part.rels.get(reference.get(f"{RELATION}id") or reference.get(f"{RELATION}dm"))
    if relation is not None and not relation.is_external:
        with source.part("a chart or diagram"):
            _write_graphic(outline, parse_xml(relation.target_part.blob))


def _write_graphic(outline: Outline, graphic: Element) -> None:
    labels = drawn_paragraphs(graphic)
    for label in labels:
        outline.paragraph(label)
    series = list(graphic.iter(f"{CHART}ser"))
    if series:
        categories = _points(series[0], "cat")
        values = [_points(one, "val") for one in series]
        header = ["", *(" ".join(_points(one, "tx").values()) for one in series)]
        rows = [[name, *(column.get(index, "") for column in values)] for index, name in categories.items()]
        outline.table(RawTable.headed(header, rows))


def _points(series: Element, kind: str) -> dict[str, str]:
    points = series.iterfind(f"{CHART}{kind}//{CHART}pt")
    return {point.get("idx"): point.findtext(f"{CHART}v", "") for point in points}
