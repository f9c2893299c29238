"""How much of a document is read, and by what means."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class PaperOptions:
    """`header_only` reads only the first pages, and gives no sections, references or hits.

    `ocr` sends scans and garbled text layers through Tesseract, with the models
    `ocr_languages`. Pages after the first `max_pages` are left out, with a warning.
    `program_timeout` is the time in seconds that one run of a converter may take.
    """

    header_only: bool = False
    ocr: bool = False
    ocr_languages: str = "eng"
    max_pages: int = 1000
    program_timeout: float = 60.0


DEFAULT_OPTIONS = PaperOptions()
