"""`python -m tests.release.upgrade.make CHECKOUT` has the first release harvest `site/`.

Afterwards each work is delivered, held or rejected. CHECKOUT needs its own `.venv`.
"""

import gzip
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release.fixture import relocate
from tests.support.server import Server

FOLDER = Path(__file__).parent
HOLDINGS = """@article{a, author = {Brühlmann, Jutta}, year = 2016,
title = {Sieltore als technische Denkmale}, journal = {Zeitschrift für Wasserbau}}"""


def site():
    """To be served as a proxy, since the catalogue knows its pages by an address without a port."""
    pages = {f"/{path.name}": path.read_text("utf-8") for path in FOLDER.glob("site/*")}
    return pages | {"/": pages.pop("/index.html")}


def _decide(run, database):
    def entry(words):
        query = "SELECT work_id, key FROM sightings WHERE kind = 'list' AND text LIKE ?"
        return database.execute(query, [f"%{words}%"]).fetchone()

    def work(words):
        return entry(words)[0]

    run("review", "reject", work("Deichgrafen"), work("Storm layers"))
    run("review", "correct", work("Zollstellen"), "title=Fähren und Furten", "volume=5")
    run("review", "approve", work("Zollstellen"), work("Freshwater"))
    run("review", "merge", work("Sediment budgets"), work("Sedimenthaushalt"))
    run("review", "split", *entry("Counting wading birds%Details"))
    run("review", "keep-apart", work("Leuchtfeuer"), work("Torfabbau"))


def main(checkout):
    with TemporaryDirectory() as name, Server(site()) as proxy:
        folder = Path(name)
        env = os.environ | {"PYTHONPATH": str(checkout), "http_proxy": proxy.url("")}

        def run(*arguments):
            command = [checkout / ".venv/bin/python", "-m", "tests.support.mock_resolver"]
            subprocess.run([*command, *arguments], cwd=folder, env=env, check=True)

        run("init", "http://uni.test/")
        (FOLDER / "harvester.toml").write_bytes((folder / "harvester.toml").read_bytes())
        (folder / "holdings.bib").write_text(HOLDINGS, "utf-8")
        run("import", "--holdings", "holdings.bib")
        run("nightly", "--dry-run")
        with closing(sqlite3.connect(folder / "catalogue.db")) as database:
            _decide(run, database)
            database.execute("UPDATE decisions SET made_by = 'librarian'").connection.commit()
        run("nightly", "--no-harvest")
        relocate(folder / "catalogue.db", name)
        stored = gzip.compress((folder / "catalogue.db").read_bytes(), mtime=0)
    (FOLDER / "catalogue.db.gz").write_bytes(stored)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
