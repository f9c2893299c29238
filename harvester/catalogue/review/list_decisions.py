"""Deciding about a list or one of its sections. These decisions cover later entries too."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, select

from citation_styles import Record
from extractor.pages.hit import Hit
from extractor.pages.options import PageOptions
from harvester.catalogue.merging.list_rulings import examples_on, is_in_section
from harvester.catalogue.query.works import Work, load_works
from harvester.catalogue.review.corrections import field_text
from harvester.catalogue.review.decisions import Action, DecisionError, deciding, undo
from harvester.catalogue.review.history import Change
from harvester.catalogue.schema.evidence import SightingKind, pages, sightings
from harvester.catalogue.schema.works import DecisionKind, WorkStatus
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.lasting_decisions import lasting_decisions
from harvester.catalogue.store.sightings import mark_list_changed
from harvester.catalogue.teaching import Example, Lesson
from harvester.catalogue.teaching.proposals import is_same
from harvester.core.urls import url_key

SECTION_FIELDS = (
    *("type", "year", "container", "series", "publisher", "place", "genre", "status", "language"),
    "peer_reviewed",
)
BY_RULE = "harvester.toml"


class Mend(NamedTuple):
    """What a lesson does for one entry. `work` is None for an unstructured one."""

    key: str
    text: str
    work: Work | None
    values: dict[str, Any]
    changes: list[Change]


class Preview(NamedTuple):
    """`possible` mends are too uncertain for a lesson, and are left to the reviewer."""

    examples: int
    sure: list[Mend]
    possible: list[Mend]

    @property
    def reach(self) -> int:
        return len({mend.key for mend in (*self.sure, *self.possible)})


def judge_list(
    action: Action, url: str, is_accepted: bool, section: Sequence[str] = (), note: str = ""
) -> None:
    kind = DecisionKind.ACCEPT_LIST if is_accepted else DecisionKind.REJECT_LIST
    _record(action, kind, url, section, note=note)


def set_fields(action: Action, url: str, values: Mapping[str, Any], section: Sequence[str]) -> None:
    if others := values.keys() - SECTION_FIELDS:
        choices = ", ".join(SECTION_FIELDS)
        raise DecisionError(f"{min(others)}: the fields that entries can share are {choices}")
    details = {"fields": sorted(values), "record": Record(**values).to_csl()}
    _record(action, DecisionKind.SET_FIELDS, url, section, **details)


def teach(action: Action, url: str) -> None:
    """The list's corrections so far become its lesson, in place of any earlier one."""
    _record(action, DecisionKind.TEACH, url, ())
    if not examples_on(action.connection, url_key(url)):
        raise DecisionError(f"{url}: correct one of its entries first")


def preview_lesson(catalogue: Catalogue, url: str) -> Preview:
    with catalogue.reading() as connection:
        rows = [row for row in _entries(connection, url) if not row.gone]
        if not (examples := examples_on(connection, url_key(url))):
            return Preview(0, [], [])
        works = {w.id: w for w in load_works(connection, [r.work_id for r in rows if r.work_id])}
    lesson, preview = Lesson(list(examples.values())), Preview(len(examples), [], [])
    for row in rows:
        hit, record, work = (
            Hit.from_json(row.hit),
            Record.from_csl(row.record),
            works.get(row.work_id),
        )
        if row.id in examples or (work and work.status is WorkStatus.REJECTED):
            continue
        sure, possible = lesson.suggestions(hit, record)
        for mends, values in ((preview.sure, sure), (preview.possible, possible)):
            if (mend := _mend(row.key, hit, work.record if work else record, work, values)).values:
                mends.append(mend)
    return preview


def _mend(key: str, hit: Hit, now: Record, work: Work | None, values: dict[str, Any]) -> Mend:
    origins = work.origins if work else {}
    databases = {
        f"sighting:{s.key}" for s in (work.sightings if work else ()) if not s.kind.is_harvested
    }
    values = {
        name: value
        for name, value in values.items()
        if not is_same(value, getattr(now, name))
        if not (origin := origins.get(name, "")).startswith("decision:") and origin not in databases
    }
    after = replace(now, **values)
    changes = [Change(name, field_text(now, name), field_text(after, name)) for name in values]
    return Mend(key, hit.text, work, values, changes)


def corrected_entries(catalogue: Catalogue) -> list[tuple[str, Example]]:
    """Every corrected entry, with the address of its list."""
    with catalogue.reading() as connection:
        known = connection.execute(select(*pages.c["url_key", "url"]).order_by(pages.c.url)).all()
        return [(url, one) for key, url in known for one in examples_on(connection, key).values()]


def follow_never_rules(catalogue: Catalogue, options: PageOptions) -> None:
    """A known list that the configuration rules out is rejected for as long as it does."""
    with catalogue.reading() as connection:
        rejections = lasting_decisions(connection, DecisionKind.REJECT_LIST).values()
        standing = {
            r.details["url"]: r.action for some in rejections for r in some if "rule" in r.details
        }
        is_list = exists().where(
            sightings.c.url_key == pages.c.url_key, sightings.c.kind == SightingKind.LIST
        )
        urls = connection.scalars(select(pages.c.url).where(is_list)) if options.rules else ()
        wanted = {url for url in urls if (rule := options.rule_for(url)) and rule.take == "never"}
    for url in sorted(standing.keys() - wanted):
        undo(catalogue, standing[url], BY_RULE)
    for url in sorted(wanted - standing.keys()):
        with deciding(catalogue, BY_RULE) as action:
            _record(action, DecisionKind.REJECT_LIST, url, (), rule=True)


def _entries(connection: Connection, url: str) -> Sequence[Any]:
    query = select(*sightings.c["id", "key", "hit", "record", "gone", "work_id"]).where(
        sightings.c.url_key == url_key(url), sightings.c.kind == SightingKind.LIST
    )
    if rows := connection.execute(query.order_by(sightings.c.position)).all():
        return rows
    raise DecisionError(f"{url}: the catalogue has no list at this address")


def _record(
    action: Action, kind: DecisionKind, url: str, section: Sequence[str], **details: Any
) -> None:
    entries = _entries(action.connection, url)
    covered = [
        row.id
        for row in entries
        if is_in_section(row.hit["headings"], section)
        if not (row.gone and kind is DecisionKind.ACCEPT_LIST)
    ]
    if not covered:
        headings = dict.fromkeys(heading for row in entries for heading in row.hit["headings"])
        choices = f"; its headings are: {' | '.join(headings)}" if section and headings else ""
        raise DecisionError(f"{url}: no entry stands there{choices}")
    mark_list_changed(action.connection, url_key(url))
    action.record(kind, covered, {"url": url, "section": list(section), **details})
