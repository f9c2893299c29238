import pytest

from harvester.core.http_client import Limits
from harvester.sources.oai import harvest_repository
from tests.support.oai_server import Repository
from tests.support.server import Server
from tests.support.university import BY_KEY


@pytest.fixture
def repository():
    """Five works from five different days, on three pages."""
    repository = Repository(page_size=2)
    for key in ("crawl", "lists", "snow", "zoll", "mills"):
        repository.put_work(BY_KEY[key])
        repository.advance(days=3)
    return repository


@pytest.fixture
def server(repository):
    with Server({"/oai": repository}) as server:
        yield server


@pytest.fixture
def harvest(catalogue, server):
    def run(**options):
        server.requests.clear()
        return harvest_repository(
            catalogue, server.url("/oai"), limits=Limits(backoff=0), **options
        )

    return run
