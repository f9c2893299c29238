"""Habits of research databases, and of lists in law and the humanities."""

import pytest

from tests.pages.layouts import WORKS, page
from tests.pages.reading import families, records, titles

HABITS = {
    "venue tag": "<li><b>[JCM'{yy}]</b> <a href=/w>{title}</a><br>{names}<br>{venue}, {year}",
    "year in the tag only": "<li>[JCM {year}] {names}. {title}. <i>{venue}</i>.",
    "subjects above": "<li><div>Coasts</div><div>{title}</div><div>{names}</div>{venue}, {year}",
    "catalogue line above": (
        "<li><div>{year} | Published | ID: 12345</div><a href=/w>{title}</a><br>{names}"
        "<br>{venue} 4(2): 1–9."
    ),
    "name of the database": (
        "<li><h4>{title}</h4><div>{names}</div><div>{venue}, {year}</div>"
        "<div>Source: Crossref</div>"
    ),
    "a list of names": "<li><a href=/w>{title}</a><ul>{items}</ul>{venue}, {year}",
    "counts": "<div><a href=/w>{title}</a><div>{names}</div>{venue}, {year}<p>Cited by {yy}</div>",
    "type before the title": "<li><span>Article</span> <b>{title}</b>, {names}, {venue}, {year}.",
    "acronym and distinction": "<li>[JCM] <b>{title}</b> (Oral)<br>{names}<br>{venue}, {year}.",
    "size of the file": "<li><a href=/w>{title} (PDF, 1,2 MB)</a><br>{names}<br>{venue}, {year}.",
    "journal above": "<li><p><i>{venue}</i><p><a href=/w>{title}</a><p>{names}<br>{year}",
    "all in cite": (
        "<li><cite>{names}:<br><span class=title>{title}.</span> {venue} 4: 1-9 ({year})</cite>"
    ),
    "year and bars": "<p><b>{year}</b> | {title} | {names} | {venue}",
    "journal behind the names": "<li><b>{title}</b> ({year})<br>{names}, <i>{venue}</i>",
    "to appear": "<li>{names}<br>“{title}”<br><i>To appear in {venue}</i>, {year}",
    "small heading above": "<li><h5>{venue}</h5><h3>{title}</h3><p>{names} · {year}",
    "venue as the first line": (
        "<div><a href=/w>{venue} 4, 12 ({year})</a></div><div><b>{title}</b></div>"
        "<div>{names}</div><br>"
    ),
    "roles": "<li><h3>{title}</h3><p>{roles}<p>{venue}, {year}",
    "dashes": "<li>{title} – {names} – {venue} ({year})",
    "headings only": "<h5>{initials} ({year})</h5><h4>{title}</h4><h5>{venue} 49:1-13.</h5>",
    "year first": "<p>{year} - {names}. {title}. <i>{venue}</i> 4: 1–9.",
    "venue first": "<li><b>{venue} {year}</b>: <a href=/w>{title}</a>, {names}",
    "quotation element": "<li>{names} <q>{title}</q> {venue}, {year}.",
    "citation element": "<li>{names}. <cite>{title}</cite>. {venue}, {year}.",
    "spans as lines": (
        "<li><span class=a>{title}</span><span class=b>{names}</span>"
        "<span class=c>{venue}, {year}</span>"
    ),
    "pictographs": "<p>📄 <b>{title}</b><p>👥 {names}<p>📚 {venue}<p>📅 {year}",
    "labels": (
        "<div><p>Titel: {title}<p>Urheber: {names}<p>Veröffentlicht in: {venue}<p>Jahr: {year}"
        "<p>Art der Publikation: Beitrag in Zeitschrift<p>Sprache: Deutsch</div>"
    ),
}


def listed(habit, works=WORKS):
    entries = (
        habit.format(
            title=work.title,
            venue=work.venue,
            year=work.year,
            yy=work.year % 100,
            names=", ".join(work.people),
            items="".join(f"<li>{person}" for person in work.people),
            roles=", ".join(f"{person} (Autor*in)" for person in work.people),
            initials=", ".join(f"{person.split()[1]} {person[0]}" for person in work.people),
        )
        for work in works
    )
    return page(f"<ul>{''.join(entries)}</ul>")


@pytest.mark.parametrize("habit", HABITS)
def test_every_field_is_read(habit):
    assert [
        (record.title, families(record), record.container, record.year)
        for record in records(listed(HABITS[habit]))
    ] == [(work.title, work.families, work.venue, work.year) for work in WORKS]


def test_a_tag_stands_in_for_the_venue():
    found = records(listed("<li>[JCM'{yy}] <b>{title}</b><br>{names}"))
    assert [(record.container, record.year) for record in found] == [
        ("JCM", work.year) for work in WORKS
    ]


@pytest.mark.parametrize(
    "habit",
    [
        "<li>{title}<br>{names}<br>{venue}, {year}",
        "<li>{title}. {names}. {venue}, {year}.",
        "<li><a href=/w>{title}</a> <a href=/v>[video]</a> <a href=/p>[poster]</a><br>{names}",
    ],
)
@pytest.mark.parametrize(
    "title",
    [
        "Is this the end of the beach? A reply to our critics",
        "Directional Dune Migration",
        "Lessons from the 2013 flood",
    ],
)
def test_a_title_may_read_like_a_sentence_or_a_name(habit, title):
    works = [*WORKS[:3], WORKS[0]._replace(title=title), *WORKS[3:]]
    assert titles(listed(habit, works)) == [work.title for work in works]


GERMAN_TITLES = [
    "Die Haftung des Lotsen in der Krise",
    "§§ 305–310 BGB und der digitale Vertrag",
    "§ 12 SeeG und seine Geschichte",
    "Armut und Fürsorge in Holstein im 19. Jh",
    "Stadt, Land, Fluss: Raumbilder im späten Mittelalter",
    "Grenzen der Vertragsfreiheit",
    "Industrie 4.0 in kleinen Betrieben",
    "Lernen mit Karten in der Grundschule",
]


@pytest.mark.parametrize(
    "habit",
    [
        "<p>{title}, 2. Aufl., Kaiverlag, München {year}, 240 Seiten</p>",
        "<p>{title} (= Erlenfurter Studien 19), Göttingen {year}.</p>",
        "<table><tr><td>{year}<td>{title}. In: Recht im Wandel. Hg. von Sven Koch. Kiel: Kai, 1–9."
        "</table>",
    ],
)
def test_german_titles_without_an_author(habit):
    entries = (habit.format(title=title, year=2020 - n) for n, title in enumerate(GERMAN_TITLES))
    found = titles(page("<h2>Schriften</h2>" + "".join(entries)))
    assert [title.rstrip(".") for title in found] == GERMAN_TITLES


@pytest.mark.parametrize(
    "habit", ["<p><b>{}</b>{}<p><i>Revise and resubmit</i>", "<ul><li>{}{}. Submitted.</ul>"]
)
def test_a_working_paper_needs_no_coauthor(habit):
    entries = (
        habit.format(work.title, " (with Piet Ash and Ines Calloway)" * (n != 3))
        for n, work in enumerate(WORKS)
    )
    html = page("<h2>Working papers</h2>" + "".join(entries))
    assert titles(html) == [work.title for work in WORKS]


def test_a_linked_title_in_capitals_is_no_byline():
    works = [*WORKS, WORKS[0]._replace(title="Graph Networks and Harbour Pilots")]
    found = titles(listed("<li><a href=/w>{title}</a> ({year})", works))
    assert found == [work.title for work in works]


def test_a_mark_behind_the_only_author_is_no_small_print():
    works = [work._replace(people=work.people[:1]) for work in WORKS]
    habit = "<li><b>{title}</b><br>{names} (corresponding author)<br>{venue}, {year}"
    assert [families(record) for record in records(listed(habit, works))] == [
        work.families for work in works
    ]


def test_remarks_behind_the_venue_cast_no_doubt_on_the_work():
    habit = (
        "<li>{initials} ({year}). {title}. {venue}, Arbeitspapier vorbereitet für das Kolloquium, "
        "4. bis 8. Oktober in Erlenfurt, überarbeitete Fassung, Link bei der Hochschule"
    )
    found = records(listed(habit))
    assert [record.title for record in found] == [work.title for work in WORKS]
    assert min(r.field_confidence[name] for r in found for name in ("authors", "year")) > 0.9


def test_years_without_entries_do_not_date_the_entry_above():
    entry = f"<p>{', '.join(WORKS[0].people)}. {WORKS[0].title}. {WORKS[0].venue}, 2021."
    [record] = records(page(entry + "".join(f"<p><b>{year}</b>" for year in (2020, 2019, 2018))))
    assert (record.container, record.year) == (WORKS[0].venue, 2021)


def test_a_degree_before_theses_is_no_initial():
    first, *others = [f"<p>{work.title}, {work.people[0]}, {work.year}</p>" for work in WORKS]
    sections = f"<p><b>Ph.D. Theses</b></p>{''.join(others)}<p><b>M.S. Theses</b></p>{first}"
    found = records(page(sections))
    assert [(r.title, r.type) for r in found] == [(work.title, "thesis") for work in WORKS[1:]]


@pytest.mark.parametrize(("target", "count"), [("post.html", 0), ("paper.pdf", len(WORKS))])
def test_titles_dated_by_the_day_are_posts_unless_they_link_a_document(target, count):
    items = (
        f'<li><a href="/{n}/{target}">{work.title} ({work.year}-02-28)</a>'
        for n, work in enumerate(WORKS)
    )
    html = f"<title>Notizen</title><h2>Neueste Beiträge</h2><ul>{''.join(items)}</ul><a href=a.pdf>"
    assert len(titles(html)) == count
