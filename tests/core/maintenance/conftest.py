import pytest

from askwell import Correction, Project, Span, Verdict
from askwell.labels.model import Label


@pytest.fixture
def worked_on(tmp_path):
    """The file of a closed project with 30 documents, 300 labels, a judged answer and an accepted fact."""
    folder = tmp_path / "notes"
    folder.mkdir()
    for number in range(30):
        (folder / f"{number}.txt").write_text(f"Ship {number} sailed to Lisbon. " * 60)
    with Project(tmp_path / "test.askwell") as project:
        project.add(folder, wait=False)
        label = Label(Correction(Span(0, 3), "HUM:ind"))
        project.labels.save_many([(f"Who sailed ship {number}?", label) for number in range(300)], "Label")
        project.labels.judge("Where did ship 1 sail?", Verdict("Lisbon", True, str(folder / "1.txt"), 17, 23, {}))
        project.knowledge.curate.judge("Lisbon", "capital of", "Portugal", True)
    return project.path


@pytest.fixture
def work_in():
    """All that a person put into a project."""

    def work_in(path):
        with Project(path) as project:
            return {
                "labels": sorted(project.labels.labelled()),
                "verdicts": project.labels.all_verdicts(),
                "facts": project.store.rows("SELECT head, relation, tail, origin FROM claims"),
                "found": [(hit.document, hit.score) for hit in project.search("ship 7 Lisbon", limit=50)],
            }

    return work_in
