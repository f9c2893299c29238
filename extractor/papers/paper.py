"""What is known about one document, and its JSON form."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from citation_styles import Name, Record
from extractor.pages.hit import Hit
from extractor.papers.emails import remove_addresses


class Status(StrEnum):
    OK = "ok"
    UNREADABLE = "unreadable"
    EMPTY = "empty"
    UNSUPPORTED = "unsupported"
    TOO_LARGE = "too-large"
    ENCRYPTED = "encrypted"
    DAMAGED = "damaged"
    NO_TEXT = "no-text"
    GARBLED = "garbled"
    MISSING_PROGRAM = "missing-program"
    ABORTED = "aborted"


class Kind(StrEnum):
    PAPER = "paper"
    THESIS = "thesis"
    SLIDES = "slides"
    POSTER = "poster"
    CV = "cv"
    PUBLICATION_LIST = "publication-list"
    OTHER = "other"


class Place(NamedTuple):
    """A box on a page. Pages count from 1; the box is in the PDF's own coordinates."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass(slots=True, kw_only=True)
class Author:
    """`given` holds all given names; `first` and `middle` divide them."""

    given: str = ""
    family: str
    suffix: str = ""
    email: str = ""
    affiliations: list[str] = field(default_factory=list)

    @classmethod
    def named(cls, name: Name) -> Self:
        return cls(given=name.given, family=name.family or name.literal, suffix=name.suffix)

    @property
    def name(self) -> Name:
        return Name(family=self.family, given=self.given, suffix=self.suffix)

    @property
    def first(self) -> str:
        return self.given.partition(" ")[0]

    @property
    def middle(self) -> str:
        return self.given.partition(" ")[2]


@dataclass(frozen=True, slots=True)
class Section:
    number: str
    title: str
    level: int


@dataclass(slots=True, kw_only=True)
class Anchor:
    """A citation in the text, such as "[3]", of the entry `paper.references[reference]`.

    "[2,4]" gives two anchors. `text` is the part to link, and starts at `sentence[offset]`.
    Only PDF and PostScript give a `place`.
    """

    text: str
    reference: int
    sentence: str
    offset: int
    place: Place | None = None


@dataclass(slots=True, kw_only=True)
class Paper:
    """Unless `status` is OK, `error` says why, and the other fields are empty.

    `confidence` maps the names of the fields that were found to a value from 0 to 1. Each
    reference has its citing sentences in `custom["contexts"]`, its printed label in
    `custom["label"]` and, in a PDF, the values of a `Place` in `custom["place"]`.
    `hits` are the entries of a document that is itself a publication list or CV.
    """

    status: Status = Status.OK
    error: str = ""
    warnings: list[str] = field(default_factory=list)
    kind: Kind = Kind.OTHER
    page_count: int = 0

    title: str = ""
    authors: list[Author] = field(default_factory=list)
    abstract: str = ""
    keywords: list[str] = field(default_factory=list)
    year: int | None = None
    venue: str = ""
    doi: str = ""
    arxiv: str = ""
    language: str = ""
    license: str = ""
    license_statement: str = ""
    publisher_signs: list[str] = field(default_factory=list)
    manuscript_signs: list[str] = field(default_factory=list)

    sections: list[Section] = field(default_factory=list)
    references: list[Record] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    confidence: dict[str, float] = field(default_factory=dict)
    text: str = ""

    @property
    def is_paper(self) -> bool:
        return self.kind in (Kind.PAPER, Kind.THESIS)

    @property
    def is_publisher_version(self) -> bool:
        """Whether the file looks typeset by a publisher; `publisher_signs` has the evidence."""
        return bool(self.publisher_signs)

    def to_record(self) -> Record:
        """The paper's own bibliographic record."""
        attributes = {name: name for name in _RECORD_FIELDS} | {"venue": "container"}
        return Record(
            type="thesis" if self.kind is Kind.THESIS else "article",
            authors=[author.name for author in self.authors],
            title=self.title,
            abstract=self.abstract,
            keywords=list(self.keywords),
            year=self.year,
            container=self.venue,
            doi=self.doi,
            arxiv=self.arxiv,
            language=self.language,
            license=self.license,
            raw=self.title,
            confidence=min(self.confidence.get(name, 0.0) for name in ("title", "is_paper")),
            field_confidence={
                attributes[name]: value
                for name, value in self.confidence.items()
                if name in attributes
            },
        )

    def without_emails(self) -> Self:
        """A copy with no e-mail address in any field, running text included."""
        data = _without_addresses(self.to_json(with_text=True))
        return replace(
            self.from_json(data),
            confidence={name: value for name, value in self.confidence.items() if name != "emails"},
        )

    def to_json(self, *, with_text: bool = False) -> dict[str, Any]:
        data: dict[str, Any] = {
            "status": self.status.value,
            "error": self.error or None,
            "is_paper": self.is_paper,
            "kind": self.kind.value,
        }
        data |= {name: getattr(self, name) for name in _PLAIN_FIELDS}
        data["is_publisher_version"] = self.is_publisher_version
        data["authors"] = [asdict(author) | {"middle": author.middle} for author in self.authors]
        data["sections"] = [asdict(section) for section in self.sections]
        data["references"] = [reference.to_csl() for reference in self.references]
        data["anchors"] = [
            asdict(anchor) | {"place": anchor.place and list(anchor.place)}
            for anchor in self.anchors
        ]
        data["hits"] = [hit.to_json() for hit in self.hits]
        return data | {"text": self.text} if with_text else data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            status=Status(data["status"]),
            error=data["error"] or "",
            kind=Kind(data["kind"]),
            authors=[
                Author(**{key: value for key, value in author.items() if key != "middle"})
                for author in data["authors"]
            ],
            sections=[Section(**section) for section in data["sections"]],
            references=[Record.from_csl(reference) for reference in data["references"]],
            anchors=[
                Anchor(**anchor | {"place": anchor["place"] and Place(*anchor["place"])})
                for anchor in data["anchors"]
            ],
            hits=[Hit.from_json(hit) for hit in data["hits"]],
            text=data.get("text", ""),
            **{name: data[name] for name in _PLAIN_FIELDS if name in data},
        )


_PLAIN_FIELDS = (
    *("title", "abstract", "keywords", "year", "venue", "doi", "arxiv", "language", "license"),
    *("license_statement", "publisher_signs", "manuscript_signs"),
    *("page_count", "warnings", "confidence"),
)
_RECORD_FIELDS = ("title", "authors", "abstract", "keywords", "year", "doi", "arxiv", "language")


def _without_addresses(value: Any) -> Any:
    if isinstance(value, str):
        return remove_addresses(value)
    if isinstance(value, list):
        return [_without_addresses(item) for item in value]
    if isinstance(value, dict):
        return {
            key: "" if key == "email" else _without_addresses(item) for key, item in value.items()
        }
    return value
