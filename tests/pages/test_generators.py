"""Lists as content management systems, repositories and law chairs set them."""

import pytest

from extractor.pages.dom.lines import Box, Line
from extractor.pages.dom.run_ons import split_run_on
from tests.pages.layouts import OWNER, WORKS, page
from tests.pages.reading import families, records, titles

WORKS = [*WORKS[:4], WORKS[4]._replace(people=(OWNER,))]
TITLES = [work.title for work in WORKS]
ENTRIES = {
    "authors in a smaller heading": "<h4>{names}</h4><h3>{title}</h3><p>{venue} 12 (3), {year}</p>",
    "authors and year in a heading": "<h3>{names} ({year})</h3><p><b>{title}</b><p>{venue} 12, 1-9",
    "one paragraph": "{apa} ({year}). {title}. <i>{venue}</i>, 12(3), 11–29. ",
    "one numbered paragraph": "[{n}] {names}: {title}. {venue} 12 ({year}), 11–29. ",
    "a span for each": "<span class=csl-entry>{apa} ({year}). {title}. {venue}</span>",
    "type above the entry": (
        "<div class=item><div>Zeitschriftenartikel</div>"
        "<div>{apa}: {title}. {venue} <b>12</b> (3), S. 11-29 ({year})</div></div>"
    ),
    "prize below the venue": (
        "<li><div class=title>{title}</div><div class=author>{names}</div>"
        "<div class=periodical>{venue}, {year}</div><div class=periodical>Best Paper Award</div>"
    ),
    "more authors on a click": (
        "<li><div class=title>{title}</div><div class=author>{names}, and "
        "<span class=more-authors>3 more authors</span></div><div>{venue}, {year}</div>"
    ),
    "authors unfold": "<details><summary>{title} ({year})</summary><p>{apa}<p>{venue}</details>",
    "year and month": "<div><h4>{title}</h4><p>{venue}<p>{year}-03<p>Contributors: {apa}</div>",
    "bars between fields": "<li>{title} | {names} | {venue} | {year}",
    "as in a catalogue": "<li>{title} / {apa} - In: {venue}. - 12 ({year}), 3, S. 11-29",
    "degrees": "<li><b>{title}</b><br>Prof. Dr.-Ing. {names} M.Sc.<br>{venue}, {year}",
    "raised letters": "<li>{title}<br>{names}<sup>a,b</sup><br>{venue}, {year}",
    "by behind the title": "<li><a href=/{n}>{title}</a> by {names}, {venue} ({year})",
    "by at the end": "<li><a href=/{n}>{title}</a>, ({year}), {venue}, pp. 1-9, by {names}.",
}


def listing(entry):
    def inverted(person):
        return f"{person.split()[-1]}, {person[0]}."

    return "".join(
        entry.format(
            n=n,
            names=", ".join(work.people),
            apa=", ".join(map(inverted, work.people)),
            surnames="/".join(work.families),
            **work._asdict(),
        )
        for n, work in enumerate(WORKS, 1)
    )


def summary(html):
    got = records(page("<h1>Publications</h1>" + html))
    return [(record.title, families(record), record.year) for record in got]


def chair(body):
    return records(page(f"<h1>Schriftenverzeichnis</h1>{body}", title=f"Prof. Dr. {OWNER}"))


@pytest.mark.parametrize("name", ENTRIES)
def test_each_work_keeps_its_title_authors_and_year(name):
    assert summary(listing(ENTRIES[name])) == [(w.title, w.families, w.year) for w in WORKS]


def test_a_prize_is_neither_venue_nor_entry():
    got = records(page("<h1>Publications</h1>" + listing(ENTRIES["prize below the venue"])))
    assert got[0].container == WORKS[0].venue
    entry = "<p><a href={n}.pdf>{title}</a><br>{venue}, {year}<br>Winner of the 2022 Heron Prize"
    assert titles(page("<h1>Publications</h1>" + listing(entry))) == TITLES


def test_a_remark_set_like_a_venue_is_none():
    entry = ENTRIES["prize below the venue"].replace("Best Paper Award", "oral in the main track")
    got = records(page("<h1>Publications</h1>" + listing(entry)))
    assert got[0].container == WORKS[0].venue


def test_a_column_of_badges_is_no_part_of_the_venue():
    badges = "".join(f"<abbr class=badge><div>{text}</div></abbr>" for text in ("Sand", "Tides"))
    entry = ENTRIES["prize below the venue"].replace("<li>", f"<li><div class=abbr>{badges}</div>")
    got = records(page("<h1>Publications</h1>" + listing(entry)))
    assert [record.container for record in got] == [work.venue for work in WORKS]


def test_the_heads_of_columns_name_the_fields():
    rows = listing("<tr><td>{title}<td>{surnames}<td>{venue}<td>{year}")
    table = f"<table><tr><th>Titel<th>Autor(en)<th>Erschienen in<th>Jahr{rows}</table>"
    assert summary(table) == [(work.title, work.families, work.year) for work in WORKS]


def test_a_bold_title_needs_no_stop_before_it():
    entry = "<li>Anton Birchall, Ines Calloway, Piet Vandermolen <b>{title},</b> {venue}, {year}"
    names = ["Birchall", "Calloway", "Vandermolen"]
    assert summary(listing(entry)) == [(work.title, names, work.year) for work in WORKS]


def test_links_stay_with_their_entry_in_one_paragraph():
    entry = "{apa} ({year}). <a href=/{n}.pdf>{title}</a>. {venue}, 12(3), 11–29. "
    got = records(page("<h1>Publications</h1>" + listing(entry)))
    assert [record.pdf for record in got] == [f"https://example.edu/{n}.pdf" for n in range(1, 6)]


def test_one_long_reference_is_not_cut():
    text = (
        "Oakhurst, M. (2019). Dunes and their keepers between 1850 and 1914. Birchall, T. (ed.), "
        "A history of sand in the northern countries. Calloway, I. (series ed.), Kiel, 2019."
    )
    assert len(split_run_on(Line(text, Box("p")))) == 1


@pytest.mark.parametrize(
    "frame",
    [
        "<ul><li><a href=#a>Vita</a><li><a href=#b>Publikationen</a><li><a href=#c>Vorträge</a>"
        "</ul><div id=a><h3>Vita</h3><p>Promotion</div><div id=b>{}</div><div id=c>{}</div>",
        "<nav><button role=tab aria-controls=b>Publikationen</button><button role=tab "
        "aria-controls=c>Vorträge</button></nav><div id=b>{}</div><div id=c>{}</div>",
        "<p><a href=#b>Publikationen</a><div id=b>{}</div><p><a href=#c>Vorträge</a><div id=c>{}",
        "<button>Publikationen</button><div>{}</div><button>Vorträge</button><div>{}</div>",
    ],
)
def test_tabs_and_accordions_head_their_panels(frame):
    works = listing("<p>{apa} ({year}). {title}. {venue}, 12(3), 11–29.")
    talk = "<p>Oakhurst, M. (2019). What dunes remember about storms. Coastal Days, Kiel."
    assert titles(page(f"<h1>Staff</h1>{frame.format(works, talk)}", title="Staff")) == TITLES


def test_an_announced_list_needs_no_years():
    assert titles(page("<h1>Publications</h1>" + listing("<p>{title}<br>{apa}"))) == TITLES


def test_a_german_seminar_is_a_department():
    works = listing("<p>{apa} ({year}). {title}. {venue}, 12(3), 11–29.")
    assert titles(page(f"<h2>Aufsätze</h2>{works}", title="Historisches Seminar")) == TITLES


def test_a_law_chair():
    got = chair(
        "<p><b>I. Kommentierungen</b><ul>"
        "<li>Deichrecht 12-15, in: Talberg (Hrsg.), Kommentar zum Deichrecht, 2. Aufl. 2019"
        "<li>Kommentierung der Art. 2-5, in: Talberg (Hrsg.), Wassergesetz, Kiel 2016, S. 20-88"
        "</ul><p><b>II. Aufsätze</b><ul><li>Eigentum, Besitz und Strandgut, JZ 2018, 455-462"
        "<li>Grenzen der Staatshaftung bei Sturmfluten, AcP 215 (2015), 33–71"
        "</ul><p><b>V. Vorträge</b><ul><li>Deiche im Recht, Universität Kiel, 12. Mai 2019</ul>"
    )
    assert [(record.title, families(record)) for record in got] == [
        ("Deichrecht 12-15", ["Oakhurst"]),
        ("Kommentierung der Art. 2-5", ["Oakhurst"]),
        ("Eigentum, Besitz und Strandgut", ["Oakhurst"]),
        ("Grenzen der Staatshaftung bei Sturmfluten", ["Oakhurst"]),
    ]


def test_volumes_edited_with_others_stay_apart():
    got = chair(
        "<p>(Hg. mit Henrike Wollenhaupt), Salz und Macht im Ostseeraum, Göttingen 2018."
        "<p>zus. mit U. Talberg (Hrsg.): Häfen der Hanse, Köln/Weimar/Wien 2015."
    )
    assert [record.year for record in got] == [2018, 2015]


def test_a_journal_is_no_author_in_a_list_without_names():
    got = chair(listing("<li><i>{title}.</i> J. Dunes 68{n}, 503–543, ({year})."))
    assert [families(record) for record in got] == [["Oakhurst"]] * len(WORKS)


def test_the_parsers_stand_in_is_no_editor():
    entry = "<li>(Mitautor) Landesamt für Küsten, Deiche und Häfen (Hrsg.), {title}, Kiel, {year}."
    got = chair(listing(entry))
    assert got
    assert not any("Hendersmith" in repr(record) for record in got)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        (
            "Publikationsfonds",
            "<ul><li>Antrag auf Kostenübernahme stellen<li>Bedingungen für das Jahr 2021</ul>",
        ),
        (
            "Publication Ethics",
            "<h2>References</h2><p>Ash, P. (2010). On fraud. Ethics, 3(2), 1-9.",
        ),
        (
            "Ablauf einer Veröffentlichung",
            "<p>ABC und XYZ Tools, freie Werkzeuge für alle www.a.example",
        ),
        ("Publications", "<p>No publications found for 2021.</p>"),
        (
            "Publikationen",
            "<ul><li><a href=/a>Publikationen der Arbeitsgruppe 2019</a>"
            "<li><a href=/b>Dissertationen und Habilitationen seit 2005</a>"
            "<li><a href=/c>Schriftenreihe des Instituts für Küstenrecht</a>"
            "<li><a href=/d>Vollständiges Schriftenverzeichnis (Stand: März 2021)</a></ul>",
        ),
        (
            "Aktuelles",
            "<article><h2><a href=/1>Neue Publikation zur Küstenforschung</a></h2><p>10.03.2021"
            "</article><article><h2><a href=/2>Preis für junge Forscherin</a></h2><p>12.03.2021",
        ),
        ("Publications", "<p>M. Oakhurst<br>Chair of Coastal Dynamics<br>University, 24000 Kiel"),
    ],
)
def test_pages_that_only_speak_of_publications_give_nothing(title, body):
    assert titles(page(f"<h1>{title}</h1>{body}", title=title)) == []
