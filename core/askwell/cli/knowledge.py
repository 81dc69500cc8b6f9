"""facts and entities."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from askwell.cli.arguments import NumberType, option
from askwell.cli.commands import Group, Invocation
from askwell.cli.output import Json
from askwell.knowledge import Fact, Quotation, fact_json, path_in_words
from askwell.wording import counted, one_line

FORMAT = click.Choice(["jsonl", "csv", "graphml", "turtle"])

commands = Group("Knowledge")
facts = commands.add_group("facts", "Import, mine, judge, search and export facts.")
entities = commands.add_group("entities", "Find, inspect, merge, split and label entities.")
limit_option = partial(option, "--limit", type=NumberType(int, least=1), default=20, show_default=True)


@facts.add("import", "Add known facts: head, relation, tail. FILE is CSV, TSV or JSON Lines.", missing="create")
def import_facts(cli: Invocation, file: Path) -> None:
    report = cli.project.knowledge.import_facts(file, cli.progress)
    cli.show(asdict(report), str(report))


@facts.add("forget", "Take out the facts that came from a file.")
def forget(cli: Invocation, file: Path) -> None:
    removed = cli.project.knowledge.curate.forget(file)
    cli.show({"removed": removed}, f"Took out {counted(removed, 'fact')}.")


@facts.add("mine", "Find entities and facts in the documents, and infer more.", missing="create")
def mine(cli: Invocation) -> None:
    cli.project.knowledge.mine(cli.progress)
    status(cli)


@facts.add("status", "Count the entities and facts.")
def status(cli: Invocation) -> None:
    counts = cli.project.knowledge.browse.counts()
    cli.show(asdict(counts), str(counts))


@facts.add("export", "Write the facts, surest first.")
@option("--format", type=FORMAT, help="default: by the file's suffix")
@option("--min-confidence", type=float, default=0, metavar="P")
def export(cli: Invocation, file: Path, *, format: str | None, min_confidence: float) -> None:
    _warn_if_unmined(cli)
    written = cli.project.knowledge.export_facts(file, format, min_confidence, cli.progress)
    cli.show({"facts": written}, f"Wrote {counted(written, 'fact')} to {file}.")


@facts.add("proposed", "List the facts that wait for a verdict.")
@option("--relation")
@limit_option()
def proposed(cli: Invocation, *, relation: str | None, limit: int) -> None:
    _warn_if_unmined(cli)
    for fact in cli.project.knowledge.browse.proposals(relation, limit):
        cli.show(fact_json(fact), _line(fact))


@facts.add("why", "Show a fact's evidence, or the paths that it was inferred from.")
def why(cli: Invocation, head: str, relation: str, tail: str) -> None:
    browse = cli.project.knowledge.browse
    fact = browse.fact(head, relation, tail)
    support = browse.support(fact)
    values = {
        "note": support.note,
        "paths": [list(map(fact_json, path)) for path in support.paths],
        "evidence": list(map(asdict, support.quotations)),
    }
    lines = [support.note, *map(path_in_words, support.paths), *map(_quoted, support.quotations)]
    cli.show(fact_json(fact) | values, _block(_line(fact), lines))


def judge(cli: Invocation, head: str, relation: str, tail: str, *, verdict: bool | None) -> None:
    cli.project.knowledge.curate.judge(head, relation, tail, verdict)
    _saved(cli)


facts.add("accept", "Say that a fact is true. It or its relation may be new.", "create")(partial(judge, verdict=True))
facts.add("reject", "Say that a fact is false.")(partial(judge, verdict=False))
facts.add("withdraw", "Take back a verdict.")(partial(judge, verdict=None))


@facts.add("connect", "Find how things are related: 'Tesla, Morgan'.")
@limit_option(default=5)
def connect(cli: Invocation, names: tuple[str, ...], *, limit: int) -> None:
    _warn_if_unmined(cli)
    found = cli.project.knowledge.connect(", ".join(names), limit)
    for number, tree in enumerate(found, 1):
        values = {"cost": round(tree.cost, 3), "facts": list(map(fact_json, tree.facts))}
        cli.show(values, _block(f"{number}.", map(_line, tree.facts)))
    if not found:
        cli.warn("No chain of facts connects them.")


@facts.add("match", "Fill a pattern: '?x is-a physicist; ?x born-in ?y'.")
@limit_option()
def match(cli: Invocation, query: str, *, limit: int) -> None:
    _warn_if_unmined(cli)
    table = cli.project.knowledge.match(query, limit)
    for row in table.rows:
        values: Json = {"values": dict(zip(table.variables, row.values, strict=True)), "confidence": row.confidence}
        inferred = ["(inferred)"] if any(fact.source == "inferred" for fact in row.facts) else []
        text = "\t".join([f"{row.confidence:4.0%}", *row.values, *inferred])
        cli.show(values | {"facts": list(map(fact_json, row.facts))}, text)
    if not table.rows:
        cli.warn("No facts fit the pattern.")


@facts.add("entails", "Find sentences that imply a description: 'bird that cannot fly'.")
@limit_option()
def entails(cli: Invocation, query: str, *, limit: int) -> None:
    _warn_if_unmined(cli)
    matches = cli.project.knowledge.entailed(query, limit)
    for found in matches:
        values = asdict(found.quotation) | {"score": found.score, "chain": found.chain}
        cli.show(values, _block(f"{found.score:4.0%}  {_quoted(found.quotation)}", found.chain))
    if not matches:
        cli.warn("No sentence implies that.")


@entities.add("find", "List entities by part of a name, or by type.")
@limit_option()
def find(cli: Invocation, words: str = "", *, limit: int) -> None:
    _warn_if_unmined(cli)
    for found in cli.project.knowledge.browse.entities(words, limit):
        cli.show(asdict(found), f"{found.name}\t{found.kind}\t{counted(found.mentions, 'mention')}")


@entities.add("show", "Show an entity's aliases, types, facts and mentions.")
def show_entity(cli: Invocation, name: str) -> None:
    found = cli.project.knowledge.browse.entity(name)
    types = [{"type": name, "confidence": confidence, "source": source} for name, confidence, source in found.types]
    sections = {
        "Also called": found.aliases,
        "Types": [f"{confidence:4.0%}  {name} ({source})" for name, confidence, source in found.types],
        "Facts": list(map(_line, found.facts)),
        counted(found.mentions, "mention"): list(map(_quoted, found.quotations)),
    }
    text = "\n".join(
        [f"{found.name}\t{found.kind}", *(_block(title, lines) for title, lines in sections.items() if lines)]
    )
    cli.show(asdict(found) | {"types": types, "facts": list(map(fact_json, found.facts))}, text)


@entities.add("merge", "Make one entity of two.")
def merge(cli: Invocation, name: str, into: str) -> None:
    cli.project.knowledge.curate.merge(name, into)
    _saved(cli)


@entities.add("split", "Make an alias an entity of its own.")
def split(cli: Invocation, alias: str) -> None:
    cli.project.knowledge.curate.split(alias)
    _saved(cli)


@entities.add("label", "Give an entity a type, which mining spreads to others like it. No TYPE removes the label.")
def label(cli: Invocation, name: str, type: str | None = None) -> None:
    cli.project.knowledge.curate.label(name, type)
    _saved(cli)


def _warn_if_unmined(cli: Invocation) -> None:
    if not cli.project.knowledge.is_mined:
        cli.warn("The graph is behind the documents and facts: `facts mine` brings it up to date.")


def _saved(cli: Invocation) -> None:
    cli.show({"saved": True}, "Saved. `facts mine` learns from it.")


def _line(fact: Fact) -> str:
    return f"{math.floor(fact.confidence * 100):3}%  {fact}  ({fact.standing})"


def _quoted(quotation: Quotation) -> str:
    return f"“{one_line(quotation.text)}” ({quotation.title})"


def _block(heading: str, lines: Iterable[str]) -> str:
    return "\n    ".join([heading, *filter(None, lines)])
