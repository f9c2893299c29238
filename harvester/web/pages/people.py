"""The pages of persons and units, and the forms that decide who somebody is."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from citation_styles.text.folding import fold_umlauts
from harvester.catalogue.query import people
from harvester.catalogue.query.units import all_units
from harvester.catalogue.review import person_decisions
from harvester.catalogue.review.decisions import DecisionError, deciding
from harvester.web.access import Person
from harvester.web.addresses import name_key_of, person_slug
from harvester.web.pages.deciding import MAX_WORKS_AT_ONCE, onward, recall_action
from harvester.web.pages.listing import Chosen, listing_values
from harvester.web.rendering import render
from harvester.web.services import Shared

router = APIRouter(dependencies=[Depends(recall_action)])

_NAMES_SHOWN = 120
_Name = Annotated[str, Query(max_length=200)]
_Id = Annotated[str, Field(pattern=r"^[0-9a-f]{1,16}$")]


class PersonForm(BaseModel):
    """`id` are works, and `printed` is the name in them. `other` is merged into `person`."""

    person: _Id
    id: list[_Id] = Field(default=[], max_length=MAX_WORKS_AT_ONCE)
    other: str = Field(default="", max_length=300)
    printed: str = Field(default="", max_length=1000)
    next: str = ""


@router.get("/authors")
def authors(request: Request, services: Shared, name: _Name = "", start: _Name = "") -> Response:
    following = ""
    if len(first_key := fold_umlauts(name)) > 1:
        found = people.find_authors(services.catalogue, name)[: 4 * _NAMES_SHOWN]
    else:
        first_key = name_key_of(start) or first_key
        found = people.authors_from(services.catalogue, first_key, _NAMES_SHOWN + 1)
        if len(found) > _NAMES_SHOWN and found[0].name_key != (last := found[-1].name_key):
            found, following = [one for one in found if one.name_key != last], person_slug(last)
    return render(request, "authors.html", authors=found, name=name, following=following)


@router.get("/authors/{slug}")
def author(request: Request, services: Shared, slug: str, filters: Chosen) -> Response:
    """`slug` is a person's id, or a family name and an initial."""
    if "," in slug:
        bearers = people.bearers_of(services.catalogue, name_key_of(slug))
        if len(bearers) == 1:
            return _redirect(request, bearers[0].id)
        if not people.is_name_in_use(services.catalogue, name_key_of(slug)):
            raise HTTPException(404)
        values = listing_values(request, filters, person=slug)
        name = name_key_of(slug).title()
        return render(request, "namesakes.html", name=name, authors=bearers, **values)
    person = people.get_person(services.catalogue, slug)
    if person.id != slug:
        return _redirect(request, person.id)
    values = listing_values(request, filters, person=person.id)
    return render(request, "author.html", person=person, **values)


@router.get("/units")
def units(request: Request, services: Shared) -> Response:
    return render(request, "units.html", units=sorted(all_units(services.catalogue).items()))


@router.post("/decisions/persons/{verb}")
def decide(
    services: Shared,
    reviewer: Person,
    form: Annotated[PersonForm, Form()],
    verb: Literal["confirm", "deny", "merge", "split"],
) -> Response:
    if verb != "merge" and not form.id:
        raise DecisionError("no work was chosen")
    with deciding(services.catalogue, reviewer) as action:
        if verb == "confirm":
            for work_id in form.id:
                person_decisions.confirm_person(action, form.person, work_id, form.printed)
        elif verb == "deny":
            person_decisions.deny_person(action, form.person, form.id)
        elif verb == "split":
            person_decisions.split_person(action, form.person, form.id)
        else:  # The address of the other's page will do.
            other = form.other.strip().partition("?")[0].rpartition("/")[2]
            person_decisions.merge_persons(action, form.person, other)
    return onward(form.next or f"/authors/{form.person}", action.id)


def _redirect(request: Request, person_id: str) -> Response:
    # Not permanent: a namesake may turn up, and a merge can be undone.
    return RedirectResponse(f"/authors/{person_id}?{request.url.query}".rstrip("?"), 302)
