"""Repairs to the characters of a text layer: ligatures, loose accents, unmapped codes."""

import re
import unicodedata

COMBINING = {
    "¨": "\u0308", "´": "\u0301", "`": "\u0300", "ˆ": "\u0302", "^": "\u0302", "˜": "\u0303",
    "~": "\u0303", "¯": "\u0304", "ˉ": "\u0304", "˘": "\u0306", "˙": "\u0307", "˚": "\u030a",
    "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328", "ˊ": "\u0301", "ˋ": "\u0300",
} | {chr(code): chr(code) for code in range(0x300, 0x329)}  # fmt: skip
LOOSE_ACCENT = re.compile(f"[{re.escape(''.join(COMBINING))}]")

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Adobe's private codes for small capitals and old-style figures are ASCII plus 0xF700.
_EXPERT_SET = {code: chr(code - 0xF700) for code in range(0xF721, 0xF800)}
_SYMBOLS = {0xF02A: "*", 0xF0B7: "•", 0xF0A7: "•", 0xF0D3: "©", 0xF0E3: "©", 0xF8E9: "©"}
_PLAIN = _LIGATURES | _EXPERT_SET | _SYMBOLS | {0xAD: "-", 0x2010: "-", 0x2011: "-", 0x2217: "*"}
_INVISIBLE = dict.fromkeys((0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF), "")
# Fonts without a Unicode map show their raw codes; these are TeX's two text encodings.
_TEX_LIGATURES = {
    0x0B: "ff",
    0x0C: "fi",
    0x0D: "fl",
    0x0E: "ffi",
    0x0F: "ffl",
    0x19: "ß",
    0x1B: "ff",
    0x1C: "fi",
    0x1D: "fl",
    0x1E: "ffi",
    0x1F: "ffl",
    0x15: "–",
    0x16: "—",
}
_CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0), *range(0xD800, 0xE000)), "\ufffd")
_REPAIRS = _CONTROLS | _TEX_LIGATURES | _PLAIN | _INVISIBLE
# Bitmap fonts from dvips have no glyph names either, so their accents and dashes need help too.
_BITMAP_CODES = {
    "\x10": "ı",
    "\x12": "`",
    "\x13": "´",
    "\x14": "ˇ",
    "\x18": "¸",
    "\x7f": "¨",
    "{": "–",
    "|": "—",
    "\\": "“",
    '"': "”",
}
_MATH_FONT = re.compile(r"SY|MI|EX|Math|Symbol")
_BAD = re.compile(r"[\ufffd\ue000-\uf8ff]")
_TOKEN = re.compile(r"\S+")
_WORDLIKE = re.compile(
    r"""[(\[“"'‘„«¿¡]*(?:[^\W\d_]+(?:[-’'/–—.][^\W\d_]+)*|[\d.,:%/–-]+)[-–)\]”"'’“».,;:!?\d]*"""
)
_SYLLABLES = re.compile(r"[a-z][aeiou][a-z]{2}|[a-z]{2}[aeiou][a-z]")
_UNSPACED_SCRIPT = re.compile(r"[\u0900-\u0eff\u2e80-\ud7ff]")


def repair(text: str, font_name: str = "") -> str:
    if text.isascii() and text.isprintable():
        return text
    # Only in a PDF's text fonts are control codes ligatures.
    if not font_name or _MATH_FONT.search(font_name):
        text = text.translate(_CONTROLS)
    return unicodedata.normalize("NFC", text.translate(_REPAIRS))


def bitmap_codes(text: str) -> dict[str, str]:
    """What the codes in this text from bitmap fonts stand for."""
    # Ghostscript gives the letter c of such fonts the code of a carriage return.
    return _BITMAP_CODES | {"\r": "c"} if text.count("\r") > text.count("c") else _BITMAP_CODES


def with_accent(letter: str, accent: str) -> str:
    """The accented letter as one character, or "" if there is none."""
    composed = unicodedata.normalize(
        "NFC", letter.replace("ı", "i") + COMBINING.get(accent, accent)
    )
    return composed if len(composed) == 1 else ""


def bad_share(text: str) -> float:
    """The share of characters that are unmapped, or in tokens that are neither word nor number."""
    bad = total = 0
    for token in _TOKEN.findall(text):
        total += len(token)
        if _UNSPACED_SCRIPT.search(token) or len(token) < 4:
            bad += len(_BAD.findall(token))
        elif not _WORDLIKE.fullmatch(token):
            # Program code and formulas are full of signs, but have words between them.
            bad += 0 if _SYLLABLES.search(token) else len(token)
    return bad / total if total else 0.0
