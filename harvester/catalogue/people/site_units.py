"""A page's place in its institution's domain."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from citation_styles.text.folding import fold
from harvester.catalogue.people.word_lists import meanings
from harvester.core.urls import site_of

if TYPE_CHECKING:
    from tldextract import TLDExtract

_MAX_FOLDER_LENGTH = 60
_UNNAMED = ("main_host", "no_unit")


def domain_of(url: str) -> str:
    """The registered domain, such as "uni-erlenfurt.de"."""
    return _split_host(site_of(url))[1]


def site_units(url: str) -> list[str]:
    """Each subdomain, the widest first; on the main host, the first folder that names a unit."""
    labels, domain = _split_host(site_of(url))
    hosts = [".".join((*labels[start:], domain)) for start in reversed(range(len(labels)))]
    if hosts or not domain or _is_for_people(site_of(url)):
        return hosts
    passed = []
    for folder in unquote(urlsplit(url).path).lower().split("/")[1:-1]:
        kind = meanings("places").get(fold(folder))
        if kind == "no_unit" or not folder[:1].isalpha() or len(folder) > _MAX_FOLDER_LENGTH:
            break
        if kind != "language":
            passed.append(folder)
        if kind in (None, "main_host"):
            return ["/".join((domain, *passed))]
    return []


def _is_for_people(site: str) -> bool:
    return meanings("places").get(fold(site.partition(".")[0].rstrip("0123456789"))) == "no_unit"


@lru_cache(maxsize=1024)
def _split_host(site: str) -> tuple[tuple[str, ...], str]:
    """The labels of its subdomain that may name units, and its registered domain."""
    parts = _public_suffixes()(site)
    labels = [label for label in parts.subdomain.split(".") if label]
    domain = ".".join(filter(None, (parts.domain, parts.suffix)))
    if labels and not parts.suffix:  # A top level that is not public, as in "uni.example".
        domain = f"{labels.pop()}.{domain}"
    while labels and meanings("places").get(fold(labels[0].rstrip("0123456789"))) in _UNNAMED:
        del labels[0]
    return tuple(labels), domain


@cache
def _public_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    # The copy that comes with the library: nothing is fetched or cached.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
