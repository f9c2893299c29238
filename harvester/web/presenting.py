"""Records, sightings and items, arranged for people to read."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from citation_styles import Record
from citation_styles.formats.outgoing import date_text, identifier_links
from citation_styles.text.folding import fold
from harvester.catalogue.matching.name_keys import may_be_same_person
from harvester.catalogue.query.works import Item, Sighting, Work
from harvester.catalogue.review.corrections import field_text
from harvester.delivery.deposit import permitted_items

DOUBTFUL_BELOW = 0.7

_SHOWN_FIELDS = (
    *("title", "authors", "editors", "year", "type", "container", "series", "volume", "issue"),
    *("pages", "number", "publisher", "place", "edition", "genre", "status", "doi", "arxiv"),
    *("pmid", "isbn", "issn", "urn", "handle", "url", "language", "license", "keywords"),
    *("translators", "series_number"),
)
_TYPES_WITH_CONTAINER = ("article-journal", "paper-conference", "chapter")
_MAX_URL_LENGTH = 70


class FieldRow(NamedTuple):
    """`doubt` is "missing", "inferred", "uncertain" or empty."""

    name: str
    text: str
    link: str
    doubt: str


class ComparedRow(NamedTuple):
    name: str
    cells: tuple[FieldRow, FieldRow]
    differs: bool


def field_rows(record: Record) -> list[FieldRow]:
    """The fields that the record has, or ought to have, but no URL that repeats an identifier."""
    repeats = identifier_links(record).values()
    rows = (row for row in _all_rows(record) if row.text or row.doubt)
    return [row for row in rows if row.name != "url" or row.text not in repeats]


def compared_rows(first: Record, second: Record) -> list[ComparedRow]:
    return [
        ComparedRow(one.name, (one, other), _contradict(first, second, one.name))
        for one, other in zip(_all_rows(first), _all_rows(second), strict=True)
        if one.text or other.text
    ]


def doubt_about(record: Record, name: str) -> str:
    if not getattr(record, name):
        return "missing" if _is_expected(record, name) else ""
    if name in record.inferred:
        return "" if name == "language" else "inferred"  # Hardly any entry prints its language.
    return "uncertain" if record.field_confidence.get(name, 1) < DOUBTFUL_BELOW else ""


def imprint(record: Record) -> str:
    """Where it appeared, as in "Journal 12(3), 45–67"."""
    numbering = record.volume + (f"({record.issue})" if record.issue else "")
    venue = record.container or record.series or record.publisher or record.genre
    return ", ".join(filter(None, (f"{venue} {numbering}".strip(), record.pages.replace("-", "–"))))


def short_url(url: str) -> str:
    shown = unquote(url.partition("://")[2] or url).removeprefix("www.")
    half = _MAX_URL_LENGTH // 2
    return shown if len(shown) <= _MAX_URL_LENGTH else f"{shown[:half]}…{shown[-half:]}"


def best_sightings(work: Work) -> list[Sighting]:
    """Entries of lists first, and among them those that gave the record most of its fields."""
    origins = list(work.origins.values())
    return sorted(
        work.sightings, key=lambda s: (s.hit is None, s.gone, -origins.count(f"sighting:{s.key}"))
    )


def held_files(work: Work) -> list[Item]:
    """Each file once, however many addresses it has."""
    by_digest: dict[str, Item] = {}
    for item in work.items:
        if item.sha256:
            by_digest.setdefault(item.sha256, item)
    return list(by_digest.values())


def rights_of(work: Work, item: Item) -> str:
    if item.cleared:
        return "cleared"
    permitted = {other.sha256 for other in permitted_items(work, send_uncleared=False)}
    return "licensed" if item.sha256 in permitted else "uncleared"


def _all_rows(record: Record) -> Iterator[FieldRow]:
    links = identifier_links(record) | {"url": record.url}
    for name in _SHOWN_FIELDS:
        text = date_text(record) if name == "year" else field_text(record, name)
        yield FieldRow(name, text, links.get(name, ""), doubt_about(record, name))


def _contradict(first: Record, second: Record, name: str) -> bool:
    """A gap is no contradiction, and neither is an initial for a given name."""
    one, other = getattr(first, name), getattr(second, name)
    if not (one and other):
        return False
    if name in ("authors", "editors", "translators"):
        return len(one) != len(other) or not all(map(may_be_same_person, one, other))
    return fold(str(one)) != fold(str(other))


def _is_expected(record: Record, name: str) -> bool:
    if name == "authors":
        return not record.editors
    if name == "container":
        return record.type in _TYPES_WITH_CONTAINER
    return name in ("title", "year")
