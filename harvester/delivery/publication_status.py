"""Whether a work has appeared, or is only on its way."""

from citation_styles import Record
from citation_styles.text.folding import fold
from harvester.catalogue.query.works import Work
from harvester.delivery.word_lists import word_list


def is_unpublished(work: Work) -> bool:
    """One page may still call it submitted when another already gives its place in a journal."""
    if work.origins.get("status", "").startswith("decision:"):
        return is_unpublished_status(work.record.status)
    present = [sighting.record for sighting in work.sightings if not sighting.gone]
    unaccepted = [record for record in present or [work.record] if _says_unpublished(record)]
    others = (record for record in present if record not in unaccepted)
    return bool(unaccepted) and not any(
        record.status or _has_place(record) for record in others if not _is_preprint(record)
    )


def is_unpublished_status(status: str) -> bool:
    return _has_phrase(fold(status), "statuses") or _has_phrase(fold(status), "remarks")


def _says_unpublished(record: Record) -> bool:
    if record.status:
        return is_unpublished_status(record.status)
    # The parser may have missed it. An abstract, though, can use the same words in passing.
    beside_title = fold(record.raw).replace(fold(record.title), "")
    return not (record.abstract or _has_place(record)) and _has_phrase(beside_title, "remarks")


def _has_place(record: Record) -> bool:
    return bool(record.volume or record.pages or record.doi or record.isbn)


def _is_preprint(record: Record) -> bool:
    return record.type == "article"


def _has_phrase(folded: str, name: str) -> bool:
    return any(f" {fold(phrase)} " in f" {folded} " for phrase in word_list("unpublished")[name])
