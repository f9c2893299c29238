"""A strict stand-in for DSpace 8's SWORD 2 service. See `deposit_server` for its use."""

import hashlib
import re
import uuid
from html import escape

from lxml import etree

from tests.support.deposit_server import ATOM, SECRET_VARIABLE, USER, Item, SwordServer, atom
from tests.support.schemas import assert_valid
from tests.support.server import Reply

METS = {
    "m": "http://www.loc.gov/METS/",
    "dim": "http://www.dspace.org/xmlns/dspace/dim",
    "xlink": "http://www.w3.org/1999/xlink",
}
REGISTERED_FIELDS = {
    *("dc.title", "dc.contributor.author", "dc.contributor.editor", "dc.date.issued", "dc.type"),
    *("dc.description", "dc.description.abstract", "dc.description.provenance", "dc.publisher"),
    *("dc.identifier.citation", "dc.identifier.doi", "dc.identifier.isbn", "dc.identifier.issn"),
    *("dc.identifier.other", "dc.language.iso", "dc.relation.ispartof", "dc.relation.uri"),
    *("dc.relation.ispartofseries", "dc.rights.uri", "dc.subject", "person.identifier.orcid"),
    "dc.contributor.other",
}
_PACKAGING = "http://purl.org/net/sword/package/METSDSpaceSIP"
_STATES = {"workspace": "inprogress", "review": "inreview", "public": "archived"}


class DSpaceServer(SwordServer):
    """An item's `metadata` maps each field to its values."""

    NAMESPACE = "http://purl.org/net/sword/terms/"
    ERRORS = "http://purl.org/net/sword/error/"

    def __init__(self):
        super().__init__()
        self.collections = {"123456789/2": "Bibliography"}
        self.has_workflow = True

    @property
    def settings(self):
        account = {"user": USER, "password_env": SECRET_VARIABLE}
        return {"type": "dspace", "url": self.url("/server/swordv2"), **account}

    def route(self, request):
        if not self.is_logged_in(request):
            return Reply(status=403 if request.headers["Authorization"] else 401)
        kind, _, name = request.path.removeprefix("/server/swordv2/").partition("/")
        item = next((item for item in self.items if name.startswith(item.id)), None)
        match request.method, kind:
            case "GET", "servicedocument":
                return self._service_document()
            case "POST", "collection" if name in self.collections:
                return self._deposit(request)
            case "GET", "collection" if name in self.collections:
                return atom("feed", "".join(f"<entry>{self._head(i)}</entry>" for i in self.items))
            case "GET", "edit" if item:
                return self._receipt(item, 200)
            case "GET", "statement" if item:
                return self._statement(item)
        return None

    def _iri(self, path):
        return self.url(f"/server/swordv2/{path}")

    def _service_document(self):
        collections = "".join(
            f'<collection href="{self._iri(f"collection/{handle}")}">'
            f'<title xmlns="{ATOM}">{title}</title></collection>'
            for handle, title in self.collections.items()
        )
        body = f'<service xmlns="http://www.w3.org/2007/app"><workspace>{collections}</workspace>'
        return Reply(f"{body}</service>", content_type="application/atomserv+xml")

    def _deposit(self, request):
        headers = request.headers
        self.require(headers["Packaging"] == _PACKAGING, 415, "ErrorContent")
        disposition = headers["Content-Disposition"] or ""
        has_name = re.fullmatch(r"attachment; filename=[\w.-]+", disposition, re.ASCII)
        self.require(
            has_name and headers["In-Progress"] in ("true", "false"), 400, "ErrorBadRequest"
        )
        try:
            fields, files = _ingest(self.unpack(request))
        except (AssertionError, KeyError, ValueError):
            return Reply("<h1>HTTP Status 500</h1>", status=500)
        fields["dc.identifier.slug"] = [headers["Slug"]]
        finished = "review" if self.has_workflow else "public"
        state = "workspace" if headers["In-Progress"] == "true" else finished
        self.items.append(
            item := Item(str(uuid.uuid4()), fields["dc.title"][0], fields, files, state)
        )
        return self.after_storing(self._receipt(item, 201))

    def _head(self, item):
        return f"<id>{self._iri(f'edit/{item.id}')}</id><title>{escape(item.title)}</title>"

    def _receipt(self, item, status):
        statement = (
            f'<link rel="{self.NAMESPACE}statement" href="{self._iri("statement")}/{item.id}'
        )
        links = (
            f'{statement}.rdf" type="application/rdf+xml"/>'
            f'{statement}.atom" type="application/atom+xml;type=feed"/>'
        )
        return atom(
            "entry", self._head(item) + links, status, Location=self._iri(f"edit/{item.id}")
        )

    def _statement(self, item):
        term = f"http://dspace.org/state/{_STATES[item.state]}"
        files = "".join(
            f'<entry><content src="{self._iri(f"edit-media/bitstream/1/{name}")}"/></entry>'
            for name in item.files
        )
        return atom("feed", f'<category scheme="{self.NAMESPACE}state" term="{term}"/>{files}')


def _ingest(package):
    assert_valid(package["mets.xml"], "mets")
    mets = etree.fromstring(package["mets.xml"])
    assert mets.get("PROFILE", "").startswith("DSpace METS SIP Profile")
    (section,) = mets.xpath("m:dmdSec[@ID = ../m:structMap[1]/m:div/@DMDID]", namespaces=METS)
    fields = {}
    for field in section.xpath("m:mdWrap[@OTHERMDTYPE='DIM']/m:xmlData/dim:dim/*", namespaces=METS):
        name = ".".join(filter(None, map(field.get, ("mdschema", "element", "qualifier"))))
        assert name in REGISTERED_FIELDS
        fields.setdefault(name, []).append(field.text)
    files = {}
    for file in mets.xpath("m:fileSec/m:fileGrp[@USE='CONTENT']/m:file", namespaces=METS):
        (name,) = file.xpath("m:FLocat/@xlink:href", namespaces=METS)
        assert name.isascii() and hashlib.md5(package[name]).hexdigest() == file.get("CHECKSUM")
        files[name] = package[name]
    return fields, files
