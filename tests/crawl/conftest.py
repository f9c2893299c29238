from types import SimpleNamespace

import pytest

from tests.crawl.tools import Harvester
from tests.support import university
from tests.support.server import Server


@pytest.fixture
def harvester(tmp_path):
    return Harvester(tmp_path)


@pytest.fixture(scope="session")
def crawled_university(tmp_path_factory):
    """Two undisturbed crawls of the invented university."""
    harvester = Harvester(tmp_path_factory.mktemp("whole"))
    with Server(university.site()) as server:
        first = harvester.crawl(server.address, "--contact", "library@uni.test")
        first_requests, server.requests = server.requests, []
        holdings = harvester.holdings()
        second = harvester.crawl(server.address)
    return SimpleNamespace(**locals())
