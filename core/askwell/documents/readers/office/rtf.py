"""RTF. striprtf decodes the text; marks put in beforehand carry headings and cells through it."""

import re

from striprtf.striprtf import rtf_to_text

from askwell.documents.decoding import Unreadable
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Findings, Source

HEADING, ROW_END, CELL_END = "\x1d", "\x1e", "\x1f"
_REWRITES = {
    "cell": r"\'1f",
    "nestcell": r"\tab ",
    "row": r"\'1e\par ",
    "line": r"\tab ",
    "deleted": r"\comment ",  # A destination, so the rest of its group is left out.
}
_CONTROL = re.compile(r"\\(?:[^a-z]|([a-z]+-?\d*) ?)", re.DOTALL)
_HEADING_STYLE = re.compile(r"\{\\(s\d+)\b[^{};]*?[Hh]eading (\d);")
_BRACE = re.compile(
    r"\\(?:[^a-z*]|\*)|\{(\\\*\s*)?\\(?:footnote|shptxt|annotation|(?:header|footer)[lrf]?)\b|[{}]", re.DOTALL
)


def read(source: Source) -> Findings:
    rtf = source.text().strip()
    if not rtf.startswith(r"{\rtf"):
        raise Unreadable("it is not RTF")
    levels = [(f"outlinelevel{level}", level + 1) for level in range(9)] + _HEADING_STYLE.findall(rtf)
    rewrites = _REWRITES | {control: rf"\'1d{level}" for control, level in levels}
    marked = _CONTROL.sub(lambda control: rewrites.get(control[1], control[0]), _with_asides_last(rtf))
    text = rtf_to_text(marked, errors="replace")
    outline = Outline()
    table: list[list[str]] = []
    for block in _rows_whole(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")):
        marks = re.findall(f"{HEADING}(\\d)", block)
        block = re.sub(f"{HEADING}\\d", "", block)
        if block.endswith(ROW_END):
            table.append(block.split(CELL_END)[:-1])
            continue
        outline.table(table)
        table = []
        if marks:
            outline.heading(block, int(marks[-1]))
        else:
            outline.paragraph(block)
    outline.table(table)
    return [outline.document(source)]


def _with_asides_last(rtf: str) -> str:
    """Move notes, text boxes, headers and footers, which striprtf would drop, to the end as plain paragraphs."""
    body, asides = [], []
    depth = copied = opened = 0
    for token in _BRACE.finditer(rtf):
        if depth and token[0][0] in "{}":
            depth += 1 if token[0][0] == "{" else -1
            if not depth:
                asides.append(r"\par{" + rtf[opened : token.end()])
                copied = token.end()
        elif token[0][0] == "{" and token[0] != "{":
            body.append(rtf[copied : token.start()])
            depth, copied, opened = 1, token.start(), token.end()
    return "".join([*body, rtf[copied:].rstrip("\0 \r\n").removesuffix("}"), *dict.fromkeys(asides), "}"])


def _rows_whole(text: str) -> list[str]:
    """The paragraphs, with all those of one table row as one."""
    blocks = [""]
    for line in text.split("\n"):
        if CELL_END in blocks[-1] and not blocks[-1].endswith(ROW_END):
            blocks[-1] += " " + line
        else:
            blocks.append(line)
    return blocks
