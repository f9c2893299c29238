"""Text as it should be stored: composed, on one line, and with its accents on their letters."""

import re
import unicodedata

_COMBINING = {"´": "\u0301", "¨": "\u0308", "˜": "\u0303", "ˇ": "\u030c", "ˆ": "\u0302"}
_COMBINING |= {"˘": "\u0306", "˚": "\u030a", "˝": "\u030b"}
# "´s" and "d´Or" use the accent as an apostrophe.
_LOOSE_ACCENT = re.compile(rf"(?!´s\b|(?<=\w)´[A-Z])([{''.join(_COMBINING)}])([A-Za-zı])")
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


def tidy(text: str) -> str:
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(_accented, _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def _accented(match: re.Match[str]) -> str:
    """Text copied from a PDF has "G¨odel" for "Gödel"."""
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _COMBINING[match[1]])
    return letter if len(letter) == 1 else match[0]
