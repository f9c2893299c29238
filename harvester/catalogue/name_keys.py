"""Spellings of a person's name that count as one."""

import re

from citation_styles import Name
from citation_styles.folding import fold

_SPELLED_OUT_UMLAUT = re.compile(r"(?<=[aou])e")


def family_key(family: str) -> str:
    """Müller, Mueller and Muller are alike."""
    return _SPELLED_OUT_UMLAUT.sub("", fold(family))


def name_key(name: Name) -> str:
    """Family name and first initial, as in "muller, a"."""
    return f"{family_key(name.literal or name.family)}, {fold(name.given)[:1]}"


def may_be_same_person(first: Name, second: Name) -> bool:
    """Whether the family names agree, and the first given names as far as both are written."""
    if family_key(first.literal or first.family) != family_key(second.literal or second.family):
        return False
    one, other = (family_key(name.given).partition(" ")[0] for name in (first, second))
    return one.startswith(other) or other.startswith(one)
