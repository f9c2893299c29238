import gzip
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.core.captures import Failure
from harvester.sources.crawl_logs import LogEntry, read_crawl_log, select_documents

SITE = "http://uni-erlenfurt.example"
TIME = "2024-03-01 02:00:00"


def heritrix(status, url, media_type, size="512", annotations="-"):
    return (
        f"2024-03-01T02:00:00.123Z {status:5} {size:>10} {url} LL {SITE}/von {media_type} #007 "
        f"20240301020000001+12 sha1:ABC - {annotations}"
    )


def json_lines(*objects):
    return "\n".join(map(json.dumps, objects))


def wget(path, status, *rest):
    request = f"HTTP request sent, awaiting response... {status}"
    return "\n".join([f"--{TIME}--  {SITE}{path}", "Connecting to x... connected.", request, *rest])


FETCHES = [("/", 200, "text/html"), ("/ü.pdf", 200, "application/pdf")]
FETCHES += [("/weg", 404, "text/html"), ("/logo.png", 200, "image/png")]

# Each says, among other things, that "/" and "/ü.pdf" were fetched.
LOGS = {
    "heritrix": "\n".join(
        [
            heritrix(1, "dns:uni-erlenfurt.example", "text/dns"),
            heritrix(-9998, f"{SITE}/intern.pdf", "unknown", size="-"),
            heritrix(200, f"{SITE}/", "text/html", annotations='- {"a": "b c", "d": 1}'),
            heritrix(200, f"{SITE}/lang.pdf", "application/pdf", annotations="3t,lenTrunc"),
            heritrix(200, f"{SITE}/lahm.pdf", "application/pdf", annotations="timeTrunc"),
            heritrix(206, f"{SITE}/teil.pdf", "application/pdf"),
            heritrix(200, "ftp://uni-erlenfurt.example/a.pdf", "application/pdf"),
            heritrix(200, f"{SITE}/ü.pdf", "application/octet-stream", "9", "duplicate:digest"),
            *(heritrix(status, SITE + path, kind) for path, status, kind in FETCHES[2:]),
        ]
    ),
    "heritrix json": json_lines(
        {
            "url": f"{SITE}/cut",
            "status_code": 200,
            "mimetype": "text/html",
            "annotations": "lenTrunc",
        },
        {"url": f"{SITE}/form", "status_code": 200, "http_method": "POST"},
        *({"url": SITE + p, "status_code": s, "content_type": t} for p, s, t in FETCHES),
    ),
    "cdx": "\n".join(
        f"key 20240301020000 {SITE}{p} {t} {s} ABC - - 1 2 a.warc" for p, s, t in FETCHES
    ),
    "cdx with its own columns": " CDX a s m\n"
    + "\n".join(f"{SITE}{p} {s} {t}" for p, s, t in FETCHES),
    "cdxj": '!meta 0 {"format": "cdxj"}\n'
    + "\n".join(
        "key 20240301020000 " + json.dumps({"url": SITE + p, "mime": t, "status": str(s)})
        for p, s, t in FETCHES
    ),
    "browsertrix": json_lines(
        {"format": "json-pages-1.0", "id": "pages"},
        {"url": f"{SITE}/kaputt", "loadState": 0},
        {"url": f"{SITE}/", "title": "Start", "status": 200.0, "loadState": None},
        *({"url": SITE + p, "status": s, "mime": t, "loadState": 4} for p, s, t in FETCHES[1:]),
    ),
    "wget": "\n\n".join(
        [
            wget("/alt", "301 Moved", f"Location: {SITE}/ [following]"),
            wget(
                "/", "200 OK", "Length: unspecified [text/html]", f"{TIME} (1 MB/s) - ‘a’ saved [9]"
            ),
            wget(
                "/cut.pdf", "200 OK", f"{TIME} (1 MB/s) - Connection closed at byte 5. Giving up."
            ),
            wget("/weg", "404 Not Found", f"{TIME} ERROR 404: Not Found."),
            wget(
                "/ü.pdf",
                "200 OK",
                "Length: 9 [application/pdf]",
                f"{TIME} (1 MB/s) - ‘b’ saved [9/9]",
            ),
            wget("/killed.pdf", "200 OK", "Length: 9 [application/pdf]"),
        ]
    ),
    "wget in German": "\n".join(
        f"--{TIME}--  {SITE}{path}\nHTTP-Anforderung gesendet, auf Antwort wird gewartet … 200 OK\n"
        f"Länge: 9 [{kind}]\n{TIME} (1,5 MB/s) - »a« gespeichert [9/9]"
        for path, status, kind in FETCHES
        if status == 200
    ),
    "wget -nv": f"{SITE}/weg:\n{TIME} ERROR 404: Not Found.\n"
    + "\n".join(f'{TIME} URL:{SITE}{p} [9/9] -> "a" [1]' for p, s, _ in FETCHES if s == 200),
    "scrapy": f"{TIME} [scrapy.utils.log] INFO: Versions:\n{{'lxml': '6'}}\n"
    + f"{TIME} [scrapy] DEBUG: Crawled (200) <GET {SITE}/cut> (referer: None) ['dataloss']\n"
    + "\n".join(
        f"{TIME} [scrapy.core.engine] DEBUG: Crawled ({s}) <GET {SITE}{p}> (referer: {SITE}/)"
        for p, s, _ in FETCHES
    ),
}
SAVED_AS = {
    "utf-8": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "marked": lambda text: f"{text}\n\n".encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "log"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_crawl_log(path))

    return read


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("log", LOGS.values(), ids=LOGS)
def test_only_complete_and_successful_pages_and_pdfs_are_selected(read, log, save):
    selected = select_documents(read(save(log)))

    assert [(one.url, one.kind) for one in selected] == [
        (f"{SITE}/", "html"),
        (f"{SITE}/ü.pdf", "pdf"),
    ]


def test_every_heritrix_line_is_an_entry(read):
    entries = read(LOGS["heritrix"])

    assert [entry.status for entry in entries] == [1, -9998, 200, 200, 200, 206, 200, 200, 404, 200]
    assert entries[3] == LogEntry(f"{SITE}/lang.pdf", 200, "application/pdf", True)


def test_a_url_is_selected_once(read):
    assert len(list(select_documents(read(f"{LOGS['cdx']}\n{LOGS['cdx']}")))) == 2


@pytest.mark.parametrize(
    ("path", "kind"),
    [("", "html"), ("/~j.moor", "html"), ("/a.php?f=b.png", "html"), ("/A.PDF;s=1?x", "pdf")]
    + [(f"/a.{suffix}", None) for suffix in ("css", "js", "jpg", "zip", "tar.gz", "woff2")],
)
def test_without_a_logged_type_the_url_decides(path, kind):
    assert LogEntry(SITE + path, 200).kind == kind


def test_bad_lines_are_named_up_to_a_limit_and_cost_only_themselves(read, tmp_path):
    good = heritrix(200, SITE, "text/html")

    first, *failures, last, rest = read("\n".join([good, *[good[:30]] * 25, good]))

    assert first == last
    assert [failure.source for failure in failures[:2]] == [
        f"{tmp_path}/log, line {n}" for n in (2, 3)
    ]
    assert rest.reason == "5 more lines could not be read"


@pytest.mark.parametrize("lines", [10, 5000])
def test_a_cut_gzip_file_gives_what_it_has_and_says_so(read, lines):
    log = "\n".join(heritrix(200, f"{SITE}/{n**5}", "text/html") for n in range(lines))

    *entries, failure = read(gzip.compress(log.encode())[:-20])

    assert len(entries) >= lines - 5
    assert "cut short" in failure.reason


@pytest.mark.parametrize(
    ("content", "reason"),
    [("", "empty"), ("Dear reader", "not a crawl log"), (b"\0\xff" * 99, "not a")],
)
def test_a_file_that_is_no_log_is_one_failure(read, content, reason):
    (failure,) = read(content)

    assert reason in failure.reason


def test_a_missing_file_is_one_failure(tmp_path):
    (failure,) = read_crawl_log(tmp_path / "gone")

    assert str(failure) == f"{tmp_path}/gone: No such file or directory"


@given(st.sampled_from(list(LOGS.values())), st.integers(0, 600), st.integers(0, 40), st.binary())
def test_any_splice_gives_entries_or_failures(tmp_path_factory, log, start, length, insert):
    path = tmp_path_factory.getbasetemp() / "spliced"
    path.write_bytes(log.encode()[:start] + insert + log.encode()[start + length :])

    for result in select_documents(read_crawl_log(path)):
        assert isinstance(result, Failure) or result.kind in ("html", "pdf")


def test_a_scrapy_address_does_not_reach_into_the_next_message(tmp_path):
    path = tmp_path / "scrapy.log"
    path.write_text("Crawled (200) <GET " * 50_000 + f"{SITE}/a>")

    assert list(read_crawl_log(path)) == [LogEntry(f"{SITE}/a", 200)]


def test_each_fetch_that_is_passed_over_is_counted_by_its_reason(read):
    skipped = Counter()
    assert len(list(select_documents(read(LOGS["heritrix"]), skipped))) == 2
    assert skipped == {"not-http": 2, "not-fetched": 2, "incomplete": 3, "other-type": 1}
