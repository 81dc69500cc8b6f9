"""ask and looks-for."""

from dataclasses import asdict
from pathlib import Path

from askwell.answers.model import Answer, Answers, Evidence
from askwell.cli.arguments import add_full_paths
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
from askwell.project import Project

NO_ANSWER = "No answer found in your documents."


def register(commands: Commands) -> None:
    parser = add_command(commands, "ask", ask, "answer a question from the documents")
    add_input(parser, "question", "the question")
    parser.add_argument("--no-reader", dest="reader", action="store_false", help="faster: no reranker and no reader")
    parser.add_argument("--within", action="append", metavar="NAME", help="only this document, file or folder")
    parser.add_argument("--target", help="the topic that a follow-up is about")
    parser.add_argument("--why", action="store_true", help="show what each stage made of each answer")
    parser.add_argument("--cite", action="store_true", help="print only the first answer, with its citation")
    parser.add_argument("--each", action="store_true", help="ask each document on its own")
    parser.add_argument("--output", type=Path, metavar="FILE", help="with --each, write the table as CSV")
    add_full_paths(parser)

    parser = add_command(commands, "looks-for", looks_for, "show what the type match has learned", missing="empty")
    parser.add_argument("words", help='how a question begins, such as "how far"')
    parser.add_argument("--reverse", action="store_true", help="take an answer's word, and show the questions it suits")


def looks_for(project: Project, arguments: Arguments) -> None:
    for feature, weight in (project.looked_for_by if arguments.reverse else project.looks_for)(arguments.words):
        show(arguments, {"feature": feature, "weight": round(weight, 3)}, f"{weight:+.2f}  {feature}")


def ask(project: Project, arguments: Arguments) -> None:
    if arguments.each or arguments.output:
        return _ask_each(project, arguments)

    def answer(line: Json) -> tuple[Json, str]:
        target, history = conversation({"target": arguments.target} | line)
        found = project.ask(line["question"], target, history, within=arguments.within, reader=arguments.reader)
        if arguments.batch is None:
            project.labels.asked(found.analysis.question, found.best)
        return _answers_json(found, arguments.why), _answers_text(found, arguments)

    project.warm_up(progress, reader=arguments.reader)
    return run_lines(arguments, "question", answer)


def _ask_each(project: Project, arguments: Arguments) -> None:
    if arguments.batch or not arguments.each:
        raise AskwellError("--output goes with --each, and --each with one question.")
    rows = project.ask_each(arguments.question, arguments.within, reader=arguments.reader, progress=progress)
    if arguments.output:
        project.export_table(rows, arguments.output, full_paths=arguments.full_paths)
    for name, answer in rows:
        text = f"{name}\t{_one_line(answer.text)}\t{answer.confidence:.0%}" if answer else name
        show(arguments, {"document": name, "answer": answer and _answer_json(answer, arguments.why)}, text)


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
        "steps": [{"question": step.question, "answer": step.answer and step.answer.text} for step in found.steps],
        "nearest": [] if found.answered else list(map(_evidence_json, found.nearest)),
        "outdated": list(map(asdict, found.outdated)),
        "stages": dict(found.stages) if why else {},
    }
    return values | {key: value for key, value in extras.items() if value}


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
    } | ({"why": list(map(asdict, answer.why))} if why else {})


def _evidence_json(evidence: Evidence) -> Json:
    keys = ("document", "start", "end", "title", "path", "page", "date", "quotation")
    return {key: getattr(evidence, key) for key in keys}


def _answers_text(found: Answers, arguments: Arguments) -> str:
    if arguments.cite:
        return found.best.citation if found.best else NO_ANSWER
    lines = [f"{step.question} -> {step.answer.text if step.answer else 'no answer'}" for step in found.steps]
    lines += [f"Out of date: {one}" for one in found.outdated]
    if not found.answered:
        lines += [NO_ANSWER, *(["The nearest passages:"] if found.nearest else [])]
        return "\n".join(lines + [_quoted(evidence) for evidence in found.nearest])
    lines += [f"- {_one_line(item.text)}" for item in found.items]
    lines += [_one_line(found.explanation)] if found.explanation else []
    for rank, answer in enumerate(found.answers, 1):
        if rank == 1 or answer.conflicts or answer.confidence >= 0.02 or arguments.why:
            conflict = "; sources differ" if answer.conflicts else ""
            lines += [f"{rank}. {_one_line(answer.text)} ({answer.confidence:.0%}{conflict})"]
            lines += [f"   {answer.provenance}"] if answer.provenance else []
            lines += map(_quoted, answer.evidence[:1])
            lines += [f"   {part.weight:+5.1f} {part.stage}: {part.detail}" for part in answer.why if arguments.why]
    return "\n".join(lines + [f"{stage}: {result}" for stage, result in found.stages if arguments.why])


def _quoted(evidence: Evidence) -> str:
    return f"   “{_one_line(evidence.quotation)}”\n   {evidence.source}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
