"""Time taking in many-page PDF and DOCX files, and following a large folder that has not changed.

python benchmarks/files.py --data ../shared/data [--files 2000]
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import pypdfium2
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet

from askwell.documents.intake import Intake
from askwell.documents.library import Library
from askwell.documents.tables import read_rows
from askwell.store.database import Store

WORDS_IN_A_FILE = 12_500
DISTINCT_FILES = 5
PARAGRAPHS_IN_A_SECTION = 6


def contents(data: Path) -> Iterator[list[tuple[str, bool]]]:
    """The blocks of file after file, each with whether it is a heading."""
    articles = read_rows(data / "qa" / "wiki-dev.jsonl")
    blocks, words = [], 0
    for number, paragraph in enumerate(cycle(text for article in articles for text in article["text"].split("\n\n"))):
        if number % PARAGRAPHS_IN_A_SECTION == 0:
            blocks.append((f"Section {number}", True))
        blocks.append((paragraph, False))
        words += len(paragraph.split())
        if words >= WORDS_IN_A_FILE:
            yield blocks
            blocks, words = [], 0


def write_pdf(path: Path, blocks: Sequence[tuple[str, bool]]) -> None:
    styles = getSampleStyleSheet()
    story = [platypus.Paragraph(escape(text), styles["Heading1" if big else "BodyText"]) for text, big in blocks]
    platypus.SimpleDocTemplate(str(path)).build(
        story, onLaterPages=lambda canvas, document: canvas.drawString(72, 40, f"Report, page {document.page}")
    )


def write_docx(path: Path, blocks: Sequence[tuple[str, bool]]) -> None:
    document = docx.Document()
    for text, is_heading in blocks:
        document.add_paragraph(text, "Heading 1" if is_heading else None)
    document.save(str(path))


def bare_pdf(path: Path) -> str:
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return "\n".join(page.get_textpage().get_text_range() for page in pdf)


def bare_docx(path: Path) -> str:
    return "\n".join(paragraph.text for paragraph in docx.Document(str(path)).paragraphs)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def time_extraction(
    data: Path, scratch: Path, suffix: str, count: int, write: Callable[..., None], bare: Callable[[Path], str]
) -> None:
    folder = scratch / suffix
    folder.mkdir()
    paths = [folder / f"{number}.{suffix}" for number in range(count)]
    for path, blocks in zip(paths, islice(contents(data), DISTINCT_FILES), strict=False):
        write(path, blocks)
    for path, original in zip(paths[DISTINCT_FILES:], cycle(paths[:DISTINCT_FILES]), strict=False):
        path.write_bytes(original.read_bytes())
    library = Library(Store(scratch / f"{suffix}.askwell"))
    took = seconds(lambda: Intake(library).add([folder]))
    assert len(library) == count
    sample = paths[:50]
    peer = seconds(lambda: list(map(bare, sample))) * count / len(sample)
    print(
        f"{count:,} {suffix.upper()} files of {WORDS_IN_A_FILE:,} words: {took:.1f} s, {count / took:.0f} a second; "
        f"{took / peer:.2f} times the bare library's text in one process (scaled from {len(sample)} files)"
    )


def time_following(scratch: Path, count: int) -> None:
    folder = scratch / "notes"
    for number in range(count):
        path = folder / str(number // 100) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"This is note {number}.", encoding="utf-8")
        os.utime(path, (1e9, 1e9))
    intake = Intake(Library(Store(scratch / "notes.askwell")))
    print(f"{count:,} short text files: {seconds(lambda: intake.add([folder])):.1f} s")
    print(f"A rescan of them with nothing changed: {seconds(intake.rescan):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--files", type=int, default=2000, help="PDF and DOCX files, half of each")
    parser.add_argument("--notes", type=int, default=20_000, help="text files to rescan")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        time_extraction(arguments.data, Path(scratch), "pdf", arguments.files // 2, write_pdf, bare_pdf)
        time_extraction(arguments.data, Path(scratch), "docx", arguments.files // 2, write_docx, bare_docx)
        time_following(Path(scratch), arguments.notes)


if __name__ == "__main__":
    main()
