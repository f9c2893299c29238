"""What a Scrapy user takes for granted."""

import csv
import json
import pickle
from itertools import pairwise
from types import SimpleNamespace

import pytest

from harvester.sources.archives import read_captures
from tests.crawl.tools import (
    ARTICLES,
    Harvester,
    entry,
    entry_for,
    links,
    list_page,
    page,
    redirect,
    titles_about,
)
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf

PROJECT = """
import json

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from harvester.settings import *

DOWNLOAD_DELAY = 0.3
RETRY_HTTP_CODES = [418]
SPIDER_MIDDLEWARES = {"project.Spy": 543}
DOWNLOADER_MIDDLEWARES = {"project.Meddler": 543}
ITEM_PIPELINES = {"project.Spy": 150}


class Spy:
    def note(self, *words):
        with open("seen.jsonl", "a") as file:
            print(json.dumps(words), file=file)

    def process_spider_input(self, response):
        self.note("response", response.url, type(response).__name__)

    async def process_spider_output(self, response, result):
        async for output in result:
            if isinstance(output, Request):
                self.note("request", output.url)
                output.headers["X-Spy"] = "was here"
            yield output

    def process_item(self, item):
        if getattr(item, "hits", None):
            self.note("hits", len(item.hits), item.records)
        return item


class Meddler:
    def process_request(self, request):
        if request.url.endswith("/ignored"):
            raise IgnoreRequest("not today")
        if request.url.endswith("/replaced"):
            return request.replace(url=request.url + "-by-this")
        if request.url.endswith("/swapped"):
            return Request(request.url + "-for-this")
"""
SCRIPT = """
import sys

from scrapy.crawler import AsyncCrawlerProcess

from harvester.spiders.uni import UniSpider

process = AsyncCrawlerProcess({"DOWNLOAD_DELAY": 0, "LOG_LEVEL": "ERROR"})
crawler = process.create_crawler(UniSpider)
process.crawl(crawler, domain=sys.argv[1])
process.start()
print(crawler.stats.get_value("harvester/works"))
"""


def crawl(harvester, server, *options):
    return harvester.scrapy_crawl("uni", "-a", f"domain={server.url()}", "-a", "delay=0", *options)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A crawl in somebody's own Scrapy project."""
    harvester = Harvester(tmp_path_factory.mktemp("project"), "delay = 0")
    (harvester.folder / "scrapy.cfg").write_text("[settings]\ndefault = project")
    (harvester.folder / "project.py").write_text(PROJECT)
    teapot = iter([Reply(status=418), list_page("teapot")])
    formula = entry("=SUM of salty marshes near tidal creeks")
    pages = {
        "/": list_page(
            "home", links("/ignored", "/replaced", "/swapped", "/teapot", "/500"), entries=formula
        ),
        "/replaced-by-this": list_page("replaced"),
        "/swapped-for-this": list_page("swapped"),
        "/teapot": lambda request: next(teapot),
        "/500": Reply(status=500),
    }
    with Server(pages) as server:
        arguments = ("uni", "-a", f"domain={server.url()}", "-O", "out.csv")
        result = harvester.run("crawl", *arguments, module="scrapy")
    assert result.status == 0, result.stderr
    seen = list(map(json.loads, (harvester.folder / "seen.jsonl").read_text().splitlines()))
    return SimpleNamespace(**locals())


def test_a_projects_delay_outranks_the_configuration(project):
    times = [request.time for request in project.server.requests]
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.3
    assert "'DOWNLOAD_DELAY': 0.3" in project.result.stderr


def test_a_spider_middleware_sees_responses_and_may_change_requests(project):
    assert ["response", project.server.url(), "HtmlResponse"] in project.seen
    assert ["request", project.server.url("/500")] in project.seen
    (request,) = (each for each in project.server.requests if each.path == "/500")
    assert request.headers["X-Spy"] == "was here"


def test_hits_reach_the_pipelines_unparsed(project):
    assert ["hits", 4, None] in project.seen


def test_a_downloader_middleware_may_ignore_or_replace_a_request(project):
    assert {"/ignored", "/replaced", "/swapped"}.isdisjoint(project.server.paths())
    assert "Passed over: 1 ignored, 1 server-error." in project.result.stderr
    assert project.harvester.titles() >= {*titles_about("replaced"), *titles_about("swapped")}


def test_retry_http_codes(project):
    paths = project.server.paths()
    assert (paths.count("/teapot"), paths.count("/500")) == (2, 1)


def test_a_csv_feed_has_plain_cells(project):
    with (project.harvester.folder / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["title"] for row in rows[:3]] == titles_about("home")
    assert (rows[0]["author"], rows[0]["issued"]) == ("Brühlmann, J.; Oltrogge, A.", "2019")
    assert rows[0]["source"] == project.server.url()
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "[", "{"))]


def test_a_script_ends_with_works(harvester):
    (harvester.folder / "script.py").write_text(SCRIPT)
    with Server({"/": list_page("silt")}) as server:
        result = harvester.run(server.url(), module="script", fresh=True)
    assert (result.status, result.stdout, result.stderr) == (0, "3\n", "")
    assert harvester.titles() == set(titles_about("silt"))


def test_redirects_can_be_switched_off(harvester):
    with Server({"/": page(links("/old")), "/old": redirect("/new")}) as server:
        crawl(harvester, server, "-s", "REDIRECT_ENABLED=0")
    assert ("/old" in server.paths(), "/new" in server.paths()) == (True, False)


def test_a_cached_reply_keeps_its_date(harvester):
    later = Harvester(harvester.folder / "later")
    cache = ("-s", "HTTPCACHE_ENABLED=1", "-s", f"HTTPCACHE_DIR={harvester.folder / 'cache'}")
    with Server({"/": list_page("silt")}) as server:
        crawl(harvester, server, *cache)
        server.requests.clear()
        cached_by = max(path.stat().st_mtime for path in harvester.folder.glob("cache/**/*"))
        crawl(later, server, *cache)
    (capture,) = read_captures([str(later.folder / "warcs")])
    assert (server.requests, later.titles()) == ([], set(titles_about("silt")))
    assert capture.provenance.time.timestamp() < cached_by + 0.1
    assert {each.last_seen for each in later.sightings()} == {capture.provenance.time}


def test_the_cache_keeps_neither_a_server_error_nor_yesterdays_robots_txt(harvester):
    cache = ("-s", "HTTPCACHE_ENABLED=1", "-s", f"HTTPCACHE_DIR={harvester.folder / 'cache'}")
    rules = iter(["Disallow: /a", "Disallow: /b"])
    shaky = iter([Reply(status=503), list_page("silt")])
    pages = {
        "/robots.txt": lambda request: f"User-agent: *\n{next(rules)}",
        "/": page(links("/shaky", "/a", "/b")),
        "/shaky": lambda request: next(shaky),
    }
    with Server(pages) as server:
        crawl(harvester, server, *cache)
        assert harvester.titles() == set(titles_about("silt"))
        for path in harvester.folder.glob("cache/**/pickled_meta"):
            path.write_bytes(pickle.dumps(pickle.loads(path.read_bytes()) | {"timestamp": 1e9}))
        server.requests.clear()
        crawl(harvester, server, *cache)
    assert server.paths() == ["/robots.txt", "/a"]


@pytest.mark.parametrize("group", ["unibot", "harvester"])
def test_robots_txt_is_read_for_a_projects_user_agent_and_for_ours(harvester, group):
    pages = {"/robots.txt": f"User-agent: {group}\nDisallow: /a", "/": page(links("/a", "/b"))}
    with Server(pages) as server:
        crawl(harvester, server, "-s", "USER_AGENT=UniBot/2.0")
    assert {"/a", "/b"} & set(server.paths()) == {"/b"}


def test_a_jobdir_names_the_crawl_to_resume(harvester):
    with Server({"/": page(links("/a", "/b")), "/a": page(""), "/b": page("")}) as server:

        def pages_asked(job):
            server.requests.clear()
            crawl(harvester, server, "-a", "max_pages=2", "-s", f"JOBDIR={job}")
            return {"/a", "/b"} & set(server.paths())

        assert [pages_asked(job) for job in ("one", "two", "one")] == [{"/a"}, {"/a"}, {"/b"}]


@pytest.mark.parametrize("options", [(), ("--pipelines",)])
def test_scrapy_parse_shows_one_page_and_stores_nothing(harvester, options):
    html = list_page("silt", links("/next"), entries=entry_for(ARTICLES[0], "/a.pdf"))
    env = {"SCRAPY_SETTINGS_MODULE": "harvester.settings"}
    with Server({"/": html, "/a.pdf": render_pdf(ARTICLES[0])}) as server:
        arguments = (server.url(), "-a", "delay=0", "--nocolour", *options)
        result = harvester.run("parse", *arguments, module="scrapy", env=env)
    assert (result.status, server.paths()) == (0, ["/robots.txt", "/"])
    assert "Brühlmann" in result.stdout
    assert f"<GET {server.url('/next')}>" in result.stdout
    assert ("'records': []" in result.stdout) is not bool(options)
    assert [path.name for path in harvester.folder.iterdir()] == ["harvester.toml"]
