import pytest

from harvester.catalogue.store.database import Catalogue
from tests.people.institution import Institution


@pytest.fixture
def uni(tmp_path):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        yield Institution(catalogue, tmp_path)


@pytest.fixture
def any_uni(catalogue, tmp_path):
    """The same, on each kind of database."""
    return Institution(catalogue, tmp_path)
