"""facts and entities."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from askwell.cli.output import Arguments, Commands, Json, add_command, progress, show, warn
from askwell.knowledge.model import Fact, Quotation, fact_json, path_in_words
from askwell.project import Project
from askwell.wording import counted


def register(commands: Commands) -> None:
    facts = _group(commands, "facts", "import, mine, judge, search and export facts")
    parser = add_command(facts, "import", import_facts, "add known facts: head, relation, tail", missing="create")
    parser.add_argument("file", type=Path, help="CSV, TSV or JSON Lines")
    add_command(facts, "forget", forget, "take out the facts that came from a file").add_argument("file", type=Path)
    add_command(facts, "mine", mine, "find entities and facts in the documents, and infer more", missing="create")
    add_command(facts, "status", status, "count the entities and facts")
    parser = add_command(facts, "export", export, "write the facts, surest first")
    parser.add_argument("file", type=Path)
    parser.add_argument("--format", choices=("jsonl", "csv", "graphml", "turtle"), help="default: by the file's suffix")
    parser.add_argument("--min-confidence", type=float, default=0, metavar="P")
    parser = add_command(facts, "proposed", proposed, "list the facts that wait for a verdict")
    parser.add_argument("--relation")
    parser.add_argument("--limit", type=_positive, default=20)
    for name, handler, verdict, help in (
        ("why", why, None, "show a fact's evidence, or the paths that it was inferred from"),
        ("accept", judge, True, "say that a fact is true; it may be a new one, or of a new relation"),
        ("reject", judge, False, "say that a fact is false"),
        ("withdraw", judge, None, "take back a verdict"),
    ):
        parser = add_command(facts, name, handler, help, missing="create" if verdict else "fail")
        parser.set_defaults(verdict=verdict)
        for part in ("head", "relation", "tail"):
            parser.add_argument(part)
    for name, handler, help in (
        ("connect", connect, "find how things are related: 'Tesla, Morgan'"),
        ("match", match, "fill a pattern: '?x is-a physicist; ?x born-in ?y'"),
        ("entails", entails, "find sentences that imply a description: 'bird that cannot fly'"),
    ):
        parser = add_command(facts, name, handler, help)
        parser.add_argument("query")
        parser.add_argument("--limit", type=_positive, default=5 if name == "connect" else 20)

    entities = _group(commands, "entities", "find, inspect, merge, split and label entities")
    parser = add_command(entities, "find", find, "list entities by part of a name, or by type")
    parser.add_argument("words", nargs="?", default="")
    parser.add_argument("--limit", type=_positive, default=20)
    add_command(entities, "show", entity, "show an entity's aliases, types, facts and mentions").add_argument("name")
    parser = add_command(entities, "merge", merge, "make one entity of two")
    parser.add_argument("name")
    parser.add_argument("into")
    add_command(entities, "split", split, "make an alias an entity of its own").add_argument("alias")
    parser = add_command(entities, "label", label, "give an entity a type, which mining spreads to others like it")
    parser.add_argument("name")
    parser.add_argument("type", nargs="?", help="leave it out to remove the label")


def import_facts(project: Project, arguments: Arguments) -> None:
    report = project.knowledge.import_facts(arguments.file, progress)
    show(arguments, asdict(report), str(report))


def forget(project: Project, arguments: Arguments) -> None:
    removed = project.knowledge.curate.forget(arguments.file)
    show(arguments, {"removed": removed}, f"Took out {counted(removed, 'fact')}.")


def mine(project: Project, arguments: Arguments) -> None:
    project.knowledge.mine(progress)
    status(project, arguments)


def status(project: Project, arguments: Arguments) -> None:
    counts = project.knowledge.browse.counts()
    show(arguments, asdict(counts), str(counts))


def export(project: Project, arguments: Arguments) -> None:
    _remind(project)
    written = project.knowledge.export_facts(arguments.file, arguments.format, arguments.min_confidence, progress)
    show(arguments, {"facts": written}, f"Wrote {counted(written, 'fact')} to {arguments.file}.")


def proposed(project: Project, arguments: Arguments) -> None:
    _remind(project)
    for fact in project.knowledge.browse.proposals(arguments.relation, arguments.limit):
        show(arguments, fact_json(fact), _line(fact))


def why(project: Project, arguments: Arguments) -> None:
    browse = project.knowledge.browse
    fact = browse.fact(arguments.head, arguments.relation, arguments.tail)
    support = browse.support(fact)
    values = {
        "note": support.note,
        "paths": [list(map(fact_json, path)) for path in support.paths],
        "evidence": list(map(asdict, support.quotations)),
    }
    lines = [support.note, *map(path_in_words, support.paths), *map(_quoted, support.quotations)]
    show(arguments, fact_json(fact) | values, _block(_line(fact), lines))


def judge(project: Project, arguments: Arguments) -> None:
    project.knowledge.curate.judge(arguments.head, arguments.relation, arguments.tail, arguments.verdict)
    _saved(arguments)


def connect(project: Project, arguments: Arguments) -> None:
    _remind(project)
    found = project.knowledge.connect(arguments.query, arguments.limit)
    for number, tree in enumerate(found, 1):
        values = {"cost": round(tree.cost, 3), "facts": list(map(fact_json, tree.facts))}
        show(arguments, values, _block(f"{number}.", map(_line, tree.facts)))
    if not found:
        warn("No chain of facts connects them.")


def match(project: Project, arguments: Arguments) -> None:
    _remind(project)
    table = project.knowledge.match(arguments.query, arguments.limit)
    for row in table.rows:
        values: Json = {"values": dict(zip(table.variables, row.values, strict=True)), "confidence": row.confidence}
        inferred = ["(inferred)"] if any(fact.source == "inferred" for fact in row.facts) else []
        text = "\t".join([f"{row.confidence:4.0%}", *row.values, *inferred])
        show(arguments, values | {"facts": list(map(fact_json, row.facts))}, text)
    if not table.rows:
        warn("No facts fit the pattern.")


def entails(project: Project, arguments: Arguments) -> None:
    _remind(project)
    matches = project.knowledge.entailed(arguments.query, arguments.limit)
    for found in matches:
        values = asdict(found.quotation) | {"score": found.score, "chain": found.chain}
        show(arguments, values, _block(f"{found.score:4.0%}  {_quoted(found.quotation)}", found.chain))
    if not matches:
        warn("No sentence implies that.")


def find(project: Project, arguments: Arguments) -> None:
    _remind(project)
    for found in project.knowledge.browse.entities(arguments.words, arguments.limit):
        show(arguments, asdict(found), f"{found.name}\t{found.kind}\t{counted(found.mentions, 'mention')}")


def entity(project: Project, arguments: Arguments) -> None:
    found = project.knowledge.browse.entity(arguments.name)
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
    show(arguments, asdict(found) | {"types": types, "facts": list(map(fact_json, found.facts))}, text)


def merge(project: Project, arguments: Arguments) -> None:
    project.knowledge.curate.merge(arguments.name, arguments.into)
    _saved(arguments)


def split(project: Project, arguments: Arguments) -> None:
    project.knowledge.curate.split(arguments.alias)
    _saved(arguments)


def label(project: Project, arguments: Arguments) -> None:
    project.knowledge.curate.label(arguments.name, arguments.type)
    _saved(arguments)


def _group(commands: Commands, name: str, help: str) -> Commands:
    parser = commands.add_parser(name, help=help, description=help)
    return parser.add_subparsers(title="commands", metavar="COMMAND", required=True)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _remind(project: Project) -> None:
    if not project.knowledge.is_mined:
        warn("The graph is behind the documents and facts: `facts mine` brings it up to date.")


def _saved(arguments: Arguments) -> None:
    show(arguments, {"saved": True}, "Saved. `facts mine` learns from it.")


def _line(fact: Fact) -> str:
    return f"{math.floor(fact.confidence * 100):3}%  {fact}  ({fact.standing})"


def _quoted(quotation: Quotation) -> str:
    return f"“{' '.join(quotation.text.split())}” ({quotation.title})"


def _block(heading: str, lines: Iterable[str]) -> str:
    return "\n    ".join([heading, *filter(None, lines)])
