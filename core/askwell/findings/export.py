"""Findings as a report with citations, in Markdown or for Word."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from askwell.errors import AskwellError
from askwell.findings.model import Citation, Finding
from askwell.spans import Span
from askwell.wording import one_line

TITLE = "Findings"
TABLE_POINTS = 8.5
WORD_COLUMNS = 63
"""The most that a table may have in Word."""
_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"(?m)^(\d+(?=[.)])|(?=[-+=]))")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

Namer = Callable[[str], str]
Runs = tuple[str, str, str]
"""The words before those that are marked, those words, and the words after."""


def writer_for(path: Path) -> Callable[[Sequence[Finding], Namer, Path], None]:
    writers = {".md": write_markdown, ".markdown": write_markdown, ".docx": write_word}
    if path.suffix.lower() not in writers:
        raise AskwellError("Findings are exported as .md or .docx, so the file's name must end in one of those.")
    return writers[path.suffix.lower()]


def write_markdown(findings: Sequence[Finding], name: Namer, path: Path) -> None:
    blocks = [f"# {TITLE}"]
    for number, finding in enumerate(findings, 1):
        citation = finding.citation
        blocks += [
            f"## {number}. {_escaped(finding.title)}",
            _markdown(("", one_line(finding.answer), "")),
            _escaped(finding.basis),
            "\n".join(f"> {line}".rstrip(" ") for line in _markdown_quotation(citation)),
            _escaped(citation.omission),
            _escaped(_source(citation, name)),
            finding.warning and f"*{finding.warning}*",
            finding.note and "**Note:** " + "\n\n".join(map(_lines, re.split(r"\n\s*\n", _escaped(finding.note)))),
        ]
    path.write_text("\n\n".join(filter(None, blocks)) + "\n", encoding="utf-8", newline="\n")


def write_word(findings: Sequence[Finding], name: Namer, path: Path) -> None:
    import docx
    from docx.shared import Pt

    report = docx.Document()
    about = report.core_properties
    about.title, about.author, about.comments, about.created = TITLE, "", "", datetime.now(UTC)
    about.modified = about.created
    report.styles["Caption"].paragraph_format.space_before = Pt(4)
    styles = {style.name: style.style_id for style in report.styles}
    end = report.add_paragraph()  # Adding before a paragraph takes constant time, and adding to the document does not.

    def add(runs: Runs, style: str = "") -> None:
        if any(runs):
            paragraph = end.insert_paragraph_before()
            paragraph._p.style = styles.get(style)
            _add_runs(paragraph, runs)

    add((TITLE, "", ""), "Title")
    for number, finding in enumerate(findings, 1):
        citation = finding.citation
        add((f"{number}. {finding.title}", "", ""), "Heading 1")
        add(("", one_line(finding.answer), ""))
        add((finding.basis, "", ""))
        if (rows := _rows(citation)) and len(rows[0]) <= WORD_COLUMNS:
            table = report.add_table(len(rows), len(rows[0]), "Table Grid")
            end._p.addprevious(table._tbl)
            for row, cells in zip(table.rows, rows, strict=True):
                for cell, runs in zip(row.cells, cells, strict=True):
                    _add_runs(cell.paragraphs[0], runs, Pt(TABLE_POINTS))
        else:
            for runs in _paragraphs(citation):
                add(runs, "Quote")
        add((citation.omission, "", ""))
        add((_source(citation, name), "", ""), "Caption")
        add(("", finding.warning, ""))
        add(("", finding.note and "Note: ", finding.note))
    report.save(str(path))


def _source(citation: Citation, name: Namer) -> str:
    return citation.document and f"Source: {citation.source} ({name(citation.document)})"


def _runs(citation: Citation, part: Span) -> Runs:
    start, end = (min(max(edge, part.start), part.end) for edge in (citation.mark.start, citation.mark.end))
    return citation.quotation[part.start : start], citation.quotation[start:end], citation.quotation[end : part.end]


def _parts(text: str, within: Span, separator: str) -> Iterator[Span]:
    start = within.start
    for found in re.compile(separator).finditer(text, within.start, within.end):
        yield Span(start, found.start())
        start = found.end()
    yield Span(start, within.end)


def _rows(citation: Citation) -> list[list[Runs]]:
    """Under their headers. Empty unless the quotation is rows that all fit those."""
    text = citation.quotation
    if not citation.headers:
        return []
    rows: list[list[Runs]] = [[("", header, "") for header in citation.headers.split("\t")]]
    for line in _parts(text, Span(0, len(text)), "\n") if text else ():
        rows.append([_runs(citation, cell) for cell in _parts(text, line, "\t")])
    return rows if len({*map(len, rows)}) == 1 else []


def _paragraphs(citation: Citation) -> list[Runs]:
    text = citation.quotation
    found = (_runs(citation, part) for part in _parts(text, Span(0, len(text)), r"\n\s*\n"))
    return [runs for runs in found if "".join(runs).strip()]


def _markdown_quotation(citation: Citation) -> list[str]:
    if rows := _rows(citation):
        header, *body = (f"| {' | '.join(map(_markdown, row))} |" for row in rows)
        return [header, "|" + "---|" * len(rows[0]), *body]
    paragraphs = (_lines(_markdown(runs).replace("\t", r" \| ")) for runs in _paragraphs(citation))
    return "\n\n".join(paragraphs).splitlines()


def _markdown(runs: Runs) -> str:
    """Markdown takes stars for bold only beside a word's edge, and not over the end of a line."""
    before, marked, after = (_CONTROLS.sub(" ", text) for text in runs)
    edges = (before[-1:], marked[:1]), (after[:1], marked[-1:])
    if not marked.strip() or any(
        outer.strip() and inner.strip() and not _parts_words(outer, inner) for outer, inner in edges
    ):
        return _escaped(before + marked + after)
    return _escaped(before) + re.sub(r"\S(?:.*\S)?", r"**\g<0>**", _escaped(marked)) + _escaped(after)


def _parts_words(outer: str, inner: str) -> bool:
    return outer != "*" and (inner.isalnum() or outer in ".,;:!?()")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _CONTROLS.sub(" ", text))


def _lines(paragraph: str) -> str:
    """Each stays a line of its own, and starts no list, rule or code."""
    lines = "\\\n".join(line.strip() for line in paragraph.splitlines() if line.strip())
    return _BLOCK_START.sub(r"\1\\", lines)


def _add_runs(paragraph: Any, runs: Runs, size: int | None = None) -> None:
    for text, is_bold in zip(runs, (None, True, None), strict=True):
        if text:
            font = paragraph.add_run(_CONTROLS.sub(" ", text)).font
            font.bold, font.size = is_bold, size
