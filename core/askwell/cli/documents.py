"""init, add, rescan, relocate, annotate, remove, erase, files and status."""

import getpass
import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from askwell.cli.arguments import Place, flag, option
from askwell.cli.commands import Group, Invocation
from askwell.documents import read_text
from askwell.errors import AskwellError, ModelUnavailable
from askwell.wording import counted

if TYPE_CHECKING:
    from askwell.documents import AddReport

_PROMPT = "\0"  # No argument can hold it.

commands = Group("Documents and projects")
no_wait_flag = flag("--no-wait", help="return once the words can be searched, and leave annotation for later")


@commands.add("init", "Create a project, or change its settings.", missing="create")
@option("--stemmer", help="a Snowball stemmer such as english or porter, or none")
@option("--stopwords", help="english or none")
@flag("--annotate/--no-annotate", default=None, help="parse ahead, or never")
@option("--fields", type=Path, help="JSON naming numeric and date fields, and priors")
def init(
    cli: Invocation, *, stemmer: str | None, stopwords: str | None, annotate: bool | None, fields: Path | None
) -> None:
    declared = _read_json(fields) if fields else None
    cli.project.init(stemmer=stemmer, stopwords=stopwords, annotate=annotate, fields=declared)
    cli.show({"project": str(cli.path)}, f"{cli.path} is ready.")


@commands.add("add", "Add files and folders.", missing="create")
@no_wait_flag
@option("--password", bare=_PROMPT, metavar="[P]", help="for locked PDF and Office files; leave P out to be asked")
def add(cli: Invocation, paths: tuple[Place, ...], *, no_wait: bool, password: str | None) -> None:
    password = _ask_password() if password == _PROMPT else password
    passwords: dict[str, str] | None = dict.fromkeys(paths, password) if password else None
    _finish(cli, cli.project.add(paths, wait=False, passwords=passwords, progress=cli.progress), no_wait)


@commands.add("rescan", "Follow changes in the files and folders that were added.")
@no_wait_flag
def rescan(cli: Invocation, *, no_wait: bool) -> None:
    _finish(cli, cli.project.rescan(cli.progress), no_wait)


@commands.add("relocate", "Say where a folder or file that was added is now.")
@no_wait_flag
def relocate(cli: Invocation, old: Place, new: Place, *, no_wait: bool) -> None:
    _finish(cli, cli.project.relocate(old, new, cli.progress), no_wait)


@commands.add("annotate", "Finish the annotation that --no-wait left.")
def annotate(cli: Invocation) -> None:
    cli.project.annotate(cli.progress)
    status(cli)


@commands.add("remove", "Take documents out of the project. NAMES are records' ids, files or folders.")
@flag("--erase", help="also erase the judged answers, facts and findings that quote them")
def remove(cli: Invocation, names: tuple[Place, ...], *, erase: bool) -> None:
    removed = cli.project.remove(names, cli.progress)
    judged = cli.project.erase(names, cli.progress) if erase else cli.project.remnants(names)
    lines = [f"Removed {counted(removed, 'document')}."]
    if judged and erase:
        lines.append(f"Erased {judged}.")
    elif judged:
        command = shlex.join(["erase", *names[:1]]) + " ..." * bool(names[1:])
        lines.append(f"Kept {judged}, with the words that they quote. `{command}` wipes those too, backups included.")
    cli.show({"removed": removed, "erased" if erase else "kept": asdict(judged)}, "\n".join(lines))


@commands.add("erase", "Erase what you said that quotes removed documents. NAMES are as for `remove` (default: all).")
def erase(cli: Invocation, names: tuple[Place, ...] = ()) -> None:
    erased = cli.project.erase(names, cli.progress)
    cli.show({"erased": asdict(erased)}, f"Erased {erased}.")


@commands.add("files", "List each file with its state.")
def files(cli: Invocation) -> None:
    for file in cli.project.files():
        remarks = "; ".join(filter(None, (file.problem, file.note)))
        cli.show(asdict(file), f"{file.state:8}{file.path}{f': {remarks}' if remarks else ''}")


@commands.add("thread", "List the conversation that a mail belongs to, oldest first.")
def thread(cli: Invocation, name: Place) -> None:
    for message in cli.project.thread(cli.project.name_of(name)):
        date, sender = (message.fields.get(key, "") for key in ("date", "from"))
        record = {"document": message.name, "date": date or None, "from": sender, "title": message.title}
        cli.show(record, f"{date:10}  {sender}: {message.title} ({message.name})")


@commands.add("status", "Count the documents and labels.")
def status(cli: Invocation) -> None:
    counts = cli.project.status()
    text = f"{cli.path}: {counted(counts.documents, 'document')}, {counted(counts.labels, 'label')}."
    if counts.waiting:
        text += f"\n{counts.waiting:,} not yet annotated; `annotate` finishes them."
    if counts.problems:
        text += f"\n{counted(counts.problems, 'file')} could not be read in full; `files` says why."
    if counts.outdated:
        text += f"\n{outdated(counts.outdated)}"
    cli.show(asdict(counts), "\n".join([text, *map(_missing, counts.missing)]))


def _finish(cli: Invocation, report: "AddReport", no_wait: bool) -> None:
    counts = {name: getattr(report, name) for name in ("added", "replaced", "unchanged", "removed", "moved")}
    remarks = {"problems": report.problems, "skipped": report.skipped, "notes": report.notes}
    for heading, group in zip(("Could not read", "Skipped", "Note on"), remarks.values(), strict=True):
        for path, cause in group:
            cli.warn(f"{heading} {path}: {cause}")
    for folder in report.missing:
        cli.warn(_missing(folder))
    told = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number) or "no change"
    listed = {name: [remark._asdict() for remark in group] for name, group in remarks.items()}
    cli.show(counts | listed | {"missing": report.missing}, f"Documents: {told}.")
    try:
        if not no_wait:
            cli.project.annotate(cli.progress)
    except ModelUnavailable as error:
        cli.warn(f"The documents can be searched, but are not yet annotated. {error}")
    if report.problems:
        raise AskwellError(f"{counted(len({path for path, _ in report.problems}), 'file')} could not be read in full.")


def outdated(files: int) -> str:
    return f"An earlier version read {counted(files, 'file')}, and kept no tables. `rescan` reads them again."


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
