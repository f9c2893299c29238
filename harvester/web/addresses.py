"""Building the application's own addresses."""

import re
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit, urlunsplit

from citation_styles import Name
from harvester.catalogue.matching.name_keys import name_key
from harvester.catalogue.query.works import Work

_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def with_query(address: str, /, **changes: Any) -> str:
    """The address with these parameters set, or where a value is None, removed."""
    parts = urlsplit(address)
    pairs = [pair for pair in parse_qsl(parts.query) if pair[0] not in changes]
    for name, value in changes.items():
        if value is not None:
            pairs.append((name, str(value).lower() if isinstance(value, bool) else str(value)))
    return urlunsplit(parts._replace(query=urlencode(pairs, safe=",:/")))


def local_address(address: str, fallback: str = "/") -> str:
    """Where a form may send the browser next: never to another site."""
    return address if _LOCAL_ADDRESS.fullmatch(address) else fallback


def person_slug(name_key: str) -> str:
    """The key "van der berg, j" stands in addresses as "van-der-berg,j"."""
    return name_key.replace(", ", ",").replace(" ", "-")


def name_key_of(slug: str) -> str:
    return slug.replace("-", " ").replace(",", ", ")


def author_address(name: Name, work: Work | None = None) -> str:
    """That of the person whom the name means in this work, or else of all who bear it."""
    ids = (one.person_id for one in (work.people if work else ()) if one.name == name)
    return f"/authors/{next(ids, '') or quote(person_slug(name_key(name)), safe=',')}"


def list_address(url: str) -> str:
    return with_query("/review/list", url=url)


def source_address(site: str) -> str:
    return f"/sources/{quote(site, safe=':')}"
