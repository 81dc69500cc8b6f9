"""`askwell labels ...`: finding, making and undoing labels."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Literal

import click

from askwell.cli.arguments import LazyChoice, flag, option
from askwell.cli.commands import Group, Invocation
from askwell.cli.labels.filters import filter_options
from askwell.errors import AskwellError
from askwell.questions import Correction
from askwell.wording import counted, one_line

if TYPE_CHECKING:
    from askwell.labels import Label, LabelFilter, State

STATE = LazyChoice("labels:STATES")
_CHANGES = ("to_type", "to_state", "clear", "remove")

commands = Group("Labelling")


def described(question: str, said: Correction, state: str = "labelled") -> str:
    """The answer type or the state, then the question with its informer span in brackets, then any form."""
    if span := said.informer:
        question = f"{question[: span.start]}[{span.of(question)}]{question[span.end :]}"
    form = f"  ({said.form})" if said.form else ""
    return f"{(said.answer_type or '-') if state == 'labelled' else f'({state})':16} {one_line(question)}{form}"


def _show_label(cli: Invocation, question: str, label: "Label | None") -> None:
    from askwell.labels import Record, to_json

    said, state = (label.correction, label.state) if label else (Correction(), "unlabelled")
    comment = f"  # {label.comment}" if label and label.comment else ""
    cli.show(to_json(Record(question, label)), described(question, said, state) + comment)


@commands.add("list", "List questions with their labels.")
@filter_options
def list_labels(cli: Invocation, *, filter: "LabelFilter") -> None:
    for entry in cli.project.table.find(filter):
        _show_label(cli, entry.question, entry.label)


@commands.add("next", "Show the questions to label next, and why.")
@option("--queue", type=LazyChoice("labels:MODES"), help="default: learn")
@option("--count", type=int, default=10, show_default=True)
def next_questions(cli: Invocation, *, queue: str | None, count: int) -> None:
    from askwell.labels import MOST_CANDIDATES, NOTHING, Record, suggestion, to_json

    cli.project.queue.sample = MOST_CANDIDATES // 4
    for task in cli.project.queue.next(queue or "learn", count, progress=cli.progress):
        predicted = None if task.blind else suggestion(task.suggested)
        values = to_json(Record(task.question, task.label, predicted=predicted)) | {"reason": task.reason}
        shown = task.label.correction if task.label and task.label.correction != NOTHING else predicted or NOTHING
        cli.show(values, f"{described(task.question, shown)}\n{'':16} {task.reason}")


@commands.add("set", "Label a question; parts not given stay as they are.", missing="create")
@option("--type", help="an answer type, such as LOC:city")
@option("--form", type=LazyChoice("questions:FORMS"), help="the form that the answer should take")
@option("--informer", metavar="WORDS", help="the span's words, or its offsets as START:END")
@option("--constants", several=True, bare="", metavar="[WORD]...", help="all the ground constants")
@option("--sense", help="the informer's WordNet sense")
@option("--state", type=STATE)
@option("--comment")
@flag("--accept", help="take the models' span, type and form where none is given")
@flag("--settle", help="as the last word on a difference or a review")
def set_label(
    cli: Invocation,
    question: str = "",
    *,
    type: str | None,
    form: str | None,
    informer: str | None,
    constants: tuple[str, ...] | None,
    sense: str | None,
    state: "State | None",
    comment: str | None,
    accept: bool,
    settle: bool,
) -> None:
    from askwell.labels import find_words

    if not question and constants:  # `--constants` takes every word that follows it, and so took the question.
        question, constants = constants[-1], constants[:-1]
    if not question:
        raise click.UsageError("Missing argument 'QUESTION'.", click.get_current_context())
    said = Correction(
        None if informer is None else find_words(question, informer),
        type and cli.project.labels.scheme.get(type).code,
        None if constants is None else tuple(sorted(find_words(question, word) for word in constants)),
        sense,
        form,
    )
    _show_label(cli, question, cli.project.queue.amend(question, said, state, comment, accept=accept, settle=settle))


@commands.add("judge", "Mark an answer to a question right or wrong.")
@option("--document", help="where the answer stands, if Askwell does not give it")
def judge(
    cli: Invocation, question: str, answer: str, verdict: Literal["right", "wrong", "withdraw"], *, document: str | None
) -> None:
    labels = cli.project.labels
    if verdict == "withdraw":
        if answer not in [judged.text for judged in labels.verdicts(question)]:
            raise AskwellError(f"“{answer}” has not been judged for that question.")
        labels.withdraw(question, answer)
    else:
        labels.judge(question, cli.project.verdict_on(question, answer, verdict == "right", document, cli.progress))
    cli.show({"question": question, "answer": answer, "verdict": verdict}, f"Done: {labels.journal.next_steps()[0]}.")


@commands.add("change", "Change all the questions that match a filter, as one step.", one_of=_CHANGES)
@option("--to-type", metavar="TYPE")
@option("--to-state", type=STATE)
@flag("--clear", help="remove their labels")
@flag("--remove", help="remove the questions themselves")
@flag("--all", help="needed when there is no filter")
@filter_options
def change(
    cli: Invocation,
    *,
    to_type: str | None,
    to_state: "State | None",
    clear: bool,
    remove: bool,
    all: bool,
    filter: "LabelFilter",
) -> None:
    from askwell.labels import EVERYTHING

    table = cli.project.table
    if filter == EVERYTHING and not all:
        raise AskwellError("Choose the questions with a filter, or say --all.")
    ids = table.ids(filter)
    if clear or remove:
        changed = table.clear(ids) if clear else table.remove(ids)
    else:
        changed = table.relabel(ids, to_type, to_state or "labelled")
    cli.show({"changed": changed}, f"Changed {counted(changed, 'question')}.")


@commands.add("undo", "Take back the last change.")
def undo(cli: Invocation) -> None:
    step = cli.project.labels.undo()
    cli.show({"step": step}, f"Undone: {step}" if step else "Nothing to undo.")


@commands.add("redo", "Make an undone change again.")
def redo(cli: Invocation) -> None:
    step = cli.project.labels.redo()
    cli.show({"step": step}, f"Redone: {step}" if step else "Nothing to redo.")


@commands.add("log", "List the latest changes.")
@option("--count", type=int, default=20, show_default=True)
def log(cli: Invocation, *, count: int) -> None:
    for step in cli.project.journal.steps(count):
        cli.show(asdict(step), f"{step.at[:19]}  {step.person}  {step.name}{' (undone)' * step.undone}")


@commands.add("asked", "Search or clear the Ask history.", one_of=("text", "clear", None))
@flag("--clear", help="forget all of it, for good")
def asked(cli: Invocation, text: str = "", *, clear: bool) -> None:
    if clear:
        cleared = cli.project.labels.clear_history()
        cli.show({"cleared": cleared}, f"Cleared {counted(cleared, 'question')} from the history.")
    for asked in cli.project.labels.history(text):
        cli.show(asdict(asked), f"{asked.at[:19]}  {asked.question}  {asked.answer or '(no answer)'}")
