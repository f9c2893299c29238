"""Requests to an archive system, and what each kind of failure says about a deposit."""

import os
import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import ConnectTimeoutError

from citation_styles.text.decoding import decode_text
from harvester.core.errors import UsageError
from harvester.core.http_client import Limits, ServiceError, describe_status, open_session
from harvester.delivery.targets.base import NotStoredError, TargetError, UnavailableError

_REFUSED_DEPOSIT = frozenset({400, 412, 413, 415, 422})
_REFUSED_CLIENT = frozenset({401, 403, 404, 405, 429})
# These end a request before its first byte. A refused connection is of the first kind.
_NEVER_SENT = (ConnectTimeoutError, ssl.SSLCertVerificationError)
_MAX_DETAIL_LENGTH = 300
_MAX_SECRET_BYTES = 8192


def read_secret(key: str, variable: str, path: Path | None) -> str:
    """Raises UsageError, starting with the key at fault."""
    if bool(variable) == bool(path):
        raise UsageError(
            f"{key}_env: name either the environment variable that holds the {key}, "
            f"or with {key}_file a file"
        )
    if path:
        try:
            with path.open("rb") as stream:
                secret = decode_text(stream.read(_MAX_SECRET_BYTES)).strip()
        except OSError as error:
            raise UsageError(f"{key}_file: {path}: {error.strerror}") from None
        problem = f"{key}_file: {path}: the file should hold the {key} alone, on one line"
    else:
        secret = os.environ.get(variable, "").strip()
        # The name is not repeated, in case somebody wrote the secret itself there.
        problem = (
            f"{key}_env: no environment variable of this name holds a {key}; "
            f"set it where cron or systemd will see it, or use {key}_file"
        )
    if not secret or not secret.isprintable():
        raise UsageError(problem)
    return secret


class Connection:
    """The credentials go to the configured host alone, and into no message.

    `explain` finds the server's own words in a refusal.
    """

    def __init__(
        self,
        url: str,
        authorization: str,
        secret: str,
        *,
        contact: str,
        timeout: float,
        explain: Callable[[requests.Response], str],
    ) -> None:
        self._origin = urlsplit(url)[:2]
        self._authorization, self._secret, self._explain = authorization, secret, explain
        limits = Limits(timeout=timeout, attempts=2, max_wait=60, deferrals=3)
        self._session = open_session(contact, limits)

    def request(self, method: str, url: str, *expected: int, **arguments: Any) -> requests.Response:
        """The reply, if it has one of the expected statuses. Otherwise some TargetError."""
        if not self.is_own(url):
            raise UnavailableError(f"{url}: the server refers to another host than `url` names")
        try:
            response = self._session.request(
                method, url, auth=self._authorize, allow_redirects=False, **arguments
            )
        except ServiceError as error:
            kind = UnavailableError if _was_never_sent(error) else TargetError
            raise kind(self.redacted(str(error))) from None
        if response.status_code in expected:
            return response
        details = (url, describe_status(response), self.redacted(self._explain(response)))
        raise _error_kind(response.status_code)(": ".join(filter(None, details)))

    def is_own(self, url: str) -> bool:
        with suppress(ValueError):
            return urlsplit(url)[:2] == self._origin
        return False

    def redacted(self, text: str) -> str:
        """A server's words, fit for a report. Error pages like to repeat the request."""
        for secret in (self._authorization.split()[-1], self._secret):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:_MAX_DETAIL_LENGTH]

    def close(self) -> None:
        self._session.close()

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = self._authorization
        return request


def _error_kind(status: int) -> type[TargetError]:
    if status in _REFUSED_DEPOSIT:
        return NotStoredError
    return UnavailableError if status in _REFUSED_CLIENT else TargetError


def _was_never_sent(error: BaseException | None) -> bool:
    while error and not isinstance(error, _NEVER_SENT):
        error = error.__cause__ or error.__context__
    return error is not None
