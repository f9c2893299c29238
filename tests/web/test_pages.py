import pytest

from harvester.catalogue.query import browsing
from harvester.catalogue.store.runs import finish_run, start_run
from harvester.delivery import deliver
from harvester.nightly.outcome import Outcome
from harvester.web.pages import queue
from tests.support.harvests import SITE, night, record, see_list
from tests.web.library import DIKES, DUNES, HELD, MARSH, TIDES, WAITING, many_records
from tests.web.serving import serving, texts_in

TITLES = ".results .work-title"


def test_an_empty_catalogue_has_all_its_pages(catalogue, catalogue_location, tmp_path):
    with serving(catalogue_location, tmp_path) as site:
        assert "Nothing has been harvested" in site.client.get("/").text
        for address in ("/works", "/authors", "/sources", "/review", "/review/history"):
            assert site.texts(address, ".empty"), address


def test_the_overview_counts_what_waits_what_is_held_and_what_failed(any_library):
    page = any_library.page("/")
    assert texts_in(page, ".tiles strong") == [str(WAITING), "1", "1", str(WAITING + 1)]
    assert texts_in(page, ".shares .number")[0] == "14% (1)"
    assert "cut off" in texts_in(page, ".troubles li")[0]
    years = [link.attributes["title"] for link in page.css(".columns a")]
    assert years[2:4] == ["2020: 0 works", "2021: 2 works"]
    assert texts_in(page, ".rows a[href^='/sources']") == [
        "uni.example.edu",
        "geo.example.edu:8443",
    ]


def test_the_night_is_shown_rather_than_a_harvest_within_it(library):
    run_id = start_run(library.catalogue, "nightly")
    start_run(library.catalogue, "uni")
    assert "still going" in library.texts("/", ".panel")[0]
    finish_run(library.catalogue, run_id, Outcome(night(0), dry_run=False).to_json())
    panel = library.texts("/", ".panel")[0]
    assert panel.startswith("Last night") and "Delivered 0" in panel


def test_filters_search_and_facets(any_library):
    def found(**filters):
        return any_library.texts("/works", TITLES, **filters)

    assert found(q="sedimente", order="year") == [TIDES.title, MARSH.title]
    assert found(q="SEDIMENTE", type="book", year="", id="") == [MARSH.title]
    assert found(since="29990101") == [] != found(since="2020-01-01T00:00+01:00")
    assert found(held="true") == [HELD.title]
    assert found(has_file="true") == [TIDES.title]
    assert found(confident="false") == found(order="confidence")[:1] == [DUNES.title]
    assert found(site="geo.example.edu:8443") == [TIDES.title, MARSH.title, DIKES.title]
    assert found(page=f"{SITE}/liste", first_year=2023) == [TIDES.title, DUNES.title]
    assert found(author="Imke van der Heide") == [MARSH.title]
    assert found(q="'\" OR * \x00", author="%\x00", person="\x00", site="\x00", page="[\x00") == []

    facets = any_library.page("/works", q="sedimente").css(".facets li a")
    assert len(facets) > 5
    for link in facets:
        promised = int(link.css(".muted")[0].text())
        assert len(any_library.texts(link.attributes["href"], TITLES)) == promised


def test_large_listings_leave_out_the_costly_facets(shelf, monkeypatch):
    monkeypatch.setattr(browsing, "MAX_WORKS_FOR_DETAILED_FACETS", 3)
    assert "Site" not in shelf.texts("/works", ".facets h2")
    assert "Site" in shelf.texts("/works", ".facets h2", q="sedimente")


def test_the_shortcut_for_common_words_finds_the_same(any_library, monkeypatch):
    see_list(any_library.catalogue, "/inseln", many_records(30))

    def found():
        filters = ({"q": "insel"}, {"q": "insel", "first_year": 1970, "offset": 2})
        replies = (any_library.client.get("/api/works", params=f | {"limit": 3}) for f in filters)
        return [[work["id"] for work in reply.json()["works"]] for reply in replies]

    exact = found()
    monkeypatch.setattr(browsing, "MAX_WORKS_FOR_DETAILED_FACETS", 2)
    monkeypatch.setattr(browsing, "_SPARE_MATCHES", 1)
    assert found() == exact and [len(ids) for ids in exact] == [3, 3]


def test_paging_shows_each_work_once(library):
    see_list(library.catalogue, "/inseln", many_records(30))
    first = library.page("/works", q="insel")
    second = library.page(first.css_first("[rel=next]").attributes["href"])
    assert len(set(texts_in(first, TITLES) + texts_in(second, TITLES))) == 30
    assert second.css_first("[rel=next]") is None
    assert library.texts("/works", TITLES, q="insel", offset=500) == texts_in(first, TITLES)


def test_authors_and_sources(any_library):
    site = any_library
    links = site.page("/authors").css(".directory a")
    assert len(links) == 5
    for link in links:
        assert site.texts(link.attributes["href"], "h1") == [link.text()]
    assert site.texts("/authors", ".directory li", name="Oltrogge")[0] == "Oltrogge, Arne 4"
    assert site.texts("/sources", "tbody td:nth-child(2)") == ["5", "3"]
    assert len(site.texts("/sources/geo.example.edu:8443", TITLES)) == 3

    site.decide("reject", site.work(MARSH.title))
    assert len(site.page("/authors").css(".directory a")) == 4
    assert site.texts("/sources", "tbody td:nth-child(2)") == ["5", "2"]
    assert site.texts("/works", TITLES, status="rejected") == [MARSH.title]
    for address in ("/authors/%00", "/sources/%00", "/works/%00", "/files/%00"):
        assert site.client.get(address).status_code == 404


def test_the_page_of_a_work(any_library):
    tides, dunes = any_library.work(TIDES.title), any_library.work(DUNES.title)
    page = any_library.page(f"/works/{tides.id}")
    assert len(page.css("#sightings .entry")) == 2
    assert page.css_first("#references a").attributes["href"] == f"/works/{dunes.id}"
    assert texts_in(page, "#references .sentence")[0] == "Dünen wandern [1]."
    assert texts_in(page, "#similar .work-title") == [MARSH.title]
    assert page.css_first(".field-doi a").attributes["href"].endswith("/watt%3C1%3E_2")
    assert any_library.texts(f"/works/{dunes.id}", "#citations .work-title") == [TIDES.title]


def test_a_work_that_has_just_arrived_has_similar_works(library):
    library.page(f"/works/{library.work(TIDES.title).id}")
    see_list(library.catalogue, "/neu", [record("Salzwiesen im Winter", "Ole Spät")])
    address = f"/works/{library.work('Salzwiesen im Winter').id}"
    assert library.texts(address, "#similar .work-title") == [MARSH.title]


def test_zotero_finds_the_record_and_its_pdf(shelf):
    page = shelf.page(f"/works/{shelf.work(TIDES.title).id}")
    tags = [(tag.attributes["name"], tag.attributes["content"]) for tag in page.css("[name^=cit]")]
    assert tags[:3] == [
        ("citation_title", TIDES.title),
        ("citation_author", "Brühlmann, Jutta"),
        ("citation_author", "Oltrogge, Arne"),
    ]
    assert {("citation_journal_title", TIDES.container), ("citation_lastpage", "67")} < set(tags)
    assert shelf.client.get(dict(tags)["citation_pdf_url"]).content.startswith(b"%PDF")


def test_the_state_of_delivery(library):
    def state(entry):
        (fact,) = library.texts(f"/works/{library.work(entry.title).id}", "#delivery li")
        return fact

    assert state(MARSH).startswith("Due to go to bagit")
    assert state(DUNES).startswith("Too uncertain")
    assert state(HELD).startswith("The archive has")
    deliver(library.catalogue, library.config)
    assert state(MARSH).startswith("bagit: delivered")


@pytest.mark.parametrize(
    "query",
    [
        "year=soon",
        "offset=-1",
        "status=retired",
        "q=" + "x" * 1001,
        "since=2024",
        "since=9999-12-31",
    ],
)
def test_a_bad_filter_is_named(shelf, query):
    response = shelf.client.get(f"/works?{query}")
    assert response.status_code == 422
    assert texts_in(response, "main .muted")[0].startswith(query.partition("=")[0])


def test_the_language_follows_the_browser_until_one_is_chosen(stranger):
    stranger.headers["Accept-Language"] = "fr, de-AT;q=0.8, en;q=0.5"
    assert texts_in(stranger.get("/"), "h1") == ["Übersicht"]
    stranger.get("/?lang=en")
    assert texts_in(stranger.get("/"), "h1") == ["Overview"]


def test_a_queue_is_counted_by_reason_unless_it_is_too_long(shelf, monkeypatch):
    by_reason = "a[href*='waiting=']"
    assert shelf.texts("/review", by_reason)
    monkeypatch.setattr(queue, "_MOST_FOR_A_FACET", WAITING - 1)
    assert not shelf.texts("/review", by_reason)
    assert len(shelf.texts("/review", ".card")) == WAITING
    assert 0 < len(shelf.texts("/review", ".card", waiting="low-confidence")) < WAITING
