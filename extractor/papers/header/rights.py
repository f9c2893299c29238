"""A paper's licence, and the signs that a file is its publisher's version."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from citation_styles.text.dates import YEAR
from citation_styles.text.folding import fold
from extractor.papers.cue_phrases import terms
from extractor.papers.header.venue import COPYRIGHT, VOLUME
from extractor.papers.paper import Paper

_SITE = "https://creativecommons.org"
_URL = re.compile(
    r"creativecommons\.org/ ?(licenses|publicdomain)/ ?([a-z-]+)/ ?(\d\.\d)(/[a-z]{2}\b)?"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-ZÄÖÜ©])")
_WORD = re.compile(r"[^\W\d_]{2,}")
_ADDRESS = re.compile(r"\([^()/]*+/[^()]*+\)?|(?<!\S)[^\s/]*+/\S*+")
_NAME = re.compile(r"Creative[ -]?Commons|\bCC[ -]?(?:BY|0|Attribution)\b", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"\bBY\b|(?i:attribution|namensnennung)")
_CONDITIONS = {
    "nc": re.compile(r"\bNC\b|(?i:non-? ?commercial|nicht[ -]?kommerziell)"),
    "nd": re.compile(r"\bND\b|(?i:no ?-?deriv|keine ?bearbeitung)"),
    "sa": re.compile(r"\bSA\b|(?i:share[ -]?alike|gleichen bedingungen)"),
}
# An ISSN or ISBN with the year and the price of a copy.
_PRICE_CODE = re.compile(r"\d{4}-\d{3}[\dX] ?/.{0,30}\$|\b97[89]-[\d-]{9,14}/\d\d")
_SHORTEST_BOOK = 49
_MAX_STATEMENT = 400
_MAX_CONTEXT = 150
_MAX_SIGNS = 5


class _Claim(Enum):
    """What a sentence that names a licence says about the document."""

    GRANTS = auto()
    SUGGESTS = auto()  # It does not say of what, like a credit for a picture.
    DENIES = auto()
    NOTHING = auto()


class _Mention(NamedTuple):
    """`lead` and `rest` are a sentence up to the licence's name, and from there on."""

    above: str
    before: str
    lead: str
    rest: str
    after: str

    @property
    def words(self) -> str:
        gives_address = _URL.search(self.after) and not _is_about_other_material(self.after)
        return f"{self.lead}{self.rest} {self.after}" if gives_address else self.lead + self.rest


def read_licence(paper: Paper, paragraphs: list[str], page_count: int) -> None:
    """Only a statement about this very document counts, in force now and not contradicted.

    Without a printed version there is no one licence to name, and only the statement is kept.
    """
    names = set(fold(" ".join(f"{one.given} {one.family}" for one in paper.authors)).split())
    claims = {
        mention.words: _judge(mention, names, page_count) for mention in _mentions(paragraphs)
    }
    granting = (words for words in claims if claims[words] in (_Claim.GRANTS, _Claim.SUGGESTS))
    granted = {_licence_url(words): words for words in granting}
    urls = granted.keys() - {""}
    if not granted or len(urls) > 1 or _Claim.DENIES in claims.values():
        return
    is_plain = _Claim.GRANTS in claims.values()
    if any(not (is_plain and _is_about_other_material(what)) for what in _withheld(paragraphs)):
        return
    paper.license = next(iter(urls), "")
    paper.license_statement = granted[paper.license][:_MAX_STATEMENT]
    if paper.license:
        paper.confidence["license"] = 0.95


def _withheld(paragraphs: list[str]) -> Iterator[str]:
    """The words before each reservation of rights."""
    for text in paragraphs:
        for sentence in _SENTENCE_BREAK.split(text):
            for found in terms("rights_withheld").found_in(sentence):
                yield sentence[: found.start()][-_MAX_CONTEXT:]


def _mentions(paragraphs: list[str]) -> Iterator[_Mention]:
    for above, text in pairwise(["", *paragraphs]):
        sentences = ["", *_SENTENCE_BREAK.split(text.strip()), ""] if _NAME.search(text) else []
        for before, sentence, after in zip(sentences, sentences[1:], sentences[2:], strict=False):
            above = f"{above} {before}"[-_MAX_CONTEXT:]
            if not (name := _NAME.search(sentence)):
                continue
            # On a page of imprints, a sentence may follow a line that has no full stop.
            subjects = terms("this_document", "this_work").found_in(sentence[: name.start()])
            start = max((s.start() for s in subjects if sentence[s.start()].isupper()), default=0)
            lead, rest = sentence[start : name.start()], sentence[name.start() :][:_MAX_STATEMENT]
            yield _Mention(above, before[-_MAX_CONTEXT:], lead, rest, after)


def _judge(mention: _Mention, author_names: set[str], page_count: int) -> _Claim:
    above, before, lead, rest, after = mention
    explained = terms("licence_explained").found_in(rest)
    rest, after = rest[: explained[0].start() if explained else _MAX_CONTEXT], after[:_MAX_CONTEXT]
    subjects = terms("this_document", "this_work").found_in(lead)
    # The less a statement says of its subject, the wider the text that may have named another.
    context = f"{above} {rest}"
    if subjects or terms("published_by").occur_in(lead):
        context = "" if terms("this_document").occur_in(lead) else before
    if _is_about_other_material(f"{context} {lead}"):
        return _Claim.NOTHING
    years = map(int, YEAR.findall(f"{before} {lead}{rest} {after}"))
    if (
        max(years, default=0) > datetime.now(UTC).year + 1
        or terms("not_in_force").occur_in(_without("licence_boilerplate", lead + rest))
        or (terms("licence_limited").occur_in(after) and not _is_about_other_material(after))
    ):
        return _Claim.DENIES
    # A short file that speaks of "this book" may be its review.
    if page_count < _SHORTEST_BOOK and terms("this_book").occur_in(lead):
        return _Claim.NOTHING
    link = _without("document_words", lead[subjects[-1].end() :]) if subjects else lead
    if not _names_only_holders(link, author_names):
        return _Claim.NOTHING
    if _goes_on(rest):
        return _Claim.DENIES
    return _Claim.GRANTS if subjects else _Claim.SUGGESTS


def _is_about_other_material(text: str) -> bool:
    return terms("other_material").occur_in(text)


def _names_only_holders(link: str, author_names: set[str]) -> bool:
    """Whether nobody but the document's authors or its publisher stands before the licence."""
    words = _WORD.findall(_without("licensed_under", _without("rights_holder", link)))
    has_publisher = terms("published_by").occur_in(link)
    return all(
        author_names.issuperset(fold(word).split()) or (has_publisher and word[0].isupper())
        for word in words
    )


def _goes_on(rest: str) -> bool:
    """Whether the sentence has more to say than the licence's name: that will be a condition."""
    rest = _without("licensed_under", _without("licence_names", _ADDRESS.sub(" ", rest)))
    return any(word.islower() for word in _WORD.findall(rest)[:1])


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
