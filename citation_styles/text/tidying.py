"""Text as it should be stored: composed, on one line, and with its accents on their letters."""

import html
import re
import unicodedata

_COMBINING = {"´": "\u0301", "¨": "\u0308", "˜": "\u0303", "ˇ": "\u030c", "ˆ": "\u0302"}
_COMBINING |= {"˘": "\u0306", "˚": "\u030a", "˝": "\u030b"}
# "´s" and "d´Or" use the accent as an apostrophe.
_LOOSE_ACCENT = re.compile(rf"(?!´s\b|(?<=\w)´[A-Z])([{''.join(_COMBINING)}])([A-Za-zı])")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
_UNUSUAL_SPACE = re.compile(r"[^\S \n\t]|[\x00-\x08]")
_ENTITY = re.compile(r"&#?\w{1,32};")


def tidy(text: str) -> str:
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(_accented, _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def with_plain_spaces(text: str) -> str:
    """No-break spaces and their like as ordinary ones. Every offset stays as it is."""
    return text if text.isprintable() else _UNUSUAL_SPACE.sub(" ", text)


def decode_entities(text: str) -> str:
    """Unlike `html.unescape`, it needs the semicolon and survives a number of any length."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _accented(match: re.Match[str]) -> str:
    """Text copied from a PDF has "G¨odel" for "Gödel"."""
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _COMBINING[match[1]])
    return letter if len(letter) == 1 else match[0]
