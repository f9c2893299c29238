"""The HTTP client for services: repositories, Crossref and archive systems."""

import re
import time
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from harvester.core.errors import HarvesterError, UsageError

_CREDENTIALS = re.compile(r"//[^/?#]*@")
_MAX_REDIRECTS = 5
_CHUNK_BYTES = 64 * 1024
_PASSING_TROUBLE = frozenset({429, 500, 502, 503, 504})
# Anything else may have taken effect although its reply was lost.
_REPEATABLE_METHODS = frozenset({"GET", "HEAD"})
_TRANSPORT_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)


class ServiceError(HarvesterError):
    """A service gave no complete reply."""


class ComeBackLaterError(ServiceError):
    """A service will not answer for longer than we wait."""


@dataclass(frozen=True, slots=True)
class Limits:
    """What one request may cost. Times are in seconds."""

    timeout: float = 120  # of silence
    deadline: float = 600  # for a whole body
    max_bytes: int = 64 * 2**20  # of a body, decompressed
    attempts: int = 4
    backoff: float = 1  # before the second attempt, and doubled each time
    max_wait: float = 300  # the longest Retry-After that is waited out
    deferrals: int = 20  # how often a 503 with Retry-After is, without costing an attempt


DEFAULT_LIMITS = Limits()


def user_agent(contact: str) -> str:
    """Names the program and, if there is a contact, who runs it."""
    product = f"harvester/{version('harvester')}"
    contact = " ".join(contact.split()).encode("ascii", "backslashreplace").decode()
    if not contact:
        return product
    is_address = "@" in contact and ":" not in contact
    return f"{product} (mailto:{contact})" if is_address else f"{product} (+{contact})"


def check_url(url: str) -> None:
    """Raise UsageError unless `url` could be the address of a service."""
    try:
        parts = urllib3.util.parse_url(url)
    except ValueError:
        parts = None
    if not (parts and parts.scheme in ("http", "https") and parts.host):
        raise UsageError(f"{url}: not an http:// or https:// address")


def open_session(contact: str = "", limits: Limits = DEFAULT_LIMITS) -> requests.Session:
    """A session that returns whole replies, of any status, or raises ServiceError.

    GET and HEAD are tried again after passing trouble; other methods are sent once.
    """
    session = _Session()
    session.headers["User-Agent"] = user_agent(contact)
    session.max_redirects = _MAX_REDIRECTS
    for scheme in ("http://", "https://"):
        session.mount(scheme, _BoundedAdapter(limits))
    return session


def without_credentials(url: str) -> str:
    """Without a user name and password, for storing and showing."""
    return _CREDENTIALS.sub("//", url, count=1)


def describe_status(response: requests.Response) -> str:
    """For messages: "HTTP 404 Not Found"."""
    status = response.status_code
    return f"HTTP {status} {next((s.phrase for s in HTTPStatus if s == status), '')}".rstrip()


class _Session(requests.Session):
    def request(self, method: Any, url: Any, *args: Any, **kwargs: Any) -> requests.Response:
        try:
            return super().request(method, url, *args, **kwargs)
        except (*_TRANSPORT_ERRORS, ValueError) as error:  # ValueError: a malformed redirect
            raise ServiceError(f"{_without_secrets(url)}: {_describe(error)}") from error


class _BoundedAdapter(HTTPAdapter):
    """Sits below redirect handling, so that the limits hold for every hop."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits = limits

    def send(
        self, request: requests.PreparedRequest, *args: Any, **kwargs: Any
    ) -> requests.Response:
        kwargs["timeout"] = kwargs.get("timeout") or self._limits.timeout
        limits, retries, deferrals = self._limits, 0, 0
        while request.method in _REPEATABLE_METHODS and retries < limits.attempts - 1:
            asked = None
            try:
                response = self._read(super().send(request, *args, **kwargs))
            except requests.exceptions.SSLError:
                raise
            except _TRANSPORT_ERRORS:
                is_deferred = False
            else:
                if response.status_code not in _PASSING_TROUBLE:
                    return response
                asked = self._requested_wait(response)
                # This is how an OAI-PMH repository paces its harvesters: it is no failure.
                is_deferred = response.status_code == 503 and asked is not None
            time.sleep(max(limits.backoff * 2**retries, asked or 0))
            if is_deferred and deferrals < limits.deferrals:
                deferrals += 1
            else:
                retries += 1
        return self._read(super().send(request, *args, **kwargs))

    def _read(self, response: requests.Response) -> requests.Response:
        limits, source = self._limits, _without_secrets(response.url)
        deadline = time.monotonic() + limits.deadline
        body = bytearray()
        with response:
            # read1 returns what has arrived, so a trickle cannot outlast the deadline.
            while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
                body += chunk
                if len(body) > limits.max_bytes:
                    raise ServiceError(f"{source}: the reply exceeds {limits.max_bytes:,} bytes")
                if time.monotonic() > deadline:
                    raise ServiceError(f"{source}: the reply takes over {limits.deadline:g} s")
        # requests has no public way to cap a body and keep `content` and `json()`.
        response._content = bytes(body)
        return response

    def _requested_wait(self, response: requests.Response) -> float | None:
        try:
            wait = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", ""))
        except urllib3.exceptions.InvalidHeader:
            return None
        if wait > self._limits.max_wait:
            raise ComeBackLaterError(
                f"{_without_secrets(response.url)}: {describe_status(response)}, "
                f"and it asks to wait longer than {self._limits.max_wait:g} s; try again later"
            )
        return wait


def _without_secrets(url: str) -> str:
    return without_credentials(url).partition("?")[0]


def _describe(error: BaseException) -> str:
    if isinstance(error, requests.TooManyRedirects):
        return "too many redirects"
    if isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError):
        return "no answer in time"
    if isinstance(error, urllib3.exceptions.ProtocolError):
        return "the reply broke off"
    cause = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper
    if problem := getattr(cause, "verify_message", None):
        return f"its certificate is not trusted: {problem}"
    return getattr(cause, "strerror", None) or str(cause)
