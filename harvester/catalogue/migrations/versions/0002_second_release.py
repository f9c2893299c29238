"""The format of the second release. Each step stands alone, and uses no code of the product."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _ask_more_authorities()
    _note_availability()
    _keep_digests_of_captures()
    _let_files_follow_deposits()
    _doubt_stored_licences()
    _drop_licences_from_crossref()
    _read_repositories_again()
    _judge_lists()
    _know_persons()
    _match_anew()


def _ask_more_authorities() -> None:
    op.create_table(
        "authority_answers",
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("fetched", sa.DateTime(), nullable=False),
        sa.Column("works", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_authority_answers"),
    )
    op.execute('INSERT INTO authority_answers SELECT "key", fetched, works FROM crossref_answers')
    op.drop_table("crossref_answers")
    op.create_table(
        "institution_works",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ror", sa.String(32), nullable=False),
        sa.Column("fetched", sa.DateTime(), nullable=False),
        sa.Column("year", sa.Integer()),
        sa.Column("record", sa.Text(), nullable=False),
        sa.Column("work_id", sa.String(16)),
        sa.PrimaryKeyConstraint("id", name="pk_institution_works"),
    )


def _note_availability() -> None:
    op.add_column("pages", sa.Column("withheld", sa.String(16)))
    op.create_table(
        "unavailable_links",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="pk_unavailable_links"),
    )


def _keep_digests_of_captures() -> None:
    for table in ("sightings", "documents"):
        op.add_column(table, sa.Column("warc_time", sa.DateTime()))
        op.add_column(table, sa.Column("warc_digest", sa.Text()))


def _let_files_follow_deposits() -> None:
    with op.batch_alter_table("deliveries") as table:
        table.add_column(sa.Column("follow_up", sa.Integer(), nullable=False, server_default="0"))
        table.drop_constraint("pk_deliveries", type_="primary")
        table.create_primary_key("pk_deliveries", ["work_id", "target", "follow_up"])


def _doubt_stored_licences() -> None:
    """Any mention of a licence was believed, and only the file itself can tell what it meant."""
    op.add_column(
        "files", sa.Column("outdated", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    query = "UPDATE files SET outdated = :outdated WHERE record LIKE '%creativecommons.org%'"
    op.get_bind().execute(sa.text(query), {"outdated": True})


def _drop_licences_from_crossref() -> None:
    """They may begin years later, or cover another version than our file."""
    connection = op.get_bind()
    query = "SELECT id, record FROM sightings WHERE kind = 'crossref' AND record LIKE '%license%'"
    update = sa.text("UPDATE sightings SET record = :record, pending = :pending WHERE id = :id")
    for row in connection.execute(sa.text(query)).all():
        record = json.loads(row.record)
        if record["custom"].pop("license", None):
            connection.execute(
                update, {"id": row.id, "record": json.dumps(record), "pending": True}
            )


def _read_repositories_again() -> None:
    """Records that appeared late were missed, and others have a wrong year."""
    op.execute("UPDATE oai_checkpoints SET response_date = NULL")


def _judge_lists() -> None:
    """Every list is to be read by the next merge."""
    op.add_column("sightings", sa.Column("ownership", sa.Float()))
    op.add_column("works", sa.Column("ownership", sa.Float(), nullable=False, server_default="1"))
    op.create_table(
        "list_standings",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("state", sa.Integer(), nullable=False, index=True),
        sa.Column("owner", sa.Text()),
        sa.Column("ownership", sa.Float()),
        sa.Column("domain", sa.Text()),
        sa.Column("is_plainly_own", sa.Boolean()),
        sa.PrimaryKeyConstraint("url_key", name="pk_list_standings"),
        sa.Index("ix_list_standings_domain_is_plainly_own", "domain", "is_plainly_own"),
    )
    op.create_table(
        "list_names",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("is_member", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("url_key", "name_key", name="pk_list_names"),
        sa.Index("ix_list_names_name_key_is_member_url_key", "name_key", "is_member", "url_key"),
    )
    op.create_table(
        "list_units",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("unit", sa.Text(), nullable=False, index=True),
        sa.PrimaryKeyConstraint("url_key", "unit", name="pk_list_units"),
    )
    op.execute("INSERT INTO list_standings (url_key, state) SELECT url_key, 2 FROM pages")


def _know_persons() -> None:
    """Every name is to be settled by the next merge."""
    op.create_index("ix_decisions_kind", "decisions", ["kind"])
    op.drop_index("ix_sightings_work_id", "sightings")
    columns = ["work_id", "ownership", "url_key"]
    op.create_index("ix_sightings_work_id_ownership_url_key", "sightings", columns)
    op.create_table(
        "persons",
        sa.Column("id", sa.String(16), nullable=False),
        sa.Column("merged_into", sa.String(16), index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False, index=True),
        sa.Column("orcid", sa.String(19), nullable=False),
        sa.Column("gnd", sa.String(16), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_persons"),
    )
    op.create_table(
        "authorships",
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("work_id", sa.String(16), nullable=False, index=True),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("person_id", sa.String(16), nullable=False, index=True),
        sa.Column("is_maker", sa.Boolean(), nullable=False),
        sa.Column("is_firm", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name_key", "work_id", "position", name="pk_authorships"),
    )
    op.create_table(
        "unsettled_names",
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name_key", name="pk_unsettled_names"),
    )
    op.create_table(
        "staff",
        sa.Column("key", sa.String(32), nullable=False),
        sa.Column("identity", sa.String(32), nullable=False, index=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False, index=True),
        sa.Column("orcid", sa.String(19), nullable=False),
        sa.Column("gnd", sa.String(16), nullable=False),
        sa.Column("first_year", sa.Integer()),
        sa.Column("last_year", sa.Integer()),
        sa.Column("person_id", sa.String(16), index=True),
        sa.PrimaryKeyConstraint("key", name="pk_staff"),
    )
    op.create_table(
        "staff_units",
        sa.Column("staff_key", sa.String(32), nullable=False),
        sa.Column("rank", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("unit", sa.Text(), nullable=False, index=True),
        sa.ForeignKeyConstraint(
            ["staff_key"], ["staff.key"], name="fk_staff_units_staff_key", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("staff_key", "rank", name="pk_staff_units"),
    )
    op.execute("INSERT INTO unsettled_names SELECT DISTINCT name_key FROM work_authors")


def _match_anew() -> None:
    """The list reader, the blocking keys and the derivation of works have all changed."""
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

    def of_sighting(table: str) -> sa.ForeignKeyConstraint:
        name = f"fk_{table}_sighting_id"
        return sa.ForeignKeyConstraint(["sighting_id"], ["sightings.id"], name, ondelete="CASCADE")

    op.create_table(
        "venue_mentions",
        sa.Column("ballot", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("sighting_id", serial, nullable=False, index=True),
        sa.Column("name", sa.Text(), nullable=False, index=True),
        sa.Column("is_own", sa.Boolean(), nullable=False),
        sa.Column("acronym", sa.Text(), nullable=False),
        sa.Column("type", sa.String(32), nullable=False),
        sa.Column("is_stated", sa.Boolean(), nullable=False),
        of_sighting("venue_mentions"),
        sa.PrimaryKeyConstraint("ballot", "sighting_id", name="pk_venue_mentions"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "venue_votes",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("votes", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_venue_votes"),
    )
    op.create_table(
        "former_works",
        sa.Column("sighting_id", serial, nullable=False),
        sa.Column("work_id", sa.String(16), nullable=False),
        of_sighting("former_works"),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], "fk_former_works_work_id"),
        sa.PrimaryKeyConstraint("sighting_id", "work_id", name="pk_former_works"),
    )
    op.create_index("ix_former_works_work_id", "former_works", ["work_id"])
    op.create_table(
        "outdated_pages",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="pk_outdated_pages"),
    )
    op.execute("INSERT INTO outdated_pages SELECT url_key FROM pages")
    op.execute(sa.table("sightings", sa.column("pending")).update().values(pending=sa.true()))
    op.execute(
        "INSERT INTO unresolved_files SELECT sha256 FROM files"
        " WHERE sha256 NOT IN (SELECT sha256 FROM unresolved_files)"
    )
