"""A strict stand-in for EPrints 3.4's SWORD service. See `deposit_server` for its use."""

import base64
import hashlib

from lxml import etree

from tests.support.deposit_server import SECRET_VARIABLE, USER, Item, SwordServer, atom
from tests.support.server import Reply

_DATA = "http://eprints.org/ep2/data/2.0"
_CONTENT_TYPE = "application/vnd.eprints.data+xml"
_STATES = {"workspace": "inbox", "review": "buffer", "public": "archive"}
_TYPES = [
    "article",
    "book_section",
    "conference_item",
    "book",
    "monograph",
    "thesis",
    "patent",
    "dataset",
    "other",
]
_LENGTHS = {"volume": 6, "number": 6, "article_number": 10, "publication": 255}
_FIELDS = {
    *("type", "title", "creators", "corp_creators", "editors", "contributors", "date", "date_type"),
    *("ispublished", "refereed", "book_title", "event_title", "series", "pagerange", "edition"),
    *("publisher", "institution", "place_of_pub", "id_number", "isbn", "issn", "official_url"),
    *("abstract", "keywords", "note", "suggestions", "source", "thesis_type", "monograph_type"),
    *("documents", "divisions", *_LENGTHS),
}


class EPrintsServer(SwordServer):
    """An item's `metadata` is its eprint element, without namespaces.

    What the real one would cut or drop in silence is refused here, so that a test notices.
    """

    NAMESPACE = "http://purl.org/net/sword/"
    ERRORS = "http://purl.org/net/sword/error/"

    def __init__(self):
        super().__init__()
        self.skip_buffer = False

    @property
    def settings(self):
        account = {"user": USER, "password_env": SECRET_VARIABLE}
        return {"type": "eprints", "url": self.url(""), **account}

    def route(self, request):
        if not self.is_logged_in(request):
            return Reply(status=401)
        match request.method, request.path.split("/")[1:]:
            case "GET", ["sword-app", "servicedocument"]:
                return Reply('<service xmlns="http://www.w3.org/2007/app"/>', 200, "text/xml")
            case "POST", ["id", "contents"]:
                return self._deposit(request)
            case "GET", ["id", "eprint", number, "contents"]:
                return atom("feed", "<entry/>" * len(self.items[int(number) - 1].files))
        return Reply(status=403)

    def _deposit(self, request):
        headers = request.headers
        self.require(headers["Content-Type"].startswith(_CONTENT_TYPE), 415, "ErrorContent")
        digest = hashlib.md5(request.body).hexdigest()
        self.require(headers["Content-MD5"] == digest, 412, "ErrorChecksumMismatch")
        try:
            eprint, files = _ingest(request.body)
        except (AssertionError, ValueError, etree.XMLSyntaxError):
            self.require(False, 400, "ErrorBadRequest")
        state = "workspace" if headers["In-Progress"] == "true" else "review"
        state = "public" if self.skip_buffer else state
        item = Item(str(len(self.items) + 1), eprint.findtext("title"), eprint, files, state)
        self.items.append(item)
        status = f"{_DATA}/eprint/eprint_status/{_STATES[state]}"
        receipt = f'<state xmlns="{self.NAMESPACE}" href="{status}"/>'
        location = self.url(f"/id/eprint/{item.id}")
        return self.after_storing(atom("entry", receipt, 201, Location=location))


def _ingest(body):
    root = etree.fromstring(body)
    assert root.tag == f"{{{_DATA}}}eprints"
    for element in root.iter():
        element.tag = etree.QName(element).localname
    (eprint,) = root
    assert {field.tag for field in eprint} <= _FIELDS and eprint.findtext("type") in _TYPES
    assert all(len(eprint.findtext(name, "")) <= length for name, length in _LENGTHS.items())
    files = {}
    for document in eprint.iterfind("documents/document"):
        (file,) = document.iterfind("files/file")
        data = files[document.findtext("main")] = base64.b64decode(file.findtext("data"))
        assert file.findtext("filename") in files and int(file.findtext("filesize")) == len(data)
        assert file.findtext("hash") == hashlib.md5(data).hexdigest()
    return eprint, files
