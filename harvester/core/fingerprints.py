"""Recognising a publication without keeping what it says."""

import hashlib

from citation_styles import Record
from citation_styles.text.folding import fold, fold_umlauts


def fingerprint(record: Record) -> str:
    """A hash of title, year and first author. Catalogues store it, so it must never change."""
    first = [fold_umlauts(name.literal or name.family) for name in record.authors[:1]]
    parts = (fold(record.title), str(record.year), *first)
    return hashlib.sha256("|".join(parts).encode(errors="replace")).hexdigest()[:32]
