"""Bytes as text. chardet tells the encoding."""

import re
from typing import NamedTuple

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_PLAIN_ASCII = re.compile(rb"[\x01-\x1a\x1c-\x7f]*+")
# These can make markup of what looks like plain text.
_NEVER = ("utf-7", "hz")
# Short files in Windows-1252 pass for these, which hardly anybody writes.
_ONLY_IF_NAMED = ("cp437", "mac-iceland", "mac-turkish")


class Decoded(NamedTuple):
    text: str
    assumed: str
    """The encoding, if it is a guess: the bytes are not Unicode, and none was named."""

    def remark(self, remedy: str) -> str:
        """What to tell the user about a guess; `remedy` is the option or key that overrules it."""
        return self.assumed and f"not Unicode, so read as {self.assumed}; {remedy} names another"


def decode(data: bytes, encoding: str = "") -> Decoded:
    """`encoding` is what a user or an HTTP header names. It counts unless the bytes are Unicode
    or the name is unknown. Byte-order marks go, and all line ends become LF."""
    named = known_encoding(encoding)
    codec = encoding_of(data, named)
    # Files joined with `cat` carry marks in the middle, too.
    text = data.decode(codec, "replace").replace("\ufeff", "")
    assumed = "" if named or codec.startswith("utf") else codec
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), assumed)


def encoding_of(data: bytes, named: str = "") -> str:
    """The codec for these bytes, or for a stream that begins with them."""
    if _PLAIN_ASCII.fullmatch(data):
        return "utf-8"  # nothing to tell, and an archive has millions of such headers
    import chardet

    codec = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
        include_encodings=(named, *_UNICODE) if named else None,
        exclude_encodings=_NEVER if named else _NEVER + _ONLY_IF_NAMED,
        no_match_encoding=named or "cp1252",
    )["encoding"]
    return codec or "utf-8"  # binary data has none


def decode_text(data: bytes, encoding: str = "") -> str:
    return decode(data, encoding).text


def known_encoding(name: str) -> str:
    """The codec that a name stands for, or "". As in a browser, Latin-1 means Windows-1252."""
    if not name:
        return ""
    from chardet.registry import lookup_encoding
    from w3lib.encoding import resolve_encoding

    codec = lookup_encoding(resolve_encoding(name) or name)
    return codec if codec and codec not in _NEVER else ""
