"""Spellings of a person's name that count as one."""

from functools import lru_cache

from citation_styles import Name
from citation_styles.text.folding import fold, fold_umlauts

# Databases limit the length of what they index.
_LENGTH = 100


@lru_cache(maxsize=2**15)
def family_key(name: Name) -> str:
    """Loose enough that all spellings of one person share it. Bauer and Baur do, too."""
    return fold_umlauts(name.literal or name.family).replace(" ", "")[:_LENGTH]


@lru_cache(maxsize=2**15)
def name_key(name: Name) -> str:
    """Family name and first initial, as in "muller, a"."""
    return f"{fold_umlauts(name.literal or name.family)[:_LENGTH]}, {fold(name.given)[:1]}"


def may_be_same_person(first: Name, second: Name) -> bool:
    """Whether the family names agree, and the first given names as far as both are written."""
    if fold_umlauts(first.literal or first.family) != fold_umlauts(second.literal or second.family):
        return False
    one, other = (fold_umlauts(name.given).partition(" ")[0] for name in (first, second))
    return one.startswith(other) or other.startswith(one)
