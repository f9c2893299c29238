"""What a page is about and whose it is, by its title, address and first headings."""

import re
from collections import Counter
from collections.abc import Iterator

from citation_styles import Name
from citation_styles.names import parse_name
from citation_styles.text.folding import fold
from extractor.pages.dom.lines import Line
from extractor.pages.keywords import Keywords
from extractor.pages.links import page_name
from extractor.pages.sections import Heading, Topic, topic_of
from extractor.pages.shapes import classes_of

_SEGMENT_SEPARATOR = re.compile(r" [-–—~/<>»«:]+ |[|·•｜()（）]|::|: ")
_POSSESSIVE = re.compile(r"['’]s?(?= |$)|的.*")
_PERSON = re.compile(r"[IN][IJN]{0,2}p{0,2}[NW]N?|N,[NI]{1,2}|C")
_COPYRIGHT = re.compile(r"(?:©|Ⓒ|Copyright)[\s©\d,–-]*(?:by )?([^.|·,]{4,40})")
_CURRENT_ITEM = re.compile(r"active|current|selected")
_TOP_LINES = 3
_MAX_TITLE_UNKNOWN_WORDS = 4
_ENOUGH_VOTES = 2


def page_headings(title: str, url: str, lines: list[Line], keywords: Keywords) -> list[Heading]:
    """What the title, the address or the menu's current item announce: at most one heading."""
    segments = [segment.strip() for segment in _SEGMENT_SEPARATOR.split(title)]
    current = [
        line.text
        for line in lines
        if line.box.tag == "li" and len(line.text) < 30 and _CURRENT_ITEM.search(line.box.names)
    ]
    top = [line.text for line in lines if line.box.heading and not line.box.chrome][:1]
    top = [text for text in top if topic_of(text, keywords) is Topic.PUBLICATIONS]
    for text in (*segments, *top, page_name(url), *current):
        topic = topic_of(text, keywords)
        is_about = keywords.headings.read(text).unknown <= _MAX_TITLE_UNKNOWN_WORDS
        is_institution = "group" in keywords.people.read(text).keys
        if topic is Topic.PUBLICATIONS or (
            topic not in (Topic.UNKNOWN, Topic.YEAR, Topic.UNRELATED)
            and is_about
            and not is_institution
        ):
            return [Heading(text, topic, 0)]
    return []


def find_owner(title: str, author: str, lines: list[Line], keywords: Keywords) -> Name | None:
    """The one person whom the page presents. `author` is that of its meta tags."""
    votes: Counter[str] = Counter()
    names: dict[str, Name] = {}
    for text, weight in _mentions(title, author, lines):
        for segment in _SEGMENT_SEPARATOR.split(text[:200]):
            if name := _person_in(segment, keywords):
                key = fold(name.family)
                names.setdefault(key, name)
                votes[key] += weight
    best = votes.most_common(1)
    return names[best[0][0]] if best and best[0][1] >= _ENOUGH_VOTES else None


def _mentions(title: str, author: str, lines: list[Line]) -> Iterator[tuple[str, int]]:
    yield title, 2
    yield author, 1
    texts = [line for line in lines if line.text]
    headings = [line for line in texts if line.box.heading][:_TOP_LINES]
    for line in dict.fromkeys([*headings, *texts[:_TOP_LINES]]):
        yield line.text, 2 if line.box.heading == 1 or line is texts[0] else 1
    for line in texts[-_TOP_LINES:]:
        if notice := _COPYRIGHT.search(line.text):
            yield notice[1], 1


def _person_in(text: str, keywords: Keywords) -> Name | None:
    """The name that is left without "Publications of", "Prof. Dr." and "Homepage"."""
    is_possessive = bool(_POSSESSIVE.search(text))
    words: list[str] = []
    for word in _POSSESSIVE.sub("", text).split():
        person = keywords.people.read(word)
        is_initial = len(word.strip(".,")) == 1 and word[0].isupper()
        if "group" in person.keys and not is_possessive and "page" not in word.lower():
            return None
        is_title = not person.unknown and (len(word) > 2 or word.isupper() or word == "Dr")
        heading = keywords.headings.read(word)
        is_keyword = not heading.unknown and not (words and heading.keys == {"filler"})
        if is_initial or not (is_title or is_keyword):
            words.append(word)
    name = " ".join(words).strip(" ,")
    is_person = name[:1].isalpha() and not name[0].islower()
    return parse_name(name) if is_person and _PERSON.fullmatch(classes_of(name, keywords)) else None
