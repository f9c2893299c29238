"""What a document says: the entries of a publication list, or the parts of a paper."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from extractor.pages import PageError, extract_page
    from extractor.papers import Paper, PaperOptions, extract_paper

__all__ = ["PageError", "Paper", "PaperOptions", "extract_page", "extract_paper"]

_HOMES = {
    "PageError": "extractor.pages",
    "Paper": "extractor.papers",
    "PaperOptions": "extractor.papers",
    "extract_page": "extractor.pages",
    "extract_paper": "extractor.papers",
}


def __getattr__(name: str) -> Any:
    # On first use, so that reading pages loads no PDF library and the other way round.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
