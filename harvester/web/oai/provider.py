"""The six verbs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from types import ModuleType

from lxml import etree

from citation_styles.formats import dublin_core, mods
from citation_styles.formats.markup import XSI, Element, add_element
from harvester.catalogue.query import published
from harvester.catalogue.query.published import Publication
from harvester.catalogue.store.database import Catalogue
from harvester.core.config.model import Config
from harvester.delivery.publication_types import add_type_terms, type_terms
from harvester.web.oai.arguments import ListRequest, OaiError, checked_arguments
from harvester.web.oai.sets import all_sets, sets_of

_OAI = "http://www.openarchives.org/OAI/2.0/"
_IDENTIFIER = f"{_OAI}oai-identifier"
_FORMATS = {"oai_dc": dublin_core, "mods": mods}
_MAIL_ADDRESS = re.compile(r"\w[\w.+'-]*@[\w-]+(?:\.[\w-]+)+")


class Provider:
    def __init__(self, catalogue: Catalogue, config: Config, base_url: str) -> None:
        self._catalogue = catalogue
        self._config = config
        self._base_url = base_url
        self._prefix = f"oai:{config.web.repository_identifier}:"

    def answer(self, pairs: Sequence[tuple[str, str]]) -> bytes:
        root = _element(_OAI, "OAI-PMH", f"{_OAI}OAI-PMH.xsd")
        add_element(root, "responseDate", _datestamp(datetime.now(UTC)))
        arguments: dict[str, str] = {}
        try:
            arguments = checked_arguments(pairs)
            content = etree.Element(f"{{{_OAI}}}{arguments['verb']}")
            self._fill(content, arguments)
        except OaiError as error:
            add_element(root, "request", self._base_url, **arguments)
            add_element(root, "error", str(error), code=error.code)
        else:
            add_element(root, "request", self._base_url, **arguments)
            root.append(content)
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True)

    def _fill(self, content: Element, arguments: dict[str, str]) -> None:
        match arguments["verb"]:
            case "Identify":
                self._identify(content)
            case "ListMetadataFormats":
                self._list_formats(content, arguments)
            case "ListSets":
                self._list_sets(content, arguments)
            case "GetRecord":
                metadata_format = _format(arguments)
                self._add_record(content, self._find(arguments["identifier"]), metadata_format)
            case _:
                self._list(content, arguments)

    def _identify(self, content: Element) -> None:
        web, address = self._config.web, _MAIL_ADDRESS.search(self._config.contact)
        earliest = published.earliest_change(self._catalogue) or datetime.now(UTC)
        facts = {
            "repositoryName": web.repository_name,
            "baseURL": self._base_url,
            "protocolVersion": "2.0",
            "adminEmail": address[0] if address else "nobody@harvester.invalid",
            "earliestDatestamp": _datestamp(earliest),
            "deletedRecord": "persistent",
            "granularity": "YYYY-MM-DDThh:mm:ssZ",
        }
        for name, text in facts.items():
            add_element(content, name, text)
        scheme = _element(_IDENTIFIER, "oai-identifier", f"{_IDENTIFIER}.xsd")
        add_element(scheme, "scheme", "oai")
        add_element(scheme, "repositoryIdentifier", web.repository_identifier)
        add_element(scheme, "delimiter", ":")
        add_element(scheme, "sampleIdentifier", f"{self._prefix}3fa9c1d2e07b")
        add_element(content, "description").append(scheme)

    def _list_formats(self, content: Element, arguments: dict[str, str]) -> None:
        if "identifier" in arguments:
            self._find(arguments["identifier"])
        for prefix, module in _FORMATS.items():
            entry = add_element(content, "metadataFormat")
            add_element(entry, "metadataPrefix", prefix)
            add_element(entry, "schema", module.SCHEMA)
            add_element(entry, "metadataNamespace", module.NAMESPACE)

    def _list_sets(self, content: Element, arguments: dict[str, str]) -> None:
        if "resumptionToken" in arguments:
            raise OaiError("badResumptionToken", "The list of sets is never split.")
        for spec, name in all_sets(self._catalogue):
            entry = add_element(content, "set")
            add_element(entry, "setSpec", spec)
            add_element(entry, "setName", name)

    def _list(self, content: Element, arguments: dict[str, str]) -> None:
        token, size = arguments.get("resumptionToken"), self._config.web.oai_page_size
        request = ListRequest.from_token(token) if token else ListRequest(arguments)
        metadata_format, scope = _format(request.arguments), request.scope()
        found = published.publications(self._catalogue, scope, request.after, size + 1)
        if not found:
            raise OaiError("noRecordsMatch", "No record matches.")
        for publication in found[:size]:
            if arguments["verb"] == "ListRecords":
                self._add_record(content, publication, metadata_format)
            else:
                self._add_header(content, publication)
        has_more, seen = len(found) > size, request.cursor + len(found)
        if token or has_more:
            total = request.total or published.count_publications(self._catalogue, scope)
            total = max(total, seen) if has_more else seen
            rest = replace(request, cursor=request.cursor + size, total=total)
            text = replace(rest, after=found[size - 1].number).to_token() if has_more else ""
            counts = {"completeListSize": str(total), "cursor": str(request.cursor)}
            add_element(content, "resumptionToken", text, **counts)

    def _find(self, identifier: str) -> Publication:
        work_id = identifier.removeprefix(self._prefix)
        if work_id != identifier and (found := published.publication(self._catalogue, work_id)):
            return found
        raise OaiError("idDoesNotExist", "No record has this identifier.")

    def _add_record(
        self, parent: Element, publication: Publication, metadata_format: ModuleType
    ) -> None:
        record = add_element(parent, "record")
        self._add_header(record, publication)
        if publication.record:
            description = metadata_format.to_element(publication.record)
            add_type_terms(description, type_terms(publication.record, self._config.delivery.types))
            add_element(record, "metadata").append(description)

    def _add_header(self, parent: Element, publication: Publication) -> None:
        header = add_element(parent, "header")
        if not publication.record:
            header.set("status", "deleted")
        add_element(header, "identifier", self._prefix + publication.id)
        add_element(header, "datestamp", _datestamp(publication.changed))
        for spec in sets_of(publication):
            add_element(header, "setSpec", spec)


def _format(arguments: dict[str, str]) -> ModuleType:
    if module := _FORMATS.get(arguments["metadataPrefix"]):
        return module
    raise OaiError("cannotDisseminateFormat", f"The formats are {' and '.join(_FORMATS)}.")


def _element(namespace: str, name: str, schema: str) -> Element:
    location = {f"{{{XSI}}}schemaLocation": f"{namespace} {schema}"}
    return etree.Element(f"{{{namespace}}}{name}", location, nsmap={None: namespace, "xsi": XSI})


def _datestamp(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")
