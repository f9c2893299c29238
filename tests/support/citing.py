"""Papers that cite, put straight into a catalogue."""

from dataclasses import replace

from tests.support.harvests import paper_of, see_document, see_list, work_titled


def cite(entry, label="1", sentence="As was shown before [1].", **changes):
    """The entry as it stands in a paper's reference list."""
    return replace(entry, custom={"label": label, "contexts": [sentence]}, **changes)


def see_citing_paper(catalogue, entry, references, name="citing"):
    """Store the entry with a PDF that has these references. Returns the work's id."""
    path = f"/{name}.pdf"
    see_document(catalogue, path, paper_of(entry, references=references), f"%PDF {name}".encode())
    see_list(catalogue, f"/{name}", [replace(entry, pdf=f"https://uni.example.edu{path}")])
    return work_titled(catalogue, entry.title).id
