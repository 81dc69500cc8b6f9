import pytest

from askwell.labels.exchange.exchange import Exchange
from askwell.labels.labels import Labels
from askwell.labels.training.models import Models
from askwell.store.database import Store


@pytest.fixture
def labels(tmp_path):
    store = Store(tmp_path / "labels.askwell")
    yield Labels(store)
    store.close()


@pytest.fixture
def exchange(labels):
    return Exchange(Models(labels))


@pytest.fixture(scope="session")
def new_exchange(tmp_path_factory):
    """Makes the exchange of one more empty project."""
    stores = []

    def make():
        stores.append(Store(tmp_path_factory.mktemp("other") / "other.askwell"))
        return Exchange(Models(Labels(stores[-1])))

    yield make
    for store in stores:
        store.close()
