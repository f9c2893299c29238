"""How well entries are found and cut, whatever the parser then makes of them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from extractor.pages.lists.cutting import Cut
from extractor.pages.lists.listing import Listing
from extractor.pages.lists.network import Network, Role
from training.lists.examples import Example
from training.lists.locating import plain


class Outcome(NamedTuple):
    """`verdict` is "whole" or "miscut" for a labelled work, else "stray" or "ignored"."""

    entry: Cut
    is_taken: bool
    verdict: str
    text: str
    section: int


def outcomes(example: Example, network: Network) -> Iterator[Outcome]:
    page, table, targets, places, sheet = example
    assert sheet
    listing = Listing(sheet, network=network)
    row_of = {number: row for row, number in enumerate(table.shown)}
    by_title = {place.title.start: place for place in places if place.work.kind == "own"}
    cited = targets.roles[:, Role.OPENING :].sum(axis=1) > 0
    needed = cited & ~targets.roles[:, Role.ASIDE]
    titles = [plain(title) for title in (*page.ignored, *(work.title for work in page.own_works))]
    for entry in listing.entries:
        rows = [row_of[number] for number in entry.reference]
        text = " ¶ ".join(sheet.lines[number].text for number in entry.reference)
        if found := [by_title[row] for row in rows if row in by_title]:
            is_complete = all(row in rows for row in found[0].core if needed[row])
            is_whole = len(found) == 1 and is_complete and cited[rows].all()
            verdict = "whole" if is_whole else "miscut"
        else:
            # A repeat is merged into its entry later.
            folded = plain(text)
            verdict = "ignored" if any(title in folded for title in titles if title) else "stray"
        yield Outcome(entry, listing.is_taken(entry), verdict, text, int(table.groups[1, rows[0]]))


def figures(measured: list[tuple[Example, list[Outcome]]]) -> dict[str, float]:
    taken = Counter(o.verdict for _, found in measured for o in found if o.is_taken)
    wanted = sum(len(example.page.own_works) for example, _ in measured)
    right = taken["whole"] + taken["miscut"]
    given = right + taken["stray"]
    quiet = [
        not any(outcome.is_taken and outcome.verdict == "stray" for outcome in found)
        for example, found in measured
        if not example.page.own_works
    ]
    return {
        "entries": wanted,
        "precision": right / max(given, 1),
        "recall": right / max(wanted, 1),
        "f1": 2 * right / max(given + wanted, 1),
        "f1 of whole entries": 2 * taken["whole"] / max(given + wanted, 1),
        "other pages quiet": sum(quiet) / max(len(quiet), 1),
    }
