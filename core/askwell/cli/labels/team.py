"""`askwell labels ...`: working together."""

from dataclasses import asdict
from pathlib import Path

import click

from askwell.cli.arguments import option
from askwell.cli.commands import Group, Invocation
from askwell.cli.labels.editing import described
from askwell.wording import counted

commands = Group("Working together")


@commands.add("person", "Show or set the name that your labels go under.", missing="create")
def person(cli: Invocation, name: str | None = None) -> None:
    journal = cli.project.journal
    if name is not None:
        journal.person = name
    cli.show({"person": journal.person}, journal.person)


@commands.add("deal", "Deal out batches to label without suggestions.")
@option("--size", type=int, required=True, help="questions for each person")
@option("--overlap", type=float, default=0.2, help="the share that everyone gets (default 0.2)")
@option("--folder", type=Path, default=".", metavar="FOLDER", help="where the batch files go")
@option("--seed", type=click.INT, default=0)
def deal(cli: Invocation, people: tuple[str, ...], *, size: int, overlap: float, folder: Path, seed: int) -> None:
    for person, path in cli.project.team.deal(people, size, overlap, folder, seed).items():
        cli.show({"person": person, "file": str(path)}, f"{person}: {path}")


@commands.add("agreement", "Measure how far people agree.")
def agreement(cli: Invocation) -> None:
    from askwell.labels import figure

    agreement, batches = cli.project.team.agreement(), cli.project.team.batches()
    lines = [f"{person}: {done:,} of {dealt:,} labelled" for person, (done, dealt) in batches.items()]
    lines += [
        f"{pair.first} and {pair.second}: {counted(pair.questions, 'question')}, same type {figure(pair.same_type)}, "
        f"kappa {figure(pair.kappa)}, span F1 {figure(pair.span_f1)}"
        for pair in agreement.pairs
    ]
    cli.show(asdict(agreement) | {"batches": batches}, "\n".join([*lines, str(agreement)]))


@commands.add("differences", "List the questions on which people differ.")
def differences(cli: Invocation) -> None:
    from askwell.labels import Record, to_json

    for difference in cli.project.team.differences():
        question, labels = difference.question, difference.labels
        text = "".join(f"{one.person:16} {described(question, one.correction, one.state)}\n" for one in labels)
        cli.show({"question": question, "labels": [to_json(Record(question, one)) for one in labels]}, text)


@commands.add("settle", "Let one person's label of a question stand.")
def settle(cli: Invocation, question: str, person: str) -> None:
    cli.project.team.settle(question, person)
    cli.show({"question": question, "person": person}, f"Settled for {person}.")
