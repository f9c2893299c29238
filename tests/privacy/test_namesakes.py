"""Forgetting a person erases what is surely theirs, and holds back what may be."""

import gzip
import shutil
from dataclasses import replace

import pytest

from citation_styles.names import parse_name
from extractor.pages.hit import Hit
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.schema.evidence import SightingKind
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import ExclusionKind, Exclusions, load_exclusions
from harvester.catalogue.store.sightings import NewSighting, store_list, store_records
from harvester.core.captures import Provenance
from harvester.core.errors import UsageError
from harvester.privacy.forget import forget, lift
from harvester.sources.archives import read_captures
from harvester.sources.archives.writer import Exchange, WarcWriter
from tests.support.deliveries import TITLES, Library
from tests.support.harvests import SITE, all_works, night, record, see_list, work_titled

EVA = "Weiß, Eva"


@pytest.fixture
def library(tmp_path):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        yield Library(catalogue, tmp_path)


def erase(library, person=EVA, dry_run=False, work_ids=()):
    arguments = ExclusionKind.PERSON, person, dry_run, work_ids
    return forget(library.catalogue, library.config, *arguments)


def page_of(library, owner, title):
    entry = record(title, authors="E. Weiß; Arne Oltrogge")
    hit = Hit(text=entry.raw, owner=owner and parse_name(owner))
    store_list(library.catalogue, Provenance(f"{SITE}/{owner}", night(0)), "", [(hit, entry)])
    merge_pending(library.catalogue)


def titles(listed):
    return {work.title for work in listed}


def test_beside_a_namesake_an_initial_is_hers_only_on_evidence(library):
    for owner, title in zip(("Eva Weiß", "Emil Weiß", None), TITLES, strict=False):
        page_of(library, owner, title)
    shortened = [record(title, authors="E. Weiß") for title in TITLES[3:]]
    see_list(library.catalogue, "/group", shortened)
    library.add(TITLES[3], authors="Eva Weiß")
    library.add(TITLES[4], authors="Emil Weiß")

    planned = erase(library, dry_run=True)
    assert titles(planned.erased) == {TITLES[0], TITLES[3]}
    assert titles(planned.doubtful) == {TITLES[1], TITLES[2]}
    assert len(all_works(library.catalogue)) == 5
    assert erase(library) == planned
    assert library.waiting() == ["may-be-forgotten"] * 2
    assert library.deliver().delivered == 1

    his, unclear = (work_titled(library.catalogue, title) for title in TITLES[1:3])
    library.decide("approve", his.id)
    assert erase(library, work_ids=[unclear.id]).works == [unclear.id]
    library.decide("approve", his.id)
    assert library.deliver().delivered == 1
    kept_out = load_exclusions(library.catalogue).excludes_record
    assert kept_out(unclear.record) and not kept_out(his.record)


def test_an_earlier_approval_does_not_settle_the_doubt(library):
    library.decide("approve", library.add(authors="Eva-Maria Weiß").id)
    assert titles(erase(library).doubtful) == {TITLES[0]}
    assert library.waiting() == ["may-be-forgotten"]


def test_the_staff_list_knows_namesakes_too(library):
    (library.folder / "staff.csv").write_text("family,given\nWeiß,Eva\nWeiß,Emil\n")
    library.settings["staff_list"] = library.folder / "staff.csv"
    library.add(authors="E. Weiß")
    assert erase(library).works == []


@pytest.mark.parametrize("page", ["Publikationen von Emil Weiß", "Weiß Emil, Dr."])
def test_a_namesake_who_comes_later_is_not_kept_out(library, page):
    erase(library)
    entry, exclusions = record(TITLES[0], authors="E. Weiß"), load_exclusions(library.catalogue)
    assert exclusions.excludes_record(entry)
    assert not exclusions.excludes_record(entry, Hit(text=""), page)


def test_an_initial_or_an_unknown_work_is_refused(library):
    with pytest.raises(UsageError, match="write the given name out"):
        erase(library, "Weiß, E.")
    with pytest.raises(UsageError, match="no such work"):
        erase(library, work_ids=["abc"])


@pytest.mark.parametrize(
    ("text", "is_named"),
    [
        ('<html lang="en"><p>Eva sagt, der Weg sei lang. Lang ist er.', False),
        ("Berlin: Peter Lang, Eva Meier (Hrsg.)", False),
        ("K. Lang, E. Meier; K. E. Lang; Eva Lang-Meier; Evangelia Lang", False),
        ("Kontakt: Dr. <b>Eva</b>&nbsp;Lang, Deichweg 3", True),
        ('<a href="mailto:eva.lang@example.edu">Post</a>', True),
        ("LANG, Eva M. (2020)", True),
        ("Meier K, Lang E. Sieltore", True),
    ],
)
def test_a_page_names_a_person_only_with_the_given_name_beside(text, is_named):
    assert Exclusions([("person", "Lang, Eva")]).is_named_in_page(text.encode()) == is_named


def test_a_name_that_is_a_word_leaves_the_reports(library):
    library.add(authors="Eva Lang")
    reports = library.config.reports_folder
    reports.mkdir()
    for day, text in enumerate(["Nichts Neues", "Lang, Eva: Sieltore"]):
        (reports / f"night-{day}Z.html").write_text(f'<html lang="en">{text}')
    (reports / "latest-delivery.json").write_text('{"warnings": ["authors corrected to Eva Lang"]}')
    erase(library, "Lang, Eva")
    assert [path.name for path in reports.iterdir()] == ["night-0Z.html"]


def write_pages(folder, footers):
    headers = [("Content-Type", "text/html; charset=iso-8859-1")]
    with WarcWriter(folder, info={}) as writer:
        for path, footer in footers.items():
            body = f"<p>Veröffentlichungen<footer>{footer}</footer>".encode("latin-1")
            pointer = writer.write(Exchange(SITE + path, night(0), 200, headers, body))
    return pointer.path


def test_a_footer_leaves_our_archive(library):
    archive = write_pages(library.config.warcs_folder, {"/a": "Eva Weiß, Deichweg 3", "/b": "Emil"})
    assert erase(library, dry_run=True).pages == [f"{SITE}/a"]
    erase(library)
    assert [capture.url for capture in read_captures([archive])] == [f"{SITE}/b"]


def test_a_footer_leaves_a_bag_that_holds_the_whole_page(library):
    work = library.add()
    library.deliver()
    page = write_pages(library.folder / "old", {"/list-1": "Eva Weiß, Deichweg 3"})
    shutil.copy(page, library.bag(work) / "data" / "evidence.warc.gz")
    assert erase(library).packages == 1
    assert (library.bag(work) / "bagit.txt").exists()
    assert not any(
        b"Deichweg" in gzip.decompress(p.read_bytes()) for p in library.outbox.rglob("*.gz")
    )


def test_after_lifting_a_holding_from_a_file_is_still_not_sent(library):
    entry = record(TITLES[0], authors="Eva Weiß")
    held = NewSighting(Provenance("held.bib", night(0)), "key", replace(entry, id="key"))
    store_records(library.catalogue, SightingKind.IMPORT, [held], holding=True)
    merge_pending(library.catalogue)
    erase(library)
    lift(library.catalogue, ExclusionKind.PERSON, EVA)
    library.add(authors="Eva Weiß")
    assert library.waiting() == ["may-be-forgotten"]
