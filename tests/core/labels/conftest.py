import pytest

from askwell.labels.labels import Labels
from askwell.store.database import Store


@pytest.fixture
def labels(tmp_path):
    store = Store(tmp_path / "labels.askwell")
    yield Labels(store)
    store.close()
