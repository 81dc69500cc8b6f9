"""The values of formulas that were saved without one, as scripts save them. IronCalc works them out."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import ironcalc

from askwell.documents.tables.raw import Place

Value = str | float | bool
_STRING = re.compile(r'"[^"]*"')
_CALL = re.compile(r"([A-Za-z_][\w.]*)\(")
_OTHER_FILE = re.compile(r"\[\d+\]")
_UNSTEADY = frozenset({"TODAY", "NOW", "RAND", "RANDBETWEEN", "RANDARRAY"})
"""The file does not hold what these give, and tomorrow it would be wrong."""


def computed(package: ZipFile, wanted: Mapping[str, Sequence[Place]]) -> dict[tuple[str, Place], Value]:
    """For some cells of each named sheet. Those that cannot be worked out are left out."""
    try:
        return _computed(package, wanted)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in Rust is no `Exception`.
        return {}


def _computed(package: ZipFile, wanted: Mapping[str, Sequence[Place]]) -> dict[tuple[str, Place], Value]:
    with tempfile.TemporaryDirectory(prefix="askwell-") as scratch:
        with ZipFile(path := Path(scratch, "book.xlsx"), "w") as copy:
            for name in package.namelist():
                data = package.read(name)
                # openpyxl names a sheet's tables and comments from the root, where IronCalc does not look.
                copy.writestr(name, data.replace(b'"/xl/', b'"../') if name.startswith("xl/worksheets/_rels") else data)
        model = ironcalc.load_from_xlsx(str(path))
    numbers = {sheet["name"]: number for number, sheet in enumerate(model.get_worksheets_properties())}
    cells = {(name, at): (numbers[name], at[0] + 1, at[1] + 1) for name, places in wanted.items() for at in places}
    for cell in cells.values():
        formula = _STRING.sub("", model.get_cell_formula(*cell) or "")
        if _OTHER_FILE.search(formula) or not all(map(_is_computable, _CALL.findall(formula))):
            # An IFERROR around it would pass its fallback off as the value. This way the cells that use it fail too.
            model.update_cell_with_formula(*cell, "=NA()")
    model.evaluate()
    values = {}
    for key, cell in cells.items():
        value = model.get_cell_value(*cell)
        if value is not None and (model.get_cell_type(*cell) != ironcalc.CellType.ErrorValue or value == "#DIV/0!"):
            values[key] = value
    return values


@cache
def _is_computable(function: str) -> bool:
    model = ironcalc.create("trial")
    with suppress(ironcalc.WorkbookError):
        model.update_cell_with_formula(0, 1, 1, f"={function}()")
        model.evaluate()
    return function.upper() not in _UNSTEADY and model.get_cell_value(0, 1, 1) not in ("#NAME?", "#N/IMPL")
