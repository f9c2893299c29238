"""The first night with a catalogue and a configuration that the first release made."""

import gzip
import json
import signal
from collections import defaultdict
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, func, inspect, select, text

from harvester.catalogue import migrations
from harvester.catalogue.query.works import get_work
from harvester.catalogue.store.database import Catalogue
from tests.crawl.tools import Harvester
from tests.release.upgrade.make import FOLDER, site
from tests.support.forked import run_module
from tests.support.server import Server

NEW_TITLE = "Driftwood as a clue to winter currents"
NEW_ENTRY = f"<li>Oltrogge, Arne. 2026. {NEW_TITLE}. <i>Journal of Tidal Ecology</i> 10, 3-21.</li>"


@pytest.fixture
def harvester(tmp_path, catalogue_location):
    harvester = Harvester(tmp_path)
    settings = (FOLDER / "harvester.toml").read_text("utf-8").replace("# delay = 1", "delay = 0")
    # So that no repeat stays back merely because it is badly read.
    settings = settings.replace("# min_confidence = 0.7", "min_confidence = 0")
    (tmp_path / "harvester.toml").write_text(settings, "utf-8")
    Path(harvester.db).write_bytes(gzip.decompress((FOLDER / "catalogue.db.gz").read_bytes()))
    if catalogue_location != harvester.db:
        copy_in_first_format(harvester.db, catalogue_location)
        harvester.db = catalogue_location
    return harvester


def copy_in_first_format(path, url):
    with Catalogue.at(url) as catalogue, catalogue.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", migrations.__path__[0])
        command.upgrade(config, "0001")
        schema = MetaData()
        schema.reflect(connection, only=lambda name, _: not name.startswith(("alembic", "search")))
        with Catalogue.at(path) as source, source.reading() as reader:
            for table in schema.sorted_tables:
                stored = select(*(column for column in table.c if column.computed is None))
                if rows := reader.execute(stored).mappings().all():
                    connection.execute(table.insert(), rows)
                if (serial := table.autoincrement_column) is not None:
                    sequence = func.pg_get_serial_sequence(table.name, serial.name)
                    connection.execute(select(func.setval(sequence, func.max(serial))))


def contents(location):
    """The rows of each table, in whatever format the catalogue is."""
    with Catalogue.at(location) as catalogue, catalogue.reading() as connection:
        return {
            name: sorted(connection.execute(text(f"SELECT * FROM {name}")), key=repr)
            for name in inspect(connection).get_table_names()
        }


def night(harvester, proxy):
    result = harvester.run("nightly", "--format", "jsonl", env={"http_proxy": proxy.url("")})
    assert result.status == 0, result.stderr
    return result.summary


def assert_all_survives(before, harvester):
    after = contents(harvester.db)
    assert after["decisions"] == before["decisions"]
    assert {row.work_id for row in before["deliveries"]} <= {r.work_id for r in after["deliveries"]}
    members = defaultdict(set)
    for sighting in after["sightings"]:
        members[sighting.work_id].add(sighting.id)
    assert all(old.id in members[old.work_id] for old in before["sightings"])
    with Catalogue.open(harvester.db) as catalogue:
        for old in before["works"]:
            work = get_work(catalogue, old.id)
            assert work.id == (old.merged_into or old.id)
            assert old.merged_into or (work.status, work.held) == (old.status, old.held)
            if json.loads(old.record).get("title") == "Fähren und Furten":
                assert (work.record.title, work.record.volume) == ("Fähren und Furten", "5")


@pytest.mark.parametrize("is_reparsed", [False, True])
def test_nothing_goes_out_again(harvester, is_reparsed):
    before = contents(harvester.db)
    if is_reparsed:
        assert harvester.run("reparse").status == 0
        assert_all_survives(before, harvester)
    with Server(site()) as proxy:
        first, second = night(harvester, proxy), night(harvester, proxy)
    assert (first["delivered"], first["new"], second["delivered"]) == (0, 0, 0)
    # The server could have answered 304 on both nights.
    assert [one.status for one in proxy.requests if one.path == "/reihe.html"] == [200, 304]
    assert_all_survives(before, harvester)
    recut = {row.key for row in harvester.sightings()} - {row.key for row in before["sightings"]}
    assert len(recut) >= 5
    assert "Band 1" not in harvester.titles()


def test_of_pages_that_have_changed_meanwhile_only_the_new_entry_goes_out(harvester):
    before = contents(harvester.db)
    pages = {
        path: page.replace("<ul>", f"<ul>{NEW_ENTRY}")
        .replace("Erlenfurt: Siel Verlag", "Siel Verlag, Erlenfurt")
        .replace("&amp;", "und")
        for path, page in site().items()
    }
    with Server(pages) as proxy:
        assert night(harvester, proxy)["delivered"] == 1
    (sent,) = harvester.folder.glob("outbox/*/data/metadata.json")
    assert NEW_TITLE in sent.read_text("utf-8")
    assert_all_survives(before, harvester)


def test_a_kill_during_the_migration_loses_nothing(harvester):
    before = contents(harvester.db)
    for moment in ("15", "30", "45", "60", "commit"):
        result = run_module("tests.release.upgrade.dying", [harvester.db, moment], FOLDER, None)
        assert result.returncode == -signal.SIGKILL, result.stderr
        assert contents(harvester.db) == before
    assert harvester.run("nightly", "--no-harvest", "--format", "jsonl").summary["delivered"] == 0
    assert_all_survives(before, harvester)
