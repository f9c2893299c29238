"""The commands and the Python API, on one small catalogue."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from lxml import etree

from harvester import HarvesterError, Library
from harvester.catalogue.query.works import get_work
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.schema.ledger import DeliveryState
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.core.file_store import FileStore
from tests.support.citing import CITED, TITLE, citing_html, see_citing_pdf
from tests.support.harvests import all_works, night, record, see_list

FORMULA = '=1+1 <b>"Dikes"</b>\x1b[2J'
SENTENCE = "Coastal defences were built for a climate that no longer exists [1]."


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    folder = tmp_path_factory.mktemp("held")
    with Catalogue.open(folder / "catalogue.db", create=True) as catalogue:
        citing = see_citing_pdf(catalogue, FileStore(str(folder / "files")))
        preprint = replace(CITED, type="article", container="arXiv", volume="", pages="", raw="…")
        see_list(catalogue, "/list", [CITED, preprint, record("Moss", "Ida Vennegoor", 1990)])
        ids = {work.record.container: work.id for work in all_works(catalogue) if work.relatives}
        cited = ids[CITED.container]
        with deciding(catalogue, "ute") as action:
            action.correct(citing, {"container": FORMULA})
            action.approve(cited)
        receipt = {"state": DeliveryState.DELIVERED, "time": night(1), "remote_id": "item-7"}
        ledger.save(catalogue, ledger.LedgerEntry(work_id=cited, target="opus", **receipt))
        key = get_work(catalogue, cited).sightings[0].key
    return SimpleNamespace(
        db=folder / "catalogue.db", citing=citing, cited=cited, preprint=ids["arXiv"], key=key
    )


def test_the_python_api(held):
    with Library(held.db) as library:
        assert library.work(held.citing).title == TITLE
        assert len(list(library.works())) == 4
        assert [match.record.id for match in library.search("oostwoud")] == [held.citing]
        (twin,) = library.similar(held.cited, limit=1)
        assert (twin.record.id, twin.score) == (held.preprint, 1.0)
        first, *others = library.references(held.citing)
        assert (first.work_id, first.label, first.sentences[0]) == (held.cited, "1", SENTENCE)
        assert [reference.work_id for reference in others] == [None, None]
        assert [citation.record.id for citation in library.cited_by(held.cited)] == [held.citing]
        assert library.linked_text(held.citing).data.startswith(b"%PDF")
        with pytest.raises(HarvesterError, match="no such work"):
            library.similar("0123")
        with pytest.raises(HarvesterError, match="limit"):
            library.search("tide", limit=-1)


def test_a_missing_catalogue_is_not_created(tmp_path):
    with pytest.raises(HarvesterError, match="no such catalogue"):
        Library(tmp_path / "none.db")
    assert not list(tmp_path.iterdir())


def test_importing_the_package_loads_no_database_library():
    program = "import sys, harvester; print('sqlalchemy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_search(held, run_harvester):
    lines = run_harvester("search", "Bruehlmann", "(tidal", "--limit", 1, "--db", held.db).stdout
    assert lines.splitlines()[1] == "1 of 2 works; see --limit and --offset."
    found = run_harvester("search", "tidal", "--approved", "--format", "jsonl", "--db", held.db)
    assert json.loads(found.stdout)["id"] == held.cited


def test_similar(held, run_harvester):
    result = run_harvester("similar", held.cited, "--db", held.db)
    assert result.stdout.startswith(f"{held.preprint}  1.000  Brühlmann, Oltrogge (2021): Sediment")


def test_show(held, run_harvester):
    cited = run_harvester("show", held.cited, "--db", held.db).stdout
    for expected in (
        f"volume     12  [sighting {held.key[:8]}]",
        f"Sightings\n  {held.key}  list, seen 2026-",
        f"Versions\n  {held.preprint}",
        "approve, by ute",
        "delivered, item-7",
        f"Cited by\n  {held.citing}  Oostwoud (2024): {TITLE}\n      > {SENTENCE}",
    ):
        assert expected in cited
    citing = run_harvester("show", held.citing, "--db", held.db).stdout
    assert f"is work {held.cited}\n      > {SENTENCE}" in citing
    assert "[decision " in citing and "\x1b" not in citing


def test_show_as_json(held, run_harvester):
    result = run_harvester("show", held.citing, "--format", "jsonl", "--db", held.db)
    custom = json.loads(result.stdout)["custom"]
    assert [entry["custom"]["work"] for entry in custom["references"]] == [held.cited, None, None]
    assert custom["references"][0]["custom"]["contexts"][0] == SENTENCE
    assert [decision["kind"] for decision in custom["decisions"]] == ["correct"]


def test_graphml(held, run_harvester):
    root = etree.fromstring(run_harvester("graph", "--isolated", "--db", held.db).stdout.encode())
    (edge,) = root.iter("{*}edge")
    assert dict(edge.attrib) == {"source": held.citing, "target": held.cited}
    assert len(list(root.iter("{*}node"))) == 4
    data = {item.get("key"): item.text for item in root.find(f".//*[@id='{held.citing}']")}
    assert (data["year"], data["container"]) == ("2024", FORMULA.replace("\x1b", ""))
    assert set(data) <= {key.get("id") for key in root.iter("{*}key")}


def test_csv(held, run_harvester, tmp_path):
    result = run_harvester("graph", "-o", "edges.csv", "--db", held.db)
    assert result.stdout == "Wrote edges.csv; works: 2, citations: 1\n"
    (row,) = csv.DictReader(io.StringIO((tmp_path / "edges.csv").read_text("utf-8")))
    assert (row["source"], row["target"]) == (held.citing, held.cited)
    assert row["target_authors"] == "Brühlmann, Jutta; Oltrogge, Arne"
    assert row["source_container"].startswith("'=1+1")


def test_linked_text_of_a_work(held, run_harvester, tmp_path):
    options = ("-o", "out.pdf", "--base-url", "https://lib.example", "--db", held.db)
    result = run_harvester("linked-text", held.citing, *options)
    assert result.stdout == "Wrote out.pdf; linked anchors: 5, references: 2\n"
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")


def test_linked_text_of_a_file_needs_no_catalogue_and_spares_the_file(run_harvester, tmp_path):
    (tmp_path / "a.html").write_text(citing_html(), "utf-8")
    assert run_harvester("linked-text", "a.html", "-o", "./a.html").returncode == 2
    assert run_harvester("linked-text", "a.html", "-o", "b.html").returncode == 0
    assert 'href="https://doi.org/10.5555/littoral"' in (tmp_path / "b.html").read_text("utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "b.html"]
