import gzip

import pytest

from harvester.sources.archives import read_captures
from harvester.sources.archives.discovery import find_archives
from tests.support.archives import gzipped, response, saved, zipped

WARC = gzipped([response("/", b"<p>Hallo</p>")])


@pytest.fixture
def found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.warc.gz", "a.WARC", "deep/c.arc.gz", "sample/s.warc.gz", "._a.warc", "a.cdx"):
        saved(tmp_path, WARC, f"warcs/{name}")
    saved(tmp_path, b"", "warcs/just-created.warc.gz")

    def find(*locations):
        return [file.path.removeprefix(f"{tmp_path}/warcs/") for file in find_archives(locations)]

    return find


@pytest.mark.parametrize("location", ["warcs", ".", "warcs/*", "**/*"])
def test_folders_and_globs_give_their_archives_in_order_without_the_sample(found, location):
    assert found(location) == ["a.WARC", "b.warc.gz", "deep/c.arc.gz"]


@pytest.mark.parametrize("location", ["warcs/sample", "warcs/sample/*", "warcs/sample/s.warc.gz"])
def test_the_sample_is_read_when_it_is_named(found, location):
    assert found(location) == ["sample/s.warc.gz"]


def test_a_file_that_is_named_twice_is_read_once(found):
    assert found("warcs/b.warc.gz", "./warcs/*.gz") == ["b.warc.gz"]


@pytest.mark.parametrize("name", ["crawl [2019]/ü b.wacz", "wow!/a.wacz"])
def test_a_name_may_hold_any_character(tmp_path, name):
    path = saved(tmp_path, zipped({"archive/a.warc.gz": WARC}), name)

    (capture,) = read_captures([str(path)])

    assert capture.provenance.warc.path == f"{path}!/archive/a.warc.gz"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "no such file or folder"),
        (b"", "the file is empty"),
        (b"<html>Not found</html>", "not a WARC, ARC or WACZ file"),
        (gzip.compress(b"a log"), "not a WARC, ARC or WACZ file"),
        (zipped({"a.txt": "text"}), "a ZIP file with no WARC in it"),
        (zipped({"a.warc.gz": WARC})[:-30], "the package is damaged"),
        (zipped({"a.wacz": zipped({"a.wacz": zipped({"a.warc": WARC})})}), "packages are nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_archive_is_named_and_the_rest_is_read(tmp_path, content, reason):
    bad = tmp_path / "bad.warc" if content is None else saved(tmp_path, content, "bad.warc")

    failure, capture = read_captures([str(bad), str(saved(tmp_path, WARC))])

    assert failure.source.startswith(str(bad))
    assert failure.reason.startswith(reason)
    assert capture.body == b"<p>Hallo</p>"


def test_a_name_in_a_package_decides_no_path(tmp_path):
    package = saved(tmp_path, zipped({"../../outside.warc.gz": WARC}), "in/side/a.wacz")

    (capture,) = read_captures([str(package)])

    assert capture.body == b"<p>Hallo</p>"
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [package]
