"""The forms of the list view."""

from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, Json

from citation_styles import Record
from extractor.pages import Hit
from harvester.catalogue.query.list_review import ListContents
from harvester.catalogue.review import list_decisions, redrawing
from harvester.catalogue.review.corrections import field_values
from harvester.catalogue.review.decisions import ConflictError, DecisionError, deciding
from harvester.catalogue.review.person_decisions import name_list_owner
from harvester.catalogue.store.exclusions import load_exclusions
from harvester.core import stages
from harvester.web.access import Person
from harvester.web.addresses import list_address
from harvester.web.captured_page import new_entries
from harvester.web.pages.deciding import onward
from harvester.web.pages.lists import Listed, page_blocks
from harvester.web.rendering import render
from harvester.web.services import Services, Shared

router = APIRouter(prefix="/decisions/list")

_Text = Annotated[str, Field(max_length=2000)]
_Ticked = Annotated[list[str], Form()]
# The parser reads an entry better among its neighbours.
_NEIGHBOURS = 20


class ListForm(BaseModel):
    """`section` is a chain of headings, and empty for the whole list."""

    section: Json[list[str]] = []
    note: _Text = ""
    owner: _Text = ""
    type: _Text = ""
    field: _Text = ""
    value: _Text = ""


Sent = Annotated[ListForm, Form()]


@router.post("/owner")
def name_owner(services: Shared, person: Person, listed: Listed, form: Sent) -> Response:
    with deciding(services.catalogue, person) as action:
        name_list_owner(action, listed.url, form.owner)
    return onward(list_address(listed.url), action.id)


@router.post("/set/{what}")
def set_field(
    services: Shared, person: Person, listed: Listed, form: Sent, what: Literal["type", "field"]
) -> Response:
    values = field_values({"type": form.type} if what == "type" else {form.field: form.value})
    with deciding(services.catalogue, person) as action:
        list_decisions.set_fields(action, listed.url, values, form.section)
    return onward(list_address(listed.url), action.id)


@router.post("/teach")
def teach(services: Shared, person: Person, listed: Listed, mend: _Ticked = []) -> Response:  # noqa: B006
    """`mend` names the uncertain mends that the reviewer wants, as KEY:REVISION."""
    possible = list_decisions.preview_lesson(services.catalogue, listed.url).possible
    offered = {f"{one.key}:{one.work.revision if one.work else 0}": one for one in possible}
    if not offered.keys() >= set(mend):
        raise _changed(listed)
    with deciding(services.catalogue, person) as action:
        # First, so that the lesson is the one that was shown.
        list_decisions.teach(action, listed.url)
        for one in (offered[name] for name in mend):
            action.correct(one.work.id if one.work else one.key, one.values)
    return onward(list_address(listed.url), action.id)


@router.post("/entries/{how}")
def mark_entries(
    services: Shared,
    person: Person,
    listed: Listed,
    how: Literal["one", "each"],
    block: _Ticked = [],  # noqa: B006
) -> Response:
    blocks = page_blocks(services, listed)
    chosen = [one for one in blocks if one.id in block]
    if not block:
        raise DecisionError("tick some entries or lines first")
    if len(chosen) != len(set(block)):
        raise _changed(listed)
    position = sum(bool(one.entry) for one in blocks[: blocks.index(chosen[0])])
    hits = new_entries(blocks, chosen, as_one=how == "one")
    return _redraw(
        services, person, listed, [one.id for one in chosen if one.entry], hits, position
    )


@router.post("/cut")
def cut(
    request: Request,
    services: Shared,
    person: Person,
    listed: Listed,
    entry: Annotated[str, Form()],
    text: Annotated[str, Form()] = "",
) -> Response:
    for position, (sighting, _) in enumerate(listed.entries):
        if sighting.key == entry and sighting.hit:
            try:
                hits = redrawing.cut(sighting.hit, text.splitlines())
                return _redraw(services, person, listed, [entry], hits, position)
            except DecisionError as error:
                values = {"listed": listed, "sighting": sighting, "text": text}
                return render(request, "cut.html", 422, problem=str(error), **values)
    raise _changed(listed)


@router.post("/{verdict}")
def judge(
    services: Shared,
    person: Person,
    listed: Listed,
    form: Sent,
    verdict: Literal["accept", "reject"],
) -> Response:
    with deciding(services.catalogue, person) as action:
        list_decisions.judge_list(action, listed.url, verdict == "accept", form.section, form.note)
    return onward(list_address(listed.url), action.id)


def _changed(listed: ListContents) -> ConflictError:
    return ConflictError(f"{listed.url}: this list has changed in the meantime")


def _redraw(
    services: Services,
    person: str,
    listed: ListContents,
    replaced: Collection[str],
    hits: Sequence[Hit],
    position: int,
) -> Response:
    above = listed.entries[max(0, position - _NEIGHBOURS) : position]
    context = [sighting.hit for sighting, _ in above if sighting.hit]
    records = stages.read_hits([*context, *hits], services.stage_options)[len(context) :]
    entries = [
        (hit, record or Record(raw=hit.text)) for hit, record in zip(hits, records, strict=True)
    ]
    exclusions = load_exclusions(services.catalogue)
    if any(exclusions.excludes_record(record, hit, listed.title) for hit, record in entries):
        raise DecisionError("'harvester forget' excludes it")
    with deciding(services.catalogue, person) as action:
        redrawing.redraw(action, listed.url, replaced, entries, position)
    return onward(list_address(listed.url), action.id)
