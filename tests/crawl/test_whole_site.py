"""The invented university, from the start page to the catalogue, and from there again."""

import json

import pytest
from warcio.archiveiterator import ArchiveIterator

from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import ExclusionKind, add_exclusion
from harvester.sources.archives import read_captures
from tests.crawl.tools import ARTICLES, entry, entry_for, finished, links, list_page, titles_about
from tests.support import university
from tests.support.server import Server
from tests.support.university.papers import render_pdf


@pytest.fixture
def crawled(crawled_university):
    return crawled_university


def test_the_lists_and_their_pdfs_are_harvested(crawled):
    summary = crawled.first.summary
    assert (crawled.first.status, summary["failed"], summary["complete"]) == (0, 0, True)
    assert summary["lists"] == len(university.PUBLICATION_PAGES)
    assert summary["pdfs"] == sum(bool(work.pdf_path) for work in university.WORKS)
    assert summary["new"] == summary["works"] == len(crawled.holdings)
    assert {work.title for work in university.WORKS} == crawled.harvester.titles()


def test_a_seminar_reading_list_is_read_but_not_harvested(crawled):
    assert "/lehre/seminar.html" in [request.path for request in crawled.first_requests]
    assert not [each for each in crawled.harvester.sightings() if "/lehre/" in each.url]


def test_the_user_agent_is_honest(crawled):
    (agent,) = {request.headers["User-Agent"] for request in crawled.first_requests}
    assert agent.startswith("harvester/")
    assert "library@uni.test" in agent


def test_the_warc_holds_the_pages_and_pdfs_behind_the_hits(crawled):
    (path,) = (crawled.harvester.folder / "warcs").iterdir()
    with path.open("rb") as file:
        recorded = {
            record.rec_headers["WARC-Target-URI"]: record.rec_headers.protocol
            for record in ArchiveIterator(file)
            if record.rec_type == "response"
        }
    paths = [page.path for page in university.PUBLICATION_PAGES]
    paths += [work.pdf_path for work in university.WORKS if work.pdf_path]
    assert recorded == {crawled.server.url(path): "WARC/1.1" for path in paths}


def test_replaying_that_warc_gives_the_same_works(crawled, harvester):
    assert harvester.run("replay", crawled.harvester.folder / "warcs").status == 0
    assert harvester.holdings() == crawled.holdings


def test_a_second_crawl_downloads_and_adds_next_to_nothing(crawled):
    summary, first = crawled.second.summary, crawled.first.summary
    assert (summary["new"], summary["pages"], summary["pdfs"]) == (0, 0, 0)
    assert summary["unchanged"] == first["pages"] + first["pdfs"]
    assert crawled.harvester.holdings() == crawled.holdings
    sent = [
        sum(request.bytes_sent for request in requests)
        for requests in (crawled.first_requests, crawled.server.requests)
    ]
    assert sent[1] < 0.05 * sent[0]


def test_scrapy_crawl_takes_a_feed_and_settings(harvester):
    with Server({"/": list_page("silt", links("/alt/")), "/alt/": list_page("old")}) as server:
        result = harvester.scrapy_crawl(
            *("uni", "-a", f"domain={server.url()}", "-O", "out.jsonl"),
            *("-a", "exclude=/intern/ /alt/"),
            *("-s", "DOWNLOAD_DELAY=0", "-s", "USER_AGENT=our-library"),
            fresh=True,
        )
    assert result.status == 0
    lines = (harvester.folder / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["title"] for line in lines] == titles_about("silt")
    assert {request.headers["User-Agent"] for request in server.requests} == {"our-library"}


def test_scrapys_own_limits_end_a_crawl(harvester):
    def endless(request):
        return list_page(request.path, links(*(f"/{len(server.requests)}-{n}" for n in range(5))))

    with Server({"/*": endless}) as server:
        result = harvester.scrapy_crawl(
            *("uni", "-a", f"domain={server.url()}", "-a", "delay=0", "-O", "out.jsonl"),
            *("-s", "CLOSESPIDER_PAGECOUNT=20"),
        )
    assert result.status == 0
    assert 20 <= len(server.requests) < 60


def test_they_end_a_replay_with_items_still_in_the_pipelines(crawled, harvester):
    path = crawled.harvester.folder / "warcs"
    result = harvester.scrapy_crawl("warc", "-a", f"path={path}", "-s", "CLOSESPIDER_ITEMCOUNT=1")
    assert result.status == 0
    assert "closespider_itemcount" in result.stderr


def test_a_forgotten_person_stays_out_of_the_warc(harvester):
    theirs, others = ARTICLES[:2]
    pages = {
        "/": list_page("silt", links("/mixed"), entries=entry_for(others, "/others.pdf")),
        "/mixed": list_page(
            "dunes",
            entries=entry_for(theirs, "/linked.pdf")
            + entry("Dykes", links(("/hidden.pdf", "PDF"))),
        ),
        "/others.pdf": render_pdf(others),
        "/hidden.pdf": render_pdf(theirs),
    }
    person = next(name for name in theirs.authors if name not in others.authors)
    with Catalogue.open(harvester.db, create=True) as catalogue:
        add_exclusion(catalogue, ExclusionKind.PERSON, f"{person.family}, {person.given}")
    with Server(pages) as server:
        harvester.crawl(server.url())
    assert "/hidden.pdf" in server.paths()
    recorded = {capture.url for capture in read_captures([str(harvester.folder / "warcs")])}
    assert recorded == {server.url("/"), server.url("/others.pdf")}
    assert harvester.titles() >= set(titles_about("dunes"))


def test_an_unreachable_domain_gives_one_line(harvester):
    result = harvester.run("crawl", "nowhere.invalid", "--delay", 0)
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == "harvester: nowhere.invalid: the host name cannot be resolved\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "name a domain"),
        (("ftp://uni.test",), "not a domain"),
        (("uni.test", "--delay=-1"), "delay: "),
    ],
)
def test_wrong_usage_starts_nothing(harvester, arguments, message):
    result = harvester.run("crawl", *arguments)
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
    assert not (harvester.folder / "catalogue.db").exists()


def test_two_domains_at_once_into_one_postgresql_catalogue(harvester, postgresql_url):
    harvester.db = postgresql_url
    with Server({"/": list_page("silt")}) as one, Server({"/": list_page("silt", count=4)}) as two:
        crawls = [harvester.start_crawl(server.url()) for server in (one, two)]
        assert [finished(crawl).status for crawl in crawls] == [0, 0]
    assert sorted(work.record.title for work in harvester.works()) == sorted(
        titles_about("silt", 4)
    )
