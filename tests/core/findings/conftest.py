import pytest

from askwell import Span

LEASE = (
    "# Lease\n\nThe tenant pays the rent within 30 days. The deposit is returned within 30 days.\n\n"
    "Pets need written consent. Zorblat Quuxley holds the keys.\n"
)
SALES = "Region,Product,Amount\nNorth,Tea,10\nSouth,Tea,20\nNorth,Jam,5\n"


@pytest.fixture
def folder(project, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "lease.md").write_text(LEASE)
    (folder / "sales.csv").write_text(SALES)
    project.init(annotate=False)
    project.add(folder)
    return folder


@pytest.fixture
def keep(project, folder):
    """Call it with some words, to keep the first place that has them."""

    def keep(words, note="", name="lease.md"):
        document = project.document(str(folder / name))
        start = document.text.index(words)
        return project.findings.keep_passage(document, Span(start, start + len(words)), note)

    return keep
