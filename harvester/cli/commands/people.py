from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.filters import open_with_people
from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text
from harvester.core.login_name import login_name
from harvester.core.phrases import one_line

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
Reviewer = Annotated[
    str, typer.Option("--by", metavar="NAME", help="Who decides. Default: your login name.")
]


@command.command()
def find(
    words: Annotated[list[str], typer.Argument(metavar="NAME", help="Its words, in any order.")],
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """List the persons of a name, those with most works first.

    \b
    Example:
      harvester people find Anna Müller
    """
    from harvester.catalogue.query.people import find_authors

    with open_with_people(config_file, db) as catalogue:
        found = find_authors(catalogue, " ".join(words))
    for author in found:
        if output_format is OutputFormat.JSONL:
            print_json({"id": author.id, "name": author.name, "works": author.works})
        else:
            print_text(_line(author))
    if not found and output_format is OutputFormat.TEXT:
        print_text("Nobody has this name.")


@command.command()
def show(
    person_id: PersonId,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Show a person's identifiers, units, spellings, namesakes and works.

    \b
    Example:
      harvester people show 5be0a7c41d92
    """
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.query.selection import Selection
    from harvester.catalogue.query.works import iter_works

    with open_with_people(config_file, db) as catalogue:
        person = get_person(catalogue, person_id)
        works = list(iter_works(catalogue, Selection(person=person.id)))
    if output_format is OutputFormat.JSONL:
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
        "Works": [f"{work.id}  {one_line(work.record)}" for work in works],
    }
    for heading, lines in sections.items():
        if lines:
            print_text(
                "\n  ".join([f"\n{heading}", *(" ".join(one.splitlines()) for one in lines)])
            )


@command.command()
def units(
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """List the units that have works, as `--unit` takes them.

    \b
    Example:
      harvester people units
    """
    from harvester.catalogue.query.units import all_units

    with open_with_people(config_file, db) as catalogue:
        counts = all_units(catalogue)
    for unit, works in sorted(counts.items()):
        if output_format is OutputFormat.JSONL:
            print_json({"unit": unit, "works": works})
        else:
            print_text(f"{works:>7,}  {unit}")
    if not counts and output_format is OutputFormat.TEXT:
        print_text("No work has a unit. Units come from the staff list and the lists' addresses.")


@command.command()
def confirm(
    person_id: PersonId,
    work_ids: WorkIds,
    printed: Annotated[
        str, typer.Option("--as", metavar="NAME", help="The name in the works, if it is another.")
    ] = "",
    by: Reviewer = "",
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Say that works are this person's.

    \b
    Example:
      harvester people confirm 5be0a7c41d92 3fa9c1d2e07b --as "Schmidt, A."
    """
    from harvester.catalogue.review.person_decisions import confirm_person

    with _deciding(config_file, db, by, output_format, [person_id]) as action:
        for work_id in work_ids:
            confirm_person(action, person_id, work_id, printed)


@command.command()
def deny(
    person_id: PersonId,
    work_ids: WorkIds,
    by: Reviewer = "",
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Say that works are not this person's.

    \b
    Example:
      harvester people deny 5be0a7c41d92 3fa9c1d2e07b
    """
    from harvester.catalogue.review.person_decisions import deny_person

    with _deciding(config_file, db, by, output_format, [person_id]) as action:
        deny_person(action, person_id, work_ids)


@command.command()
def merge(
    person_id: PersonId,
    others: Annotated[list[str], typer.Argument(metavar="OTHER", help="Further persons' ids.")],
    by: Reviewer = "",
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Make one person of several, under the first one's name. All their ids stay valid.

    \b
    Example:
      harvester people merge 5be0a7c41d92 c07d3e19ab64
    """
    from harvester.catalogue.review.person_decisions import merge_persons

    with _deciding(config_file, db, by, output_format, [person_id]) as action:
        for other in others:
            merge_persons(action, person_id, other)


@command.command()
def split(
    person_id: PersonId,
    work_ids: WorkIds,
    by: Reviewer = "",
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Give some of a person's works to a new person of the same name.

    \b
    Example:
      harvester people split 5be0a7c41d92 3fa9c1d2e07b 91b04e6a55c3
    """
    from harvester.catalogue.review.person_decisions import split_person

    concerned = [person_id]
    with _deciding(config_file, db, by, output_format, concerned) as action:
        concerned.append(split_person(action, person_id, work_ids))


@contextmanager
def _deciding(
    config_file: Path | None,
    db: str | None,
    reviewer: str,
    output_format: OutputFormat,
    person_ids: list[str],
) -> Iterator["Action"]:
    from harvester.catalogue.query.people import get_person
    from harvester.catalogue.review.decisions import deciding

    with open_with_people(config_file, db) as catalogue:
        with deciding(catalogue, reviewer or login_name()) as action:
            yield action
        people = [get_person(catalogue, person_id) for person_id in person_ids]
    if output_format is OutputFormat.JSONL:
        print_json({"decision": action.id, "persons": [person.id for person in people]})
        return
    for person in people:
        print_text(f"{person.id}  {person.works:>5,}  {person.name.inverted()}")
    print_text(f"To take this back: harvester review undo {action.id}")


def _line(author: "Author") -> str:
    return f"{author.id}  {author.works:>5,}  {author.name}"
