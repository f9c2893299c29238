"""Checking a request's arguments, and the resumption tokens that stand for them."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR, UTC, datetime, timedelta
from typing import Self
from urllib.parse import parse_qsl, urlencode

from harvester.catalogue.query.published import Scope
from harvester.web.oai.sets import scope_of_set

_LIST_ARGUMENTS = {"from", "until", "set"}
# Required and optional arguments.
_VERBS: dict[str, tuple[set[str], set[str]]] = {
    "Identify": (set(), set()),
    "ListMetadataFormats": (set(), {"identifier"}),
    "ListSets": (set(), set()),
    "GetRecord": ({"identifier", "metadataPrefix"}, set()),
    "ListIdentifiers": ({"metadataPrefix"}, _LIST_ARGUMENTS),
    "ListRecords": ({"metadataPrefix"}, _LIST_ARGUMENTS),
}
_RESUMABLE = ("ListSets", "ListIdentifiers", "ListRecords")
_NAME = r"[A-Za-z0-9_.!~*'()-]+"
_URI_CHARACTER = r"(?:[\w.!~*'();/?@&=+$,-]|%[0-9A-Fa-f]{2})"
_DATESTAMP = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9]{2}:[0-9]{2}:[0-9]{2}Z)?"
# A reply repeats the arguments, so they must be what its schema allows there.
_SYNTAX = {
    "metadataPrefix": _NAME,
    "set": rf"{_NAME}(?::{_NAME})*",
    "from": _DATESTAMP,
    "until": _DATESTAMP,
    "identifier": rf"[A-Za-z][A-Za-z0-9+.-]*:(?:{_URI_CHARACTER}|:)+|{_URI_CHARACTER}+",
    "resumptionToken": r"(?s).+",
}


class OaiError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def checked_arguments(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    verbs = [value for name, value in pairs if name == "verb"]
    if len(verbs) != 1 or verbs[0] not in _VERBS:
        raise OaiError("badVerb", f"Give one verb of {', '.join(_VERBS)}.")
    arguments = dict(pairs)
    if len(arguments) != len(pairs):
        raise OaiError("badArgument", "An argument is repeated.")
    names = arguments.keys() - {"verb"}
    required, optional = _VERBS[verbs[0]]
    if "resumptionToken" in names and verbs[0] in _RESUMABLE:
        required, optional = {"resumptionToken"}, set()
    if missing := required - names:
        raise OaiError("badArgument", f"{min(missing)} is missing.")
    if illegal := names - required - optional:
        raise OaiError("badArgument", f"{min(illegal)} is not allowed here.")
    for name in sorted(names):
        if not re.fullmatch(_SYNTAX[name], arguments[name], re.ASCII):
            raise OaiError("badArgument", f"The value of {name} is not valid.")
    _period(arguments)
    return arguments


@dataclass(frozen=True)
class ListRequest:
    """Where a list goes on: `cursor` of `total` are sent, the last with the number `after`.

    A token holds all of this, so it never expires, and outlasts a restart.
    """

    arguments: dict[str, str]
    after: int = 0
    cursor: int = 0
    total: int = 0

    @classmethod
    def from_token(cls, token: str) -> Self:
        position = re.fullmatch(r"([0-9]{1,15})\.([0-9]{1,15})\.([0-9]{1,15})\.([\w-]+)", token)
        try:
            if not position:
                raise ValueError(token)
            query = base64.urlsafe_b64decode(f"{position[4]}==").decode()
            arguments = checked_arguments(parse_qsl(query))
            if "metadataPrefix" not in arguments:
                raise ValueError(token)
        except (ValueError, OaiError):
            raise OaiError("badResumptionToken", "This token is not one of ours.") from None
        return cls(arguments, *map(int, position.groups()[:3]))

    def to_token(self) -> str:
        query = base64.urlsafe_b64encode(urlencode(self.arguments).encode()).decode().rstrip("=")
        return f"{self.after}.{self.cursor}.{self.total}.{query}"

    def scope(self) -> Scope:
        scope = scope_of_set(self.arguments["set"]) if "set" in self.arguments else Scope()
        if scope is None:
            raise OaiError("noRecordsMatch", "There is no such set.")
        start, end = _period(self.arguments)
        return replace(scope, start=start, end=end)


def _period(arguments: dict[str, str]) -> tuple[datetime | None, datetime | None]:
    """`until` includes its whole day or second; the end that is returned lies just after that."""
    first, last = arguments.get("from", ""), arguments.get("until", "")
    if first and last and len(first) != len(last):
        raise OaiError("badArgument", "from and until differ in granularity.")
    if first and last and first > last:
        raise OaiError("badArgument", "from is later than until.")
    start, end = (_time(text) if text else None for text in (first, last))
    unit = timedelta(seconds=1) if "T" in last else timedelta(days=1)
    return start, end + unit if end and end.year < MAXYEAR else None


def _time(datestamp: str) -> datetime:
    try:
        return datetime.fromisoformat(datestamp).replace(tzinfo=UTC)
    except ValueError:
        raise OaiError("badArgument", f"{datestamp} is not a date.") from None
