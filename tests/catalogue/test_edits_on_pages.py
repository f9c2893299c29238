"""What an author changes on a page changes the work, and sends nothing out twice."""

from dataclasses import replace

import pytest

from harvester.catalogue.store.database import Catalogue
from tests.support.deliveries import TITLES, Library
from tests.support.harvests import SITE, all_works, paper_of, record, see_document, see_list

RIGHT = record(TITLES[0])
IN_PRESS = record(TITLES[0], status="in press")


@pytest.fixture
def library(tmp_path):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        yield Library(catalogue, tmp_path)


@pytest.mark.parametrize(
    "wrong",
    [
        record(TITLES[0], authors="Jutta Brühlmann; Arne Oltrogge; Ole Wendtland"),
        record(f"{TITLES[0]}: ein Irrtum"),
        record(TITLES[0], doi="10.5555/other", raw="with a DOI"),
    ],
)
@pytest.mark.parametrize("later", [[], [[]]])
def test_what_was_taken_off_the_page_leaves_the_record(library, wrong, later):
    for on_night, entries in enumerate([[wrong], [RIGHT], *later]):
        see_list(library.catalogue, "/a", entries, on_night)
    (work,) = all_works(library.catalogue)
    assert (work.record.title, work.record.authors, work.record.doi) == (
        RIGHT.title,
        RIGHT.authors,
        "",
    )


def test_a_corrected_doi_makes_no_second_work_and_frees_its_owner(library):
    see_list(library.catalogue, "/b", [record(TITLES[1], doi="10.5555/b", container="Tides")])
    for on_night, doi in enumerate(["10.5555/b", "10.5555/a"]):
        see_list(library.catalogue, "/a", [replace(RIGHT, doi=doi, raw=doi)], on_night)
    assert {work.record.doi for work in all_works(library.catalogue)} == {"10.5555/a", "10.5555/b"}
    assert library.deliver().delivered == 2


def test_a_file_that_is_no_longer_linked_supplies_nothing(library):
    see_document(library.catalogue, "/a.pdf", paper_of(RIGHT, doi="10.5555/x"), merge=False)
    see_list(library.catalogue, "/a", [replace(RIGHT, pdf=f"{SITE}/a.pdf", raw="linked")])
    see_list(library.catalogue, "/a", [RIGHT], on_night=1)
    (work,) = all_works(library.catalogue)
    assert (work.record.doi, [item.gone for item in work.items]) == ("", [True])


@pytest.mark.parametrize(
    ("path", "entries", "delivered"),
    [
        ("/a", [record(TITLES[1], year=2022, volume="3")], 0),
        ("/co-author", [record(TITLES[1], year=2022, volume="3")], 0),
        ("/a", [IN_PRESS, record(TITLES[1], year=2022)], 1),
        ("/a", [record(TITLES[1], container="Marine Acoustics")], 1),
        ("/a", [record(TITLES[1], authors="Jutta Brühlmann")], 1),
        ("/a", [record(TITLES[1], year=2015)], 1),
    ],
)
def test_an_entry_in_press_may_return_under_another_title(library, path, entries, delivered):
    see_list(library.catalogue, "/a", [IN_PRESS])
    library.decide("approve", all_works(library.catalogue)[0].id)
    assert library.deliver().delivered == 1
    see_list(library.catalogue, path, entries, on_night=1)
    assert library.deliver().delivered == delivered


@pytest.mark.parametrize("title", ["Editorial", "Priele"])
def test_a_vague_entry_stays_one_work_when_its_page_moves(library, title):
    entry = record(title)
    see_list(library.catalogue, "/old", [entry])
    (before,) = all_works(library.catalogue)
    library.decide("approve", before.id)
    for on_night, (old, new) in enumerate([("/old", "/new"), ("/new", "/newer")], start=1):
        see_list(library.catalogue, old, [], on_night)
        see_list(library.catalogue, new, [entry], on_night)
    assert [(work.id, work.gone) for work in all_works(library.catalogue)] == [(before.id, False)]


@pytest.mark.parametrize("title", ["Editorial", "Neues aus dem Wattenmeer"])
@pytest.mark.parametrize(
    "place",
    [
        lambda n: {"volume": "12", "issue": str(n)},
        lambda n: {"volume": "12", "issue": str(n), "pages": "64"},
        lambda n: {"month": n},
        lambda n: {"month": 5, "day": n},
    ],
)
def test_instalments_stay_apart_and_each_meets_its_copy(library, title, place):
    for path in ("/a", "/b"):
        entries = [record(title, raw=f"{title} {n}", **place(n)) for n in range(1, 5)]
        see_list(library.catalogue, path, entries)
    works = all_works(library.catalogue)
    assert [(len(work.sightings), work.relatives) for work in works] == [(2, [])] * 4


def test_a_volumes_doi_is_not_its_chapters_in_whichever_order_they_come(library):
    shared = {"doi": "10.5555/moor", "type": "chapter", "container": "Moore gestalten"}
    entries = [
        record("Einleitung", authors="Karl Wendt", pages="9-10", **shared),
        record("Einleitung", authors="Ana Oduya", pages="101-103", **shared),
        record("Moore gestalten. Ein Ausblick", authors="Karl Wendt", pages="201-220", **shared),
        record(
            "Moore gestalten", authors="Karl Wendt", type="book", container="", doi=shared["doi"]
        ),
    ]
    for order in (entries, entries[::-1]):
        with Catalogue.open(library.folder / f"{order[0].type}.db", create=True) as catalogue:
            for number, entry in enumerate(order):
                see_list(catalogue, f"/{number}", [entry])
            found = [(w.record.type, w.record.doi, w.relatives) for w in all_works(catalogue)]
            assert sorted(found) == [("book", "10.5555/moor", []), *[("chapter", "", [])] * 3]
