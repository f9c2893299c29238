"""The words of one PDF page, through PDFium.

The calls into PDFium are most of the cost of reading a paper. So fonts are looked up once per
text object and positions once per word, through prototypes that do the least for each call.
"""

import ctypes
import math
import re
import statistics
from collections import Counter, deque
from collections.abc import Callable, Iterator
from ctypes import byref
from itertools import repeat
from typing import Any, NamedTuple

import numpy
import pypdfium2
import pypdfium2.raw as pdfium

from extractor.papers.layout import Font, Frame, Word
from extractor.papers.reading import glyphs

_POINTER, _INT = ctypes.c_void_p, ctypes.c_int
_BOX_BYTES = ctypes.sizeof(pdfium.FS_RECTF)


def _prototype(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


def _of_character(function: Any, result: Any = _INT) -> Callable[..., Any]:
    """Takes a text page, an index, and places to write to; all pointers must come from `byref`.

    Converting by argument types would double the cost of a call.
    """
    unconverted = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    unconverted.argtypes = None  # type: ignore[assignment]
    return unconverted


_get_unicode = _of_character(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_get_object = _of_character(pdfium.FPDFText_GetTextObject, _POINTER)
_get_size = _of_character(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_get_matrix = _of_character(pdfium.FPDFText_GetMatrix)
_get_origin = _of_character(pdfium.FPDFText_GetCharOrigin)
_get_box = _of_character(pdfium.FPDFText_GetLooseCharBox)
_is_generated = _of_character(pdfium.FPDFText_IsGenerated)
_get_font = _prototype(pdfium.FPDFTextObj_GetFont, _POINTER, _POINTER)
_get_font_name = _prototype(
    pdfium.FPDFFont_GetBaseFontName, ctypes.c_size_t, _POINTER, ctypes.c_char_p, ctypes.c_size_t
)

_BOLD = re.compile(
    r"bold|black|heavy|demi|medi(?!um)|^(?:cm|sf|ec|cs|pl)(?:ss)?bx?(?:ti|sl)?\d|^sfsx"
    r"|[-.,+_](?:s?b|bd|bi|sb)(?:it?)?(?:\+\w+)?$|bd(?:cn|it)|simhei|黑体",
    re.IGNORECASE,
)
_ITALIC = re.compile(
    r"ital|obli|slant|kursiv|^(?:cm|sf|ec|cs|pl)(?:bx)?(?:ti|sl)\d|[-.,+_]b?i(?:\+\w+)?$|it$",
    re.IGNORECASE,
)
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")
_RUN = re.compile(r"[^ \n\t\xa0\u2000-\u200a\u202f\u3000]+")
_REMOVED = "\u200b"
_LINE_END_HYPHEN = "\x02"
_NEAR = (1, -1, 2, -2, 3, -3)
# PDFium puts an accent that is drawn on its own after the whole text object that it is above.
_FAR = (*_NEAR, *range(-4, -100, -1))
# In multiples of the type size.
_UNSPACED_GAP = 0.17
_TRACKING = 0.17
_TIGHT_SPACE = 0.12
_TALL_LETTERS = frozenset("bdhklABDEFHIKLMNPRTUVWXYZ")
_TALL_LETTER_HEIGHT = 0.69


class TextLayer(NamedTuple):
    """Words in the order in which they are drawn; `stamps` is text that runs another way."""

    words: list[Word]
    stamps: list[str]
    width: float
    height: float
    frame: Frame


class _Style(NamedTuple):
    font: Font
    direction: tuple[int, int]


def read_text_layer(page: pypdfium2.PdfPage) -> TextLayer:
    text_page = page.get_textpage()
    try:
        return _PageReader(text_page).read(page.get_bbox())
    finally:
        text_page.close()


def frame_of(box: tuple[float, ...], direction: tuple[int, int]) -> tuple[Frame, float, float]:
    """The frame, width and height of a page whose text runs in `direction`."""
    left, bottom, right, top = box
    cos, sin = direction
    x = left if direction in ((1, 0), (0, 1)) else right
    y = top if direction in ((1, 0), (0, -1)) else bottom
    width, height = right - left, top - bottom
    return (Frame(x, y, cos, sin), width, height) if cos else (Frame(x, y, cos, sin), height, width)


def _characters(text_page: pypdfium2.PdfTextPage, count: int) -> list[str]:
    """One for each index. The page's whole text serves unless PDFium left some out of it."""
    units = (ctypes.c_ushort * (2 * count + 1))()
    characters = ["\ufffe"] * count
    if count and pdfium.FPDFText_GetText(text_page.raw, 0, count, units) == count + 1:
        text = bytes(units)[: 2 * count].decode("utf-16-le", "surrogatepass")
        characters = list(text) if len(text) == count else characters
    handle = byref(text_page.raw.contents)
    # PDFium too puts U+FFFE for what it does not give, such as a hyphen at the end of a line.
    for index in (found.start() for found in re.finditer("\ufffe", "".join(characters))):
        code = _get_unicode(handle, index)
        characters[index] = chr(code) if code < 0x110000 else "\ufffd"
    return characters


class _PageReader:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._text_page = text_page
        self._handle = byref(text_page.raw.contents)
        indexes = range(max(text_page.count_chars(), 0))
        self._objects: list[int | None] = list(map(_get_object, repeat(self._handle), indexes))
        self._characters = _characters(text_page, len(indexes))
        self._floats = (ctypes.c_float * 6)()
        self._floats_address = byref(self._floats)
        self._styles = self._read_styles()

    def read(self, box: tuple[float, ...]) -> TextLayer:
        directions: Counter[tuple[int, int]] = Counter()
        for text_object, count in Counter(self._objects).items():
            if text_object:
                directions[self._styles[text_object].direction] += count
        del directions[0, 0]
        # A stamp in the margin must not turn a page that has little else on it.
        directions[1, 0] = directions[1, 0] * 3 + 1
        direction = directions.most_common(1)[0][0]
        frame, width, height = frame_of(box, direction)
        words, sideways = self._words(self._text(), frame)
        visible = [w for w in words if -5 < w.left < width and 0 < w.baseline < height + 5]
        return TextLayer(visible, [sideways] if sideways else [], width, height, frame)

    def _words(self, text: str, frame: Frame) -> tuple[list[Word], str]:
        words: list[Word] = []
        sideways: list[str] = []
        handle, box, box_address = self._handle, self._floats, self._floats_address
        origin = (ctypes.c_double * 2)()
        x_address, y_address = byref(origin), byref(origin, ctypes.sizeof(ctypes.c_double))
        x0, y0, cos, sin = frame
        direction = cos, sin
        # Which of left, top, right and bottom is the end of a character, seen along the text.
        end_edge = {(1, 0): 2, (0, 1): 1, (-1, 0): 0, (0, -1): 3}[direction]
        end_origin, end_sign = (x0, cos) if cos else (y0, sin)
        for start, end, spaced, style in self._runs(text):
            letters = glyphs.repair(text[start:end], style.font.name)
            if not letters:
                continue
            if style.direction != direction:
                sideways.append(" " * spaced + letters)
                continue
            _get_origin(handle, start, x_address, y_address)
            _get_box(handle, end - 1, box_address)
            x, y = origin[0] - x0, origin[1] - y0
            left, right = x * cos + y * sin, (box[end_edge] - end_origin) * end_sign
            baseline = x * sin - y * cos
            if spaced and letters[:2].isupper() and words and words[-1].text[-1].isupper():
                # PDFium takes the tracking of capitals for spaces, and makes them up.
                are_words = min(len(letters), len(words[-1].text)) > 2
                limit = _TIGHT_SPACE if are_words else _TRACKING
                is_near = 0 < left - words[-1].right < limit * style.font.size
                spaced = not (
                    is_near and _is_generated(handle, start - 1) and not style.font.italic
                )
            words.append(Word(letters, left, max(left, right), baseline, style.font, spaced))
            if letters == "\ufffd":
                words[-1].code = ord(text[start])
        return words, "".join(sideways).strip()

    def _runs(self, text: str) -> Iterator[tuple[int, int, bool, _Style]]:
        """Stretches without a space that belong to one text object."""
        objects, styles = self._objects, self._styles
        for start, end in self._between_spaces(text):
            current, spaced = objects[start], True
            if objects[end - 1] != current:
                for index in range(start + 1, end):
                    if objects[index] != current:
                        if current:
                            yield start, index, spaced, styles[current]
                        start, current, spaced = index, objects[index], False
            if current:
                yield start, end, spaced, styles[current]

    def _between_spaces(self, text: str) -> Iterator[tuple[int, int]]:
        gaps = iter(self._unspaced_gaps(text))
        gap = next(gaps, len(text))
        for found in _RUN.finditer(text):
            start, end = found.span()
            while gap < end:
                yield start, gap
                start, gap = gap, next(gaps, len(text))
            yield start, end

    def _unspaced_gaps(self, text: str) -> list[int]:
        """Where troff made a space by kerning two letters apart, which PDFium overlooks."""
        if len(text) < 4:
            return []
        floats = bytearray(len(text) * _BOX_BYTES)
        first = ctypes.c_char.from_buffer(floats)
        addresses = map(byref, repeat(first), range(0, len(floats), _BOX_BYTES))
        deque(map(_get_box, repeat(self._handle), range(len(text)), addresses), maxlen=0)
        left, top, right, bottom = numpy.frombuffer(floats, numpy.float32).reshape(-1, 4).T
        is_wide = left[1:] - right[:-1] > _UNSPACED_GAP * (top - bottom)[1:]
        # In letter-spaced text the gaps next to it are wide too.
        is_single = is_wide[1:-1] & ~is_wide[:-2] & ~is_wide[2:]
        indexes: list[int] = (numpy.flatnonzero(is_single) + 2).tolist()
        return [
            i
            for i in indexes
            if text[i].isalpha() and (text[i - 1].islower() or text[i - 1] in ",.")
        ]

    def _text(self) -> str:
        """One character per index of the text page, with accents put on their letters."""
        characters = self._characters
        bitmap = {key for key, style in self._styles.items() if style.font.name.startswith("#")}
        if bitmap:
            indexes = [i for i, text_object in enumerate(self._objects) if text_object in bitmap]
            codes = glyphs.bitmap_codes("".join(characters[index] for index in indexes))
            for index in indexes:
                characters[index] = codes.get(characters[index], characters[index])
        text = "".join(characters)
        for found in re.finditer(_LINE_END_HYPHEN, text):
            if pdfium.FPDFText_IsHyphen(self._text_page.raw, found.start()):
                characters[found.start()] = "-"
        for found in glyphs.LOOSE_ACCENT.finditer(text):
            self._place_accent(found.start())
        return "".join(characters).replace("\r\n", "  ")

    def _place_accent(self, index: int) -> None:
        characters = self._characters
        left, bottom, right, top = self._text_page.get_charbox(index)
        x, y, box = (left + right) / 2, (bottom + top) / 2, self._floats
        for other in (index + step for step in (_NEAR if characters[index].isascii() else _FAR)):
            if not (0 <= other < len(characters) and characters[other].isalpha()):
                continue
            _get_box(self._handle, other, self._floats_address)
            slack = (box[1] - box[3]) / 3
            is_under = box[0] <= x <= box[2] and box[3] - slack <= y <= box[1] + 2 * slack
            if is_under and (accented := glyphs.with_accent(characters[other], characters[index])):
                characters[other], characters[index] = accented, _REMOVED
                return

    def _read_styles(self) -> dict[int, _Style]:
        handle, matrix = self._handle, self._floats
        known: dict[tuple[float, ...], _Style] = {}
        styles: dict[int, _Style] = {}
        for index, text_object in enumerate(self._objects):
            if text_object and text_object not in styles:
                _get_matrix(handle, index, self._floats_address)
                key = (_get_font(text_object), _get_size(handle, index), *matrix[:4])
                if key not in known:
                    known[key] = self._style(*key)
                styles[text_object] = known[key]
        return styles

    def _style(self, font: Any, size: float, *matrix: float) -> _Style:
        a, b, c, d = (value if size > 0 else -value for value in matrix)
        scale = math.hypot(a, b) or 1.0
        is_straight = min(abs(a), abs(b)) < 0.1 * scale
        direction = (round(a / scale), round(b / scale)) if is_straight else (0, 0)
        size = abs(size * (a * d - b * c)) / scale
        buffer = ctypes.create_string_buffer(256)
        _get_font_name(font, buffer, len(buffer))
        name = _SUBSET_TAG.sub("", buffer.value.decode("utf-8", "replace"))
        if not name or size < 2:
            size = self._measured_size(font) or size
        slanted = abs(a * c + b * d) > 0.1 * scale * math.hypot(c, d)
        italic = slanted or bool(_ITALIC.search(name))
        size = round(size, 1) if 1 <= size < 1000 else 10.0
        return _Style(Font(name or f"#{size}", size, bool(_BOLD.search(name)), italic), direction)

    def _measured_size(self, font: int) -> float:
        """Type 3 fonts have no name and any nominal size, so measure their letters."""
        tall: list[float] = []
        others: list[float] = []
        for index, text_object in enumerate(self._objects):
            if text_object and _get_font(text_object) == font:
                _, bottom, _, top = self._text_page.get_charbox(index)
                (tall if self._characters[index] in _TALL_LETTERS else others).append(top - bottom)
                if len(tall) > 8:
                    break
        height = statistics.median(tall) if tall else max(others, default=0.0)
        # A damaged font has boxes of any size, or none.
        return round(height / _TALL_LETTER_HEIGHT * 2) / 2 if math.isfinite(height) else 0.0
