"""`askwell labels types ...`: the scheme of answer types."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from askwell.cli.labels_editing import add_filter, filter_of
from askwell.cli.output import Arguments, Commands, Handler, add_command, show
from askwell.errors import AskwellError
from askwell.labels.exchange import model_sharing
from askwell.labels.scheme import Scheme
from askwell.project import Project
from askwell.wording import counted


def register(group: Commands) -> None:
    commands = add_command(group, "types", _list, "list or change the answer types", missing="empty").add_subparsers()

    def changing(name: str, handler: Handler, help: str, *positionals: str) -> argparse.ArgumentParser:
        parser = add_command(commands, name, handler, help, missing="create")
        for positional in positionals:
            parser.add_argument(positional)
        return parser

    for parser in (
        changing("add", _step(lambda s, a: s.add(a.code, *_description(a))), "add a type", "code"),
        changing("describe", _step(lambda s, a: s.describe(a.code, *_description(a))), "edit a type's texts", "code"),
    ):
        parser.add_argument("--name", help="what to call it in a sentence")
        parser.add_argument("--definition")
        parser.add_argument("--example", metavar="QUESTION")
        parser.add_argument("--sense", help="the WordNet sense that its answers are kinds of, such as drug.n.01")
    changing("rename", _step(lambda s, a: s.rename(a.code, a.new_code)), "rename a type", "code", "new_code")
    parser = changing("merge", _step(lambda s, a: s.merge(a.codes, a.into)), "make several types one")
    parser.add_argument("codes", nargs="+", metavar="code")
    parser.add_argument("--into", required=True, metavar="CODE", help="one of them, another type, or a new code")
    add_filter(changing("split", _split, "move the matching questions of a type to a new type", "code", "new_code"))
    parser = changing("remove", _step(lambda s, a: s.remove(a.codes)), "remove types; their questions keep their spans")
    parser.add_argument("codes", nargs="+", metavar="code")
    changing("empty", _step(lambda s, a: s.remove()), "remove every type, to start a scheme of your own")
    changing(
        "import", _step(lambda s, a: model_sharing.import_scheme(s, Path(a.file))), "adopt an exported scheme", "file"
    )
    add_command(commands, "export", _export, "write the scheme as JSON", missing="empty").add_argument(
        "file", type=Path
    )


def _step(change: Callable[[Scheme, Arguments], object]) -> Handler:
    """A command that changes the scheme, and then says what it did."""

    def handler(project: Project, arguments: Arguments) -> None:
        journal = project.labels.journal
        before = journal.revision
        change(project.labels.scheme, arguments)
        step = journal.next_steps()[0] if journal.revision != before else None
        show(arguments, {"step": step}, f"Done: {step}. `askwell train` teaches the models." if step else "No change.")

    return handler


def _description(arguments: Arguments) -> tuple[str | None, ...]:
    return arguments.name, arguments.definition, arguments.example, arguments.sense


def _list(project: Project, arguments: Arguments) -> None:
    counts = project.labels.scheme.counts()
    for code, type in project.labels.scheme.types().items():
        count = counts.get(code, 0)
        show(arguments, asdict(type) | {"labels": count}, f"{code:16} {count:6,}  {type.name}: {type.definition}")


def _split(project: Project, arguments: Arguments) -> None:
    arguments.type = [arguments.code]
    questions = [entry.question for entry in project.table.find(filter_of(project, arguments))]
    if not questions:
        raise AskwellError(f"No question of the type {arguments.code} matches.")
    project.labels.scheme.split(arguments.code, arguments.new_code, questions)
    show(arguments, {"moved": len(questions)}, f"Moved {counted(len(questions), 'question')} to {arguments.new_code}.")


def _export(project: Project, arguments: Arguments) -> None:
    model_sharing.export_scheme(project.labels.scheme, arguments.file)
    show(arguments, {"file": str(arguments.file)}, f"Wrote {arguments.file}.")
