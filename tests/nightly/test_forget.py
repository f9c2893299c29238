import gzip
import json

import pytest

from harvester.catalogue.query.works import UnknownWorkError, get_work
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.ledger import delivery_lock
from harvester.sources.archives import read_capture
from tests.support import university
from tests.support.harvests import all_works, record, see_list
from tests.support.server import Server
from tests.support.small_list import ENTRIES, publication_page


def files_containing(folder, text):
    def content(path):
        data = path.read_bytes()
        return gzip.decompress(data) if path.suffix == ".gz" else data

    needle = text.lower().encode()
    return [
        path for path in folder.rglob("*") if path.is_file() and needle in content(path).lower()
    ]


@pytest.fixture
def forget(run_harvester):
    def run(*options):
        result = run_harvester("forget", *options, "--format", "jsonl")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_a_person_leaves_no_trace_and_stays_out(configure, night, forget, site, tmp_path):
    configure()
    night()
    assert len(forget("--person", "Tomoko Vasseur", "--dry-run")["works"]) == 1
    assert len(files_containing(tmp_path, "Vasseur")) > 3

    (erased,) = forget("--person", "Tomoko Vasseur")["works"]
    # The name stays in one place: the list of what to keep out.
    assert files_containing(tmp_path, "Vasseur") == [tmp_path / "catalogue.db"]
    assert (tmp_path / "catalogue.db").read_bytes().lower().count(b"vasseur") <= 2
    assert files_containing(tmp_path, "barrier") == []

    site.pages["/pub.html"] = publication_page(ENTRIES[:5])
    assert night()["works"] == 4
    assert len(list(tmp_path.glob("outbox/*/bagit.txt"))) == 4
    assert files_containing(tmp_path, "barrier") == []
    with (
        Catalogue.open(tmp_path / "catalogue.db") as catalogue,
        pytest.raises(UnknownWorkError, match="withdrawn"),
    ):
        get_work(catalogue, erased)


def test_a_page_goes_with_its_files_and_other_evidence_still_reads(
    run_harvester, forget, tmp_path, catalogue_location
):
    page = university.PUBLICATION_PAGES[0]
    db = ("--db", catalogue_location)
    with (
        Server(university.site()) as server,
        Catalogue.open(catalogue_location, create=True) as catalogue,
    ):
        crawl = ("crawl", server.url("/"), "--delay", 0, *db)
        run_harvester(*crawl)
        stored = len(list(tmp_path.glob("files/*/*.pdf")))
        result = forget("--url", server.url(page.path), *db)
        assert result["works"] and result["warc_records"] and result["files"]
        assert len(list(tmp_path.glob("files/*/*.pdf"))) == stored - result["files"]

        server.requests.clear()
        run_harvester(*crawl)
        assert page.path not in server.paths()
        sightings = [s for work in all_works(catalogue) for s in work.sightings]
        assert server.url(page.path) not in {s.provenance.url for s in sightings}
        assert all(read_capture(s.provenance.warc).url == s.provenance.url for s in sightings)

        forget("--url", server.url(page.path), "--lift", *db)
        assert run_harvester("forget", "--list", *db).stdout == "Nothing is kept out.\n"


def test_other_peoples_archives_are_named_as_out_of_reach(run_harvester, forget, tmp_path):
    archive = university.write_archive(tmp_path / "incoming")
    run_harvester("replay", archive)
    assert forget("--site", university.DOMAIN)["out_of_reach"] == [str(archive)]
    summary = json.loads(run_harvester("replay", archive, "--format", "jsonl").stdout)
    assert (summary["works"], list(tmp_path.glob("files/*/*"))) == (0, [])


def test_after_lifting_what_the_archive_holds_is_still_not_sent(
    configure, night, forget, repository
):
    held = ENTRIES[0]
    creators = ["Brühlmann, Jutta", "Oltrogge, Arne"]
    repository.put("oai:archive:1", title=held.title, creator=creators, date=str(held.year))
    repository.advance(days=3)
    configure(f'[[nightly.holdings]]\nurl = "{repository.url}"')
    before = night("--dry-run")
    forget("--person", "Jutta Brühlmann")
    night("--dry-run")
    forget("--person", "Jutta Brühlmann", "--lift")
    after = night()
    assert (after["works"], after["held"], after["delivered"]) == (before["works"], 1, 3)


def test_nothing_is_erased_unless_the_outbox_can_be_too(run_harvester, tmp_path):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        see_list(catalogue, "/a", [record("Sieltore im Wandel")])
        erasure = ("forget", "--person", "Jutta Brühlmann")
        with delivery_lock(catalogue):
            assert "is delivering" in run_harvester(*erasure).stderr
        (tmp_path / "harvester.toml").write_text('[delivery]\nstaff_list = "absent.csv"')
        assert run_harvester(*erasure).returncode == 2
        assert len(all_works(catalogue)) == 1


def test_an_et_al_does_not_bring_a_work_back(configure, night, forget, site):
    full = ENTRIES[4]._replace(authors="Oltrogge, A., Brühlmann, J., & Kettenbach, M.")
    site.pages["/pub.html"] = publication_page([*ENTRIES[:3], full])
    configure()
    night("--dry-run")
    assert len(forget("--person", "Mira Kettenbach")["works"]) == 1
    assert forget("--list") == {"kind": "person", "value": "Kettenbach, Mira"}

    shortened = full._replace(authors="Oltrogge, A., et al.")
    site.pages["/pub.html"] = publication_page([*ENTRIES[:3], shortened])
    assert night()["works"] == 3
    forget("--person", "Mira Kettenbach", "--lift")
    assert night()["works"] == 4
