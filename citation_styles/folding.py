"""Text reduced to what matters when two spellings are compared."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ACCENTS = re.compile(r"[\u0300-\u036f]+")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, separated by single spaces."""
    if text.isascii():
        return " ".join(_WORD.findall(text.lower()))
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    plain = _ACCENTS.sub("", decomposed).translate(_PLAIN_LETTERS)
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", plain)))
