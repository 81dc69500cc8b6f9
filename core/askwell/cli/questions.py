"""`analyze`, and the `inspect` commands that look inside the question models."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from askwell.cli.output import (
    Arguments,
    Commands,
    Json,
    add_command,
    add_input,
    conversation,
    progress,
    run_lines,
    show,
)
from askwell.errors import AskwellError
from askwell.language.wordnet import wordnet
from askwell.project import Project
from askwell.questions.analysis import Analysis, Turn
from askwell.questions.answer_type.scheme import plain_name
from askwell.questions.followups import rewriting
from askwell.questions.ground_constants import DecisionTree

ALTERNATIVES = 5


def register(commands: Commands) -> None:
    parser = add_command(commands, "analyze", _analyze, "show how a question is read", missing="empty")
    add_input(parser, "question", "the question")
    parser.add_argument("--target", help="the topic that a follow-up is about")
    parser.add_argument(
        "--after",
        action="append",
        nargs=2,
        default=[],
        metavar=("QUESTION", "ANSWER"),
        help="an earlier turn; may repeat",
    )
    parser.add_argument(
        "--strategy",
        choices=rewriting.STRATEGIES,
        default=rewriting.DEFAULT_STRATEGY,
        help="how a follow-up is made to stand alone",
    )
    parser.add_argument("--sense", help="read the informer in this WordNet sense, such as bat.n.01")

    help = "look inside the question models"
    group = commands.add_parser("inspect", help=help, description=help).add_subparsers(metavar="WHAT", required=True)
    for name, handler, help in (
        ("accuracy", _accuracy, "the accuracy for each answer type"),
        ("confusions", _confusions, "which types are taken for which, with the questions"),
    ):
        parser = add_command(group, name, handler, help, missing="empty")
        parser.add_argument("file", nargs="?", type=Path, help="labels in any format (default: the project's)")
    parser = add_command(group, "weights", _weights, "the weights behind a question's type", missing="empty")
    parser.add_argument("question")
    parser.add_argument("--type", help="the type to explain (default: the one chosen)")
    parser.add_argument("--against", metavar="TYPE", help="a rival type (default: the average type)")
    add_command(group, "tree", _tree, "the decision tree behind ground constants", missing="empty")


def _analyze(project: Project, arguments: Arguments) -> None:
    if arguments.sense and arguments.sense not in wordnet():
        raise AskwellError(f"WordNet has no sense {arguments.sense}. `analyze --json` lists the informer's senses.")

    def answer(line: Json) -> tuple[Json, str]:
        target, history = conversation({"target": arguments.target} | line)
        history = history or [Turn(*turn) for turn in arguments.after]
        resolved = rewriting.resolve(line["question"], target, history, arguments.strategy)
        analysis = project.analyze(resolved)
        if arguments.sense:
            analysis = project.models.analyzer().analyze(resolved, replace(analysis.correction, sense=arguments.sense))
        return _analysis_json(analysis), "" if arguments.batch else _analysis_text(analysis)

    project.models.analyzer().warm_up(progress)
    run_lines(arguments, "question", answer)


def _analysis_json(analysis: Analysis) -> Json:
    """Offsets are into `resolved`."""
    return {
        "informer": asdict(analysis.informer),
        "answer_type": analysis.answer_type,
        "ground_constants": list(map(asdict, analysis.ground_constants)),
        "resolved": analysis.question,
        "informer_probability": round(analysis.informer_probability, 4),
        "types": [
            {"answer_type": code, "probability": round(chance, 4)}
            for code, chance in analysis.type_probabilities[:ALTERNATIVES]
        ],
        "focus": analysis.focus and asdict(analysis.focus),
        "lexical_type": analysis.lexical_type,
        "sense": analysis.sense,
        "senses": analysis.senses,
        "relation": analysis.relation and asdict(analysis.relation),
        "clues": list(map(asdict, analysis.clues)),
    }


def _analysis_text(analysis: Analysis) -> str:
    question, informer, relation = analysis.question, analysis.informer, analysis.relation
    likely = [
        pair for rank, pair in enumerate(analysis.type_probabilities[:ALTERNATIVES]) if not rank or pair[1] >= 0.01
    ]
    roles = (
        f"{role.name}: {'?' if role.asked else role.span.of(question)}" for role in (relation.roles if relation else ())
    )
    parts = {
        "Answer type": ", ".join(f"{code} ({plain_name(code)}) {chance:.0%}" for code, chance in likely),
        "Ground constants": ", ".join(span.of(question) for span in analysis.ground_constants),
        "Focus": analysis.focus and analysis.focus.of(question),
        "Lexical type": analysis.lexical_type,
        "Sense": analysis.sense and f"{analysis.sense}: {wordnet().gloss(analysis.sense)}",
        "Relation": relation and f"{relation.name}({', '.join(roles)})",
        "Decided by": "; ".join(f"{clue.feature} {clue.weight:+.1f}" for clue in analysis.clues[:5]),
    }
    marked = f"{question[: informer.start]}[{informer.of(question)}]{question[informer.end :]}"
    return "\n".join([marked, *(f"  {name:17}{value}" for name, value in parts.items() if value)])


def _accuracy(project: Project, arguments: Arguments) -> None:
    breakdown = project.breakdown(arguments.file, progress)
    heading = f"{breakdown}\n{'Type':20} Questions  Accuracy  Precision\n"
    for row in breakdown.types:
        precision = "-" if row.precision is None else f"{row.precision:.0%}"
        text = f"{heading}{row.answer_type:20} {row.questions:9,} {row.accuracy:9.0%} {precision:>10}"
        show(arguments, asdict(row) | {"accuracy": row.accuracy, "precision": row.precision}, text)
        heading = ""


def _confusions(project: Project, arguments: Arguments) -> None:
    breakdown = project.breakdown(arguments.file, progress)
    if not arguments.json:
        show(arguments, {}, str(breakdown))
    for cell in breakdown.confusions:
        lines = [f"{cell.count:,} × {cell.labelled} taken for {cell.predicted}", *cell.questions]
        show(arguments, asdict(cell), "\n    ".join(lines))


def _weights(project: Project, arguments: Arguments) -> None:
    analysis = project.analyze(arguments.question)
    answer_type = arguments.type or analysis.answer_type
    clues = project.models.analyzer().explain(analysis, answer_type, arguments.against)
    if not arguments.json:
        total = sum(clue.weight for clue in clues)
        show(
            arguments,
            {},
            f"{total:+6.2f}  {answer_type} against {arguments.against or 'the average type'}, in log-odds",
        )
    for clue in clues:
        show(arguments, asdict(clue), f"{clue.weight:+6.2f}  {clue.feature}")


def _tree(project: Project, arguments: Arguments) -> None:
    for values in _nodes(project.models.analyzer().weights.tree):
        text = f"{'    ' * values['depth']}{values['condition']}: {values['share']:.0%} of {values['words']:,} words"
        show(arguments, values, text)


def _nodes(tree: DecisionTree, node: int = 0, condition: str = "near the answer", depth: int = 0) -> Iterator[Json]:
    yield {"depth": depth, "condition": condition, "share": float(tree.share[node]), "words": int(tree.words[node])}
    for condition, child in tree.branches(node):
        yield from _nodes(tree, child, condition, depth + 1)
