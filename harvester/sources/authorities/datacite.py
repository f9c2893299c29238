"""DataCite: a work by its DOI or arXiv id."""

from typing import Any
from urllib.parse import quote

from citation_styles import Record
from citation_styles.formats.csl_items import from_item
from citation_styles.text.identifiers import ARXIV_DOI_PREFIX
from harvester.catalogue.schema.evidence import SightingKind
from harvester.core.open_copies import OpenCopy
from harvester.sources.authorities.authority import (
    Authority,
    Description,
    Question,
    at,
    objects,
    page_range,
    text_at,
)

_READ_FIELDS = (
    *("doi", "types", "titles", "creators", "contributors", "publicationYear", "publisher"),
    *("container", "language", "descriptions", "rightsList", "url"),
)
# 500 requests in five minutes.
_INTERVALS = {False: 0.6}


class DataCite(Authority):
    kind = SightingKind.DATACITE
    intervals = _INTERVALS

    def question_about(self, record: Record) -> Question | None:
        doi = record.doi or (record.arxiv and ARXIV_DOI_PREFIX + record.arxiv)
        return _lookup(doi) if doi else None

    def read(self, description: Description) -> Record:
        doi, venue = text_at(description, "doi").lower(), description.get("container")
        titles = {
            text_at(title, "titleType"): text_at(title, "title")
            for title in reversed(objects(description.get("titles")))
        }
        venue_field = "collection-title" if at(venue, "type") == "Series" else "container-title"
        item = {
            "id": doi,
            "DOI": doi,
            "type": text_at(description, "types", "resourceTypeGeneral"),
            "title": titles.get(""),
            "subtitle": titles.get("Subtitle"),
            "author": [_name(person) for person in objects(description.get("creators"))],
            "editor": [_name(person) for person in _having(description, "contributors", "Editor")],
            "issued": text_at(description, "publicationYear"),
            "publisher": description.get("publisher"),
            "language": description.get("language"),
            "abstract": [
                text.get("description") for text in _having(description, "descriptions", "Abstract")
            ],
            "page": page_range(text_at(venue, "firstPage"), text_at(venue, "lastPage")),
        }
        # DataCite calls the repository that holds a data set its container.
        if at(venue, "type") != "DataRepository":
            item |= {venue_field: at(venue, "title"), "volume": at(venue, "volume")}
            item["issue"] = at(venue, "issue")
        record = from_item(item)
        if doi.startswith(ARXIV_DOI_PREFIX):
            record.arxiv = doi.removeprefix(ARXIV_DOI_PREFIX)
        licences = (text_at(terms, "rightsUri") for terms in objects(description.get("rightsList")))
        if licence := next((url for url in licences if "creativecommons.org/" in url), ""):
            version = "submitted" if record.arxiv else ""
            OpenCopy(text_at(description, "url"), version, licence).attach_to(record)
        return record

    def address_of(self, record: Record) -> str:
        return self.url + _lookup(record.doi).target

    def _descriptions(self, reply: Any, question: Question) -> list[Description]:
        return [{name: reply["data"]["attributes"].get(name) for name in _READ_FIELDS}]


def _lookup(doi: str) -> Question:
    return Question(f"/dois/{quote(doi.lower(), safe='/')}", is_search=False)


def _having(description: Description, field: str, role: str) -> list[dict[str, Any]]:
    """Each of `contributors` has a `contributorType`, and so on."""
    key = f"{field.removesuffix('s')}Type"
    return [item for item in objects(description.get(field)) if item.get(key) == role]


def _name(person: dict[str, Any]) -> object:
    if person.get("familyName"):
        return {"family": person["familyName"], "given": person.get("givenName")}
    is_organisation = person.get("nameType") == "Organizational"
    return {"literal": person.get("name")} if is_organisation else person.get("name")
