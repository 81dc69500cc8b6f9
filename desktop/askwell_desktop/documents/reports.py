"""What adding files came to, in words."""

from pathlib import Path

from askwell.documents.intake import AddReport
from askwell.wording import counted

PROBLEMS_NAMED = 2


def summary(report: AddReport) -> str:
    documents = {
        "added": report.added,
        "updated": report.replaced,
        "removed": report.removed,
        "already up to date": report.unchanged,
    }
    parts = [f"{counted(count, 'document')} {outcome}" for outcome, count in documents.items() if count]
    if report.skipped:
        parts.append(f"{counted(len(report.skipped), 'file')} skipped")
    return ", ".join(parts) or "No documents changed"


def problems(report: AddReport) -> str:
    lines = [f"{Path(path).name}: {cause}" for path, cause in report.problems[:PROBLEMS_NAMED]]
    if more := len(report.problems) - len(lines):
        lines.append(f"and {more:,} more, listed on the Documents page")
    return "\n".join(["Not everything could be read.", *lines])
