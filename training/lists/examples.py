"""Pages as tables with their targets."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from extractor.pages import PageError, PageOptions, parse_html
from extractor.pages.features.table import Sheet, Table, read_table
from extractor.pages.finding import read_sheet
from extractor.pages.keywords import load_keywords
from training.lists.alignment import Aligner, Targets
from training.lists.changing import as_html, changed
from training.lists.corpus import Page, Quotation, Work
from training.lists.inventing import invented_pages
from training.lists.locating import Place
from training.pages import FOLDS

_CHANGED_PER_PAGE = 3
_INVENTED_PER_FOLD = 1200
_MOST_UNLABELLED_LINES = 400
_MOST_FRAME_LINES = 60


class Example(NamedTuple):
    """Only an unchanged real page keeps its `sheet`, to be measured on."""

    page: Page
    table: Table
    targets: Targets
    places: list[Place]
    sheet: Sheet | None


def real_examples(labelled: list[Page], negatives: Iterable[Page], seed: int) -> list[Example]:
    random = Random(seed)
    lists = [page for page in labelled if page.works]
    variants = (changed(page, random) for page in lists for _ in range(_CHANGED_PER_PAGE))
    return [
        *examples_of(labelled, random),
        *examples_of(negatives, random),
        *examples_of(variants, random),
    ]


def invented_examples(
    real: list[Example], public: list[tuple[Work, str, str]], seed: int
) -> list[Example]:
    """Each is made from the pages of one fold, and belongs to that fold."""
    random = Random(seed)
    cited: dict[str, list[Quotation]] = {
        page.name: [
            Quotation(place.work, [as_html(sheet.lines[table.shown[row]]) for row in place.core])
            for place in places
            if len(place.core) <= 4 and place.work.kind == "own"
        ]
        for page, table, _, places, sheet in real
        if sheet
    }
    examples: list[Example] = []
    for fold in range(FOLDS):
        pages = [e.page for e in real if e.sheet and e.page.works and e.page.fold == fold]
        frames = [e.page for e in real if e.sheet and e.page.fold == fold and _cites_nothing(e)]
        invented = invented_pages(pages, frames, cited, public, _INVENTED_PER_FOLD, random)
        examples += examples_of(invented, random)
    return examples


def _cites_nothing(example: Example) -> bool:
    is_short = len(example.table.shown) <= _MOST_FRAME_LINES
    return is_short and not example.page.works and bool(example.targets.firmness.all())


def examples_of(pages: Iterable[Page], random: Random | None = None) -> Iterator[Example]:
    for page in pages:
        # A saved page has no address.
        url = page.url if page.origin != "labelled" and random and random.random() < 0.7 else ""
        try:
            sheet, _ = read_sheet(parse_html(page.body, url), PageOptions())
        except PageError:
            continue
        if not (table := read_table(sheet, load_keywords())):
            continue
        is_labelled = page.origin == "labelled"
        is_real = is_labelled or page.origin == "crawled"
        if page.works or is_labelled or len(table.shown) <= _MOST_UNLABELLED_LINES:
            aligner = Aligner(page, sheet, table.shown)
            kept = page if is_real else page._replace(body=b"")
            yield Example(
                kept, table, aligner.targets(), aligner.places, sheet if is_real else None
            )
