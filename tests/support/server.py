"""A real HTTP server on loopback that serves a dict and remembers what it was asked."""

import contextlib
import hashlib
import mimetypes
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

HTML = "text/html; charset=utf-8"
_WITHOUT_BODY = (204, 304)


@dataclass
class Request:
    """One request. `time` is monotonic; `status` and `bytes_sent` (of the body) are our answer."""

    method: str
    target: str
    headers: Message
    body: bytes
    time: float
    status: int = 0
    bytes_sent: int = 0

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def query(self):
        """Each argument with the list of its values."""
        return parse_qs(urlsplit(self.target).query, keep_blank_values=True)


@dataclass
class Reply:
    """A response, sent as given. An iterable body is streamed in chunks, and a Content-Length
    larger than the body makes a connection that breaks off."""

    body: bytes | str | Iterable[bytes] = b""
    status: int = 200
    content_type: str = HTML
    headers: dict[str, str] = field(default_factory=dict)


def content_type_of(path):
    guessed, _ = mimetypes.guess_type(path)
    return HTML if guessed in (None, "text/html") else guessed


class Server:
    """Serves `pages` on a free port while it is entered; the dict may change meanwhile.

    A key is a path with its query, a path, or a prefix that ends in `*`. A value is a body (sent
    with an ETag, or as 304), a `Reply`, or a function from `Request` to either.
    """

    def __init__(self, pages=None, *, tls=None):
        self.pages = {} if pages is None else pages
        self.requests = []
        self._tls = tls

    def __enter__(self):
        self._http = _HttpServer(("127.0.0.1", 0), _Handler)
        self._http.site = self
        if self._tls:
            self._http.socket = self._tls.wrap_socket(self._http.socket, server_side=True)
        self.port = self._http.server_port
        self.address = f"127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()

    def url(self, path="/"):
        return f"{'https' if self._tls else 'http'}://{self.address}{path}"

    def paths(self):
        """What was requested, in order, with queries."""
        return [request.target for request in self.requests]

    def answer(self, request):
        page = self._find(request)
        if callable(page):
            page = page(request)
        if page is None:
            return Reply("<h1>Not found</h1>", status=404)
        if isinstance(page, Reply):
            return page
        body = page.encode() if isinstance(page, str) else page
        etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        status = 304 if request.headers["If-None-Match"] == etag else 200
        return Reply(body, status, content_type_of(request.path), {"ETag": etag})

    def _find(self, request):
        for key in (request.target, request.path):
            if key in self.pages:
                return self.pages[key]
        for key, page in list(self.pages.items()):
            if key.endswith("*") and request.path.startswith(key[:-1]):
                return page
        return None


class _HttpServer(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Clients hang up on purpose, for instance on a body that is too large.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        """Requests are logged in `Server.requests` instead."""

    def _serve(self):
        request = Request(self.command, self.path, self.headers, self._body(), time.monotonic())
        self.server.site.requests.append(request)
        reply = self.server.site.answer(request)
        request.status = reply.status
        self._send(request, reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = _serve  # noqa: N815

    def _body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def _send(self, request, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        whole = isinstance(body, bytes)
        headers = {"Content-Type": reply.content_type} if reply.content_type else {}
        if "Content-Length" in reply.headers:
            self.close_connection = True
        elif reply.status not in _WITHOUT_BODY:
            headers |= {"Content-Length": len(body)} if whole else {"Transfer-Encoding": "chunked"}
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if request.method == "HEAD" or reply.status in _WITHOUT_BODY:
            return
        chunked = "Transfer-Encoding" in headers
        for part in filter(None, [body] if whole else body):
            request.bytes_sent += len(part)
            self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part) if chunked else part)
        if chunked:
            self.wfile.write(b"0\r\n\r\n")
