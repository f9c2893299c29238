"""Damage is reported with its file and offset, and costs only the record that it is in."""

import io
import random
import zipfile
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.core.captures import Capture, Failure
from harvester.sources.archives import read_captures
from harvester.sources.archives.compression import zstd
from harvester.sources.archives.records import Archive
from tests.support.archives import SITE, arc, gzipped, response, saved, zipped

BODIES = [b"<p>%s</p>" % random.Random(n).randbytes(200).hex().encode() for n in range(4)]
RECORDS = [response(f"/{n}", body) for n, body in enumerate(BODIES)]
CHECKSUM = {zstd.CompressionParameter.checksum_flag: 1}
MEMBERS = {
    "plain": RECORDS,
    "gzip": [gzipped([one]) for one in RECORDS],
    "zstd": [zstd.compress(one, options=CHECKSUM) for one in RECORDS],
    "arc": arc(*((f"/{n}", body) for n, body in enumerate(BODIES))),
}


def read(*paths):
    results = list(read_captures(map(str, paths)))
    captures = [one for one in results if isinstance(one, Capture)]
    assert all(BODIES[int(one.url.removeprefix(f"{SITE}/"))] == one.body for one in captures)
    return [BODIES.index(one.body) for one in captures], [
        one for one in results if isinstance(one, Failure)
    ]


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 0xFF]) + data[index + 1 :]


@pytest.mark.parametrize("kind", MEMBERS)
def test_a_file_cut_inside_its_last_record_gives_the_earlier_ones(tmp_path, kind):
    whole = b"".join(MEMBERS[kind])
    path = saved(tmp_path, whole[:-60])

    pages, (failure,) = read(path)

    assert pages == [0, 1, 2]
    assert str(failure) == (
        f"{path}, offset {len(whole) - len(MEMBERS[kind][-1])}: "
        "the file ends inside a record; no record follows"
    )


def test_a_flipped_byte_names_its_file_and_the_next_file_is_still_read(tmp_path):
    members = MEMBERS["gzip"]
    first = saved(tmp_path, flipped(b"".join(members), len(members[0]) + 200), "a.warc.gz")
    saved(tmp_path, members[1], "b.warc.gz")

    pages, (failure,) = read(tmp_path)

    assert pages == [0, 2, 3, 1]
    assert str(failure) == (
        f"{first}, offset {len(members[0])}: the compressed data is corrupt; "
        f"reading goes on at offset {len(members[0] + members[1])}"
    )


@pytest.mark.parametrize("kind", ["gzip", "zstd"])
def test_no_flipped_byte_anywhere_changes_a_capture_or_costs_a_second_one(tmp_path, kind):
    whole = b"".join(MEMBERS[kind])
    ends = list(accumulate(map(len, MEMBERS[kind])))
    for index in sorted({*range(0, len(whole), 7), *range(12), *range(ends[0] - 9, ends[0] + 12)}):
        hit = sum(index >= end for end in ends)

        pages, failures = read(saved(tmp_path, flipped(whole, index)))

        assert set(pages) >= set(range(4)) - {hit}, index
        assert len(pages) == 4 or failures, index


@pytest.mark.parametrize("kind", MEMBERS)
def test_no_cut_anywhere_gives_a_short_capture(tmp_path, kind):
    whole = b"".join(MEMBERS[kind])
    ends = list(accumulate(map(len, MEMBERS[kind])))[-4:]
    for length in range(ends[0], len(whole), 11):
        pages, failures = read(saved(tmp_path, whole[:length]))

        assert len(pages) >= sum(length >= end for end in ends)
        assert failures or any(0 <= end - length <= 4 for end in ends), length


@pytest.mark.parametrize("pack", [b"".join, gzipped, lambda r: gzipped([b"".join(r)])])
@pytest.mark.parametrize("error", [5, -5, 700, 10**12])
@pytest.mark.parametrize("has_digest", [True, False])
def test_a_wrong_length_is_reported_and_only_a_proven_record_is_used(
    tmp_path, pack, error, has_digest
):
    fields = {} if has_digest else {"WARC_Block_Digest": None}
    wrong = response("/1", BODIES[1], length_error=error, **fields)

    pages, (failure,) = read(saved(tmp_path, pack([RECORDS[0], wrong, *RECORDS[2:]])))

    assert pages == ([0, 1, 2, 3] if has_digest else [0, 2, 3])
    assert ", offset " in failure.source


def test_an_arc_record_of_the_wrong_length_is_used_if_the_server_announced_its_body(tmp_path):
    block = b"HTTP/1.0 200 OK\nContent-Type: text/html\nContent-Length: 407\n\n" + BODIES[0]
    line = f"{SITE}/0 192.0.2.1 20090102030405 text/html {len(block) + 4}\n"

    failure, capture = read_captures([str(saved(tmp_path, arc()[0] + line.encode() + block))])

    assert "proved whole" in failure.reason
    assert capture.body == BODIES[0]


@pytest.mark.parametrize("kind", ["plain", "gzip"])
@pytest.mark.parametrize("where", [0, 2, 4])
def test_garbage_between_records_costs_none(tmp_path, kind, where):
    members = list(MEMBERS[kind])
    members.insert(where, bytes(5000))

    pages, (failure,) = read(saved(tmp_path, b"".join(members)))

    assert pages == [0, 1, 2, 3]
    assert failure.source.endswith(f"offset {len(b''.join(members[:where]))}")


@given(st.sampled_from(list(MEMBERS)), st.integers(0, 2500), st.integers(0, 300), st.binary())
def test_any_splice_gives_captures_or_failures_and_no_exception(
    tmp_path_factory, kind, start, length, insert
):
    whole = b"".join(MEMBERS[kind])
    path = saved(tmp_path_factory.getbasetemp(), whole[:start] + insert + whole[start + length :])

    results = list(read_captures([str(path)]))

    assert sum(isinstance(result, Capture) for result in results) >= 1


class CountedFile(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        data = super().read(size)
        self.bytes_read += len(data)
        return data


@pytest.mark.parametrize("pack", [b"".join, lambda records: gzipped(records, level=0)])
def test_many_lengths_that_are_far_too_great_do_not_each_cost_the_whole_file(pack):
    data = pack([response("/", bytes(100_000), length_error=2**32)] * 100)
    file = CountedFile(data)

    results = list(Archive("test", file).records(len(data), lambda _: False))

    assert sum(not isinstance(result, Failure) for result in results) == 100
    assert file.bytes_read < 4 * len(data)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_no_flipped_byte_in_a_package_raises(tmp_path, method):
    whole = zipped({"übersicht.warc": RECORDS[0]}, method)
    for index in range(0, len(whole), 5):
        assert list(read_captures([str(saved(tmp_path, flipped(whole, index)))])), index


def test_an_arc_record_with_an_impossible_date_is_handed_out_with_the_servers(tmp_path):
    block = b"HTTP/1.0 200 OK\nContent-Type: text/html\nDate: 2 Jan 2009 03:04:05 GMT\n\n<p>"
    line = f"{SITE}/0 192.0.2.1 20091302030405 text/html {len(block)}\n"
    (capture,) = read_captures([str(saved(tmp_path, arc()[0] + line.encode() + block))])

    assert capture.provenance.warc.time.isoformat() == "2009-01-02T03:04:05+00:00"


@pytest.mark.parametrize("count", [1000, 50_000])
def test_a_heap_of_unfinished_headers_is_not_read_again_from_each(tmp_path, count):
    heap = b"WARC/1.0\r\nWARC-Type: " * count + b"\r\n\r\n"

    pages, failures = read(saved(tmp_path, RECORDS[0] + heap + RECORDS[1]))

    assert pages == [0, 1]
    assert len(failures) < 10
