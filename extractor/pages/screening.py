"""Dismissing ordinary pages by their bytes.

Parsing a page takes a fraction of a millisecond, so this can afford only a few passes over it.
"""

import html
import re
from itertools import islice

from citation_styles.text.dates import YEAR
from citation_styles.text.decoding import as_utf8
from extractor.pages.features.outline import WORK_KEYS, as_heading
from extractor.pages.keywords import Keywords, load_keywords
from extractor.pages.links import page_name
from extractor.pages.options import DEFAULT_OPTIONS, PageOptions

_WORK_TAG = re.compile(rb"(?i:citation_title|eprints\.title|dc\w{0,5}.(?:creator|contributor))")
_SCHEMA_SIGNS = (b"ScholarlyArticle", b'Thesis"', b'"isbn"', b'Report"')
_BIBTEX = re.compile(rb"@(?i:article|in[a-z]{4,11}|book|[a-z]+thesis|techreport|misc) ?\{")
_META_NAME = re.compile(rb"name=[\"']?([cCdDeEbB][\w.:]++)")

_HEADING = re.compile(
    rb"<(?=[hHbBuU]|[sS][tTu]|[tT][iIh]|dt|ca)(?:(?:[hH][1-6]|title|TITLE)[^<>]*+>((?:[^<]++|<(?!/[hHtT])[^<>]*+>){1,16}+)"
    rb"|(?i:[bu]|strong|summary|button|caption|th|dt)(?: [^<>]*+)?>"
    rb"(?:<(?i:span|font|[biu]|em)\b[^<>]*+>){0,3}+\s*+([^<]{5,50}+)<)"
)
_TAG = re.compile(rb"<[^<>]*+>")
_LONGEST_HEADING_BYTES = 1500

_YEARS = (re.compile(rb"20[0-4]\d[ .,;:)<\n\r\xe3-\xef]"), re.compile(rb"19[4-9]\d[ .,;:)<\n\r]"))
_NAME = rb"[A-Z][\w\x80-\xff-]++(?: [A-Z]\.?)? [A-Z][a-z\x80-\xff-]++\*?"
_REFERENCE_SIGN = re.compile(
    rb"[,(;:.\xe3](?:"
    rb" ?[A-Z]\.[,A-Z -]|(?<=,) (?:" + _NAME + rb"(?= ?[,)|]| and)|[A-Z][a-z]++ [A-Z]{1,2}[,.])"
    rb"| ?\d{1,4}(?:\)[,:] ?\d|(?:-|\xe2\x80\x93)\d{1,4}[.,| ])| (?:pp?|S|[Vv]ol)\. ?\d"
    rb"|(?<=\()[12]\d\d\d\)"
    rb"|\x80\x8e|\xd0[\x90-\xaf]\.)"  # The bracket of a Japanese journal; Cyrillic initials.
)
_COAUTHOR = re.compile(rb"(?:and|with|und|mit) (?:[A-Z]\. ?[A-Z]|" + _NAME + rb"(?= ?[,.)|(]))")
_REFERENCE_WORDS = (b"doi.org/10", b"arxiv.org/", b" et al", b"Proceedings", b"Journal of", b"ISBN")
_WORK_SIGNS = (b".pdf", b"Abstract", b"doi.org/10", b"arxiv.org/", b"ISBN", b". Submitted")
_BYTES_BEFORE_YEAR = 600
_BYTES_AFTER_YEAR = 150
_PLAIN_KEYS = frozenset({"book", "article", "works"})
_MIN_YEARS = 3
_MAX_YEARS = 16
_ENOUGH_SIGNS = 3
_MAX_GUESSED_GROWTH = 500


def may_hold_hits(body: bytes, url: str, options: PageOptions = DEFAULT_OPTIONS) -> bool:
    """False if `find_hits` would find nothing, so that the page need not be parsed."""
    if rule := options.rule_for(url):
        return rule.take != "never"
    source = as_utf8(body)
    # An encoding that only the HTTP header names might have been guessed wrong.
    is_guessed = len(source) > len(body) + _MAX_GUESSED_GROWTH
    return is_guessed or looks_promising(source, url, load_keywords(options.keyword_files))


def looks_promising(source: bytes, url: str, keywords: Keywords) -> bool:
    """The page names publications in a heading, shows references, or declares a work."""
    text = f"{page_name(url)}\0{_headings(source)}"
    # Most pages have no keyword in any heading, which one look at all of them shows.
    headings = set(text.split("\0")) if keywords.works.occur_in(_without_ornaments(text)) else ()
    telling = [as_heading(text, keywords) for text in headings if keywords.works.occur_in(text)]
    if any("publications" in heading.keys for heading in telling):
        return True
    # Unlike a manual, a volume has a year in its title.
    if any("contents" in heading.keys for heading in telling) and YEAR.search(text):
        return True
    if any(heading.keys & WORK_KEYS and heading.unknown <= 2 for heading in telling):
        # Manuals have their "Reports" and "Chapters" too.
        is_supported = any(map(source.__contains__, _WORK_SIGNS))
        is_supported = is_supported or _reference_signs(source, least_years=1) > 1
        # A list of one's own books or law articles shows little but titles and years.
        is_plain = any(heading.keys & _PLAIN_KEYS and not heading.unknown for heading in telling)
        is_supported = is_supported or (is_plain and len(_years(source)) >= _MIN_YEARS)
    else:
        is_supported = _reference_signs(source, _MIN_YEARS) >= _ENOUGH_SIGNS
    return is_supported or declares_works(source)


def _without_ornaments(text: str) -> str:
    """Without these, most headings are ASCII, which is folded much faster."""
    return text.replace("\xa0", " ").replace("¶", " ").replace("—", " ")


def _headings(source: bytes) -> str:
    """Separated by null characters."""
    headings = [(real or bold)[:_LONGEST_HEADING_BYTES] for real, bold in _HEADING.findall(source)]
    text = _TAG.sub(b" ", b"\0".join(headings)).decode(errors="ignore")
    return html.unescape(text)


def _years(source: bytes) -> list[int]:
    return sorted(year.start() for pattern in _YEARS for year in pattern.finditer(source))


def _reference_signs(source: bytes, least_years: int) -> int:
    """Names, volumes and pages near years. Only the text around a sample of years is searched."""
    years = _years(source)
    # One year over and over is a copyright notice.
    is_repeated = least_years > 1 and len({source[year : year + 4] for year in years}) == 1
    if len(years) < least_years or (
        is_repeated and b"Copyright " + source[years[0] : years[0] + 4] in source
    ):
        return 0
    excerpts, end = [], 0
    for position in years[:: len(years) // _MAX_YEARS + 1]:
        start, end = max(end, position - _BYTES_BEFORE_YEAR), position + _BYTES_AFTER_YEAR
        excerpts.append(source[start:end])
    markup = b"".join(excerpts)
    signs = sum(map(markup.count, _REFERENCE_WORDS))
    for line_end in (b"<br", b"</p", b"</d", b"</t", b"</li", b"</h", b"</span><"):
        markup = markup.replace(line_end, b"|" + line_end)
    text = b" ".join(_TAG.sub(b"", markup).split())
    for pattern in (_REFERENCE_SIGN, _COAUTHOR):
        signs += len(list(islice(pattern.finditer(text), _ENOUGH_SIGNS)))
    return signs


def declares_works(source: bytes) -> bool:
    head_end = source.find(b"</head>")
    names = _META_NAME.findall(source, 0, head_end if head_end > 0 else len(source))
    at_sign = source.find(b"@")
    return bool(
        _WORK_TAG.search(b" ".join(names))
        or source.find(b"Z3988", source.find(b"Z")) >= 0
        or (at_sign >= 0 and _BIBTEX.search(source, at_sign))
        or (b"schema.org" in source and any(map(source.__contains__, _SCHEMA_SIGNS)))
    )
