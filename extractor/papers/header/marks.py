"""Footnote marks, which tie authors to their affiliations and addresses."""

import re

from extractor.papers.layout import Line

OPEN, CLOSE = "⟦", "⟧"
MARKED = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")

_SYMBOLS = "*⋆★☆†‡§¶‖∥#♯♭♮♠♣♡♥♢♦◊◦•✉⇑⁎✩\ufffd"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_INLINE = re.compile(f"[{_SYMBOLS.replace('•', '')}]+|[⁰¹²³⁴-⁹]+(?:,[⁰¹²³⁴-⁹]+)*")
_ONE_MARK = re.compile(rf"\d+|(?i:[ivx]{{2,4}})\b|([^\W\d_]|[{_SYMBOLS}+?$])\1*|[^\w\s,;()\[\]–-]")
# Box-drawing characters stand in for symbols that the font does not name.
_STAND_INS = 0x2500
_RANGE = re.compile(r"(\d{1,2})[–−-](\d{1,2})")
_ORCID = re.compile(r"\[?(?:https?://)?(?:orcid\.org/)?(?:\d{4} ?[-−–] ?){3}\d{3}[\dX]\]?")
# A mark that touches the next word, and not the last mark, belongs to that word.
_NEIGHBOURING_MARKS = re.compile(rf"{CLOSE}(?! {OPEN}[^{CLOSE}]*{CLOSE}\w)( ?,? ?){OPEN}")
_ORDINAL_ENDING = re.compile(rf"(?<=\d){OPEN}(st|nd|rd|th){CLOSE}")


def marked_text(cell: Line) -> str:
    """The cell's text, with superscripts and footnote symbols between OPEN and CLOSE."""
    parts = []
    for word in cell.words:
        if word.code is not None and len(word.text) == 1:
            text = f"{OPEN}{chr(_STAND_INS + word.code % 0xA0)}{CLOSE}"
        elif word.raised:
            text = f"{OPEN}{word.text}{CLOSE}"
        elif _INLINE.search(word.text):
            text = _INLINE.sub(rf"{OPEN}\g<0>{CLOSE}", word.text).translate(_SUPERSCRIPTS)
        else:
            text = word.text
        parts.append(" " * word.spaced + text)
    text = _NEIGHBOURING_MARKS.sub(r"\1", "".join(parts))
    return _ORCID.sub("", _ORDINAL_ENDING.sub(r"\1", text)).strip()


def unmarked(text: str) -> str:
    return " ".join(MARKED.sub(" ", text).split()).replace(" ,", ",")


def split_marks(printed: str) -> list[str]:
    """ "1-3,*" is the marks 1, 2, 3 and *."""
    spelled = _RANGE.sub(lambda r: ",".join(map(str, range(int(r[1]), int(r[2]) + 1))), printed)
    return [found[0] for found in _ONE_MARK.finditer(spelled)]
