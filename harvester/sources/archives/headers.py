"""The headers of WARC records, ARC records and HTTP responses."""

import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from citation_styles.text.decoding import decode_text

Fields = dict[str, str]
"""Header values by lower-case name."""

BLANK_LINE = re.compile(rb"\n\r?\n")
TRAILER = b"\r\n\r\n"
LONGEST_START = 1 << 14

_HTTP_ENCODING = "latin-1"
_FIELD = re.compile(r"\n([^\s:]++)[ \t]*+:(.*)")
_FOLD = re.compile(r"\r?\n[ \t]+")
_ARC_HEADER = re.compile(
    rb"^([a-z][a-z0-9+.-]{1,15}:[^\n]{0,8000}?) (\S{1,64}) "
    rb"(\d{14}) ([^\n]{0,2000}) (\d{1,18})\r?\n",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Dialect:
    """`start` and `end` find a record's header; `parse` gives its fields under WARC's names.

    `trailer` shows that a block has ended, even if the next record is damaged.
    """

    start: re.Pattern[bytes]
    end: re.Pattern[bytes]
    parse: Callable[[bytes], Fields]
    trailer: re.Pattern[bytes]


def parse_fields(header: bytes) -> Fields:
    """The `Name: value` lines after the first line. Of a repeated name, the last counts."""
    text = decode_text(header, _HTTP_ENCODING)
    if "\n " in text or "\n\t" in text:
        text = _FOLD.sub(" ", text)
    return {name.lower(): value.strip() for name, value in _FIELD.findall(text)}


def _parse_arc(header: bytes) -> Fields:
    match = _ARC_HEADER.match(header)
    if not match:
        return {}
    url, _, date, rest, length = (decode_text(part, _HTTP_ENCODING) for part in match.groups())
    return {
        "warc-type": "warcinfo" if url.startswith("filedesc:") else "response",
        "warc-target-uri": url,
        "warc-date": f"{date[:8]}T{date[8:]}Z",
        # ARC has no ids. This one is the same at every reading.
        "warc-record-id": f"<{uuid.uuid5(uuid.NAMESPACE_URL, f'{url} {date} {length}').urn}>",
        "content-type": rest.partition(" ")[0],
        "content-length": length,
    }


WARC = Dialect(
    start=re.compile(rb"WARC/\d\.\d\d?\r?\n[\w-]{1,64}:"),
    end=BLANK_LINE,
    parse=parse_fields,
    trailer=re.compile(TRAILER),
)
ARC = Dialect(
    start=_ARC_HEADER,
    end=re.compile(rb"\n"),
    parse=_parse_arc,
    trailer=re.compile(rb"\n(?:https?:|dns:|[a-z]{1,5}\Z)"),
)
