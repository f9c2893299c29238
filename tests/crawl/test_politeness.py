from itertools import pairwise
from types import SimpleNamespace

import pytest

from tests.crawl.tools import (
    ARTICLES,
    Harvester,
    by_host,
    entry_for,
    links,
    list_page,
    page,
    redirect,
    titles_about,
)
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf

UNFOLLOWED, UNINDEXED, MARKED = ARTICLES[:3]


def in_turn(*replies):
    remaining = iter(replies)
    return lambda request: next(remaining)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    harvester = Harvester(tmp_path_factory.mktemp("polite"), 'private_networks = ["uni.test"]')
    three_pages = {"/": page(links("/a", "/b")), "/a": page(""), "/b": page("")}
    sites = {
        "slow": {"/robots.txt": "User-agent: *\nCrawl-delay: 2"} | three_pages,
        "usual": three_pages,
        "closed": {"/robots.txt": "\ufeffUser-agent: *\nDisallow: /"} | three_pages,
        "forbidden": {"/robots.txt": Reply("User-agent: *\nDisallow: /", 403)} | three_pages,
        "moved": {"/robots.txt": redirect("/r"), "/r": "User-agent: *\nDisallow: /a"} | three_pages,
        "busy": {"/": in_turn(Reply(status=429, headers={"Retry-After": "3"}), list_page("busy"))},
        "away": {"/": Reply(status=503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"})},
        "marked": {
            "/": list_page(
                "marked", links(("/all.bib", "BibTeX")), entries=entry_for(MARKED, "/a.pdf")
            ).replace("<a ", '<a rel="nofollow" ')
        },
        "meta": {
            "/": list_page("meta", links("/nofollow"), entries=entry_for(UNINDEXED, "/kept.pdf")),
            "/kept.pdf": Reply(render_pdf(UNINDEXED), headers={"X-Robots-Tag": "noindex"}),
            "/nofollow": Reply(
                list_page("nofollow", links("/a"), entries=entry_for(UNFOLLOWED, "/a.pdf")),
                headers={"X-Robots-Tag": "nofollow"},
            ),
        },
    }
    hosts = {f"{name}.uni.test": pages for name, pages in sites.items()}
    with Server(by_host(hosts)) as server:
        hosts["uni.test"] = {"/": page(links(*(f"//{host}:{server.port}/" for host in hosts)))}
        result = harvester.run("crawl", f"uni.test:{server.port}", "--format", "jsonl")

    def asked(name):
        return [each for each in server.requests if each.headers["Host"].startswith(f"{name}.")]

    return SimpleNamespace(**locals())


def pauses(requests):
    return [later.time - earlier.time for earlier, later in pairwise(requests)]


def paths(requests):
    return {each.path for each in requests} - {"/robots.txt", "/sitemap.xml"}


@pytest.mark.parametrize(("host", "seconds"), [("usual", 1), ("slow", 2)])
def test_requests_to_a_host_keep_their_distance(crawled, host, seconds):
    assert paths(crawled.asked(host)) == {"/", "/a", "/b"}
    assert min(pauses(crawled.asked(host))) >= seconds


def test_subdomains_on_one_machine_share_a_limit(crawled):
    """A host's address is known from its first answer on."""
    later = [each.time for each in crawled.server.requests if each.path != "/robots.txt"]
    assert min(last - first for first, last in zip(later, later[7:], strict=False)) >= 1


def test_robots_txt_with_a_byte_order_mark_still_closes_its_host(crawled):
    assert [each.path for each in crawled.asked("closed")] == ["/robots.txt"]


def test_an_error_page_holds_no_rules_and_a_redirect_leads_to_them(crawled):
    assert paths(crawled.asked("forbidden")) == {"/", "/a", "/b"}
    assert paths(crawled.asked("moved")) == {"/r", "/", "/b"}


def test_retry_after_pauses_the_whole_host(crawled):
    requests = crawled.asked("busy")
    assert pauses(requests)[[each.status for each in requests].index(429)] >= 3
    assert crawled.harvester.titles() >= set(titles_about("busy"))


def test_a_host_that_asks_for_a_long_pause_is_skipped(crawled):
    assert [each.status for each in crawled.asked("away")][-2:] == [404, 503]
    ((host, reason),) = crawled.result.summary["hosts_skipped"].items()
    assert "away" in host
    assert "come back" in reason
    assert crawled.result.status == 0


def test_nofollow_and_noindex_hold_for_full_texts_too(crawled):
    assert paths(crawled.asked("meta")) == {"/", "/nofollow", "/kept.pdf"}
    assert paths(crawled.asked("marked")) == {"/"}
    assert crawled.harvester.files_of(UNINDEXED.title) == set()
    assert UNFOLLOWED.title in crawled.harvester.titles()
