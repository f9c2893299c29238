"""A paper's licence, and the signs that a file is its publisher's version."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import Enum, auto

from citation_styles.text.dates import YEAR
from extractor.papers.cue_phrases import terms
from extractor.papers.header.venue import COPYRIGHT, VOLUME
from extractor.papers.paper import Paper

_SITE = "https://creativecommons.org"
_URL = re.compile(
    r"creativecommons\.org/ ?(licenses|publicdomain)/ ?([a-z-]+)/ ?(\d\.\d)(/[a-z]{2}\b)?"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-ZÄÖÜ©])")
_OPENS_WITH_YEAR = re.compile(r"\W*(?:[cC]\W*)?\d{4}\b")
_NAME = re.compile(r"Creative ?Commons|\bCC[ -]?(?:BY|0)\b", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"\bBY\b|(?i:attribution|namensnennung)")
_CONDITIONS = {
    "nc": re.compile(r"\bNC\b|(?i:non-? ?commercial|nicht[ -]?kommerziell)"),
    "nd": re.compile(r"\bND\b|(?i:no ?-?deriv|keine ?bearbeitung)"),
    "sa": re.compile(r"\bSA\b|(?i:share[ -]?alike|gleichen bedingungen)"),
}
# An ISSN or ISBN with the year and the price of a copy.
_PRICE_CODE = re.compile(r"\d{4}-\d{3}[\dX] ?/.{0,30}\$|\b97[89]-[\d-]{9,14}/\d\d")
_MAX_STATEMENT = 400
_MAX_CONTEXT = 150
_MAX_SIGNS = 5


class _Claim(Enum):
    """What a sentence that names a licence says about the document."""

    GRANTS = auto()
    DENIES = auto()
    NOTHING = auto()


def read_licence(paper: Paper, paragraphs: list[str]) -> None:
    """Only a statement about this very document counts, in force now and not contradicted.

    Without a printed version there is no one licence to name, and only the statement is kept.
    """
    claims = [claim for text in paragraphs if _NAME.search(text) for claim in _claims(text)]
    granted = {_licence_url(words): words for claim, words in claims if claim is _Claim.GRANTS}
    urls = granted.keys() - {""}
    if not granted or len(urls) > 1 or any(claim is _Claim.DENIES for claim, _ in claims):
        return
    if any(map(_withholds_rights, paragraphs)):
        return
    paper.license = next(iter(urls), "")
    paper.license_statement = granted[paper.license][:_MAX_STATEMENT]
    if paper.license:
        paper.confidence["license"] = 0.95


def _withholds_rights(text: str) -> bool:
    return any(
        not terms("other_material").occur_in(sentence[: found.start()][-_MAX_CONTEXT:])
        for sentence in _SENTENCE_BREAK.split(text)
        for found in terms("rights_withheld").found_in(sentence)
    )


def _claims(text: str) -> Iterator[tuple[_Claim, str]]:
    sentences = ["", *_SENTENCE_BREAK.split(text.strip()), ""]
    for before, sentence, after in zip(sentences, sentences[1:], sentences[2:], strict=False):
        if not (name := _NAME.search(sentence)):
            continue
        # On a page of imprints, a sentence may follow a line that has no full stop.
        subjects = terms("this_document").found_in(sentence[: name.start()])
        start = max((s.start() for s in subjects if sentence[s.start()].isupper()), default=0)
        lead, rest = sentence[start : name.start()], sentence[name.start() :][:_MAX_STATEMENT]
        gives_address = _URL.search(after) and not terms("other_material").occur_in(after)
        words = f"{lead}{rest} {after}" if gives_address else lead + rest
        yield _judge(before[-_MAX_CONTEXT:], lead, rest, after[:_MAX_CONTEXT]), words


def _judge(before: str, lead: str, rest: str, after: str) -> _Claim:
    """`lead` and `rest` are the sentence up to the licence's name, and from there on."""
    if terms("other_material").occur_in(lead):
        return _Claim.NOTHING
    explained = terms("licence_explained").found_in(rest)
    rest = rest[: explained[0].start() if explained else _MAX_CONTEXT]
    subjects = terms("this_document").found_in(lead)
    # A credit for a picture looks the same as a bare licence, but for the words around it.
    if not subjects and terms("other_material").occur_in(f"{before} {rest}"):
        return _Claim.NOTHING
    years = map(int, YEAR.findall(f"{before} {lead}{rest} {after}"))
    is_future = max(years, default=0) > datetime.now(UTC).year + 1
    if is_future or terms("not_in_force").occur_in(_without("licence_boilerplate", lead + rest)):
        return _Claim.DENIES
    link = _without("licensed_under", lead[subjects[-1].end() :] if subjects else lead)
    names_holder = "©" in link or _OPENS_WITH_YEAR.match(link) or terms("rights_holder").start(lead)
    is_direct = not any(character.isalnum() for character in link)
    return _Claim.GRANTS if is_direct or names_holder else _Claim.NOTHING


def _without(phrases: str, text: str) -> str:
    for found in reversed(terms(phrases).found_in(text)):
        text = f"{text[: found.start()]} {text[found.end() :]}"
    return text


def _licence_url(statement: str) -> str:
    text = statement[named.start() :] if (named := _NAME.search(statement)) else statement
    url = _URL.search(text)
    # Articles under CC BY often go on to say that their data is under CC0.
    if url and (url[1] == "licenses" or not _ATTRIBUTION.search(text[: url.start()])):
        return f"{_SITE}/{url[1]}/{url[2]}/{url[3]}{url[4] or ''}/"
    if re.search(r"\bCC[ -]?0\b", text[:60]):
        return f"{_SITE}/publicdomain/zero/1.0/"
    name = text[:130]
    version = re.search(r"\b[1-4]\.[05]\b", name)
    if not version or not _ATTRIBUTION.search(name):
        return ""
    conditions = [code for code, sign in _CONDITIONS.items() if sign.search(name)]
    return f"{_SITE}/licenses/{'-'.join(['by', *conditions])}/{version[0]}/"


def manuscript_signs(lines: list[str]) -> list[str]:
    """The lines in which the file calls itself a manuscript."""
    signs = (t for t in lines if terms("manuscript").occur_in(t) and "posted online" not in t)
    return list(dict.fromkeys(text[:200] for text in signs))[:_MAX_SIGNS]


def publisher_signs(lines: list[str], running_heads: list[str], paper: Paper) -> list[str]:
    """The lines that show a publisher's hand, unless the file calls itself a manuscript."""
    if paper.manuscript_signs:
        return []
    signs = [text for text in lines if _is_sign(text, paper.venue)]
    signs += [text for text in running_heads if paper.doi and paper.doi in text.lower()]
    return list(dict.fromkeys(text[:200] for text in signs))[:_MAX_SIGNS]


def _is_sign(text: str, venue: str) -> bool:
    is_masthead = venue and venue in text and VOLUME.search(text)
    is_copyright = COPYRIGHT.search(text) and terms("publisher").occur_in(text)
    is_production = _PRICE_CODE.search(text) or terms("production").occur_in(text)
    return bool(is_masthead or is_copyright or is_production)
