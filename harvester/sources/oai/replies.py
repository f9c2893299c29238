"""Reading the replies of an OAI-PMH 2.0 repository."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from citation_styles.formats import FormatError
from citation_styles.formats.markup import parse_xml, xml_text
from citation_styles.text.decoding import decode_text

_NAMESPACE = "http://www.openarchives.org/OAI/2.0/"
_DEFAULT = {"": _NAMESPACE}
# DSpace answers from an index that cron refreshes, so an item can appear days after its datestamp.
_OVERLAP = timedelta(days=7)
_DECLARATION = re.compile(r"\A\s*+<\?xml[^>]*+>")
_CHARACTER_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,4})|([0-9]{1,5}));")


class ReplyError(Exception):
    """The reply is not what was asked for. The message does not name the repository."""


class ForeignReplyError(ReplyError):
    def __init__(self) -> None:
        super().__init__("the reply is not OAI-PMH")


class ProtocolError(ReplyError):
    """The repository answered with one of the protocol's error codes."""

    def __init__(self, code: str, explanation: str, time: datetime | None) -> None:
        super().__init__(f"the repository answers {code}" + (explanation and f" ({explanation})"))
        self.code = code
        self.time = time


@dataclass(frozen=True, slots=True)
class Identity:
    counts_seconds: bool
    remembers_deletions: bool
    earliest: datetime | None

    def lower_bound(self, time: datetime) -> str | None:
        """The `from` argument that surely covers `time`; None if that takes the whole list."""
        bound = time - _OVERLAP
        # Some repositories refuse a date before their first one.
        if self.earliest and bound <= self.earliest:
            return None
        return bound.strftime("%Y-%m-%dT%H:%M:%SZ" if self.counts_seconds else "%Y-%m-%d")


@dataclass(frozen=True, slots=True)
class ListedRecord:
    """`metadata` is the root element of its description."""

    identifier: str
    deleted: bool
    metadata: etree._Element | None


@dataclass(frozen=True, slots=True)
class Page:
    """One part of a list. `token` is empty on the last, and `time` is the repository's own."""

    time: datetime | None
    entries: list[ListedRecord]
    token: str = ""
    list_size: int | None = None


def read_identity(body: bytes) -> Identity:
    _, content = _open(body, "Identify")
    return Identity(
        counts_seconds="hh" in _text(content, "granularity"),
        remembers_deletions=_text(content, "deletedRecord") == "persistent",
        earliest=_time(_text(content, "earliestDatestamp")),
    )


def read_page(body: bytes) -> Page:
    time, content = _open(body, "ListRecords")
    entries = [_entry(record) for record in content.iterfind("record", _DEFAULT)]
    token = content.find("resumptionToken", _DEFAULT)
    size = "" if token is None else token.get("completeListSize", "")
    list_size = int(size) if re.fullmatch(r"[0-9]{1,12}", size) else None
    return Page(time, entries, _text(content, "resumptionToken"), list_size)


def _entry(record: etree._Element) -> ListedRecord:
    header = record.find("header", _DEFAULT)
    if header is None or not (identifier := _text(header, "identifier")):
        raise ReplyError("a record has no identifier")
    is_deleted = header.get("status") == "deleted"
    return ListedRecord(identifier, is_deleted, record.find("metadata/*", _DEFAULT))


def _open(body: bytes, verb: str) -> tuple[datetime | None, etree._Element]:
    root = _parse(body)
    if root.tag != f"{{{_NAMESPACE}}}OAI-PMH":
        raise ForeignReplyError
    time = _time(_text(root, "responseDate"))
    if (error := root.find("error", _DEFAULT)) is not None:
        explanation = " ".join(_text(root, "error").split())[:200]
        raise ProtocolError(error.get("code", "an error"), explanation, time)
    if (content := root.find(verb, _DEFAULT)) is None:
        raise ReplyError(f"the reply does not answer {verb}")
    return time, content


def _parse(body: bytes) -> etree._Element:
    try:
        return parse_xml(body)
    except FormatError:
        pass
    try:
        return parse_xml(_without_illegal_characters(body))
    except FormatError as error:
        if _NAMESPACE.encode() not in body:
            raise ForeignReplyError from error
        raise ReplyError(f"the reply is damaged: {error}") from error


def _without_illegal_characters(body: bytes) -> bytes:
    """Abstracts pasted from PDFs bring these along. Broken structure is never repaired, since
    records would go missing unnoticed."""

    def legal_reference(match: re.Match[str]) -> str:
        character = chr(int(match[1], 16) if match[1] else int(match[2]))
        return match[0] if xml_text(character) == character else xml_text(character)

    text = decode_text(body, html_body_declared_encoding(body) or "utf-8")
    return xml_text(_CHARACTER_REFERENCE.sub(legal_reference, _DECLARATION.sub("", text))).encode()


def _text(parent: etree._Element, name: str) -> str:
    return parent.findtext(name, "", _DEFAULT).strip()


def _time(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
