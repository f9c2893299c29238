"""Whose page it is, by its title, first headings and copyright notice."""

import re
from collections import Counter
from collections.abc import Iterator

from citation_styles import Name
from citation_styles.names import parse_name
from citation_styles.text.folding import fold
from extractor.pages.dom.lines import Line
from extractor.pages.features.outline import TITLE_SEPARATOR
from extractor.pages.features.words import classes_of
from extractor.pages.keywords import Keywords

_POSSESSIVE = re.compile(r"['’]s?(?= |$)|的.*")
_PERSON = re.compile(r"[INAMm][IJNA]{0,2}(?:pf|p{0,2})[NWAMm][NA]?|[NA],[NI]{1,2}|C")
_COPYRIGHT = re.compile(r"(?:©|Ⓒ|Copyright)[\s©\d,–-]*(?:by )?([^.|·,]{4,40})")
_TOP_LINES = 3
_ENOUGH_VOTES = 2


def find_owner(title: str, author: str, lines: list[Line], keywords: Keywords) -> Name | None:
    """The one person whom the page presents. `author` is that of its meta tags."""
    votes: Counter[str] = Counter()
    names: dict[str, Name] = {}
    for text, weight in _mentions(title, author, lines):
        for segment in TITLE_SEPARATOR.split(text[:200]):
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
