import pytest

from tests.pages.layouts import ABSTRACT, LAYOUTS, OWNER, WORKS, page, render
from tests.pages.reading import families, found, records, titles

TITLES = [work.title for work in WORKS]
HOME = (
    f"<h1>{OWNER}</h1><p>I am a lecturer, and my group has studied coasts since 2009.</p>"
    "<h2>News</h2><ul><li>May 2021: Two of our papers were accepted.<li>June 2020: We moved.</ul>"
    "<h2>Research</h2>{}"
    "<h2>Teaching</h2><ul><li>Fluid Mechanics for Engineers, Spring 2020<li>Statistics, 2019</ul>"
)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_its_works(layout):
    got = records(page("<h1>Publications</h1>" + render(layout)))
    assert [(record.title, record.year) for record in got] == [
        (work.title, work.year) for work in WORKS
    ]
    assert [sorted(families(record)) for record in got] == [sorted(work.families) for work in WORKS]
    assert [record.pdf for record in got] == [
        f"https://example.edu/~oakhurst/files/{n}.pdf" for n in range(1, len(WORKS) + 1)
    ]
    assert got[0].container == WORKS[0].venue


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_without_keyword_is_found_within_a_home_page(layout):
    assert titles(page(HOME.format(render(layout)), title=OWNER)) == TITLES


def test_a_cv_with_headings_in_bold():
    cv = (
        "<p><b>Education</b><p>PhD in Coastal Engineering, Example University, 2009"
        f"<p><b>Selected publications</b>{render('paragraphs')}"
        "<p><b>Awards</b><p>Teaching Prize of the Faculty of Engineering, 2018"
    )
    assert titles(page(cv, title="Curriculum vitae")) == TITLES


def test_emphasis_from_a_style_sheet_reaches_the_parser():
    entry = (
        '<p><span>Oakhurst, M. (2020). On dunes. </span><span class="c3">Annals of </span>'
        '<span class="c3">Hydraulics</span>, 4, 1–9.'
    )
    [hit] = found(page(entry, head="<style>.c3{font-style:italic}</style>")).hits
    assert [(hit.text[start:end], kind) for start, end, kind in hit.spans] == [
        ("Annals of Hydraulics", "italic")
    ]


def test_numbers_buttons_and_abstracts_are_no_part_of_the_text():
    [hit] = found(
        page(
            "<ol><li>[12] Oakhurst, M. (2020). On dunes. Annals of Hydraulics, 4, 1–9. "
            '[<a href="a.pdf">PDF</a> | <a href="a.bib">BibTeX</a>]'
            f'<div class="abstract">{ABSTRACT}</div></ol>'
        )
    ).hits
    assert hit.text == "Oakhurst, M. (2020). On dunes. Annals of Hydraulics, 4, 1–9."
    assert hit.declared.abstract == ABSTRACT


def test_a_card_that_repeats_its_title_in_a_citation_is_one_entry():
    cards = "".join(
        f"<article><h2>{work.title}</h2><p>Published in <i>{work.venue}</i>, {work.year}"
        f"<p>Recommended citation: Oakhurst, M. ({work.year}). {work.title}. {work.venue}, 3, 1–9."
        "</article>"
        for work in WORKS[:2]
    )
    got = records(page(cards))
    assert [(record.title, families(record)) for record in got] == [
        (title, ["Oakhurst"]) for title in TITLES[:2]
    ]


def test_long_lists_of_names_with_middle_initials():
    people = ("Mirela T. Oakhurst", "Will Quellmalz", "Yuting Ferrowick", "Piet Vandermolen")
    works = [work._replace(people=people) for work in WORKS]
    for record in records(page(render("pictures and blurbs", works))):
        assert families(record) == ["Oakhurst", "Quellmalz", "Ferrowick", "Vandermolen"]


def test_a_second_version_within_an_item_is_no_entry_of_its_own():
    note = "<br>Also in: T. Quellmalz (ed.), Collected Papers on Sand, Quay Press, 2022.</ul>"
    assert titles(page(render("list items").replace("</ul>", note))) == TITLES


def test_an_entry_without_title_is_kept_unstructured():
    short = "<li>Quellmalz, T., Oakhurst, M., &amp; Ferrowick, A. 2012, JCM, 44, 101</ul>"
    got = records(page(render("list items").replace("</ul>", short)))
    assert (len(got), got[-1].title) == (len(WORKS) + 1, "")
    assert got[-1].raw.startswith("Quellmalz")


def test_a_bare_link_to_a_document_leaves_the_rest_to_the_paper():
    [record] = records(page('<p><a href="drift.pdf">Measuring longshore drift with tracers</a>'))
    assert record.pdf == "https://example.edu/~oakhurst/drift.pdf"
    assert record.confidence < 0.5
