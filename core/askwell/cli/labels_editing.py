"""`askwell labels ...`: finding, making and undoing labels."""

import argparse
from dataclasses import asdict, replace

from askwell.answers.model import Verdict
from askwell.cli.output import Arguments, Commands, add_command, progress, show
from askwell.errors import AskwellError
from askwell.labels.active.queue import MODES, MOST_CANDIDATES
from askwell.labels.exchange.record import Record, to_json
from askwell.labels.model import NOTHING, STATES, Label, find_words, over, suggestion
from askwell.labels.storage.table import EVERYTHING, UNLABELLED, LabelFilter
from askwell.project import Project
from askwell.questions.analysis import Correction
from askwell.wording import counted


def register(group: Commands) -> None:
    parser = add_command(group, "list", _list, "list questions with their labels")
    add_filter(parser)

    parser = add_command(group, "next", _next, "show the questions to label next, and why")
    parser.add_argument("--queue", choices=MODES, default="learn")
    parser.add_argument("--count", type=int, default=10)

    parser = add_command(group, "set", _set, "label a question; parts not given stay as they are", missing="create")
    parser.add_argument("question")
    parser.add_argument("--type", help="an answer type, such as LOC:city")
    parser.add_argument("--informer", metavar="WORDS", help="the span's words, or its offsets as START:END")
    parser.add_argument("--constants", nargs="*", metavar="WORD", help="all the ground constants")
    parser.add_argument("--sense", help="the informer's WordNet sense")
    parser.add_argument("--state", choices=STATES)
    parser.add_argument("--comment")
    parser.add_argument("--accept", action="store_true", help="take the models' span and type where none is given")
    parser.add_argument("--settle", action="store_true", help="as the last word on a difference or a review")

    parser = add_command(group, "judge", _judge, "mark an answer to a question right or wrong")
    parser.add_argument("question")
    parser.add_argument("answer")
    parser.add_argument("verdict", choices=["right", "wrong", "withdraw"])
    parser.add_argument("--document", help="where the answer stands, if Askwell does not give it")

    parser = add_command(group, "change", _change, "change all the questions that match a filter, as one step")
    add_filter(parser)
    parser.add_argument("--all", action="store_true", help="needed when there is no filter")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--to-type", metavar="TYPE")
    action.add_argument("--to-state", choices=STATES)
    action.add_argument("--clear", action="store_true", help="remove their labels")
    action.add_argument("--remove", action="store_true", help="remove the questions themselves")

    add_command(group, "undo", _undo, "take back the last change").set_defaults(verb="undo")
    add_command(group, "redo", _undo, "make an undone change again").set_defaults(verb="redo")
    add_command(group, "log", _log, "list the latest changes").add_argument("--count", type=int, default=20)
    choice = add_command(group, "asked", _asked, "search or clear the Ask history").add_mutually_exclusive_group()
    choice.add_argument("text", nargs="?", default="")
    choice.add_argument("--clear", action="store_true", help="forget all of it, for good")


def add_filter(parser: argparse.ArgumentParser) -> None:
    filters = parser.add_argument_group("filters")
    filters.add_argument("--search", default="", metavar="TEXT", help="in the question or the comment")
    filters.add_argument("--type", action="append", default=[], help="a type, or a class such as LOC; may repeat")
    filters.add_argument("--state", action="append", default=[], choices=[*STATES, UNLABELLED], help="may repeat")
    filters.add_argument("--person", default="", help="that person's labels")
    filters.add_argument("--share", choices=["train", "check", "test"], help="training, set aside or frozen")
    filters.add_argument("--overruled", action="store_true", help="labels that changed what was suggested")
    filters.add_argument("--disagree", action="store_true", help="labels that the models in use disagree with")


def filter_of(project: Project, given: Arguments) -> LabelFilter:
    among = project.models.disagreements(progress) if given.disagree else None
    return LabelFilter(given.search, (*given.type,), (*given.state,), given.person, given.share, given.overruled, among)


def described(question: str, said: Correction, state: str = "labelled") -> str:
    if span := said.informer:
        question = f"{question[: span.start]}[{span.of(question)}]{question[span.end :]}"
    return f"{(said.answer_type or '-') if state == 'labelled' else f'({state})':16} {' '.join(question.split())}"


def _show_label(arguments: Arguments, question: str, label: Label | None) -> None:
    text = described(question, label.correction, label.state) if label else described(question, NOTHING, UNLABELLED)
    show(
        arguments, to_json(Record(question, label)), text + (f"  # {label.comment}" if label and label.comment else "")
    )


def _list(project: Project, arguments: Arguments) -> None:
    for entry in project.table.find(filter_of(project, arguments)):
        _show_label(arguments, entry.question, entry.label)


def _next(project: Project, arguments: Arguments) -> None:
    project.queue.sample = MOST_CANDIDATES // 4
    for task in project.queue.next(arguments.queue, max(arguments.count, 0), progress=progress):
        predicted = None if task.blind else suggestion(task.suggested)
        values = to_json(Record(task.question, task.label, predicted=predicted)) | {"reason": task.reason}
        shown = task.label.correction if task.label and task.label.correction != NOTHING else predicted or NOTHING
        show(arguments, values, f"{described(task.question, shown)}\n{'':16} {task.reason}")


def _set(project: Project, given: Arguments) -> None:
    question, labels = given.question, project.labels
    label = labels.get(question) or Label()
    said = Correction(
        None if given.informer is None else find_words(question, given.informer),
        given.type and labels.scheme.get(given.type).code,
        None if given.constants is None else tuple(sorted(find_words(question, word) for word in given.constants)),
        given.sense,
    )
    said = over(said, label.correction)
    if given.accept:
        task = project.queue.task(question)
        if task.blind:
            raise AskwellError("That question is to be labelled without suggestions. Give its --type and --informer.")
        label = replace(label, suggested=suggestion(task.suggested))
        said = over(said, Correction(task.suggested.informer, task.suggested.answer_type or None))
    if said == NOTHING and given.state in (None, "labelled") and not given.comment:
        raise AskwellError("Say something about the question: --type, --informer, --constants, --state or --comment.")
    state = given.state or (label.state if said == label.correction and label.at else "labelled")
    comment = label.comment if given.comment is None else given.comment
    labels.save(question, replace(label, correction=said, state=state, comment=comment), settles=given.settle)
    _show_label(given, question, labels.get(question))


def _judge(project: Project, given: Arguments) -> None:
    question, text, right = given.question, given.answer, given.verdict == "right"
    if given.verdict == "withdraw":
        if text not in [verdict.text for verdict in project.labels.verdicts(question)]:
            raise AskwellError(f"“{text}” has not been judged for that question.")
        project.labels.withdraw(question, text)
    elif given.document:
        start = project.document(given.document).text.find(text) if text.strip() else -1
        if start < 0:
            raise AskwellError(f"“{text}” is not in {given.document}.")
        project.labels.judge(question, Verdict(text, right, given.document, start, start + len(text)))
    else:
        answers = project.ask(question, progress=progress).answers
        answer = next((one for one in answers if text.casefold() in map(str.casefold, [one.text, *one.variants])), None)
        if answer is None:
            raise AskwellError(f"Askwell does not give “{text}”. Say where it stands with --document.")
        project.labels.judge(question, Verdict.on(answer, right))
    step = project.labels.journal.next_steps()[0]
    show(given, {"question": question, "answer": text, "verdict": given.verdict}, f"Done: {step}.")


def _change(project: Project, arguments: Arguments) -> None:
    filter, table = filter_of(project, arguments), project.table
    if filter == EVERYTHING and not arguments.all:
        raise AskwellError("Choose the questions with a filter, or say --all.")
    ids = table.ids(filter)
    if arguments.clear or arguments.remove:
        changed = table.clear(ids) if arguments.clear else table.remove(ids)
    else:
        changed = table.relabel(ids, arguments.to_type, arguments.to_state or "labelled")
    show(arguments, {"changed": changed}, f"Changed {counted(changed, 'question')}.")


def _undo(project: Project, arguments: Arguments) -> None:
    step = project.labels.undo() if arguments.verb == "undo" else project.labels.redo()
    show(arguments, {"step": step}, f"{arguments.verb.title()}ne: {step}" if step else f"Nothing to {arguments.verb}.")


def _log(project: Project, arguments: Arguments) -> None:
    for step in project.labels.journal.steps(arguments.count):
        show(arguments, asdict(step), f"{step.at[:19]}  {step.person}  {step.name}{' (undone)' * step.undone}")


def _asked(project: Project, arguments: Arguments) -> None:
    if arguments.clear:
        cleared = project.labels.clear_history()
        show(arguments, {"cleared": cleared}, f"Cleared {counted(cleared, 'question')} from the history.")
    for asked in project.labels.history(arguments.text):
        show(arguments, asdict(asked), f"{asked.at[:19]}  {asked.question}  {asked.answer or '(no answer)'}")
