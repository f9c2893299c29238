"""DSpace 7 and 8, by SWORD 2 with a METS package."""

from lxml import etree

from citation_styles.formats.markup import Element, add_element, children, first_text, xml_text
from citation_styles.formats.text import one_line
from harvester.core.config.delivery import DSpaceTarget
from harvester.core.config.model import Config
from harvester.delivery.deposit import Deposit
from harvester.delivery.targets.base import Attempt, Receipt, TargetError, UnavailableError
from harvester.delivery.targets.dspace_fields import dspace_fields
from harvester.delivery.targets.packing import xml_document, zipped
from harvester.delivery.targets.sword import STATE_UNKNOWN, SwordServer, document_in

_METS = "http://www.loc.gov/METS/"
_XLINK = "http://www.w3.org/1999/xlink"
_DIM = "http://www.dspace.org/xmlns/dspace/dim"
_PACKAGING = "http://purl.org/net/sword/package/METSDSpaceSIP"
_STATEMENT = "http://purl.org/net/sword/terms/statement"
_ARCHIVED = "http://dspace.org/state/archived"


class DSpace(SwordServer):
    # Up to version 9, the whole package becomes public when the item is accepted.
    can_hide_files = False

    def __init__(self, settings: DSpaceTarget, config: Config) -> None:
        super().__init__(settings, config)
        self._settings = settings
        self._collection_urls: dict[str, str] = {}

    def read_service_document(self) -> None:
        service = self._get(f"{self._settings.url}/servicedocument", "service")
        offered = {
            collection.get("href", ""): first_text(collection, "title")
            for collection in children(service, "workspace/collection")
        }
        self._collection_urls = {
            "": _collection_url(self._settings.collection, offered, "collection")
        }
        for wanted in self._settings.units.values():
            self._collection_urls[wanted] = _collection_url(wanted, offered, "units")

    def preview(self, deposit: Deposit) -> str:
        namespaces = {None: _METS, "xlink": _XLINK, "dim": _DIM}
        mets = etree.Element(f"{{{_METS}}}mets", nsmap=namespaces, ID=deposit.key)
        mets.set("PROFILE", "DSpace METS SIP Profile 1.0")
        self._add_description(mets, deposit)
        group = _add_file_group(mets) if deposit.files else mets
        # DSpace finds the description through this div, so it is needed even without a file.
        item = add_element(add_element(mets, "structMap", TYPE="LOGICAL"), "div", DMDID="dmd")
        for number, file in enumerate(deposit.files):
            facts = {"MIMETYPE": file.media_type, "CHECKSUM": file.md5, "CHECKSUMTYPE": "MD5"}
            element = add_element(group, "file", ID=f"file-{number}", **facts)
            add_element(element, "FLocat", LOCTYPE="URL").set(f"{{{_XLINK}}}href", file.name)
            add_element(add_element(item, "div"), "fptr", FILEID=f"file-{number}")
        return xml_document(mets)

    def _add_description(self, mets: Element, deposit: Deposit) -> None:
        """DIM names DSpace's fields directly, whereas its crosswalk from MODS loses data."""
        section = add_element(mets, "dmdSec", ID="dmd")
        wrapper = add_element(section, "mdWrap", MDTYPE="OTHER", OTHERMDTYPE="DIM")
        dim = add_element(add_element(wrapper, "xmlData"), f"{{{_DIM}}}dim")
        for schema, element, qualifier, value in dspace_fields(deposit, self._settings.orcid_field):
            field = add_element(dim, "field", value, mdschema=schema, element=element)
            if qualifier:
                field.set("qualifier", qualifier)

    def send(self, deposit: Deposit, attempt: Attempt) -> Receipt:
        headers = {
            "Content-Disposition": f"attachment; filename={deposit.key}.zip",
            "Packaging": _PACKAGING,
            "In-Progress": str(self._settings.in_progress).lower(),
            "Slug": deposit.key,
        }
        package = zipped("mets.xml", self.preview(deposit), deposit.files)
        collection = next(iter(deposit.places(self._settings.units)), "")
        response = self._post(self._collection_urls[collection], package, headers)
        receipt = document_in(response, "entry")
        if not (edit_url := response.headers.get("Location")):
            raise TargetError(f"{response.url}: the receipt names no item")
        return self._verified(edit_url, receipt, attempt)

    def reconcile(self, attempt: Attempt) -> Receipt:
        """The account's items are listed by title. An absent one may have been moved or renamed."""
        title = attempt.entry.record and one_line(xml_text(attempt.entry.record.title))
        found = {
            edit_url
            for url in sorted(set(self._collection_urls.values()))
            for item in children(self._get(url, "feed"), "entry")
            if first_text(item, "title") == title
            and not attempt.is_taken(edit_url := first_text(item, "id"))
        }
        if len(found) != 1:
            raise TargetError(f"the account has {len(found)} items of this title")
        edit_url = found.pop()
        return self._verified(edit_url, self._get(edit_url, "entry"), attempt)

    def _verified(self, edit_url: str, receipt: Element, attempt: Attempt) -> Receipt:
        """Only the statement tells whether the item is in review, and which files it has."""
        page = _link(receipt, "alternate")
        try:
            statement = self._get(_link(receipt, _STATEMENT, "application/atom+xml"), "feed")
        except TargetError:
            return Receipt(edit_url, page, warnings=[STATE_UNKNOWN])
        mentioned = {value for element in statement.iter("{*}*") for value in element.values()}
        names = {value.rpartition("/")[2] for value in mentioned}
        files = names & attempt.entry.files.keys()
        return Receipt(edit_url, page, files, is_public=_ARCHIVED in mentioned)


def _collection_url(wanted: str, offered: dict[str, str], key: str) -> str:
    chosen = [
        url
        for url, title in offered.items()
        if wanted in ("", url, title) or url.endswith(f"/collection/{wanted}")
    ]
    if len(chosen) != 1:
        choices = (f"{url.partition('/collection/')[2]} ({offered[url]})" for url in offered)
        raise UnavailableError(
            f"set `{key}` to one of those that the account may deposit in: "
            + (", ".join(choices) or "there is none")
        )
    return chosen[0]


def _add_file_group(mets: Element) -> Element:
    return add_element(add_element(mets, "fileSec"), "fileGrp", USE="CONTENT")


def _link(entry: Element, relation: str, media_type: str = "") -> str:
    for link in children(entry, "link"):
        if link.get("rel") == relation and link.get("type", "").startswith(media_type):
            return link.get("href", "")
    return ""
