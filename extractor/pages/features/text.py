"""What a line's text shows by itself. Menus and footers recur across a site, so it is cached."""

import re
from array import array
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from citation_styles.text.dates import MONTH_NAME, YEAR_DIGITS
from extractor.pages.features.words import CLASSES, TOKEN, encoder
from extractor.pages.keywords import Keywords, Reading

NUMBERING = re.compile(
    r"(?:[\[(（【][A-Za-z]{0,4}[-. ]?\d{1,3}[a-z]?[\])）】][.:]?|\[[A-Za-z+]{1,8}\d{1,4}[a-z]?\]"
    rf"|(?!{YEAR_DIGITS})[A-Z]{{0,2}}\d{{1,4}}"
    rf"(?:\.\)|[、．）]|[.)](?![\d-])(?! {MONTH_NAME}\.? \d))"
    r"|[A-Z]{1,2}\.\d{1,3}[.:)]?(?= )|\d{1,3}(?= [A-Z](?:\.|[a-z]+,))|#\d{1,4}"
    # Word exports its square bullet as a section sign.
    r"|[•·▪■●○◦►▶»♦◆・➢✓*①-⑳]|[-–](?= \w)|§(?!§| ?\d{1,4}[a-z]?[ ,–-])) ?"
)
LABEL = re.compile(r"([^\W\d_][^:：.,;\d]{0,24}(?::innen)?) ?[:：](?!innen) ?")
ONLY_YEARS = re.compile(rf"\W*{YEAR_DIGITS}(?:\W{{1,3}}\d{{2,4}})?年?\W*")
LONGEST_HEADING = 120

# The models know these by position, so a new keyword key changes nothing until it is added here.
HEADING_KEYS = (
    *("publications", "works", "review", "preprint", "thesis", "report", "chapter", "conference"),
    *("book", "article", "unfinished", "submitted", "forthcoming"),
    *("supervised", "poster", "patent", "software", "talk"),
    *("readings", "references", "course", "unrelated", "background", "contents"),
)
_OTHER_KEYS = (
    *("title_label", "authors_label", "venue_label", "detail_label", "abstract", "note_label"),
    *("fulltext", "aside", "button"),
    *("boilerplate", "prize", "remark", "spoken", "shown", "patented", "programmed"),
)
FLAGS = (
    *HEADING_KEYS,
    *_OTHER_KEYS,
    *("only keywords", "few other words", "only a label", "only buttons", "opens with a remark"),
    *("numbered", "only years", "capitals", "with"),
)
_BITS = {name: 1 << place for place, name in enumerate(FLAGS)}
_NO_READING = Reading(frozenset(), 99)
_LONGEST_LABEL = 25
_LONGEST_BUTTONS = 60
_LONGEST_REMARK = 250
_FIRST_TOKENS, _LAST_TOKENS = 70, 40


class Text(NamedTuple):
    """`codes` are the tokens as 64-bit numbers, and `flags` has a bit for each of FLAGS."""

    codes: bytes
    flags: int
    as_heading: Reading


def read_text(text: str, keywords: Keywords) -> Text:
    return read_short_text(text if len(text) < 1500 else f"{text[:900]} {text[-500:]}", keywords)


@lru_cache(maxsize=1024)
def bits_of(keys: frozenset[str]) -> int:
    return sum(_BITS.get(key, 0) for key in keys)


def label_keys(text: str, keywords: Keywords) -> frozenset[str]:
    """The keys of a text that is nothing but the name of a field."""
    if len(text) > _LONGEST_LABEL or any(map(str.isdigit, text)):
        return frozenset()
    keys, unknown = keywords.labels.read(text)
    return frozenset() if unknown else keys


@lru_cache(maxsize=20_000)
def read_short_text(text: str, keywords: Keywords) -> Text:
    tokens = TOKEN.findall(text)
    del tokens[_FIRST_TOKENS:-_LAST_TOKENS]
    codes = array("q", [CLASSES.index("^"), *map(encoder(keywords), tokens), CLASSES.index("$")])
    heading = _as_heading(text, keywords) if len(text) <= LONGEST_HEADING else _NO_READING
    numbering = NUMBERING.match(text)
    label = LABEL.match(text, numbering.end() if numbering else 0)
    own_label = label_keys(text, keywords)
    links = keywords.links.read(text) if len(text) <= _LONGEST_BUTTONS else _NO_READING
    remarks = keywords.remarks.read(text[-_LONGEST_REMARK:]).keys
    keys = links.keys | remarks | (label_keys(label[1], keywords) if label else own_label)
    signs = {
        "only keywords": heading.keys and not heading.unknown,
        "few other words": heading.keys and heading.unknown <= 2,
        "only a label": own_label,
        "only buttons": links.keys and not links.unknown,
        "opens with a remark": remarks and keywords.remarks.occur_in(" ".join(tokens[:3])),
        "numbered": numbering,
        "only years": ONLY_YEARS.fullmatch(text),
        "capitals": text.isupper(),
        "with": keywords.with_phrase.match(text)
        or ("(" in text and keywords.with_phrase.match(text, text.index("(") + 1)),
    }
    # In a title, "learning" or "software" says nothing.
    keys |= heading.keys if heading.unknown <= 4 else frozenset()
    flags = bits_of(keys) + sum(compress(map(_BITS.__getitem__, signs), signs.values()))
    return Text(codes.tobytes(), flags, heading)


_ENUMERATOR = re.compile(r"^(?:[IVX]{1,4}|[A-Ha-h])[.)] ")


def heading_text(text: str) -> str:
    return _ENUMERATOR.sub("", text.strip("#¶ "))


def _as_heading(text: str, keywords: Keywords) -> Reading:
    text = heading_text(text)
    # "Articles (* marks a supervised student)"
    before, bracket, _ = text.partition(" (")
    reading = keywords.headings.read(before)
    return keywords.headings.read(text) if bracket and reading.keys <= {"filler"} else reading
