"""What SWORD 1.3 and SWORD 2 have in common."""

import base64
import hashlib
from abc import abstractmethod

import requests
from lxml import etree

from citation_styles.formats import FormatError
from citation_styles.formats.markup import Element, first_text, parse_xml
from harvester.core.config.delivery import SwordTarget
from harvester.core.config.model import Config
from harvester.delivery.targets.base import Target, TargetError
from harvester.delivery.targets.connection import Connection, read_secret

STATE_UNKNOWN = "its state could not be read; check that it is in review"


class SwordServer(Target):
    _connection: Connection

    def __init__(self, settings: SwordTarget, config: Config) -> None:
        self.name = settings.name
        self._account, self._contact = settings, config.contact

    @abstractmethod
    def read_service_document(self) -> None:
        """Raise TargetError unless the account may deposit."""

    def check(self) -> None:
        self._password()

    def open(self) -> None:
        account, password = self._account, self._password()
        credentials = base64.b64encode(f"{account.user}:{password}".encode()).decode()
        self._connection = Connection(
            account.url,
            f"Basic {credentials}",
            password,
            contact=self._contact,
            timeout=account.timeout,
            explain=_explain,
        )
        self.read_service_document()

    def close(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def _password(self) -> str:
        return read_secret("password", self._account.password_env, self._account.password_file)

    def _get(self, url: str, root_name: str) -> Element:
        return document_in(self._connection.request("GET", url, 200), root_name)

    def _post(self, url: str, package: bytes, headers: dict[str, str]) -> requests.Response:
        digest = hashlib.md5(package, usedforsecurity=False).hexdigest()
        # SWORD wants the digest in hex, where HTTP has base64.
        common = {"Content-Type": "application/zip", "Content-MD5": digest}
        return self._connection.request("POST", url, 201, data=package, headers=common | headers)


def document_in(response: requests.Response, root_name: str) -> Element:
    root = _root(response)
    if root is None or etree.QName(root).localname != root_name:
        raise TargetError(f"{response.url}: the reply is no SWORD {root_name}; a login page?")
    return root


def _root(response: requests.Response) -> Element | None:
    try:
        return parse_xml(response.content)
    except FormatError:
        return None


def _explain(response: requests.Response) -> str:
    root = _root(response)
    if root is None or etree.QName(root).localname != "error":
        return ""
    return f"{root.get('href', '').rpartition('/')[2]} {first_text(root, 'summary')}"
