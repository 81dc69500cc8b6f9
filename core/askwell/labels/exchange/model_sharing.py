"""Taking a scheme, or a scheme with its trained models, to another project."""

import json
import zipfile
import zlib
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from askwell.documents.decoding import check_unpacked_size, read_text
from askwell.errors import AskwellError
from askwell.labels.scheme import SHIPPED, Scheme, SchemeType
from askwell.labels.training.models import Models
from askwell.labels.training.versions import Version
from askwell.labels.training.weights import VersionWeights
from askwell.questions.answer_type.scheme import plain_name
from askwell.store.journal import now
from askwell.store.output import output, write_lines


def export_scheme(scheme: Scheme, path: Path) -> None:
    write_lines(scheme.store, path, [_scheme_json(scheme)])


def import_scheme(scheme: Scheme, path: Path) -> int:
    """Adopt a file's types, and count them. Of the project's other types, only those that have labels stay."""
    return _adopt(scheme, _types(read_text(path), path), path)


def export_models(models: Models, path: Path) -> None:
    """Write the version in use and the scheme. The file holds weights, and none of the questions."""
    weights = models.versions.weights(models.versions.in_use)
    if not weights.analyzer:
        raise AskwellError("The shipped models are in use, and every project has those. Train on some labels first.")
    with output(models.store, path) as scratch:
        scratch.write_bytes(replace(weights, extra={"scheme": np.array(_scheme_json(models.labels.scheme))}).packed())


def import_models(models: Models, path: Path) -> Version:
    """Put another project's models in use. This project's labels then train on top of them."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        weights = VersionWeights.unpacked(path)
        text = str(weights.extra["scheme"])
        models.analyzer_from(weights).analyze("Does it work?")
    except OSError as error:
        raise AskwellError(f"Cannot read {path}: {error.strerror}.") from error
    except (LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise AskwellError(f"Cannot read {path}: it does not hold models that Askwell exported.") from error
    with models.store.transaction(durable=True):
        _adopt(models.labels.scheme, _types(text, path), path)
        return models.versions.add_base(Version(at=now(), note=f"from {path.name}"), replace(weights, extra={}))


def _scheme_json(scheme: Scheme) -> str:
    return (
        json.dumps({"types": [asdict(type) for type in scheme.types().values()]}, ensure_ascii=False, indent=1) + "\n"
    )


def _types(text: str, path: Path) -> list[SchemeType]:
    try:
        return [
            SchemeType(
                entry["code"].strip(),
                entry.get("name", "").strip() or plain_name(entry["code"]),
                entry.get("definition", "").strip(),
                entry.get("example", "").strip(),
                senses=tuple(sense.strip() for sense in entry.get("senses", ())),
                inherits=tuple(SHIPPED[code].code for code in entry.get("inherits", ())),
            )
            for entry in json.loads(text)["types"]
        ]
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise AskwellError(
            f"Cannot read {path}: it is not a scheme as `askwell labels types export` writes one."
        ) from error


def _adopt(scheme: Scheme, types: list[SchemeType], path: Path) -> int:
    used = {code for (code,) in scheme.store.rows("SELECT DISTINCT answer_type FROM labels")}
    with scheme.journal.step(f"Import the types of {path.name}"):
        scheme.remove(list(scheme.types().keys() - used - {type.code for type in types}))
        scheme.put(types)
    return len(types)
