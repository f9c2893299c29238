"""The words of a page as Tesseract recognises them."""

import io
import re
import statistics

import pypdfium2
from selectolax.lexbor import LexborHTMLParser, LexborNode

from extractor.papers.layout import Font, Word
from extractor.papers.options import PaperOptions
from extractor.papers.reading.glyphs import repair
from extractor.papers.reading.programs import image_to_hocr
from extractor.papers.reading.text_layer import TextLayer, frame_of

_DPI = 300
_MAX_PIXELS = 5000
_DIRECTIONS = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}
# Measured sizes scatter; within this share of the page's usual size they are taken for it.
_SIZE_TOLERANCE = 0.13


def recognise(page: pypdfium2.PdfPage, options: PaperOptions) -> TextLayer:
    frame, width, height = frame_of(page.get_bbox(), _DIRECTIONS[page.get_rotation()])
    scale = min(_DPI / 72, _MAX_PIXELS / max(width, height))
    image = io.BytesIO()
    page.render(scale=scale, grayscale=True).to_pil().save(image, "PPM")
    hocr = image_to_hocr(
        image.getvalue(), round(scale * 72), options.ocr_languages, options.program_timeout
    )
    paragraphs = [
        [line for line in paragraph.iter() if _numbers(line, "baseline")]
        for paragraph in LexborHTMLParser(hocr).css(".ocr_par")
    ]
    sizes = [_numbers(line, "x_size")[0] for lines in paragraphs for line in lines]
    usual = statistics.median(sizes) if sizes else 0.0
    words = []
    for lines in filter(None, paragraphs):
        typical = statistics.median(_numbers(line, "x_size")[0] for line in lines)
        for line in lines:
            size = _snapped(_snapped(_numbers(line, "x_size")[0], typical), usual)
            words += _words(line, Font("ocr", max(round(size / scale * 1.1, 1), 1.0)), scale)
    return TextLayer(words, [], width, height, frame)


def _snapped(size: float, usual: float) -> float:
    return usual if abs(size - usual) < _SIZE_TOLERANCE * usual else size


def _words(line: LexborNode, font: Font, scale: float) -> list[Word]:
    baseline = (_numbers(line, "bbox")[3] + _numbers(line, "baseline")[1]) / scale
    words = []
    for node in line.css(".ocrx_word"):
        left, _, right, _ = _numbers(node, "bbox")
        if text := repair(node.text().strip()):
            words.append(Word(text, left / scale, right / scale, baseline, font))
    return words


def _numbers(node: LexborNode, name: str) -> list[float]:
    """An hOCR property: title="bbox 0 0 10 10; baseline 0.01 -3"."""
    found = re.search(rf"\b{name} ([^;]+)", node.attributes.get("title") or "")
    return [float(number) for number in found[1].split()] if found else []
