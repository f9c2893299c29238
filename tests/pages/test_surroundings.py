"""What stands around a publication list is not part of it."""

import pytest

from tests.pages.layouts import OWNER, WORKS, page, render
from tests.pages.reading import found, records, titles
from tests.pages.test_look_alikes import OTHERS

TITLES = [work.title for work in WORKS]
LIST = "<h1>Publications</h1>" + render("list items")
TEASERS = "".join(
    f'<div><span>{day}.03.2024</span><br><a href="/{day}">{text}</a></div>'
    for day, text in enumerate(
        (
            "New funding for the study of changing coasts",
            "Jonas Brandhorst and Lea Winterfeld win the Science Slam 2024",
            "Registration for the summer school is open",
        ),
        1,
    )
)


@pytest.mark.parametrize(
    "beside",
    [
        TEASERS,
        "<p><b>Prof. Dr. Hanna Wendlandt</b><br>Universität Erlenfurt, Raum 2014<br>"
        "Am Alten Hafen 12, 24118 Erlenfurt</p>",
        '<p><a href="/rules.pdf">Rules of good practice in teaching and research (2022)</a></p>',
    ],
)
def test_a_sidebar_without_a_name_is_no_part_of_the_list(beside):
    assert titles(page(f"<div>{LIST}</div><div>{beside}</div>")) == TITLES


def test_a_second_column_with_a_heading_is_read():
    book = "<h2>Books</h2><ul><li>The long memory of sandy coasts, Harbourton 2012.</ul>"
    assert len(titles(page(f"<div>{LIST}</div><div>{book}</div>"))) == len(WORKS) + 1


@pytest.mark.parametrize(
    "remark",
    [
        "<p>Besprochen von Tim Lang, in: Historische Blätter 2 (2024), S. 52.",
        "<p>Diese Liste wurde am Mon Mar 4 03:12:01 2024 CET generiert.",
        f'<p><a href="/all.pdf">Printable publications of Dr. {OWNER} (as of 2023)</a>',
        "<ul><li>Talk on the slow retreat of the salt marshes of the northern coast, 2021</ul>",
        "<h2>Background</h2><ul><li>Teaching Assistant, Introduction to Geology, Fall 2021"
        "<li>Outstanding Student Award, Erlenfurt University, 2020"
        "<li>Ph.D. in Geography, Harbour University, 2018</ul>",
        "<p>An earlier version circulated under the title “Sand in Motion” (2015).",
        "<figure>Figure 1: Sand ripples on a tidal flat at low water (2023)</figure>",
        "<h2>Peer review</h2><ul><li>Journal of Coastal Mechanics (2020, 2021)"
        "<li>International Journal of Sand and Gravel Research (2019)</ul>",
        "<h2>Conferences</h2><ul><li>Coastal Days of the North, Harbourton, 3–5 May 2019"
        "<li>Annual Meeting of the Dune Society, Quayside, June 9, 2020</ul>",
    ],
)
def test_remarks_and_events_are_no_entries(remark):
    assert titles(page(LIST + remark)) == TITLES


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("GEO 301", "Relevant publications"),
        ("Seminar Küstenschutz", "Veröffentlichungen"),
        ("Dunelab manual", "The tables of constants were first published in:"),
    ],
)
def test_background_reading_is_left_unless_an_author_recurs(title, heading):
    above = f"<h1>{title}</h1><p>Welcome.</p><h2>{heading}</h2>"
    assert records(page(above + OTHERS, title=title)) == []
    assert titles(page(above + render("list items"), title=title)) == TITLES


def test_a_sentence_in_a_sidebar_does_not_announce_the_page():
    sidebar = "<div><p>The method is explained in the following publications:<p>A<p>B<p>C</div>"
    assert found(page(f"{sidebar}<div>{OTHERS}</div>", title="Dunelab")).hits == []


def test_literature_on_a_personal_page_is_the_owners_if_it_names_nobody():
    entries = "".join(
        f"<li>{work.title}, in: {work.venue} 12 ({work.year}), S. 1–20." for work in WORKS
    )
    above = f"<h1>{OWNER}</h1><h2>Literatur</h2>"
    assert titles(page(f"{above}<ul>{entries}</ul>", title=OWNER)) == TITLES
    assert titles(page(above + OTHERS, title=OWNER)) == []


def test_nobody_writes_six_theses():
    theses = "".join(
        f"<li>Piet Ash: {work.title}. Master's thesis, Example University, {work.year}."
        for work in WORKS
    )
    assert records(page(f"<h1>{OWNER}</h1><h2>Theses</h2><ul>{theses}</ul>", title=OWNER)) == []


@pytest.mark.parametrize("layout", ["list items", "cards with badges"])
def test_a_list_is_found_at_the_end_of_a_long_page(layout):
    manual = "<h2>Writing a converter</h2><a href=/a.pdf>PDF</a>" + "<p>Call the function." * 80
    assert titles(page(manual, title="Manual")) == []
    assert titles(page(f"{manual}<h2>Dunes</h2>{render(layout)}", title="Manual")) == TITLES


def test_books_on_a_personal_page_are_the_owners_unless_others_wrote_them():
    own = "".join(f"<li>{work.title}, Harbourton {work.year}." for work in WORKS)
    assert titles(page(f"<h2>Books</h2><ul>{own}</ul>", title=OWNER)) == TITLES
    three = OTHERS.rpartition("<li>")[0]
    assert titles(page(f"<h2>Books</h2>{three}", title=OWNER)) == []
