from dataclasses import replace

import pytest

from citation_styles import Record
from extractor.papers import Kind, Paper, Status
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.store.documents import store_redirect
from tests.support.harvests import SITE, all_works, paper_of, record, see_document, see_list

ENTRY = record("Deichbau und Sturmfluten an der Unterelbe", pdf=f"{SITE}/Deich bau.pdf")
PAPER = paper_of(ENTRY, abstract="Wir untersuchen Deiche.", doi="10.5555/deich")


@pytest.mark.parametrize("document_first", [True, False])
def test_a_paper_meets_its_entry_in_either_order_and_fills_it_in(catalogue, document_first):
    if document_first:
        digest = see_document(catalogue, "/Deich%20bau.pdf", PAPER)
    see_list(catalogue, "/a", [ENTRY])
    if not document_first:
        digest = see_document(catalogue, "/Deich%20bau.pdf", PAPER)
    (work,) = all_works(catalogue)
    assert (work.record.abstract, work.record.doi) == (PAPER.abstract, PAPER.doi)
    assert (work.source, work.record.type) == ("list", "article-journal")
    assert [item.sha256 for item in work.items] == [digest]


def test_a_link_reaches_its_document_through_redirects(catalogue):
    see_list(catalogue, "/a", [replace(ENTRY, pdf=f"{SITE}/old")], merge=False)
    see_document(catalogue, "/new.pdf", PAPER, merge=False)
    store_redirect(catalogue, f"{SITE}/newer", f"{SITE}/new.pdf")
    store_redirect(catalogue, f"{SITE}/old", f"{SITE}/newer")
    merge_pending(catalogue)
    (work,) = all_works(catalogue)
    assert [item.url for item in work.items] == [f"{SITE}/new.pdf"]
    assert len(work.sightings) == 1


def test_a_hit_that_is_only_a_link_takes_the_papers_metadata(catalogue):
    see_list(catalogue, "/a", [Record(raw="Unser Aufsatz zum Deichbau", pdf=ENTRY.pdf)])
    assert all_works(catalogue) == []
    see_document(catalogue, "/Deich bau.pdf", PAPER)
    (work,) = all_works(catalogue)
    assert (work.record.title, work.record.authors) == (ENTRY.title, ENTRY.authors)
    assert work.record.raw == "Unser Aufsatz zum Deichbau"


@pytest.mark.parametrize(
    "other",
    [
        paper_of(record("Quantum error correction with few qubits", "Tomoko Vasseur")),
        paper_of(ENTRY, kind=Kind.SLIDES),
    ],
)
def test_another_document_is_neither_the_full_text_nor_a_work(catalogue, other):
    see_list(catalogue, "/a", [ENTRY])
    see_document(catalogue, "/Deich bau.pdf", other)
    (work,) = all_works(catalogue)
    assert (work.items, work.record.pdf, work.record.title) == ([], "", ENTRY.title)


def test_a_file_that_cannot_be_read_is_still_the_full_text(catalogue):
    see_list(catalogue, "/a", [ENTRY])
    assert [item.sha256 for item in all_works(catalogue)[0].items] == [None]
    digest = see_document(catalogue, "/Deich bau.pdf", Paper(status=Status.NO_TEXT, error="a scan"))
    assert [item.sha256 for item in all_works(catalogue)[0].items] == [digest]


def test_a_paper_that_no_list_links_is_a_work_marked_as_such(catalogue):
    digest = see_document(catalogue, "/lonely.pdf", PAPER)
    see_document(catalogue, "/form.pdf", Paper(kind=Kind.OTHER, title="Reisekostenantrag"))
    (work,) = all_works(catalogue)
    assert (work.source, [item.sha256 for item in work.items]) == ("paper", [digest])


def test_the_same_bytes_under_two_urls_are_one_file_with_both_sources(catalogue):
    see_list(catalogue, "/a", [ENTRY])
    see_list(catalogue, "/b", [replace(ENTRY, pdf=f"{SITE}/copy.pdf")])
    digests = {see_document(catalogue, path, PAPER) for path in ("/Deich bau.pdf", "/copy.pdf")}
    (work,) = all_works(catalogue)
    assert len(work.items) == 2
    assert {item.sha256 for item in work.items} == digests


def test_a_copy_that_no_list_links_is_an_item_too(catalogue):
    see_list(catalogue, "/a", [ENTRY])
    for path in ("/Deich bau.pdf", "/mirror.pdf"):
        see_document(catalogue, path, PAPER)
    (work,) = all_works(catalogue)
    assert [item.url for item in work.items] == [ENTRY.pdf, f"{SITE}/mirror.pdf"]
    assert len(work.sightings) == 1


@pytest.mark.parametrize("paper", [PAPER, Paper(status=Status.NO_TEXT, error="a scan")])
def test_a_landing_page_with_only_the_title_and_the_file_is_no_second_work(catalogue, paper):
    see_list(catalogue, "/a", [replace(ENTRY, pdf="", url=f"{SITE}/landing")], merge=False)
    bare = Record(title=ENTRY.title, raw=ENTRY.title, pdf=ENTRY.pdf)
    see_list(catalogue, "/landing", [bare], merge=False)
    see_document(catalogue, "/Deich bau.pdf", paper)
    (work,) = all_works(catalogue)
    assert (len(work.sightings), len(work.items), work.record.year) == (2, 1, ENTRY.year)
