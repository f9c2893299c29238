"""Text reduced to what matters when two spellings are compared."""

import re
import unicodedata

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ACCENTS = re.compile(r"[\u0300-\u036f]+")
_WORD = re.compile(r"[^\W_]+")
_HAS_PLAIN_FORM = re.compile(f"[{''.join(map(chr, _PLAIN_LETTERS))}]")
# A table for bytes is several times as fast as a pattern.
_ASCII_FOLDED = bytes(byte if chr(byte).isalnum() else ord(" ") for byte in range(256)).lower()
_UMLAUT_E = re.compile(r"e(?<=[aou]e)e*")


def fold_umlauts(text: str) -> str:
    """As `fold`. Müller, Mueller and Muller must meet, and only dropping the "e" serves all."""
    return _UMLAUT_E.sub("", fold(text))


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, separated by single spaces."""
    if text.isascii():
        return b" ".join(text.encode().translate(_ASCII_FOLDED).split()).decode()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    if plain.isascii():
        return fold(plain)
    if _HAS_PLAIN_FORM.search(plain):
        plain = plain.translate(_PLAIN_LETTERS)
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", plain)))
