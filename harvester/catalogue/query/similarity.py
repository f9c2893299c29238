"""Similar works: the cosine of TF-IDF vectors in which a term counts by the field it stands in.

After Zhao, Chen, Xie and Wang, "Research of Calculating Metadata Similarity in OAI Framework
Based on VSM" (2009). Among N works, n of which have a term, its weight in one of them is

    (sum over the fields of field weight * count in the field) * count * log(N / n + 0.5)
"""

import threading
import time
from array import array
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sqlalchemy import Connection, Row, select

from harvester.catalogue.query.search import Match, load_matches, terms_revision
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.terms import split_terms
from harvester.catalogue.query.works import resolve_id
from harvester.catalogue.schema.search import work_terms
from harvester.catalogue.schema.works import works
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.sql import among
from harvester.core.config.search import SearchConfig

_EVERY_WORK = Selection()
_ROWS_AT_ONCE = 5000
_FIRST_CANDIDATES = 100
_SCORE_DIGITS = 6


class Similarity:
    """Keeps the vectors of all works in memory, so keep one. Threads may share it.

    The first question loads them, and each later one only the works that have changed. That
    reweighs every vector, so for `lag` seconds afterwards it is done again only if the work in
    question has itself changed.
    """

    def __init__(self, catalogue: Catalogue, config: SearchConfig, lag: float = 0) -> None:
        self._catalogue = catalogue
        self._vectors = _Vectors(config.field_weights)
        self._revision = 0
        self._lag = lag
        self._next_update = 0.0
        self._lock = threading.Lock()

    def similar_to(
        self, work_id: str, limit: int = 10, selection: Selection = _EVERY_WORK
    ) -> list[Match]:
        """The selected works that share a term with this one, best first. Scores are up to 1."""
        with self._lock, self._catalogue.reading() as connection:
            query = select(work_terms.c.number, work_terms.c.revision).join(works)
            own = connection.execute(
                query.where(works.c.id == resolve_id(connection, work_id))
            ).one()
            if own.revision > self._revision or time.monotonic() >= self._next_update:
                self._catch_up(connection)
            numbers, scores = self._vectors.neighbours(own.number)
            chosen = _first_selected(connection, numbers, selection, limit)
            return load_matches(connection, {int(numbers[i]): float(scores[i]) for i in chosen})

    def _catch_up(self, connection: Connection) -> None:
        revision = terms_revision(connection)
        if revision > self._revision:
            changed = select(work_terms).where(work_terms.c.revision > self._revision)
            result = connection.execute(changed.execution_options(yield_per=_ROWS_AT_ONCE))
            self._vectors.update([self._vectors.read(rows) for rows in result.partitions()])
            self._revision = revision
            self._next_update = time.monotonic() + self._lag


def _first_selected(
    connection: Connection, numbers: NDArray[np.int64], selection: Selection, limit: int
) -> list[int]:
    """The first positions in `numbers` whose works are selected."""
    chosen: list[int] = []
    start, size = 0, _FIRST_CANDIDATES
    while len(chosen) < limit and (candidates := numbers[start : start + size].tolist()):
        query = select(works.c.number).where(
            among(connection, works.c.number, candidates), *selection.conditions(connection)
        )
        selected = set(connection.scalars(query))
        chosen += [i for i, number in enumerate(candidates, start) if number in selected]
        start, size = start + size, 4 * size
    return chosen[:limit]


_Block = tuple[NDArray[np.int64], sparse.csr_array]
"""Works' numbers, and for each a row with its terms' weights before the logarithm."""


class _Vectors:
    def __init__(self, field_weights: dict[str, float]) -> None:
        self._field_weights = {name: weight for name, weight in field_weights.items() if weight}
        self._columns: defaultdict[str, int] = defaultdict(count().__next__)
        self._numbers = np.empty(0, np.int64)
        self._rows = sparse.csr_array((0, 0))
        self._squared_rarity = self._lengths = np.empty(0)
        listed = files(__package__).joinpath("stop_words.txt").read_text("utf-8")
        lines = (line for line in listed.splitlines() if not line.startswith("#"))
        self._stop_words = set(split_terms(" ".join(lines)))
        self._stop_characters = {w for w in self._stop_words if len(w) == 1 and not w.isascii()}
        self._counted: list[bool] = []

    def read(self, rows: Sequence[Row[Any]]) -> _Block:
        terms = {name: self._columns_in(rows, name) for name in self._field_weights}
        shape = (len(rows), len(self._columns))
        counts = {
            name: sparse.csr_array((np.ones(len(columns)), columns, starts), shape)
            for name, (columns, starts) in terms.items()
        }
        for matrix in counts.values():
            matrix.sum_duplicates()
        weighted: Any = sum(self._field_weights[name] * matrix for name, matrix in counts.items())
        return np.array([row.number for row in rows]), weighted * sum(counts.values())

    def update(self, blocks: list[_Block]) -> None:
        """Add these works, in place of their earlier rows."""
        kept = ~np.isin(self._numbers, np.concatenate([numbers for numbers, _ in blocks]))
        blocks = [(self._numbers[kept], self._rows[kept]), *blocks]
        for _, rows in blocks:
            rows.resize(rows.shape[0], len(self._columns))
        self._numbers = np.concatenate([numbers for numbers, _ in blocks])
        self._rows = sparse.vstack([rows for _, rows in blocks], format="csr")
        self._counted += map(self._is_counted, list(self._columns)[len(self._counted) :])

        total = np.count_nonzero(np.diff(self._rows.indptr))
        having = np.bincount(self._rows.indices, minlength=len(self._columns))
        rarity = np.log(total / np.maximum(having, 1) + 0.5)
        self._squared_rarity = rarity**2 * self._counted
        self._lengths = np.sqrt(self._rows.power(2) @ self._squared_rarity)

    def neighbours(self, number: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The numbers and scores of the other works that score above 0, best first."""
        (own,) = np.flatnonzero(self._numbers == number)
        products = self._rows @ (self._rows[[own]].toarray()[0] * self._squared_rarity)
        products[own] = 0
        others = np.flatnonzero(products)
        cosines = products[others] / (self._lengths[others] * self._lengths[own])
        numbers, scores = self._numbers[others], cosines.round(_SCORE_DIGITS)
        order = np.lexsort((numbers, -scores))
        return numbers[order], scores[order]

    def _columns_in(self, rows: Sequence[Row[Any]], field: str) -> tuple[Any, Any]:
        columns, starts = array("i"), array("i", [0])
        for row in rows:
            columns.extend(map(self._columns.__getitem__, getattr(row, field).split()))
            starts.append(len(columns))
        return np.array(columns), np.array(starts)

    def _is_counted(self, term: str) -> bool:
        is_stopped = term in self._stop_words or not self._stop_characters.isdisjoint(term)
        return len(term) > 1 and not is_stopped
