"""The command line of every benchmark: which parts to run, and with what."""

import argparse
import sys
from collections.abc import Callable
from inspect import signature
from pathlib import Path
from typing import Any

COMMON_OPTIONS: dict[str, dict[str, Any]] = {
    "data": {"type": Path, "required": True, "help": "the data folder, laid out as docs/data.md says"},
    "work": {
        "type": Path,
        "default": Path(__file__).parents[1] / "build" / "benchmarks",
        "help": "a folder for projects and caches, kept between runs (default: build/benchmarks)",
    },
    "peer": {"default": sys.executable, "metavar": "PYTHON", "help": "an interpreter that has the other tool"},
    "half": {"choices": ("known", "scored"), "default": "scored", "help": "settings were chosen on the known half"},
}


def main(description: str | None, *parts: Callable[..., object], **own_options: dict[str, Any]) -> None:
    """Run the parts that the command line names, or all of them. One that returns something true has failed.

    Each parameter of a part is an option: one of `COMMON_OPTIONS`, or of `own_options`, given as for `add_argument`.
    """
    by_name = {part.__name__.replace("_", "-"): part for part in parts}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    if len(parts) > 1:
        parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(by_name)} (default: all)")
    for name in dict.fromkeys(name for part in parts for name in signature(part).parameters):
        parser.add_argument(f"--{name.replace('_', '-')}", **(COMMON_OPTIONS | own_options)[name])
    given = vars(parser.parse_intermixed_args())
    named = given.get("parts") or by_name
    if unknown := [name for name in named if name not in by_name]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(by_name)}")
    if "work" in given:
        given["work"].mkdir(parents=True, exist_ok=True)
    chosen = [by_name[name] for name in named]
    failures = [part(**{name: given[name] for name in signature(part).parameters}) for part in chosen]
    sys.exit(any(failures))
