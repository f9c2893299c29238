"""From real PDFs on a real site to the outbox, with nothing configured but the site."""

import gzip
import json

from tests.support.papers import TEXT, Pdf
from tests.support.server import Reply
from tests.support.small_list import ENTRIES

LICENSED = "This article is licensed under CC BY 4.0."


def paper(entry, small_print):
    pdf = Pdf().title(entry.title, 16).authors("Jutta Brühlmann and Arne Oltrogge").abstract()
    body = pdf.section("1 Introduction", TEXT * 3).footnote(small_print).page().references()
    return Reply(body.bytes(), content_type="application/pdf")


def list_with_files(count, more=""):
    links = [f' <a href="/{n}.pdf">PDF</a>' * (n < count) for n in range(5)]
    items = "".join(f"<li>{entry}{link}" for entry, link in zip(ENTRIES, links, strict=False))
    return f'<meta charset="utf-8"><h1>Publikationen</h1><ul>{items}{more}</ul>'


def outbox(tmp_path):
    """The names of each delivered work's PDFs, by its title."""
    return {
        json.loads(path.read_text())["title"]: [pdf.name for pdf in path.parent.glob("*.pdf")]
        for path in tmp_path.glob("outbox/*/data/metadata.json")
    }


def test_nothing_private_unlicensed_or_unpublished_leaves(configure, night, site, tmp_path):
    unfinished = "<li>Oltrogge, A. (2025). Dunes at night. In preparation for Küstenforschung."
    cv = Pdf().title("Curriculum Vitae").line("Born 1 May 1970, lives at Deichweg 3", gap=20)
    cv.references([str(entry) for entry in ENTRIES], heading="Publications")
    site.pages |= {
        "/": '<a href="/pub.html">Publikationen</a> <a href="/cv.pdf">CV and publications</a>',
        "/pub.html": list_with_files(2, unfinished) + "<footer>Privat: Deichweg 3</footer>",
        "/cv.pdf": Reply(cv.bytes(), content_type="application/pdf"),
        "/0.pdf": paper(ENTRIES[0], LICENSED),
        "/1.pdf": paper(ENTRIES[1], "All rights reserved. Cover photo: Ole Wendt, CC BY 4.0."),
    }
    configure()
    night()
    sent = outbox(tmp_path)
    assert (sent[ENTRIES[0].title], sent[ENTRIES[1].title]) == (["0.pdf"], [])
    assert ENTRIES[6].title in sent and "Dunes at night" not in sent
    evidence = [gzip.decompress(path.read_bytes()) for path in tmp_path.glob("outbox/*/data/*.gz")]
    assert b"/cv.pdf" in b"".join(evidence)
    assert not any(b"Deichweg" in data or b"%PDF" in data for data in evidence)


def test_a_file_that_failed_is_awaited_and_one_taken_down_stays(configure, night, site, tmp_path):
    site.pages |= {
        "/pub.html": list_with_files(2),
        "/0.pdf": Reply(status=503),
        "/1.pdf": paper(ENTRIES[1], LICENSED),
    }
    configure()
    assert night("--dry-run")["waiting"] == 1
    site.pages["/0.pdf"] = paper(ENTRIES[0], LICENSED)
    site.pages["/1.pdf"] = "<p>This file has been removed at the publisher's request."
    night()
    sent = outbox(tmp_path)
    assert (sent[ENTRIES[0].title], sent[ENTRIES[1].title]) == (["0.pdf"], [])
