"""Picking the institution and its address out of a note that also says other things."""

import re

from extractor.papers.cue_phrases import terms
from extractor.papers.emails import find_addresses, has_address, remove_addresses
from extractor.papers.header.marks import unmarked
from extractor.papers.header.roles import roles_of

_PIECE = re.compile(r"[^,;]+?(?:[,;]|(?<=[a-z]{4})\. |$)")
_LEAD_IN = re.compile(
    r".*?(?:\b(?:is|are|was|were|ist)\b.*?\b(?:with|at|in|am|an der)|:|\(\W?\)|\bfrom"
    r"|\b[Aa]lso (?:at|with)|\b[Ss]eit\b.*?\b(?:am|an der))"
    r" (?:the )?(?=[^a-z])"
)
_LINK = re.compile(r"https?://|www\.|[+]\d\d")
_EDGES = re.compile(r"^(?:[\s,;:.)\]–—-]|and )+|(?:[\s,;:.(\[<–—-]| and)+$")
# "Tel" before a word is part of a place's name.
_NO_TELEPHONE = re.compile(r"Tel[ -][A-Z][a-z]")
# A path, a link, or numbers with a label.
_NO_NAME = re.compile(r"[/\\]\S+$|https?:|www\.|(?:[^\W\d_]?[\W\d_])+$")
_ACRONYM_FIRST = re.compile(
    r"(?!JEL|DOI|ORCID|URL|MSC|AMS|PACS)[A-Z][A-Za-z]?[A-Z]{1,6}(?:[,;.]| and | &|$)"
)
_NEXT_SENTENCE = re.compile(r"\. (?=[A-Z][a-z]+\b(?!\.))")
_MAX_LENGTH = 400
_MAX_BARE_LENGTH = 120


def address_in(text: str, *, trusted: bool = False) -> str:
    """The part of a note that names an institution and its address, or "".

    In a `trusted` place, such as under a name, the first words need not look like one.
    """
    text = _before_thanks(unmarked(text))[: 2 * _MAX_LENGTH]
    start = _start(text, trusted=trusted)
    if start is None:
        return ""
    text = text[start:]
    if label := terms("address_label").after_label(text):
        text = label[1]
    # "Research" in "is a research fellow at" names no institution.
    institutions = terms("institution").found_in(text)
    for institution in sorted(institutions, key=lambda found: text[found.start()].islower())[:1]:
        if lead_in := _LEAD_IN.match(text[: institution.end()]):
            text = text[lead_in.end() :]
    text = _EDGES.sub("", text[: _end(text)])
    if _NO_NAME.match(text) or terms("genre").are(text):
        return ""
    if text.startswith("(") and (text.endswith(")") or ")" not in text):
        return text[1:].removesuffix(")")
    return text.removesuffix(")") if "(" not in text else text


def bare_address(text: str) -> str:
    """A short note as it stands, for a company or institute that no word gives away."""
    text = unmarked(text)
    text = _EDGES.sub("", text[: _end(text)])
    is_wording = (
        not text[:1].isupper()
        or _NO_NAME.match(text)
        or has_address(text)
        or roles_of(text).prose > 0.5
    )
    return (
        "" if is_wording or terms("talk").occur_in(text) or len(text) > _MAX_BARE_LENGTH else text
    )


def acronym_address(text: str) -> str:
    """A footnote such as "WBU and IZW", in which no word is known."""
    return bare_address(text) if _ACRONYM_FIRST.match(text) else ""


def is_aside(text: str) -> bool:
    """Whether a note is about correspondence, funding or the like, at least at first."""
    before = _before_first_institution(text)
    if "©" in before[-60:]:
        return True
    opening = before[:80]
    has_label = terms("correspondence").start(text) and not _NO_TELEPHONE.match(text)
    return (
        has_label or "correspond" in opening.lower() or terms("thanks", "remark").occur_in(opening)
    )


def names_institution(text: str) -> bool:
    return terms("institution").occur_in(remove_addresses(text))


def _before_first_institution(text: str) -> str:
    found = terms("institution").found_in(text[:200])
    return text[: found[0].start()] if found else text


def _before_thanks(text: str) -> str:
    """Without the sentences from "We thank" on, which name other people's institutions."""
    for found in terms("thanks").found_in(text):
        start = text.rfind(". ", 0, found.start()) + 1
        if names_institution(text[:start]):
            return text[:start]
    return text


def _start(text: str, *, trusted: bool) -> int | None:
    likely = [piece for piece in _PIECE.finditer(text) if _is_place(piece[0])]
    if not likely:
        return None
    named = next((piece for piece in likely if names_institution(piece[0])), likely[0])
    before = text[: named.start()]
    if is_aside(before) or find_addresses(before):
        return named.start()
    # A unit without a telling word may come first: "Data and Society, Wexcombe University".
    is_unit = len(before) < 60 and before[:1].isupper() and not re.search(r"\b[A-Z]\.", before)
    return 0 if trusted or (is_unit and roles_of(before).author < 0.3) else named.start()


def _end(text: str) -> int:
    ends = [address.start for address in find_addresses(text)]
    ends += [link.start() for link in _LINK.finditer(text)]
    ends += [
        found.start()
        for found in _NEXT_SENTENCE.finditer(text)
        if terms("more_biography").start(text[found.end() :])
    ]
    for found in terms("correspondence", "thanks", "remark").found_in(text):
        is_label = not text[found.start()].islower() or "mail" in found[0]
        if is_label and not _NO_TELEPHONE.match(text, found.start()):
            ends.append(found.start())
    return min([_MAX_LENGTH, *(end for end in ends if end > 3)])


def _is_place(piece: str) -> bool:
    piece = remove_addresses(piece).strip(" ,;.")
    if not piece or terms("thanks", "remark").occur_in(piece):
        return False
    roles = roles_of(piece)
    # "Research" or "centre" may be plain words; the classifier knows few other languages.
    is_foreign_or_sure = "niversi" in piece.lower() or not piece.isascii()
    is_plausible = roles.prose + roles.title < 0.9 or is_foreign_or_sure
    return roles.affiliation > 0.6 or (names_institution(piece) and is_plausible)
