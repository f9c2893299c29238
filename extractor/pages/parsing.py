"""The hits of one list as records."""

from collections.abc import Sequence
from copy import deepcopy

from citation_styles import Record
from citation_styles.text.folding import fold
from extractor.pages.context import add_owner, apply_headings
from extractor.pages.declared.fields import as_reference
from extractor.pages.hit import Hit
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.links import apply_links, leads_to_work
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions
from extractor.pages.passage import Passage
from extractor.pages.repeats import fill_gaps, without_repeats
from extractor.pages.rewording import parse_entries
from extractor.pages.shapes import YEAR

_DECLARED_CONFIDENCE = 0.95
# A title without author or year is not fit for a catalogue until a paper or a person adds them.
_BARE_TITLE_CONFIDENCE = 0.4


def parse_hits(hits: Sequence[Hit], options: PageOptions = DEFAULT_OPTIONS) -> list[Record | None]:
    """One answer per hit: None for a repeat or for what proves to be no publication, and a record
    without a title for a reference that could not be structured.
    """
    keywords = load_keywords(options.keyword_files)
    printed = [hit for hit in hits if not _is_only_declared(hit)]
    passages = [Passage(hit.text, hit.spans, hit.marks) for hit in printed]
    parsed = parse_entries(passages, options.styles, keywords)
    # Where most entries name their authors, one that names none is more likely misread.
    unnamed = sum(bool(coauthors) or not record.authors for record, coauthors in parsed)
    owner_is_implied = 3 * unnamed > len(parsed)
    results = iter(parsed)
    records: list[Record | None] = []
    for hit in hits:
        if hit.declared and _is_only_declared(hit):
            record, lacks_owner = deepcopy(hit.declared), False
            record.confidence = _DECLARED_CONFIDENCE
        else:
            record, coauthors = next(results)
            is_unnamed = not (record.authors or (record.editors and not record.container))
            lacks_owner = (coauthors and not record.authors) or (is_unnamed and owner_is_implied)
            record.authors += coauthors.names if coauthors else []
            if hit.declared:
                _apply_declared(record, deepcopy(hit.declared), hit.text)
        _complete(record, hit, keywords, lacks_owner=bool(lacks_owner))
        records.append(record if _is_publication(record, hit) else None)
    return without_repeats(records)


def _is_only_declared(hit: Hit) -> bool:
    return hit.declared is not None and hit.text == as_reference(hit.declared)


def _apply_declared(record: Record, declared: Record, text: str) -> None:
    """Declared values win where the entry prints them too, and fill the gaps elsewhere."""
    printed = fold(text)
    if declared.title:
        record.title = declared.title
        record.type = declared.type if declared.type != "document" else record.type
        record.confidence = max(record.confidence, _DECLARED_CONFIDENCE)
    for name in ("year", "container", "volume", "issue", "pages", "publisher"):
        value = getattr(declared, name)
        if value and fold(str(value)) in printed:
            setattr(record, name, value)
            record.field_confidence[name] = _DECLARED_CONFIDENCE
    families = [fold(name.family or name.literal) for name in declared.authors]
    is_fuller = len(families) >= len(record.authors) and all(name in printed for name in families)
    if families and is_fuller:
        record.authors = declared.authors
    gaps = fill_gaps(record, declared)
    record.inferred += [name for name in gaps if name in ("year", "authors")]


def _complete(record: Record, hit: Hit, keywords: Keywords, *, lacks_owner: bool) -> None:
    record.raw = hit.text
    if (
        record.editors
        and not record.authors
        and record.type not in ("chapter", "paper-conference")
        and not lacks_owner
    ):
        # An edited volume is catalogued under its editors.
        record.authors = list(record.editors)
    if record.title:
        apply_headings(record, hit, keywords)
        if lacks_owner and hit.owner:
            add_owner(record, hit.owner)
    apply_links(record, hit.links, keywords)
    is_printed = record.year and "year" not in record.inferred
    if not (is_printed or record.container or (record.authors and not lacks_owner)):
        record.confidence = min(record.confidence, _BARE_TITLE_CONFIDENCE)


def _is_publication(record: Record, hit: Hit) -> bool:
    if record.title:
        return "@" not in record.title or " " in record.title
    is_named = bool(record.authors or record.editors or hit.owner)
    return (is_named and bool(YEAR.search(hit.text))) or any(
        leads_to_work(link.url) for link in hit.links
    )
