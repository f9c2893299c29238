"""Every kind of archive gives the same captures."""

import gzip
import hashlib
import zipfile
import zlib
from base64 import b32encode
from datetime import UTC, datetime

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.core.captures import Failure, WarcPointer
from harvester.sources.archives import ArchiveError, read_capture, read_captures
from harvester.sources.archives.compression import zstd
from harvester.sources.archives.digests import has_digest, parse_digest
from harvester.sources.archives.headers import parse_fields
from harvester.sources.archives.reading import Range, RangeReader
from harvester.sources.archives.selection import Selection
from tests.support.archives import SITE, arc, gzipped, http, record, response, saved, zipped

PAGES = [(f"/{n}.html", f"<html><p>Seite {n} über Moore</p></html>".encode()) for n in range(3)]
RECORDS = [response(path, body) for path, body in PAGES]
PLAIN = b"".join(RECORDS)
TEXT = b"<html>" + b"<p>Torf und Tiden</p>" * 40 + b"</html>"


def zstd_with_dictionary(compress_dictionary):
    samples = [response(f"/{n}", TEXT[: 100 + n]) for n in range(200)]
    dictionary = zstd.train_dict(samples, 2000)
    stored = dictionary.dict_content
    stored = zstd.compress(stored) if compress_dictionary else stored
    frames = [zstd.compress(one, zstd_dict=dictionary) for one in RECORDS]
    return b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored + b"".join(frames)


KINDS = {
    "plain": PLAIN,
    "gzip per record": gzipped(RECORDS),
    "gzip whole": gzipped([PLAIN]),
    "gzip in blocks": gzipped(PLAIN[start : start + 300] for start in range(0, len(PLAIN), 300)),
    "zstd": b"".join(map(zstd.compress, RECORDS)),
    "zstd whole": zstd.compress(PLAIN),
    "zstd with dictionary": zstd_with_dictionary(False),
    "zstd with packed dictionary": zstd_with_dictionary(True),
    "arc": b"".join(arc(*PAGES)),
    "arc.gz": gzipped(arc(*PAGES)),
    "wacz": zipped({"archive/a.warc.gz": gzipped(RECORDS), "datapackage.json": "{}"}),
    "wacz deflated": zipped({"archive/a.warc": PLAIN}, zipfile.ZIP_DEFLATED),
    "wacz nested": zipped({"a.wacz": zipped({"archive/a.warc.gz": gzipped(RECORDS)})}),
}


def read(tmp_path, *records):
    return list(read_captures([str(saved(tmp_path, gzipped(records)))]))


def encoded(body, content_type="text/html", **headers):
    return record("response", "/", http(body, content_type, **headers))


def chunked(body, size=100):
    parts = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize("kind", KINDS)
def test_the_bytes_and_not_the_name_say_what_a_file_is(tmp_path, kind):
    captures = list(read_captures([str(saved(tmp_path, KINDS[kind], "download"))]))

    assert [(c.url, c.body) for c in captures] == [(SITE + path, body) for path, body in PAGES]


@pytest.mark.parametrize("kind", KINDS)
def test_a_pointer_leads_back_to_the_capture(tmp_path, kind):
    for capture in read_captures([str(saved(tmp_path, KINDS[kind]))]):
        pointer = capture.provenance.warc
        assert read_capture(pointer) == capture
        assert pointer.time == capture.provenance.time and has_digest(capture.body, pointer.digest)


def test_a_record_is_found_by_its_id_after_the_file_was_recompressed(tmp_path):
    *_, capture = read(tmp_path, *RECORDS)
    saved(tmp_path, PLAIN)

    assert read_capture(capture.provenance.warc).body == capture.body


@pytest.mark.parametrize("name", ["test.warc.gz", "gone.warc.gz"])
def test_a_pointer_to_nothing_names_the_file(tmp_path, name):
    saved(tmp_path, gzipped(RECORDS))

    with pytest.raises(ArchiveError, match=name):
        read_capture(WarcPointer(str(tmp_path / name), 0, "<urn:uuid:other>"))


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (chunked(TEXT), {"Transfer_Encoding": "chunked"}),
        (TEXT, {"Transfer_Encoding": "chunked"}),
        (gzip.compress(TEXT), {"Content_Encoding": "gzip"}),
        (
            chunked(gzip.compress(TEXT), 9),
            {"Content_Encoding": "GZIP", "Transfer_Encoding": "Chunked"},
        ),
        (brotli.compress(TEXT), {"Content_Encoding": "br"}),
        (zstd.compress(TEXT), {"Content_Encoding": "zstd"}),
        (zlib.compress(TEXT), {"Content_Encoding": "deflate"}),
        (zlib.compress(TEXT, wbits=-15), {"Content_Encoding": "deflate"}),
        (brotli.compress(gzip.compress(TEXT)), {"Content_Encoding": "gzip, br"}),
        *((TEXT, {"Content_Encoding": name}) for name in ("gzip", "br", "deflate", "utf-8")),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else " ".join(value.values()),
)
def test_a_body_is_the_same_whether_the_crawler_decoded_it_or_not(tmp_path, body, headers):
    (capture,) = read(tmp_path, encoded(body, **headers))

    assert capture.body == TEXT


def test_a_body_that_cannot_be_decoded_costs_only_itself(tmp_path):
    bad, good = read(tmp_path, encoded(b"\xff" * 50, Content_Encoding="br"), RECORDS[0])

    assert (bad.status, bad.reason) == ("undecodable", f"{SITE}/: the body is not valid br")
    assert good.body == PAGES[0][1]


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [("gzip", gzip.compress), ("br", brotli.compress), ("zstd", zstd.compress), ("", bytes)],
)
def test_a_body_past_the_limit_is_refused(tmp_path, encoding, compress):
    bomb = encoded(compress(bytes(2_000_000)), Content_Encoding=encoding)
    path = saved(tmp_path, gzipped([bomb, RECORDS[0]]))

    refused, following = RangeReader(Range(str(path)), Selection(max_bytes=1_000_000))

    assert (refused.status, refused.reason[-16:]) == ("too-large", "larger than 1 MB")
    assert following.capture.body == PAGES[0][1]


@pytest.mark.parametrize("pack", [b"".join, gzipped], ids=["plain", "gzip"])
def test_long_records_are_read_whole_or_passed_over(tmp_path, pack):
    pdf = b"%PDF-1.4 " + bytes(range(256)) * 20_000
    records = [response("/film", pdf[9:], "video/mp4"), response("/a.pdf", pdf, "application/pdf")]

    captures = read_captures([str(saved(tmp_path, pack([*records, RECORDS[0]])))])

    assert [capture.body for capture in captures] == [pdf, PAGES[0][1]]


def test_what_the_crawler_cut_short_gives_no_half_entry_and_no_half_pdf(tmp_path):
    page, chunks, pdf = read(
        tmp_path,
        response("/", b"<ul><li>whole</li><li>hal", WARC_Truncated="length"),
        encoded(chunked(TEXT)[:140], Transfer_Encoding="chunked"),
        response("/a.pdf", b"%PDF-1.4 half", "application/pdf", WARC_Truncated="time"),
    )

    assert page.body == b"<ul><li>whole</li>"
    assert chunks.body == TEXT[: 6 + 5 * 21]
    assert pdf.status == "incomplete"


def test_only_successful_pages_documents_and_bibliographies_are_captures(tmp_path):
    captures = read(
        tmp_path,
        record("warcinfo", "", b"software: test"),
        record("request", "/asked", b"GET /asked HTTP/1.1\r\n\r\n"),
        record("response", "dns:uni-erlenfurt.example", b"192.0.2.1", Content_Type="text/dns"),
        record("resource", "urn:pageinfo:x", TEXT, Content_Type="text/html"),
        record("response", "/missing", http(TEXT, status=404)),
        response("/logo.png", b"PNG", "image/png"),
        response("/data.bin", b"\0\1", "application/octet-stream"),
        record("resource", "/stored", TEXT, Content_Type="text/html"),
        response("/untyped", TEXT, None),
        response("/download?id=1", b"%PDF-1.7", "application/octet-stream"),
        response("/refs.bib", b"@book{a,}", "text/plain"),
        response(f"<{SITE}/angle>", TEXT),
    )

    assert [capture.url.removeprefix(SITE) for capture in captures] == [
        "/stored",
        "/untyped",
        "/download?id=1",
        "/refs.bib",
        "/angle",
    ]


@pytest.mark.parametrize(
    "block",
    [
        http(TEXT).replace(b"HTTP/1.1", b"HTTP"),
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nLink: <a>\r\n\r\n" + http(TEXT),
        http(TEXT, status=206, Content_Range=f"bytes 0-{len(TEXT) - 1}/{len(TEXT)}"),
    ],
    ids=["no version", "interim responses", "whole range"],
)
def test_an_unusual_head_does_not_hide_a_whole_body(tmp_path, block):
    (capture,) = read(tmp_path, record("response", "/", block))
    assert capture.body == TEXT


def test_what_may_hold_a_publication_and_is_not_read_has_a_reason(tmp_path):
    unread = read(
        tmp_path,
        record("response", "/part", http(TEXT, status=206, Content_Range="bytes 0-9/99")),
        record("response", "/interim", b"HTTP/1.1 100 Continue\r\n\r\n"),
        record("response", "/later", http(TEXT, status=202)),
        record("response", "/garbled", b"\0\1 200"),
        record("resource", "ftp://uni-erlenfurt.example/a.pdf", b"%PDF-"),
    )
    statuses = [failure.status for failure in unread]
    assert statuses == ["incomplete", "incomplete", "http-202", "unknown-type", "not-http"]


def test_a_domain_covers_its_subdomains_and_ports_and_no_look_alike():
    hosts = [
        "a.example",
        "WWW.A.example:8080",
        "na.example",
        "a.example.org",
        "a.example@b.example",
    ]

    assert [host for host in hosts if Selection(("a.example",)).covers(f"http://{host}/")] == hosts[
        :2
    ]


def test_times_are_in_utc_and_a_garbled_one_is_replaced_by_the_servers(tmp_path):
    served = http(TEXT, Date="Wed, 28 Jan 2009 17:05:56 GMT")
    shifted, garbled, undated = read(
        tmp_path,
        response("/", TEXT, date="2020-01-01T01:00:00.5+02:00"),
        record("response", "/", served, date="2009-13-294"),
        response("/", TEXT, date=""),
    )

    assert shifted.provenance.time == datetime(2019, 12, 31, 23, 0, 0, 500_000, UTC)
    assert garbled.provenance.time == datetime(2009, 1, 28, 17, 5, 56, tzinfo=UTC)
    assert isinstance(undated, Failure)


@given(st.binary(), st.sampled_from(["md5", "sha1", "sha256", "sha512"]))
def test_a_digest_is_read_in_every_spelling(data, algorithm):
    value = hashlib.new(algorithm, data).digest()
    label = algorithm.upper().replace("SHA", "SHA-")

    for text in (value.hex(), b32encode(value).decode(), b32encode(value).decode().lower()):
        assert parse_digest(f"{label}:{text}") == (algorithm, value)


def test_headers_may_be_folded_and_in_any_case_and_encoding():
    header = b"HTTP/1.1 200 OK\nCONTENT-type :text/html;\r\n\tcharset=x\r\nLocation: /\xfc\r\n\r\n"

    assert parse_fields(header) == {"content-type": "text/html; charset=x", "location": "/ü"}
