import json

import pytest

from harvester.catalogue.store.database import Catalogue


@pytest.fixture
def catalogue(tmp_path):
    """The catalogue that commands find by default."""
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        yield catalogue


@pytest.fixture
def run_json(run_harvester):
    """The JSON lines of a command that must succeed."""

    def run(*arguments):
        result = run_harvester(*arguments, "--format", "jsonl")
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run
