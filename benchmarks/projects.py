"""The projects that benchmarks run on. Those in the work folder are built once and kept."""

import json
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from askwell import Project
from training import answers_data


@contextmanager
def temporary_project() -> Iterator[Project]:
    """An empty project, alone in a folder that is deleted afterwards."""
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder) / "temporary.askwell") as project:
        yield project


def annotated(data: Path, work: Path, name: str = "wiki", files: tuple[str, ...] = answers_data.WIKI) -> Project:
    """Some files of `qa`, by default the Wikipedia articles. Training shares these projects."""
    return answers_data.collection(Namespace(data=data, work=work), name, files)


def copy_of_wiki(data: Path, work: Path, path: Path) -> Project:
    """The annotated Wikipedia articles, in a project that may be changed."""
    if not path.exists():
        with annotated(data, work) as original:
            pass
        shutil.copy(original.path, path)
    return Project(path)


def unannotated(work: Path, name: str, file: Path) -> Project:
    project = Project(work / f"{name}.askwell")
    project.init(annotate=False)
    project.add(file)
    return project


def write_records(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    """As JSON Lines."""
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
