"""OPUS 4, by its SWORD 1.3 import."""

from lxml import etree

from citation_styles import Record
from citation_styles.formats.markup import Element, add_element, add_text, first_text
from citation_styles.formats.outgoing import page_range
from harvester.core.config.delivery import OpusTarget
from harvester.core.config.model import Config
from harvester.delivery.code_tables import language_code, type_name
from harvester.delivery.deposit import Deposit
from harvester.delivery.licences import licence_key
from harvester.delivery.provenance import provenance_lines
from harvester.delivery.targets.base import Attempt, NotStoredError, Receipt, TargetError
from harvester.delivery.targets.packing import xml_document, zipped
from harvester.delivery.targets.sword import SwordServer, document_in

_IDENTIFIERS = ("doi", "isbn", "issn", "urn", "handle", "url", "pmid", "arxiv")
_GROUPS = (
    *("titlesMain", "titles", "abstracts", "persons", "keywords", "dates", "identifiers"),
    *("notes", "collections", "licences", "files"),
)


class Opus(SwordServer):
    def __init__(self, settings: OpusTarget, config: Config) -> None:
        super().__init__(settings, config)
        self._settings = settings

    def missing_fields(self, record: Record) -> list[str]:
        return [] if self._language(record) else ["language"]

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
        provenance = "\n".join(provenance_lines(deposit))
        add_text(groups["notes"], "note", provenance, visibility="private")
        for collection in self._settings.collections:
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

    def _attributes(self, deposit: Deposit) -> dict[str, str]:
        record = deposit.record
        kind = type_name(record, "opus")
        first_page, last_page = page_range(record)
        attributes = {
            "oldId": deposit.key,
            "language": self._language(record),
            "type": self._settings.types.get(kind, kind),
            "serverState": "unpublished",
            "belongsToBibliography": str(self._settings.bibliography).lower(),
            "volume": record.volume,
            "issue": record.issue,
            "pageFirst": first_page,
            "pageLast": last_page,
            "articleNumber": record.number if record.container else "",
            "edition": record.edition,
            "publisherName": record.publisher,
            "publisherPlace": record.place,
            "creatingCorporation": "; ".join(n.literal for n in record.authors if n.literal),
            "contributingCorporation": "; ".join(n.literal for n in record.editors if n.literal),
        }
        return {name: value for name, value in attributes.items() if value}

    def _language(self, record: Record) -> str:
        return language_code(record) or self._settings.unknown_language


def _describe(groups: dict[str, Element], record: Record, language: str) -> None:
    add_text(groups["titlesMain"], "titleMain", record.title, language=language)
    parent = record.container or record.series
    add_text(groups["titles"], "title", parent, type="parent", language=language)
    add_text(groups["abstracts"], "abstract", record.abstract, language=language)
    for keyword in record.keywords:
        add_text(groups["keywords"], "keyword", keyword, type="uncontrolled", language=language)
    if record.year:
        date = add_element(groups["dates"], "date", type="published", year=f"{record.year:04}")
        if record.month and record.day:
            date.set("monthDay", f"--{record.month:02}-{record.day:02}")
    for name in _IDENTIFIERS:
        add_text(groups["identifiers"], "identifier", getattr(record, name), type=name)


def _add_people(persons: Element, deposit: Deposit) -> None:
    for role, names in (("author", deposit.record.authors), ("editor", deposit.record.editors)):
        for name in (name for name in names if not name.literal):
            last_name = ", ".join(filter(None, (name.family, name.suffix)))
            person = add_element(
                persons, "person", role=role, firstName=name.given, lastName=last_name
            )
            if any(ids := deposit.ids_of(name)):
                identifiers = add_element(person, "identifiers")
                for scheme, value in ids._asdict().items():
                    add_text(identifiers, "identifier", value, type=scheme)
