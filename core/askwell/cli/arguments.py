"""What holds for every command's arguments: texts are Unicode, and numbers are of a size that can be used."""

import argparse
import os
import re
from typing import Any, NoReturn

from askwell.cli.output import warn

LARGEST = 1_000_000_000
_MAY_NAME_FILES = {"BACKUP", "DOCUMENT", "NAME", "PATH", "PLACE", "PROJECT"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Parser(argparse.ArgumentParser):
    """The parsers of its commands are of this class too, so no option has to ask for the checks."""

    def _get_value(self, action: argparse.Action, text: str) -> Any:
        value = super()._get_value(action, text)
        if action.nargs == argparse.PARSER:  # These go on to a command's own parser.
            return value
        if isinstance(value, str):
            return value if action.metavar in _MAY_NAME_FILES and os.path.lexists(value) else as_unicode(value)
        for number in value if isinstance(value, tuple) else [value]:
            if isinstance(number, int | float) and action.dest != "seed" and not 0 <= number <= LARGEST:
                raise argparse.ArgumentError(action, f"it must be a number, not below 0 or above {LARGEST:,}")
        return value

    def error(self, message: str) -> NoReturn:
        warn(f"{self.format_usage()}{self.prog}: error: {message}")  # It may quote a file's name, escapes and all.
        self.exit(2)


def add_full_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--full-paths", action="store_true", help="in the file written, name documents by their whole paths"
    )


def as_unicode(text: str) -> str:
    """Python keeps each byte that is not UTF-8 as a surrogate. Read it as Windows-1252, the Latin-1 in common use."""

    def character(surrogate: re.Match[str]) -> str:
        byte = ord(surrogate[0]) - 0xDC00
        return bytes([byte]).decode("cp1252", "replace") if 0x80 <= byte <= 0xFF else "\ufffd"

    return _SURROGATE.sub(character, text)
