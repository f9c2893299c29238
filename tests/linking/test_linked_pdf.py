import gzip
import io
import subprocess
from dataclasses import replace

import pikepdf
import pypdfium2
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from extractor.papers import PaperOptions, extract_paper
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.store.sightings import mark_gone
from harvester.core.errors import UsageError
from harvester.core.file_store import FileStore
from harvester.reports.linking.marking import add_links
from harvester.reports.linking.plan import LinkingError, first_link
from harvester.reports.linking.texts import linked_file, linked_text
from tests.support.citing import CITED, citing_pdf, see_citing_pdf
from tests.support.harvests import SITE, night, paper_of, see_document, see_list, work_titled

PRINTED_DOI = "https://doi.org/10.5555/littoral"


@pytest.fixture
def store(tmp_path):
    return FileStore(str(tmp_path / "files"))


def links_on(data, page):
    """The text under each link, and the URL or the line that it leads to, as PDFium reads them."""
    with pikepdf.open(io.BytesIO(data)) as pdf, pypdfium2.PdfDocument(data) as shown:
        texts = [shown_page.get_textpage() for shown_page in shown]
        found = []
        for link in pdf.pages[page].get("/Annots", []):
            left, bottom, right, top = map(float, link.Rect)
            under = texts[page].get_text_bounded(left + 2, bottom + 3, right - 2, top - 3)
            if "/URI" in link.A:
                found.append((under, str(link.A.URI)))
            else:
                target, _, x, y, _ = link.A.D
                text = texts[pikepdf.Page(target).index]
                line = text.get_text_bounded(float(x), float(y) - 6, float(x) + 9, float(y) - 2)
                found.append((under, line.strip()))
        return found


def outward(linked):
    return [url for _, url in links_on(linked.data, 1)]


def test_anchors_lead_to_their_entries_and_the_papers_own_link_stays():
    data = citing_pdf()
    linked = add_links(
        data, extract_paper(data), ["https://a.example/1", "", "https://a.example/3"]
    )
    *anchors, own = links_on(linked.data, 0)
    assert anchors == [(number, f"[{number}]") for number in "12313"]
    assert own[1] == "https://uni.example.edu/oostwoud"
    (first, first_url), (third, third_url) = links_on(linked.data, 1)
    assert "tidal inlets" in first and first_url == "https://a.example/1"
    assert "Counting waves" in third and third_url == "https://a.example/3"
    assert (linked.anchors, linked.references, linked.media_type) == (5, 2, "application/pdf")
    assert extract_paper(linked.data).text == extract_paper(data).text


def test_a_reference_leads_to_the_best_place_that_exists_today(catalogue, store, pool):
    citing = see_citing_pdf(catalogue, store)

    def targets(base_url=""):
        return outward(linked_text(catalogue, store, pool, citing, base_url))

    see_list(catalogue, "/list", [CITED])
    cited = work_titled(catalogue, CITED.title).id
    assert targets() == [PRINTED_DOI]
    assert targets("https://lib.example/") == [f"https://lib.example/works/{cited}", PRINTED_DOI]

    see_document(catalogue, "/für alle.pdf", paper_of(CITED))
    entry = replace(CITED, doi="10.5555/<inlets>", pdf=f"{SITE}/für alle.pdf")
    see_list(catalogue, "/other", [entry])
    assert targets("https://lib.example")[0] == f"{SITE}/f%C3%BCr%20alle.pdf"

    mark_gone(catalogue, entry.pdf, night(1))
    merge_pending(catalogue)
    assert targets()[0] == "https://doi.org/10.5555/%3Cinlets%3E"


def test_a_loose_file_is_resolved_against_the_catalogue(catalogue, pool, tmp_path):
    see_list(catalogue, "/list", [replace(CITED, pdf=f"{SITE}/inlets.pdf")])
    path = tmp_path / "paper.pdf"
    path.write_bytes(citing_pdf())
    linked = linked_file(path, catalogue, pool, PaperOptions())
    assert outward(linked) == [f"{SITE}/inlets.pdf", PRINTED_DOI]


def test_postscript_becomes_a_linked_pdf(need_program, pool, tmp_path):
    command = [need_program("gs"), "-q", "-sDEVICE=ps2write", "-o", "-", "-"]
    program = subprocess.run(command, input=citing_pdf(), capture_output=True, check=True).stdout
    path = tmp_path / "paper.ps.gz"
    path.write_bytes(gzip.compress(program))
    linked = linked_file(path, None, pool, PaperOptions())
    assert (linked.extension, linked.anchors, outward(linked)) == (".pdf", 5, [PRINTED_DOI])


def test_the_copy_keeps_the_originals_restrictions():
    data = citing_pdf(encrypt=StandardEncryption("", "owner", canPrint=0, strength=128))
    linked = add_links(data, extract_paper(data), ["", PRINTED_DOI, ""])
    with pikepdf.open(io.BytesIO(linked.data)) as pdf:
        assert not pdf.allow.print_lowres
    assert outward(linked) == [PRINTED_DOI]


def test_what_cannot_be_linked_says_why(catalogue, store, pool, tmp_path):
    see_list(catalogue, "/list", [CITED])
    with pytest.raises(LinkingError, match="holds no PDF"):
        linked_text(catalogue, store, pool, work_titled(catalogue, CITED.title).id)
    citing = see_citing_pdf(catalogue, store)
    with pytest.raises(UsageError, match="base URL"):
        linked_text(catalogue, store, pool, citing, "lib.example")
    (held,) = (tmp_path / "files").rglob("*.pdf")
    held.write_bytes(b"%PDF-1.4 and no more")
    with pytest.raises(LinkingError, match=f"{citing}: the PDF cannot be rewritten"):
        linked_text(catalogue, store, pool, citing)
    held.unlink()
    with pytest.raises(LinkingError, match="missing from the file store"):
        linked_text(catalogue, store, pool, citing)


def test_only_web_addresses_become_links():
    assert first_link("javascript:alert(1)", "file:///paper.pdf", "") == ""
    assert first_link("ftp.example", 'https://a.example/%20"x') == "https://a.example/%20%22x"
