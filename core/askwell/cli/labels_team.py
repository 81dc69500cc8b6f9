"""`askwell labels ...`: working together."""

from dataclasses import asdict
from pathlib import Path

from askwell.cli.labels_editing import described
from askwell.cli.output import Arguments, Commands, add_command, show
from askwell.labels.evaluation.measures import figure
from askwell.labels.exchange.record import Record, to_json
from askwell.project import Project
from askwell.wording import counted


def register(group: Commands) -> None:
    parser = add_command(group, "person", _person, "show or set the name that your labels go under", missing="create")
    parser.add_argument("name", nargs="?")

    parser = add_command(group, "deal", _deal, "deal out batches to label without suggestions")
    parser.add_argument("people", nargs="+", metavar="person")
    parser.add_argument("--size", type=int, required=True, help="questions for each person")
    parser.add_argument("--overlap", type=float, default=0.2, help="the share that everyone gets (default 0.2)")
    parser.add_argument("--folder", type=Path, default=Path(), help="where the batch files go")
    parser.add_argument("--seed", type=int, default=0)

    add_command(group, "agreement", _agreement, "measure how far people agree")
    add_command(group, "differences", _differences, "list the questions on which people differ")
    parser = add_command(group, "settle", _settle, "let one person's label of a question stand")
    parser.add_argument("question")
    parser.add_argument("person")


def _person(project: Project, arguments: Arguments) -> None:
    journal = project.labels.journal
    if arguments.name is not None:
        journal.person = arguments.name
    show(arguments, {"person": journal.person}, journal.person)


def _deal(project: Project, given: Arguments) -> None:
    for person, path in project.team.deal(given.people, given.size, given.overlap, given.folder, given.seed).items():
        show(given, {"person": person, "file": str(path)}, f"{person}: {path}")


def _agreement(project: Project, arguments: Arguments) -> None:
    agreement, batches = project.team.agreement(), project.team.batches()
    lines = [f"{person}: {done:,} of {dealt:,} labelled" for person, (done, dealt) in batches.items()]
    lines += [
        f"{pair.first} and {pair.second}: {counted(pair.questions, 'question')}, same type {figure(pair.same_type)}, "
        f"kappa {figure(pair.kappa)}, span F1 {figure(pair.span_f1)}"
        for pair in agreement.pairs
    ]
    show(arguments, asdict(agreement) | {"batches": batches}, "\n".join([*lines, str(agreement)]))


def _differences(project: Project, arguments: Arguments) -> None:
    for difference in project.team.differences():
        question, labels = difference.question, difference.labels
        text = "".join(f"{one.person:16} {described(question, one.correction, one.state)}\n" for one in labels)
        show(arguments, {"question": question, "labels": [to_json(Record(question, one)) for one in labels]}, text)


def _settle(project: Project, arguments: Arguments) -> None:
    project.team.settle(arguments.question, arguments.person)
    show(arguments, {"question": arguments.question, "person": arguments.person}, f"Settled for {arguments.person}.")
