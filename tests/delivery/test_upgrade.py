"""What the first release stored, and must not be acted on as it stands."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store.database import Catalogue
from tests.release.fixture import FOLDER
from tests.support.deliveries import CC_BY


@pytest.mark.parametrize(
    ("statement", "licence"),
    [
        ("This article is licensed under a Creative Commons Attribution 4.0 licence.", CC_BY),
        ("Cover photo: Ole Wendt, CC BY 4.0", ""),
        ("This article is not covered by CC BY 4.0.", ""),
        ("This article is available under CC BY 4.0 after 2090.", ""),
    ],
)
def test_a_stored_licence_stands_only_on_a_plain_statement(tmp_path, statement, licence):
    path = tmp_path / "catalogue.db"
    path.write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        said = json.dumps({"license": CC_BY, "license_statement": statement})
        database.execute("UPDATE files SET paper = json_patch(paper, ?)", [said])
        database.execute(
            "UPDATE files SET record = json_set(record, '$.custom.license', ?)", [CC_BY]
        )
        database.execute("UPDATE items SET license = ? WHERE sha256 IS NOT NULL", [CC_BY])
    with Catalogue.open(path) as catalogue:
        items = [item for work in iter_works(catalogue) for item in work.items if item.sha256]
    assert {item.license for item in items} == {licence}
