"""What the parts of a normal URL say about its page."""

import re
from urllib.parse import unquote_plus

from harvester.core.crawl_targets import Kind
from harvester.core.normal_urls import normal_url
from harvester.sources.sites.link_words import EXTENSIONS, PARAMETERS

_SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sid)=[^/]*|/\(S\(\w+\)\)(?![^/])", re.IGNORECASE
)
_RANDOM_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])[0-9a-zA-Z]{20,}")
_NUMBER = re.compile(r"\d+")


def canonical_url(url: str) -> str:
    """The normal URL without session ids and tracking parameters."""
    address, _, query = normal_url(url).partition("?")
    while _SESSION_IN_PATH.search(address):
        address = normal_url(_SESSION_IN_PATH.sub("", address))
    kept = "&".join(pair for pair in query.split("&") if pair and not _is_session(pair))
    return f"{address}?{kept}" if kept else address


def path_of(url: str) -> str:
    return "/" + "".join(url.partition("?")[0].split("/", 3)[3:])


def parameters_of(url: str) -> list[tuple[str, str]]:
    """The query in lower case. A name such as `tx_list[filter][0]` becomes `filter`."""
    query = url.partition("?")[2].lower()
    pairs = (pair.partition("=") for pair in re.split("[&;]", query) if pair)
    return [(_plain_name(name), value) for name, _, value in pairs]


def kind_by_extension(url: str) -> Kind | None:
    """None for images, archives and the like."""
    name = path_of(url).rpartition("/")[2].lower().replace(".ps.gz", ".ps")
    extension = name.rpartition(".")[2] if "." in name else ""
    if extension in EXTENSIONS["document"]:
        return Kind.DOCUMENT
    if extension in EXTENSIONS["bibliography"]:
        return Kind.BIBLIOGRAPHY
    return None if extension in EXTENSIONS["unwanted"] else Kind.PAGE


def shape_of(url: str) -> str:
    """What the addresses of one kind of page on a host have in common."""
    first, *rest = path_of(url)[1:].removesuffix("/").split("/")
    section = "~" if first.startswith("~") else _NUMBER.sub("0", first) if rest else ""
    names = sorted({name for name, _ in parameters_of(url)}) if "?" in url else []
    return f"{section}{'/*' * len(rest)}?{'&'.join(names)}"


def _is_session(pair: str) -> bool:
    name, _, value = pair.partition("=")
    return name.lower() in PARAMETERS["session"] or (
        name.lower() in PARAMETERS["perhaps_session"] and bool(_RANDOM_TOKEN.fullmatch(value))
    )


def _plain_name(name: str) -> str:
    if name.isalnum():
        return name
    parts = [part for part in re.split(r"[\[\]]", unquote_plus(name)) if not part.isdigit()]
    return next(filter(None, reversed(parts)), "")
