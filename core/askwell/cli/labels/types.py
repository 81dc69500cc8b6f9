"""`askwell labels types ...`: the scheme of answer types."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING

from askwell.cli.arguments import option
from askwell.cli.commands import Group, Invocation
from askwell.cli.labels.filters import filter_options
from askwell.errors import AskwellError
from askwell.wording import counted

if TYPE_CHECKING:
    from askwell.labels import LabelFilter, Scheme

commands = Group("Answer types")
types = commands.add_group("types", "List or change the answer types.", missing="empty")
changing = partial(types.add, missing="create")


@contextmanager
def _step(cli: Invocation) -> Iterator["Scheme"]:
    """Give the scheme to be changed, and then say what was done."""
    journal = cli.project.journal
    before = journal.revision
    yield cli.project.labels.scheme
    step = journal.next_steps()[0] if journal.revision != before else None
    cli.show({"step": step}, f"Done: {step}. `askwell train` teaches the models." if step else "No change.")


def _text_options(handler: Callable[..., None]) -> Callable[..., None]:
    @option("--name", help="what to call it in a sentence")
    @option("--definition")
    @option("--example", metavar="QUESTION")
    @option("--sense", help="the WordNet sense that its answers are kinds of, such as drug.n.01")
    @wraps(handler)
    def with_texts(cli: Invocation, code: str, **texts: str | None) -> None:
        handler(cli, code, texts=[texts[part] for part in ("name", "definition", "example", "sense")])

    return with_texts


@types.handled_by
def list_types(cli: Invocation) -> None:
    counts = cli.project.labels.scheme.counts()
    for code, type in cli.project.labels.scheme.types().items():
        count = counts.get(code, 0)
        cli.show(asdict(type) | {"labels": count}, f"{code:16} {count:6,}  {type.name}: {type.definition}")


@changing("add", "Add a type.")
@_text_options
def add(cli: Invocation, code: str, *, texts: list[str | None]) -> None:
    with _step(cli) as scheme:
        scheme.add(code, *texts)


@changing("describe", "Edit a type's texts.")
@_text_options
def describe(cli: Invocation, code: str, *, texts: list[str | None]) -> None:
    with _step(cli) as scheme:
        scheme.describe(code, *texts)


@changing("rename", "Rename a type.")
def rename(cli: Invocation, code: str, new_code: str) -> None:
    with _step(cli) as scheme:
        scheme.rename(code, new_code)


@changing("merge", "Make several types one.")
@option("--into", required=True, metavar="CODE", help="one of them, another type, or a new code")
def merge(cli: Invocation, codes: tuple[str, ...], *, into: str) -> None:
    with _step(cli) as scheme:
        scheme.merge(codes, into)


@changing("split", "Move the matching questions of a type to a new type.")
@filter_options
def split(cli: Invocation, code: str, new_code: str, *, filter: "LabelFilter") -> None:
    questions = [entry.question for entry in cli.project.table.find(replace(filter, types=(code,)))]
    if not questions:
        raise AskwellError(f"No question of the type {code} matches.")
    cli.project.labels.scheme.split(code, new_code, questions)
    cli.show({"moved": len(questions)}, f"Moved {counted(len(questions), 'question')} to {new_code}.")


@changing("remove", "Remove types; their questions keep their spans.")
def remove(cli: Invocation, codes: tuple[str, ...]) -> None:
    with _step(cli) as scheme:
        scheme.remove(codes)


@changing("empty", "Remove every type, to start a scheme of your own.")
def empty(cli: Invocation) -> None:
    with _step(cli) as scheme:
        scheme.remove()


@changing("import", "Adopt an exported scheme.")
def import_types(cli: Invocation, file: Path) -> None:
    from askwell.labels import import_scheme

    with _step(cli) as scheme:
        import_scheme(scheme, file)


@types.add("export", "Write the scheme as JSON.", missing="empty")
def export_types(cli: Invocation, file: Path) -> None:
    from askwell.labels import export_scheme

    export_scheme(cli.project.labels.scheme, file)
    cli.show({"file": str(file)}, f"Wrote {file}.")
