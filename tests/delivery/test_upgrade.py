"""What the first release stored, and must not be acted on as it stands."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store.database import Catalogue
from tests.release.fixture import FOLDER
from tests.support.deliveries import CC_BY, Library
from tests.support.papers import TEXT, Pdf

PLAIN = "This article is licensed under CC BY 4.0."


@pytest.mark.parametrize(
    ("small_print", "licence"),
    [(PLAIN, CC_BY), ("Cover photo: Ole Wendt. Licensed under CC BY 4.0.", ""), (None, "")],
)
def test_a_stored_licence_is_read_again_before_delivery(tmp_path, small_print, licence):
    path = tmp_path / "catalogue.db"
    path.write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        said = json.dumps({"license": CC_BY, "license_statement": PLAIN})
        database.execute("UPDATE files SET paper = json_patch(paper, ?)", [said])
        database.execute(
            "UPDATE files SET record = json_set(record, '$.custom.license', ?)", [CC_BY]
        )
        database.execute("UPDATE items SET license = ? WHERE sha256 IS NOT NULL", [CC_BY])
        stored = database.execute("SELECT name, json_extract(paper, '$.title') FROM files")
        titles = dict(stored) if small_print else {}
    with Catalogue.open(path) as catalogue:
        library = Library(catalogue, tmp_path)
        for name, title in titles.items():
            pdf = Pdf().title(title, 16).authors("Jutta Brühlmann").abstract()
            pdf.section("1 Introduction", TEXT * 3).footnote(small_print).page().references()
            (tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "files" / name).write_bytes(pdf.bytes())
        library.deliver(dry_run=True)
        items = [item for work in iter_works(catalogue) for item in work.items if item.sha256]
    assert {item.license for item in items} == {licence}
