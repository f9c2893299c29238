from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.deciding import Deciding
from harvester.cli.options import Common
from harvester.cli.output import print_json, print_text
from harvester.core.phrases import short_reference

if TYPE_CHECKING:
    from harvester.catalogue.query.people import Author
    from harvester.catalogue.review.decisions import Action

command = typer.Typer(
    no_args_is_help=True,
    help="""Look up persons and units, and decide who somebody is.

    Decisions outrank every later harvest; `review undo` takes them back.

    \b
    Example:
      harvester people find Anna Müller
    """,
)

PersonId = Annotated[str, typer.Argument(metavar="PERSON", help="An id, as `find` gives it.")]
WorkIds = Annotated[list[str], typer.Argument(metavar="WORK", help="Works' ids.")]


@command.command()
def find(
    common: Common,
    words: Annotated[list[str], typer.Argument(metavar="NAME", help="Its words, in any order.")],
) -> None:
    """List the persons of a name, those with most works first.

    \b
    Example:
      harvester people find Anna Müller
    """
    from harvester.catalogue.query.people import find_authors

    with common.open_with_people() as catalogue:
        found = find_authors(catalogue, " ".join(words))
    for author in found:
        common.print(_line(author), {"id": author.id, "name": author.name, "works": author.works})
    if not found:
        common.remark("Nobody has this name.")


@command.command()
def show(common: Common, person_id: PersonId) -> None:
    """Show a person's identifiers, units, spellings, namesakes and works.

    \b
    Example:
      harvester people show 5be0a7c41d92
    """
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.query.selection import Selection
    from harvester.catalogue.query.works import iter_works

    with common.open_with_people() as catalogue:
        person = get_person(catalogue, person_id)
        works = list(iter_works(catalogue, Selection(person=person.id)))
    if common.wants_json:
        ids = {"works": [w.id for w in works], "namesakes": [one.id for one in person.namesakes]}
        print_json(person._asdict() | ids | {"name": person.name.inverted()})
        return
    print_text(f"{person.id}  {person.name.inverted()}{' (staff)' * person.is_staff}")
    identifiers = {"ORCID": person.orcid, "GND": person.gnd}
    sections = {
        "Identifiers": [f"{kind} {value}" for kind, value in identifiers.items() if value],
        "Units": person.units,
        "Spellings": [f"{name} ({count:,})" for name, count in person.spellings.most_common()],
        "Namesakes": [_line(author) for author in person.namesakes],
        "Works": [f"{work.id}  {short_reference(work.record)}" for work in works],
    }
    for heading, lines in sections.items():
        if lines:
            print_text(
                "\n  ".join([f"\n{heading}", *(" ".join(one.splitlines()) for one in lines)])
            )


@command.command()
def units(common: Common) -> None:
    """List the units that have works, as `--unit` takes them.

    \b
    Example:
      harvester people units
    """
    from harvester.catalogue.query.units import all_units

    with common.open_with_people() as catalogue:
        counts = all_units(catalogue)
    for unit, works in sorted(counts.items()):
        common.print(f"{works:>7,}  {unit}", {"unit": unit, "works": works})
    if not counts:
        common.remark(
            "No work has a unit. Units come from the staff list and the lists' addresses."
        )


@command.command()
def confirm(
    common: Deciding,
    person_id: PersonId,
    work_ids: WorkIds,
    printed: Annotated[
        str, typer.Option("--as", metavar="NAME", help="The name in the works, if it is another.")
    ] = "",
) -> None:
    """Say that works are this person's.

    \b
    Example:
      harvester people confirm 5be0a7c41d92 3fa9c1d2e07b --as "Schmidt, A."
    """
    from harvester.catalogue.review.person_decisions import confirm_person

    with _deciding(common, [person_id]) as action:
        for work_id in work_ids:
            confirm_person(action, person_id, work_id, printed)


@command.command()
def deny(common: Deciding, person_id: PersonId, work_ids: WorkIds) -> None:
    """Say that works are not this person's.

    \b
    Example:
      harvester people deny 5be0a7c41d92 3fa9c1d2e07b
    """
    from harvester.catalogue.review.person_decisions import deny_person

    with _deciding(common, [person_id]) as action:
        deny_person(action, person_id, work_ids)


@command.command()
def merge(
    common: Deciding,
    person_id: PersonId,
    others: Annotated[list[str], typer.Argument(metavar="OTHER", help="Further persons' ids.")],
) -> None:
    """Make one person of several, under the first one's name. All their ids stay valid.

    \b
    Example:
      harvester people merge 5be0a7c41d92 c07d3e19ab64
    """
    from harvester.catalogue.review.person_decisions import merge_persons

    with _deciding(common, [person_id]) as action:
        for other in others:
            merge_persons(action, person_id, other)


@command.command()
def split(common: Deciding, person_id: PersonId, work_ids: WorkIds) -> None:
    """Give some of a person's works to a new person of the same name.

    \b
    Example:
      harvester people split 5be0a7c41d92 3fa9c1d2e07b 91b04e6a55c3
    """
    from harvester.catalogue.review.person_decisions import split_person

    concerned = [person_id]
    with _deciding(common, concerned) as action:
        concerned.append(split_person(action, person_id, work_ids))


@contextmanager
def _deciding(common: Deciding, person_ids: list[str]) -> Iterator["Action"]:
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.review.decisions import deciding

    with common.open_with_people() as catalogue:
        with deciding(catalogue, common.reviewer) as action:
            yield action
        people = [get_person(catalogue, person_id) for person_id in person_ids]
    lines = [f"{person.id}  {person.works:>5,}  {person.name.inverted()}" for person in people]
    common.print("\n".join(lines), {"decision": action.id, "persons": [one.id for one in people]})
    common.offer_undo(action.id)


def _line(author: "Author") -> str:
    return f"{author.id}  {author.works:>5,}  {author.name}"
