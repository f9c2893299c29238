"""What a record says that a server answered."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256

from harvester.core.captures import Capture, Failure, Provenance
from harvester.core.urls import is_web_url
from harvester.sources.archives.bodies import BodyError, dechunk, decompress, too_large
from harvester.sources.archives.headers import BLANK_LINE, Fields, parse_fields
from harvester.sources.archives.records import ArchiveRecord

_ROBOTS_TAG = re.compile(rb"\nx-robots-tag[ \t]*:(.*)", re.IGNORECASE)
_STATUS_LINE = re.compile(rb"\s*HTTP(?:/[\d.]*)?[ \t]+(\d{3})", re.IGNORECASE)
_RANGE_FROM_START = re.compile(r"bytes[ =]*0-(\d{1,18})/(\d{1,18})", re.IGNORECASE)
_BLOCK_ENDS = (b"</li>", b"</p>", b"</tr>", b"</dd>", b"</div>")


@dataclass(slots=True)
class Response:
    """The head of a response, resource or revisit record. The body is decoded only on demand."""

    record: ArchiveRecord
    status: int
    fields: Fields
    body_start: int

    @property
    def content_type(self) -> str:
        return self.fields.get("content-type", "")

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()

    @property
    def time(self) -> datetime | None:
        """The record's date or, where that is garbled, the server's."""
        with suppress(ValueError, OverflowError):
            return _in_utc(datetime.fromisoformat(self.record.fields.get("warc-date", "")))
        with suppress(ValueError, OverflowError):
            return _in_utc(parsedate_to_datetime(self.fields.get("date", "")))
        return None

    def capture(self, max_bytes: int) -> Capture | Failure:
        record = self.record
        if not (time := self.time):
            return Failure(record.source, "damaged", f"{record.url}: the record has no date")
        try:
            body = self._body(max_bytes)
        except BodyError as error:
            return Failure(record.source, error.status, f"{record.url}: {error}")
        tags = tuple(
            tag.decode("latin-1") for tag in _ROBOTS_TAG.findall(record.block, 0, self.body_start)
        )
        digest = record.fields.get("warc-payload-digest") or f"sha256:{sha256(body).hexdigest()}"
        pointer = replace(record.pointer, time=time, digest=digest)
        return Capture(Provenance(record.url, time, pointer), self.content_type, body, tags)

    def _body(self, max_bytes: int) -> bytes:
        record = self.record
        if record.length - self.body_start > max_bytes:
            raise too_large(max_bytes)
        body = record.block[self.body_start :]
        all_chunks = all_unpacked = True
        if "chunked" in self.fields.get("transfer-encoding", "").lower():
            body, all_chunks = dechunk(body)
        if encoding := self.fields.get("content-encoding"):
            body, all_unpacked = decompress(body, encoding, max_bytes)
        declared_cut = "warc-truncated" in record.fields or "warc-segment-number" in record.fields
        if all_chunks and all_unpacked and not declared_cut:
            return body
        return _whole_part(body, self.media_type)


def response_in(record: ArchiveRecord) -> Response | None:
    """None for a record that is not about an http or https URL, or is no response."""
    kind = record.kind
    if kind not in ("response", "resource", "revisit"):
        return None
    if not is_web_url(record.url):
        return None
    if kind != "resource" and (status := _STATUS_LINE.match(record.block)):
        return _final_response(record, status)
    # No HTTP head: a stored file, HTTP/0.9, or a revisit that leaves all to its original.
    content_type = record.fields.get("content-type", "")
    is_stated = not content_type.startswith("application/http")
    return Response(record, 200, {"content-type": content_type} if is_stated else {}, 0)


def _final_response(record: ArchiveRecord, status: re.Match[bytes]) -> Response:
    """Behind any interim ones, such as "100 Continue". A whole body has the status 200."""
    while True:
        blank_line = BLANK_LINE.search(record.block, status.end())
        body_start = blank_line.end() if blank_line else len(record.block)
        following = status[1].startswith(b"1") and _STATUS_LINE.match(record.block, body_start)
        if not following:
            break
        status = following
    fields = parse_fields(record.block[status.start(1) : body_start])
    code = int(status[1])
    part = _RANGE_FROM_START.match(fields.get("content-range", ""))
    is_whole = code == 203 or (code == 206 and part and int(part[1]) + 1 == int(part[2]))
    return Response(record, 200 if is_whole else code, fields, body_start)


def _whole_part(body: bytes, media_type: str) -> bytes:
    """Of a body that the crawler cut short, what can be used without inventing anything."""
    lowered = body.lower() if "html" in media_type else b""
    if b"</html>" in lowered[-1024:] or body.rstrip().endswith(b"%%EOF"):
        return body
    if not lowered:
        raise BodyError("incomplete", "the crawler stored only a part of it")
    # Half an entry would be read as a publication with half a title.
    return body[
        : max(lowered.rfind(end) + len(end) if end in lowered else 0 for end in _BLOCK_ENDS)
    ]


def _in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
