"""train, evaluate, and the `labels` commands for the test set and the model versions."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from askwell.cli.arguments import LazyChoice, flag, option
from askwell.cli.commands import Group, Invocation
from askwell.wording import counted

if TYPE_CHECKING:
    from askwell.labels import Version

_FILE = "FILE has labels in any format (default: the frozen test set)."

top_level = Group("Labels")
commands = Group("Models")
versions = commands.add_group("versions", "List, restore or move the model versions.")


def _show_version(cli: Invocation, version: "Version") -> None:
    in_use = version.id == cli.project.models.versions.in_use
    cli.show(asdict(version) | {"in_use": in_use}, f"{version}{' (in use)' * in_use}")


@top_level.add("train", "Retrain the models on the labels.", missing="create")
def train(cli: Invocation) -> None:
    before = cli.project.models.versions.in_use
    version = cli.project.train(cli.progress)
    if version.id == before:
        cli.warn("There is nothing new to learn.")
    _show_version(cli, version)


@top_level.add("evaluate", f"Score the models on labelled questions. {_FILE}", missing="empty")
@flag("--compare", help="also train and score each published method")
@option("--by", type=LazyChoice("labels:GROUPINGS"), multiple=True, help="break down; may repeat")
@option("--output", type=Path, help="save the table: LaTeX if .tex, or else CSV")
def evaluate(
    cli: Invocation, file: Path | None = None, *, compare: bool, by: tuple[str, ...], output: Path | None
) -> None:
    from askwell.labels import MEASURES

    results = cli.project.evaluation.run(file, compare=compare, by=by, progress=cli.progress)
    if output:
        cli.project.evaluation.save(results, output)
    for problem in results.problems:
        cli.warn(problem)
    table = [["Method", "Questions", "n", *MEASURES.values()]]
    table += [
        [s.method, s.group, str(s.questions), *(str(s.measures.get(m, "-")) for m in MEASURES)] for s in results.scores
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    heading, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    lines[0] = f"{results}\n{heading}\n{lines[0]}"
    for score, line in zip(results.scores, lines, strict=True):
        values = {"method": score.method, "group": score.group, "questions": score.questions, "seen": results.seen}
        intervals = {name: [estimate.low, estimate.high] for name, estimate in score.measures.items()}
        cli.show(values | {name: e.value for name, e in score.measures.items()} | {"intervals": intervals}, line)


@commands.add("freeze", "Freeze a random test set, to be labelled without suggestions.")
@option("--seed", type=click.INT, default=0)
def freeze(cli: Invocation, size: int, *, seed: int) -> None:
    cli.project.evaluation.freeze(size, seed)
    labelled, frozen = cli.project.evaluation.frozen()
    text = f"The test set has {frozen:,} questions; {labelled:,} have a label."
    cli.show({"frozen": frozen, "labelled": labelled}, text)


@versions.handled_by
def list_versions(cli: Invocation) -> None:
    for version in cli.project.models.versions.all():
        _show_version(cli, version)


@versions.add("curve", "Score every version on the labels that are set aside.")
def curve(cli: Invocation) -> None:
    from askwell.labels import figure

    points = cli.project.models.curve(cli.progress)
    if not points:
        cli.warn("No question that was set aside has a label yet.")
    for point in points:
        scores = f"types {figure(point.type_accuracy)}, spans {figure(point.span_accuracy)}"
        cli.show(asdict(point), f"Version {point.version}: {counted(point.labels, 'label')}, {scores}")


@versions.add("restore", "Put a version back in use.")
def restore(cli: Invocation, version: int) -> None:
    cli.project.models.versions.restore(version)
    _show_version(cli, cli.project.models.versions.get(version))


@versions.add("export", "Write the models in use, with the scheme.")
def export_version(cli: Invocation, file: Path) -> None:
    from askwell.labels import export_models

    export_models(cli.project.models, file)
    cli.show({"file": str(file)}, f"Wrote {file}.")


@versions.add("import", "Use another project's models, and build on them.", missing="create")
def import_version(cli: Invocation, file: Path) -> None:
    from askwell.labels import import_models

    _show_version(cli, import_models(cli.project.models, file))
