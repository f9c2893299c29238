"""A site changes between two nights."""

from types import SimpleNamespace

import pytest

from tests.crawl.tools import (
    ARTICLES,
    Harvester,
    entry_for,
    links,
    list_page,
    page,
    redirect,
    titles_about,
)
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf

LATE = ARTICLES[0]
LONG_AGO = "Mon, 02 Mar 2020 10:00:00 GMT"


def dated(request):
    status = 304 if request.headers["If-Modified-Since"] == LONG_AGO else 200
    return Reply(list_page("dated"), status, headers={"Last-Modified": LONG_AGO})


def tagged(topic, robots_tag=""):
    """The same body and ETag, whatever the header says."""

    def answer(request):
        status = 304 if request.headers["If-None-Match"] == '"1"' else 200
        return Reply(list_page(topic), status, headers={"ETag": '"1"', "X-Robots-Tag": robots_tag})

    return answer


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    harvester = Harvester(tmp_path_factory.mktemp("nights"))
    names = ("shrinks", "empties", "deleted", "lost", "fails", "moves", "pauses", "unlinked")
    pages = {f"/{name}": list_page(name) for name in names} | {
        "/dated": dated,
        "/closes": tagged("closes"),
        "/opens": tagged("opens", "noindex"),
        "/plain": Reply(list_page("plain")),
        "/waits": list_page("waits", entries=entry_for(LATE, "/late.pdf")),
        "/hub": page(links("/person")),
        "/person": page(""),
    }
    pages["/"] = page(links(*(path for path in pages if path != "/person")))
    with (
        Server(pages) as server,
        Server({"/": list_page("down")}) as down,
        Server({"/": page(links("/list")), "/list": list_page("broken")}) as broken,
    ):
        harvester.crawl(server.url(), down.url(), broken.url())
        broken.pages.clear()
        before = {each.key: each for each in harvester.sightings()}
        down.pages["/robots.txt"] = Reply(status=503)
        down.pages["/"] = Reply(status=404)
        pages |= {
            "/": pages["/"].replace("/unlinked", "/hub"),
            "/shrinks": list_page("shrinks", count=2),
            "/empties": page("<p>Under construction</p>", "Publications"),
            "/closes": tagged("closes", "noindex"),
            "/opens": tagged("opens"),
            "/deleted": Reply(status=410),
            "/lost": Reply(status=404),
            "/fails": Reply(status=500),
            "/moves": redirect("/moved", 301),
            "/pauses": redirect("/maintenance"),
            "/maintenance": page("Back soon"),
            "/moved": pages["/moves"],
            "/late.pdf": render_pdf(LATE),
            "/person": page(links("/new")),
            "/new": list_page("new"),
        }
        server.requests.clear()
        result = harvester.crawl(server.url(), down.url(), broken.url())
    return SimpleNamespace(**locals())


def sightings_at(nights, url):
    found = [each for each in nights.harvester.sightings() if each.url == url]
    return sorted(found, key=lambda each: each.position)


@pytest.mark.parametrize(
    ("path", "gone"),
    [
        ("/shrinks", [False, False, True]),
        ("/empties", [True] * 3),
        ("/deleted", [True] * 3),
        ("/lost", [True] * 3),
        ("/closes", [True] * 3),
        ("/opens", [False] * 3),
        ("/moves", [True] * 3),
        ("/moved", [False] * 3),
        ("/fails", [False] * 3),
        ("/pauses", [False] * 3),
    ],
)
def test_an_entry_that_vanishes_is_marked(nights, path, gone):
    assert [each.gone for each in sightings_at(nights, nights.server.url(path))] == gone


def test_nothing_is_deleted(nights):
    assert nights.harvester.titles() >= {*titles_about("deleted"), *titles_about("shrinks")}


def test_a_host_whose_robots_txt_answers_503_is_skipped_and_marks_nothing(nights):
    assert nights.result.summary["hosts_skipped"] == {
        nights.down.url(""): "robots.txt: HTTP status 503"
    }
    assert nights.down.paths().count("/") == 1
    assert [each.gone for each in sightings_at(nights, nights.down.url())] == [False] * 3
    assert (nights.result.status, nights.result.summary["complete"]) == (1, False)


def test_a_host_that_has_lost_even_its_home_page_marks_nothing(nights):
    assert nights.broken.paths().count("/list") == 2
    assert [each.gone for each in sightings_at(nights, nights.broken.url("/list"))] == [False] * 3


@pytest.mark.parametrize(("path", "status"), [("/unlinked", 304), ("/dated", 304), ("/plain", 200)])
def test_an_unchanged_list_is_seen_again_without_being_read(nights, path, status):
    assert [each.status for each in nights.server.requests if each.path == path] == [status]
    found = sightings_at(nights, nights.server.url(path))
    assert len(found) == 3
    for sighting in found:
        assert sighting.last_seen > nights.before[sighting.key].last_seen
        assert sighting.warc_path == nights.before[sighting.key].warc_path


def test_unchanged_pages_still_lead_on(nights):
    assert nights.harvester.titles() >= set(titles_about("new"))
    assert nights.harvester.files_of(LATE.title)


def test_a_maintenance_notice_in_place_of_every_page_marks_nothing(tmp_path):
    harvester = Harvester(tmp_path)
    with Server({"/": page(links("/list")), "/list": list_page("tides")}) as server:
        harvester.crawl(server.url())
        server.pages["/"] = server.pages["/list"] = page("<p>Wir sind gleich wieder da.</p>")
        result = harvester.crawl(server.url())
    assert result.problem_at("/list") == "unreachable"
    assert [each.gone for each in harvester.sightings()] == [False] * 3
