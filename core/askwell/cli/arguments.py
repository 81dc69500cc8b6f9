"""What holds for every command's arguments: texts are Unicode, and numbers are of a size that can be used."""

import inspect
import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NewType, get_args, get_origin

import click

from askwell.cli.option_syntax import Option

LARGEST = 1_000_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")

Place = NewType("Place", str)
"""A document's name or a path. If it is a file's, it keeps its bytes."""


def as_unicode(text: str) -> str:
    """Python keeps each byte that is not UTF-8 as a surrogate. Read it as Windows-1252, the Latin-1 in common use."""

    def character(surrogate: re.Match[str]) -> str:
        byte = ord(surrogate[0]) - 0xDC00
        return bytes([byte]).decode("cp1252", "replace") if 0x80 <= byte <= 0xFF else "\ufffd"

    return _SURROGATE.sub(character, text)


class PlaceType(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return value if os.path.lexists(value) else as_unicode(value)


class NumberType(click.ParamType):
    name = "n"

    def __init__(self, kind: type[float], least: int = 0) -> None:
        self._kind, self._least = click.types.convert_type(kind), least

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = self._kind.convert(value, param, ctx)
        if not self._least <= number <= LARGEST:  # Unlike click.FloatRange, this refuses NaN.
            self.fail(f"it must be a number, not below {self._least} or above {LARGEST:,}", param, ctx)
        return number


class LazyChoice(click.Choice):
    """One of the names in the core's `module:TABLE`, which is imported only when they are needed, or of `more`."""

    def __init__(self, table: str, *more: str) -> None:
        self._table, self._more, self.case_sensitive = table, more, True

    @cached_property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*resolve_name(f"askwell.{self._table}"), *self._more)


_CHECKED = {
    str: as_unicode,
    int: NumberType(int),
    float: NumberType(float),
    Path: click.Path(readable=False, path_type=Path),
    Place: PlaceType(),
}


def option(*names: str, type: Any = str, **details: Any) -> Callable[[Any], Any]:
    """`click.option`, with the checks that go with a `type` of `str`, `int`, `float`, `Path` or `Place`."""
    details.setdefault("metavar", {str: "TEXT", Path: "FILE"}.get(type))
    return click.option(*names, cls=Option, type=_CHECKED.get(type, type), **details)


flag = partial(click.option, is_flag=True)
full_paths_flag = flag("--full-paths", help="in the file written, name documents by their whole paths")


def positionals(handler: Callable[..., None]) -> Iterator[click.Argument]:
    """An argument for each parameter after the first and before `*`. A tuple takes several; a default, perhaps none."""
    for parameter in list(inspect.signature(handler).parameters.values())[1:]:
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            origin, parts = get_origin(parameter.annotation), get_args(parameter.annotation)
            kind = click.Choice(parts) if origin is Literal else _CHECKED[parts[0] if parts else parameter.annotation]
            nargs, required = -1 if origin is tuple else 1, parameter.default is parameter.empty
            default: Any = {} if required or nargs < 0 else {"default": parameter.default}
            yield click.Argument([parameter.name], type=kind, nargs=nargs, required=required, **default)
