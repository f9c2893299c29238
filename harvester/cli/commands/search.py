from typing import Annotated

import typer

from harvester.cli.filters import (
    ApprovedOption,
    AuthorOption,
    PersonOption,
    SiteOption,
    UnitOption,
    YearsOption,
    open_for,
    selection_from,
)
from harvester.cli.matches import MAX_COUNT, LimitOption, print_matches
from harvester.cli.options import (
    ConfigOption,
    DatabaseOption,
    FormatOption,
    OutputFormat,
)
from harvester.cli.output import print_text


def command(
    words: Annotated[
        list[str], typer.Argument(metavar="WORD", help="A work must have all of them.")
    ],
    year: YearsOption = "",
    author: AuthorOption = "",
    person: PersonOption = "",
    unit: UnitOption = "",
    site: SiteOption = "",
    approved: ApprovedOption = False,
    limit: LimitOption = 20,
    offset: Annotated[
        int, typer.Option(min=0, max=MAX_COUNT, metavar="N", help="How many to skip.")
    ] = 0,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Search titles, authors, keywords and abstracts.

    Case, accents and punctuation do not matter, and no character is an operator.

    \b
    Example:
      harvester search Müller Sedimenttransport --year 2019-
    """
    from harvester.catalogue.query.search import count_matches, search_works

    query, selection = " ".join(words), selection_from(year, author, site, approved, person, unit)
    with open_for(selection, config_file, db) as catalogue:
        matches = search_works(catalogue, query, selection, offset, limit)
        print_matches(matches, output_format, scored=False)
        if output_format is OutputFormat.TEXT:
            total = count_matches(catalogue, query, selection)
            if not total:
                print_text("No work has all these words.")
            elif len(matches) < total:
                print_text(f"{len(matches):,} of {total:,} works; see --limit and --offset.")
