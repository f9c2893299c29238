"""Papers that cite, put straight into a catalogue."""

import io
from dataclasses import replace

from reportlab.pdfgen.canvas import Canvas

from extractor.papers import extract_paper
from tests.support.harvests import SITE, paper_of, record, see_document, see_list, work_titled

CITED = record("Sediment transport in tidal inlets of the Wadden Sea", volume="12", pages="41-58")


def cite(entry, label="1", sentence="As was shown before [1].", **changes):
    """The entry as it stands in a paper's reference list."""
    return replace(entry, custom={"label": label, "contexts": [sentence]}, **changes)


def see_citing_paper(catalogue, entry, references, name="citing"):
    """Store the entry with a PDF that has these references. Returns the work's id."""
    path = f"/{name}.pdf"
    see_document(catalogue, path, paper_of(entry, references=references), f"%PDF {name}".encode())
    see_list(catalogue, f"/{name}", [replace(entry, pdf=SITE + path)])
    return work_titled(catalogue, entry.title).id


TITLE = "Dikes under rising seas"
BODY = [
    "Coastal defences were built for a climate that no longer exists [1]. The cost of",
    "raising them depends on the sediment that the tide brings in, and on its fate [2, 3].",
    "Several surveys have tried to measure both at once, with mixed results [1-3].",
    *["We describe the measurements that were taken along the coast in three winters."] * 8,
]
ENTRIES = [
    "J. Brühlmann and A. Oltrogge. Sediment transport in tidal inlets of the Wadden Sea. "
    "Küstenforschung, 12:41-58, 2021.",
    "P. Quastenberg. A theory of everything littoral. Journal of Shores, 3:1-9, 1998. "
    "doi:10.5555/littoral",
    "M. Tjarksen. Counting waves by night. Marine Notes, 7:100-110, 2005.",
]


def citing_pdf(**options):
    """A two-page paper with the anchors of BODY and the references ENTRIES."""
    stream = io.BytesIO()
    canvas = Canvas(stream, **options)

    def write(lines, top, font="Times-Roman", size=10):
        canvas.setFont(font, size)
        for number, line in enumerate(lines):
            canvas.drawString(50, top - 13 * number, line)

    write([TITLE], 760, "Times-Bold", 18)
    write(["Femke Oostwoud"], 730, size=12)
    write(["Abstract"], 690, "Times-Bold", 12)
    write(["We estimate how long the dikes of a low coast will last as the sea rises."], 672)
    write(["1 Introduction"], 630, "Times-Bold", 12)
    write(BODY, 612)
    canvas.linkURL("https://uni.example.edu/oostwoud", (50, 728, 150, 742))
    canvas.showPage()
    write(["References"], 760, "Times-Bold", 12)
    write([f"[{number}] {entry}" for number, entry in enumerate(ENTRIES, 1)], 740, size=9)
    canvas.save()
    return stream.getvalue()


def citing_html():
    entries = "".join(f"<li>{entry}</li>" for entry in ENTRIES)
    return (
        f"<html><head><title>{TITLE}</title></head><body><h1>{TITLE}</h1><p>Femke Oostwoud</p>"
        f"<h2>1 Introduction</h2><p>{' '.join(BODY)}</p><h2>References</h2><ol>{entries}</ol>"
    )


def see_citing_pdf(catalogue, store):
    """Harvest `citing_pdf` from a list. Returns the work's id."""
    data = citing_pdf()
    see_document(catalogue, "/dikes.pdf", extract_paper(data), data, store)
    see_list(catalogue, "/dikes", [record(TITLE, "Femke Oostwoud", 2024, pdf=f"{SITE}/dikes.pdf")])
    return work_titled(catalogue, TITLE).id
