"""Whatever goes wrong on the way, a crawl ends with the works of an undisturbed one."""

import gzip
import random
import resource
import signal
import threading
import time
from collections import Counter
from itertools import repeat

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.crawl.tools import (
    ARTICLES,
    entry_for,
    finished,
    links,
    list_page,
    page,
    redirect,
)
from tests.support import university
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf


@pytest.fixture
def undisturbed(crawled_university):
    assert len(crawled_university.holdings) > 20
    return crawled_university.holdings


def stall(seconds=120):
    time.sleep(seconds)
    yield b" "


def drip():
    while True:
        yield from stall(0.2)


def reset(request):
    raise ConnectionResetError


FAULTS = (
    lambda request: Reply(status=500),
    lambda request: Reply(status=429, headers={"Retry-After": "0"}),
    lambda request: Reply(status=503),
    lambda request: Reply("<h1>Publi", headers={"Content-Length": "9999"}),
    lambda request: Reply(stall()),
    reset,
)


def test_a_server_that_fails_every_first_attempt(harvester, undisturbed):
    with Server(university.site()) as healthy:
        attempts = Counter()

        def answer(request):
            attempts[request.path] += 1
            if attempts[request.path] == 1:
                return FAULTS[len(attempts) % len(FAULTS)](request)
            return healthy.answer(request)

        harvester.configure("timeout = 3")
        with Server({"/*": answer}) as server:
            result = harvester.crawl(server.url())
    assert (result.status, result.summary["problems"]) == (0, {})
    assert harvester.holdings() == undisturbed


def test_pages_that_never_come_right_cost_only_themselves(harvester):
    hopeless = {
        "/broken": (Reply(status=500), "server-error"),
        "/reset": (reset, "broken"),
        "/stalls": (lambda request: Reply(stall()), "timeout"),
        "/drips": (lambda request: Reply(drip()), "timeout"),
        "/endless": (Reply(repeat(b"<p>more" * 10_000)), "too-large"),
        "/bomb": (
            Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}),
            "too-large",
        ),
        "/garbled": (Reply("no brotli", headers={"Content-Encoding": "br"}), "broken"),
        "/ping": (redirect("/pong"), "redirect-loop"),
        "/login.pdf": (Reply(page("<form>Password</form>", "Login")), "not-a-document"),
        "/huge.pdf": (render_pdf(ARTICLES[1]) + bytes(2_000_000), "too-large"),
    }
    entries = "".join(map(entry_for, ARTICLES, ("/login.pdf", "/huge.pdf")))
    pages = {path: reply for path, (reply, _) in hopeless.items()} | {"/pong": redirect("/ping")}
    start = list_page("silt", links(*hopeless), entries=entries)
    pages["/"] = Reply(gzip.compress(start.encode()), headers={"Content-Encoding": "gzip"})
    harvester.configure("timeout = 3\nmax_file_mb = 1")
    with Server(pages) as server:
        result = harvester.crawl(server.url())
    assert (result.status, result.stderr, result.summary["works"]) == (0, "", 5)
    assert {path: result.problem_at(path) for path in hopeless} == {
        path: status for path, (_, status) in hopeless.items()
    }
    assert not list(harvester.folder.rglob("*.pdf"))


def test_a_host_that_goes_down_is_given_up(harvester):
    pages = {"/": page(links(*(f"/{number}" for number in range(100)))), "/robots.txt": ""}
    with Server(pages | {"/*": Reply(status=503, headers={"Retry-After": "0"})}) as server:
        result = harvester.crawl(server.url())
    assert "in a row" in result.summary["hosts_skipped"][server.url("")]
    assert len(server.requests) < 50


def wait_for(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.005)


def assert_readable(harvester):
    harvester.works()
    for path in harvester.folder.glob("warcs/*"):
        with path.open("rb") as file:
            assert all(
                record.content_stream().read() is not None for record in ArchiveIterator(file)
            )


def test_kills_at_random_moments(harvester, undisturbed):
    chance = random.Random(7)
    with Server(university.site()) as server:
        for _ in range(4):
            moment = len(server.requests) + chance.randint(6, 16)
            process = harvester.start_crawl(server.url(), "--delay", 0.1)
            wait_for(lambda moment=moment: len(server.requests) >= moment, process)
            time.sleep(chance.random() / 5)
            process.kill()
            finished(process)
            assert_readable(harvester)
        assert harvester.crawl(server.url()).status == 0
    assert harvester.holdings() == undisturbed


def test_ctrl_c_stops_cleanly_and_a_second_writer_is_told(harvester, undisturbed):
    pages, released = university.site(), threading.Event()
    held = next(work.pdf_path for work in university.WORKS if work.pdf_path)
    body = pages[held]
    pages[held] = lambda request: released.wait(200) and body
    harvester.configure("timeout = 200")
    with Server(pages) as server:
        process = harvester.start_crawl(server.url())
        wait_for(lambda: held in server.paths(), process)
        rival = harvester.crawl(server.url())
        process.send_signal(signal.SIGINT)
        stopped = finished(process)
        released.set()
        assert_readable(harvester)
        resumed = harvester.crawl(server.url())
    assert (rival.status, rival.stderr.count("\n")) == (1, 1)
    assert "another harvest" in rival.stderr
    assert (stopped.status, stopped.summary["complete"]) == (1, False)
    assert stopped.stderr.count("\n") == 1
    assert "resumes" in stopped.stderr
    assert server.paths().count("/personen/") == 1
    assert (resumed.summary["complete"], harvester.holdings()) == (True, undisturbed)


def test_ctrl_c_while_the_crawl_is_being_set_up(harvester):
    with Server({"/*": lambda request: page(links(f"/{len(server.requests)}"))}) as server:
        process = harvester.start_crawl(server.url())
        wait_for((harvester.folder / "catalogue.db").exists, process)
        process.send_signal(signal.SIGINT)
        stopped = finished(process)
    assert (stopped.status, stopped.summary["failures"][0]["status"]) == (1, "interrupted")


def test_a_full_disk(harvester, undisturbed):
    with Server(university.site()) as server:

        def fill_disk(request):
            # From here on, no file of the crawler can grow.
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))
            return server.pages.update({request.path: body}) or body

        path = university.PUBLICATION_PAGES[-1].path
        body, server.pages[path] = server.pages[path], fill_disk
        process = harvester.start_crawl(server.url(), fresh=True)
        stopped = finished(process)
        assert stopped.status == 1
        (line,) = stopped.stderr.splitlines()
        assert line.startswith(f"harvester: {harvester.folder}")
        assert_readable(harvester)
        assert harvester.crawl(server.url()).status == 0
    assert harvester.holdings() == undisturbed


def test_a_file_store_that_cannot_be_written(harvester, undisturbed):
    """It is a worker that meets the error."""
    with Server(university.site()) as server:
        (harvester.folder / "files").write_text("in the way")
        stopped = harvester.crawl(server.url())
        (harvester.folder / "files").unlink()
        assert harvester.crawl(server.url()).status == 0
    (line,) = stopped.stderr.splitlines()
    assert (stopped.status, line.startswith(f"harvester: {harvester.folder}/files")) == (1, True)
    assert harvester.holdings() == undisturbed
