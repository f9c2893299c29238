"""Reading one record again, by the pointer that the catalogue keeps."""

import gzip
import re

from harvester.core.captures import Capture, Failure, WarcPointer
from harvester.sources.archives.errors import ArchiveError
from harvester.sources.archives.headers import TRAILER
from harvester.sources.archives.records import Archive, ArchiveRecord, open_archive
from harvester.sources.archives.responses import response_in
from harvester.sources.archives.selection import Content, content_of
from harvester.sources.archives.stream import Position

_LENGTH_LINE = re.compile(rb"^(content-length:\s*)\d+", re.IGNORECASE | re.MULTILINE)
_MAX_RECORD_BYTES = 1 << 30


def read_capture(pointer: WarcPointer) -> Capture:
    """The record's response, decoded. Raises ArchiveError."""
    return read_payload(pointer, _MAX_RECORD_BYTES)[1]


def read_payload(pointer: WarcPointer, max_bytes: int) -> tuple[Content | None, Capture]:
    record = _find(pointer)
    if not (response := response_in(record)):
        raise ArchiveError(record.source, "missing", "the record is no response")
    capture = response.capture(max_bytes)
    if isinstance(capture, Failure):
        raise ArchiveError(capture.source, capture.status, capture.reason)
    return content_of(response), capture


def read_record(pointer: WarcPointer) -> bytes:
    """The record as one gzip member, which is a valid .warc.gz file. Raises ArchiveError."""
    record = _find(pointer)
    if record.header.startswith(b"WARC/"):
        # Differs only for a record that was used in spite of its wrong length.
        header = _LENGTH_LINE.sub(rb"\g<1>%d" % record.length, record.header)
    else:
        header = _warc_header_for_arc(record)
    return gzip.compress(header + record.block + TRAILER, mtime=0)


def _find(pointer: WarcPointer) -> ArchiveRecord:
    with open_archive(pointer.path) as archive:
        end = pointer.offset + 1
        archive.seek_likely_record(pointer.offset, end)
        if record := _scan(archive, end, pointer.record_id):
            return record
        # The file may have been rewritten or recompressed since; the id outlives that.
        archive.seek(Position(0))
        if pointer.record_id and (record := _scan(archive, archive.size, pointer.record_id)):
            return record
    raise ArchiveError(pointer.path, "missing", f"the record {pointer.record_id} is not there")


def _scan(archive: Archive, end: int, record_id: str) -> ArchiveRecord | None:
    def is_wanted(record: ArchiveRecord) -> bool:
        return record.pointer.record_id == record_id and record.length <= _MAX_RECORD_BYTES

    records = archive.records(end, is_wanted)
    return next((r for r in records if isinstance(r, ArchiveRecord) and is_wanted(r)), None)


def _warc_header_for_arc(record: ArchiveRecord) -> bytes:
    response = response_in(record)
    if not (response and (time := response.time)):
        raise ArchiveError(record.source, "damaged", "the record is no response with a date")
    is_http = record.block.startswith(b"HTTP/")
    content_type = (
        "application/http; msgtype=response" if is_http else record.fields["content-type"]
    )
    lines = [
        "WARC/1.1",
        f"WARC-Type: {'response' if is_http else 'resource'}",
        f"WARC-Record-ID: {record.pointer.record_id}",
        f"WARC-Date: {time:%Y-%m-%dT%H:%M:%SZ}",
        f"WARC-Target-URI: {record.url}",
        f"Content-Type: {content_type}",
        f"Content-Length: {record.length}",
    ]
    return "\r\n".join([*lines, "", ""]).encode()
