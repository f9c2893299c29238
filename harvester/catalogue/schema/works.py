"""Works, derived from sightings and decisions; and the decisions."""

from enum import StrEnum

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, String, Table

from harvester.catalogue.schema.base import HarvestedText, Json, Serial, UtcTime, metadata


class WorkStatus(StrEnum):
    NEW = "new"
    APPROVED = "approved"
    REJECTED = "rejected"
    # Plainly not ours, and set aside until a reviewer or an own list says otherwise.
    FOREIGN = "foreign"
    # The id still resolves: to `merged_into`, or to the news that its evidence was withdrawn.
    RETIRED = "retired"


class DecisionKind(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    REOPEN = "reopen"
    CORRECT = "correct"
    MERGE = "merge"
    SPLIT = "split"
    KEEP_APART = "keep-apart"
    CLEAR_RIGHTS = "clear-rights"
    CONFIRM_PERSON = "confirm-person"
    DENY_PERSON = "deny-person"
    MERGE_PERSONS = "merge-persons"
    SPLIT_PERSON = "split-person"
    LIST_OWNER = "list-owner"
    ACCEPT_LIST = "accept-list"
    REJECT_LIST = "reject-list"
    SET_FIELDS = "set-fields"
    TEACH = "teach"
    REDRAW = "redraw"


# These say who somebody is, and nothing of which sightings make one work.
PERSON_DECISIONS = (
    *(DecisionKind.CONFIRM_PERSON, DecisionKind.DENY_PERSON, DecisionKind.MERGE_PERSONS),
    *(DecisionKind.SPLIT_PERSON, DecisionKind.LIST_OWNER),
)

# These cover a list or a section, and so its later entries too.
LASTING_DECISIONS = (
    *(DecisionKind.ACCEPT_LIST, DecisionKind.REJECT_LIST),
    *(DecisionKind.SET_FIELDS, DecisionKind.TEACH),
)
LIST_DECISIONS = (*LASTING_DECISIONS, DecisionKind.REDRAW)


works = Table(
    "works",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", String(16), nullable=False, unique=True),
    Column("status", String(16), nullable=False),
    Column("merged_into", String(16), index=True),
    Column("record", Json, nullable=False),
    # Field -> the sighting, file or decision that it comes from.
    Column("origins", Json, nullable=False),
    # Copies from the record, to filter and sort by.
    Column("sort_title", HarvestedText, nullable=False),
    Column("year", Integer),
    Column("type", String(32), nullable=False),
    Column("confidence", Float, nullable=False),
    # The best kind of sighting: "list" if any list has it, "paper" if only its PDF was met.
    Column("source", String(16), nullable=False),
    Column("held", Boolean, nullable=False),
    Column("has_file", Boolean, nullable=False),
    Column("gone", Boolean, nullable=False),
    # Stays set when the approval ends, so that OAI-PMH can announce the deletion.
    Column("was_approved", Boolean, nullable=False),
    Column("created", UtcTime, nullable=False),
    Column("changed", UtcTime, nullable=False, index=True),
    # Counts changes, so that an edit based on an older state can be refused.
    Column("revision", Integer, nullable=False),
    # The probability that it is the institution's own.
    Column("ownership", Float, nullable=False, server_default="1"),
    # Rows are wide. Listings are counted, filtered and sorted from this index alone.
    Index(
        "ix_works_listing",
        *("status", "year", "type", "source", "held", "has_file"),
        *("confidence", "created", "id", "sort_title"),
    ),
    Index("ix_works_published", "was_approved", "number", "changed", "status"),
)

work_authors = Table(
    "work_authors",
    metadata,
    Column("work_id", String(16), ForeignKey("works.id"), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("name_key", HarvestedText, nullable=False, index=True),
    Column("name", HarvestedText, nullable=False),
)

# The copies of a work: a URL, and the file if we hold it.
items = Table(
    "items",
    metadata,
    Column("work_id", String(16), ForeignKey("works.id"), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("url", HarvestedText, nullable=False),
    Column("sha256", String(64), index=True),
    Column("license", HarvestedText, nullable=False),
    Column("cleared", Boolean, nullable=False),
    Column("gone", Boolean, nullable=False),
)

# Doubtful duplicates and versions; `first_id` sorts before `second_id`.
work_pairs = Table(
    "work_pairs",
    metadata,
    Column("first_id", String(16), ForeignKey("works.id"), primary_key=True),
    Column("second_id", String(16), ForeignKey("works.id"), primary_key=True, index=True),
    Column("relation", String(16), nullable=False),
    Column("score", Float, nullable=False),
    Column("reason", String(48), nullable=False),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Serial, primary_key=True),
    # What one command or click decided is undone together.
    Column("action", String(16), nullable=False, index=True),
    Column("kind", String(16), nullable=False, index=True),
    Column("details", Json, nullable=False),
    Column("made_by", HarvestedText, nullable=False),
    Column("made_at", UtcTime, nullable=False),
    Column("undone_by", HarvestedText),
    Column("undone_at", UtcTime),
)

# `apart` marks the sightings that a split or keep-apart sets against the others.
decision_sightings = Table(
    "decision_sightings",
    metadata,
    Column("decision_id", Serial, ForeignKey("decisions.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "sighting_id",
        Serial,
        ForeignKey("sightings.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
    Column("apart", Boolean, nullable=False),
)
