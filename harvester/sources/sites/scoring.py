"""How much a link promises, from its text and the words of its address."""

import re
from functools import lru_cache
from urllib.parse import unquote

from citation_styles.text.folding import fold
from extractor.pages.keywords import TYPES, Keywords
from harvester.sources.sites.addresses import path_of
from harvester.sources.sites.link_words import WORDS

LIST = 0.9
"""The score from which a link is taken to name a publication list."""
START, KNOWN_LIST, CONTINUATION, SITEMAP, FULL_TEXT, LANDING_PAGE = 0.5, 3.0, 1.5, 0.9, 0.85, 0.7
SECOND_LOOK = 0.3
"""What was fetched on an earlier night is probably unchanged, and yields to new ground."""
_KIND_OF_WORK = 0.6
_PERSON = 0.35
# The stations on the way to a list that no link names: institute, people, person, work.
_WAYPOINTS = (("people", 0.5), ("results", 0.4), ("units", 0.35))
_ELSEWHERE = -0.5
_FOLDER_WEIGHT = 0.3
_PER_PARAMETER = 0.03
# In a longer text, such as a headline, one word says little.
_MAX_LABEL_WORDS = 6
_NAME = re.compile(r"(?:[^\W\d_][\w'’.-]*,? ){1,3}[^\W\d_][\w'’.-]*")
_INDEX_PAGE = re.compile(r"/(?:index|default|home)\.\w+$|/$|\.\w{2,5}$")


def score_link(text: str, url: str, keywords: Keywords) -> float:
    """From -1 to 1. `text` is empty for an address from a sitemap."""
    folders, _, name = _INDEX_PAGE.sub("", unquote(path_of(url))).rpartition("/")
    query = unquote(url.partition("?")[2])
    by_text = score_label(text, keywords) or (_PERSON if _is_name(text) else 0)
    by_name = _PERSON if name.startswith("~") else score_label(f"{name} {query}", keywords)
    own = max(by_text, by_name)
    if own >= LIST:
        return own
    if min(by_text, by_name) < 0:
        own = by_text + by_name
    subdomain = url.split("/", 3)[2].partition(".")[0]
    places = [score_label(place, keywords) for place in (subdomain, *folders.split("/"))]
    surroundings = _FOLDER_WEIGHT * (min(places) if min(places) < 0 else max(places))
    return max(-1, min(own + surroundings - _PER_PARAMETER * query.count("="), 0.8))


@lru_cache(maxsize=20_000)
def score_label(label: str, keywords: Keywords) -> float:
    """For a link's text, a part of its address, or a page's title."""
    words = fold(label).split()
    if not words:
        return 0
    weight = 1 if len(words) <= _MAX_LABEL_WORDS else 0.3
    topics = keywords.headings.read(label).keys
    if "publications" in topics:
        return weight
    if WORDS["elsewhere"].any_of(words):
        return weight * _ELSEWHERE
    if not topics.isdisjoint(("works", *TYPES)):
        return weight * _KIND_OF_WORK
    return weight * next((score for name, score in _WAYPOINTS if WORDS[name].any_of(words)), 0)


def _is_name(text: str) -> bool:
    if WORDS["academic_titles"].any_of(fold(text[:12]).split()[:1]):
        return True
    return (
        text[:1].isupper() and text.rpartition(" ")[2][:1].isupper() and bool(_NAME.fullmatch(text))
    )
