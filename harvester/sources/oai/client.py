"""Asking an OAI-PMH repository, and following its lists to their end."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

import requests

from harvester.core.http_client import check_url, describe_status
from harvester.sources.oai.replies import (
    ForeignReplyError,
    Identity,
    Page,
    ProtocolError,
    ReplyError,
    read_identity,
    read_page,
)

_PROTOCOL_ARGUMENTS = frozenset(
    {"verb", "identifier", "metadataPrefix", "from", "until", "set", "resumptionToken"}
)
# A repository that filters after paging sends some empty pages, but not this many in a row.
_MAX_IDLE_PAGES = 100
# What Anubis, Cloudflare and their like put on the page that they send instead.
_BOT_WALL = re.compile(
    rb"anubis|not a (?:ro)?bot|captcha|proof.of.work|challenge-platform|just a moment"
    rb"|checking your browser|(?:you are|you.re) (?:a )?human|enable javascript and cookies",
    re.IGNORECASE,
)

_Answer = TypeVar("_Answer")


def base_url(url: str) -> str:
    """Without the protocol's arguments, which come along when a browser's address is copied."""
    check_url(url := url.strip())
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query) if pair[0] not in _PROTOCOL_ARGUMENTS]
    return urlunsplit(parts._replace(query=urlencode(query), fragment=""))


class Client:
    """Its methods raise ReplyError or ServiceError."""

    def __init__(self, session: requests.Session, url: str) -> None:
        self._session = session
        self._url = url

    def identify(self) -> Identity:
        return self._ask(read_identity, {"verb": "Identify"})

    def list_records(self, selection: Mapping[str, str | None]) -> Iterator[Page]:
        """The pages of one list: at least one, which is empty if no record matches."""
        page = self._first_page(selection)
        announced = page.list_size
        tokens: set[str] = set()
        identifiers: set[str] = set()
        idle_pages = 0
        while True:
            yield page
            before = len(identifiers)
            identifiers.update(entry.identifier for entry in page.entries)
            idle_pages = 0 if len(identifiers) > before else idle_pages + 1
            if not page.token:
                return
            if page.token in tokens or idle_pages > _MAX_IDLE_PAGES:
                raise ReplyError("the list never ends: its resumption tokens lead in a circle")
            tokens.add(page.token)
            page = self._next_page(page.token, may_end=0 < (announced or 0) <= len(identifiers))

    def _first_page(self, selection: Mapping[str, str | None]) -> Page:
        try:
            return self._ask(read_page, {"verb": "ListRecords", **selection})
        except ProtocolError as error:
            if error.code != "noRecordsMatch":
                raise
            return Page(error.time, [])

    def _next_page(self, token: str, *, may_end: bool) -> Page:
        try:
            return self._ask(read_page, {"verb": "ListRecords", "resumptionToken": token})
        except ProtocolError as error:
            # Some repositories issue one token too many when their last page is full.
            if error.code != "noRecordsMatch" or not may_end:
                raise
            return Page(error.time, [])

    def _ask(self, read: Callable[[bytes], _Answer], query: Mapping[str, str | None]) -> _Answer:
        response = self._session.get(self._url, params=query)
        try:
            return read(response.content)
        except ForeignReplyError as error:
            raise ReplyError(_instead_of_oai(response, query["verb"] == "Identify")) from error
        except ReplyError as error:
            # Error codes come with status 200 from most repositories, and 422 from Invenio.
            if response.ok or (isinstance(error, ProtocolError) and response.status_code < 500):
                raise
            raise ReplyError(describe_status(response)) from error


def _instead_of_oai(response: requests.Response, is_first_reply: bool) -> str:
    if _BOT_WALL.search(response.content):
        return (
            "a bot wall answers in place of the repository; ask its operator to admit "
            f"the User-Agent {response.request.headers['User-Agent']!r}"
        )
    if not response.ok:
        return describe_status(response)
    if is_first_reply:
        return "the reply is not OAI-PMH; is this the repository's base URL, without a login?"
    return "the repository has identified itself, but this reply is not OAI-PMH"
