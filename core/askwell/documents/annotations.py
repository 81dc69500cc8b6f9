"""The parses of the project's documents: made in the background, or on demand when needed sooner."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from askwell.documents.library import DocumentGone, Library
from askwell.language.models.downloads import fetch
from askwell.language.parse.parses import Parse, parse_sentences
from askwell.language.parse.pipeline import nlp, use_faster_products
from askwell.progress import Progress, silent
from askwell.spans import Span
from askwell.workers import Workers, batches

BLOCK_CHARACTERS = 8_500
"""Its parse then just fills one of SQLite's pages. A smaller one would take a page all the same."""
TASK_CHARACTERS = 40_000
ACTIVITY = "Annotating"


@dataclass(frozen=True)
class _SentenceBlock:
    """Consecutive sentences, each with its offset: what one row stores."""

    document: int
    span: Span
    sentences: list[tuple[int, str]]
    is_last: bool

    @property
    def length(self) -> int:
        return self.span.end - self.span.start


class Annotations:
    def __init__(self, library: Library) -> None:
        self.library, self.store = library, library.store
        self._stored_block = lru_cache(maxsize=256)(Parse.from_bytes)
        self._on_demand: dict[tuple[int, str], Parse] = {}

    @property
    def enabled(self) -> bool:
        return self.store.setting("annotate", True)

    def pending(self) -> list[int]:
        """The documents that are not yet wholly annotated."""
        rows = self.store.rows("SELECT id FROM documents WHERE id NOT IN (SELECT document FROM annotated) ORDER BY id")
        return [id for (id,) in rows]

    def of_document(self, id: int) -> Parse:
        if not self.store.rows("SELECT 1 FROM annotated WHERE document = ?", [id]):
            for block in self._missing_blocks(id):
                self._save([block], [Parse.joined(parse_sentences(block.sentences)).to_bytes()])
        rows = self.store.rows("SELECT parse FROM annotations WHERE document = ? ORDER BY start", [id])
        return Parse.joined(Parse.from_bytes(stored) for (stored,) in rows)

    def of_sentences(self, sentences: Sequence[tuple[int, Span]]) -> list[Parse]:
        """The parse of each (document, sentence). It writes nothing, so it never waits for an import."""
        stored = [self._stored(*sentence) for sentence in sentences]
        texts = [(span.start, span.of(self.library.get(document).text)) for document, span in sentences]
        made = iter(self.of_texts([text for text, parse in zip(texts, stored, strict=True) if parse is None]))
        return [next(made) if parse is None else parse for parse in stored]

    def of_texts(self, texts: Sequence[tuple[int, str]]) -> list[Parse]:
        """The parse of each (offset, sentence), whether or not a document has it."""
        known = self._on_demand if len(self._on_demand) < 5000 else {}
        if missing := [text for text in texts if text not in known]:
            known.update(zip(missing, parse_sentences(missing), strict=True))
        self._on_demand = known
        return [known[text] for text in texts]

    def run(self, progress: Progress = silent) -> None:
        """Annotate all that is pending. Whatever is done before a stop stays done."""
        if not (self.enabled and self.pending()):
            return
        fetch("spacy", progress)
        with self.store.exclusive("annotating", lambda: progress(ACTIVITY, 0, 0)):
            while self.pending():  # More documents may come meanwhile.
                self._run_workers(progress)

    def _run_workers(self, progress: Progress) -> None:
        ((total,),) = self.store.rows(
            "SELECT total(length - coalesce((SELECT max(end) FROM annotations WHERE document = id), 0))"
            " FROM documents WHERE id NOT IN (SELECT document FROM annotated)"
        )
        done = 0

        def report() -> None:
            progress(ACTIVITY, min(done, int(total)), int(total))

        tasks = batches(self._pending_blocks(), lambda block: block.length + 100, TASK_CHARACTERS)
        with Workers() as workers:
            for blocks, parses in workers.in_order(_parse_blocks, tasks, report):
                self._save(blocks, parses)
                done += sum(block.length for block in blocks)
            report()

    def _pending_blocks(self) -> Iterator[_SentenceBlock]:
        for id in self.pending():
            with suppress(DocumentGone):
                yield from self._missing_blocks(id)

    def _missing_blocks(self, id: int) -> Iterator[_SentenceBlock]:
        document = self.library.load(id)
        text = document.text
        ((start,),) = self.store.rows("SELECT coalesce(max(end), 0) FROM annotations WHERE document = ?", [id])
        sentences: list[tuple[int, str]] = []
        for sentence in document.sentences():
            if sentence.start >= start:
                sentences.append((sentence.start, sentence.of(text)))
            if sentence.end - start >= BLOCK_CHARACTERS and sentence.end < len(text):
                yield _SentenceBlock(id, Span(start, sentence.end), sentences, False)
                start, sentences = sentence.end, []
        yield _SentenceBlock(id, Span(start, len(text)), sentences, True)

    def _save(self, blocks: Sequence[_SentenceBlock], parses: Sequence[bytes]) -> None:
        with self.store.transaction() as db:
            for block, parse in zip(blocks, parses, strict=True):
                still_there = "FROM documents WHERE id = ?"
                row = [block.span.start, block.span.end, parse, block.document]
                db.execute(f"INSERT OR IGNORE INTO annotations SELECT id, ?, ?, ? {still_there}", row)
                if block.is_last:
                    db.execute(f"INSERT OR IGNORE INTO annotated SELECT id {still_there}", [block.document])

    def _stored(self, document: int, sentence: Span) -> Parse | None:
        found = self.store.rows(
            "SELECT end, parse FROM annotations WHERE document = ? AND start <= ? ORDER BY start DESC LIMIT 1",
            [document, sentence.start],
        )
        if not found or found[0][0] < sentence.end:
            return None
        parse = self._stored_block(found[0][1]).within(sentence)
        # A passage split by itself may be cut elsewhere than its whole document was.
        return parse if len(parse) and 0 <= parse.heads.min() <= parse.heads.max() < len(parse) else None


def _parse_blocks(blocks: list[_SentenceBlock]) -> list[bytes]:
    use_faster_products()
    with nlp().memory_zone():  # Or the worker would keep every word that it ever met.
        parses = iter(parse_sentences([sentence for block in blocks for sentence in block.sentences]))
    return [Parse.joined([next(parses) for _ in block.sentences]).to_bytes() for block in blocks]
