"""Create the catalogue."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_ADD = """
    INSERT INTO search_index (rowid, title, authors, keywords, abstract)
    VALUES (new.number, new.title, new.authors, new.keywords, new.abstract);"""
_REMOVE = """
    INSERT INTO search_index (search_index, rowid, title, authors, keywords, abstract)
    VALUES ('delete', old.number, old.title, old.authors, old.keywords, old.abstract);"""
_SEARCH_INDEX = {
    "sqlite": (
        # The terms are folded already, and this tokenizer leaves all but ASCII alone.
        """CREATE VIRTUAL TABLE search_index USING fts5 (
            title, authors, keywords, abstract,
            content = work_terms, content_rowid = number, tokenize = ascii)""",
        f"CREATE TRIGGER search_index_insert AFTER INSERT ON work_terms BEGIN {_ADD} END",
        f"CREATE TRIGGER search_index_update AFTER UPDATE ON work_terms BEGIN {_REMOVE}{_ADD} END",
        f"CREATE TRIGGER search_index_delete AFTER DELETE ON work_terms BEGIN {_REMOVE} END",
    ),
    "postgresql": (
        """ALTER TABLE work_terms ADD COLUMN search_index tsvector GENERATED ALWAYS AS (
            setweight(to_tsvector('simple', title), 'A') ||
            setweight(to_tsvector('simple', authors), 'B') ||
            setweight(to_tsvector('simple', keywords), 'C') ||
            setweight(to_tsvector('simple', abstract), 'D')) STORED""",
        "CREATE INDEX search_index_gin ON work_terms USING gin (search_index)",
    ),
}


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.String(length=256), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_accounts"),
    )
    op.create_table(
        "crawl_frontier",
        sa.Column("crawl", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("trail", sa.Text(), nullable=False),
        sa.Column("done_until", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("crawl", "key", name="pk_crawl_frontier"),
    )
    op.create_table(
        "crawl_visits",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("reader", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("etag", sa.Text(), nullable=False),
        sa.Column("last_modified", sa.Text(), nullable=False),
        sa.Column("outlook", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="pk_crawl_visits"),
    )
    op.create_index("ix_crawl_visits_site", "crawl_visits", ["site"])
    op.create_table(
        "crossref_answers",
        sa.Column("key", sa.String(length=64), nullable=False),
        sa.Column("fetched", sa.DateTime(), nullable=False),
        sa.Column("works", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_crossref_answers"),
    )
    op.create_table(
        "decisions",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("action", sa.String(length=16), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("undone_by", sa.Text(), nullable=True),
        sa.Column("undone_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
    )
    op.create_index("ix_decisions_action", "decisions", ["action"])
    op.create_table(
        "exclusions",
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("added", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "value", name="pk_exclusions"),
    )
    op.create_table(
        "files",
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("name", sa.String(length=96), nullable=False),
        sa.Column("media_type", sa.String(length=128), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("record", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("sha256", name="pk_files"),
    )
    op.create_table(
        "oai_checkpoints",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("metadata_prefix", sa.Text(), nullable=False),
        sa.Column("holding", sa.Boolean(), nullable=False),
        sa.Column("response_date", sa.DateTime(), nullable=True),
        sa.Column("last_full", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="pk_oai_checkpoints"),
    )
    op.create_table(
        "pages",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("entries", sa.Integer(), nullable=False),
        sa.Column("last_seen", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="pk_pages"),
    )
    op.create_index("ix_pages_site", "pages", ["site"])
    op.create_table(
        "redirects",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("target_key", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("url_key", name="pk_redirects"),
    )
    op.create_index("ix_redirects_target_key", "redirects", ["target_key"])
    op.create_table(
        "replayed_archives",
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("path", name="pk_replayed_archives"),
    )
    op.create_table(
        "runs",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("name", sa.String(length=32), nullable=False),
        sa.Column("started", sa.DateTime(), nullable=False),
        sa.Column("finished", sa.DateTime(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
    )
    op.create_table(
        "works",
        sa.Column("number", _SERIAL, nullable=False),
        sa.Column("id", sa.String(length=16), nullable=False),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.Column("merged_into", sa.String(length=16), nullable=True),
        sa.Column("record", sa.Text(), nullable=False),
        sa.Column("origins", sa.Text(), nullable=False),
        sa.Column("sort_title", sa.Text(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=True),
        sa.Column("type", sa.String(length=32), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("source", sa.String(length=16), nullable=False),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.Column("has_file", sa.Boolean(), nullable=False),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.Column("was_approved", sa.Boolean(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("changed", sa.DateTime(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_works"),
        sa.UniqueConstraint("id", name="uq_works_id"),
    )
    op.create_index("ix_works_changed", "works", ["changed"])
    op.create_index(
        "ix_works_listing",
        "works",
        [
            "status",
            "year",
            "type",
            "source",
            "held",
            "has_file",
            "confidence",
            "created",
            "id",
            "sort_title",
        ],
    )
    op.create_index("ix_works_merged_into", "works", ["merged_into"])
    op.create_index("ix_works_published", "works", ["was_approved", "number", "changed", "status"])
    op.create_table(
        "credentials",
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("expires", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account"], ["accounts.name"], name="fk_credentials_account", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sha256", name="pk_credentials"),
    )
    op.create_table(
        "deliveries",
        sa.Column("work_id", sa.String(length=16), nullable=False),
        sa.Column("target", sa.String(length=40), nullable=False),
        sa.Column("state", sa.String(length=16), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("remote_id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("record", sa.Text(), nullable=True),
        sa.Column("sources", sa.Text(), nullable=False),
        sa.Column("files", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.String(length=32), nullable=False),
        sa.Column("reported", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], name="fk_deliveries_work_id"),
        sa.PrimaryKeyConstraint("work_id", "target", name="pk_deliveries"),
    )
    op.create_table(
        "documents",
        sa.Column("url_key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("first_seen", sa.DateTime(), nullable=False),
        sa.Column("last_seen", sa.DateTime(), nullable=False),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.Column("warc_path", sa.Text(), nullable=True),
        sa.Column("warc_offset", sa.BigInteger(), nullable=True),
        sa.Column("warc_record_id", sa.Text(), nullable=True),
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["sha256"], ["files.sha256"], name="fk_documents_sha256"),
        sa.PrimaryKeyConstraint("url_key", name="pk_documents"),
    )
    op.create_index("ix_documents_pending", "documents", ["pending"])
    op.create_index("ix_documents_sha256", "documents", ["sha256"])
    op.create_table(
        "file_references",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["sha256"], ["files.sha256"], name="fk_file_references_sha256", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_file_references"),
        sa.UniqueConstraint("sha256", "position", name="uq_file_references_sha256_position"),
    )
    op.create_table(
        "items",
        sa.Column("work_id", sa.String(length=16), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("sha256", sa.String(length=64), nullable=True),
        sa.Column("license", sa.Text(), nullable=False),
        sa.Column("cleared", sa.Boolean(), nullable=False),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], name="fk_items_work_id"),
        sa.PrimaryKeyConstraint("work_id", "position", name="pk_items"),
    )
    op.create_index("ix_items_sha256", "items", ["sha256"])
    op.create_table(
        "sightings",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("url_key", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("first_seen", sa.DateTime(), nullable=False),
        sa.Column("last_seen", sa.DateTime(), nullable=False),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.Column("warc_path", sa.Text(), nullable=True),
        sa.Column("warc_offset", sa.BigInteger(), nullable=True),
        sa.Column("warc_record_id", sa.Text(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("hit", sa.Text(), nullable=True),
        sa.Column("record", sa.Text(), nullable=False),
        sa.Column("parser_version", sa.String(length=64), nullable=False),
        sa.Column("holding", sa.Boolean(), nullable=False),
        sa.Column("link_key", sa.BigInteger(), nullable=True),
        sa.Column("document_key", sa.BigInteger(), nullable=True),
        sa.Column("completed_record", sa.Text(), nullable=True),
        sa.Column("merge_order", sa.Text(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.Column("work_id", sa.String(length=16), nullable=True),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], name="fk_sightings_work_id"),
        sa.PrimaryKeyConstraint("id", name="pk_sightings"),
        sa.UniqueConstraint("key", name="uq_sightings_key"),
    )
    op.create_index("ix_sightings_document_key", "sightings", ["document_key"])
    op.create_index("ix_sightings_link_key", "sightings", ["link_key"])
    op.create_index(
        "ix_sightings_pending",
        "sightings",
        ["merge_order", "key"],
        sqlite_where=sa.text("pending = 1"),
        postgresql_where=sa.text("pending = true"),
    )
    op.create_index("ix_sightings_site_work_id", "sightings", ["site", "work_id"])
    op.create_index("ix_sightings_url_key", "sightings", ["url_key"])
    op.create_index("ix_sightings_work_id", "sightings", ["work_id"])
    op.create_table(
        "unresolved_files",
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(
            ["sha256"], ["files.sha256"], name="fk_unresolved_files_sha256", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("sha256", name="pk_unresolved_files"),
    )
    op.create_table(
        "work_authors",
        sa.Column("work_id", sa.String(length=16), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], name="fk_work_authors_work_id"),
        sa.PrimaryKeyConstraint("work_id", "position", name="pk_work_authors"),
    )
    op.create_index("ix_work_authors_name_key", "work_authors", ["name_key"])
    op.create_table(
        "work_pairs",
        sa.Column("first_id", sa.String(length=16), nullable=False),
        sa.Column("second_id", sa.String(length=16), nullable=False),
        sa.Column("relation", sa.String(length=16), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("reason", sa.String(length=48), nullable=False),
        sa.ForeignKeyConstraint(["first_id"], ["works.id"], name="fk_work_pairs_first_id"),
        sa.ForeignKeyConstraint(["second_id"], ["works.id"], name="fk_work_pairs_second_id"),
        sa.PrimaryKeyConstraint("first_id", "second_id", name="pk_work_pairs"),
    )
    op.create_index("ix_work_pairs_second_id", "work_pairs", ["second_id"])
    op.create_table(
        "work_terms",
        sa.Column("number", _SERIAL, autoincrement=False, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("authors", sa.Text(), nullable=False),
        sa.Column("keywords", sa.Text(), nullable=False),
        sa.Column("abstract", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["number"], ["works.number"], name="fk_work_terms_number"),
        sa.PrimaryKeyConstraint("number", name="pk_work_terms"),
    )
    op.create_index("ix_work_terms_revision", "work_terms", ["revision"])
    op.create_table(
        "blocking_keys",
        sa.Column("key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("sighting_id", _SERIAL, nullable=False),
        sa.ForeignKeyConstraint(
            ["sighting_id"],
            ["sightings.id"],
            name="fk_blocking_keys_sighting_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", "sighting_id", name="pk_blocking_keys"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_blocking_keys_sighting_id", "blocking_keys", ["sighting_id"])
    op.create_table(
        "decision_sightings",
        sa.Column("decision_id", _SERIAL, nullable=False),
        sa.Column("sighting_id", _SERIAL, nullable=False),
        sa.Column("apart", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["decision_id"],
            ["decisions.id"],
            name="fk_decision_sightings_decision_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["sighting_id"],
            ["sightings.id"],
            name="fk_decision_sightings_sighting_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("decision_id", "sighting_id", name="pk_decision_sightings"),
    )
    op.create_index("ix_decision_sightings_sighting_id", "decision_sightings", ["sighting_id"])
    op.create_table(
        "reference_fits",
        sa.Column("reference_id", _SERIAL, nullable=False),
        sa.Column("work_id", sa.String(length=16), nullable=False),
        sa.Column("linked", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["reference_id"],
            ["file_references.id"],
            name="fk_reference_fits_reference_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], name="fk_reference_fits_work_id"),
        sa.PrimaryKeyConstraint("reference_id", "work_id", name="pk_reference_fits"),
    )
    op.create_index("ix_reference_fits_work_id", "reference_fits", ["work_id"])
    op.create_table(
        "reference_keys",
        sa.Column("key", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("reference_id", _SERIAL, nullable=False),
        sa.ForeignKeyConstraint(
            ["reference_id"],
            ["file_references.id"],
            name="fk_reference_keys_reference_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", "reference_id", name="pk_reference_keys"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_reference_keys_reference_id", "reference_keys", ["reference_id"])
    for statement in _SEARCH_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)
