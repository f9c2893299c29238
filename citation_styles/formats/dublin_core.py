"""Simple Dublin Core in OAI-PMH's `oai_dc` container."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from lxml import etree

from citation_styles.formats import outgoing
from citation_styles.formats.dates import read_date
from citation_styles.formats.entries import BrokenEntry
from citation_styles.formats.incoming import build_record
from citation_styles.formats.markup import (
    XSI,
    Element,
    add_text,
    first_text,
    read_elements,
    source_of,
    texts,
    written_collection,
)
from citation_styles.formats.people import read_catalogued_name
from citation_styles.formats.text import without_markup
from citation_styles.formats.type_names import (
    GENERIC_TYPE,
    csl_type,
    genre_of,
    type_names,
    word_list,
)
from citation_styles.record import Name, Record
from citation_styles.text.dates import YEAR
from citation_styles.text.folding import fold
from citation_styles.text.identifiers import find_doi, lone_doi

NAMESPACE = "http://www.openarchives.org/OAI/2.0/oai_dc/"
SCHEMA = "http://www.openarchives.org/OAI/2.0/oai_dc.xsd"
_ELEMENTS = "http://purl.org/dc/elements/1.1/"
_EU_REPO = "info:eu-repo/semantics/"
_TYPE_PREFIX = re.compile(f"^(?:{_EU_REPO}|doc-type:)")
_VERSIONS = {"submitted": f"{_EU_REPO}submittedVersion", "in press": f"{_EU_REPO}acceptedVersion"}
_SOURCE_LABELS = {"volume": "Vol.", "issue": "No.", "pages": "pp."}
_SOURCE_PARTS = {
    "volume": re.compile(r"\b(?:Vol|Bd|Jg)\.? ([^\s;,:]+)"),
    "issue": re.compile(r"\b(?:No|Nr)\.? ([^\s;,:]+)"),
    "pages": re.compile(r"\b(?:pp|S)\. ([^;]+)|(?:^|; )(\d++-\d++)$"),
}
_STANDARD_NUMBER = re.compile(
    r"(?:urn:|info:eu-repo/semantics/altIdentifier/)?(?:[ep]?-?is[bs]n[:/ ]*+)?([\dX -]{8,17})",
    re.IGNORECASE,
)
# As OPUS and DSpace give it. Without a number, a relation may be anything.
_NUMBERED_SERIES = re.compile(
    r"(?!\S+:\S)(?P<series>[^;]*[^; ]) ?; ?(?P<series_number>[^;\d]{0,8}\d[\w/.,-]*)"
)
_OWN_IDENTIFIER = "info:eu-repo/semantics/altIdentifier/"
_CUT_SHORT = "Names: et al."
_TRANSLATOR = re.compile(r" [\[(](?:Translator|Übersetzer(?:in)?)[\])]$", re.IGNORECASE)
_TIMESTAMP = re.compile(r"\dT\d\d:")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# OPUS follows a name with its degrees in brackets, and with its addresses at ORCID and the GND.
_AFTER_NAME = re.compile(
    r"[ ;,|(\[]*+(?:https?://|\borcid\b|\bgnd\b|\d{4}-\d{4}-).*"
    r"| \((?:[^()]*\.[^()]*|dr|phd|prof)\)",
    re.IGNORECASE,
)
# A whole sentence, or more text than a label has.
_PROSE = re.compile(r"(?:\S++ ){3}.*[.?!]$|.{80}")
_CLASSIFICATION = re.compile(r"ddc:|info:eu-repo/")
_LICENSE = re.compile(r"https?://\S+$|cc[-_ ]?(?:by|0)|creative commons", re.IGNORECASE)


def write(records: Iterable[Record]) -> Iterator[str]:
    return written_collection("<dcCollection>", map(to_element, records), "</dcCollection>")


def to_element(record: Record) -> Element:
    """The record as an `oai_dc:dc` element."""
    root = etree.Element(
        f"{{{NAMESPACE}}}dc",
        {f"{{{XSI}}}schemaLocation": f"{NAMESPACE} {SCHEMA}"},
        nsmap={"oai_dc": NAMESPACE, "dc": _ELEMENTS, "xsi": XSI},
    )
    links = [*outgoing.identifier_links(record).values(), record.url]
    values = {
        "title": [record.title],
        "creator": [name.inverted() for name in record.authors],
        "contributor": [
            *(name.inverted() for name in record.editors),
            *(f"{name.inverted()} [Translator]" for name in record.translators),
        ],
        "subject": record.keywords,
        "description": [
            record.abstract,
            outgoing.unstructured_text(record),
            record.et_al * _CUT_SHORT,
        ],
        "publisher": [record.publisher],
        "date": [outgoing.date_text(record)],
        "type": [*_written_types(record), _VERSIONS.get(record.status, "")],
        "identifier": [
            *dict.fromkeys([*links, outgoing.full_text_link(record)]),
            record.isbn and f"urn:isbn:{record.isbn}",
        ],
        "source": [_written_source(record), record.issn and f"urn:issn:{record.issn}"],
        "language": [record.language],
        "relation": [" ; ".join(filter(None, (record.series, record.series_number)))],
        "rights": [record.license],
    }
    for name, items in values.items():
        for text in items:
            add_text(root, f"{{{_ELEMENTS}}}{name}", text)
    return root


def _written_types(record: Record) -> list[str]:
    """The term that aggregators expect, the CSL type where that says too little, and the genre."""
    level = outgoing.thesis_level(record)
    term = f"{level}Thesis" if level else type_names(record.type).eu_repo
    if record.type == "report" and genre_of(record.genre) in ("Working paper", "Arbeitspapier"):
        term = "workingPaper"
    is_vague = term in ("other", "review") and record.type not in (term, GENERIC_TYPE)
    return [_EU_REPO + term, record.type if is_vague else "", record.genre]


def _written_source(record: Record) -> str:
    parts = [
        f"{label} {value}"
        for name, label in _SOURCE_LABELS.items()
        if (value := getattr(record, name))
    ]
    return "; ".join([record.container, *parts]) if record.container else ""


def read(text: str) -> Iterator[Record | BrokenEntry]:
    return read_elements(text, "dc", from_element)


def from_element(element: Element) -> Record:
    """The record in an `oai_dc:dc` element, by the habits of DSpace, EPrints, OPUS and OJS."""
    labels = [_TYPE_PREFIX.sub("", label) for label in texts(element, "type")]
    kind = _type(labels)
    identifiers = [text.replace("&amp;", "&") for text in texts(element, "identifier")]
    relations, sources = texts(element, "relation"), texts(element, "source")
    numbers = map(_STANDARD_NUMBER.fullmatch, [*identifiers, *sources])
    licenses = [text for text in texts(element, "rights") if _LICENSE.match(text)]
    series = next(filter(None, map(_NUMBERED_SERIES.fullmatch, relations)), None)
    fields = _source_fields(sources) | {
        **(series.groupdict() if series else {}),
        "title": first_text(element, "title"),
        "abstract": _abstract(texts(element, "description")),
        "genre": next(filter(None, map(genre_of, reversed(labels))), ""),
        "peer_reviewed": "yes" if "PeerReviewed" in labels else "",
        "facts": _CUT_SHORT if _CUT_SHORT in texts(element, "description") else "",
        "publisher": first_text(element, "publisher"),
        "language": first_text(element, "language").replace("_", "-"),
        "date": _issued(texts(element, "date"), [*identifiers, *sources]),
        "doi": _doi(identifiers, relations, kind),
        "standard_number": "; ".join(number[1] for number in numbers if number),
        "license": min(licenses, key=lambda text: not text.startswith("http"), default=""),
    }
    authors, editors = _people(element, kind)
    record = build_record(
        fields,
        csl_type=kind,
        raw=source_of(element),
        authors=authors,
        editors=editors,
        translators=[
            _name(_TRANSLATOR.sub("", text))
            for text in texts(element, "contributor")
            if _TRANSLATOR.search(text)
        ],
        keywords=[word for word in texts(element, "subject") if not _CLASSIFICATION.match(word)],
        links=[text for text in identifiers if " " not in text],
    )
    # EPrints names a record's own page as a relation, and its files as identifiers.
    pages = (link for link in relations if link.endswith("/") and record.pdf.startswith(link))
    record.url = record.url or next(pages, "")
    return record


def _type(labels: Sequence[str]) -> str:
    # EPrints, which alone says whether a work was reviewed, calls a report a monograph.
    if "Monograph" in labels and {"PeerReviewed", "NonPeerReviewed"} & set(labels):
        return "report"
    kinds = map(csl_type, ["review-book"] if "review-book" in labels else labels)
    return next((kind for kind in kinds if kind not in ("", GENERIC_TYPE)), "")


def _people(element: Element, kind: str) -> tuple[list[Name], list[Name]]:
    """Beside creators, contributors may be anybody, such as a thesis's examiners."""
    if creators := texts(element, "creator"):
        return list(map(_name, creators)), []
    contributors = [
        _name(text) for text in texts(element, "contributor") if not _TRANSLATOR.search(text)
    ]
    return ([], contributors) if kind == "book" else (contributors, [])


def _name(text: str) -> Name:
    return read_catalogued_name(_AFTER_NAME.sub("", text))


def _abstract(descriptions: Iterable[str]) -> str:
    """DSpace gives every kind of description alike: a department, a sponsor, a file's history."""
    notes = tuple(f"{fold(words)} " for words in word_list("description_notes")["openings"])
    prose = (
        text
        for text in map(without_markup, descriptions)
        if _PROSE.match(text) and not fold(text[:80]).startswith(notes)
    )
    return max(prose, key=len, default="")


def _issued(dates: Sequence[str], citations: Sequence[str]) -> str:
    """DSpace gives every kind of date alike: of accession, release, submission and issue."""
    dates = [date for date in dates if "embargo" not in date.lower()]
    if len(dates) == 1 and ":00:00" in dates[0]:  # A day, given as the repository's midnight.
        return dates[0]
    plain = [date for date in dates if not _TIMESTAMP.search(date)]
    years = {date: year for date in plain if (year := read_date(date).year)}
    cited = " ".join(text for text in citations if " " in text)
    if named := [date for date, year in years.items() if str(year) in YEAR.findall(cited)]:
        years = {date: years[date] for date in named}
    # Accession and release are stamped with a time, or else share their day.
    stamps = [date[:10] for date in dates if date not in plain or plain.count(date) > 1]
    accession = min(filter(_DAY.fullmatch, stamps), default="")
    candidates = [date for date in years if not _DAY.fullmatch(date) or date < accession]
    if candidates:  # A work is submitted before it is issued.
        return max(candidates, key=years.__getitem__)
    if accession:
        return min(years, default="")
    today = datetime.now(UTC).date().isoformat()
    return max([date for date in years if date <= today] or years, default="")


def _doi(identifiers: Sequence[str], relations: Sequence[str], kind: str) -> str:
    """A relation's DOI is an article's own as a rule, but for other types that of another work."""
    declared = [text for text in relations if text.startswith(_OWN_IDENTIFIER)]
    for text in (*identifiers, *declared):
        if doi := _named_doi(text):
            return doi
    if kind not in ("article-journal", "paper-conference"):
        return ""
    related = set(map(_named_doi, relations)) - {""}
    dois = related or set(map(find_doi, (text for text in identifiers if " " in text))) - {""}
    return dois.pop() if len(dois) == 1 else ""


def _named_doi(text: str) -> str:
    """The DOI that the text is, or whose address it is; not one within a citation."""
    return lone_doi(text) or (find_doi(text) if "doi" in text.lower() and " " not in text else "")


def _source_fields(sources: Iterable[str]) -> dict[str, str]:
    """From "Journal; Vol. 3 No. 2 (2020); 1-10"."""
    for source in sources:
        if not (_STANDARD_NUMBER.fullmatch(source) or "://" in source or find_doi(source)):
            container, _, details = source.partition("; ")
            found = {name: pattern.search(details) for name, pattern in _SOURCE_PARTS.items()}
            parts = {name: part[part.lastindex or 0] for name, part in found.items() if part}
            return parts | {"container": container}
    return {}
