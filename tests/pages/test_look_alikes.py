import pytest

from tests.pages.layouts import OWNER, WORKS, page, render
from tests.pages.reading import found, records, titles

OTHERS = """<ul>
<li>Achterberg, R. (1998). Waves and their measurement. Annals of Hydraulics, 12(3), 1–20.
<li>Bellweather, S., &amp; Cordray, T. (2004). Beach profiles revisited. Shore Letters, 7, 33–41.
<li>Dunmore, U. (2011). An introduction to coastal geology. Harbourton: Quay Press.
<li>Eskildsen, V. (2015). Sand budgets of the world. Journal of Coastal Mechanics, 3(1), 5–9.
</ul>"""
TALKS = """<ul><li>M. Oakhurst. What dunes remember. Coastal Days, Harbourton, 3 May 2019.
<li>M. Oakhurst. Salt marshes in retreat. Wetland Colloquium, Quayside, 9 June 2020.</ul>"""


@pytest.mark.parametrize(
    ("title", "content"),
    [
        ("GEO 301", "<h1>Coastal Processes</h1><h2>Reading list</h2>" + OTHERS),
        ("Seminar: Küsten", "<h2>Bücher</h2>" + OTHERS),
        ("Küsten", "<h2>Literatur</h2>" + OTHERS),
        ("Why sand moves", "<p>We have all seen it.</p><h2>References</h2>" + OTHERS),
        ("Library guide", "<h1>How to cite</h1><h2>Journal articles</h2>" + OTHERS),
        ("Week 3", OTHERS),
        ("Coastal links", "<h2>Books</h2>" + OTHERS),
        (
            "Sand moves faster than thought",
            "<h3>Original publication</h3>" + render("list items", WORKS[:1]),
        ),
        (
            OWNER,
            "".join(
                f'<article><h2><a href="/{work.year}">{work.title}</a></h2><p>{OWNER}, Piet Ash'
                f"<p>March 3, {work.year}</article>"
                for work in WORKS
            ),
        ),
        ("Notes", OTHERS),
        (f"{OWNER} - Talks", TALKS),
        (
            "Publications",
            '<ul><li><a href="/a">Institute of Coastal and Marine Research</a>'
            '<li><a href="/b">Department of Civil Engineering</a><li><a href="/c">2020</a></ul>',
        ),
        (
            "News",
            "<h2>New paper out</h2><p>3 May 2021</p><p>We are glad that our paper on dunes has "
            "been published in the Journal of Coastal Mechanics. Congratulations to Piet!</p>" * 3,
        ),
        (
            OWNER,
            "<h2>Grants</h2><ul>"
            + "".join(
                f"<li>M. Oakhurst, P. Vandermolen. {work.title}. Science Fund, {work.year}–2024."
                for work in WORKS
            ),
        ),
    ],
)
def test_what_only_looks_like_a_list_gives_nothing(title, content):
    assert records(page(content, title=title)) == []


def test_a_menu_is_no_list():
    menu = "".join(f'<li><a href="/{work.year}.pdf">{work.title}</a>' for work in WORKS)
    assert records(page(f"<nav><ul>{menu}</ul></nav><h1>Publications</h1>")) == []


def test_a_reading_list_below_the_publications_is_left():
    content = f"<h2>Publications</h2>{render('list items')}<h2>Further reading</h2>{OTHERS}"
    assert len(records(page(content))) == len(WORKS)


@pytest.mark.parametrize("subject", ["Software testing", "Education", "Teaching"])
def test_a_subject_heading_does_not_end_the_publications(subject):
    content = f"<h1>Publications</h1><h2>{subject}</h2>{render('list items')}"
    assert len(records(page(content))) == len(WORKS)


@pytest.mark.parametrize(
    ("heading", "kind", "csl_type"),
    [
        ("Invited talks", "talk", "speech"),
        ("Vorträge", "talk", "speech"),
        ("Posters", "poster", "speech"),
        ("Patents", "patent", "patent"),
        ("Software", "software", "software"),
        ("Betreute Abschlussarbeiten", "supervised", "thesis"),
    ],
)
def test_other_kinds_are_left_out_unless_asked_for(heading, kind, csl_type):
    html = page(f"<h2>Articles</h2>{render('list items')}<h2>{heading}</h2><h2>2020</h2>{TALKS}")
    assert len(records(html)) == len(WORKS)
    extra = records(html, keep=frozenset({kind}))[len(WORKS) :]
    assert [(record.type, record.custom["kind"]) for record in extra] == [(csl_type, kind)] * 2


@pytest.mark.parametrize(
    ("remark", "kind"),
    [
        ("Invited talk at the Coastal Days, 2019.", "talk"),
        ("Poster presented at the Coastal Days, 2019.", "poster"),
        ("US Patent 1,234,567, 2019.", "patent"),
    ],
)
def test_an_entry_may_name_its_kind(remark, kind):
    html = page(render("list items").replace("</ul>", f"<li>Oakhurst, M. A dune gauge. {remark}"))
    assert titles(html) == [work.title for work in WORKS]
    assert found(html, keep=frozenset({kind})).hits[-1].kind == kind
