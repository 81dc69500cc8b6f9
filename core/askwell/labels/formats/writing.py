"""Writing records in any format, so that a failure leaves the old files whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from askwell.errors import AskwellError
from askwell.files import replacing
from askwell.labels.formats import brat, docbin, doccano, label_studio, lines, prodigy, sheets, squad
from askwell.labels.formats.record import Record, to_json, write_json_lines, write_text
from askwell.questions.scheme import AnswerType


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    holds: Callable[[Record], object] = lambda record: True
    needs: str = ""
    """What a record must have for `holds` to be true."""
    marks_predictions: bool = False


FORMATS = {
    "jsonl": Format("Askwell JSON Lines", ".jsonl", marks_predictions=True),
    "csv": Format("CSV, for spreadsheets", ".csv", marks_predictions=True),
    "doccano": Format("doccano", ".jsonl", marks_predictions=True),
    "prodigy": Format("Prodigy", ".jsonl", marks_predictions=True),
    "label-studio": Format("Label Studio, with its configuration", ".json", marks_predictions=True),
    "spacy": Format("spaCy DocBin", ".spacy", lambda r: r.said.informer or r.said.answer_type, "a span or a type"),
    "brat": Format("brat, a folder", ""),
    "conll": Format("CoNLL", ".conll", lambda record: record.said.informer, "a span"),
    "uiuc": Format("UIUC .label", ".label", lambda record: record.said.answer_type, "a type"),
    "squad": Format("SQuAD, of answers judged right", ".json", squad.right_answers, "an answer judged right"),
}


def format_of(path: Path) -> str:
    named = [name for name, format in FORMATS.items() if path.suffix and format.suffix == path.suffix.lower()]
    return named[0] if len(named) == 1 else "jsonl"


def write(files: Mapping[Path, Sequence[Record]], format: str, types: Mapping[str, AnswerType]) -> None:
    used = sorted({code for records in files.values() for record in records if (code := record.said.answer_type)})
    writers: dict[str, Callable[[Sequence[Record], Path], None]] = {
        "jsonl": lambda records, path: write_json_lines(path, map(to_json, records)),
        "csv": sheets.write,
        "doccano": doccano.write,
        "prodigy": prodigy.write,
        "label-studio": label_studio.write,
        "spacy": partial(docbin.write, types=used),
        "brat": partial(brat.write, types=list(types)),
        "conll": lines.write_conll,
        "uiuc": lines.write_uiuc,
        "squad": squad.write,
    }
    with ExitStack() as finished:
        for path, records in files.items():
            if path.is_dir() and format != "brat":
                raise AskwellError(f"Cannot write {path}: it is a folder.")
            writers[format](records, finished.enter_context((_new_folder if format == "brat" else replacing)(path)))
            if format == "label-studio":
                scratch = finished.enter_context(replacing(configuration_path(path)))
                write_text(scratch, [label_studio.configuration(types.values())])


def configuration_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.config.xml")


@contextmanager
def _new_folder(target: Path) -> Iterator[Path]:
    occupied = target.is_dir() and any(target.iterdir())
    if target.is_file() or (occupied and not brat.is_export(target)):
        raise AskwellError(f"Cannot write {target}: it is neither an empty folder nor an earlier export.")
    with replacing(target) as scratch:
        yield scratch
        if target.is_dir():  # No system renames one folder over another that has files.
            target.rename(scratch.with_name(f"{target.name}.old"))
