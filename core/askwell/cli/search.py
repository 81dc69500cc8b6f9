"""search and searches."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from askwell.cli.arguments import Place, flag, full_paths_flag, option
from askwell.cli.batches import batch_option, run_lines
from askwell.cli.commands import Group, Invocation
from askwell.cli.output import Json
from askwell.documents import numbered_rows
from askwell.errors import AskwellError
from askwell.search import DIVIDERS, Feedback, ScorePart, SearchRequest, read_weights
from askwell.wording import one_line

if TYPE_CHECKING:
    from askwell.search import Results

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_INPUTS = ("query", "batch", "parameters", "topics", "saved")

commands = Group("Searching")


@commands.add("search", "Search with plain words, or in Indri's query language, which has #operators.", one_of=_INPUTS)
@batch_option("query")
@option("--parameters", type=Path, several=True, metavar="FILE...", help="run Indri's parameter files")
@option("--topics", type=Path, help="run TREC topics")
@option("--saved", metavar="NAME", help="run a saved search")
@option("--limit", type=int, help="the most results (default: 10, or 1000 in a run)")
@option("--also", type=Place, multiple=True, metavar="PROJECT", help="search this project too")
@option("--rule", help="smoothing rules, such as method:jm,lambda:0.2; even '' makes the query Indri's")
@flag("--words-only", help="do not search by meaning too")
@flag("--dependence", help="reward an Indri query's neighbouring words for standing together")
@option("--feedback", type=int, bare="10", metavar="[N]", help="add words from the top N results; 0 for none")
@option("--like", type=Place, multiple=True, metavar="DOCUMENT", help="add words from this document")
@option("--drop", "dropped", multiple=True, metavar="WORD", help="do not add this word")
@option("--best", metavar="FIELD", help="rank a field's elements, such as section, by hierarchical models")
@option("--weight", multiple=True, metavar="PART=N", help="for --best, such as parent=0.2 or heading=5")
@option("--entities", metavar="FIELD", help="rank the names in a field, such as person or authors")
@option("--in", "within", type=Place, multiple=True, metavar="PLACE", help="only this folder, file or document")
@option("--type", "file_type", metavar="ENDING", help="only this file type, such as pdf")
@option("--since", metavar="DATE", help="only documents dated then or later")
@option("--until", metavar="DATE", help="only documents dated then or earlier")
@option("--mentioning", metavar="NAME", help="only documents that name this person, organization or place")
@flag("--explain", help="show how each score was reached")
@option("--export", type=Path, help="also write the results as .csv, .jsonl or a TREC run")
@option("--run", type=Path, help="write a TREC run of --topics, --parameters or --batch here")
@option("--topic-parts", default="title", metavar="PARTS", help="of title, desc and narr (default: title)")
@option("--save", metavar="NAME", help="keep this search in the project")
@full_paths_flag
def search(
    cli: Invocation,
    query: str | None = None,
    *,
    batch: Path | None,
    parameters: tuple[Path, ...] | None,
    topics: Path | None,
    saved: str | None,
    also: tuple[str, ...],
    explain: bool,
    export: Path | None,
    run: Path | None,
    topic_parts: str,
    save: str | None,
    full_paths: bool,
    **request: Any,
) -> None:
    from askwell.search import RUN_LIMIT, Experiment, read_parameters, read_topics, trec_run

    project, is_run = cli.project, bool(parameters or topics or run)
    if (is_run or batch) and (export or save):
        raise AskwellError("--export and --save take a single search. For many, use --run FILE.")
    searcher = project.searcher_with(also)
    base = project.saved_searches.get(saved) if saved else SearchRequest(query or "")
    base = _with_options(replace(base, limit=RUN_LIMIT) if is_run else base, **request)

    def respond(line: Json) -> tuple[Json, str]:
        results = searcher.run(_for_line(base, line), cli.progress)
        if save:
            project.saved_searches.save(save, results.request)
        if export:
            project.export_results(results, export, full_paths=full_paths)
        if cli.json or batch:
            return _as_json(results, explain, suggest=not batch), ""
        return {}, "\n".join(_as_text(results, explain))

    if not is_run:
        if batch:
            searcher.warm_up(cli.progress)
        run_lines(cli, "query", base.query, batch, respond)
        return
    if parameters:
        experiment = read_parameters(parameters, base)
    elif topics:
        experiment = read_topics(topics, base, topic_parts.replace(",", " ").split())
    else:
        experiment = Experiment(_batch_requests(batch, base) if batch else {"1": base})
    failures: dict[str, str] = {}

    def ranked() -> Iterator[tuple[str, "Results"]]:
        for topic, results in experiment.results(searcher.run, cli.progress, failures):
            if cli.json:
                cli.show({"id": topic, **_as_json(results, explain, suggest=not batch)})
            if run or not cli.json:
                yield topic, results

    if run:
        project.export_run(ranked(), experiment.name, run, full_paths=full_paths)
    else:
        for line in (line for topic in ranked() for line in trec_run(*topic, experiment.name)):
            # `show` would make a space of a control character, and so two columns of one name.
            cli.show(None, _CONTROLS.sub(lambda control: quote(control[0]), line.rstrip("\n")))
    for topic, cause in failures.items():
        cli.warn(f"Query {topic}: {cause}")
    if failures:
        raise AskwellError(f"The run lacks the queries that failed: {', '.join(failures)}.")


@commands.add("searches", "List the saved searches.")
@option("--forget", metavar="NAME", help="delete this one first")
def searches(cli: Invocation, *, forget: str | None) -> None:
    if forget:
        cli.project.saved_searches.forget(forget)
    for name, request in cli.project.saved_searches.all().items():
        cli.show({"name": name, **asdict(request)}, f"{name}: {request.query}")


def _with_options(
    base: SearchRequest, feedback: int | None, like: tuple[str, ...], weight: tuple[str, ...], **fields: Any
) -> SearchRequest:
    given = {name: value for name, value in fields.items() if value not in (None, ()) and value is not False}
    if feedback is not None or like:
        given["feedback"] = Feedback(Feedback.documents if feedback is None else feedback, marked=like)
    return replace(base, weights={**base.weights, **read_weights(" ".join(weight))}, **given)


def _for_line(base: SearchRequest, line: Json) -> SearchRequest:
    rule = line.get("rule")
    if not isinstance(rule, str | None):
        raise AskwellError('"rule" must be a text.')
    return replace(base, query=line["query"], rule=base.rule if rule is None else rule)


def _batch_requests(batch: Path, base: SearchRequest) -> dict[str, SearchRequest]:
    requests = {}
    for row in numbered_rows(batch, ("id", "query")):
        if row.problem or not isinstance(row.values.get("query"), str):
            raise AskwellError(f"Line {row.line} {row.problem or 'has no query'}.")
        requests[str(row.values.get("id", row.line))] = _for_line(base, row.values)
    return requests


def _as_json(results: "Results", explain: bool, suggest: bool) -> Json:
    from askwell.search import hits_as_json

    hits = hits_as_json(results)
    for rank, hit in enumerate(hits if explain or results.request.entities else ()):
        hit["explanation"] = asdict(results.explain(rank))
    values = {"results": hits, "total": results.total, "coverage": results.coverage}
    extras = {"added": dict(results.added), "notes": results.notes, "suggestion": suggest and results.suggestion()}
    return values | {name: value for name, value in extras.items() if value}


def _as_text(results: "Results", explain: bool) -> Iterator[str]:
    kind = "match"
    for rank, hit in enumerate(results):
        if hit.kind != kind:
            kind = hit.kind
            yield f"--- {DIVIDERS[kind]} ---"
        snippet = results.snippet(rank)
        source = f"{snippet.title}, p. {snippet.page}" if snippet.page else snippet.title
        heading = f"{hit.entity}, in {source}" if hit.entity else source
        yield f"{rank + 1}. {heading}{'' if hit.document == snippet.title else f' ({hit.document})'}  {hit.score:.4g}"
        text = snippet.text
        for mark in reversed(snippet.marks):
            text = f"{text[: mark.start]}[{mark.of(text)}]{text[mark.end :]}"
        yield "   " + one_line(text)
        yield from (f"   {step}" for step in results.chain(rank))
        if explain:
            yield from _reason_lines(results.explain(rank), "     ")
    yield f"{len(results):,} of {results.total:,} results." if results.total else "Nothing found."
    if results.added:
        yield f"Added words: {' '.join(results.added)}"
    yield from results.notes
    if suggestion := results.suggestion():
        yield f"Did you mean: {suggestion}"


def _reason_lines(reason: ScorePart, indent: str) -> Iterator[str]:
    value = "" if reason.value is None else f"{reason.value:.4f}  "
    yield f"{indent}{value}{reason.label}{f' ({reason.detail})' if reason.detail else ''}"
    for part in reason.parts:
        yield from _reason_lines(part, indent + "  ")
