"""analyze, and the inspect commands that look inside the question models."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from askwell.cli.arguments import LazyChoice, option
from askwell.cli.batches import batch_option, conversation, run_lines
from askwell.cli.commands import Group, Invocation
from askwell.cli.output import Json
from askwell.errors import AskwellError
from askwell.questions import Analysis, Turn, plain_name

if TYPE_CHECKING:
    from askwell.questions import DecisionTree

ALTERNATIVES = 5
STRATEGY = LazyChoice("questions:STRATEGIES")

commands = Group("Questions")


@commands.add("analyze", "Show how a question is read.", missing="empty", one_of=("question", "batch"))
@batch_option("question")
@option("--target", help="the topic that a follow-up is about")
@option("--after", nargs=2, multiple=True, metavar="QUESTION ANSWER", help="an earlier turn; may repeat")
@option("--strategy", type=STRATEGY, help="how a follow-up is made to stand alone")
@option("--sense", help="read the informer in this WordNet sense, such as bat.n.01")
def analyze(
    cli: Invocation,
    question: str = "",
    *,
    batch: Path | None,
    target: str | None,
    after: tuple[tuple[str, str], ...],
    strategy: str | None,
    sense: str | None,
) -> None:
    from askwell.language import describe_sense
    from askwell.questions import DEFAULT_STRATEGY, readings, resolve

    if sense and not describe_sense(sense):
        raise AskwellError(f"WordNet has no sense {sense}. `analyze --json` lists the informer's senses.")

    def respond(line: Json) -> tuple[Json, str]:
        topic, history = conversation(line, target)
        history = history or [Turn(*turn) for turn in after]
        if strategy in (None, DEFAULT_STRATEGY):
            resolved, possible = readings(line["question"], topic, history)
        else:
            resolved, possible = resolve(line["question"], topic, history, strategy), None
        analysis = cli.project.analyze(resolved)
        if sense:
            analysis = cli.project.models.analyzer().analyze(resolved, replace(analysis.correction, sense=sense))
        return _analysis_json(analysis) | {"possible": possible}, "" if batch else _analysis_text(analysis, possible)

    cli.project.models.analyzer().warm_up(cli.progress)
    run_lines(cli, "question", question, batch, respond)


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
        "form": analysis.form,
        "forms": [{"form": form, "probability": round(chance, 4)} for form, chance in analysis.form_probabilities],
        "asked": asdict(analysis.asked),
        "sides": list(map(asdict, analysis.sides)),
        "focus": analysis.focus and asdict(analysis.focus),
        "lexical_type": analysis.lexical_type,
        "sense": analysis.sense,
        "senses": analysis.senses,
        "relation": analysis.relation and asdict(analysis.relation),
        "clues": list(map(asdict, analysis.clues)),
    }


def _likely(ranked: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    return [pair for rank, pair in enumerate(ranked[:ALTERNATIVES]) if not rank or pair[1] >= 0.01]


def _analysis_text(analysis: Analysis, possible: str | None) -> str:
    from askwell.language import describe_sense

    question, informer, relation = analysis.question, analysis.informer, analysis.relation
    likely = _likely(analysis.type_probabilities)
    roles = (
        f"{role.name}: {'?' if role.asked else role.span.of(question)}" for role in (relation.roles if relation else ())
    )
    parts = {
        "Answer type": ", ".join(f"{code} ({plain_name(code)}) {chance:.0%}" for code, chance in likely),
        "Form": ", ".join(f"{form} {chance:.0%}" for form, chance in _likely(analysis.form_probabilities)),
        "Asked": analysis.asked.of(question) != question and analysis.asked.of(question),
        "Sides": "; ".join(side.of(question) for side in analysis.sides),
        "Could also mean": possible,
        "Ground constants": ", ".join(span.of(question) for span in analysis.ground_constants),
        "Focus": analysis.focus and analysis.focus.of(question),
        "Lexical type": analysis.lexical_type,
        "Sense": (described := describe_sense(analysis.sense or "")) and f"{analysis.sense}: {described[1]}",
        "Relation": relation and f"{relation.name}({', '.join(roles)})",
        "Decided by": "; ".join(f"{clue.feature} {clue.weight:+.1f}" for clue in analysis.clues[:5]),
    }
    marked = f"{question[: informer.start]}[{informer.of(question)}]{question[informer.end :]}"
    return "\n".join([marked, *(f"  {name:17}{value}" for name, value in parts.items() if value)])


inspect = commands.add_group("inspect", "Look inside the question models.")
_FILE = "FILE has labels in any format (default: the project's)."


@inspect.add("accuracy", f"The accuracy for each answer type. {_FILE}", missing="empty")
def accuracy(cli: Invocation, file: Path | None = None) -> None:
    breakdown = cli.project.breakdown(file, cli.progress)
    heading = f"{breakdown}\n{'Type':20} Questions  Accuracy  Precision\n"
    for row in breakdown.types:
        precision = "-" if row.precision is None else f"{row.precision:.0%}"
        text = f"{heading}{row.answer_type:20} {row.questions:9,} {row.accuracy:9.0%} {precision:>10}"
        cli.show(asdict(row) | {"accuracy": row.accuracy, "precision": row.precision}, text)
        heading = ""


@inspect.add("confusions", f"Which types are taken for which, with the questions. {_FILE}", missing="empty")
def confusions(cli: Invocation, file: Path | None = None) -> None:
    breakdown = cli.project.breakdown(file, cli.progress)
    cli.show(None, str(breakdown))
    for cell in breakdown.confusions:
        lines = [f"{cell.count:,} × {cell.labelled} taken for {cell.predicted}", *cell.questions]
        cli.show(asdict(cell), "\n    ".join(lines))


@inspect.add("weights", "The weights behind a question's type.", missing="empty")
@option("--type", "answer_type", help="the type to explain (default: the one chosen)")
@option("--against", metavar="TYPE", help="a rival type (default: the average type)")
def weights(cli: Invocation, question: str, *, answer_type: str | None, against: str | None) -> None:
    analysis = cli.project.analyze(question)
    answer_type = answer_type or analysis.answer_type
    clues = cli.project.models.analyzer().explain(analysis, answer_type, against)
    total = sum(clue.weight for clue in clues)
    cli.show(None, f"{total:+6.2f}  {answer_type} against {against or 'the average type'}, in log-odds")
    for clue in clues:
        cli.show(asdict(clue), f"{clue.weight:+6.2f}  {clue.feature}")


@inspect.add("tree", "The decision tree behind ground constants.", missing="empty")
def tree(cli: Invocation) -> None:
    for values in _nodes(cli.project.models.analyzer().weights.tree):
        text = f"{'    ' * values['depth']}{values['condition']}: {values['share']:.0%} of {values['words']:,} words"
        cli.show(values, text)


def _nodes(tree: "DecisionTree", node: int = 0, condition: str = "near the answer", depth: int = 0) -> Iterator[Json]:
    yield {"depth": depth, "condition": condition, "share": float(tree.share[node]), "words": int(tree.words[node])}
    for condition, child in tree.branches(node):
        yield from _nodes(tree, child, condition, depth + 1)
