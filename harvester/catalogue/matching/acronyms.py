"""The acronym in a venue's name, as in "Conference on Estuary Dynamics (CED 2011)"."""

import re
from functools import lru_cache

from harvester.catalogue.matching.telling_words import NO_ACRONYM, NUMBERS, spell
from harvester.catalogue.matching.venues import proper_words

_ACRONYM = r"([A-Z][a-z]{0,4}[A-Z][A-Za-z&]{0,8})"
_YEAR = r"[ \-'’‘`]{0,2}\d{2,4}"
_PLACES = [
    re.compile(rf"\((?:[A-Z]+[ /-])?{_ACRONYM}(?:{_YEAR})?(?:\)|$)"),
    re.compile(rf"\b{_ACRONYM}{_YEAR}"),
    re.compile(rf"[,:] {_ACRONYM}$"),
]
_ANYWHERE = re.compile(rf"\b{_ACRONYM}")


@lru_cache(maxsize=2**15)
def read_acronym(name: str) -> str:
    """Folded; "" if the name neither is one nor sets one off."""
    name = name[:300]
    for pattern in [_ANYWHERE] if len(proper_words(name)) == 1 else _PLACES:
        for printed in pattern.findall(name):
            acronym = "".join(spell(printed))
            if acronym not in NO_ACRONYM and acronym not in NUMBERS and len(printed) <= 10:
                return acronym
    return ""
