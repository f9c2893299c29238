"""A file's text and format, told from its content."""

import re

from citation_styles.formats.entries import MAX_FILE_BYTES, FormatError
from citation_styles.text.decoding import Decoded, decode

_SAVE_AS_CSV = "save the sheet as CSV, or export the references as RIS or BibTeX"
_BINARY_SIGNATURES = {
    b"PK\x03\x04": f"this is a ZIP or Office file: {_SAVE_AS_CSV}",
    b"\xd0\xcf\x11\xe0": f"this is an Office file: {_SAVE_AS_CSV}",
    b"\x1f\x8b": "this is a gzip file: unpack it first",
    b"%PDF-": "this is a PDF, not a file of references",
    b"SQLite format 3": "this is a database: export the references as RIS or BibTeX",
}
# Comments and Markdown fences come along when JSON is copied from a page.
JSON_DECORATION = r"(?:#|//|```).*+"
_JSON = re.compile(rf"""(?:\s|{JSON_DECORATION})*+(?:\[\s*+[{{\]]|\{{\s*+["}}])""")
_JSON_LINES = re.compile(r"\s*+\{.*\}[ \t]*+\n\s*+\{")
_XML = re.compile(r"\s*+<[?!\w]")
_XML_FORMATS = {
    "mods": re.compile(r"<(?:[\w.-]++:)?mods(?:Collection)?[\s/>]"),
    "dc": re.compile(r"<(?:[\w.-]++:)?dc(?:Collection)?[\s/>]"),
    "endnote-xml": re.compile(r"<xml>\s*+<records[\s/>]|<ref-type[\s>]"),
}
_LINE_FORMAT = re.compile(
    r"^[ \t]*+(?:(?P<bibtex>@[ \t]*+[A-Za-z]++\s*+[{(])"
    r"|(?P<ris>(?i:TY)[ \t\xa0]++[-–])|(?P<endnote>%0 \w)"
    r"|(?P<pubmed>PMID[-–] *+\d)|(?P<wos>PT [A-Z][ \t]*+$))",
    re.MULTILINE,
)


def decoded_file(data: bytes | str, encoding: str = "") -> Decoded:
    """The decoded file, with LF as its only line end."""
    if len(data) > MAX_FILE_BYTES:
        raise FormatError(f"the file is larger than {MAX_FILE_BYTES // 2**20} MB: split it")
    if isinstance(data, str):
        return decode(data.encode("utf-8", "replace"), "utf-8")
    for signature, complaint in _BINARY_SIGNATURES.items():
        if data.startswith(signature):
            raise FormatError(complaint)
    return decode(data, encoding)


def detect_format(text: str) -> str:
    if _JSON.match(text):
        return "jsonl" if _JSON_LINES.match(text) else "csl-json"
    if _XML.match(text):
        for name, pattern in _XML_FORMATS.items():
            if pattern.search(text):
                return name
        raise FormatError("this is XML or HTML, but not EndNote XML, MODS or Dublin Core")
    # A table's cell may hold a whole BibTeX entry, so what comes first decides.
    first_entry = _LINE_FORMAT.search(text)
    if _has_table_header(text[: first_entry.start()] if first_entry else text):
        return "csv"
    if first_entry and first_entry.lastgroup:
        return first_entry.lastgroup
    raise FormatError(
        "not BibTeX, RIS, EndNote, PubMed, Web of Science, CSL-JSON, MODS or Dublin Core, "
        "nor a table with columns such as Title, Author and Year"
    )


def _has_table_header(text: str) -> bool:
    if not text.strip():
        return False
    from citation_styles.formats.spreadsheet import has_header

    return has_header(text)
