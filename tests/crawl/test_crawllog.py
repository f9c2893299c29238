import gzip

import pytest

from harvester.core.config.model import Config
from harvester.core.normal_urls import origin_of
from harvester.sources.crawl_logs.refetching import scope_of_log
from tests.crawl.tools import ARTICLES, entry_for, links, list_page, titles_about
from tests.support.server import Server
from tests.support.university.papers import render_pdf

LOGGED, UNLOGGED = ARTICLES[:2]


def line(url, status=200, media_type="text/html", size="1234", notes="-"):
    return (
        f"2024-03-01T10:00:00.000Z {status:5} {size:>10} {url} L - {media_type} #001 "
        f"20240301100000000+12 sha1:AAAA - {notes}\n"
    )


@pytest.fixture
def server(harvester):
    entries = entry_for(LOGGED, "/a.pdf") + entry_for(UNLOGGED, "/b.pdf")
    pages = {
        "/list": list_page("logged", links("/other"), entries=entries),
        "/a.pdf": render_pdf(LOGGED),
        "/*": list_page("unwanted"),
        "/robots.txt": "",
    }
    with Server(pages) as server:
        log = [
            line("dns:uni.test", 1, "text/dns"),
            line(server.url("/a.pdf"), media_type="application/pdf"),
            line(server.url("/list"), notes='- {"contentSize":1234}'),
            line(server.url("/list")),
            line(server.url("/missing"), 404),
            line(server.url("/blocked"), -9998, "unknown", size="-"),
            line(server.url("/cut"), notes="lenTrunc"),
            line(server.url("/logo.png"), media_type="image/png"),
            line(f"http://intranet.test:{server.port}/private"),
        ]
        (harvester.folder / "crawl.log.gz").write_bytes(gzip.compress("".join(log).encode()))
        yield server


def test_only_the_logs_successful_pages_and_pdfs_are_fetched(harvester, server):
    options = ("--delay", 0, "--contact", "library@uni.test", "--format", "jsonl")
    result = harvester.run("crawllog", "crawl.log.gz", *options)
    assert all("library@uni.test" in each.headers["User-Agent"] for each in server.requests)
    assert sorted(server.paths()) == ["/a.pdf", "/list", "/robots.txt"]
    assert (result.status, result.summary["pages"], result.summary["pdfs"]) == (0, 1, 1)
    assert result.summary["skipped"] == {
        "not-http": 1,
        "not-fetched": 2,
        "incomplete": 1,
        "other-type": 1,
    }
    assert result.problem_at("/private") == "private-address"
    assert harvester.titles() == {*titles_about("logged"), LOGGED.title, UNLOGGED.title}
    assert harvester.files_of(LOGGED.title)


def test_scrapy_crawl_takes_several_logs(harvester, server):
    for name in ("list", "a.pdf"):
        (harvester.folder / name).write_text(line(server.url(f"/{name}")))
    result = harvester.scrapy_crawl("crawllog", "-a", "path=list,a.pdf", "-a", "delay=0")
    assert (result.status, sorted(server.paths())) == (0, ["/a.pdf", "/list", "/robots.txt"])


def test_a_log_vouches_for_no_private_address_but_this_machines():
    """Only the scope is made: nothing is fetched."""
    urls = {"http://127.0.0.1:81/": True, "http://localhost/": True, "http://10.1.2.3/": False}
    scope = scope_of_log(list(urls), [], Config().crawl)
    assert {url: scope.may_be_private(origin_of(url)) for url in urls} == urls


def test_nor_for_this_machine_in_the_log_of_another_site():
    lure = "http://127.0.0.1:81/"
    scope = scope_of_log([lure, "http://uni.test/a", "http://uni.test/b"], [], Config().crawl)
    assert not scope.may_be_private(origin_of(lure))


def test_they_can_be_listed_without_fetching(harvester, server):
    result = harvester.run("crawllog", "crawl.log.gz", "--list", "--domain", server.address)
    assert result.stdout.split() == [server.url("/a.pdf"), server.url("/list")]
    assert (result.status, server.requests) == (0, [])
    assert not (harvester.folder / "catalogue.db").exists()


@pytest.mark.parametrize("options", [(), ("--list",)])
def test_a_missing_log_gives_one_line(harvester, options):
    result = harvester.run("crawllog", "missing.log", *options)
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == "harvester: missing.log: No such file or directory\n"
