"""The one record type: bibliographic fields that convert to and from CSL-JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

# Attribute of Record -> CSL-JSON variable.
_CSL_TEXT = {
    "title": "title",
    "container": "container-title",
    "series": "collection-title",
    "series_number": "collection-number",
    "volume": "volume",
    "issue": "issue",
    "pages": "page",
    "number": "number",
    "publisher": "publisher",
    "place": "publisher-place",
    "edition": "edition",
    "genre": "genre",
    "status": "status",
    "doi": "DOI",
    "pmid": "PMID",
    "isbn": "ISBN",
    "issn": "ISSN",
    "url": "URL",
    "abstract": "abstract",
    "language": "language",
}
# CSL has no variable for these, so they go under `custom` by their own names.
_CUSTOM_TEXT = ("arxiv", "urn", "handle", "license", "pdf", "style")
_CSL_NAMES = {"authors": "author", "editors": "editor", "translators": "translator"}
_NAME_PARTS = ("family", "given", "suffix", "literal")
_FAMILY_PARTS = ("dropping-particle", "non-dropping-particle", "family")
_DATE_PARTS = ("year", "month", "day")
_KEYWORD_SEPARATOR = "; "
_TO_CSL = _CSL_TEXT | _CSL_NAMES | {"year": "issued", "keywords": "keyword"}
_FROM_CSL = {variable: attribute for attribute, variable in _TO_CSL.items()}
_FROM_CSL_TEXT = {variable: attribute for attribute, variable in _CSL_TEXT.items()}

ROLES = tuple(_CSL_NAMES)
"""The attributes that hold lists of names."""
FLAGS = ("et_al", "peer_reviewed")
"""The attributes that are true or unknown. They go under `custom`, and only when true."""
FIELDS = ("type", *ROLES, *_DATE_PARTS, *_CSL_TEXT, "keywords", *_CUSTOM_TEXT[:-1], *FLAGS)
"""The attributes that describe the publication, as opposed to how the record was obtained."""
_OWN_IN_CUSTOM = frozenset((*_CUSTOM_TEXT, *FLAGS, "raw", "confidence"))


@dataclass(frozen=True, slots=True)
class Name:
    """A person, or with only `literal` set, an organisation. `family` includes particles."""

    family: str = ""
    given: str = ""
    suffix: str = ""
    literal: str = ""

    def __str__(self) -> str:
        return self.literal or " ".join(filter(None, (self.given, self.family, self.suffix)))

    def inverted(self) -> str:
        """The form for catalogues: "Family, Given, Suffix"."""
        return self.literal or ", ".join(filter(None, (self.family, self.given, self.suffix)))

    def to_csl(self) -> dict[str, str]:
        parts = zip(_NAME_PARTS, (self.family, self.given, self.suffix, self.literal), strict=True)
        return {key: value for key, value in parts if value}

    @classmethod
    def from_csl(cls, name: Mapping[str, Any]) -> "Name":
        try:
            return _known_name(*name.items())
        except TypeError:  # Another program has put a list there.
            return _read_name(*name.items())


def _read_name(*parts: tuple[str, Any]) -> Name:
    name = {part: str(value) for part, value in parts if value}
    family = " ".join(name[part] for part in _FAMILY_PARTS if part in name)
    return Name(family, *(name.get(part, "") for part in _NAME_PARTS[1:]))


_known_name = lru_cache(maxsize=2**15)(_read_name)


@dataclass(slots=True, kw_only=True)
class Record:
    """What is known about one publication. An unknown field is empty; without a title the
    record is unstructured, and only `raw` can be relied on.

    `type` is a CSL type. `confidence` and the values of `field_confidence` lie between 0 and 1.
    `et_al` says that the source cuts the list of authors short, or without authors, of editors.
    `field_confidence` and `inferred` (fields that the source does not print) use attribute
    names. `custom` holds any further keys of the CSL-JSON `custom` object.
    """

    id: str = ""
    type: str = "document"
    title: str = ""
    authors: list[Name] = field(default_factory=list)
    editors: list[Name] = field(default_factory=list)
    translators: list[Name] = field(default_factory=list)
    et_al: bool = False
    year: int | None = None
    month: int | None = None
    day: int | None = None
    container: str = ""
    series: str = ""
    series_number: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    number: str = ""
    publisher: str = ""
    place: str = ""
    edition: str = ""
    genre: str = ""
    status: str = ""
    peer_reviewed: bool = False
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""
    isbn: str = ""
    issn: str = ""
    urn: str = ""
    handle: str = ""
    url: str = ""
    pdf: str = ""
    abstract: str = ""
    keywords: list[str] = field(default_factory=list)
    language: str = ""
    license: str = ""

    raw: str = ""
    style: str = ""
    confidence: float = 0.0
    field_confidence: dict[str, float] = field(default_factory=dict)
    inferred: list[str] = field(default_factory=list)
    custom: dict[str, Any] = field(default_factory=dict)

    def to_csl(self) -> dict[str, Any]:
        """The record as a CSL-JSON item, with everything of our own under `custom`."""
        item: dict[str, Any] = {"id": self.id, "type": self.type}
        for attribute, variable in _CSL_NAMES.items():
            if names := getattr(self, attribute):
                item[variable] = [name.to_csl() for name in names]
        if self.year is not None:
            parts = [self.year, self.month, self.day if self.month else None]
            item["issued"] = {"date-parts": [[part for part in parts if part is not None]]}
        for attribute, variable in _CSL_TEXT.items():
            if value := getattr(self, attribute):
                item[variable] = value
        if self.keywords:
            item["keyword"] = _KEYWORD_SEPARATOR.join(self.keywords)
        item["custom"] = self._custom_to_csl()
        return item

    def _custom_to_csl(self) -> dict[str, Any]:
        custom: dict[str, Any] = {"raw": self.raw, "confidence": round(self.confidence, 3)}
        if self.field_confidence:
            custom["field_confidence"] = {
                _TO_CSL.get(name, name): round(value, 3)
                for name, value in self.field_confidence.items()
            }
        if self.inferred:
            custom["inferred"] = [_TO_CSL.get(name, name) for name in self.inferred]
        for attribute in (*_CUSTOM_TEXT, *FLAGS):
            if value := getattr(self, attribute):
                custom[attribute] = value
        return custom | self.custom

    @classmethod
    def from_csl(cls, item: Mapping[str, Any]) -> Self:
        """The inverse of `to_csl`. For other programs' CSL-JSON, see `citation_styles.formats`."""
        custom = dict(item.get("custom", ()))
        values: dict[str, Any] = {
            _FROM_CSL_TEXT[variable]: item[variable]
            for variable in item
            if variable in _FROM_CSL_TEXT
        }
        for attribute, variable in _CSL_NAMES.items():
            if variable in item:
                values[attribute] = list(map(Name.from_csl, item[variable]))
        if "issued" in item:
            values.update(zip(_DATE_PARTS, item["issued"]["date-parts"][0], strict=False))
        if "keyword" in item:
            values["keywords"] = item["keyword"].split(_KEYWORD_SEPARATOR)
        for attribute in _OWN_IN_CUSTOM.intersection(custom):
            values[attribute] = custom.pop(attribute)
        return cls(
            id=item.get("id", ""),
            type=item.get("type", "document"),
            field_confidence={
                _FROM_CSL.get(name, name): value
                for name, value in custom.pop("field_confidence", {}).items()
            },
            inferred=[_FROM_CSL.get(name, name) for name in custom.pop("inferred", ())],
            custom=custom,
            **values,
        )
