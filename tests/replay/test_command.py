"""`harvester replay` and `scrapy crawl warc`, as a user runs them."""

import json
import os
import signal

import pytest
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from harvester.core.items import DocumentItem
from harvester.sources.archives import read_capture
from tests.replay.harvests import PAPERS, PDF, archive, contents, list_page, pdf_of, works_in
from tests.support.archives import SITE, gzipped, redirect, response, revisit, saved
from tests.support.forked import ROOT, Forked, run_module

TITLES = {work.title for work in PAPERS}
LATER = "2023-01-01T00:00:00Z"


def test_a_replay_is_offline_leaves_its_input_and_adds_nothing_twice(tmp_path, replay, faults):
    path = saved(tmp_path, archive(), "warcs/crawl.warc.gz")
    saved(tmp_path, gzipped([response("/demo", list_page())]), "warcs/sample/demo.warc.gz")

    first = replay(env=faults.env)
    found = contents(tmp_path / "catalogue.db")
    second = replay()

    counts = ("exit", "pages", "pdfs", "works", "new", "resumed")
    assert [first[name] for name in counts] == [0, 1, 4, 4, 4, False]
    assert [second[name] for name in counts] == [0, 1, 4, 4, 0, False]
    assert set(found) == TITLES
    assert contents(tmp_path / "catalogue.db") == found
    assert not (faults.folder / "network").exists()
    assert path.read_bytes() == archive()
    assert not list(tmp_path.glob(".replay*"))
    for work in works_in(tmp_path / "catalogue.db").values():
        assert read_capture(work.sightings[0].provenance.warc).body == list_page()


def test_records_meet_across_files_in_any_order(tmp_path, replay):
    earlier, later, moved, deduplicated = PAPERS
    bibtex = b"@book{k, author={Ortrud Quendel}, title={Peat Cores of the Erl Valley}, year=1999}"
    page = list_page(extra='<a href="/all.bib">BibTeX</a>').replace(
        f'"{earlier.pdf_path}">PDF'.encode(), b'"/record/1">Details'
    )
    files = {
        "1": [
            response("/text.pdf", pdf_of(earlier), PDF),
            response("/record/1", b'<html><p><a href="/text.pdf">Full text (PDF)</a></p></html>'),
            revisit(deduplicated.pdf_path, pdf_of(deduplicated), PDF),
            revisit("/publications", page, date=LATER),
            response("/former", b"<html>Retired.</html>", date=LATER),
            response("/final.pdf", pdf_of(moved), "application/octet-stream"),
            response("/all.bib", bibtex, "text/plain"),
        ],
        "2": [
            response("/publications", page),
            response("/former", list_page([earlier])),
            redirect("/on-the-way", "final.pdf"),
            redirect(moved.pdf_path, "/on-the-way"),
            revisit("/lost", b"in another archive"),
            response("/unlinked.bib", bibtex.replace(b"Peat", b"Other"), "text/plain"),
        ],
        "3": [
            response(later.pdf_path, pdf_of(later), PDF),
            response("https://mirror.example/copy.pdf", pdf_of(deduplicated), PDF),
            response("https://mirror.example/publications", list_page()),
        ],
    }
    for name, records in files.items():
        saved(tmp_path, gzipped(records), f"in/{name}.warc.gz")

    summary = replay("in/*.gz", "--domain", "uni-erlenfurt.example")

    works = works_in(tmp_path / "catalogue.db")
    assert set(works) == TITLES | {"Peat Cores of the Erl Valley"}
    for paper in PAPERS:
        (stored,) = {item.file_name for item in works[paper.title].items if item.file_name}
        assert (tmp_path / "files" / stored).read_bytes() == pdf_of(paper)
    assert {
        one.provenance.url: (one.first_seen.year, one.provenance.time.year, one.gone)
        for one in works[earlier.title].sightings
        if one.hit
    } == {f"{SITE}/publications": (2021, 2023, False), f"{SITE}/former": (2021, 2021, True)}
    assert (summary["exit"], summary["revisits"]) == (0, 2)
    assert summary["problems"] == {"unresolved-revisit": 1}


def test_each_bad_input_is_one_line_and_the_rest_is_harvested(tmp_path, replay):
    saved(tmp_path, archive()[:-100], "cut.warc.gz")
    saved(tmp_path, b"Dear colleagues", "letter.txt")

    summary = replay("missing.warc", "letter.txt", "cut.warc.gz")

    missing, letter, cut = summary["stderr"].splitlines()
    assert missing == "harvester: missing.warc: no such file or folder"
    assert letter.endswith("letter.txt: not a WARC, ARC or WACZ file")
    assert "cut.warc.gz, offset " in cut
    assert [summary[name] for name in ("exit", "failed", "pdfs", "works")] == [1, 3, 3, 4]


def test_a_domain_that_is_none_is_a_usage_error(replay):
    summary = replay("--domain", "not@domain")

    assert summary["exit"] == 2
    assert "not@domain" in summary["stderr"]


def test_a_pdf_that_crashes_or_hangs_its_worker_costs_only_itself(tmp_path, replay, faults):
    saved(tmp_path, archive(["", "crash", "hang", ""]), "warcs/crawl.warc.gz")
    (tmp_path / "harvester.toml").write_text("[papers]\ntimeout = 6\n")

    summary = replay(env=faults.forked_env)

    works = works_in(tmp_path / "catalogue.db")
    assert (summary["exit"], summary["pdfs"]) == (0, 4)
    assert [(one["source"], one["reason"]) for one in summary["problem_examples"]] == [
        (SITE + PAPERS[1].pdf_path, "the worker process crashed"),
        (SITE + PAPERS[2].pdf_path, "not finished after 6 seconds"),
    ]
    assert [bool(works[one.title].record.abstract) for one in PAPERS] == [True, False, False, True]
    assert all(any(item.sha256 for item in work.items) for work in works.values())


@pytest.fixture
def interrupt(tmp_path, faults):
    """Stop a replay while it is at a PDF, long after the list and the damage."""
    first, last = PAPERS[0], PAPERS[-1]
    early = [response("/publications", list_page()), revisit(first.pdf_path, pdf_of(first), PDF)]
    padding = [response(f"/{n}", b"<p>Nothing</p>") for n in range(40)]
    late = [response(last.pdf_path, pdf_of(last, "hold"), PDF), response("/a", pdf_of(first), PDF)]
    saved(tmp_path, gzipped(early) + b"damage" + gzipped(padding), "warcs/a.warc.gz")
    saved(tmp_path, gzipped(late), "warcs/b.warc.gz")
    (tmp_path / "harvester.toml").write_text("workers = 1\n[replay]\nrange_mb = 0.001\n")

    def interrupt(number):
        with Forked("harvester", ["replay"], tmp_path, os.environ | faults.forked_env) as process:
            faults.wait_until_held(process)
            process.send_signal(number)
            assert "Traceback" not in process.communicate(120)[1]
            return process.wait()

    return interrupt


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_an_interrupted_replay_resumes_and_forgets_nothing(
    tmp_path, replay, interrupt, faults, number
):
    assert interrupt(number) != 0
    faults.release()

    resumed = replay()

    assert resumed["resumed"]
    assert resumed["pages"] < 41
    assert (resumed["failed"], resumed["revisits"]) == (1, 1)
    works = works_in(tmp_path / "catalogue.db")
    assert set(works) == TITLES
    assert [bool(works[one.title].record.abstract) for one in PAPERS] == [True, False, False, True]


def test_nothing_is_skipped_for_a_catalogue_that_was_deleted(tmp_path, replay, interrupt, faults):
    interrupt(signal.SIGKILL)
    faults.release()
    for path in tmp_path.glob("catalogue.db*"):
        path.unlink()

    summary = replay()

    assert [summary[name] for name in ("resumed", "pages", "works")] == [False, 41, 4]


def test_nor_after_a_change_of_settings(tmp_path, replay, interrupt, faults):
    interrupt(signal.SIGKILL)
    faults.release()
    with (tmp_path / "harvester.toml").open("a") as file:
        file.write("[papers]\nheader_only = true")

    assert replay()["resumed"] is False


def test_a_file_store_that_cannot_be_written_stops_the_replay_and_loses_nothing(tmp_path, replay):
    saved(tmp_path, archive(), "warcs/crawl.warc.gz")
    in_the_way = saved(tmp_path, b"", "files")

    stopped = replay()
    in_the_way.unlink()
    finished = replay()

    assert (stopped["exit"], stopped["complete"]) == (1, False)
    (line,) = stopped["stderr"].splitlines()
    assert line.startswith(f"harvester: {in_the_way}")
    assert [finished[name] for name in ("exit", "pdfs", "works")] == [0, 4, 4]


class NoDocuments(BaseSpiderMiddleware):
    def get_processed_item(self, item, response):
        return None if isinstance(item, DocumentItem) else item


def test_a_spider_middleware_may_drop_the_items_of_a_replay(tmp_path):
    arguments = ["-a", f"path={saved(tmp_path, archive())}", "-a", f"db={tmp_path}/c.db"]
    arguments += ["-s", f'SPIDER_MIDDLEWARES={{"{__name__}.NoDocuments": 500}}']

    result = run_module("scrapy", ["crawl", "warc", *arguments], ROOT, {})

    assert result.returncode == 0
    works = works_in(tmp_path / "c.db")
    assert set(works) == TITLES
    assert not any(item.sha256 for work in works.values() for item in work.items)


def test_scrapy_crawl_takes_paths_and_a_domain_and_writes_a_feed(tmp_path):
    ours = saved(tmp_path, gzipped([response("/publications", list_page(PAPERS[:3]))]))
    other = saved(tmp_path, gzipped([response("http://b.example/", list_page())]), "b.warc.gz")
    arguments = [f"path={ours},{other}", "domain=uni-erlenfurt.example", f"db={tmp_path}/c.db"]

    options = [part for argument in arguments for part in ("-a", argument)]

    result = run_module(
        "scrapy", ["crawl", "warc", "-O", f"{tmp_path}/out.jsonl", *options], ROOT, {}
    )

    assert result.returncode == 0
    feed = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert (
        {one["title"] for one in feed}
        == set(works_in(tmp_path / "c.db"))
        == TITLES - {PAPERS[3].title}
    )
