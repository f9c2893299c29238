"""A small catalogue with something of everything that the pages show."""

import io
from dataclasses import replace

from reportlab.pdfgen.canvas import Canvas

from citation_styles import Name, Record, Span
from extractor.pages.hit import Hit, Link
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.runs import finish_run, start_run
from harvester.catalogue.store.sightings import NewSighting, store_list, store_records
from harvester.core.captures import Failure, Provenance
from harvester.core.file_store import FileStore
from harvester.core.summary import Summary
from tests.support.citing import cite
from tests.support.harvests import SITE, night, paper_of, record, see_document, see_list

OTHER_SITE = "https://geo.example.edu:8443"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"

TIDES = record(
    "Gezeiten und Sedimente im Wattenmeer",
    year=2024,
    volume="12",
    pages="45-67",
    doi="10.5555/watt<1>_2",
    pdf=f"{SITE}/gezeiten.pdf",
)
DUNES = record(
    "Wanderdünen unter dem Einfluss des Windes",
    "Arne Oltrogge",
    2023,
    confidence=0.5,
    field_confidence={"container": 0.3},
)
MARSH = record("Salzwiesen und Sedimente", "Imke van der Heide", 2022, type="book", container="")
DIKES = record("Der Deichbau an der Unterelbe seit dem Mittelalter", volume="3", pages="21-40")
DIKES_TWIN = replace(DIKES, pages="77-99", raw=DIKES.raw + " S. 77-99.")
HELD = record("Leuchttürme der Ostsee", "Tomke Janßen", 2019)
HOSTILE = replace(
    record(f'Über "Zitate" {SCRIPT}', year=2018, container=SCRIPT, abstract=SCRIPT),
    authors=[Name(family=f"Böse{SCRIPT}", given="'\"><b>")],
    url="javascript:alert(3)",
    keywords=[SCRIPT],
)
FRAGMENT = Record(raw="Sonderdruck über Priele, vergriffen")
WAITING = 6


def furnish(catalogue, folder):
    references = [cite(DUNES, "1", "Dünen wandern [1]."), cite(record("Anderswo", "Udo Fern"), "2")]
    paper = paper_of(TIDES, references=references)
    store = FileStore(str(folder / "files"))
    see_document(catalogue, "/gezeiten.pdf", paper, _pdf(TIDES.title), store, merge=False)
    see_list(catalogue, "/liste", [TIDES, DUNES, DIKES, HELD, FRAGMENT], merge=False)
    see_list(catalogue, f"{OTHER_SITE}/schriften", [TIDES, MARSH, DIKES_TWIN], merge=False)
    hit = Hit(
        text=HOSTILE.title,
        spans=[Span(0, 4, "italic")],
        links=[Link("javascript:alert(4)", "PDF"), Link(f'{SITE}/"onclick="alert(5)', SCRIPT)],
        headings=[SCRIPT],
    )
    store_list(catalogue, Provenance(f"{SITE}/{SCRIPT}", night(0)), SCRIPT, [(hit, HOSTILE)])
    holding = NewSighting(Provenance("https://archive.example.edu/oai", night(0)), "oai:1", HELD)
    store_records(catalogue, SightingKind.OAI, [holding], holding=True)
    merge_pending(catalogue)
    summary = Summary(pages=3, pdfs=1, new=7)
    summary.add_failure(Failure(SCRIPT, "damaged", "cut off"))
    finish_run(catalogue, start_run(catalogue, "warc"), summary.to_json())


def many_records(count):
    return [
        record(
            f"Bericht {number} über die Insel Nummer {number}", f"Ute Name{number}", 1950 + number
        )
        for number in range(count)
    ]


def _pdf(title):
    output = io.BytesIO()
    canvas = Canvas(output, invariant=True)
    canvas.drawString(72, 750, title)
    canvas.save()
    return output.getvalue()
