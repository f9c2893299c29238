import pytest

from tests.pages.layouts import page
from tests.pages.reading import records

ENTRY = "<li>M. Oakhurst. Data on the age of dunes. Annals of Hydraulics 4, 1–9, 2020. {}"
FOLDER = "https://example.edu/~oakhurst/"


def with_links(links, head=""):
    [record] = records(page(f"<ul>{ENTRY.format(links)}</ul>", head=head))
    return record


@pytest.mark.parametrize(
    ("links", "pdf"),
    [
        ('<a href="s.pdf">Slides</a> <a href="a.pdf">Paper</a>', "a.pdf"),
        ('<a href="x.pdf">Online appendix</a> <a href="a.pdf"><img src="pdf.png"></a>', "a.pdf"),
        ('<a href="a.ps.gz">ps</a> <a href="a.pdf">pdf</a>', "a.pdf"),
        ('<a href="dunes-poster.pdf">PDF</a>', ""),
        ('<a href="f.pdf">Folien</a>', ""),
        ('<br>Slides: <a href="x.pdf">PDF</a>', ""),
        ('<a href="papers/Age of dunes.pdf">PDF</a>', "papers/Age%20of%20dunes.pdf"),
        ('<a href="papers\\a.pdf">PDF</a>', "papers/a.pdf"),
        ('<a href="get?id=7">PDF</a>', "get?id=7"),
        ('<a href="javascript:show(1)">PDF</a>', ""),
        ('<a href="http://[broken/a.pdf">PDF</a>', ""),
    ],
)
def test_the_works_own_text_is_chosen(links, pdf):
    assert with_links(links).pdf == (pdf and FOLDER + pdf)


def test_a_document_that_is_no_pdf_is_noted():
    record = with_links('<a href="a.ps.gz">ps</a>')
    assert (record.pdf, record.custom["document"]) == ("", FOLDER + "a.ps.gz")


def test_links_start_from_the_base():
    record = with_links('<a href="a.pdf">PDF</a>', head='<base href="/archive/">')
    assert record.pdf == "https://example.edu/archive/a.pdf"


def test_links_become_identifiers():
    record = with_links(
        '<a href="https://doi.org/10.1234/Dunes.4">DOI</a> '
        '<a href="https://arxiv.org/abs/2001.01234v2">arXiv</a> '
        '<a href="https://hdl.handle.net/1234/567">Repository</a> '
        '<a href="https://doi.org/10.1234/data.9">Dataset</a>'
    )
    assert (record.doi, record.arxiv, record.handle) == (
        "10.1234/dunes.4",
        "2001.01234",
        "1234/567",
    )
    assert record.pdf == ""


def test_a_neighbours_file_is_not_borrowed():
    first, second = records(
        page(
            'M. Oakhurst. On the age of dunes. Annals of Hydraulics 4, 2020.<br><a href="a.pdf">PDF'
            "</a><br><br>M. Oakhurst. On the shape of inlets. Annals of Hydraulics 5, 2021."
        )
    )
    assert (first.pdf, second.pdf) == (FOLDER + "a.pdf", "")
