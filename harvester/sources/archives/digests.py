"""Labelled digests such as `sha1:3I42…`, which writers give in base 32 or base 16."""

import hashlib
import string

_SIZES = {"md5": 16, "sha1": 20, "sha256": 32, "sha512": 64}
# Into the digits that `int` reads: base64.b32decode would take a tenth of a record's time.
_BASE_32 = str.maketrans(
    string.ascii_uppercase + "234567", string.digits + string.ascii_uppercase[:22]
)


def parse_digest(labelled: str) -> tuple[str, bytes] | None:
    """The algorithm and the value; None if either is not understood."""
    label, _, value = labelled.rstrip("=").rpartition(":")
    algorithm = label.lower().replace("-", "") or "sha1"
    if algorithm not in _SIZES or not value:
        return None
    try:
        if len(value) == 2 * _SIZES[algorithm]:
            return algorithm, bytes.fromhex(value)
        number = int(value.upper().translate(_BASE_32), 32) >> (5 * len(value) % 8)
        return algorithm, number.to_bytes(_SIZES[algorithm])
    except (ValueError, OverflowError):
        return None


def has_digest(data: bytes, labelled: str) -> bool:
    digest = parse_digest(labelled)
    return digest is not None and hashlib.new(digest[0], data).digest() == digest[1]
