import json
import shutil
from dataclasses import replace

import pytest

from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.store.database import Catalogue, CatalogueError
from harvester.catalogue.store.upkeep import copy_catalogue
from harvester.core.file_store import FileStore
from tests.support.harvests import SITE, all_works, paper_of, record, see_document, see_list

DIKES = record("Deichbau und Sturmfluten an der Unterelbe", pdf=f"{SITE}/a.pdf")
MARSH = record("Salt marsh growth under rising seas", year=2019)


def fill(catalogue, folder):
    see_list(catalogue, "/a", [DIKES, MARSH])
    see_document(catalogue, "/a.pdf", paper_of(DIKES), store=FileStore(str(folder / "files")))
    first = all_works(catalogue)[0]
    with deciding(catalogue, "librarian") as action:
        action.approve(first.id)


def test_a_backup_restores_works_decisions_and_files(
    catalogue, catalogue_location, tmp_path, run_harvester
):
    fill(catalogue, tmp_path)
    # A write that has begun but is not committed neither blocks the backup nor gets into it.
    with catalogue.writing() as connection:
        connection.exec_driver_sql("UPDATE works SET status = 'rejected'")
        assert run_harvester("backup", "Sicherung März", "--db", catalogue_location).returncode == 0
        connection.rollback()
    shutil.rmtree(tmp_path / "files")

    with Catalogue.open(tmp_path / "Sicherung März/catalogue.db") as restored:
        assert all_works(restored) == all_works(catalogue)
    exported = run_harvester("export", "--approved", "--db", "Sicherung März/catalogue.db")
    (file,) = json.loads(exported.stdout)[0]["custom"]["files"]
    assert (tmp_path / file["path"]).read_bytes().startswith(b"%PDF")
    assert run_harvester("backup", "Sicherung März", "--db", catalogue_location).returncode == 2


def test_a_catalogue_copied_to_postgresql_carries_on(tmp_path, postgresql_url, run_harvester):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as source:
        fill(source, tmp_path)
        assert run_harvester("copy", postgresql_url).returncode == 0
        with Catalogue.open(postgresql_url) as copy:
            assert all_works(copy) == all_works(source)
            see_list(copy, "/b", [replace(MARSH, volume="3"), record("Sieltore im Jadebusen")])
            assert [len(work.sightings) for work in all_works(copy)] == [1, 1, 2]
            with pytest.raises(CatalogueError, match="not empty"):
                copy_catalogue(source, copy)
