"""The findings of a project. Every change is durable at once, and can be undone."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from askwell.answers.model import Answer, Evidence
from askwell.answers.results.citations import sentences_around
from askwell.documents.export_names import ShortNames
from askwell.documents.identities import identity_of
from askwell.documents.library import DocumentGone, Library
from askwell.documents.model import Document
from askwell.errors import AskwellError
from askwell.findings.anchors import Anchor, follow, likeliest_place
from askwell.findings.model import Citation, Finding
from askwell.findings.quoting import cite, cite_rows
from askwell.spans import Span
from askwell.store.database import among, listed
from askwell.store.journal import Journal, now, quoted
from askwell.store.output import output
from askwell.wording import counted

if TYPE_CHECKING:
    from askwell.search.results.results import Results

LONGEST_HEADING, LONGEST_NOTE = 2000, 100_000
OPENING = 200
_SAID = ("heading", "note", "answer", "basis", "person", "at")
_CITED = tuple(field.name for field in fields(Citation))[1:]
_SELECT = f"""SELECT d.id, d.digest, anchor, coalesce(i.name, document), f.id, {", ".join(_SAID)},
        {", ".join(f"f.{column}" for column in _CITED)}
    FROM findings f LEFT JOIN identities i ON i.identity = f.document
    LEFT JOIN documents d ON d.name = iif(i.state != 'present', NULL, coalesce(i.name, document))"""


class Findings:
    def __init__(self, journal: Journal, library: Library) -> None:
        self._journal, self._library, self._store = journal, library, journal.store
        self._follow = lru_cache(4096)(self._follow_into)

    def __len__(self) -> int:
        return self._store.rows("SELECT count(*) FROM findings")[0][0]

    def all(self) -> list[Finding]:
        """In their order, each looked up in its document as that is now."""
        return [self._read(row) for row in self._store.rows(f"{_SELECT} ORDER BY position, f.id")]

    def get(self, id: int) -> Finding:
        found = self._store.rows(f"{_SELECT} WHERE f.id = ?", [id])
        if not found:
            raise AskwellError("That finding is no longer there.")
        return self._read(found[0])

    def numbered(self, number: int) -> Finding:
        """By its place in the list, from 1."""
        ids = [id for id, _ in self._order()]
        if not 1 <= number <= len(ids):
            raise AskwellError(f"There is no finding {number}. The project has {counted(len(ids), 'finding')}.")
        return self.get(ids[number - 1])

    def place(self, finding: Finding) -> tuple[Document, Span]:
        """Its document and its words there. If those have changed, an empty span where they probably stood."""
        citation = finding.citation
        if finding.state == "gone" or (id := self._library.id_of(citation.document)) is None:
            raise DocumentGone(
                "That document is not in the project." if citation.document else "No document states it."
            )
        document = self._library.get(id)
        if finding.state == "changed":
            return document, Span(*[likeliest_place(citation, document.text)] * 2)
        length = len(citation.quotation.partition("\n")[0] if finding.is_computed else citation.quotation)
        return document, Span(0, length).shifted(citation.quotation_start)

    def keep_passage(
        self, document: Document, span: Span, note: str = "", *, heading: str = "", pointed_at: Span | None = None
    ) -> Finding:
        """Keeping the same thing again adds only its note, here and in the other ways to keep."""
        citation = cite(document, span, pointed_at)
        return self._keep(citation, Anchor.of(citation, document.text, self._version(document)), heading, note)

    def keep_evidence(self, question: str, evidence: Evidence, note: str = "") -> Finding:
        """A passage that was found for a question, without an answer."""
        return self.keep_passage(self._document_of(evidence), _quoted(evidence), note, heading=question)

    def keep_hit(self, results: "Results", rank: int, note: str = "") -> Finding:
        """With the whole sentences that its snippet shows. `rank` counts from 0."""
        if not 0 <= rank < len(results):
            raise AskwellError(f"There is no result {rank + 1}. The search has {counted(len(results), 'result')}.")
        document, snippet = results.document(rank), results.snippet(rank)
        shown = snippet.shown
        if shown.end > len(document.text):  # It was found by its name or a field, which lie past the text.
            shown = Span(0, min(len(document.text), OPENING))
        match = next(filter(shown.contains, snippet.matches), None)
        whole = sentences_around(document.text, shown)
        return self.keep_passage(document, whole, note, heading=results.request.query, pointed_at=match)

    def keep_answer(self, question: str, answer: Answer, note: str = "") -> Finding:
        """With its first evidence or, if it was computed, with its query and its rows."""
        if not answer.evidence:
            return self._keep(Citation(), Anchor(), question, note, answer)
        first = answer.evidence[0]
        document = self._document_of(first)
        version = self._version(document)
        if (work := answer.computation) and not work.is_one_cell:
            table = document.table_at(first.start)
            if not table or (table is not work.table.table and table.rows != work.table.table.rows):
                raise AskwellError(f"{first.source} has changed since that was found. Ask again.")
            citation, anchor = cite_rows(document, table, work.rows), Anchor.of_table(table, document.text, version)
        else:
            citation = cite(document, _quoted(first), Span(first.start, first.end))
            anchor = Anchor.of(citation, document.text, version)
        return self._keep(citation, anchor, question, note, answer)

    def edit(self, id: int, *, heading: str | None = None, note: str | None = None) -> None:
        """Change the parts given. The quotation is the document's, and cannot be changed."""
        finding = self.get(id)
        said = _checked(finding.heading if heading is None else heading, finding.note if note is None else note)
        with self._journal.step(f"Edit the finding {quoted(finding.gist)}") as connection:
            connection.execute(
                "UPDATE findings SET heading = ?1, note = ?2 WHERE id = ?3 AND (heading, note) != (?1, ?2)", [*said, id]
            )

    def add_note(self, id: int, note: str) -> None:
        """Under any note that it has, unless that says so already."""
        before = self.get(id).note
        if note.strip() and f"\n\n{note.strip()}\n\n" not in f"\n\n{before}\n\n":
            self.edit(id, note=f"{before}\n\n{note}")

    def move(self, id: int, number: int) -> None:
        """To a place in the list, from 1. A number past either end stands for that end."""
        with self._journal.step(f"Move the finding {quoted(self.get(id).gist)}") as connection:
            order = self._order()
            others = [row for row in order if row[0] != id]
            place = min(max(number - 1, 0), len(others))
            if order[place][0] == id:
                return
            above = others[place - 1][1] if place else others[0][1] - 2
            below = others[place][1] if place < len(others) else above + 2
            # Only the moved row changes, and so only that is copied into the history, until halving runs out.
            moved = [((above + below) / 2, id)]
            if not above < moved[0][0] < below:
                ids = [other for other, _ in others]
                moved = list(enumerate([*ids[:place], id, *ids[place:]]))
            connection.executemany("UPDATE findings SET position = ? WHERE id = ?", moved)

    def remove(self, ids: Iterable[int]) -> None:
        going = [self.get(id) for id in dict.fromkeys(ids)]
        what = f"the finding {quoted(going[0].gist)}" if len(going) == 1 else counted(len(going), "finding")
        with self._journal.step(f"Remove {what}") as connection:
            connection.execute(f"DELETE FROM findings WHERE {among('id')}", [listed(one.id for one in going)])

    def export(self, path: str | Path, findings: Sequence[Finding] | None = None, *, full_paths: bool = False) -> int:
        """Write all the findings, or some, as `.md` or `.docx`, and say how many."""
        from askwell.findings.export import writer_for

        write, chosen = writer_for(Path(path)), self.all() if findings is None else findings
        if not chosen:
            raise AskwellError("There is no finding to export.")
        with output(self._store, Path(path)) as scratch:
            write(chosen, str if full_paths else ShortNames(self._store).shorten, scratch)
        return len(chosen)

    def _keep(
        self, citation: Citation, anchor: Anchor, heading: str, note: str, answer: Answer | None = None
    ) -> Finding:
        heading, note = _checked(heading[:LONGEST_HEADING], note)
        text, basis = (answer.text, answer.provenance) if answer else ("", "")
        with self._journal.step(f"Keep {quoted(text or citation.quotation)}") as connection:
            alike = f"{_SELECT} WHERE document = {identity_of('?1')} AND answer = ?2 AND basis = ?3"
            for kept in map(self._read, self._store.rows(alike, [citation.document, text, basis])):
                is_same_place = kept.state != "changed" and _words(kept.citation) == _words(citation)
                if is_same_place and (not text or kept.heading == heading):
                    self.add_note(kept.id, note)
                    return self.get(kept.id)
            said = heading, note, text, basis, self._journal.person, now()
            values = [*said, *astuple(citation)[1:], json.dumps(asdict(anchor), ensure_ascii=False)]
            id = connection.execute(
                f"""INSERT INTO findings (position, document, {", ".join(_SAID + _CITED)}, anchor)
                    SELECT coalesce(max(position), 0) + 1, {identity_of("?1")}{", ?" * len(values)} FROM findings""",
                [citation.document, *values],
            ).lastrowid
            return self.get(id or 0)

    def _order(self) -> list[tuple[int, float]]:
        return self._store.rows("SELECT id, position FROM findings ORDER BY position, id")

    def _read(self, row: Sequence[Any]) -> Finding:
        document_id, version, stored, name, *values = row
        anchor, citation = Anchor(**json.loads(stored)), Citation(name, *values[-len(_CITED) :])
        finding = Finding(*values[: -len(_CITED)], citation=citation, is_computed=bool(anchor.table))  # type: ignore[misc]
        if not name or version == anchor.version:
            return finding
        try:
            if document_id is not None:
                followed = self._follow(citation, anchor, document_id)
                return replace(finding, citation=followed) if followed else replace(finding, state="changed")
        except DocumentGone:
            pass
        return replace(finding, state="gone")

    def _follow_into(self, citation: Citation, anchor: Anchor, document_id: int) -> Citation | None:
        return follow(citation, anchor, self._library.get(document_id))

    def _version(self, document: Document) -> str:
        """Empty unless the project has this very text: it may be another project's, or have been replaced."""
        found = self._store.rows("SELECT id, digest FROM documents WHERE name = ?", [document.name])
        return next((digest for id, digest in found if self._library.get(id).text == document.text), "")

    def _document_of(self, evidence: Evidence) -> Document:
        id = self._library.id_of(evidence.document)
        if id is None or _quoted(evidence).of((document := self._library.get(id)).text) != evidence.quotation:
            raise AskwellError(f"{evidence.source} has changed since that was found. Ask again.")
        return document


def _quoted(evidence: Evidence) -> Span:
    return Span(0, len(evidence.quotation)).shifted(evidence.quotation_start)


def _words(citation: Citation) -> tuple[str, int, int]:
    return citation.quotation, citation.start, citation.end


def _checked(heading: str, note: str) -> tuple[str, str]:
    for name, text, longest in (("heading", heading, LONGEST_HEADING), ("note", note, LONGEST_NOTE)):
        if len(text) > longest:
            raise AskwellError(f"A finding's {name} has at most {longest:,} characters.")
    # SQLite's JSON, which the history is kept in, ends a text at a null character.
    return " ".join(heading.replace("\0", " ").split()), "\n".join(note.replace("\0", " ").strip().splitlines())
