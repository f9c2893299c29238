"""Small archives of the invented university, and what a catalogue made of them."""

from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store.database import Catalogue
from tests.support import university
from tests.support.archives import gzipped, response
from tests.support.university.styles import apa

PAPERS = [work for work in university.WORKS if work.pdf_path][:4]
PDF = "application/pdf"


def list_page(works=PAPERS, extra=""):
    entries = "".join(f'<li>{apa(work)} <a href="{work.pdf_path}">PDF</a></li>' for work in works)
    head = '<meta charset="utf-8"><title>Publications</title>'
    return f"<html>{head}<h1>Publications</h1><ul>{entries}</ul>{extra}</html>".encode()


def pdf_of(work, marker=""):
    return university.site()[work.pdf_path] + (f"%{marker}\n".encode() if marker else b"")


def archive(markers=("", "", "", "")):
    """The list, and then its PDFs with these markers for `faults`."""
    pdfs = (
        response(work.pdf_path, pdf_of(work, marker), PDF)
        for work, marker in zip(PAPERS, markers, strict=True)
    )
    return gzipped([response("/publications", list_page()), *pdfs])


def works_in(path):
    with Catalogue.open(path) as catalogue:
        return {work.record.title: work for work in iter_works(catalogue)}


def contents(path):
    """All that two harvests of the same captures must agree on."""
    return {
        title: (
            work.record.to_csl(),
            [(one.provenance.url, one.provenance.time, one.text) for one in work.sightings],
            [(item.url, item.sha256) for item in work.items],
        )
        for title, work in works_in(path).items()
    }
