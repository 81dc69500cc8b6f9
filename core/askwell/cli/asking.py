"""ask, looks-for and models."""

from dataclasses import asdict
from pathlib import Path

import click

from askwell.answers import Answer, Answers, Evidence, SubQuestion
from askwell.cli.arguments import Place, flag, full_paths_flag, option
from askwell.cli.batches import batch_option, conversation, run_lines
from askwell.cli.commands import Group, Invocation
from askwell.cli.output import Json
from askwell.cli.queries import computation_json, grid_lines
from askwell.errors import AskwellError
from askwell.language import MODELS, fetch_all, is_fetched, models_folder
from askwell.wording import one_line

NO_ANSWER = "No answer found in your documents."

commands = Group("Asking")


@commands.add("ask", "Answer a question from the documents.", one_of=("question", "batch"))
@batch_option("question")
@flag("--no-reader", help="faster: no reranker and no reader")
@option("--within", type=Place, multiple=True, metavar="NAME", help="only this document, file or folder; may repeat")
@option("--target", help="the topic that a follow-up is about")
@flag("--why", help="show what each stage made of each answer")
@flag("--cite", help="print only the first answer, with its citation")
@flag("--each", help="ask each document on its own")
@option("--output", type=Path, help="with --each, write the table as CSV")
@full_paths_flag
def ask(
    cli: Invocation,
    question: str = "",
    *,
    batch: Path | None,
    no_reader: bool,
    within: tuple[str, ...],
    target: str | None,
    why: bool,
    cite: bool,
    each: bool,
    output: Path | None,
    full_paths: bool,
) -> None:
    project, reader = cli.project, not no_reader

    def respond(line: Json) -> tuple[Json, str]:
        places = _places(line.get("within")) or within or None
        asked = line["question"], *conversation(line, target)
        found = project.ask(*asked, within=places, reader=reader, progress=cli.progress)
        if batch is None:
            project.labels.asked(found.analysis.question, found.best)
        citation = found.best.citation if cite and found.best else NO_ANSWER
        return _answers_json(found, why), citation if cite else _answers_text(found, why)

    if each and not batch:
        rows = project.ask_each(question, within or None, reader=reader, progress=cli.progress)
        if output:
            project.export_table(rows, output, full_paths=full_paths)
        for name, answer in rows:
            text = f"{name}\t{one_line(answer.text)}\t{answer.confidence:.0%}" if answer else name
            cli.show({"document": name, "answer": answer and _answer_json(answer, why)}, text)
    elif each or output:
        raise click.UsageError("--output goes with --each, and --each with one question.")
    else:
        if batch:  # So that each line's time is its own. One question loads only the models that it comes to need.
            project.warm_up(cli.progress, reader=reader)
        run_lines(cli, "question", question, batch, respond)


@commands.add("looks-for", 'Show what the type match has learned. WORDS begin a question: "how far".', missing="empty")
@flag("--reverse", help="take an answer's word, and show the questions it suits")
def looks_for(cli: Invocation, words: str, *, reverse: bool) -> None:
    for feature, weight in (cli.project.looked_for_by if reverse else cli.project.looks_for)(words):
        cli.show({"feature": feature, "weight": round(weight, 3)}, f"{weight:+.2f}  {feature}")


models = commands.add_group("models", "Download or list the pretrained models.")


@models.add("fetch", "Download every model, to work offline.", missing="empty")
def fetch_models(cli: Invocation) -> None:
    fetch_all(progress=cli.progress)
    list_models(cli)


@models.add("list", "Say which models are here, and where.", missing="empty")
def list_models(cli: Invocation) -> None:
    for name, model in MODELS.items():
        folder, fetched = models_folder() / model.folder, is_fetched(name)
        state = str(folder) if fetched else f"not downloaded ({model.megabytes} MB)"
        cli.show({"model": name, "fetched": fetched, "folder": str(folder)}, f"{model.title:18}{state}")


def _places(given: object) -> list[str]:
    places = [given] if isinstance(given, str) else given or []
    if not (isinstance(places, list) and all(isinstance(place, str) for place in places)):
        raise AskwellError('"within" must be the name of a document, file or folder, or a list of them.')
    return places


def _answers_json(found: Answers, why: bool) -> Json:
    values: Json = {
        "answers": [_answer_json(answer, why) for answer in found.answers],
        "answered": found.answered,
        "resolved": found.analysis.question,
        "answer_type": found.analysis.answer_type,
        "form": found.form,
    }
    extras = {
        "explanation": found.explanation,
        "items": [_answer_json(item, False) for item in found.items],
        "steps": list(map(_step_json, found.steps)),
        "superseded": [_answer_json(answer, False) for answer in found.superseded],
        "within": found.within,
        "unmatched": found.unmatched,
        "nearest": [] if found.answered else list(map(_evidence_json, found.nearest)),
        "outdated": list(map(asdict, found.outdated)),
        "table": found.computation and computation_json(found.computation),
        "stages": dict(found.stages) if why else {},
    }
    return values | {key: value for key, value in extras.items() if value}


def _step_json(step: SubQuestion) -> Json:
    evidence = list(map(_evidence_json, step.answer.evidence[:1])) if step.answer else []
    return {"question": step.question, "answer": step.answer and step.answer.text, "evidence": evidence}


def _answer_json(answer: Answer, why: bool) -> Json:
    return {
        "text": answer.text,
        "confidence": round(answer.confidence, 4),
        "evidence": list(map(_evidence_json, answer.evidence)),
        "variants": answer.variants,
        "variant_evidence": list(map(_evidence_json, answer.variant_evidence)),
        "conflicts": answer.conflicts,
        "verdict": answer.verdict,
        "origin": answer.origin,
        "basis": answer.basis or None,
        "conditions": answer.conditions,
    } | ({"why": list(map(asdict, answer.why))} if why else {})


def _evidence_json(evidence: Evidence) -> Json:
    keys = ("document", "start", "end", "title", "path", "page", "date", "quotation", "headers")
    return {key: getattr(evidence, key) for key in keys}


def _answers_text(found: Answers, why: bool) -> str:
    lines = [f"In {' and '.join(found.within)}:"] if found.within else []
    lines += [f"Out of date: {one}" for one in found.outdated]
    if found.form == "comparison":
        sides = ((step.question, step.answer.evidence) for step in found.steps if step.answer)
        return "\n".join([*lines, *(f"{side}:\n{_quoted(one)}" for side, evidence in sides for one in evidence[:1])])
    lines += [f"{step.question} -> {step.answer.text if step.answer else 'no answer'}" for step in found.steps]
    if found.computation and not found.answered:
        doubt = found.computation.problem or found.lack or "The query is in doubt."
        likeliest = f"   Likeliest query: {found.computation.query}"
        return "\n".join([*lines, f"{NO_ANSWER} {doubt}", likeliest, *grid_lines(found.computation)])
    if not found.answered:
        lines += [
            " ".join(filter(None, [NO_ANSWER, found.lack])),
            *(["The nearest passages:"] if found.nearest else []),
        ]
        return "\n".join(lines + [_quoted(evidence) for evidence in found.nearest])
    lines += [f"- {one_line(item.text)}" for item in found.items]
    for rank, answer in enumerate(found.answers, 1):
        if rank == 1 and found.form == "passage":
            lines.append(f"This passage probably answers it ({answer.confidence:.0%}):")
        elif rank == 1 or answer.conflicts or (answer.confidence >= 0.02 and found.form == "fact") or why:
            conflict = "; sources differ" if answer.conflicts else ""
            lines.append(f"{rank}. {one_line(answer.text)} ({answer.confidence:.0%}{conflict})")
        else:
            continue
        lines += [f"   {answer.provenance}"] if answer.provenance else []
        lines += [f"   Condition: {condition}" for condition in answer.conditions]
        if answer.computation and len(answer.computation.cells) > 1:
            lines += grid_lines(answer.computation)
        else:
            lines += map(_quoted, answer.evidence[:1])
        lines += [f"   {part.weight:+5.1f} {part.stage}: {part.detail}" for part in answer.why if why]
        for older in found.superseded if rank == 1 else ():
            lines += [f"Earlier: {one_line(older.text)}", *map(_quoted, older.evidence[:1])]
    return "\n".join(lines + [f"{stage}: {result}" for stage, result in found.stages if why])


def _quoted(evidence: Evidence) -> str:
    under = f"Under {' · '.join(evidence.headers)}; " if evidence.headers else ""
    return f"   “{evidence.shown}”\n   {under}{evidence.source}"
