"""A strict stand-in for OPUS 4's SWORD import. See `deposit_server` for its use."""

import hashlib

from lxml import etree

from tests.support.deposit_server import SECRET_VARIABLE, USER, Item, SwordServer, atom
from tests.support.schemas import assert_valid
from tests.support.server import Reply

_LANGUAGES = {"deu", "eng", "fra", "rus", "spa", "mul"}


class OpusServer(SwordServer):
    """An item's `metadata` is its opusDocument element."""

    NAMESPACE = "http://purl.org/net/sword/"
    ERRORS = "http://www.opus-repository.org/sword/error/"

    def __init__(self):
        super().__init__()
        self.allowed_extensions = (".pdf",)

    @property
    def settings(self):
        account = {"user": USER, "password_env": SECRET_VARIABLE}
        return {"type": "opus", "url": self.url("/opus4"), **account}

    def route(self, request):
        self.require(self.is_logged_in(request), 403, "Forbidden")
        match request.method, request.path:
            case "GET", "/opus4/sword/servicedocument":
                return Reply('<service xmlns="http://www.w3.org/2007/app"/>', 200, "text/xml")
            case "POST", "/opus4/sword/deposit":
                return self._deposit(request)
        return None

    def _deposit(self, request):
        self.require(not request.headers["X-On-Behalf-Of"], 412, "MediationNotAllowed")
        package = self.unpack(request)
        self.require("opus.xml" in package, 400, "MissingXml")
        document = _valid_document(package["opus.xml"])
        self.require(document is not None, 400, "InvalidXml")
        item = Item(str(len(self.items) + 1), document.findtext("titlesMain/titleMain"), document)
        item.state = "review" if document.get("serverState") in (None, "unpublished") else "public"
        for file in document.iterfind("files/file"):
            name, checksum = file.get("path"), file.find("checksum")
            digest = hashlib.new(checksum.get("type"), package.get(name, b"")).hexdigest()
            # A file that does not pass is dropped without a word.
            if digest == checksum.text and name.endswith(self.allowed_extensions):
                item.files[name] = package[name]
        self.items.append(item)
        return self.after_storing(atom("entry", f"<id>{item.id}</id>", 201))


def _valid_document(data):
    try:
        assert_valid(data, "opus")
        (document,) = etree.fromstring(data)
        assert set(document.xpath(".//@language")) <= _LANGUAGES and document.get("type")
        assert all(len(keyword) <= 255 for keyword in document.xpath("keywords/*/text()"))
        assert document.xpath("titlesMain/titleMain[@language]")
        assert not document.xpath("persons/person[not(@role and @firstName and @lastName)]")
    except (AssertionError, ValueError, etree.XMLSyntaxError):
        return None
    return document
