"""The format of the second release. Each step stands alone, and uses no code of the product."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _ask_more_authorities()
    _note_availability()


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
