import pytest

from citation_styles import Name
from tests.pages.layouts import OWNER, WORKS, page, render
from tests.pages.reading import families, found, records, titles

ENTRY = "<li>M. Oakhurst and P. Vandermolen. {}. Annals of Hydraulics 4, 1–9."


@pytest.mark.parametrize("heading", ["<h3>{}</h3>", "<p><b>{}</b></p>", "<h2>Publications {}</h2>"])
def test_the_year_comes_from_a_group_heading(heading):
    groups = heading.format(2020) + f"<ul>{ENTRY.format('On the age of dunes')}</ul>"
    groups += heading.format(2017) + f"<ul>{ENTRY.format('On the shape of inlets')}</ul>"
    got = records(page("<h2>Publications</h2>" + groups))
    assert [record.year for record in got] == [2020, 2017]
    assert got[0].to_csl()["custom"]["inferred"] == ["issued"]


@pytest.mark.parametrize("heading", ["Before 2010", "2005–2009", "vor 2010", "2005-09"])
def test_a_span_of_years_gives_no_year(heading):
    [record] = records(page(f"<h3>{heading}</h3><ul>{ENTRY.format('On the age of dunes')}</ul>"))
    assert record.year is None


def test_type_and_status_come_from_headings():
    report, pending = records(
        page(
            "<h2>Working papers</h2><p>M. Oakhurst (2020). What dikes cost the tax payer."
            "<h2>Under review</h2><p>M. Oakhurst (2021). What dunes save the tax payer."
        )
    )
    assert (report.type, pending.status) == ("report", "submitted")


def test_the_owner_joins_the_coauthors_and_is_marked():
    first, *_ = records(page(render("with co-authors")))
    assert families(first) == ["Oakhurst", "Quellmalz", "Ferrowick"]
    assert first.to_csl()["custom"]["inferred"] == ["author"]


def test_entries_without_authors_are_the_owners():
    entries = """<h1>Schriftenverzeichnis</h1><h2>Aufsätze</h2>
    <p>Deichrecht und Dorfgemeinde, in: Zeitschrift für Küstengeschichte 12 (2004), S. 33–58.
    <p>Die Sturmflut als Strafe Gottes. Predigten im Vergleich, in: Hanno Lüttjohann (Hrsg.),
       Meer und Mensch, Kiel 2008, S. 101–120.
    <p>Salz, Torf und Steuern, in: Jahrbuch für Marschenkunde 7 (2011), S. 5–31.
    <p>(zus. mit Gesa Thormählen) Warften im Wandel, in: Küstenblätter 3 (2015), S. 9–14."""
    got = records(page(entries, title="Prof. Dr. Almut Brodersen | Universität Beispielstadt"))
    assert [record.title for record in got] == [
        "Deichrecht und Dorfgemeinde",
        "Die Sturmflut als Strafe Gottes. Predigten im Vergleich",
        "Salz, Torf und Steuern",
        "Warften im Wandel",
    ]
    assert list(map(families, got)) == [["Brodersen"]] * 3 + [["Brodersen", "Thormählen"]]


@pytest.mark.parametrize(
    "title",
    [
        "Publications | Oakhurst Lab",
        "Coastal Research Group",
        "Publikationen - Angewandte Informatik",
        "Publikationen | Uni Erlenfurt-Süd",
    ],
)
def test_a_group_is_no_owner(title):
    first, *_ = records(page("<h2>Papers</h2>" + render("with co-authors"), title=title))
    assert families(first) == ["Quellmalz", "Ferrowick"]


def test_printed_authors_get_no_owner():
    [record] = records(page("<p>Vandermolen, P. (2020). On dunes. Annals of Hydraulics, 4, 1–9."))
    assert (families(record), record.inferred) == (["Vandermolen"], [])


def test_a_highlight_is_one_record_with_its_entry():
    highlight = (
        f'<h2>Highlights</h2><p><b>{WORKS[3].title}</b><br>{OWNER} et al., 2018 <a href="https://'
        'doi.org/10.1234/dunelab">DOI</a>'
    )
    got = records(page(highlight + "<h2>All</h2>" + render("list items")))
    assert [record.title for record in got] == [work.title for work in WORKS]
    assert got[3].doi == "10.1234/dunelab"


def test_two_works_with_one_title_are_two():
    versions = (
        "<ul><li>M. Oakhurst. On the age of dunes. Annals of Hydraulics 4, 1–9, 2020."
        "<li>M. Oakhurst. On the age of dunes. In Proceedings of the Dune Workshop, 2020."
        "<li>M. Oakhurst. On the age of dunes. Technical Report 17, Example University, 2020.</ul>"
    )
    assert titles(page(versions)) == ["On the age of dunes"] * 3


def test_an_edited_volume_is_listed_under_its_editors():
    [record] = records(
        page("<p>Oakhurst, Mirela (Hrsg.): Meer und Mensch. Kiel: Dünenverlag 2008.")
    )
    assert (families(record), [name.family for name in record.editors]) == ([], ["Oakhurst"])


def test_a_title_counts_wherever_it_has_strayed_but_in_a_drawing():
    html = "<body><svg><g><title>Logo</title></g></svg><font><title>Mara Oakhurst</title>"
    assert found(html).title == "Mara Oakhurst"


@pytest.mark.parametrize(
    ("title", "top"),
    [
        ("papers.htm", f"<h1>On-line papers by {OWNER}</h1>"),
        (f"Schriftenverzeichnis - Lehrstuhl Prof. Dr. {OWNER}", ""),
        (f"{OWNER} M.A. - Ur- und Frühgeschichtliche Archäologie", f"<h1>{OWNER}</h1>"),
        ("Altes Testament", f"<h1>Publikationen von Prof. Dr. {OWNER}, LL.M.</h1>"),
    ],
)
def test_the_owner_is_found_among_other_words(title, top):
    first, *_ = records(page(f"{top}<h2>Papers</h2>" + render("with co-authors"), title=title))
    assert first.authors[0] == Name("Oakhurst", "Mirela")


@pytest.mark.parametrize(
    "title",
    [
        *(f"{lead} {OWNER}" for lead in ("Literatur zu", "Publications on", "Travaux sur")),
        *(f"{lead} Prof. Dr. {OWNER}" for lead in ("Festschrift für", "Essays in honour of")),
        *(f"{OWNER} Kolleg", f"{OWNER} Institute", f"Centre {OWNER}"),
    ],
)
def test_a_subject_or_patron_is_no_owner(title):
    content = f"<h1>{title}</h1><h2>Publications</h2>" + render("with co-authors")
    assert not any("Oakhurst" in families(one) for one in records(page(content, title=title)))


def test_a_page_about_its_owner_keeps_her():
    content = f"<h1>About {OWNER}</h1><h2>Publications</h2>" + render("with co-authors")
    assert families(records(page(content, title=f"About {OWNER}"))[0])[0] == "Oakhurst"
