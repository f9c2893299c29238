"""Salted scrypt hashes, which carry their own parameters so that these can be raised later."""

import hashlib
import hmac
import secrets
import unicodedata

from harvester.core.errors import UsageError

MIN_LENGTH = 10
MAX_LENGTH = 1000

_COST, _BLOCK_SIZE, _ROUNDS = 2**15, 8, 3
_MAX_MEMORY = 2**28


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise UsageError(f"a password needs {MIN_LENGTH} to {MAX_LENGTH:,} characters")
    return _hash(password, secrets.token_hex(16), _COST, _BLOCK_SIZE, _ROUNDS)


def is_password(password: str, stored: str | None) -> bool:
    """Takes as long without a stored hash, so that the time does not tell who has an account."""
    if stored is None:
        _hash(password, "", _COST, _BLOCK_SIZE, _ROUNDS)
        return False
    _, *parameters, salt, _ = stored.split("$")
    return hmac.compare_digest(_hash(password, salt, *map(int, parameters)), stored)


def _hash(password: str, salt: str, n: int, r: int, p: int) -> str:
    # A terminal and a browser may spell the same umlaut in different ways.
    data = unicodedata.normalize("NFKC", password).encode(errors="replace")
    key = hashlib.scrypt(data, salt=salt.encode(), n=n, r=r, p=p, maxmem=_MAX_MEMORY, dklen=32)
    return f"scrypt${n}${r}${p}${salt}${key.hex()}"
