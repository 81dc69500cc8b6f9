"""Declaring commands, and what each is given when it runs."""

import signal
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import click
from click.core import ParameterSource

from askwell.cli.arguments import flag, positionals
from askwell.cli.option_syntax import spell_out
from askwell.cli.output import Printer, ProgressLine
from askwell.errors import AskwellError

if TYPE_CHECKING:
    from askwell.project import Project

Handler = TypeVar("Handler", bound=Callable[..., None])
IfMissing = Literal["create", "fail", "empty"]
"""What to do if the project is not there: create it, fail, or run on an empty one."""

_json_flag = flag("--json", expose_value=False, help="print one JSON object a line, and nothing else")


@dataclass
class Invocation(Printer):
    """A handler's first parameter: the open project, and the way to print."""

    project: "Project"
    path: Path
    """Where the project is, or would be if an empty one did not stand in for it."""


class Command(click.Command):
    missing: IfMissing = "fail"
    one_of: Sequence[str | None] = ()
    """Exactly one of these parameters must be given. With None among them, at most one."""

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["-h", "--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, args and spell_out(ctx, args))
        given = {
            name for name in ("json", *ctx.params) if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE
        }
        ctx.meta["json"] = ctx.meta.get("json") or "json" in given
        count = len(given.intersection(self.one_of))
        if self.one_of and not ctx.resilient_parsing and (count > 1 or not (count or None in self.one_of)):
            names = ", ".join(one.get_error_hint(ctx) for one in self.params if one.name in self.one_of)
            names = names.replace("[", "").replace("]", "")  # Click marks an optional argument so.
            ctx.fail(f"Give {'only ' if count else ''}one of {names}.")
        return rest

    def handled_by(self, handler: Handler) -> Handler:
        """Call the handler with an `Invocation` and the parameters. A group does so only if no command follows."""

        @click.pass_context
        def run(context: click.Context, /, **values: Any) -> None:
            if context.invoked_subcommand is None:
                with _invocation(context.find_root().params["project"], self.missing, context.meta["json"]) as cli:
                    handler(cli, **values)

        self.callback, self.no_args_is_help = run, False
        self.invoke_without_command, self.subcommand_metavar = True, "[COMMAND]"
        self.params[:0] = [*positionals(handler), *reversed(getattr(handler, "__click_params__", ()))]
        return handler


class Group(Command, click.Group):
    """Commands under one name, or else a section: commands under one heading in the help of a group."""

    def __init__(self, name: str, help: str = "") -> None:
        super().__init__(name, help=help)
        self._headings: dict[str, str] = {}

    def add(
        self, name: str, help: str, missing: IfMissing = "fail", one_of: Sequence[str | None] = ()
    ) -> Callable[[Handler], Handler]:
        """Decorates the handler of a new command. Lists of commands show the first sentence of `help`."""
        self.add_command(command := _json_flag(Command(name, help=help)))
        command.missing, command.one_of = missing, one_of
        return command.handled_by

    def add_group(self, name: str, help: str, missing: IfMissing = "fail") -> "Group":
        self.add_command(group := _json_flag(Group(name, help)))
        group.missing = missing
        return group

    def include(self, *sections: "Group") -> None:
        for section in sections:
            self.commands.update(section.commands)
            self._headings |= dict.fromkeys(section.commands, str(section.name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for name, command in self.commands.items():
            row = name.ljust(max(map(len, self.commands))), command.get_short_help_str(limit=120)
            sections.setdefault(self._headings.get(name, "Commands"), []).append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


@contextmanager
def _invocation(named: Path | None, missing: IfMissing, json: bool) -> Iterator[Invocation]:
    from askwell.project import Project, default_path
    from askwell.workers import cores

    cores()  # A wrong setting is refused before any work.
    path = named or default_path()
    with _interruptible(), ExitStack() as stack:
        if path.exists() or missing == "create":
            project = stack.enter_context(Project(path))
            path = project.path
        elif named and missing == "fail":
            raise AskwellError(f"There is no project at {path}. `add` or `init` creates one.")
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            project = stack.enter_context(Project(Path(folder, path.name)))
        progress = ProgressLine()
        stack.callback(progress.clear)
        yield Invocation(json, progress, project, path)


@contextmanager
def _interruptible() -> Iterator[None]:
    """The `askwell` program lets Ctrl+C end it outright, but for this block, which has work to put away."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_DFL:  # Another program called `main`.
        yield
        return
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception as error:
        if interrupted:  # A compiled library that was being imported makes an error of its own out of it.
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
