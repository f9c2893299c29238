"""OPUS 4, by its SWORD 1.3 import."""

import re

from lxml import etree

from citation_styles import Record
from citation_styles.formats.markup import Element, add_element, add_text, first_text
from citation_styles.formats.outgoing import page_range
from harvester.core.config.delivery import OpusTarget
from harvester.core.config.model import Config
from harvester.core.licences import licence_key
from harvester.delivery.deposit import Deposit
from harvester.delivery.provenance import provenance_lines
from harvester.delivery.targets.base import Attempt, NotStoredError, Receipt, TargetError
from harvester.delivery.targets.packing import remarks, series_statement, xml_document, zipped
from harvester.delivery.targets.sword import SwordServer, document_in
from harvester.delivery.word_lists import language_code

_IDENTIFIERS = ("doi", "isbn", "issn", "urn", "handle", "url", "pmid", "arxiv")
_MAX_KEYWORD_LENGTH = 255
_GROUPS = (
    *("titlesMain", "titles", "abstracts", "persons", "keywords", "dates", "identifiers"),
    *("notes", "collections", "series", "licences", "files"),
)


class Opus(SwordServer):
    def __init__(self, settings: OpusTarget, config: Config) -> None:
        super().__init__(settings, config)
        self._settings = settings

    def missing_fields(self, record: Record) -> list[str]:
        if self._language(record):
            return []
        return [f"a language that it has, not {record.language}" if record.language else "language"]

    def read_service_document(self) -> None:
        self._get(f"{self._settings.url}/sword/servicedocument", "service")

    def send(self, deposit: Deposit, attempt: Attempt) -> Receipt:
        package = zipped("opus.xml", self.preview(deposit), deposit.files)
        # OPUS takes the header's whole value for the package's name.
        headers = {"Content-Disposition": f"{deposit.key}.zip"}
        try:
            response = self._post(f"{self._settings.url}/sword/deposit", package, headers)
        except NotStoredError as error:
            if "InternalFrameworkError" in str(error):  # A 400, but from the midst of the import.
                raise TargetError(str(error)) from None
            raise
        document_id = first_text(document_in(response, "entry"), "id")
        if not document_id.isdecimal():
            raise TargetError(f"{response.url}: the receipt names no document")
        # OPUS drops a file that it dislikes and still answers 201, so none counts as confirmed.
        page = f"{self._settings.url}/frontdoor/index/index/docId/{document_id}"
        return Receipt(document_id, page)

    def preview(self, deposit: Deposit) -> str:
        record, language = deposit.record, self._language(deposit.record)
        root = etree.Element("import")
        document = add_element(root, "opusDocument", **self._attributes(deposit))
        groups = {name: add_element(document, name) for name in _GROUPS}
        _describe(groups, record, language)
        _add_people(groups["persons"], deposit)
        self._add_notes(groups["notes"], deposit)
        if (series := self._settings.series.get(record.series)) and record.series_number:
            add_element(groups["series"], "seriesItem", id=str(series), number=record.series_number)
        of_units = deposit.places(self._settings.units)
        for collection in dict.fromkeys((*self._settings.collections, *of_units)):
            add_element(groups["collections"], "collection", id=str(collection))
        licences = {licence_key(url): number for url, number in self._settings.licences.items()}
        if (number := licences.get(licence_key(record.license))) is not None:
            add_element(groups["licences"], "licence", id=str(number))
        for file in deposit.files:
            shown = str(file.may_be_shown).lower()
            visibility = {"visibleInFrontdoor": shown, "visibleInOai": shown}
            element = add_element(groups["files"], "file", path=file.name, **visibility)
            add_element(element, "checksum", file.sha256, type="sha256")
        for group in groups.values():
            if len(group) == 0:
                document.remove(group)
        return xml_document(root)

    def _add_notes(self, notes: Element, deposit: Deposit) -> None:
        record, provenance = deposit.record, provenance_lines(deposit)
        if self._language(record) != language_code(record):
            provenance.append(f"Language, to be set by hand: {record.language or 'not known'}")
        add_text(notes, "note", "\n".join(provenance), visibility="private")
        number = "" if _is_article_number(record) else record.number and f"No. {record.number}"
        for remark in filter(None, (series_statement(record), number, *remarks(record))):
            add_text(notes, "note", remark, visibility="public")

    def _attributes(self, deposit: Deposit) -> dict[str, str]:
        record = deposit.record
        kind = deposit.types.opus
        first_page, last_page = page_range(record)
        attributes = {
            "oldId": deposit.key,
            "language": self._language(record),
            "type": self._settings.types.get(kind, kind),
            "serverState": "unpublished",
            "belongsToBibliography": str(self._settings.bibliography).lower(),
            "volume": record.volume or ("" if record.container else record.series_number),
            "issue": record.issue,
            "pageFirst": first_page,
            "pageLast": last_page,
            "articleNumber": record.number if _is_article_number(record) else "",
            "edition": record.edition,
            "publisherName": record.publisher,
            "publisherPlace": record.place,
            "creatingCorporation": "; ".join(n.literal for n in record.authors if n.literal),
            "contributingCorporation": "; ".join(n.literal for n in record.editors if n.literal),
        }
        return {name: value for name, value in attributes.items() if value}

    def _language(self, record: Record) -> str:
        code = language_code(record)
        return code if code in self._settings.languages else self._settings.unknown_language


def _is_article_number(record: Record) -> bool:
    return bool(record.container) and record.type not in ("book", "chapter", "report")


def _describe(groups: dict[str, Element], record: Record, language: str) -> None:
    add_text(groups["titlesMain"], "titleMain", record.title, language=language)
    parent = record.container or record.series
    add_text(groups["titles"], "title", parent, type="parent", language=language)
    add_text(groups["abstracts"], "abstract", record.abstract, language=language)
    for keyword in _keywords(record):
        add_text(groups["keywords"], "keyword", keyword, type="uncontrolled", language=language)
    if record.year:
        date = add_element(groups["dates"], "date", type="published", year=f"{record.year:04}")
        if record.month and record.day:
            date.set("monthDay", f"--{record.month:02}-{record.day:02}")
    for name in _IDENTIFIERS:
        add_text(groups["identifiers"], "identifier", getattr(record, name), type=name)


def _keywords(record: Record) -> list[str]:
    """One that is too long for OPUS is a list that was not taken apart, or else no keyword."""
    parts = (
        part.strip()
        for keyword in record.keywords
        for part in (re.split("[,;]", keyword) if len(keyword) > _MAX_KEYWORD_LENGTH else [keyword])
    )
    return [part for part in parts if len(part) <= _MAX_KEYWORD_LENGTH]


def _add_people(persons: Element, deposit: Deposit) -> None:
    record = deposit.record
    roles = {"author": record.authors, "editor": record.editors, "translator": record.translators}
    for role, names in roles.items():
        for name in (name for name in names if not name.literal):
            last_name = ", ".join(filter(None, (name.family, name.suffix)))
            person = add_element(
                persons, "person", role=role, firstName=name.given, lastName=last_name
            )
            if any(ids := deposit.ids_of(name)):
                identifiers = add_element(person, "identifiers")
                for scheme, value in ids._asdict().items():
                    add_text(identifiers, "identifier", value, type=scheme)
