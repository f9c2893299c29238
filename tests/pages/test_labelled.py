"""Labels of corpus pages are stored without the pages' text, and come back whole."""

import json

import pytest

from tests.support.archives import response
from training.pages.labelled import LABELS, labelled_pages
from training.pages.storing import stored_lines

URL = "https://www.uni-bamberg.de/moorkunde/schriften/"
HEAD = "<title>Schriften</title><script>let a = 1</script><h1>Veröffentlichungen</h1><ul>"
LEFT_OUT = "<li>Quandtke, I.: Torfstiche. Erlenfurt 1999."
TAIL = """<li><b>Ö</b>sterlin, M. &amp; Quandtke, I.: Über die Moore<br>des
    Erlenfurter Beckens. <i>Hefte für Moorkunde</i> 12 (2019), S. 3&ndash;17.
    <li>Vortrag: Was das Moor erzählt</ul>"""
ENTRY = {
    "title": "Über die Moore des Erlenfurter Beckens",
    "authors": ["Österlin", "Quandtke"],
    "year": 2019,
    "container": "Hefte für Moorkunde",
    "type": "article",
    "volume": "12",
    "pages": "3–17",
}


def archived(folder, encoding="utf-8", text=HEAD + LEFT_OUT + TAIL):
    other = response("https://www.uni-bamberg.de/mensa/", b"<p>Speiseplan")
    (folder / "bamberg.warc").write_bytes(other + response(URL, text.encode(encoding)))
    head, left_out, tail = (len(part.encode(encoding)) for part in (HEAD, LEFT_OUT, TAIL))
    kept = [[0, head], [head + left_out, head + left_out + tail]]
    return {"file": "bamberg.warc", "page": URL, "kept": kept}


def store(folder, source, entry=ENTRY):
    labels = {"source": source, "language": "de", "ignore": ["Was das Moor"], "entries": [entry]}
    (folder / "page.json").write_text(json.dumps(labels))
    lines = "\n".join(stored_lines(folder, folder))
    (folder / "labels.jsonl").write_text(lines)
    return lines


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_labels_come_back_with_the_shortened_page(tmp_path, encoding):
    store(tmp_path, archived(tmp_path, encoding))
    [(_, body, labels)] = labelled_pages(tmp_path, tmp_path)
    assert body == (HEAD + TAIL).encode(encoding)
    assert labels == {
        "url": URL,
        "site": "bamberg/moorkunde",
        "language": "de",
        "labels": "model-labelled",
        "ignore": ["Was das Moor"],
        "entries": [ENTRY],
    }


def test_a_loose_page_belongs_to_its_repository(tmp_path):
    (tmp_path / "loose").mkdir()
    (tmp_path / "loose/quandtke.html").write_text(HEAD + TAIL, "utf-8")
    (tmp_path / "loose/SOURCES.tsv").write_text("file\trepository\nquandtke.html\tquandtke/web\n")
    stored = store(tmp_path, {"file": "loose", "page": "quandtke.html"})
    [(_, _, labels)] = labelled_pages(tmp_path, tmp_path)
    assert (labels["site"], labels["entries"]) == ("quandtke/web", [ENTRY])
    assert "quandtke" not in stored.lower()


def test_a_value_that_the_kept_bytes_lack_is_refused(tmp_path):
    with pytest.raises(ValueError, match="does not print 'Torfstiche'"):
        store(tmp_path, archived(tmp_path), ENTRY | {"title": "Torfstiche"})


def test_a_changed_page_is_refused(tmp_path):
    store(tmp_path, archived(tmp_path))
    archived(tmp_path, text=HEAD + TAIL)
    with pytest.raises(ValueError, match="has changed"):
        list(labelled_pages(tmp_path, tmp_path))


def test_a_lost_page_is_reported(tmp_path):
    store(tmp_path, archived(tmp_path))
    (tmp_path / "bamberg.warc").unlink()
    with pytest.raises(ValueError, match=r"bamberg\.warc lacks"):
        list(labelled_pages(tmp_path, tmp_path))


def test_the_shipped_labels_name_each_page_once_and_give_values_as_offsets():
    lines = [line for path in LABELS.glob("*.jsonl") for line in path.read_bytes().splitlines()]
    pages = [json.loads(line) for line in lines]
    assert len({page["page"] for page in pages}) == len(pages) > 0
    for entry in (entry for page in pages for entry in page["entries"]):
        spans = [entry[key] for key in entry.keys() - {"type", "year", "authors"}]
        assert "title" in entry
        assert all(0 <= start < end for start, end in spans + entry["authors"])
