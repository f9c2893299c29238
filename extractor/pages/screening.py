"""Dismissing ordinary pages by their bytes, for less than it costs to parse them."""

import html
import re
import string
from itertools import islice

from extractor.pages.encoding import to_utf8
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.links import page_name
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions
from extractor.pages.sections import Topic, topic_of

_DECLARATIONS = re.compile(
    rb"<meta [^<>]{0,200}?(?i:citation_title|eprints\.title|dc\w{0,5}.creator)"
)
_DECLARED_SIGNS = (b"Z3988", b"ScholarlyArticle", b'"isbn"', b'Thesis"', b"TY  - ")
_BIBTEX = re.compile(rb"@(?i:article|in[a-z]{4,11}|book|[a-z]+thesis|techreport|misc) ?\{")
_HEADING = re.compile(
    rb"<(?:[hH][1-6]|title|TITLE)[^<>]{0,400}>((?:[^<]{1,200}|<[^/hH][^<>]{0,400}>|</[^hHtT][^<>]{0,9}>){1,16}+)"
)
_TAG = re.compile(rb"<[^<>]*>")
_MAX_HEADINGS = 150

_SHAPES = bytes.maketrans(
    (string.ascii_lowercase + string.ascii_uppercase + string.digits + "\n\r\t").encode()
    + bytes(range(128, 256)),
    b"a" * 26 + b"A" * 26 + b"0" * 10 + b"   " + b"x" * 128,
)
_YEAR = re.compile(rb"(?:19|20)\d\d[^\w/\"=%-]")
# Each pattern starts with fixed bytes, which lets the search skip ahead quickly.
_REFERENCE_SHAPES = (
    re.compile(rb", A(?:\.[,A -]|[ax]++ A[ax]*+(?:,| aaa) [A<])"),
    re.compile(rb"\. (?:\(0000|0{1,4}(?:-|xxx)0|xx\. ?xx)"),
    re.compile(rb"0(?: ?\(0{1,4}\)[,:]|[:,] ?0{1,4}(?:-|xxx)0{1,4}[.,< ])"),
)
_REFERENCE_WORDS = (b"doi.org/10", b"arxiv.org/", b"Proceedings", b"Journal of", "『".encode())
_ENOUGH_SIGNS = 3

_LINK_SCORES = {
    Topic.PUBLICATIONS: 1.0,
    Topic.WORKS: 0.7,
    Topic.REFERENCES: 0.2,
    Topic.COURSE: -0.3,
    Topic.READINGS: -0.5,
}


def may_hold_hits(body: bytes, url: str, options: PageOptions = DEFAULT_OPTIONS) -> bool:
    """False if `find_hits` would find nothing, so that the page need not be parsed."""
    if rule := options.rule_for(url):
        return rule.take != "never"
    source = to_utf8(body)
    # An encoding that only the HTTP header names might have been guessed wrong.
    is_guessed = len(source) > len(body) + 500
    return is_guessed or looks_promising(source, url, load_keywords(options.keyword_files))


def looks_promising(source: bytes, url: str, keywords: Keywords) -> bool:
    """The page names publications in a heading, shows references, or declares a work."""
    return (
        _has_references(source)
        or _announces_works(source, keywords)
        or topic_of(page_name(url), keywords) is Topic.PUBLICATIONS
        or any(sign in source for sign in _DECLARED_SIGNS)
        or bool(_DECLARATIONS.search(source) or _BIBTEX.search(source))
    )


def link_score(text: str, url: str, options: PageOptions = DEFAULT_OPTIONS) -> float:
    """From 1, for a link whose words announce publications, down to -1."""
    keywords = load_keywords(options.keyword_files)
    scores = [
        _LINK_SCORES.get(topic_of(words, keywords), 0.0) for words in (text[:100], page_name(url))
    ]
    return max(scores) or min(scores)


def _announces_works(source: bytes, keywords: Keywords) -> bool:
    for heading in islice(_HEADING.finditer(source), _MAX_HEADINGS):
        text = html.unescape(_TAG.sub(b" ", heading[1]).decode(errors="ignore"))
        if topic_of(text, keywords) in (Topic.PUBLICATIONS, Topic.WORKS):
            return True
    return False


def _has_references(source: bytes) -> bool:
    if len(list(islice(_YEAR.finditer(source), 2))) < 2:
        return False
    shapes = source.translate(_SHAPES)
    signs = sum(map(source.count, _REFERENCE_WORDS)) + shapes.count(b"(0000)")
    for pattern in _REFERENCE_SHAPES:
        signs += len(list(islice(pattern.finditer(shapes), _ENOUGH_SIGNS)))
    return signs >= _ENOUGH_SIGNS
