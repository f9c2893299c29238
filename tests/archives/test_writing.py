"""Our own files, as an independent reader sees them."""

import resource
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.archiveiterator import ArchiveIterator

from harvester.core.captures import Capture, Provenance
from harvester.core.errors import HarvesterError
from harvester.sources.archives import ArchiveError, read_capture, read_captures
from harvester.sources.archives.rewriting import remove_records
from harvester.sources.archives.writer import Exchange, WarcWriter
from tests.support.archives import SITE, gzipped, response, saved

NOW = datetime(2024, 2, 29, 1, 2, 3, 456789, UTC)
HTML = ("Content-Type", "text/html; charset=utf-8")


def exchange(path="/", body=b"<p>Moor</p>", headers=(HTML,), **rest):
    return Exchange(SITE + path, NOW, 200, headers, body, **rest)


def records_in(path):
    with Path(path).open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        return [(one, one.content_stream().read(), records.get_record_offset()) for one in records]


@contextmanager
def disk_full_after(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_file_is_valid_warc_1_1_after_every_write(tmp_path):
    with WarcWriter(tmp_path, {"operator": "bib@uni-erlenfurt.example"}) as writer:
        pointer = writer.write(exchange("/ü?q=1", request_headers=[("User-Agent", "test")]))

        (info, fields, _), (answer, body, offset), (request, _, _) = records_in(pointer.path)

    assert info.rec_headers.protocol == "WARC/1.1"
    assert b"operator: bib@uni-erlenfurt.example" in fields
    assert (body, offset) == (b"<p>Moor</p>", pointer.offset)
    assert answer.rec_headers["WARC-Date"] == "2024-02-29T01:02:03.456789Z"
    assert answer.rec_headers["WARC-Payload-Digest"].startswith("sha1:")
    assert request.rec_headers["WARC-Concurrent-To"] == pointer.record_id
    assert request.http_headers.statusline == "/%C3%BC?q=1 HTTP/1.1"
    assert request.http_headers["User-Agent"] == "test"


@given(st.binary(), st.text(st.characters(codec="utf-8")))
def test_any_body_comes_back_whatever_the_headers_say(tmp_path_factory, body, text):
    headers = [HTML, ("X-Note", f"{text}\r\n\r\n"), ("Transfer-Encoding", "chunked")]
    with WarcWriter(tmp_path_factory.getbasetemp()) as writer:
        pointer = writer.write(exchange(body=body, headers=headers))

    assert read_capture(pointer) == Capture(Provenance(f"{SITE}/", NOW, pointer), HTML[1], body)


def test_credentials_are_not_recorded(tmp_path):
    secret = exchange(headers=[("Set-Cookie", "s=1")], request_headers=[("Authorization", "x")])
    with WarcWriter(tmp_path) as writer:
        _, *records = records_in(writer.write(secret).path)

    names = [name for one, _, _ in records for name, _ in one.http_headers.headers]
    assert names == ["Content-Length", "Host"]


def test_files_are_rotated_and_none_is_made_before_it_is_needed(tmp_path):
    with WarcWriter(tmp_path / "warcs", max_file_bytes=1500) as writer:
        assert not (tmp_path / "warcs").exists()
        pointers = [writer.write(exchange(f"/{n}")) for n in range(5)]

    assert len({pointer.path for pointer in pointers}) == 3
    assert [one.provenance.warc for one in read_captures([str(tmp_path)])] == pointers


def test_a_full_disk_leaves_a_whole_file_that_can_be_continued(tmp_path):
    with WarcWriter(tmp_path) as writer:
        first = writer.write(exchange("/1"))
        room = Path(first.path).stat().st_size + 100
        with pytest.raises(HarvesterError, match="cannot write the WARC"), disk_full_after(room):
            writer.write(exchange("/2"))
        assert len(records_in(first.path)) == 3
        third = writer.write(exchange("/3"))

    assert [one.provenance.warc for one in read_captures([first.path])] == [first, third]


@pytest.fixture
def written(tmp_path):
    with WarcWriter(tmp_path) as writer:
        pointers = [writer.write(exchange(f"/{n}", b"page %d" % n)) for n in range(3)]
    return Path(pointers[0].path), pointers


def is_second(url):
    return url == f"{SITE}/1"


def test_removing_a_url_takes_its_response_and_request_and_says_what_moved(written):
    path, pointers = written

    rewrite = remove_records(path, is_second)

    left = {offset: body for one, body, offset in records_in(path) if one.rec_type == "response"}
    assert rewrite.removed == 2
    assert pointers[1].offset not in rewrite.moved
    assert left == {rewrite.moved[pointers[n].offset]: b"page %d" % n for n in (0, 2)}
    assert read_capture(pointers[2]).body == b"page 2"


def test_a_rewrite_that_fails_or_finds_nothing_leaves_the_file(written):
    path, _ = written
    before = path.read_bytes()

    with pytest.raises(ArchiveError), disk_full_after(500):
        remove_records(path, is_second)
    assert remove_records(path, lambda url: False).removed == 0

    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_foreign_file_and_one_that_is_being_written_are_not_rewritten(tmp_path):
    with pytest.raises(ArchiveError, match="not a file as harvester wrote it"):
        remove_records(saved(tmp_path, gzipped([response("/1", b"x")])), is_second)

    with WarcWriter(tmp_path) as writer, pytest.raises(ArchiveError, match="still writing"):
        remove_records(Path(writer.write(exchange("/1")).path), is_second)
