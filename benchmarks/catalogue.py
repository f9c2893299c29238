"""Cost of storing, merging, linking, search and similarity in a catalogue of invented sightings.

python -m benchmarks.catalogue 20000 200000 --keep FOLDER
python -m benchmarks.catalogue --lists-of CATALOGUE

Times are CPU time of this process, which with SQLite includes the database's.
"""

import argparse
import hashlib
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from sqlalchemy import select

from benchmarks.matching import peak_megabytes
from benchmarks.synthetic_records import sighting_of, sightings, works
from citation_styles import Record
from extractor.pages.hit import Hit
from extractor.papers import Kind, Paper
from extractor.papers.paper import Author
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.links import citation_graph, cited_by, references_of
from harvester.catalogue.query.search import search_works
from harvester.catalogue.query.similarity import Similarity
from harvester.catalogue.query.works import count_works, get_work, read_sighting, work_ids
from harvester.catalogue.schema import evidence
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import store_document
from harvester.catalogue.store.sightings import NewList, store_lists
from harvester.core.captures import Provenance
from harvester.core.config.search import SearchConfig
from harvester.core.cycle_collector import collect_rarely
from harvester.core.items import Document

_NIGHT = datetime(2026, 3, 1, tzinfo=UTC)
_ENTRIES_PER_PAGE = 100
_PAGES_PER_SITE = 20
_LISTS_PER_COMMIT = 10
_PAPERS = 100
_REFERENCES_PER_PAPER = 30
_QUESTIONS = 30


def build_catalogue(location: Path, lists: Iterable[NewList]) -> None:
    storing = entries = 0.0
    with Catalogue.open(location, create=True) as catalogue:
        for some in _batches(lists, _LISTS_PER_COMMIT):
            storing += _cost(partial(store_lists, catalogue, some))
            entries += sum(len(one.entries) for one in some)
        merging = _cost(partial(merge_pending, catalogue))
    print(
        f"  storing: {storing:.1f} s, merging: {merging:.1f} s, "
        f"{entries / (storing + merging):,.0f} entries a second, "
        f"peak memory {peak_megabytes():.0f} MB"
    )


def invented_lists(count: int) -> Iterator[NewList]:
    return _as_lists((record for _, record in sightings(count)), "staff")


def lists_of(location: str) -> Iterator[NewList]:
    """Those that a harvest has stored, for the cost of real entries."""
    table = evidence.sightings
    query = select(table).where(table.c.hit.is_not(None)).order_by(*table.c["url", "position"])
    with Catalogue.open(location) as catalogue, catalogue.reading() as connection:
        for url, rows in groupby(connection.execute(query), key=lambda row: row.url):
            entries = [(one.hit, one.record) for one in map(read_sighting, rows)]
            yield NewList(Provenance(url, _NIGHT), "", entries)


def _as_lists(records: Iterable[Record], folder: str) -> Iterator[NewList]:
    """A work's sightings come in a row, so each goes to the next of a site's pages."""
    for site, batch in enumerate(_batches(records, _ENTRIES_PER_PAGE * _PAGES_PER_SITE)):
        for page in range(_PAGES_PER_SITE):
            url = f"https://institute{site}.example.edu/{folder}/{page}"
            entries = [(Hit(text=record.raw), record) for record in batch[page::_PAGES_PER_SITE]]
            yield NewList(Provenance(url, _NIGHT), "Publications", entries)


def _batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _store_papers(catalogue: Catalogue, known: list[Record], rng: random.Random) -> None:
    """Half of each paper's references are to works in the catalogue."""
    pool = known + list(works(len(known), seed=1))
    for number, work in enumerate(rng.sample(known, _PAPERS)):
        cited = rng.sample(pool, _REFERENCES_PER_PAPER)
        paper = Paper(
            kind=Kind.PAPER,
            title=work.title,
            authors=[Author(given=name.given, family=name.family) for name in work.authors],
            year=work.year,
            references=[sighting_of(other, rng) for other in cited],
        )
        sha256 = hashlib.sha256(work.id.encode()).hexdigest()
        document = Document(sha256, f"{sha256}.pdf", "application/pdf", 0, paper)
        store_document(catalogue, Provenance(f"https://example.edu/{number}.pdf", _NIGHT), document)


def _cost(task: Callable[[], object]) -> float:
    started = time.process_time()
    task()
    return time.process_time() - started


def _report_answers(name: str, answer: Callable[[str], object], questions: list[str]) -> None:
    costs = [1000 * _cost(partial(answer, question)) for question in questions]
    print(f"  {name}: median {statistics.median(costs):.0f} ms, worst {max(costs):.0f} ms")


def measure_growth(catalogue: Catalogue) -> None:
    rng = random.Random(0)
    known = list(works(min(count_works(catalogue) // 2, 5000)))
    _store_papers(catalogue, known, rng)
    seconds = _cost(partial(merge_pending, catalogue))
    print(
        f"  adding {_PAPERS} papers with {_PAPERS * _REFERENCES_PER_PAPER:,} references: "
        f"{seconds:.1f} s, {len(citation_graph(catalogue).edges):,} citations"
    )
    arriving = [sighting_of(work, rng) for work in [*rng.sample(known, 50), *works(50, seed=1)]]
    seconds = _cost(partial(store_lists, catalogue, list(_as_lists(arriving, "news"))))
    seconds += _cost(partial(merge_pending, catalogue))
    print(f"  adding {len(arriving)} sightings: {seconds:.1f} s")


def measure_answers(catalogue: Catalogue) -> None:
    rng = random.Random(0)
    ids = rng.sample(work_ids(catalogue), _QUESTIONS)
    titles = [get_work(catalogue, work_id).record.title for work_id in ids]
    search = partial(search_works, catalogue, limit=20)
    _report_answers("search for a title", search, titles)
    _report_answers("search for one word", search, [title.split()[0] for title in titles])
    _report_answers("search for the commonest words", search, ["of", "for", "and in"])
    similarity = Similarity(catalogue, SearchConfig())
    print(f"  loading the vectors: {_cost(partial(similarity.similar_to, ids[0])):.1f} s")
    _report_answers("similar", similarity.similar_to, ids)
    edges = citation_graph(catalogue).edges[:_QUESTIONS]
    _report_answers("references", partial(references_of, catalogue), [a for a, _ in edges])
    _report_answers("cited by", partial(cited_by, catalogue), [b for _, b in edges])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[20_000], metavar="SIGHTINGS")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the catalogues here, and reuse any found"
    )
    parser.add_argument("--lists-of", metavar="CATALOGUE", help="only store and merge its lists")
    arguments = parser.parse_args()
    collect_rarely()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.lists_of:
            build_catalogue(Path(scratch) / "c.db", lists_of(arguments.lists_of))
            return
        for count in sorted(arguments.counts):
            path = (arguments.keep or Path(scratch)) / f"c{count}.db"
            print(f"{count:,} sightings", flush=True)
            is_new = not path.exists()
            if is_new:
                build_catalogue(path, invented_lists(count))
            with Catalogue.open(path) as catalogue:
                print(f"  {count_works(catalogue):,} works", flush=True)
                if is_new:
                    measure_growth(catalogue)
                measure_answers(catalogue)
            print(f"  peak memory {peak_megabytes():.0f} MB", flush=True)


if __name__ == "__main__":
    main()
