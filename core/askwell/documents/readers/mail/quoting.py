"""What is new in a message, and who wrote each part that it quotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from askwell.documents.readers.mail.attributions import HEADER_LINES, attribution_in
from askwell.documents.readers.markup.pieces import Piece
from askwell.documents.readers.outline import Outline, single_line
from askwell.spans import Span

_MARKS = re.compile(r" {0,3}>(?![=>]*=)(?: {0,2}>)* ?")


@dataclass(frozen=True)
class Line:
    text: str
    """Empty between paragraphs."""
    depth: int = 0
    piece: Piece | None = None
    """A table, a heading or the like, which is written whole."""


@dataclass(frozen=True, eq=False)
class _Writer:
    level: int
    name: Span | None = None


def text_lines(text: str, depth: int = 0, *, flowed: bool = False, delete_space: bool = False) -> Iterator[Line]:
    """In `flowed` text (RFC 3676), a line that ends in a space goes on in the next."""
    held, held_depth = "", 0
    for line in text.splitlines():
        marks = _MARKS.match(line)
        words, own = (line[marks.end() :], depth + marks[0].count(">")) if marks else (line, depth)
        if held and (own != held_depth or not words):
            yield Line(single_line(held), held_depth)
            held = ""
        if flowed and words.endswith(" ") and words.strip() and words != "-- ":
            held, held_depth = held + (words[:-1] if delete_space else words), own
        else:
            yield Line(single_line(held + words), own)
            held = ""
    yield from (Line(single_line(held), held_depth if held else depth), Line("", depth))


def piece_lines(pieces: Iterable[Piece]) -> Iterator[Line]:
    """Mail programs quote plain text in a `pre`, and Thunderbird forwards headers in a table."""
    for piece in pieces:
        rows = [single_line(" ".join(row)) for row in piece.table.rows[:HEADER_LINES]] if piece.table else []
        headers = attribution_in(rows, before_quotation=False) if rows else None
        if piece.table and headers and len(piece.table.rows) <= headers.lines + 2:
            yield from text_lines("\n".join(rows), piece.depth)
        elif piece.kind in ("paragraph", "code"):
            yield from text_lines(piece.text, piece.depth)
        else:
            yield Line("", piece.depth, piece)


def write_named(outline: Outline, text: str, name: str) -> Span | None:
    """Write a paragraph of tidy lines, and give the place of a name in it."""
    span, start = outline.paragraph(text), text.replace("\n", " ").find(name)
    is_exact = span and span.end - span.start == len(text)  # Not if some of it is struck out.
    return Span(start, start + len(name)).shifted(span.start) if span and name and start >= 0 and is_exact else None


def write_body(outline: Outline, lines: Sequence[Line], sender: Span | None) -> None:
    """An attribution stands between the blocks, since nobody says it."""
    writers = {0: _Writer(0, sender)}  # For each depth of quotation marks, who is speaking there.
    said: list[tuple[_Writer, Line]] = []
    at = previous_depth = 0
    while at < len(lines):
        line = lines[at]
        if not (line.text or line.piece):
            said += [(said[-1][0], line)] if said else []
            at += 1
            continue
        is_first = line.depth not in writers
        for depth in range(len(writers), line.depth + 1):
            writers[depth] = _Writer(writers[depth - 1].level + 1)
        near, following = _same_depth(lines[at : at + HEADER_LINES])
        if found := attribution_in(near, before_quotation=following > line.depth):
            _write_said(outline, said)
            name = write_named(outline, "\n".join(filter(None, near[: found.lines])), found.writer)
            level, depth = writers[line.depth].level + 1, line.depth
            if following > depth and not any(near[found.lines :]):
                depth += 1
            elif is_first or (depth and (depth > previous_depth or not said) and not writers[depth].name):
                level -= 1  # Apple Mail puts it inside the quotation that it introduces.
            writers = {outer: writers[outer] for outer in range(depth)} | {depth: _Writer(level, name)}
            said, at, previous_depth = [], at + found.lines, depth
        else:
            said.append((writers[line.depth], line))
            at, previous_depth = at + 1, line.depth
    _write_said(outline, said)


def _same_depth(lines: Sequence[Line]) -> tuple[list[str], int]:
    """The text of the first lines, as long as they lie equally deep, and the depth of what comes then."""
    depth = lines[0].depth
    near = list(takewhile(lambda line: not line.piece and (line.depth == depth or not line.text), lines))
    return [line.text for line in near] or [""], lines[len(near)].depth if len(near) < len(lines) else depth


def _write_said(outline: Outline, said: Iterable[tuple[_Writer, Line]]) -> None:
    for writer, run in groupby(said, lambda pair: pair[0]):
        with outline.block("quoted" if writer.level else "message", writer.name, writer.level):
            for is_text, group in groupby((line for _, line in run), lambda line: bool(line.text)):
                if is_text:
                    outline.paragraph("\n".join(line.text for line in group))
                    continue
                for piece in filter(None, (line.piece for line in group)):
                    # The subject heads the whole message.
                    (replace(piece, level=piece.level + 1) if piece.kind == "heading" else piece).write(outline)
