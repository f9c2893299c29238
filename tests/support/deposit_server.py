"""What the mock archive systems share. Each is a `Server` that refuses what the real one would.

with DSpaceServer() as archive:      # or OpusServer, InvenioServer, EPrintsServer
    archive.settings                 # a [[delivery.targets]] table; as text: archive.toml
    archive.environment              # the variable with its secret
    archive.lose_next_reply = True   # the next deposit is stored, and the connection drops
    archive.interfere = lambda request: Reply(status=500)   # None lets a request through
    archive.queue                    # the items in review: .id, .title, .metadata, .files
"""

import base64
import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from tests.support.server import Reply, Server

USER = "depositor"
SECRET = "s3cret-0f-the-archive"
SECRET_VARIABLE = "ARCHIVE_SECRET"
ATOM = "http://www.w3.org/2005/Atom"


@dataclass
class Item:
    id: str
    title: str
    metadata: Any
    files: dict[str, bytes] = field(default_factory=dict)
    state: str = "review"

    @property
    def text(self):
        if isinstance(self.metadata, dict):
            return json.dumps(self.metadata, ensure_ascii=False)
        return etree.tostring(self.metadata, encoding="unicode")


class RefusalError(Exception):
    def __init__(self, reply):
        self.reply = reply


class DepositServer(Server):
    def __init__(self):
        super().__init__({"/*": self._answer})
        self.items = []
        self.environment = {SECRET_VARIABLE: SECRET}
        self.lose_next_reply = False
        self.interfere = lambda request: None

    @property
    def queue(self):
        return [item for item in self.items if item.state == "review"]

    @property
    def toml(self):
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in self.settings.items())
        return f"[[delivery.targets]]\n{keys}"

    def _answer(self, request):
        try:
            return self.interfere(request) or self.route(request)
        except RefusalError as refusal:
            return refusal.reply

    def after_storing(self, reply):
        if self.lose_next_reply:
            self.lose_next_reply = False
            raise ConnectionResetError
        return reply


class SwordServer(DepositServer):
    def require(self, condition, status, name):
        if not condition:
            body = f'<error xmlns="{self.NAMESPACE}" href="{self.ERRORS}{name}"><summary/></error>'
            raise RefusalError(Reply(body, status, "text/xml"))

    def is_logged_in(self, request):
        credentials = base64.b64encode(f"{USER}:{SECRET}".encode()).decode()
        return request.headers["Authorization"] == f"Basic {credentials}"

    def unpack(self, request):
        """The files of a posted zip, by name."""
        headers = request.headers
        self.require(headers["Content-Type"] == "application/zip", 415, "ErrorContent")
        digest = hashlib.md5(request.body).hexdigest()
        self.require(headers["Content-MD5"] == digest, 412, "ErrorChecksumMismatch")
        with zipfile.ZipFile(io.BytesIO(request.body)) as package:
            return {name: package.read(name) for name in package.namelist()}


def atom(root, content, status=200, **headers):
    return Reply(
        f'<{root} xmlns="{ATOM}">{content}</{root}>', status, "application/atom+xml", headers
    )
