"""Recording a live crawl as WARC 1.1."""

import fcntl
import gzip
import os
import secrets
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from http.client import responses
from importlib.metadata import version
from io import BytesIO, FileIO
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from w3lib.url import safe_url_string
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from harvester.core.captures import Exchange, Headers, WarcPointer
from harvester.core.errors import HarvesterError

SOFTWARE = "harvester"
_DEFAULT_FILE_BYTES = 1_000_000_000  # the size that ISO 28500 recommends
_COMPRESSION_LEVEL = 4
# An archive is handed on as evidence, so it holds no credentials.
_SECRET_HEADERS = frozenset({"authorization", "proxy-authorization", "cookie", "set-cookie"})
_FRAMING_HEADERS = frozenset({"transfer-encoding", "content-length"})


class WarcWriter:
    """Appends exchanges to files in `folder`, which it creates when the first one comes.

    When `write` returns, the records are with the operating system; when it raises, the file
    ends behind the last whole record. `info` adds fields to each file's warcinfo record.
    """

    def __init__(
        self,
        folder: Path,
        info: Mapping[str, str] | None = None,
        max_file_bytes: int = _DEFAULT_FILE_BYTES,
    ) -> None:
        self._folder = folder.absolute()
        self._info = {
            "software": f"{SOFTWARE}/{version('harvester')}",
            "format": "WARC File Format 1.1",
            **{name: _one_line(value) for name, value in (info or {}).items() if value},
        }
        self._max_file_bytes = max_file_bytes
        self._builder = WARCWriter(None, gzip=False, warc_version="1.1")
        self._lock = threading.Lock()
        self._file: FileIO | None = None
        self._warcinfo_id = ""
        self._name = f"{SOFTWARE}-{datetime.now(UTC):%Y%m%d%H%M%S}-{secrets.token_hex(4)}"
        self._serial = 0

    def write(self, exchange: Exchange) -> WarcPointer:
        """Record the response and then its request; returns where the response is."""
        with self._lock:
            try:
                return self._write(exchange)
            except OSError as error:
                raise HarvesterError(
                    f"{self._folder}: cannot write the WARC file: {error.strerror or error}"
                ) from error

    def close(self) -> None:
        with self._lock:
            self._close_file()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, exchange: Exchange) -> WarcPointer:
        if self._file and self._file.tell() >= self._max_file_bytes:
            self._close_file()
        file = self._file = self._file or self._start_file()
        response = self._response(exchange)
        record_id = response.rec_headers["WARC-Record-ID"]
        offset = _append(file, [response, self._request(exchange, record_id)])
        digest = response.rec_headers["WARC-Payload-Digest"]
        return WarcPointer(str(file.name), offset, record_id, exchange.time, digest)

    def _start_file(self) -> FileIO:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{self._name}-{self._serial:05}.warc.gz"
        self._serial += 1
        warcinfo = self._builder.create_warcinfo_record(path.name, self._info)
        self._warcinfo_id = warcinfo.rec_headers["WARC-Record-ID"]
        file = FileIO(str(path), "x")
        # Keeps `remove_records` away until the file is closed. Not every file system has locks.
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            _append(file, [warcinfo])
        except OSError:
            file.close()
            path.unlink()
            raise
        return file

    def _close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            with file, suppress(OSError):
                os.fsync(file.fileno())

    def _response(self, exchange: Exchange) -> Any:
        headers = [
            *_without(exchange.headers, _SECRET_HEADERS | _FRAMING_HEADERS),
            ("Content-Length", str(len(exchange.body))),
        ]
        status = f"{exchange.status} {responses.get(exchange.status, 'Unknown')}"
        http = StatusAndHeaders(status, headers, protocol="HTTP/1.1")
        fields = {"WARC-IP-Address": exchange.ip_address} if exchange.ip_address else {}
        return self._record("response", exchange, http, exchange.body, fields)

    def _request(self, exchange: Exchange, response_id: str) -> Any:
        url = urlsplit(safe_url_string(exchange.url))
        target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        headers = [
            ("Host", url.netloc.rpartition("@")[2]),
            *_without(exchange.request_headers, _SECRET_HEADERS | {"host"}),
        ]
        http = StatusAndHeaders(f"GET {target} HTTP/1.1", headers, is_http_request=True)
        return self._record("request", exchange, http, b"", {"WARC-Concurrent-To": response_id})

    def _record(
        self, kind: str, exchange: Exchange, http: Any, body: bytes, fields: dict[str, str]
    ) -> Any:
        return self._builder.create_warc_record(
            _one_line(exchange.url),
            kind,
            payload=BytesIO(body),
            length=len(body),
            http_headers=http,
            warc_headers_dict={
                "WARC-Date": f"{exchange.time.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%f}Z",
                "WARC-Warcinfo-ID": self._warcinfo_id,
                **fields,
            },
        )


def _append(file: FileIO, records: Iterable[Any]) -> int:
    """Write all of the records or none; returns the offset of the first."""
    pending = memoryview(b"".join(map(_gzip_member, records)))
    offset = file.tell()
    try:
        while pending:
            pending = pending[file.write(pending) :]
    except BaseException:
        file.truncate(offset)
        file.seek(offset)
        raise
    return offset


def _gzip_member(record: Any) -> bytes:
    # warcio's own compression is fixed at level 9, which would slow a crawl down.
    plain = BytesIO()
    WARCWriter(plain, gzip=False).write_record(record)
    return gzip.compress(plain.getvalue(), _COMPRESSION_LEVEL, mtime=0)


def _without(headers: Headers, names: frozenset[str]) -> list[tuple[str, str]]:
    return [
        (_one_line(name), _one_line(value)) for name, value in headers if name.lower() not in names
    ]


def _one_line(text: str) -> str:
    return text.replace("\r", "%0D").replace("\n", "%0A")
