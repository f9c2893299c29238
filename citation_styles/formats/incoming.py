"""From the fields of an entry, in any format, to a tidy record."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from citation_styles.formats.dates import date_from_parts, read_date
from citation_styles.formats.people import stands_for_others
from citation_styles.formats.text import one_line
from citation_styles.formats.type_names import GENERIC_TYPE, genre_of, is_csl_type
from citation_styles.parser.cue_words import IN_PRESS
from citation_styles.record import ROLES, Name, Record
from citation_styles.text import identifiers
from citation_styles.text.dates import Date, named_month

_VERBATIM = (
    *("id", "title", "container", "series", "volume", "issue", "number", "publisher", "place"),
    *("edition", "genre", "status", "urn", "handle", "url", "pdf", "abstract", "language"),
    *("license", "series_number"),
)
_NUMBERING = {"volume", "issue", "number", "pages", "first_page", "last_page", "edition"}
# An address, or what a database writes in place of an empty field.
_NO_NUMBER = re.compile(r"\w@\w|://|^(?:n/a|n\.? ?pag\.?|none|null|unknown)$", re.IGNORECASE)
_NORMALIZERS = {
    "doi": identifiers.normalize_doi,
    "arxiv": identifiers.normalize_arxiv,
    "pmid": identifiers.normalize_pmid,
}
_FOUND_IN_LINKS = {
    "doi": (re.compile(identifiers.DOI_LABEL), identifiers.find_doi),
    "arxiv": (re.compile(r"arxiv\.org/|^arxiv:", re.I), identifiers.find_arxiv),
    "pmid": (re.compile(r"pubmed|^pmid:", re.I), identifiers.find_pmid),
    "urn": (re.compile(r"urn:nbn:", re.I), identifiers.find_urn),
    "handle": (re.compile(r"handle\.net/|^hdl:", re.I), identifiers.find_handle),
}
# Zotero keeps in its note what it has no field for; Google Scholar calls arXiv a journal.
_LABELLED_IDENTIFIER = re.compile(r"\b(?:DOI|PMID|arXiv): ?\S++")
_MAX_IDENTIFIER_CHARACTERS = 2000
_ISBN = re.compile(r"(?<![\dX])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\dX])", re.I)
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dX](?![\d-])", re.I)
_DASH = re.compile(r" ?[-\u2010-\u2015\u2212]+ ?")
_FACT = re.compile(r"(?:^|; )(Type|Names|Series Number|Peer-reviewed): ([^;]++)")
_YES = ("yes", "ja", "true", "wahr", "x", "1")
_LONGEST_DATE = len("2019 Nov 20")
_EDITION = re.compile(r"\d\d?(?![\d/-])")
_PAGE_LABEL = re.compile(r"^(?:pp?|S)\. ?(?=\d)")


def build_record(
    fields: Mapping[str, str],
    *,
    csl_type: str,
    raw: str,
    authors: Iterable[Name] = (),
    editors: Iterable[Name] = (),
    translators: Iterable[Name] = (),
    keywords: Iterable[str] = (),
    links: Iterable[str] = (),
) -> Record:
    """`fields` has the names of Record's attributes, and may also have `subtitle`, `date`,
    `first_page`, `last_page`, `institution`, `note`, `standard_number` (ISBNs and ISSNs),
    `type_label` (the type as the format names it) and `facts` (see `outgoing.note`).
    `links` are addresses and labelled identifiers of the work itself.
    """
    values = {name: tidy for name, value in fields.items() if value and (tidy := _tidy(value))}
    for name in values.keys() & _NUMBERING:
        if _NO_NUMBER.search(values[name]):
            del values[name]
    record = Record(
        type=csl_type or GENERIC_TYPE,
        authors=[name for name in authors if str(name)],
        editors=[name for name in editors if str(name)],
        translators=[name for name in translators if str(name)],
        peer_reviewed=values.get("peer_reviewed", "").lower() in _YES,
        keywords=_keywords(keywords),
        pages=_pages(values),
        raw=raw,
        confidence=1.0,
    )
    for name in _VERBATIM:
        if name in values:
            setattr(record, name, values[name])
    record.title = _with_subtitle(record.title, values.get("subtitle", ""))
    record.publisher = record.publisher or values.get("institution", "")
    record.genre = record.genre or genre_of(values.get("type_label", ""))
    if _is_online_date(record):
        record.edition = ""
    _set_facts(record, dict(_FACT.findall(values.get("facts", ""))))
    record.year, record.month, record.day = _date(values)
    if not record.status and IN_PRESS.search(values.get("year", "")):
        record.status = "in press"
    _set_identifiers(record, values)
    labelled = _LABELLED_IDENTIFIER.findall(f"{values.get('note', '')} {record.container}")
    for link in filter(None, (record.url, *map(_tidy, links), *labelled)):
        _add_link(record, link[:_MAX_IDENTIFIER_CHARACTERS])
    return record


def split_keywords(text: str) -> list[str]:
    """Commas separate keywords only where no stronger separator is in use."""
    return re.split(r"[;\n]" if ";" in text or "\n" in text else ",", text)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))


def _is_online_date(record: Record) -> bool:
    """EndNote keeps the day of online publication in the field for the edition."""
    is_short = 0 < len(record.edition) <= _LONGEST_DATE
    is_date = is_short and read_date(record.edition).month
    return bool(
        is_date or (record.type == "article-journal" and not _EDITION.match(record.edition))
    )


def _set_facts(record: Record, facts: Mapping[str, str]) -> None:
    if is_csl_type(facts.get("Type", "")):
        record.type = facts["Type"]
    record.series_number = record.series_number or facts.get("Series Number", "")
    record.peer_reviewed |= facts.get("Peer-reviewed") in _YES
    is_cut = any(map(stands_for_others, record.authors or record.editors))
    record.et_al = is_cut or facts.get("Names") == "et al."
    for role in ROLES:
        setattr(record, role, [n for n in getattr(record, role) if not stands_for_others(n)])


def _keywords(lines: Iterable[str]) -> list[str]:
    words = (_tidy(word) for line in lines for word in line.split(";"))
    return list(dict.fromkeys(filter(None, words)))


def _with_subtitle(title: str, subtitle: str) -> str:
    if not title or not subtitle or title.endswith(subtitle):
        return title or subtitle
    return f"{title} {subtitle}" if title[-1] in ".:?!" else f"{title}: {subtitle}"


def _pages(values: Mapping[str, str]) -> str:
    pages = _DASH.sub("-", values.get("pages") or values.get("first_page", ""))
    if pages and "-" not in pages and values.get("last_page", pages) != pages:
        pages += f"-{values['last_page']}"
    return _PAGE_LABEL.sub("", pages)


def _date(values: Mapping[str, str]) -> Date:
    date = values.get("date", "")
    whole = read_date(date) if date else Date()
    if "year" not in values:
        return whole
    # EndNote keeps the year apart, and only "Mar 15" in its date.
    month = values.get("month") or (date if not whole.year and named_month(date) else "")
    parts = date_from_parts(values["year"], month, values.get("day", ""))
    return whole if not parts.year or (whole.year == parts.year and whole.month) else parts


def _set_identifiers(record: Record, values: Mapping[str, str]) -> None:
    for name, normalize in _NORMALIZERS.items():
        if name in values:
            setattr(record, name, normalize(values[name][:_MAX_IDENTIFIER_CHARACTERS]))
    # Programs mix the two up, so the shape decides rather than the field.
    numbers = "; ".join(values.get(name, "") for name in ("isbn", "issn", "standard_number"))
    numbers = _DASH.sub("-", numbers)
    record.isbn = next(filter(None, map(identifiers.normalize_isbn, _ISBN.findall(numbers))), "")
    record.issn = next(filter(None, map(identifiers.normalize_issn, _ISSN.findall(numbers))), "")


def _add_link(record: Record, link: str) -> None:
    is_identifier = False
    for name, (sign, find) in _FOUND_IN_LINKS.items():
        if sign.search(link) and (value := find(link)):
            setattr(record, name, getattr(record, name) or value)
            is_identifier = True
    if is_identifier or not link.lower().startswith(("http://", "https://", "ftp://")):
        return
    if link != record.url and link.partition("?")[0].lower().endswith(".pdf"):
        record.pdf = record.pdf or link
    elif link != record.pdf:
        record.url = record.url or link
