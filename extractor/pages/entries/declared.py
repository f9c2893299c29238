"""What a page says about an entry in machine-readable form, set against what it prints."""

from copy import deepcopy

from citation_styles import Record
from citation_styles.parser import cue_words
from citation_styles.text.folding import fold
from extractor.pages.declared.fields import as_reference
from extractor.pages.entries.repeats import fill_gaps
from extractor.pages.hit import Hit

_SURE_TYPE = 0.8


def is_only_declared(hit: Hit) -> bool:
    return hit.declared is not None and hit.text == as_reference(hit.declared)


def declared_record(declared: Record) -> Record:
    """A copy, without the first of January or of a month to which plug-ins pad a shorter date."""
    record = deepcopy(declared)
    if record.day == 1:
        record.month, record.day = None if record.month == 1 else record.month, None
    return record


def apply_declared(record: Record, declared: Record) -> None:
    """Declared values win where the entry prints them too, and fill the gaps elsewhere."""
    printed = fold(record.raw)
    if cue_words.PREPRINT.fullmatch(declared.container):
        declared.type, declared.container = "article", ""
    names = [
        name
        for name in ("year", "container", "volume", "issue", "pages", "publisher")
        if (value := getattr(declared, name)) and fold(str(value)) in printed
    ]
    if declared.title:
        names += ["title", "type"] if _knows_type(declared, record) else ["title"]
    families = [fold(name.family or name.literal) for name in declared.authors]
    if len(families) >= max(len(record.authors), 1) and all(name in printed for name in families):
        names.append("authors")
    for name in names:
        setattr(record, name, getattr(declared, name))
        record.field_confidence.pop(name, None)
    record.inferred = [name for name in record.inferred if name not in names]
    if declared.year != (record.year or declared.year):
        declared.month = declared.day = None
    gaps = fill_gaps(record, declared)
    record.inferred += [name for name in gaps if name in ("year", "authors")]


def _knows_type(declared: Record, printed: Record) -> bool:
    """Many themes and plug-ins declare every work an article."""
    if declared.type == "article-journal":
        return printed.type == "document" or printed.field_confidence.get("type", 0) < _SURE_TYPE
    return declared.type != "document"
