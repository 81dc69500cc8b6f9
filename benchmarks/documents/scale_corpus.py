"""Files for the scale benchmark: the Wikipedia articles as they are, and nine times as much again made from them.

A made tenth keeps the articles' punctuation, stopwords and lengths. Every other word is swapped, throughout that
tenth, for one of the same shape and about the same frequency, so no tenth repeats an answer. Enough of the rarest words
become new ones for the vocabulary to follow Heaps' law, as fitted to the real text.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from pathlib import Path

import docx
import numpy as np
from reportlab.pdfgen.canvas import Canvas

from askwell.language.text.words import STOPWORDS
from training.questions_data import records

TENTHS = 10
TEXT_FILES, PDF_AND_DOCX_FILES = 2000, 200
"""In each tenth."""
SWAPPED_AMONG = 24
PARAGRAPHS_IN_A_SECTION = 6
LINES_ON_A_PAGE = 56
_WORD = re.compile(r"([^\W_]+)")


def written(data: Path, folder: Path, write: Callable[[Path, str], None]) -> list[Path]:
    """A folder for each tenth. They are written only once."""
    folders, finished = [folder / str(tenth) for tenth in range(TENTHS)], folder / "finished"
    if not finished.exists():
        for tenth, text in zip(folders, tenths(real_text(data)), strict=True):
            tenth.mkdir(parents=True, exist_ok=True)
            write(tenth, text)
        finished.touch()
    return folders


def real_text(data: Path) -> str:
    articles = [row for name in ("wiki-train.jsonl.gz", "wiki-dev.jsonl") for row in records(data / "qa" / name)]
    return "\n\n".join(article["text"] for article in articles)


def tenths(text: str) -> Iterator[str]:
    yield text
    chance, pieces = np.random.default_rng(0), _WORD.split(text)
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    tokens = np.array([numbers[word] for word in pieces[1::2]])
    words, uses = np.array(list(numbers), object), np.bincount(tokens)
    exponent = heaps_exponent(tokens)
    shapes = defaultdict(list)
    for number in np.argsort(-uses, kind="stable"):
        if words[number].lower() not in STOPWORDS:
            shapes[words[number][0].isupper(), words[number][0].isdigit()].append(number)
    bands = [
        ranked[at : at + SWAPPED_AMONG] for ranked in shapes.values() for at in range(0, len(ranked), SWAPPED_AMONG)
    ]
    rare = np.flatnonzero(uses <= 2)
    for tenth in range(1, TENTHS):
        swapped = words.copy()
        for band in bands:
            swapped[band] = words[chance.permutation(band)]
        new = chance.choice(rare, round(len(words) * ((tenth + 1) ** exponent - tenth**exponent)), replace=False)
        endings = chance.choice(words[uses > 20], len(new))
        swapped[new] = [word[:5] + ending.lower()[-5:] for word, ending in zip(words[new], endings, strict=True)]
        pieces[1::2] = swapped[tokens]
        yield "".join(pieces)


def heaps_exponent(tokens: np.ndarray) -> float:
    """How the vocabulary grew from a tenth of the text to all of it. Words are numbered as they first appear."""
    return float(np.log10(tokens.max() / tokens[: len(tokens) // 10].max()))


def parts(text: str, number: int) -> Iterator[list[str]]:
    """The paragraphs, dealt in order into so many files."""
    paragraphs = text.split("\n\n")
    edges = np.linspace(0, len(paragraphs), number + 1).astype(int)
    return (paragraphs[first:last] for first, last in pairwise(edges))


def write_texts(folder: Path, text: str) -> None:
    for number, paragraphs in enumerate(parts(text, TEXT_FILES)):
        (folder / f"{number}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")


def write_pdf_and_docx(folder: Path, text: str) -> None:
    for number, paragraphs in enumerate(parts(text, PDF_AND_DOCX_FILES)):
        write, suffix = ((write_pdf, "pdf"), (write_docx, "docx"))[number % 2]
        write(folder / f"{number}.{suffix}", list(_with_headings(paragraphs)))


def _with_headings(paragraphs: Sequence[str]) -> Iterator[tuple[str, bool]]:
    for number, paragraph in enumerate(paragraphs):
        if number % PARAGRAPHS_IN_A_SECTION == 0:
            yield f"Section {number // PARAGRAPHS_IN_A_SECTION + 1}", True
        yield paragraph, False


def write_pdf(path: Path, blocks: Sequence[tuple[str, bool]]) -> None:
    canvas, lines = Canvas(str(path)), []
    for text, is_heading in blocks:
        lines += [(line, is_heading) for line in textwrap.wrap(text, 95, break_on_hyphens=False)] + [("", False)]
    for first in range(0, len(lines), LINES_ON_A_PAGE):
        page = canvas.beginText(72, 770)
        for line, is_heading in lines[first : first + LINES_ON_A_PAGE]:
            page.setFont(*(("Helvetica-Bold", 14) if is_heading else ("Helvetica", 10)), leading=12)
            page.textLine(line)
        canvas.drawText(page)
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 40, f"Report, page {canvas.getPageNumber()}")
        canvas.showPage()
    canvas.save()


def write_docx(path: Path, blocks: Sequence[tuple[str, bool]]) -> None:
    document = docx.Document()
    for text, is_heading in blocks:
        paragraph = document.element.body.add_p()  # Several times as quick as `add_paragraph`.
        paragraph.style = "Heading1" if is_heading else None
        paragraph.add_r().add_t(text)
    document.save(str(path))
