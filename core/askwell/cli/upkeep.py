"""check, backups, restore and recover."""

from dataclasses import asdict
from pathlib import Path

from askwell.cli.output import Arguments, Commands, add_command, progress, show
from askwell.errors import AskwellError
from askwell.project import Project
from askwell.wording import counted


def register(commands: Commands) -> None:
    parser = add_command(commands, "check", check, "verify the project, and rebuild what is derived if it is damaged")
    parser.add_argument("--rebuild", action="store_true", help="build the whole index again, damaged or not")

    parser = add_command(commands, "backups", backups, "list the backups of the labels, newest first")
    parser.add_argument("--take", action="store_true", help="take one now")

    parser = add_command(commands, "restore", restore, "make the labels those of a backup", missing="create")
    parser.add_argument("backup", metavar="BACKUP", help="its number in the list of `backups`, or its file")

    parser = add_command(commands, "recover", recover, "fill a new project from a damaged one", missing="create")
    parser.add_argument("damaged", type=Path, metavar="FILE", help="it is left as it is")


def check(project: Project, arguments: Arguments) -> None:
    mended = [fault.what for fault in project.check(progress, rebuild=arguments.rebuild)]
    show(arguments, {"sound": True, "mended": mended}, "\n".join([*mended, f"{project.path} is sound."]))


def backups(project: Project, arguments: Arguments) -> None:
    if arguments.take:
        project.backups.take()
    found = project.backups.all()
    for number, backup in enumerate(found, 1):
        values = asdict(backup) | {"number": number, "path": str(backup.path), "at": backup.at.isoformat()}
        show(arguments, values, f"{number:2}  {backup.at.astimezone():%Y-%m-%d %H:%M:%S}  {backup}")
    if not found and not arguments.json:
        print("There is no backup yet. One is taken whenever the labels have changed.")


def restore(project: Project, arguments: Arguments) -> None:
    numbered = {str(number): backup.path for number, backup in enumerate(project.backups.all(), 1)}
    path = numbered.get(arguments.backup, Path(arguments.backup))
    if not path.is_file():
        raise AskwellError(f"There is no backup {arguments.backup}. `backups` lists them.")
    project.backups.restore(path)
    labels = len(project.labels)
    show(arguments, {"labels": labels}, f"Restored {counted(labels, 'label')}. `labels undo` takes that back.")


def recover(project: Project, arguments: Arguments) -> None:
    report = project.recover(arguments.damaged, progress)
    show(arguments, asdict(report) | {"backup": report.backup and str(report.backup.path)}, str(report))
