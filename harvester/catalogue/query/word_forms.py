"""The other forms that a searched word may have in a work: plurals, singulars and compounds."""

import threading
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, select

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
    vocabulary = _vocabularies.setdefault(connection.engine, _Vocabulary())
    compounds = {part: vocabulary.compounds(connection, part) for part in parts[:_MAX_PARTS]}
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


class _Vocabulary:
    """The words of titles and keywords. An index finds words only by their start.

    Words are only ever added. One that no work has any more finds nothing.
    """

    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._revision = 0
        self._lock = threading.Lock()

    def compounds(self, connection: Connection, part: str) -> list[str]:
        """The commonest words that hold this one behind their start."""
        with self._lock:
            newer = select(*work_terms.c["revision", "title", "keywords"]).where(
                work_terms.c.revision > self._revision
            )
            if rows := connection.execute(newer).all():
                self._counts.update(" ".join(f"{row.title} {row.keywords}" for row in rows).split())
                self._revision = max(row.revision for row in rows)
            found = [word for word in self._counts if part in word and part in word[1:]]
            return sorted(found, key=self._counts.__getitem__, reverse=True)[:_MAX_COMPOUNDS]


_vocabularies = WeakKeyDictionary[Engine, _Vocabulary]()
