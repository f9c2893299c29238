"""A catalogue of each released format, of invented people, and what it said at the time."""

import gzip
import json

import pytest
from sqlalchemy import select

from harvester import Library
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.merging.reference_resolution import queue_files
from harvester.catalogue.review.accounts import start_session
from harvester.catalogue.schema.evidence import blocking_keys, files, sightings
from harvester.catalogue.schema.links import reference_keys
from harvester.catalogue.store.database import Catalogue
from tests.release.fixture import ACCOUNT, FOLDER, PASSWORD, describe

RELEASED = sorted(path.stem for path in FOLDER.glob("*.json"))


def unpacked(version, folder):
    path = folder / "catalogue.db"
    path.write_bytes(gzip.decompress((FOLDER / f"{version}.db.gz").read_bytes()))
    return path


def stored_keys(catalogue):
    with catalogue.reading() as connection:
        return [
            sorted(connection.scalars(select(table.c.key)))
            for table in (blocking_keys, reference_keys)
        ]


def contains(present, earlier):
    """Later releases may add keys, and nothing else."""
    if isinstance(earlier, dict):
        return all(key in present and contains(present[key], earlier[key]) for key in earlier)
    if isinstance(earlier, list):
        return len(present) == len(earlier) and all(map(contains, present, earlier))
    return present == earlier


@pytest.mark.parametrize("version", RELEASED)
def test_a_released_catalogue_opens_whole(version, tmp_path, run_harvester):
    path = unpacked(version, tmp_path)
    expected = json.loads((FOLDER / f"{version}.json").read_text())

    assert contains(json.loads(run_harvester("export").stdout), expected["export"])
    with Library(path) as library:
        assert library.search(expected["query"])[0].record.id == expected["cited"]
        assert library.cited_by(expected["cited"])

    assert run_harvester("reparse").returncode == 0
    with Catalogue.open(path) as catalogue:
        assert {id_: describe(catalogue, id_) for id_ in expected["works"]} == expected["works"]
        assert start_session(catalogue, ACCOUNT, PASSWORD)


@pytest.mark.parametrize("version", RELEASED)
def test_new_sightings_can_find_the_works_of_a_released_catalogue(version, tmp_path):
    """They do so by stored blocking keys, which a migration must renew when the rules change."""
    with Catalogue.open(unpacked(version, tmp_path)) as catalogue:
        merge_pending(catalogue)
        before = stored_keys(catalogue)
        with catalogue.writing() as connection:
            connection.execute(sightings.update().values(pending=True))
            queue_files(connection, connection.scalars(select(files.c.sha256)).all())
        merge_pending(catalogue)

        assert all(before)
        assert stored_keys(catalogue) == before
