"""Files that are withdrawn, fail for a while, or come back."""

from types import SimpleNamespace

import pytest

from tests.crawl.tools import ARTICLES, Harvester, entry_for, links, list_page, page, redirect
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf

WITHDRAWN = {
    "/404.pdf": Reply(status=404),
    "/410.pdf": Reply(status=410),
    "/notice.pdf": Reply(page("This paper was removed.")),
    "/moved.pdf": redirect("/notice"),
    "/away.pdf": redirect("http://publisher.test/"),
    "/noindex.pdf": Reply(b"%PDF-1.4", headers={"X-Robots-Tag": "noindex"}),
}
BUSY = Reply(status=503, headers={"Retry-After": "0"})


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    harvester = Harvester(tmp_path_factory.mktemp("files"))
    paths = [*WITHDRAWN, "/behind.pdf", "/flaky.pdf", "/late.pdf", "/late-behind.pdf"]
    works = dict(zip(paths, ARTICLES, strict=False))
    linked = {"/behind.pdf": "/get?id=1", "/late-behind.pdf": "/get?id=2"}
    entries = "".join(entry_for(work, linked.get(path, path)) for path, work in works.items())
    files = {path: render_pdf(work) for path, work in works.items()}
    usual = files | {link: page(links((path, "Full text"))) for path, link in linked.items()}
    usual |= {"/": list_page("silt", entries=entries), "/notice": page("Removed.")}
    late = {"/late.pdf": BUSY, "/late-behind.pdf": BUSY}
    gone, awaited = [], []
    with Server() as server:
        second = WITHDRAWN | late | {"/get?id=1": Reply(status=404), "/flaky.pdf": BUSY}
        for changes in (late, second, {}):
            server.pages = usual | changes
            harvester.crawl(server.url())
            if changes is second:
                harvester.run("replay")  # Its older captures must bring nothing back.
            documents = harvester.rows("documents")
            gone.append({row.url.removeprefix(server.url("")) for row in documents if row.gone})
            awaited.append({row.url: row.since for row in harvester.rows("unavailable_links")})
    return SimpleNamespace(**locals())


def test_a_file_that_answers_with_a_notice_is_withdrawn_until_it_is_back(nights):
    assert nights.gone == [set(), {*WITHDRAWN, "/behind.pdf"}, set()]


def test_a_failing_file_is_awaited_since_its_first_failure(nights):
    first, second, third = nights.awaited
    paths = ("/late.pdf", "/late-behind.pdf", "/get?id=2")
    assert set(first) == set(map(nights.server.url, paths))
    assert (second, third) == (first, {})


@pytest.mark.parametrize("path", ["/late.pdf", "/late-behind.pdf"])
def test_it_is_tried_again_though_its_list_is_unchanged(nights, path):
    assert nights.harvester.files_of(nights.works[path].title)


def test_a_work_waits_for_its_file_and_goes_out_with_it(harvester):
    work = ARTICLES[0]
    pages = {"/": list_page("silt", entries=entry_for(work, "/a.pdf")), "/a.pdf": BUSY}
    with Server(pages) as server:
        harvester.configure(f'sites = ["{server.url()}"]\ndelay = 0')
        harvester.crawl()
        (work_id,) = (each.id for each in harvester.works() if each.record.title == work.title)
        assert harvester.run("review", "approve", work_id).status == 0

        def files_delivered():
            summary = harvester.run("nightly", "--dry-run", "--format", "jsonl").summary
            return [
                len(each["files"]) for each in summary["would_deliver"] if each["id"] == work_id
            ]

        assert files_delivered() == []
        pages["/a.pdf"] = render_pdf(work)
        assert files_delivered() == [1]
