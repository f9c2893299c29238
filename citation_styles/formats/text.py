"""Field values as plain text on one line."""

import re

from citation_styles.text.tidying import decode_entities

_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]"
)
_ATTRIBUTES = r"""(?:\s++[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>"""
_HEADING = re.compile(r"\A\s*+<jats:title>[^<]*+</jats:title>")
_BLOCK_TAG = re.compile(rf"</?(?:jats:)?(?:p|br|div|sec|title|ul|ol|li){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(
    rf"</?(?:(?:jats|mml):[\w-]++|a|b|i|u|em|strong|sub|sup|sc|scp|tt|span){_ATTRIBUTES}", re.I
)


def one_line(text: str) -> str:
    """Without control characters and colour codes, and with single spaces for all white space."""
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub("", text)).split())


def without_markup(text: str) -> str:
    """Drop the HTML and JATS tags that publishers leave in metadata; any other `<` stays."""
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", _HEADING.sub("", text)))
    return decode_entities(text)
