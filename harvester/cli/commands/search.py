from typing import Annotated

import typer

from harvester.cli.filters import Filters, open_for
from harvester.cli.matches import MAX_COUNT, LimitOption, print_matches
from harvester.cli.options import Common
from harvester.cli.output import print_text


def command(
    filters: Filters,
    common: Common,
    words: Annotated[
        list[str], typer.Argument(metavar="WORD", help="A work must have all of them.")
    ],
    limit: LimitOption = 20,
    offset: Annotated[
        int, typer.Option(min=0, max=MAX_COUNT, metavar="N", help="How many to skip.")
    ] = 0,
) -> None:
    """Search titles, authors, keywords and abstracts.

    Case, accents and punctuation do not matter, and no character is an operator.

    \b
    Example:
      harvester search Müller Sedimenttransport --year 2019-
    """
    from harvester.catalogue.query.search import count_matches, search_works

    query, selection = " ".join(words), filters.selection()
    with open_for(selection, common) as catalogue:
        matches = search_works(catalogue, query, selection, offset, limit)
        print_matches(matches, common, scored=False)
        if not common.wants_json:
            total = count_matches(catalogue, query, selection)
            if not total:
                print_text("No work has all these words.")
            elif len(matches) < total:
                print_text(f"{len(matches):,} of {total:,} works; see --limit and --offset.")
