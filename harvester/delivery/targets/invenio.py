"""InvenioRDM, by its REST API: a draft, its files, and a request for a community's review."""

import html
import json
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import requests

from citation_styles import Record
from harvester.core.config.delivery import InvenioTarget
from harvester.core.config.model import Config
from harvester.core.errors import UsageError
from harvester.delivery.deposit import Deposit, DepositFile, deposit_key
from harvester.delivery.provenance import provenance_lines
from harvester.delivery.targets.base import (
    Attempt,
    NotStoredError,
    Receipt,
    Target,
    TargetError,
    UnavailableError,
)
from harvester.delivery.targets.connection import Connection, read_secret
from harvester.delivery.targets.invenio_record import draft_of

_UNSUBMITTED = ("draft", "draft_with_review")


class Invenio(Target):
    """A draft that was never submitted is in nobody's queue: it is deleted and made again."""

    _connection: Connection

    def __init__(self, settings: InvenioTarget, config: Config) -> None:
        self.name = settings.name
        self._settings, self._contact = settings, config.contact
        self._site = settings.url.removesuffix("/api")
        self._community_ids: dict[str, str] = {}
        self._mints_dois: bool | None = None

    def missing_fields(self, record: Record) -> list[str]:
        required = {"authors": record.authors or record.editors, "year": record.year}
        return [name for name, value in required.items() if not value]

    def check(self) -> None:
        self._token()

    def preview(self, deposit: Deposit) -> str:
        return json.dumps(draft_of(deposit, self._settings), ensure_ascii=False, indent=2) + "\n"

    def open(self) -> None:
        token = self._token()
        self._connection = Connection(
            self._site,
            f"Bearer {token}",
            token,
            contact=self._contact,
            timeout=self._settings.timeout,
            explain=lambda response: _complaints(_json_in(response)),
        )
        for slug in dict.fromkeys((self._settings.community, *self._settings.units.values())):
            self._community_ids[slug] = self._call("GET", f"communities/{slug}", 200)["id"]

    def close(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def send(self, deposit: Deposit, attempt: Attempt) -> Receipt:
        try:
            if earlier := self.reconcile(attempt):
                return earlier
        except TargetError as error:
            raise UnavailableError(str(error)) from None
        draft = self._create_draft(deposit, attempt)
        try:
            return self._complete(draft, deposit)
        except NotStoredError:
            with suppress(TargetError):
                self._delete(draft["id"], attempt)
            raise

    def reconcile(self, attempt: Attempt) -> Receipt | None:
        known = attempt.entry.remote_id
        records = [self._fetch(known)] if known else self._search(attempt.entry.work_id)
        for record in records:
            if record.get("status") not in _UNSUBMITTED:
                return self._receipt(record["id"], list(record.get("files", {}).get("entries", ())))
        for record in records:
            self._delete(record["id"], attempt)
        return None

    def _create_draft(self, deposit: Deposit, attempt: Attempt) -> dict[str, Any]:
        """The API tells that a site mints DOIs only by faulting a draft that has no publisher."""
        if self._mints_dois is None and (deposit.record.doi or not deposit.record.publisher):
            trial = draft_of(deposit, self._settings)
            trial.pop("pids", None)
            trial["metadata"].pop("publisher", None)
            draft = self._post_draft(trial, attempt)
            faulted = [error.get("field") for error in draft.get("errors", ())]
            self._mints_dois = "metadata.publisher" in faulted
            if trial == draft_of(deposit, self._settings, self._mints_dois):
                return draft
            self._delete(draft["id"], attempt)
        return self._post_draft(draft_of(deposit, self._settings, bool(self._mints_dois)), attempt)

    def _post_draft(self, content: dict[str, Any], attempt: Attempt) -> dict[str, Any]:
        draft = self._call("POST", "records", 201, json=content)
        attempt.note_progress(draft["id"])
        return draft

    def _complete(self, draft: dict[str, Any], deposit: Deposit) -> Receipt:
        # A draft is made even of bad data. That it has no files yet is to be expected.
        errors = [e for e in draft.get("errors", ()) if e.get("field") != "files.enabled"]
        if complaints := _complaints({"errors": errors}):
            raise NotStoredError(self._connection.redacted(complaints))
        path = _draft_path(draft["id"])
        for file in deposit.files:
            self._upload(f"{path}/files", file)
        slug = next(iter(deposit.places(self._settings.units)), self._settings.community)
        review = {
            "type": "community-submission",
            "receiver": {"community": self._community_ids[slug]},
        }
        self._call("PUT", f"{path}/review", 200, json=review)
        comment = "".join(f"<p>{html.escape(line)}</p>" for line in provenance_lines(deposit))
        # Without `require_review`, the deposit of a curator's account is published at once.
        submission = {"payload": {"content": comment, "format": "html"}, "require_review": True}
        request = self._call("POST", f"{path}/actions/submit-review", 202, json=submission)
        names = [file.name for file in deposit.files]
        return self._receipt(draft["id"], names, is_public=request.get("status") == "accepted")

    def _upload(self, path: str, file: DepositFile) -> None:
        self._call("POST", path, 201, key="entries", json=[{"key": file.name}])
        headers = {"Content-Type": "application/octet-stream"}
        self._call(
            "PUT", f"{path}/{file.name}/content", 200, "key", data=file.data, headers=headers
        )
        stored = self._call("POST", f"{path}/{file.name}/commit", 200, key="checksum")
        if stored["checksum"] != f"md5:{file.md5}":
            raise NotStoredError(f"{file.name} arrived with another checksum")

    def _search(self, work_id: str) -> list[dict[str, Any]]:
        """The account's records that carry the work's key, as they are now: the index lags."""
        marker = {"scheme": "other", "identifier": deposit_key(work_id)}
        query = {"q": f'metadata.identifiers.identifier:"{marker["identifier"]}"'}
        hits = self._call("GET", "user/records", 200, key="hits", params=query)["hits"]["hits"]
        ids = [hit["id"] for hit in hits if marker in hit["metadata"].get("identifiers", ())]
        return [record for record in map(self._fetch_if_there, ids) if record]

    def _fetch(self, record_id: str) -> dict[str, Any]:
        if record := self._fetch_if_there(record_id):
            return record
        raise TargetError(f"somebody has deleted the draft {record_id}")

    def _fetch_if_there(self, record_id: str) -> dict[str, Any] | None:
        draft_path = _draft_path(record_id)
        for path in (draft_path, draft_path.removesuffix("/draft")):
            response = self._connection.request("GET", f"{self._site}/api/{path}", 200, 404, 410)
            if response.ok:
                return _object_in(response, "id")
        return None

    def _delete(self, record_id: str, attempt: Attempt) -> None:
        attempt.note_progress("")
        self._connection.request("DELETE", f"{self._site}/api/{_draft_path(record_id)}", 204)

    def _receipt(self, record_id: str, files: list[str], is_public: bool = False) -> Receipt:
        return Receipt(record_id, f"{self._site}/uploads/{record_id}", files, is_public=is_public)

    def _call(
        self, method: str, path: str, status: int, key: str = "id", **arguments: Any
    ) -> dict[str, Any]:
        url = f"{self._site}/api/{path}"
        return _object_in(self._connection.request(method, url, status, **arguments), key)

    def _token(self) -> str:
        token = read_secret("token", self._settings.token_env, self._settings.token_file)
        if not token.isascii() or " " in token:
            key = "token_file" if self._settings.token_file else "token_env"
            raise UsageError(f"{key}: a token is one word of ASCII; copy it again")
        return token


def _draft_path(record_id: str) -> str:
    return f"records/{quote(str(record_id), safe='')}/draft"


def _json_in(response: requests.Response) -> dict[str, Any]:
    try:
        value = response.json()
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _object_in(response: requests.Response, key: str) -> dict[str, Any]:
    if key not in (value := _json_in(response)):
        raise TargetError(f"{response.url}: the reply is not InvenioRDM's; a login page?")
    return value


def _complaints(reply: dict[str, Any]) -> str:
    """A community's checks may add mere warnings and hints."""
    errors = [
        f"{error.get('field')}: {' '.join(map(str, error.get('messages', ())))}"
        for error in reply.get("errors", ())
        if isinstance(error, dict) and error.get("severity", "error") == "error"
    ]
    return "; ".join(errors) or str(reply.get("message", ""))
