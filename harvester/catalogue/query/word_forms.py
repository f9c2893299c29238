"""The other forms that a searched word may have in a work: plurals, singulars and compounds."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, func, or_, select

from harvester.catalogue.schema.search import work_terms

# A shorter word stands within too many that have nothing to do with it.
_SHORTEST_PART = 5
_SHORTEST_STEM = 4
_ENDINGS = ("e", "n", "s", "en", "er", "es")
_MAX_COMPOUNDS = 200
_MAX_PARTS = 8


class WordForms(NamedTuple):
    """If it `may_go_on`, every word that starts with the term counts too."""

    term: str
    may_go_on: bool
    others: list[str]


def forms_of(connection: Connection, terms: list[str]) -> list[WordForms]:
    parts = [term for term in terms if len(term) >= _SHORTEST_PART and term.isalpha()]
    compounds = _compounds(connection, parts[:_MAX_PARTS])
    return [
        WordForms(term, term in parts, [*_inflected(term), *compounds.get(term, ())])
        for term in terms
    ]


def _inflected(term: str) -> list[str]:
    if len(term) < _SHORTEST_STEM or not (term.isascii() and term.isalpha()):
        return []
    stems = [term.removesuffix(ending) for ending in _ENDINGS if term.endswith(ending)]
    plurals = [term + ending for ending in _ENDINGS if len(term) < _SHORTEST_PART]
    return [form for form in stems + plurals if len(form) >= _SHORTEST_STEM]


def _compounds(connection: Connection, parts: list[str]) -> dict[str, list[str]]:
    """The commonest words of titles and keywords that hold a part behind their start.

    An index finds words only by their start, so this reads the terms themselves.
    """
    if not parts:
        return {}
    text = " " + work_terms.c.title + " " + work_terms.c.keywords
    holds_one = or_(
        *(
            text.contains(part) & func.replace(text, f" {part}", " ").contains(part)
            for part in parts
        )
    )
    texts = connection.scalars(select(text).where(holds_one))
    words = [word for word, _ in Counter(" ".join(texts).split()).most_common()]
    return {part: [word for word in words if part in word[1:]][:_MAX_COMPOUNDS] for part in parts}
