import pytest

from tests.crawl.tools import Harvester


@pytest.fixture
def harvester(tmp_path):
    return Harvester(tmp_path)
