"""A document's bytes to a `Paper`."""

from pathlib import Path

from extractor.papers.options import PaperOptions
from extractor.papers.paper import Kind, Paper, Status


def extract_paper(source: bytes | Path, options: PaperOptions = PaperOptions()) -> Paper:  # noqa: B008
    """Read a document. Bad input never raises: it gives a `status` and an `error`."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(source) as pdf:
            text = pdf[0].get_textpage().get_text_bounded()
            return Paper(
                kind=Kind.PAPER,
                page_count=len(pdf),
                title=text.strip().partition("\n")[0].strip(),
                confidence={"title": 0.5, "is_paper": 0.5},
            )
    except (pypdfium2.PdfiumError, OSError) as error:
        return Paper(status=Status.DAMAGED, error=str(error))
