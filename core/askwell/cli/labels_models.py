"""`train`, `evaluate`, and the `labels` commands for the test set and the model versions."""

from dataclasses import asdict
from pathlib import Path

from askwell.cli.output import Arguments, Commands, add_command, progress, show, warn
from askwell.labels.evaluation.evaluation import GROUPINGS
from askwell.labels.evaluation.measures import MEASURES, figure
from askwell.labels.exchange import model_sharing
from askwell.labels.training.versions import Version
from askwell.project import Project
from askwell.wording import counted


def register(commands: Commands, group: Commands) -> None:
    add_command(commands, "train", _train, "retrain the models on the labels", missing="create")

    parser = add_command(commands, "evaluate", _evaluate, "score the models on labelled questions", missing="empty")
    parser.add_argument("file", nargs="?", type=Path, help="labels in any format (default: the frozen test set)")
    parser.add_argument("--compare", action="store_true", help="also train and score each published method")
    parser.add_argument("--by", action="append", default=[], choices=GROUPINGS, help="break down; may repeat")
    parser.add_argument("--output", type=Path, metavar="FILE", help="save the table: LaTeX if .tex, or else CSV")

    parser = add_command(group, "freeze", _freeze, "freeze a random test set, to be labelled without suggestions")
    parser.add_argument("size", type=int)
    parser.add_argument("--seed", type=int, default=0)

    versions = add_command(group, "versions", _versions, "list, restore or move the model versions").add_subparsers()
    add_command(versions, "curve", _curve, "score every version on the labels that are set aside")
    add_command(versions, "restore", _restore, "put a version back in use").add_argument("version", type=int)
    add_command(versions, "export", _export, "write the models in use, with the scheme").add_argument("file", type=Path)
    parser = add_command(
        versions, "import", _import, "use another project's models, and build on them", missing="create"
    )
    parser.add_argument("file", type=Path)


def _show_version(project: Project, arguments: Arguments, version: Version) -> None:
    in_use = version.id == project.models.versions.in_use
    show(arguments, asdict(version) | {"in_use": in_use}, f"{version}{' (in use)' * in_use}")


def _train(project: Project, arguments: Arguments) -> None:
    before = project.models.versions.in_use
    version = project.train(progress)
    if version.id == before:
        warn("There is nothing new to learn.")
    _show_version(project, arguments, version)


def _evaluate(project: Project, arguments: Arguments) -> None:
    results = project.evaluation.run(arguments.file, compare=arguments.compare, by=arguments.by, progress=progress)
    if arguments.output:
        project.evaluation.save(results, arguments.output)
    for problem in results.problems:
        warn(problem)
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
        show(arguments, values | {name: e.value for name, e in score.measures.items()} | {"intervals": intervals}, line)


def _freeze(project: Project, arguments: Arguments) -> None:
    project.evaluation.freeze(arguments.size, arguments.seed)
    labelled, frozen = project.evaluation.frozen()
    show(
        arguments,
        {"frozen": frozen, "labelled": labelled},
        f"The test set has {frozen:,} questions; {labelled:,} have a label.",
    )


def _versions(project: Project, arguments: Arguments) -> None:
    for version in project.models.versions.all():
        _show_version(project, arguments, version)


def _curve(project: Project, arguments: Arguments) -> None:
    points = project.models.curve(progress)
    if not points:
        warn("No question that was set aside has a label yet.")
    for point in points:
        scores = f"types {figure(point.type_accuracy)}, spans {figure(point.span_accuracy)}"
        show(arguments, asdict(point), f"Version {point.version}: {counted(point.labels, 'label')}, {scores}")


def _restore(project: Project, arguments: Arguments) -> None:
    project.models.versions.restore(arguments.version)
    _show_version(project, arguments, project.models.versions.get(arguments.version))


def _export(project: Project, arguments: Arguments) -> None:
    model_sharing.export_models(project.models, arguments.file)
    show(arguments, {"file": str(arguments.file)}, f"Wrote {arguments.file}.")


def _import(project: Project, arguments: Arguments) -> None:
    _show_version(project, arguments, model_sharing.import_models(project.models, arguments.file))
