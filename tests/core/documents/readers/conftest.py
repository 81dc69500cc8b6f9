import pytest

from askwell.documents import limits
from askwell.documents.ingest.extraction import ReadJob, read_file
from askwell.documents.readers import format_of


@pytest.fixture
def reading(tmp_path):
    """Read a file of the test's folder, first writing `content` to it if that is given."""

    def reading(name, content=None, password=""):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        result = read_file(ReadJob(str(path), format_of(path, named=True), limits.READING_SECONDS, password=password))
        for document in result.documents:
            starts = [extent.start for extent in document.extents]
            assert starts == sorted(starts)
            assert all(0 <= start <= end <= len(document.text) for _, start, end in document.extents)
        return result

    return reading


@pytest.fixture
def read(reading):
    """The one document of a file that is read without trouble."""

    def read(*arguments, **options):
        result = reading(*arguments, **options)
        assert result.problem == ""
        (document,) = result.documents
        return document

    return read


@pytest.fixture
def texts():
    """The text of each of a document's extents of some fields."""

    def texts(document, fields="heading paragraph"):
        return [document.text[start:end] for field, start, end in document.extents if field in fields.split()]

    return texts
