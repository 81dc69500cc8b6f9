"""Forms that Click lacks: `--option A B`, `--option [VALUE]`, `--opt` for short, and `"-a text"` as an argument."""

import re
from collections import deque
from typing import Any

import click

_END = "\0"  # No argument can hold it.
_OPTION = re.compile(r"-(?!\d*\.?\d+$)[^ =]+(=.*)?", re.DOTALL)


class Option(click.Option):
    """With `several` it takes all the values that follow, as a tuple. `bare` is its value if none follows."""

    def __init__(self, *args: Any, several: bool = False, bare: str | None = None, **details: Any) -> None:
        super().__init__(*args, **details)
        self.several, self.bare = several, bare

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if self.several and isinstance(value, str):
            return tuple(self.type(one, self, ctx) for one in value.split(_END)[:-1])
        return super().type_cast_value(ctx, value)


def spell_out(context: click.Context, arguments: list[str]) -> list[str]:
    """The same arguments as Click reads them: each option in full with its values, then `--` and the rest."""
    parameters = [one for one in context.command.get_params(context) if isinstance(one, click.Option)]
    options = {name: one for one in parameters for name in (*one.opts, *one.secondary_opts)}

    def fits(word: str) -> list[str]:
        return [known for known in options if known.startswith(word.partition("=")[0]) and word.startswith("--")]

    def full_name(word: str) -> str:
        return names[0] if len(names := fits(word)) == 1 else word.partition("=")[0]

    def is_value(word: str) -> bool:
        return not _OPTION.fullmatch(word) or (" " in word and full_name(word) not in options)

    named: list[str] = []
    plain: list[str] = []
    rest = deque(arguments)
    while rest and (word := rest.popleft()) != "--":
        option = options.get(name := full_name(word))
        if is_value(word):
            if isinstance(context.command, click.Group):  # The rest is for the command that this names.
                return [*named, word, *rest]
            plain.append(word)
        elif not (option or name[:2] in options or context.resilient_parsing) and (hint := _hint(name, fits(name))):
            context.fail(f"No such option '{name}'. {hint}")
        elif not isinstance(option, Option):
            named.append(word if "=" in word else name)
        else:
            values = word.split("=", 1)[1:]
            while "=" not in word and rest and is_value(rest[0]) and (option.several or len(values) < option.nargs):
                values.append(rest.popleft())
            if option.several and values:
                values = [_END.join(values) + _END]
            named += [name, *(values or ([] if option.bare is None else [option.bare]))]
            if len(values) < option.nargs and option.bare is None:
                return named  # Click says what is missing.
    return [*named, "--", *plain, *rest]


def _hint(unknown: str, completions: list[str]) -> str:
    """Click suggests options that are spelled alike, which does not help in these cases."""
    if unknown in ("-p", "--project", "--json"):
        return f"It goes {'after' if unknown == '--json' else 'before'} the command."
    if completions:
        return f"Did you mean {' or '.join(completions)}?"
    return "" if unknown.startswith("--") else "Put -- before a text that begins with a dash."
