"""Creative Commons licences, whose addresses are written in many ways."""

import re

_CREATIVE_COMMONS = re.compile(
    r"https?://(?:www\.)?creativecommons\.org/"
    r"(licenses/by(?:-nc)?(?:-sa|-nd)?|publicdomain/(?:zero|mark))/(\d\.\d)"
    r"(?:(/[a-z]{2,3})(?=/|$))?(?:/\S*)?"
)


def is_open_licence(terms: str) -> bool:
    return bool(_CREATIVE_COMMONS.fullmatch(terms))


def licence_key(terms: str) -> str:
    """As in "licenses/by/3.0/de", whatever the scheme, or the deed or legal code that follows."""
    if match := _CREATIVE_COMMONS.fullmatch(terms):
        return f"{match[1]}/{match[2]}{match[3] or ''}"
    return terms.rstrip("/")


def stock_licence(terms: str) -> str:
    """As in "by-nc", for the licences of version 4.0, which archive systems have built in."""
    match = re.fullmatch(r"licenses/([a-z-]+)/4\.0", licence_key(terms))
    return match[1] if match else ""
