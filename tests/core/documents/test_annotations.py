import subprocess
import sys

import pytest

from askwell.documents import annotations
from askwell.errors import Cancelled
from askwell.language.text.sentences import split_sentences

TEXT = " ".join(
    f"Captain Mira Holt sailed to Lisbon in {year} with {year % 7 + 2} ships." for year in range(1700, 1850)
)


@pytest.fixture
def voyages(project, write_jsonl):
    records = [{"id": "log", "text": TEXT}, {"id": "bare", "title": "Only a title"}]
    project.add(write_jsonl("voyages.jsonl", records), wait=False)
    return project.library.id_of("log")


def test_annotation_resumes_after_a_stop_and_equals_what_was_parsed_on_demand(project, voyages, monkeypatch):
    sentences = [(voyages, span) for span in split_sentences(TEXT)]
    on_demand = [parse.rows.tolist() for parse in project.annotations.of_sentences(sentences)]

    def stop_once_begun(activity, done, total):
        if done:
            raise Cancelled

    monkeypatch.setattr(annotations, "BLOCK_CHARACTERS", 4000)
    monkeypatch.setattr(annotations, "TASK_CHARACTERS", 1)
    with pytest.raises(Cancelled):
        project.annotations.run(stop_once_begun)
    assert project.store.rows("SELECT count(*) FROM annotations") == [(1,)]
    assert project.status().unannotated == 2
    project.annotate()
    assert project.status().unannotated == 0
    assert project.annotations.of_document(voyages).rows.tolist() == [row for rows in on_demand for row in rows]
    assert [parse.rows.tolist() for parse in project.annotations.of_sentences(sentences)] == on_demand


def test_annotations_go_with_their_document(project, voyages):
    assert len(project.annotations.of_document(voyages)) == 150 * 12
    project.remove("log")
    assert project.store.rows("SELECT count(*) FROM annotations") == [(0,)]


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "note.txt").write_text("Ada was born in 1815.")
    script = "import askwell\np = askwell.Project('p.askwell')\np.add('note.txt')\nprint(p.status().unannotated)\n"
    (tmp_path / "script.py").write_text(script)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "0\n"
