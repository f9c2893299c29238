"""Whose page it is: a choice among the names in its title, first lines and copyright notice.

`training/people/owners.py` fits the weights.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from math import exp
from pathlib import Path
from typing import Any, NamedTuple

from citation_styles import Name
from citation_styles.names.person import MAY_BE_GIVEN, PARTICLES, is_organisation, parse_name
from citation_styles.text.folding import fold, fold_umlauts
from extractor.pages.dom.lines import Line
from extractor.pages.features.outline import TITLE_SEPARATOR
from extractor.pages.features.words import TOKEN, classes_of
from extractor.pages.keywords import Keywords

MODEL_FILE = Path(__file__).with_name("owner.json")
# A wrong owner is an invented author, which costs more than a missing one.
LIKELY = 0.55

# To the classes of `words` come h for an honorific, g for a group's word, k for a keyword, and
# D for East Asian characters that can only be a whole name.
_NAME = re.compile(r"^[NA],[NI]{1,2}$|[INAMWJm](?:(?:pf|p{0,2})[INAMWJm])*|CC?|D")
_WHOLE_NAME = re.compile("[\uac00-\ud7af]{3,4}|[\u3400-\u9fff]{4,5}")
_DEGREE = re.compile(r"(?<=[NAMW][NAMW])[IJ]+N?$")
_POSSESSIVE = re.compile(r"['’]s?(?= |$)|[の的](?=\w)")
_COPYRIGHT = re.compile(r"(?:©|Ⓒ|Copyright)[\s©\d,–-]*([^|·]{4,60})")
# These count only if they hold wherever the name stands.
AGAINST = frozenset({"after a group", "before a group", "in a sentence", "in a series"})
# In the title or main heading, this outweighs all else.
_NOT_THE_OWNER = "subject or patron"
_TOP_LINES, _LONGEST_LINE, _MOST_WORDS = 3, 120, 5
# So many letters of a name are enough in an address, where it is often cut short.
_LOGIN_LETTERS = 6


class Candidate(NamedTuple):
    name: Name
    signs: frozenset[str]


def find_owner(
    title: str, url: str, author: str, lines: list[Line], keywords: Keywords
) -> Name | None:
    """The one person whom the page presents. `author` is that of its meta tags."""
    return choose(candidates(title, url, author, lines, keywords), _shipped_weights())


def choose(found: Sequence[Candidate], weights: Mapping[str, float]) -> Name | None:
    odds = [exp(sum(weights.get(sign, 0) for sign in one.signs)) for one in found]
    best = max(odds, default=0)
    return found[odds.index(best)].name if best >= LIKELY * (1 + sum(odds)) else None


def candidates(
    title: str, url: str, author: str, lines: list[Line], keywords: Keywords
) -> list[Candidate]:
    """One for each family name, in its fullest spelling."""
    address = fold_umlauts(url.partition("://")[2])
    spellings: dict[str, list[Candidate]] = {}
    for place, text in _places(title, address, author, [line for line in lines if line.text]):
        for segment in TITLE_SEPARATOR.split(text[:_LONGEST_LINE]):
            for name, signs in _names_in(segment, keywords):
                is_set_off = not signs.isdisjoint(("alone", "works of", "honoured"))
                here = {f"{place}, alone" if is_set_off else place}
                if _NOT_THE_OWNER in signs and place not in ("title", "h1"):
                    continue
                key = fold(name.family).removesuffix("s")  # As in "Ann Ashs Seite".
                spellings.setdefault(key, []).append(Candidate(name, signs | here))
    text = "\n".join(line.text for line in lines)
    mails = " ".join(a.href for line in lines for a in line.anchors if "@" in a.href).lower()
    found = (_as_one(same, address, text, mails, keywords) for same in spellings.values())
    return [one for one in found if _NOT_THE_OWNER not in one.signs]


def _as_one(
    same: list[Candidate], address: str, text: str, mails: str, keywords: Keywords
) -> Candidate:
    """All mentions of a name, and what the rest of the page says of it."""
    uses = Counter(one.name for one in same)
    name = max(uses, key=lambda n: (len(n.given.partition(".")[0]) > 1, uses[n], -len(n.family)))
    login = fold_umlauts(name.family).rpartition(" ")[2][:_LOGIN_LETTERS]
    family, initial = name.family, name.given[:1]
    words = [word for word in str(name).split() if len(word) > 3 and word.istitle()]
    printed = text.count(family) + text.count(family.upper())
    cited = (f"{family}, {initial}", f"{family} {initial}", f"{initial}. {family}")
    signs = {
        "always": True,
        "met twice": len(same) > 1,
        "printed often": printed > 3,
        "also a word": any(f" {word.lower()} " in text for word in words),
        "cited": initial and any(form in text for form in cited),
        "in address": len(login) > 2 and login in address,
        "in mail": len(login) > 2 and login in mails,
    }
    held = {sign for sign, holds in signs.items() if holds}.union(*(s.signs for s in same))
    held -= AGAINST.difference(frozenset.intersection(*(one.signs for one in same)))
    return Candidate(name, frozenset(held | _shape(name, keywords)))


def _places(title: str, address: str, author: str, lines: list[Line]) -> Iterator[tuple[str, str]]:
    yield "title", title
    yield "meta", author
    short = [line for line in lines if len(line.text) <= _LONGEST_LINE]
    for line in islice((line for line in short if line.box.heading), _TOP_LINES):
        yield "h1" if line.box.heading == 1 else "heading", line.text
    body = islice((line for line in lines if not line.box.chrome), _TOP_LINES)
    for line in dict.fromkeys([*lines[:_TOP_LINES], *body]):
        if not line.box.heading and len(line.text) <= _LONGEST_LINE:
            yield "first line" if line is lines[0] else "top", line.text
    for line in lines[-_TOP_LINES:]:
        if notice := _COPYRIGHT.search(line.text):
            yield "notice", notice[1]
    # As the trail of links above /team/prof-dr-ann-ash/publications has it.
    if titled := re.search(r" (?:prof|dr) (?:dr )?(\w{3,} \w{2,})", address):
        named = (line.text for line in short if titled[1] in fold_umlauts(line.text))
        yield "top", next(named, "")


@lru_cache(maxsize=4096)
def _names_in(text: str, keywords: Keywords) -> list[Candidate]:
    is_lower = text.islower() and len(text.split()) in (2, 3)
    text, possessives = _POSSESSIVE.subn(" ", text.title() if is_lower else text)
    words = [part for token in TOKEN.findall(text) for part in _parts(token, keywords)]
    pairs = zip(words, [*words[1:], ""], strict=False)
    classes = "".join(_class_of(word, after, keywords) for word, after in pairs)
    found = []
    for match in _NAME.finditer(classes):
        start, end = match.span()
        degree = _DEGREE.search(classes, start, end)
        if degree and len(words[end - 1].strip(".")) < 5:  # As "M. Sc", and not "J. Smith".
            end = degree.start()
        # One word stays one: "JabRef" is no name that has lost its space.
        name = parse_name(" ".join(words[start:end])) if end - start > 1 else Name(words[start])
        before, after = classes[:start].rstrip("."), classes[match.end() :]
        signs = {
            "alone": not (before + after).strip("hkfp.,IJyd-" + "g" * possessives),
            _NOT_THE_OWNER: _is_subject_or_patron(words[: match.start()], words[match.end() :]),
            "lower case": is_lower,
            "possessive": possessives,
            "honoured": before.endswith("h") or after.lstrip(",").startswith("h"),
            "works of": before.rstrip("h.").endswith(("kf", "kp")) and after[:1] in ",.",
            "after a group": before.endswith("g"),
            "before a group": after.startswith("g") and not possessives,
            "in a sentence": "w" in classes or "s" in classes,
            "in a series": before.endswith(("&", ",")) or after.startswith("&"),
        }
        if end - start <= _MOST_WORDS and len(name.family) > 1:
            found.append(Candidate(name, frozenset(s for s, holds in signs.items() if holds)))
    return found


def _is_subject_or_patron(before: list[str], after: list[str]) -> bool:
    """As in "Works on Ann Ash" and "Ann Ash Institute". "About Ann Ash" is her own page."""
    lead = [fold(word) for word in before if not word.endswith(".") and word not in ("Prof", "Dr")]
    lead = lead[:-1] if lead[-1:] in (["of"], ["von"], ["a"]) else lead  # "in honour of"
    is_subject = len(lead) > 1 and lead[-1] in _words()["about"]
    neighbours = [word for word in (*before[-1:], *after[:1]) if word[0].isupper()]
    return is_subject or any(
        is_organisation(word) or fold(word) in _words()["named_after"] for word in neighbours
    )


def _parts(token: str, keywords: Keywords) -> tuple[str, ...]:
    """East Asian scripts write an honorific onto the name."""
    if len(token) > 3 and token[0] > "\u3000":
        name = token[:-2].removesuffix("准").removesuffix("副")
        if "honorific" in keywords.people.read(token[len(name) :]).keys:
            return name, token[len(name) :]
    return (token,)


def _class_of(word: str, after: str, keywords: Keywords) -> str:
    kind, person = classes_of(word, keywords)[:1] or "*", keywords.people.read(word)
    if kind == "I" or word.lower() in PARTICLES:
        return kind if kind in "IpfJ" else "N"
    # Phil and Ma are names, unless a full stop follows.
    is_plain = (
        word.istitle() and len(word) < 5 and after != "." and word[:2] not in ("Dr", "Pr", "In")
    )
    if "honorific" in person.keys and not is_plain:
        return "h"
    if "group" in person.keys or (kind != "f" and is_organisation(word)):
        return "g"
    if keywords.headings.read(word).keys and kind not in "&f":
        return "k"
    return "D" if _WHOLE_NAME.fullmatch(word) else kind


def _shape(name: Name, keywords: Keywords) -> set[str]:
    classes = classes_of(str(name), keywords)
    if "C" in classes or "K" in classes:
        has_family = name.family[0] in _words()["family_characters"]
        script = "hangul" if name.family > "\uac00" else "kanji"
        size = f"{script}, {min(len(str(name)), 5)} long"
        return {
            "two parts" if name.given and script == "kanji" else size,
            f"family character: {has_family}",
        }
    signs = {
        "one word": not name.given,
        "many words": len(classes.strip("I")) > 3,
        "initial": "I" in classes,
        "common word": "W" in classes,
        "common first word": classes.startswith("W"),
        "group word": "group" in keywords.people.read(str(name)).keys,
        "odd case": "M" in classes or "J" in classes,
        "given name": not MAY_BE_GIVEN.isdisjoint(name.given.lower().replace("-", " ").split()),
        "double name": "-" in name.family,
        "long word": any(len(word) > 12 for word in re.split("[ -]", str(name))),
    }
    return {sign for sign, holds in signs.items() if holds}


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("owner.toml").read_text("utf-8"))


@cache
def _shipped_weights() -> dict[str, float]:
    return dict(json.loads(MODEL_FILE.read_text("utf-8")))
