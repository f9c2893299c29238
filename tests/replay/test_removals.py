"""What an archive says about pages and files that their site no longer offers."""

from harvester.catalogue.schema.evidence import documents, pages, sightings, unavailable_links
from harvester.catalogue.store.database import Catalogue
from tests.replay.harvests import PAPERS, PDF, list_page, pdf_of
from tests.support.archives import SITE, gzipped, http, record, response, saved

EARLIER, LATER = "2019-01-01T00:00:00Z", "2023-01-01T00:00:00Z"


def answer(path, date=LATER, body=b"", **head):
    return record("response", path, http(body, **head), date)


def rows(folder, table):
    with Catalogue.open(folder / "catalogue.db") as catalogue, catalogue.reading() as connection:
        return {row.url.removeprefix(SITE): row for row in connection.execute(table.select())}


def test_entries_of_noindex_and_removed_pages_are_catalogued_but_withheld(tmp_path, replay):
    marked = list_page().replace(b"<title>", b'<meta name="robots" content="noindex"><title>')
    records = [
        answer("/removed", status=410),
        answer("/back", EARLIER, status=410),
        answer("/header", body=list_page(), X_Robots_Tag="noindex", x_robots_tag="noarchive"),
        answer("/opened", body=list_page()),
        *(response(path, marked) for path in ("/meta", "/opened")),
        *(response(path, list_page()) for path in ("/removed", "/back", "/header")),
    ]
    path = saved(tmp_path, gzipped(records), "a.warc.gz")
    for _ in range(2):
        assert replay(path)["works"] == len(PAPERS)
        assert {path: row.withheld for path, row in rows(tmp_path, pages).items()} == {
            "/removed": "removed",
            "/back": None,
            "/header": "noindex",
            "/meta": "noindex",
            "/opened": None,
        }
        assert not rows(tmp_path, sightings)["/removed"].gone


def test_files_that_were_withdrawn_or_failed(tmp_path, replay):
    pdf = pdf_of(PAPERS[0])
    withdrawn = {
        "/410.pdf": answer("/410.pdf", status=410),
        "/notice.pdf": answer("/notice.pdf", body=b"<p>Removed"),
        "/moved.pdf": answer("/moved.pdf", status=302, Location="/notice"),
        "/noindex.pdf": answer("/noindex.pdf", body=pdf, content_type=PDF, X_Robots_Tag="noindex"),
    }
    kept = {
        "/back.pdf": answer("/back.pdf", EARLIER, status=404),
        "/busy.pdf": answer("/busy.pdf", status=503),
    }
    records = [
        *(withdrawn | kept).values(),
        *(response(path, pdf, PDF) for path in withdrawn | kept),
        response("/publications", list_page()),
        answer(PAPERS[1].pdf_path, status=503),
    ]
    replay(saved(tmp_path, gzipped(records), "a.warc.gz"))
    assert {path for path, row in rows(tmp_path, documents).items() if row.gone} == set(withdrawn)
    ((path, failed),) = rows(tmp_path, unavailable_links).items()
    assert (path, failed.since.year) == (PAPERS[1].pdf_path, 2023)


def test_what_holds_no_publication_is_counted_with_its_reason(tmp_path, replay):
    records = [
        answer("/gone", status=404),
        answer("/moved", status=301, Location="/here"),
        answer("/logo.png", body=b"\x89PNG", content_type="image/png"),
    ]
    summary = replay(saved(tmp_path, gzipped(records), "a.warc.gz"))
    assert summary["skipped"] == {"status 404": 1, "redirect": 1, "other type": 1}
