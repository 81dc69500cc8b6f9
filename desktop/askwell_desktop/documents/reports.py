"""What adding files came to, in words."""

from collections.abc import Sequence
from pathlib import Path

from askwell.documents import AddReport, Remark
from askwell.wording import counted

FILES_NAMED = 2


def summary(report: AddReport) -> str:
    documents = {
        "added": report.added,
        "updated": report.replaced,
        "removed": report.removed,
        "moved": report.moved,
        "already up to date": report.unchanged,
    }
    parts = [f"{counted(count, 'document')} {outcome}" for outcome, count in documents.items() if count]
    if report.skipped:
        parts.append(f"{counted(len(report.skipped), 'file')} skipped")
    return ", ".join(parts) or "No documents changed"


def remarks(report: AddReport) -> str:
    """What could not be read, and what else to know, such as that a file is not in English. Empty if nothing."""
    heading = ["Not everything could be read."] if report.problems else []
    return "\n".join([*heading, *_named(report.problems), *_named(report.notes)])


def missing_folder(folder: str) -> str:
    return f"The folder {folder} is missing or empty. Its documents stay. If it has moved, show Askwell where to."


def password_request(locked: Sequence[str]) -> str:
    others = f"\nIt is also tried on {counted(len(locked) - 1, 'other locked file')}." if locked[1:] else ""
    return f"{Path(locked[0]).name} needs a password. Askwell does not store it.{others}"


def _named(remarks: Sequence[Remark]) -> list[str]:
    lines = [f"{Path(path).name}: {cause}" for path, cause in remarks[:FILES_NAMED]]
    return [*lines, f"and {len(remarks) - FILES_NAMED:,} more"] if remarks[FILES_NAMED:] else lines
