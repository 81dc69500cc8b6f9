"""findings: keeping, listing, changing and exporting them."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from askwell.cli.arguments import Place, flag, full_paths_flag, option
from askwell.cli.commands import Group, Invocation
from askwell.errors import AskwellError
from askwell.spans import Span
from askwell.wording import counted, one_line

if TYPE_CHECKING:
    from askwell.findings import Finding

commands = Group("Findings")
findings = commands.add_group("findings", "List the answers, passages and search hits that were kept.")


@findings.handled_by
def list_findings(cli: Invocation) -> None:
    kept = cli.project.findings.all()
    for number, finding in enumerate(kept, 1):
        _show(cli, number, finding)
    if not kept:
        cli.show(None, "There is no finding yet. `findings keep` keeps one.")


@findings.add("keep", "Keep an answer, a search hit or a passage.", one_of=("ask", "search", "document"))
@option("--ask", metavar="QUESTION", help="the answer to this question")
@option("--search", metavar="QUERY", help="a hit of this search")
@option("--rank", type=int, help="which answer or hit (default: the first)")
@option("--within", type=Place, multiple=True, metavar="NAME", help="ask or search only this document, file or folder")
@flag("--no-reader", help="ask with no reranker and no reader")
@option("--document", type=Place, metavar="NAME", help="a passage of this document")
@option("--words", help="the passage's words, or START:END")
@option("--note", default="", help="your note on it")
def keep(
    cli: Invocation,
    *,
    ask: str | None,
    search: str | None,
    rank: int | None,
    within: tuple[str, ...],
    no_reader: bool,
    document: str | None,
    words: str | None,
    note: str,
) -> None:
    project, place = cli.project, 0 if rank is None else rank - 1
    if (document is None) != (words is None):
        raise click.UsageError("--document and --words go together.")
    if ask is not None:
        found = project.ask(ask, within=within or None, reader=not no_reader, progress=cli.progress)
        if rank is None and not found.answered:
            raise AskwellError("No answer was found in your documents, so nothing was kept.")
        if not 0 <= place < len(given := found.items or found.answers):
            raise AskwellError(f"There is no answer {rank}. The question has {counted(len(given), 'answer')}.")
        if found.form == "passage" and given[place].evidence:
            kept = project.findings.keep_evidence(found.analysis.question, given[place].evidence[0], note)
        else:
            kept = project.findings.keep_answer(found.analysis.question, given[place], note)
    elif search is not None:
        results = project.search(search, within=within, limit=max(place + 1, 10), progress=cli.progress)
        kept = project.findings.keep_hit(results, place, note)
    else:
        source = project.document(project.name_of(document or ""))
        kept = project.findings.keep_passage(source, _span_of(words or "", source.text), note)
    _show_by_id(cli, kept.id)


@findings.add("edit", "Change a finding's heading or note. NUMBER is its place in the list.")
@option("--heading", help="in place of the question or the search")
@option("--note", help="in place of its note")
def edit(cli: Invocation, number: int, *, heading: str | None, note: str | None) -> None:
    if heading is None and note is None:
        raise click.UsageError("Give --heading or --note.")
    cli.project.findings.edit(id := cli.project.findings.numbered(number).id, heading=heading, note=note)
    _show_by_id(cli, id)


@findings.add("move", "Move a finding to another place in the list.")
def move(cli: Invocation, number: int, to: int) -> None:
    cli.project.findings.move(id := cli.project.findings.numbered(number).id, to)
    _show_by_id(cli, id)


@findings.add("remove", "Remove findings. `labels undo` brings them back.")
def remove(cli: Invocation, numbers: tuple[int, ...]) -> None:
    cli.project.findings.remove(ids := {cli.project.findings.numbered(number).id for number in numbers})
    cli.show({"removed": len(ids)}, f"Removed {counted(len(ids), 'finding')}.")


@findings.add("export", "Write the findings with their citations, as .md or .docx. NUMBERS choose some.")
@full_paths_flag
def export(cli: Invocation, file: Path, numbers: tuple[int, ...] = (), *, full_paths: bool) -> None:
    chosen = [cli.project.findings.numbered(number) for number in numbers]
    count = cli.project.findings.export(file, chosen or None, full_paths=full_paths)
    cli.show({"findings": count, "output": str(file)}, f"Wrote {counted(count, 'finding')} to {file}.")


def _span_of(words: str, text: str) -> Span:
    if words.strip() and (found := re.search(r"\s+".join(map(re.escape, words.split())), text)):
        return Span(*found.span())
    if re.fullmatch(r"\d{1,9}:\d{1,9}", words):
        return Span(*map(int, words.split(":")))
    raise AskwellError(f"The document does not have the words {words!r:.60}.")


def _show_by_id(cli: Invocation, id: int) -> None:
    _show(cli, *next(pair for pair in enumerate(cli.project.findings.all(), 1) if pair[1].id == id))


def _show(cli: Invocation, number: int, finding: "Finding") -> None:
    citation, values = finding.citation, asdict(finding)
    lines = [
        f"{number}. {finding.title}",
        one_line(finding.answer),
        finding.basis,
        citation.quotation and f"“{one_line(citation.quotation)}” {citation.omission}".strip(),
        citation.document and f"{citation.source} ({citation.document})",
        finding.warning,
        *(finding.note and f"Note: {finding.note}").splitlines(),
    ]
    cli.show({"number": number, **values.pop("citation"), **values}, "\n   ".join(filter(None, lines)))
