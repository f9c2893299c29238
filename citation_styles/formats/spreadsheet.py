"""CSV and TSV with a publication in each row."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta

from citation_styles.formats import outgoing
from citation_styles.formats.entries import BrokenEntry, FormatError
from citation_styles.formats.incoming import build_record
from citation_styles.formats.latex import from_latex
from citation_styles.formats.people import OTHERS, read_name_list, read_separated, written_name
from citation_styles.formats.table import BYTE_ORDER_MARK, Row, Table, as_text, csv_line, read_table
from citation_styles.formats.text import one_line, without_markup
from citation_styles.formats.type_names import csl_type, is_csl_type, meanings, word_list
from citation_styles.record import Name, Record
from citation_styles.text.dates import named_month

_COLUMNS = (
    *("id", "type", "title", "authors", "editors", "year", "month", "day", "container", "series"),
    *("volume", "issue", "pages", "number", "edition", "publisher", "place", "genre", "status"),
    *("doi", "arxiv", "pmid", "isbn", "issn", "urn", "handle", "url", "pdf", "language"),
    *("license", "keywords", "abstract", "raw", "sources"),
    *("translators", "series_number", "peer_reviewed"),
)
_PREPRINT = "preprint"  # CSL says "article", which in any other table means a journal's
# A table with one of these was written by a program that puts semicolons between names.
_PROGRAMS_COLUMNS = ("zotero_type", "jabref_type", "sources")
_JABREF_TYPES = {
    "1": "book",
    "2": "book",
    "3": "book",
    "5": "chapter",
    "6": "paper-conference",
    "7": "article-journal",
    "9": "thesis",
    "13": "report",
    "14": "manuscript",
}
# JabRef leaves LaTeX in its cells, and does not double the quotation mark of \"u.
_UNDOUBLED_UMLAUT = re.compile(r'\\"(?=[A-Za-z{\\])')
_EDITOR_MARK = re.compile(r" ?\((?:Hg|Hrsg|eds?)\.?\)$", re.IGNORECASE)
_NUMBER_COLUMNS = {"pages", "first_page", "last_page", "issue", "volume", "edition", "pmid"}
_EMBASE_SOURCE = re.compile(
    r"(?P<container>.+?) \((?P<year>\d{4})\)(?: (?P<volume>\w++)(?::(?P<issue>[\w-]++))?)?"
    r"(?: \((?P<pages>\w++-\w++)\))?"
)
_MAX_FIELDS = 100
_ZERO_DECIMALS = re.compile(r"^(\d++)[.,]00?$")
_GROUPED_THOUSANDS = re.compile(r"\d{1,3}(?:[.,'’\s]\d{3})++")
# A date cell without its format shows the days since this one.
_DAY_ZERO = date(1899, 12, 30)
_SERIAL_DATE = re.compile(r"[1-6]\d{4}")
_DAY_AND_MONTH = re.compile(r"\d\d?[-. ]+[^\W\d]{3}|[^\W\d]{3}[-. ]+\d\d")


def has_header(text: str) -> bool:
    try:
        _table(text)
    except FormatError:
        return False
    return True


def unused_columns(text: str) -> tuple[str, ...]:
    return _table(text).unused


def read(text: str) -> Iterator[Record | BrokenEntry]:
    table = _table(text)
    if "jabref_type" in table.keys:
        table = _table(_UNDOUBLED_UMLAUT.sub(r'\g<0>"', text))
    return (row if isinstance(row, BrokenEntry) else _entry(row, table) for row in table.rows)


def _table(text: str) -> Table:
    table = read_table(_with_a_row_per_work(text), meanings("columns").get)
    if "title" not in table.keys or len(table.keys) < 2:
        raise FormatError("the table needs a Title column, and another such as Author or Year")
    return table


def _with_a_row_per_work(text: str) -> str:
    """Embase can also give each field a row, which begins with its name."""
    if not (text.startswith('"TITLE",') and '\n"AUTHOR NAMES",' in text):
        return text
    works: list[dict[str, str]] = []
    try:
        for name, *values in filter(None, csv.reader(io.StringIO(text))):
            works += [{}] if name == "TITLE" else []
            works[-1][name] = "; ".join(filter(None, values))
    except csv.Error as error:
        raise FormatError(str(error)) from None
    names = list(dict.fromkeys(name for work in works for name in work))[:_MAX_FIELDS]
    return "".join(map(csv_line, [names, *([w.get(name, "") for name in names] for w in works)]))


def _entry(row: Row, table: Table) -> Record | BrokenEntry:
    fields = _in_common_terms(row.cells)
    if fields.keys().isdisjoint(("title", "doi", "raw")):
        return BrokenEntry(row.line, "the row has no title")
    label = fields.get("type", "")
    kind = label if is_csl_type(label) and label != "article" else csl_type(label)
    fields["type_label"] = label
    # "Source" is the journal only where nothing else is: else a whole citation, or the database.
    if "container" not in table.keys and "://" not in fields.get("source", ""):
        cited = _EMBASE_SOURCE.match(fields.get("source", ""))
        parts = {name: part for name, part in cited.groupdict().items() if part} if cited else {}
        fields = {"container": fields.get("source", "")} | parts | fields
    # OpenAlex and others pad a bare year.
    if "year" in fields and fields.get("date", "").endswith("-01-01"):
        del fields["date"]
    if "issue" not in table.keys | fields.keys() and kind in ("", "article-journal"):
        fields["issue"] = fields.pop("number", "")
    _undo_number_formats(fields)
    authors = fields.get("full_names") or fields.get("authors", "")
    editors = fields.get("editors", "")
    if _EDITOR_MARK.search(authors):
        authors, editors = "", authors
    read_names = read_name_list if table.keys.isdisjoint(_PROGRAMS_COLUMNS) else read_separated
    record = build_record(
        fields,
        csl_type=kind,
        raw=fields.get("raw", row.source),
        authors=read_names(authors),
        editors=read_names(_EDITOR_MARK.sub("", editors)),
        translators=read_names(fields.get("translators", "")),
        keywords=fields.get("keywords", "").split("\n"),
    )
    signs = (record.id, label, record.authors, record.editors, record.year, record.container)
    if not any((*signs, record.doi, record.url)) and table.keys & {"authors", "year"}:
        return BrokenEntry(row.line, "the row has no author, year or source: a heading or a total?")
    return record


def _undo_number_formats(fields: dict[str, str]) -> None:
    for name in fields.keys() & _NUMBER_COLUMNS:
        value = _ZERO_DECIMALS.sub(r"\1", unicodedata.normalize("NFKC", fields[name]))
        # Among pages, "1,200" could be two of them.
        if name != "pages" and _GROUPED_THOUSANDS.fullmatch(value):
            value = "".join(filter(str.isdecimal, value))
        # Excel turns "3-12" into a date, by rules that depend on its language.
        is_lost = _DAY_AND_MONTH.fullmatch(value) and named_month(value)
        fields[name] = "" if is_lost else value
    if _SERIAL_DATE.fullmatch(fields.get("date", "")):
        fields["date"] = str(_DAY_ZERO + timedelta(days=int(fields["date"])))


def _in_common_terms(cells: Mapping[str, str]) -> dict[str, str]:
    fields = dict(cells)
    if "zotero_type" in cells:
        fields |= {"type": cells["zotero_type"], "genre": cells.get("type", "")}
        # Zotero keeps italics and subscripts as HTML.
        fields |= {name: without_markup(cells[name]) for name in cells.keys() & {"title"}}
    if "jabref_type" in cells:
        fields |= {name: from_latex(cells[name]) for name in cells.keys() - {"id", "url", "doi"}}
        fields["type"] = _JABREF_TYPES.get(cells["jabref_type"], cells["jabref_type"])
    return fields


def write(records: Iterable[Record]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + csv_line(word_list("columns")[column][0] for column in _COLUMNS)
    for record in records:
        yield csv_line(_cells(record))


def _cells(record: Record) -> Iterator[str]:
    derived = {
        "type": _PREPRINT if record.type == "article" else record.type,
        "authors": _names(record.authors, record.et_al and bool(record.authors)),
        "editors": _names(record.editors, record.et_al and not record.authors),
        "translators": _names(record.translators, False),
        "peer_reviewed": "yes" if record.peer_reviewed else "",
        "pages": record.pages.replace("-", "–"),
        "pdf": outgoing.full_text_link(record),
        "keywords": "; ".join(record.keywords),
        "raw": outgoing.unstructured_text(record),
        "sources": " ".join(outgoing.source_links(record)),
    }
    for column in _COLUMNS:
        value = derived[column] if column in derived else getattr(record, column)
        yield as_text(one_line(str(value or "")))


def _names(names: list[Name], is_cut: bool) -> str:
    return "; ".join([*map(written_name, names), *([OTHERS.literal] if is_cut else [])])
