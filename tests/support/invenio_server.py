"""A strict stand-in for InvenioRDM 14's REST API. See `deposit_server` for its use."""

import hashlib
import json

from tests.support.deposit_server import SECRET, SECRET_VARIABLE, DepositServer, Item, RefusalError
from tests.support.server import Reply

GEOGRAPHY_ID = "1c9e4a70-5b3d-4f26-8a17-e0d2c6b4f953"
_COMMUNITY_ID = "7d6f3b1e-0c52-4a8e-9f41-2b5a6c7d8e90"
_STATUS = {"draft": "draft", "review": "in_review", "public": "published"}
_REQUIRED = ("title", "publication_date", "resource_type", "creators")


class InvenioServer(DepositServer):
    """An item's `metadata` is the draft as posted, with its `review` and `comment` added.

    As on a stock site, DataCite is off and there are no custom fields. The account may skip review.
    """

    def __init__(self):
        super().__init__()
        self._created = 0
        self.has_datacite = False

    @property
    def settings(self):
        account = {"token_env": SECRET_VARIABLE, "community": "bibliography"}
        return {"type": "invenio", "url": self.url(""), **account}

    def route(self, request):
        _require(request.headers["Authorization"] == f"Bearer {SECRET}", 403, "Permission denied.")
        match request.method, request.path.split("/")[1:]:
            case "GET", ["api", "communities", "bibliography"]:
                return _json({"id": _COMMUNITY_ID})
            case "GET", ["api", "communities", "geography"]:
                return _json({"id": GEOGRAPHY_ID})
            case "GET", ["api", "user", "records"]:
                wanted = request.query["q"][0].split('"')[1]
                hits = [_shown(item) for item in self.items if wanted in str(item.metadata)]
                return _json({"hits": {"hits": hits}})
            case "POST", ["api", "records"]:
                return self._create(json.loads(request.body))
            case "GET", ["api", "records", record_id]:
                return _json(_shown(self._item(record_id, "public")))
            case _, ["api", "records", record_id, "draft", *rest]:
                return self._on_draft(request, self._item(record_id, "draft", "review"), rest)
        return None

    def _item(self, record_id, *states):
        found = [item for item in self.items if item.id == record_id and item.state in states]
        _require(found, 404, "The persistent identifier does not exist.")
        return found[0]

    def _create(self, draft):
        _require(self.has_datacite or "pids" not in draft, 500, "Internal server error")
        _require(draft["metadata"]["resource_type"]["id"] != "publication-thesis", 400, "Invalid.")
        self._created += 1
        self.items.append(item := Item(f"draft-{self._created}", draft["metadata"]["title"], draft))
        item.state = "draft"
        errors = _errors(item)
        if self.has_datacite and "publisher" not in draft["metadata"]:
            errors.append({"field": "metadata.publisher", "messages": ["Missing publisher."]})
        return _json(_shown(item) | {"errors": errors}, 201)

    def _on_draft(self, request, item, rest):
        if request.method == "GET" and not rest:
            return _json(_shown(item))
        _require(item.state == "draft", 400, "The draft has an open review.")
        match request.method, rest:
            case "DELETE", []:
                self.items.remove(item)
                return Reply(status=204)
            case _, ["files", *steps]:
                return _on_files(request, item, steps)
            case "PUT", ["review"]:
                item.metadata["review"] = json.loads(request.body)
                return _json({"id": "request"})
            case "POST", ["actions", "submit-review"]:
                return self._submit(item, json.loads(request.body))
        return None

    def _submit(self, item, submission):
        ids = (_COMMUNITY_ID, GEOGRAPHY_ID)
        reviews = [{"type": "community-submission", "receiver": {"community": id_}} for id_ in ids]
        _require(item.metadata.get("review") in reviews, 404, "Review not found.")
        _require(not _errors(item), 400, "A validation error occurred.")
        item.metadata["comment"] = submission["payload"]["content"]
        item.state = "review" if submission.get("require_review") else "public"
        status = "submitted" if item.state == "review" else "accepted"
        return self.after_storing(_json({"id": "request", "status": status}, 202))


def _on_files(request, item, steps):
    match request.method, steps:
        case "POST", []:
            (name,) = (entry["key"] for entry in json.loads(request.body))
            _require(item.metadata["files"]["enabled"] and name not in item.files, 400, "No.")
            item.files[name] = b""
            return _json({"entries": [{"key": name}]}, 201)
        case "PUT", [name, "content"] if name in item.files:
            _require(request.headers["Content-Type"] == "application/octet-stream", 415, "No.")
            item.files[name] = request.body
            return _json({"key": name})
        case "POST", [name, "commit"] if name in item.files:
            return _json({"checksum": f"md5:{hashlib.md5(item.files[name]).hexdigest()}"})
    return None


def _errors(item):
    draft = item.metadata
    problems = {f"metadata.{n}": "Missing data." for n in _REQUIRED if n not in draft["metadata"]}
    problems |= {f"custom_fields.{n}": "Unknown field." for n in draft.get("custom_fields", ())}
    if draft["files"]["enabled"] and not item.files:
        problems["files.enabled"] = "Missing uploaded files."
    return [{"field": field, "messages": [message]} for field, message in problems.items()]


def _shown(item):
    files = {"entries": {name: {"key": name} for name in item.files}}
    state = {"id": item.id, "status": _STATUS[item.state], "files": files}
    return state | {"metadata": item.metadata["metadata"]}


def _json(value, status=200):
    return Reply(json.dumps(value), status, "application/json")


def _require(condition, status, message):
    if not condition:
        raise RefusalError(_json({"status": status, "message": message}, status))
