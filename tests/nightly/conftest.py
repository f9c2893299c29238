import json

import pytest

from tests.support.oai_server import Repository
from tests.support.server import Server
from tests.support.small_list import ENTRIES, publication_page


@pytest.fixture
def site():
    pages = {
        "/": '<a href="/pub.html">Publikationen</a>',
        "/pub.html": publication_page(ENTRIES[:4]),
    }
    with Server(pages) as server:
        yield server


@pytest.fixture
def repository():
    repository = Repository()
    with Server({"/oai": repository}) as server:
        repository.url = server.url("/oai")
        yield repository


@pytest.fixture
def configure(tmp_path, site):
    def write(more=""):
        text = f'[crawl]\nsites = ["{site.url("/")}"]\ndelay = 0\n{more}'
        (tmp_path / "harvester.toml").write_text(text)

    return write


@pytest.fixture
def night(run_harvester):
    """Runs a night, checks its exit status, and gives its summary."""

    def run(*options, status=0, **keywords):
        result = run_harvester("nightly", "--format", "jsonl", *options, **keywords)
        assert result.returncode == status, result.stderr
        return json.loads(result.stdout)

    return run
