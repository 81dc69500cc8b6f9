"""check, backups, restore and recover."""

from dataclasses import asdict
from pathlib import Path

from askwell.cli.arguments import Place, flag
from askwell.cli.commands import Group, Invocation
from askwell.errors import AskwellError

commands = Group("Documents and projects")


@commands.add("check", "Verify the project, and rebuild what is derived if it is damaged.")
@flag("--rebuild", help="build the whole index again, damaged or not")
def check(cli: Invocation, *, rebuild: bool) -> None:
    mended = [fault.what for fault in cli.project.check(cli.progress, rebuild=rebuild)]
    cli.show({"sound": True, "mended": mended}, "\n".join([*mended, f"{cli.path} is sound."]))


@commands.add("backups", "List the backups of the labels, newest first.")
@flag("--take", help="take one now")
def backups(cli: Invocation, *, take: bool) -> None:
    if take:
        cli.project.backups.take()
    found = cli.project.backups.all()
    for number, backup in enumerate(found, 1):
        values = asdict(backup) | {"number": number, "path": str(backup.path), "at": backup.at.isoformat()}
        cli.show(values, f"{number:2}  {backup.at.astimezone():%Y-%m-%d %H:%M:%S}  {backup}")
    if not found:
        cli.show(None, "There is no backup yet. One is taken whenever the labels have changed.")


@commands.add("restore", "Make the labels those of a backup. Give its number in `backups`, or its file.", "create")
def restore(cli: Invocation, backup: Place) -> None:
    backups = cli.project.backups
    path = {str(number): one.path for number, one in enumerate(backups.all(), 1)}.get(backup, Path(backup))
    if not path.is_file():
        raise AskwellError(f"There is no backup {backup}. `backups` lists them.")
    restored = backups.restore(path)
    counts = {"labels": restored.labels, "verdicts": restored.verdicts, "facts": restored.facts or 0}
    cli.show(counts | {"findings": restored.findings}, f"Restored {restored}. `labels undo` takes that back.")


@commands.add("recover", "Fill a new project from a damaged one. That one is left as it is.", missing="create")
def recover(cli: Invocation, damaged: Path) -> None:
    report = cli.project.recover(damaged, cli.progress)
    cli.show(asdict(report) | {"backup": report.backup and str(report.backup.path)}, str(report))
