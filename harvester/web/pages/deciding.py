"""The forms that make and undo decisions. Each names the revisions that the person saw."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from harvester.catalogue.query.works import get_work
from harvester.catalogue.review import decisions
from harvester.catalogue.review.decisions import Action, ConflictError, DecisionError
from harvester.catalogue.review.history import PastAction, last_separation, past_action
from harvester.catalogue.review.list_decisions import preview_lesson
from harvester.catalogue.schema.works import DecisionKind, WorkStatus
from harvester.web.access import Person
from harvester.web.addresses import local_address, with_query
from harvester.web.presenting import best_sightings
from harvester.web.services import Services, Shared

# One action is one transaction, and harvests and other reviewers wait for it.
MAX_WORKS_AT_ONCE = 2000

router = APIRouter(prefix="/decisions")

_VERDICT_FOR = {"new": "reopen", "approved": "approve", "rejected": "reject"}
_Word = Annotated[str, Field(pattern=r"^[0-9a-f]{0,64}$")]


class DecisionForm(BaseModel):
    """`works` holds ID:REVISION for each work, separated by spaces.

    `decision` is the action to undo, or the one that a merge knowingly overrules. `status` is
    what a merged work is to have, if only some of its parts are rejected.
    """

    works: list[Annotated[str, Field(pattern=r"^(?:[0-9a-f]{1,16}:[0-9]{1,9}(?: |$))*$")]] = []
    sighting: list[_Word] = []
    file: _Word = ""
    decision: _Word = ""
    status: Literal["", "new", "approved", "rejected"] = ""
    note: str = Field(default="", max_length=2000)
    next: str = ""

    @property
    def revisions(self) -> dict[str, int]:
        pairs = (pair.split(":") for pair in " ".join(self.works).split())
        return {work_id: int(revision) for work_id, revision in pairs}

    def work_ids(self, count: int | None = None) -> list[str]:
        ids = list(self.revisions)
        if not ids:
            raise DecisionError("no work was chosen")
        if count is not None and len(ids) != count:
            raise DecisionError(f"this decision is about {count} of the works, not {len(ids)}")
        return ids


Sent = Annotated[DecisionForm, Form()]


def recall_action(request: Request, services: Shared) -> None:
    """After a decision, the next page says what was done, and offers to undo it."""
    if action_id := request.query_params.get("decision"):
        action = request.state.action = past_action(services.catalogue, action_id)
        if action and action.subject and action.changes and not action.undone_at:
            request.state.teachable = _teachable(services, action)


def _teachable(services: Services, action: PastAction) -> tuple[str, int] | None:
    """After a correction: its list, and how many other entries seem to have the same fault."""
    if action.kinds[0] is not DecisionKind.CORRECT or not (action.subject and action.subject.id):
        return None
    best = best_sightings(get_work(services.catalogue, action.subject.id))[0]
    count = preview_lesson(services.catalogue, best.provenance.url).reach if best.hit else 0
    return (best.provenance.url, count) if count else None


def onward(address: str, action_id: str) -> Response:
    return RedirectResponse(with_query(local_address(address), decision=action_id), 303)


@router.post("/merge")
def merge(services: Shared, person: Person, form: Sent) -> Response:
    with _deciding(services, person, form) as action:
        # Keeping works apart changes neither of them, so their revisions do not tell of it.
        separation = last_separation(services.catalogue, form.work_ids())
        if separation and separation.id != form.decision:
            raise ConflictError(f"{separation.made_by} has kept these works apart")
        statuses = {get_work(services.catalogue, id_).status for id_ in form.work_ids()}
        if WorkStatus.REJECTED in statuses and len(statuses) > 1:
            if not form.status:
                raise DecisionError("one of these works is rejected: say what the merged one is")
            for work_id in form.work_ids():
                _judge(action, _VERDICT_FOR[form.status], work_id)
        action.merge(form.work_ids())
    return onward(form.next, action.id)


@router.post("/keep-apart")
def keep_apart(services: Shared, person: Person, form: Sent) -> Response:
    """Each value of `works` is one pair."""
    with _deciding(services, person, form) as action:
        for pair in form.works or [""]:
            action.keep_apart(*DecisionForm(works=[pair]).work_ids(2))
    return onward(form.next, action.id)


@router.post("/split")
def split(services: Shared, person: Person, form: Sent) -> Response:
    with _deciding(services, person, form) as action:
        action.split(form.work_ids(1)[0], form.sighting)
    return onward(form.next, action.id)


@router.post("/clear-rights")
def clear_rights(services: Shared, person: Person, form: Sent) -> Response:
    with _deciding(services, person, form) as action:
        action.clear_rights(form.work_ids(1)[0], form.file, form.note)
    return onward(form.next, action.id)


@router.post("/dismiss")
def dismiss(services: Shared, person: Person, form: Sent) -> Response:
    """Reject unstructured hits."""
    if not form.sighting:
        raise DecisionError("no hit was chosen")
    with _deciding(services, person, form) as action:
        for key in form.sighting:
            action.expect_unstructured(key)
            action.reject(key, form.note)
    return onward(form.next, action.id)


@router.post("/undo")
def undo(services: Shared, person: Person, form: Sent) -> Response:
    decisions.undo(services.catalogue, form.decision, person)
    return onward(form.next, form.decision)


@router.post("/{verdict}")
def judge(
    services: Shared, person: Person, form: Sent, verdict: Literal["approve", "reject", "reopen"]
) -> Response:
    with _deciding(services, person, form) as action:
        for work_id in form.work_ids():
            _judge(action, verdict, work_id, form.note)
    return onward(form.next, action.id)


def _judge(action: Action, verdict: str, work_id: str, note: str = "") -> None:
    if verdict == "reject":
        action.reject(work_id, note)
    elif verdict == "approve":
        action.approve(work_id)
    else:
        action.reopen(work_id)


@contextmanager
def _deciding(services: Services, person: str, form: DecisionForm) -> Iterator[Action]:
    revisions = form.revisions
    if len(revisions) > MAX_WORKS_AT_ONCE:
        raise DecisionError(f"more than {MAX_WORKS_AT_ONCE:,} works at once")
    with decisions.deciding(services.catalogue, person) as action:
        for work_id, revision in revisions.items():
            action.expect(work_id, revision)
        yield action
