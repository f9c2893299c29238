"""Dismissing ordinary pages by their bytes.

Parsing a page takes a fraction of a millisecond, so this can afford only a few passes over it.
"""

import html
import re
from functools import lru_cache
from itertools import islice

from citation_styles.text.dates import YEAR
from extractor.pages.dom.document import source_of
from extractor.pages.features.outline import TITLE_SEPARATOR, WORK_KEYS, Heading, as_heading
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

# A pattern that begins with fixed bytes is searched many times as fast.
_YEARS = [re.compile(b"%b\\d[ .,;:)<\n\r\xe3-\xef]" % start) for start in (b"20[0-4]", b"19[4-9]")]
_NAME = rb"[A-Z][\w\x80-\xff-]++(?: [A-Z]\.?)? [A-Z][a-z\x80-\xff-]++\*?"
_REFERENCE_SIGNS = (
    re.compile(
        rb"[,(;:.](?:(?:(?<!\.) ?|(?<!z\.) )[A-Z]\.[,A-Z -]"  # Not "Ph.D." or "z. B.".
        rb"|(?<=,) (?:" + _NAME + rb"(?= ?[,)|]| [au]nd)|[A-Z][a-z]++ [A-Z]{1,2}[,.])"
        rb"| ?\d{1,4}(?:\)[,:] ?\d|(?:-|\xe2\x80\x93)\d{1,4}[.,| ])|(?<=\()[12]\d\d\d\)"
        rb"| (?:pp?|[Ssv]|[Vv]ol|n[or]?)\. ?\d| \d{2,4} (?:S\.|Seiten|pages|pp?\.)"
        rb"|(?<=\d\()\d\d?\)|(?<=[a-z]:) [A-Z][a-z]++,? [12]\d\d\d"  # "4(2)", "Bonn: Dietz 2023"
        rb"|(?:(?<=[a-z] [A-Z],)|(?<=[a-z] [A-Z][A-Z.],)) [A-Z])"  # "Teles CM, J"
    ),
    re.compile(rb"(?:and|with|und|mit) (?:[A-Z]\. ?[A-Z]|" + _NAME + rb"(?= ?[,.)|(]))"),
)
# The brackets of East Asian titles, their numbers of volumes and issues, and Cyrillic initials.
_OTHER_SCRIPTS_SIGN = re.compile(r"[『《]|[\d月][号號期巻卷호권]|\d：\d+-\d|[ ,.(][А-Я]\.")
_REFERENCE_WORDS = (b"doi.org/10", b"arxiv.org/", b" et al", b"Proceedings", b"Journal of", b"ISBN")
_WORK_SIGNS = (b".pdf", b"Abstract", b"doi.org/10", b"arxiv.org/", b"ISBN", b". Submitted")
_LINE_END = re.compile(rb"<(?:br|/[pdth]|/li|/span(?=><))[^<>]*+>")
_BYTES_BEFORE_YEAR = 600
_BYTES_AFTER_YEAR = 150
_MIN_YEARS = 3
_MAX_YEARS = 16
_ENOUGH_SIGNS = 3


def may_hold_hits(
    body: bytes, url: str, options: PageOptions = DEFAULT_OPTIONS, content_type: str = ""
) -> bool:
    """False if `find_hits` would find nothing, so that the page need not be parsed."""
    if rule := options.rule_for(url):
        return rule.take != "never"
    return looks_promising(source_of(body, content_type), url, load_keywords(options.keyword_files))


def looks_promising(source: bytes, url: str, keywords: Keywords) -> bool:
    """The page names publications in a heading, shows references, or declares a work."""
    text = f"{page_name(url)}\0{_headings(source)}"
    # Most pages have no keyword in any heading, which one look at all of them shows.
    parts = TITLE_SEPARATOR.sub("\0", text).split("\0") if keywords.works.occur_in(text) else ()
    headings = [heading for part in parts if (heading := _about_works(part, keywords))]
    keys = frozenset[str]().union(*(heading.keys for heading in headings))
    if "publications" in keys or declares_works(source):
        return True
    # Unlike a manual, a volume has a year in its title.
    if "contents" in keys and YEAR.search(text):
        return True
    years = sorted(year.start() for pattern in _YEARS for year in pattern.finditer(source))
    # Manuals have their "Reports" and "Chapters" too, so such a heading needs some support.
    other_words = [heading.unknown for heading in headings if heading.keys & WORK_KEYS]
    names_works = min(other_words, default=3) <= 2
    if names_works and any(map(source.__contains__, _WORK_SIGNS)):
        return True
    # A list of one's own books or law articles shows little but titles and years.
    if 0 in other_words and len(years) >= _MIN_YEARS:
        return True
    # A page about one work has but one year.
    if years and (names_works or "contents" in keys or b"ISBN" in source or b"Abstract<" in source):
        return _reference_signs(source, years) > 0
    return len(years) >= _MIN_YEARS and _reference_signs(source, years) >= _ENOUGH_SIGNS


# A site repeats its headings on every page.
@lru_cache(maxsize=8192)
def _about_works(text: str, keywords: Keywords) -> Heading | None:
    return as_heading(text, keywords) if keywords.works.occur_in(text) else None


def _headings(source: bytes) -> str:
    """Separated by null characters."""
    headings = [(real or bold)[:_LONGEST_HEADING_BYTES] for real, bold in _HEADING.findall(source)]
    text = _TAG.sub(b" ", b"\0".join(dict.fromkeys(headings))).decode(errors="ignore")
    # Without these ornaments most headings are ASCII, which is folded much faster.
    return html.unescape(text).replace("\xa0", " ").replace("¶", " ")


def _reference_signs(source: bytes, years: list[int]) -> int:
    """Names, volumes and pages near years. Only the text around a sample of years is searched."""
    excerpts, end = [], 0
    for position in years[:: len(years) // _MAX_YEARS + 1]:
        start, end = max(end, position - _BYTES_BEFORE_YEAR), position + _BYTES_AFTER_YEAR
        excerpts.append(source[start:end])
    markup = b"".join(excerpts)
    signs = sum(map(markup.count, _REFERENCE_WORDS))
    text = b" ".join(_TAG.sub(b"", _LINE_END.sub(b"|", markup)).split())
    for pattern in _REFERENCE_SIGNS:
        signs += len(list(islice(pattern.finditer(text), _ENOUGH_SIGNS)))
    if not text.isascii():
        signs += len(_OTHER_SCRIPTS_SIGN.findall(text.decode(errors="ignore")))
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
