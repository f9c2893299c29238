"""A paper's licence, and the signs that a file is its publisher's version."""

import re

from extractor.papers.cue_phrases import terms
from extractor.papers.header.venue import COPYRIGHT, VOLUME
from extractor.papers.paper import Paper

_SITE = "https://creativecommons.org"
_URL = re.compile(
    r"creativecommons\.org/ ?(licenses|publicdomain)/ ?([a-z-]+)/ ?(\d\.\d)(/[a-z]{2}\b)?"
)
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
_MAX_SIGNS = 5


def read_licence(paper: Paper, paragraphs: list[str]) -> None:
    """Without a printed version there is no one licence to name, and only the statement is kept."""
    for text in paragraphs:
        if not (found := _NAME.search(text)):
            continue
        statement = text[text.rfind(". ", 0, found.start()) + 1 :][:_MAX_STATEMENT].strip()
        paper.license_statement = paper.license_statement or statement
        if url := _licence_url(text[found.start() :][:_MAX_STATEMENT]):
            paper.license, paper.license_statement = url, statement
            paper.confidence["license"] = 0.95
            return


def _licence_url(text: str) -> str:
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


def publisher_signs(lines: list[str], running_heads: list[str], paper: Paper) -> list[str]:
    """The lines that show a publisher's hand, unless the file calls itself a manuscript."""
    if any(terms("manuscript").occur_in(text) and "posted online" not in text for text in lines):
        return []
    signs = [text for text in lines if _is_sign(text, paper.venue)]
    signs += [text for text in running_heads if paper.doi and paper.doi in text.lower()]
    return list(dict.fromkeys(text[:200] for text in signs))[:_MAX_SIGNS]


def _is_sign(text: str, venue: str) -> bool:
    is_masthead = venue and venue in text and VOLUME.search(text)
    is_copyright = COPYRIGHT.search(text) and terms("publisher").occur_in(text)
    is_production = _PRICE_CODE.search(text) or terms("production").occur_in(text)
    return bool(is_masthead or is_copyright or is_production)
