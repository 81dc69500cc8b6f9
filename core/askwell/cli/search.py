"""search and searches."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from askwell.cli.arguments import add_full_paths
from askwell.cli.output import Arguments, Commands, Json, add_command, add_input, progress, run_lines, show, warn
from askwell.errors import AskwellError
from askwell.project import Project
from askwell.search.model import DIVIDERS, Feedback, ScorePart, SearchRequest, read_weights

if TYPE_CHECKING:
    from askwell.search.results.results import Results
    from askwell.search.results.trec_files import Experiment
    from askwell.search.searcher import Searcher

_OPTIONS = ("limit", "rule", "dependence", "best", "entities", "file_type", "since", "until", "mentioning")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def register(commands: Commands) -> None:
    parser = add_command(commands, "search", search, "search with plain words, or in Indri's query language")
    inputs = add_input(parser, "query", "plain words, or a query with a #operator")
    inputs.add_argument("--parameters", type=Path, nargs="+", metavar="FILE", help="run Indri's parameter files")
    inputs.add_argument("--topics", type=Path, metavar="FILE", help="run TREC topics")
    inputs.add_argument("--saved", metavar="NAME", help="run a saved search")
    parser.add_argument("--limit", type=int, metavar="N", help="the most results (default: 10, or 1000 in a run)")
    parser.add_argument("--also", action="append", default=[], metavar="PROJECT", help="search this project too")

    models = parser.add_argument_group("ranking").add_argument
    models("--rule", help="smoothing rules, such as method:jm,lambda:0.2; even '' makes the query Indri's")
    models("--dependence", action="store_true", help="reward an Indri query's neighbouring words for standing together")
    models(
        "--feedback", type=int, nargs="?", const=10, metavar="N", help="add words from the top N results; 0 for none"
    )
    models("--like", action="append", default=[], metavar="DOCUMENT", help="add words from this document")
    models("--drop", dest="dropped", action="append", default=[], metavar="WORD", help="do not add this word")
    models("--best", metavar="FIELD", help="rank a field's elements, such as section, by hierarchical models")
    models(
        "--weight", action="append", default=[], metavar="PART=N", help="for --best, such as parent=0.2 or heading=5"
    )
    models("--entities", metavar="FIELD", help="rank the names in a field, such as person or authors")

    filters = parser.add_argument_group("filters").add_argument
    filters("--in", dest="within", action="append", default=[], metavar="PLACE", help="a folder, file or document")
    filters("--type", dest="file_type", metavar="ENDING", help="a file type, such as pdf")
    filters("--since", metavar="DATE", help="documents dated then or later")
    filters("--until", metavar="DATE", help="documents dated then or earlier")
    filters("--mentioning", metavar="NAME", help="documents that name this person, organization or place")

    output = parser.add_argument_group("output").add_argument
    output("--explain", action="store_true", help="show how each score was reached")
    output("--export", type=Path, metavar="FILE", help="also write the results as .csv, .jsonl or a TREC run")
    output("--run", type=Path, metavar="FILE", help="write a TREC run of --topics, --parameters or --batch here")
    output("--topic-parts", default="title", metavar="PARTS", help="of title, desc and narr (default: title)")
    output("--save", metavar="NAME", help="keep this search in the project")
    add_full_paths(parser)

    parser = add_command(commands, "searches", searches, "list the saved searches")
    parser.add_argument("--forget", metavar="NAME", help="delete this one first")


def search(project: Project, arguments: Arguments) -> None:
    from askwell.search.results import trec_files

    is_run = bool(arguments.parameters or arguments.topics or arguments.run)
    if (is_run or arguments.batch) and (arguments.export or arguments.save):
        raise AskwellError("--export and --save take a single search. For many, use --run FILE.")
    searcher = project.searcher_with(arguments.also)
    base = project.saved_searches.get(arguments.saved) if arguments.saved else SearchRequest("")
    base = _with_options(replace(base, limit=trec_files.RUN_LIMIT) if is_run else base, arguments)
    arguments.query = base.query if arguments.saved else arguments.query
    if is_run:
        _write_run(project, searcher, _experiment(arguments, base), arguments)
        return
    if arguments.batch:
        searcher.warm_up(progress)

    def answer(line: Json) -> tuple[Json, str]:
        results = searcher.run(_for_line(base, line), progress)
        if arguments.save:
            project.saved_searches.save(arguments.save, results.request)
        if arguments.export:
            project.export_results(results, arguments.export, full_paths=arguments.full_paths)
        is_json = arguments.json or arguments.batch
        return (_as_json(results, arguments), "") if is_json else ({}, "\n".join(_as_text(results, arguments)))

    run_lines(arguments, "query", answer)


def searches(project: Project, arguments: Arguments) -> None:
    if arguments.forget:
        project.saved_searches.forget(arguments.forget)
    for name, request in project.saved_searches.all().items():
        show(arguments, {"name": name, **asdict(request)}, f"{name}: {request.query}")


def _with_options(base: SearchRequest, arguments: Arguments) -> SearchRequest:
    given: dict[str, Any] = {name: getattr(arguments, name) for name in _OPTIONS}
    given = {name: value for name, value in given.items() if value is not None and value is not False}
    given |= {name: tuple(listed) for name in ("within", "dropped") if (listed := getattr(arguments, name))}
    if arguments.feedback is not None or arguments.like:
        documents = Feedback.documents if arguments.feedback is None else arguments.feedback
        given["feedback"] = Feedback(documents, marked=tuple(arguments.like))
    return replace(base, weights={**base.weights, **read_weights(" ".join(arguments.weight))}, **given)


def _for_line(base: SearchRequest, line: Json) -> SearchRequest:
    rule = line.get("rule")
    if not isinstance(rule, str | None):
        raise AskwellError('"rule" must be a text.')
    return replace(base, query=line["query"], rule=base.rule if rule is None else rule)


def _experiment(arguments: Arguments, base: SearchRequest) -> "Experiment":
    from askwell.documents.tables.rows import numbered_rows
    from askwell.search.results import trec_files

    if arguments.parameters:
        return trec_files.read_parameters(arguments.parameters, base)
    if arguments.topics:
        return trec_files.read_topics(arguments.topics, base, arguments.topic_parts.replace(",", " ").split())
    if not arguments.batch:
        return trec_files.Experiment({"1": replace(base, query=arguments.query)})
    requests = {}
    for row in numbered_rows(arguments.batch, ("id", "query")):
        if row.problem or not isinstance(row.values.get("query"), str):
            raise AskwellError(f"Line {row.line} {row.problem or 'has no query'}.")
        requests[str(row.values.get("id", row.line))] = _for_line(base, row.values)
    return trec_files.Experiment(requests)


def _write_run(project: Project, searcher: "Searcher", experiment: "Experiment", arguments: Arguments) -> None:
    from askwell.search.results import trec_files

    failures: dict[str, str] = {}

    def topics() -> Iterator[tuple[str, "Results"]]:
        for topic, results in experiment.results(searcher.run, progress, failures):
            if arguments.json:
                show(arguments, {"id": topic, **_as_json(results, arguments)}, "")
            if arguments.run or not arguments.json:
                yield topic, results

    if arguments.run:
        project.export_run(topics(), experiment.name, arguments.run, full_paths=arguments.full_paths)
    else:
        for line in (line for topic in topics() for line in trec_files.run_lines(*topic, experiment.name)):
            # `show` would make a space of a control character, and so two columns of one name.
            show(arguments, {}, _CONTROLS.sub(lambda control: quote(control[0]), line.rstrip("\n")))
    for topic, cause in failures.items():
        warn(f"Query {topic}: {cause}")
    if failures:
        raise AskwellError(f"The run lacks the queries that failed: {', '.join(failures)}.")


def _as_json(results: "Results", arguments: Arguments) -> Json:
    from askwell.search.results.trec_files import hits_as_json

    hits = hits_as_json(results)
    for rank, hit in enumerate(hits if arguments.explain or results.request.entities else ()):
        hit["explanation"] = asdict(results.explain(rank))
    values = {"results": hits, "total": results.total, "coverage": results.coverage}
    extras = {
        "added": dict(results.added),
        "notes": results.notes,
        "suggestion": not arguments.batch and results.suggestion(),
    }
    return values | {name: value for name, value in extras.items() if value}


def _as_text(results: "Results", arguments: Arguments) -> Iterator[str]:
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
        yield "   " + " ".join(text.split())
        yield from (f"   {step}" for step in results.chain(rank))
        if arguments.explain:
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
