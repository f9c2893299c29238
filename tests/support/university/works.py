"""The university's people and works: what a harvest of its site should find."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

DOMAIN = "uni-erlenfurt.example"
NAME = {"de": "Universität Erlenfurt", "en": "University of Erlenfurt"}
_DATA = tomllib.loads(Path(__file__).with_name("works.toml").read_text("utf-8"))
INSTITUTES = _DATA["institutes"]


@dataclass(frozen=True)
class Person:
    key: str
    given: str
    family: str
    institute: str

    def __str__(self):
        return f"{self.given} {self.family}"

    @property
    def email(self):
        return f"{self.key}@{DOMAIN}"


@dataclass(frozen=True, kw_only=True)
class Work:
    """`type` is a CSL type, `cites` holds keys of works, and a `licensed` PDF says CC BY."""

    key: str
    type: str
    title: str
    authors: tuple[Person, ...]
    year: int
    language: str = "en"
    container: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    place: str = ""
    publisher: str = ""
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()
    licensed: bool = False

    @property
    def doi(self):
        return f"10.5555/erl.{self.year}.{self.key}" if self.abstract else ""

    @property
    def pdf_path(self):
        if not self.abstract:
            return ""
        return f"/volltexte/{self.authors[0].key}-{self.year}-{self.key}.pdf"


PEOPLE = {key: Person(key, *values) for key, values in _DATA["people"].items()}


def _publication(entry):
    if "book" in entry:
        place, publisher, year = entry.pop("book")
        return {"type": "book", "place": place, "publisher": publisher, "year": year}
    if "preprint" in entry:
        return {"type": "article", "year": entry.pop("preprint")}
    key, *numbers = entry.pop("published")
    venue = _DATA["venues"][key]
    return {
        "type": venue.get("type", "article-journal"),
        "container": venue["name"],
        **dict(zip(("year", "volume", "issue", "pages"), numbers, strict=True)),
    }


def _work(key, entry):
    entry = {name: tuple(v) if isinstance(v, list) else v for name, v in entry.items()}
    authors = tuple(PEOPLE[person] for person in entry.pop("authors"))
    publication = _publication(entry)
    return Work(key=key, authors=authors, **publication, **entry)


WORKS = [_work(key, entry) for key, entry in _DATA["works"].items()]
BY_KEY = {work.key: work for work in WORKS}
VERSIONS = (BY_KEY["layout-preprint"], BY_KEY["layout"])
DOUBTFUL_PAIR = (BY_KEY["grundwasser"], BY_KEY["grundwasser-bericht"])
