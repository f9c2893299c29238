"""Filling a catalogue directly, for tests that are not about crawling or parsing."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from citation_styles import Record
from citation_styles.names import parse_name
from extractor.pages.hit import Hit
from extractor.papers import Kind, Paper
from extractor.papers.paper import Author
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.works import iter_works
from harvester.catalogue.store.documents import store_document
from harvester.catalogue.store.sightings import store_list
from harvester.core.captures import Provenance, WarcPointer
from harvester.core.items import Document

SITE = "https://uni.example.edu"


def night(number):
    return datetime(2026, 3, 1, 2, tzinfo=UTC) + timedelta(days=number)


def record(title, authors="Jutta Brühlmann; Arne Oltrogge", year=2021, **fields):
    fields = {"type": "article-journal", "container": "Küstenforschung", "confidence": 0.9} | fields
    return Record(
        title=title,
        authors=[parse_name(name) for name in authors.split("; ") if name],
        year=year,
        **{"raw": f"{authors}: {title}. {fields['container']}, {year}."} | fields,
    )


def see_list(catalogue, path, records, on_night=0, merge=True):
    """Store the page at `path` with these entries. Returns how many have vanished from it."""
    url = path if "://" in path else SITE + path
    provenance = Provenance(url, night(on_night), WarcPointer("a.warc.gz", on_night, "<urn:x>"))
    entries = [(Hit(text=entry.raw), replace(entry)) for entry in records]
    vanished = store_list(catalogue, provenance, "Publikationen", entries)
    if merge:
        merge_pending(catalogue)
    return vanished


def paper_of(entry, **fields):
    """What the extractor would make of the entry's own PDF."""
    confidence = dict.fromkeys(("title", "authors", "is_paper", "abstract", "doi"), 0.9)
    authors = [Author(given=name.given, family=name.family) for name in entry.authors]
    defaults = {"kind": Kind.PAPER, "title": entry.title, "authors": authors}
    return Paper(**defaults | {"confidence": confidence} | fields)


def see_document(catalogue, path, paper, body=None, store=None, merge=True):
    """Store a PDF at `path`; its bytes go into `store`, if there is one. Returns its digest."""
    body = body or f"%PDF-1.4 {paper.title}".encode()
    sha256 = hashlib.sha256(body).hexdigest()
    name = store.put(body, sha256, "pdf") if store else f"{sha256[:2]}/{sha256}.pdf"
    document = Document(sha256, name, "application/pdf", len(body), paper)
    store_document(catalogue, Provenance(SITE + path, night(0)), document)
    if merge:
        merge_pending(catalogue)
    return sha256


def all_works(catalogue):
    return list(iter_works(catalogue))


def work_titled(catalogue, title):
    (work,) = (work for work in iter_works(catalogue) if work.record.title == title)
    return work
