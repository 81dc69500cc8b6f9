"""init, add, rescan, relocate, annotate, remove, erase, files and status."""

import getpass
import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

from askwell.cli.output import Arguments, Commands, add_command, progress, show, warn
from askwell.documents.decoding import read_text
from askwell.documents.ingest.intake import AddReport
from askwell.errors import AskwellError, ModelUnavailable
from askwell.project import Project
from askwell.wording import counted

NO_WAIT = "return once the words can be searched, and leave annotation for later"


def register(commands: Commands) -> None:
    parser = add_command(commands, "init", init, "create a project, or change its settings", missing="create")
    parser.add_argument("--stemmer", help="a Snowball stemmer such as english or porter, or none")
    parser.add_argument("--stopwords", help="english or none")
    parser.add_argument("--no-annotate", dest="annotate", action="store_const", const=False, help="never parse ahead")
    parser.add_argument("--annotate", action="store_const", const=True, help="undo --no-annotate")
    parser.add_argument("--fields", type=Path, metavar="FILE", help="JSON naming numeric and date fields, and priors")

    parser = add_command(commands, "add", add, "add files and folders", missing="create")
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--no-wait", action="store_true", help=NO_WAIT)
    parser.add_argument(
        "--password", nargs="?", const=True, help="for locked PDF and Office files; leave the value out to be asked"
    )

    parser = add_command(commands, "rescan", rescan, "follow changes in the files and folders that were added")
    parser.add_argument("--no-wait", action="store_true", help=NO_WAIT)

    parser = add_command(commands, "relocate", relocate, "say where a folder or file that was added is now")
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW")
    parser.add_argument("--no-wait", action="store_true", help=NO_WAIT)

    add_command(commands, "annotate", annotate, "finish the annotation that --no-wait left")
    parser = add_command(commands, "remove", remove, "take documents, files or folders out of the project")
    parser.add_argument("names", nargs="+", metavar="NAME", help="a record's id, a file or a folder")
    parser.add_argument("--erase", action="store_true", help="also erase the judged answers and facts that quote them")
    parser = add_command(commands, "erase", erase, "erase the judged answers and facts that quote removed documents")
    parser.add_argument("names", nargs="*", metavar="NAME", help="as given to `remove` (default: all that are gone)")
    add_command(commands, "files", files, "list each file with its state")
    add_command(commands, "status", status, "count the documents and labels")


def init(project: Project, arguments: Arguments) -> None:
    fields = _read_json(arguments.fields) if arguments.fields else None
    project.init(stemmer=arguments.stemmer, stopwords=arguments.stopwords, annotate=arguments.annotate, fields=fields)
    show(arguments, {"project": str(project.path)}, f"{project.path} is ready.")


def add(project: Project, arguments: Arguments) -> None:
    password = _ask_password() if arguments.password is True else arguments.password
    passwords = dict.fromkeys(arguments.paths, password) if password else None
    _finish(project, arguments, project.add(arguments.paths, wait=False, passwords=passwords, progress=progress))


def rescan(project: Project, arguments: Arguments) -> None:
    _finish(project, arguments, project.rescan(progress))


def relocate(project: Project, arguments: Arguments) -> None:
    _finish(project, arguments, project.relocate(arguments.old, arguments.new, progress))


def annotate(project: Project, arguments: Arguments) -> None:
    project.annotate(progress)
    status(project, arguments)


def remove(project: Project, arguments: Arguments) -> None:
    removed = project.remove(arguments.names, progress)
    judged = project.erase(arguments.names, progress) if arguments.erase else project.remnants(arguments.names)
    lines = [f"Removed {counted(removed, 'document')}."]
    if judged and arguments.erase:
        lines.append(f"Erased {judged}.")
    elif judged:
        command = shlex.join(["erase", *arguments.names[:1]]) + " ..." * bool(arguments.names[1:])
        lines.append(f"Kept {judged}, with the words that they quote. `{command}` wipes those too, backups included.")
    show(arguments, {"removed": removed, "erased" if arguments.erase else "kept": asdict(judged)}, "\n".join(lines))


def erase(project: Project, arguments: Arguments) -> None:
    erased = project.erase(arguments.names, progress)
    show(arguments, {"erased": asdict(erased)}, f"Erased {erased}.")


def files(project: Project, arguments: Arguments) -> None:
    for file in project.files():
        remarks = "; ".join(filter(None, (file.problem, file.note)))
        show(arguments, asdict(file), f"{file.state:8}{file.path}{f': {remarks}' if remarks else ''}")


def status(project: Project, arguments: Arguments) -> None:
    counts = project.status()
    text = f"{project.path}: {counted(counts.documents, 'document')}, {counted(counts.labels, 'label')}."
    if counts.unannotated:
        text += f"\n{counts.unannotated:,} not yet annotated; `annotate` finishes them."
    if counts.problems:
        text += f"\n{counted(counts.problems, 'file')} could not be read in full; `files` says why."
    show(arguments, asdict(counts), "\n".join([text, *map(_missing, counts.missing)]))


def _finish(project: Project, arguments: Arguments, report: AddReport) -> None:
    counts = {name: getattr(report, name) for name in ("added", "replaced", "unchanged", "removed", "moved")}
    remarks = {"problems": report.problems, "skipped": report.skipped, "notes": report.notes}
    for heading, group in zip(("Could not read", "Skipped", "Note on"), remarks.values(), strict=True):
        for path, cause in group:
            warn(f"{heading} {path}: {cause}")
    for folder in report.missing:
        warn(_missing(folder))
    told = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number) or "no change"
    listed = {name: [remark._asdict() for remark in group] for name, group in remarks.items()}
    show(arguments, counts | listed | {"missing": report.missing}, f"Documents: {told}.")
    try:
        if not arguments.no_wait:
            project.annotate(progress)
    except ModelUnavailable as error:
        warn(f"The documents can be searched, but are not yet annotated. {error}")
    if report.problems:
        raise AskwellError(f"{counted(len({path for path, _ in report.problems}), 'file')} could not be read in full.")


def _missing(folder: str) -> str:
    return f"The folder {folder} is missing or empty. Its documents stay; if it has moved, `relocate` says where to."


def _ask_password() -> str:
    try:
        return getpass.getpass("Password: ")
    except EOFError:
        raise AskwellError("No password was given.") from None


def _read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise AskwellError(f"{path} is not JSON: {error}.") from error
