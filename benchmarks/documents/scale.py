"""25 million words in 20,000 text files against a tenth of that, 2,000 PDF and DOCX files, and annotation.

The files are made once and kept. Each measurement has a process of its own, so none finds a model loaded.
"""

import multiprocessing
import shutil
import statistics
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from time import perf_counter as clock
from typing import Any

import psutil

import askwell
from askwell.errors import Cancelled
from benchmarks.documents import scale_corpus
from benchmarks.runner import main
from training.questions_data import records

QUESTIONS = 100
ANNOTATED_FILES = 200
Figures = dict[str, Any]


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    began = clock()
    work(*arguments, **options)
    return clock() - began


def in_new_process(measure: Callable[..., Figures], *arguments: Any) -> Figures:
    """Measure in a new process, and add the most memory that it and its workers held at once."""
    peak = 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        future = pool.submit(measure, *arguments)
        while not wait([future], 0.25).done:
            with suppress(psutil.Error):
                peak = max(peak, sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)))
        return future.result() | {"memory": peak / 1e9}


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder / "scale.askwell"


def times_the_text(path: Path) -> float:
    with askwell.Project(path) as project:
        ((text,),) = project.store.rows("SELECT sum(length(CAST(text AS BLOB))) FROM documents")
    return sum(file.stat().st_size for file in path.parent.rglob("*") if file.is_file()) / text


def add(path: Path, folders: Sequence[Path], question: str) -> Figures:
    began = clock()
    with askwell.Project(path) as project:
        report = project.add(folders, wait=False)
        assert not report.problems and len(project.search(question))
        searchable = clock() - began
        project.ask(question)
        return {"files": report.added, "searchable": searchable, "askable": clock() - began}


def use(path: Path, questions: Sequence[str]) -> Figures:
    """Open the project, search and ask, add one more file, and go on asking while it is annotated."""
    began = clock()
    with askwell.Project(path) as project:
        project.search(questions[0])
        figures = {"open": clock() - began, "words": project.index.snapshot().word_count}
        figures["search"] = statistics.median(seconds(project.search, question) for question in questions)
        project.warm_up()
        figures["ask"] = statistics.median(seconds(project.ask, question) for question in questions)
        figures["rescan"] = seconds(project.rescan)
        more = path.with_name("one more.txt")
        more.write_text("The quibberwock was first seen in Oslo in 1902.", encoding="utf-8")
        figures["more"] = seconds(project.add, more, wait=False) + seconds(project.search, "quibberwock")
        assert len(project.search("quibberwock")) == 1

        def ask_and_stop_soon(activity: str, done: int, total: int) -> None:
            if done > 300_000:
                project.ask(questions[0])
                raise Cancelled

        with suppress(Cancelled):
            project.annotate(ask_and_stop_soon)
    return figures


def annotate(path: Path, files: Sequence[Path]) -> Figures:
    with askwell.Project(path) as project:
        project.add(files, wait=False)
        took = seconds(project.annotate)
        assert project.status().unannotated == 0
    return {"seconds": took}


def annotate_by_spacy(files: Sequence[Path]) -> Figures:
    import spacy

    from askwell.language.models.downloads import fetch

    nlp = spacy.load(fetch("spacy"))
    paragraphs = [paragraph for file in files for paragraph in file.read_text(encoding="utf-8").split("\n\n")]
    return {"seconds": seconds(lambda: sum(map(len, nlp.pipe(paragraphs))))}


def sample_questions(data: Path) -> list[str]:
    asked = records(data / "qa" / "wiki-tune-questions.jsonl")
    return [row["question"] for row in asked[:: len(asked) // QUESTIONS][:QUESTIONS]]


def text_files(data: Path, work: Path) -> None:
    questions = sample_questions(data)
    folders, sizes = scale_corpus.written(data, work / "texts", scale_corpus.write_texts), []
    for name, chosen in (("tenth", folders[:1]), ("whole", folders)):
        path = fresh(work / name)
        added = in_new_process(add, path, chosen, questions[0]) | {"disk": times_the_text(path)}
        used = in_new_process(use, path, questions)
        sizes.append(one := added | used)
        print(
            f"{one['words']:,} words in {one['files']:,} files: searchable in {one['searchable']:.1f} s, "
            f"askable in {one['askable']:.1f} s; ask {one['ask'] * 1000:.0f} ms, search {one['search'] * 1000:.1f} ms; "
            f"opening to a first search {one['open']:.2f} s, one more file {one['more']:.2f} s, "
            f"rescan {one['rescan']:.2f} s; memory {added['memory']:.2f} GB adding, {used['memory']:.2f} GB asking "
            f"and annotating; disk {one['disk']:.2f} times the text",
            flush=True,
        )
    ratios = (f"{name} {sizes[1][name] / sizes[0][name]:.2f}" for name in ("searchable", "askable", "ask", "search"))
    print("The whole against the tenth:", ", ".join(ratios), flush=True)


def pdf_and_docx(data: Path, work: Path) -> None:
    folders, path = (
        scale_corpus.written(data, work / "pdf-and-docx", scale_corpus.write_pdf_and_docx),
        fresh(work / "extracted"),
    )
    one = in_new_process(add, path, folders, sample_questions(data)[0])
    print(
        f"{one['files']:,} PDF and DOCX files: searchable in {one['searchable']:.1f} s, askable in "
        f"{one['askable']:.1f} s; memory {one['memory']:.2f} GB; disk {times_the_text(path):.2f} times the text",
        flush=True,
    )


def annotation(data: Path, work: Path) -> None:
    real = scale_corpus.written(data, work / "texts", scale_corpus.write_texts)[0]
    files = sorted(real.iterdir())[:: scale_corpus.TEXT_FILES // ANNOTATED_FILES]
    words = sum(len(file.read_text(encoding="utf-8").split()) for file in files)
    own, peer = in_new_process(annotate, fresh(work / "annotated"), files), in_new_process(annotate_by_spacy, files)
    print(
        f"Annotating {words:,} words: {words / own['seconds']:,.0f} a second with the workers' start and the index; "
        f"spaCy, loaded, {words / peer['seconds']:,.0f}; {peer['seconds'] / own['seconds']:.2f} times",
        flush=True,
    )


if __name__ == "__main__":
    main(__doc__, text_files, pdf_and_docx, annotation)
