"""An archive may publish a whole package, so nothing in one is private."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

from extractor.pages.hit import Hit
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.sightings import (
    NewList,
    NewSighting,
    store_list,
    store_lists,
    store_records,
)
from harvester.core.captures import Provenance
from harvester.sources.archives.digests import has_digest
from harvester.sources.archives.writer import Exchange, WarcWriter
from tests.support.deliveries import CC_BY, TITLES
from tests.support.harvests import SITE, night, record, see_list, work_titled


def take_from(library, kind, url, entry):
    store_records(library.catalogue, kind, [NewSighting(Provenance(url, night(0)), "key", entry)])
    merge_pending(library.catalogue)


@pytest.mark.parametrize("digest_is_stored", [True, False])
def test_evidence_is_the_entry_and_names_its_capture(library, digest_is_stored):
    url, entry = f"{SITE}/cv", record(TITLES[0])
    page = f"<p>Born 1 May 1970, Deichweg 3<p>{entry.raw} jb@uni.example.edu".encode()
    with WarcWriter(library.folder / "warcs", info={}) as writer:
        pointer = writer.write(Exchange(url, night(0), 200, [("Content-Type", "text/html")], page))
    if digest_is_stored:
        Path(pointer.path).unlink()
    else:
        pointer = replace(pointer, time=None, digest="")
    hit = Hit(text=f"{entry.raw} jb@uni.example.edu")
    store_list(library.catalogue, Provenance(url, night(3), pointer), "", [(hit, entry)])
    merge_pending(library.catalogue)
    library.deliver()
    data = library.bag(work_titled(library.catalogue, TITLES[0])) / "data"

    for path in data.iterdir():
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert b"Deichweg" not in content and b"jb@" not in content
    (seen,) = json.loads((data / "metadata.json").read_text())["custom"]["sightings"]
    assert (seen["url"], seen["raw"], seen["warc_record_id"]) == (url, entry.raw, pointer.record_id)
    assert seen["captured"] == night(0).isoformat() and has_digest(page, seen["digest"])
    with (data / "evidence.warc.gz").open("rb") as stream:
        ((refers_to, block),) = (
            (found.rec_headers["WARC-Refers-To"], found.content_stream().read().decode())
            for found in ArchiveIterator(stream, check_digests="raise")
        )
    assert refers_to == pointer.record_id and entry.raw in block and seen["digest"] in block


def test_no_private_source_shows_in_a_package(library, received):
    see_list(library.catalogue, "/old", [record(TITLES[0], raw="as it stood, secret")])
    see_list(library.catalogue, "/old", [], on_night=1)
    hidden = record(TITLES[0], raw="an unlisted entry, secret")
    page = Provenance(f"{SITE}/secret", night(0))
    store_lists(library.catalogue, [NewList(page, "", [(Hit(text=hidden.raw), hidden)], True)])
    noted = record(TITLES[0], raw="note = {secret}", url="file:///home/secret/a.pdf", confidence=1)
    take_from(library, SightingKind.IMPORT, "/home/rehbein/secret.bib", noted)
    take_from(library, SightingKind.OAI, "https://oai.example/?key=secret", record(TITLES[0]))
    library.add()
    library.deliver()
    (package,) = received()
    assert f"{SITE}/list-1" in package and "secret" not in package


@pytest.mark.parametrize("has_file", [True, False])
def test_no_licence_comes_from_crossref(library, received, has_file):
    work = library.add_with_file(paper={"license": ""})
    take_from(library, SightingKind.CROSSREF, "https://c.example", record(TITLES[0], license=CC_BY))
    if has_file:
        library.decide("clear_rights", work.id)
    assert library.deliver().delivered == 1
    assert not any(sign in received()[0] for sign in ("creativecommons", "cc-by", "cc_by"))
