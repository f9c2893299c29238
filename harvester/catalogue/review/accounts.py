"""Accounts, their sessions in a browser, and their tokens for the API."""

import hashlib
import re
import secrets
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, or_, select

from harvester.catalogue.review.passwords import hash_password, is_password
from harvester.catalogue.schema.accounts import CredentialKind, accounts, credentials
from harvester.catalogue.store.database import Catalogue
from harvester.core.errors import UsageError

SESSION_LENGTH = timedelta(hours=12)

_NAME = re.compile(r"\w[\w.@-]{0,63}")


class Account(NamedTuple):
    name: str
    created: datetime
    tokens: int


def has_accounts(catalogue: Catalogue) -> bool:
    with catalogue.reading() as connection:
        return connection.scalar(select(accounts.c.name).limit(1)) is not None


def list_accounts(catalogue: Catalogue) -> list[Account]:
    tokens = select(func.count()).where(
        credentials.c.account == accounts.c.name, credentials.c.kind == CredentialKind.TOKEN
    )
    query = select(accounts.c.name, accounts.c.created, tokens.scalar_subquery())
    with catalogue.reading() as connection:
        return [Account(*row) for row in connection.execute(query.order_by(accounts.c.name))]


def add_account(catalogue: Catalogue, name: str, password: str) -> None:
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name}: a name has up to 64 letters, digits and the signs . @ - _")
    row = {"name": name, "password_hash": hash_password(password), "created": datetime.now(UTC)}
    with catalogue.writing() as connection:
        if _password_hash(connection, name):
            raise UsageError(f"{name}: this account exists already")
        connection.execute(accounts.insert(), row)


def set_password(catalogue: Catalogue, name: str, password: str) -> None:
    """Also ends the account's sessions."""
    change = accounts.update().values(password_hash=hash_password(password))
    with catalogue.writing() as connection:
        _revoke(connection, name, CredentialKind.SESSION)
        connection.execute(change.where(accounts.c.name == name))


def remove_account(catalogue: Catalogue, name: str) -> None:
    with catalogue.writing() as connection:
        _require(connection, name)
        connection.execute(accounts.delete().where(accounts.c.name == name))


def issue_token(catalogue: Catalogue, name: str) -> str:
    with catalogue.writing() as connection:
        return _issue(connection, name, CredentialKind.TOKEN, None)


def revoke_tokens(catalogue: Catalogue, name: str) -> int:
    with catalogue.writing() as connection:
        return _revoke(connection, name, CredentialKind.TOKEN)


def start_session(catalogue: Catalogue, name: str, password: str) -> str | None:
    """The session's secret, or None if name or password is wrong."""
    with catalogue.reading() as connection:
        stored = _password_hash(connection, name)
    if not is_password(password, stored):
        return None
    now = datetime.now(UTC)
    with catalogue.writing() as connection:
        if _password_hash(connection, name) != stored:
            return None
        connection.execute(credentials.delete().where(credentials.c.expires <= now))
        return _issue(connection, name, CredentialKind.SESSION, now + SESSION_LENGTH)


def end_session(catalogue: Catalogue, secret: str) -> None:
    with catalogue.writing() as connection:
        connection.execute(credentials.delete().where(credentials.c.sha256 == _digest(secret)))


def owner_of(catalogue: Catalogue, secret: str, kind: CredentialKind) -> str | None:
    query = select(credentials.c.account).where(
        credentials.c.sha256 == _digest(secret),
        credentials.c.kind == kind,
        or_(credentials.c.expires.is_(None), credentials.c.expires > datetime.now(UTC)),
    )
    with catalogue.reading() as connection:
        name: str | None = connection.scalar(query)
    return name


def _issue(
    connection: Connection, name: str, kind: CredentialKind, expires: datetime | None
) -> str:
    _require(connection, name)
    secret = secrets.token_hex(32)
    row = {"sha256": _digest(secret), "account": name, "kind": kind.value, "expires": expires}
    connection.execute(credentials.insert(), row)
    return secret


def _revoke(connection: Connection, name: str, kind: CredentialKind) -> int:
    _require(connection, name)
    removal = credentials.delete().where(credentials.c.account == name, credentials.c.kind == kind)
    return connection.execute(removal).rowcount


def _require(connection: Connection, name: str) -> None:
    if not _password_hash(connection, name):
        raise UsageError(f"{name}: no such account")


def _password_hash(connection: Connection, name: str) -> str | None:
    stored: str | None = connection.scalar(
        select(accounts.c.password_hash).where(accounts.c.name == name)
    )
    return stored


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
