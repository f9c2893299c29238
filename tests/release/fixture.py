"""`python -m tests.release.fixture` makes the catalogue of the newest format.

Run it once for each new format. The catalogue of a released format is never made again.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from harvester import Library
from harvester.catalogue.migrations import FORMAT_VERSIONS
from harvester.catalogue.query.works import get_work, iter_works
from harvester.catalogue.review.accounts import add_account
from harvester.catalogue.review.decisions import deciding, decisions_about, undo
from harvester.catalogue.store import ledger
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.documents import stored_paper
from tests.crawl.tools import Harvester
from tests.support.oai_server import Repository
from tests.support.server import Server
from tests.support.university import WORKS, site

FOLDER = Path(__file__).with_name("formats")
ACCOUNT, PASSWORD = "librarian", "an invented password"
_PAPERS_KEPT = 4
_TEXT_COLUMNS = (
    "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.type = 'TEXT'"
)


def describe(catalogue, work_id):
    work = get_work(catalogue, work_id)
    return {
        "id": work.id,
        "status": work.status,
        "held": work.held,
        "decisions": [decision.kind for decision in decisions_about(catalogue, work.id)],
        "deliveries": len(ledger.entries_of(catalogue, work.id)),
        "papers": [stored_paper(catalogue, i.sha256).title for i in work.items if i.sha256],
    }


def _run(harvester, *arguments):
    result = harvester.run(*arguments)
    assert result.status == 0, result.stderr
    return result.stdout


def _play_a_night(harvester):
    pages = site()
    for path in [path for path in pages if path.endswith(".pdf")][_PAPERS_KEPT:]:
        del pages[path]
    repository = Repository()
    repository.put_work(WORKS[-1])
    with Server(pages) as university, Server({"/oai": repository}) as archive:
        harvester.crawl(university.url())
        _run(harvester, "oai", archive.url("/oai"), "--holdings")
    _run(harvester, "forget", "--url", "https://elsewhere.example/private.html")


def _decide(catalogue):
    """Returns the ids of all works, as they were before."""
    works = list(iter_works(catalogue))
    with_file = next(w for w in works if any(item.sha256 for item in w.items) and not w.held)
    repeated = next(w for w in works if len(w.sightings) > 1 and w is not with_file)
    plain = [w.id for w in works if w is not with_file and w is not repeated]
    with deciding(catalogue, ACCOUNT) as action:
        action.approve(with_file.id)
        action.clear_rights(with_file.id)
        action.split(repeated.id, [repeated.sightings[-1].key])
        action.reject(plain[0], "not ours")
        action.correct(plain[1], {"volume": "99"})
        action.merge(plain[2:4])
        action.keep_apart(*plain[4:6])
    with deciding(catalogue, ACCOUNT) as mistake:
        mistake.reject(plain[6])
    undo(catalogue, mistake.id, ACCOUNT)
    return [work.id for work in works]


def relocate(path, folder):
    """The fixture should not tell where it was made."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        for table, column in database.execute(_TEXT_COLUMNS).fetchall():
            change = f'UPDATE {table} SET "{column}" = replace("{column}", ?, ?)'
            database.execute(change, (folder, "/srv/harvester"))
        database.execute("VACUUM")


def main():
    with TemporaryDirectory() as folder:
        harvester = Harvester(Path(folder))
        _play_a_night(harvester)
        with Catalogue.open(harvester.db) as catalogue:
            add_account(catalogue, ACCOUNT, PASSWORD)
            ids = _decide(catalogue)
            _run(harvester, "nightly", "--no-harvest")
            works = {work_id: describe(catalogue, work_id) for work_id in ids}
        relocate(harvester.db, folder)
        with Library(harvester.db) as library:
            cited = next(id_ for id_ in ids if works[id_]["id"] == id_ and library.cited_by(id_))
        export = json.loads(_run(harvester, "export"))
        for file in (file for record in export for file in record["custom"]["files"]):
            del file["path"]  # It follows the catalogue's place.
        query = next(record["title"] for record in export if record["id"] == cited)
        expected = {"query": query, "cited": cited, "works": works, "export": export}
        stored = gzip.compress(Path(harvester.db).read_bytes(), mtime=0)
    (FOLDER / f"{FORMAT_VERSIONS[-1]}.db.gz").write_bytes(stored)
    text = json.dumps(expected, ensure_ascii=False, indent=1)
    (FOLDER / f"{FORMAT_VERSIONS[-1]}.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    main()
