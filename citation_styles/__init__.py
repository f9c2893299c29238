"""Reference strings to records, and records to and from bibliographic formats."""

from importlib import import_module
from typing import TYPE_CHECKING

from citation_styles.record import Name, Record
from citation_styles.text.spans import Span

if TYPE_CHECKING:
    from citation_styles.parser.references import PARSER_VERSION, parse_reference, parse_references
    from citation_styles.parser.styles import Style, StyleError, load_styles

__all__ = [
    "PARSER_VERSION",
    "Name",
    "Record",
    "Span",
    "Style",
    "StyleError",
    "load_styles",
    "parse_reference",
    "parse_references",
]

# Imported on first use: most callers want only records, and patterns take time to compile.
_MODULES = {
    **dict.fromkeys(("PARSER_VERSION", "parse_reference", "parse_references"), "parser.references"),
    **dict.fromkeys(("Style", "StyleError", "load_styles"), "parser.styles"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
