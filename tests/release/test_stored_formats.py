"""A catalogue of each released format, of invented people, and what it said at the time."""

import gzip
import json
from pathlib import Path

import pytest

from harvester import Library
from harvester.catalogue import ledger
from harvester.catalogue.database import Catalogue
from harvester.catalogue.decisions import decisions_about
from harvester.catalogue.documents import stored_paper
from harvester.catalogue.migrations import FORMAT_VERSIONS
from harvester.catalogue.works import get_work

FOLDER = Path(__file__).with_name("formats")


def contains(present, earlier):
    """Later releases may add keys, and nothing else."""
    if isinstance(earlier, dict):
        return all(key in present and contains(present[key], earlier[key]) for key in earlier)
    if isinstance(earlier, list):
        return len(present) == len(earlier) and all(map(contains, present, earlier))
    return present == earlier


@pytest.mark.parametrize("version", FORMAT_VERSIONS)
def test_a_released_catalogue_opens_whole(version, tmp_path, run_harvester):
    path = tmp_path / "catalogue.db"
    path.write_bytes(gzip.decompress((FOLDER / f"{version}.db.gz").read_bytes()))
    expected = json.loads((FOLDER / f"{version}.json").read_text())

    assert contains(json.loads(run_harvester("export").stdout), expected["export"])
    with Library(path) as library:
        assert library.search(expected["query"])[0].record.id == expected["cited"]
        assert library.cited_by(expected["cited"])

    assert run_harvester("reparse").returncode == 0
    with Catalogue.open(path) as catalogue:
        for work_id, then in expected["works"].items():
            work = get_work(catalogue, work_id)
            assert (work.id, work.status) == (then["id"], then["status"])
            assert [d.kind for d in decisions_about(catalogue, work.id)] == then["decisions"]
            assert len(ledger.entries_of(catalogue, work.id)) == then["deliveries"]
            papers = [stored_paper(catalogue, item.sha256) for item in work.items if item.sha256]
            assert [paper.title for paper in papers] == then["papers"]
