"""Writing records in any format, so that a failure leaves the old files whole."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from askwell.errors import AskwellError
from askwell.labels.exchange.formats import brat, docbin, doccano, label_studio, lines, prodigy, sheets, squad
from askwell.labels.exchange.record import Record, to_json, write_json_lines, write_text
from askwell.questions.answer_type.scheme import AnswerType
from askwell.store.database import Store
from askwell.store.output import output

_DIGEST = ".askwell-digest"
_LEFT_BY_LOOKING = (".stats_cache", ".DS_Store")


@dataclass(frozen=True)
class LabelFormat:
    title: str
    suffix: str
    holds: Callable[[Record], object] = lambda record: True
    needs: str = ""
    """What a record must have for `holds` to be true."""
    marks_predictions: bool = False


FORMATS = {
    "jsonl": LabelFormat("Askwell JSON Lines", ".jsonl", marks_predictions=True),
    "csv": LabelFormat("CSV, for spreadsheets", ".csv", marks_predictions=True),
    "doccano": LabelFormat("doccano", ".jsonl", marks_predictions=True),
    "prodigy": LabelFormat("Prodigy", ".jsonl", marks_predictions=True),
    "label-studio": LabelFormat("Label Studio, with its configuration", ".json", marks_predictions=True),
    "spacy": LabelFormat(
        "spaCy DocBin",
        ".spacy",
        lambda r: r.said.informer or r.said.answer_type or r.said.form,
        "a span, a type or a form",
    ),
    "brat": LabelFormat("brat, a folder", ""),
    "conll": LabelFormat("CoNLL", ".conll", lambda record: record.said.informer, "a span"),
    "uiuc": LabelFormat("UIUC .label", ".label", lambda record: record.said.answer_type, "a type"),
    "squad": LabelFormat("SQuAD, of answers judged right", ".json", squad.right_answers, "an answer judged right"),
}


def format_of(path: Path) -> str:
    named = [name for name, format in FORMATS.items() if path.suffix and format.suffix == path.suffix.lower()]
    return named[0] if len(named) == 1 else "jsonl"


def write(store: Store, files: Mapping[Path, Sequence[Record]], format: str, types: Mapping[str, AnswerType]) -> None:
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
            writers[format](records, finished.enter_context((_new_folder if format == "brat" else output)(store, path)))
            if format == "label-studio":
                scratch = finished.enter_context(output(store, configuration_path(path)))
                write_text(scratch, [label_studio.configuration(types.values())])


def configuration_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.config.xml")


@contextmanager
def _new_folder(store: Store, target: Path) -> Iterator[Path]:
    """It takes the place of an earlier export only if nobody has worked in that."""
    if target.exists() and not (target.is_dir() and _is_untouched(target)):
        raise AskwellError(
            f"Cannot write {target}: it is neither an empty folder nor an export that is still as Askwell wrote it. "
            "Choose another name."
        )
    with output(store, target) as scratch:
        yield scratch
        (scratch / _DIGEST).write_text(_digest(scratch), "ascii")


def _is_untouched(folder: Path) -> bool:
    with suppress(OSError):
        return not any(folder.iterdir()) or (folder / _DIGEST).read_bytes() == _digest(folder).encode()
    return False


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.name not in (_DIGEST, *_LEFT_BY_LOOKING):
            digest.update(os.fsencode(path.name) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
