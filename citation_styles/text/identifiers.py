"""Identifiers found in text and URLs, each brought into one spelling.

`find_*` searches free text and wants evidence, such as a label or a resolver's address.
`normalize_*` takes a value that is known to be of that kind. Both give "" for nothing valid.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from citation_styles.text.dates import YEAR_DIGITS
from citation_styles.text.tidying import decode_entities


class Identifier(NamedTuple):
    """`kind` is an attribute of Record; `text[start:end]` includes a label such as "doi:"."""

    kind: str
    value: str
    start: int
    end: int


_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\u200b\u00ad\\"))
_CLOSERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_TRAILING = ".,;:!?'’\"”“»«*"
_REST = r"[^\s\"“”«»，。]"

ARXIV_DOI_PREFIX = "10.48550/arxiv."
DOI_START = r"10\.\d{4,9}/"
"""How every DOI begins, as a part for larger patterns."""
DOI_LABEL = r"(?i:(?:https?://)?(?:dx\.|www\.)?doi\.org/ ?|\bdoi\b[:.：]? ?)"
"""What announces a DOI: the word, or the resolver's address."""

_DOI = re.compile(
    rf"{DOI_LABEL}{{0,3}}"
    rf"(?<![\d.])(?P<value>10\. ?\d{{4,9}}(?:\.\d{{1,5}}){{0,3}} ?(?:/|%2F) ?{_REST}+"
    # A line break leaves a space. What follows is taken only if no word or year could be meant.
    rf"(?:(?:(?<=[-/_])|(?<=\.)(?! {YEAR_DIGITS}\b(?![.-]\d)))"
    rf" (?-i:(?=[a-z.]{{0,20}}\d)){_REST}+){{0,2}})",
    re.IGNORECASE,
)
_DOI_IN_URL_END = re.compile(
    r"[?#&].*|(?:/(?:abstract|full|fulltext|e?pdf|meta|html|summary)|\.full|\.abstract|\.short){0,3}"
    r"(?:\.pdf|\.html)?/?$"
)
_DOI_MARKUP = re.compile(r"</.*|<(?:br|a|p)\b.*|[{}].*|\]\(.*|\[[a-z]+\].*")
_ARXIV_ID = (
    r"(?P<value>\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]{2,8}(?:-[a-z]{2,4})?(?:\.[a-z]{2})?/\d{7})"
    r"(?:v\d{1,2})?(?!\d)"
)
_ARXIV = re.compile(
    r"(?:(?:https?://)?(?:\w{1,10}\.)?arxiv\.org/(?:abs|pdf|html|ps)/"
    r"|arxiv(?: e-?prints?| preprint| id)?[\s:.,/\[(]{0,3}(?:arxiv: ?|abs/)?|\babs/"
    r"|\b(?=(?:[a-z]{2,7}-(?:ph|th|ex|lat|qc|mat)|math|cs|physics|nlin|q-bio)[./]))"
    rf"{_ARXIV_ID}(?:\.pdf)?(?: ?\[[a-z-]{{2,10}}(?:\.[a-z-]{{2,10}})?\])?",
    re.IGNORECASE,
)
_PMID = re.compile(
    r"(?:\b(?:pmid|pubmed(?: id)?)[\s:=]{0,3}"
    r"|(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/)(?P<value>[1-9]\d{0,8})\b",
    re.IGNORECASE,
)
_ISBN_DIGITS = r"(?P<value>97[89](?:[-‐‑– ]?\d){10}|\d(?:[-‐‑– ]?\d){8}[-‐‑– ]?[\dX])(?![\dX])"
_ISBN = re.compile(
    r"(?:\b(?:e-?)?isbn(?:[- ]?1[03](?!\d))?(?: ?\(\w{1,10}\))?[\s:.=/]{0,3}"
    r"|(?<![\w/.-])(?=97[89]-))" + _ISBN_DIGITS,
    re.IGNORECASE,
)
_ISSN_DIGITS = r"(?P<value>\d{4}[-‐‑– ]?\d{3}[\dX])(?![\dX])"
_ISSN = re.compile(
    rf"\b(?:[ep]-?)?issn(?:-l)?(?: ?\(\w{{1,10}}\))?[\s:.=/]{{0,3}}{_ISSN_DIGITS}", re.IGNORECASE
)
_URN = re.compile(
    r"(?:\burn:? ?)?\b(?P<value>urn(?::|%3A)[a-z][a-z\d-]{1,31}(?::|%3A)[^\s\"<>?#&]+)",
    re.IGNORECASE,
)
_HANDLE = re.compile(
    r"(?:hdl\.handle\.net/|\bhdl: ?|\bhandle: ?|/handle/)"
    r"(?P<value>(?!10\.|123456789/)\d[\d.]{0,20}/[^\s\"<>?#/;]+)",
    re.IGNORECASE,
)
_URL = re.compile(
    r"(?P<value>(?:\b(?:https?|ftp) ?: ?// ?|\bwww\.(?=\w))[^\s\"“”«»<>，。]+)", re.IGNORECASE
)


def _trimmed(value: str) -> str:
    """Without the punctuation of the sentence around it; brackets that it opened are kept."""
    surplus = {closer: value.count(closer) - value.count(o) for closer, o in _CLOSERS.items()}
    end = len(value)
    while end and (value[end - 1] in _TRAILING or surplus.get(value[end - 1], 0) > 0):
        if value[end - 1] in surplus:
            surplus[value[end - 1]] -= 1
        end -= 1
    return value[:end]


def _doi(match: re.Match[str]) -> str:
    value = match["value"].replace(" ", "")
    before = match.string[max(0, match.start("value") - 200) : match.start("value")]
    if "/" in before.rpartition(" ")[2]:
        value = _DOI_IN_URL_END.sub("", _trimmed(value), count=1)
    value = decode_entities(unquote(value)).translate(_DASHES).lower()
    value = _trimmed(_DOI_MARKUP.sub("", value.replace("{_}", "_")))
    return value if value.partition("/")[2] else ""


def _arxiv(match: re.Match[str]) -> str:
    # The subject class, as in math.AG/0601001, is no part of the identifier.
    return re.sub(r"\.[a-z]{2}/", "/", match["value"].lower())


def _isbn(match: re.Match[str]) -> str:
    digits = re.sub(r"[^\dX]", "", match["value"].upper())
    if len(digits) == 10:
        if not _passes_modulo_11(digits):
            return ""
        return f"978{digits[:9]}{_ean_check_digit('978' + digits[:9])}"
    return digits if digits[12] == _ean_check_digit(digits[:12]) else ""


def _issn(match: re.Match[str]) -> str:
    digits = re.sub(r"[^\dX]", "", match["value"].upper())
    return f"{digits[:4]}-{digits[4:]}" if _passes_modulo_11(digits) else ""


def _passes_modulo_11(digits: str) -> bool:
    values = (10 if digit == "X" else int(digit) for digit in reversed(digits))
    return sum(weight * value for weight, value in enumerate(values, 1)) % 11 == 0


def _ean_check_digit(digits: str) -> str:
    return str(-sum(int(digit) * (3 if i % 2 else 1) for i, digit in enumerate(digits)) % 10)


def _urn(match: re.Match[str]) -> str:
    _, namespace, rest = unquote(match["value"]).split(":", 2)
    return f"urn:{namespace.lower()}:{rest}" if (rest := _trimmed(rest)) else ""


def _url(match: re.Match[str]) -> str:
    value = _trimmed(match["value"].replace(" ", ""))
    return f"http://{value}" if value.lower().startswith("www.") else value


def _as_printed(match: re.Match[str]) -> str:
    return _trimmed(match["value"])


class _Kind(NamedTuple):
    clues: tuple[str, ...]
    """One of these occurs in the lower-case text; looking for them is faster than the pattern."""
    pattern: re.Pattern[str]
    value: Callable[[re.Match[str]], str]


_KINDS = {
    "doi": _Kind(("10.",), _DOI, _doi),
    "arxiv": _Kind(("arxiv", "abs/", "/0", "/9"), _ARXIV, _arxiv),
    "pmid": _Kind(("pmid", "pubmed"), _PMID, _as_printed),
    "isbn": _Kind(("isbn", "978-", "979-"), _ISBN, _isbn),
    "issn": _Kind(("issn",), _ISSN, _issn),
    "urn": _Kind(("urn:", "urn%"), _URN, _urn),
    "handle": _Kind(("hdl", "handle"), _HANDLE, _as_printed),
    "url": _Kind(("//", "www."), _URL, _url),
}


def _find(name: str, text: str) -> Iterator[Identifier]:
    kind = _KINDS[name]
    for found in kind.pattern.finditer(text):
        # In "(doi:10.5555/x):1-18" the bracket is the sentence's, and ends the identifier.
        closer = text.find("):", found.start(), found.end())
        is_enclosed = closer > 0 and "(" not in text[found.start() : closer]
        match = (is_enclosed and kind.pattern.match(text, found.start(), closer)) or found
        end = match.start() + len(_trimmed(match[0]))
        yield Identifier(name, kind.value(match), match.start(), end)


def find_identifiers(text: str, *, keep_invalid: bool = False) -> list[Identifier]:
    """All identifiers in order of position. A resolver's URL counts as both its kinds.

    With `keep_invalid`, one whose checksum fails is listed too, with an empty value.
    """
    lower = text.lower()
    names = {name: None for name, kind in _KINDS.items() for clue in kind.clues if clue in lower}
    found = [item for name in names for item in _find(name, text) if item.value or keep_invalid]
    return sorted(found, key=lambda item: item.start)


def _first(name: str, text: str) -> str:
    return next((item.value for item in _find(name, text) if item.value), "")


def find_doi(text: str) -> str:
    """In lower case, without resolver or escapes."""
    return _first("doi", text)


def find_arxiv(text: str) -> str:
    """Without the version."""
    return _first("arxiv", text)


def find_pmid(text: str) -> str:
    return _first("pmid", text)


def find_isbn(text: str) -> str:
    """As the thirteen digits of an ISBN-13."""
    return _first("isbn", text)


def find_issn(text: str) -> str:
    return _first("issn", text)


def find_urn(text: str) -> str:
    return _first("urn", text)


def find_handle(text: str) -> str:
    return _first("handle", text)


def normalize_doi(value: str) -> str:
    return find_doi(value)


def lone_doi(text: str) -> str:
    """The DOI, if the text holds nothing but it and its label."""
    found = next(_find("doi", text), None)
    is_alone = found and not text[: found.start].strip() and not text[found.end :].strip(" .")
    return found.value if found and is_alone else ""


def normalize_arxiv(value: str) -> str:
    return find_arxiv(f"arXiv:{value.strip()}")


def normalize_pmid(value: str) -> str:
    return find_pmid(f"PMID {value.strip()}")


def normalize_isbn(value: str) -> str:
    return find_isbn(f"ISBN {value.strip()}")


def normalize_issn(value: str) -> str:
    return find_issn(f"ISSN {value.strip()}")
