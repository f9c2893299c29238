"""Values that several writers derive from a record."""

import re
from urllib.parse import quote

from citation_styles.formats.type_names import csl_type
from citation_styles.record import Record

_RESOLVERS = {
    "doi": "https://doi.org/{}",
    "urn": "https://nbn-resolving.org/{}",
    "handle": "https://hdl.handle.net/{}",
    "arxiv": "https://arxiv.org/abs/{}",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/{}/",
}
_THESIS_LEVELS = {
    "bachelor": re.compile(r"bachelor|\bB\.? ?(?:Sc|A)\b", re.IGNORECASE),
    "master": re.compile(r"master|diplom|magister|\bM\.? ?(?:Sc|A)\b", re.IGNORECASE),
    "doctoral": re.compile(r"ph\.? ?d|diss|do[ck]tor", re.IGNORECASE),
}


def identifier_links(record: Record) -> dict[str, str]:
    """The address of each identifier that the record has, by attribute."""
    return {
        name: resolver.format(quote(value, safe="/:()"))
        for name, resolver in _RESOLVERS.items()
        if (value := getattr(record, name))
    }


def web_links(record: Record) -> list[str]:
    """The record's URL, and the identifiers that RIS and EndNote have no field for."""
    links = [link for name, link in identifier_links(record).items() if name != "doi"]
    return list(dict.fromkeys(filter(None, (record.url, *links))))


def full_text_link(record: Record) -> str:
    return record.pdf or next(iter(_urls(record, "files")), "")


def source_links(record: Record) -> list[str]:
    """The pages on which the work was seen."""
    return _urls(record, "sightings")


def _urls(record: Record, key: str) -> list[str]:
    entries = record.custom.get(key)
    if not isinstance(entries, list):
        return []
    urls = (entry.get("url") for entry in entries if isinstance(entry, dict))
    return list(dict.fromkeys(url for url in urls if url and isinstance(url, str)))


def date_text(record: Record, separator: str = "-") -> str:
    """As much of year, month and day as is known; never the date of a crawl."""
    if record.year is None:
        return ""
    parts = (record.month, record.day) if record.month else ()
    return separator.join([f"{record.year:04}", *(f"{part:02}" for part in parts if part)])


def page_range(record: Record) -> tuple[str, str]:
    """The first and last page; anything but one range stays whole, as the first."""
    parts = record.pages.split("-")
    if len(parts) == 2 and all(part.isalnum() for part in parts) and parts[0] != parts[1]:
        return parts[0], parts[1]
    return record.pages, ""


def thesis_level(record: Record) -> str:
    """One of "bachelor", "master" and "doctoral" for a thesis whose genre tells; else empty."""
    levels = (level for level, sign in _THESIS_LEVELS.items() if sign.search(record.genre))
    return next(levels, "") if record.type == "thesis" else ""


def lost_type(record: Record, label: str) -> str:
    """The record's type, unless the name that a format has for it reads back as the same."""
    return "" if csl_type(label) == record.type else record.type


def note(record: Record, type_label: str, series_number: str = "") -> str:
    """What RIS and EndNote have no field for. As an author, "et al." would become a person."""
    facts = {
        "Type": lost_type(record, type_label),
        "Names": record.et_al and "et al.",
        "Series Number": series_number,
        "Peer-reviewed": record.peer_reviewed and "yes",
    }
    labelled = (f"{label}: {value}" for label, value in facts.items() if value)
    return "; ".join(filter(None, (unstructured_text(record) or record.status, *labelled)))


def unstructured_text(record: Record) -> str:
    """The entry as found, for a record that has nothing better to show."""
    return "" if record.title else record.raw
