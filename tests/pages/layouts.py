"""Invented works, and the ways in which pages set them."""

from html import escape
from typing import NamedTuple


class Work(NamedTuple):
    title: str
    people: tuple[str, ...]
    venue: str
    year: int

    @property
    def families(self):
        return [person.split()[-1] for person in self.people]


OWNER = "Mirela Oakhurst"
WORKS = [
    Work(
        "Tidal sediment transport in braided estuaries",
        (OWNER, "Tobias Quellmalz", "Anjali Ferrowick"),
        "Journal of Coastal Mechanics",
        2021,
    ),
    Work(
        "Learning Sparse Maps from Drifting Buoys",
        ("Piet Vandermolen", OWNER),
        "Proceedings of the Conference on Ocean Sensing",
        2021,
    ),
    Work(
        "Why do salt marshes retreat? Evidence from forty years of surveys",
        (OWNER, "Anjali Ferrowick"),
        "Wetland Research Letters",
        2019,
    ),
    Work(
        "Dunelab: a toolkit for simulating aeolian ripples",
        ("Tobias Quellmalz", "Ines Calloway", OWNER),
        "Earth Surface Computing",
        2018,
    ),
    Work(
        "A note on the stability of tidal inlets",
        (OWNER, "Piet Vandermolen"),
        "Annals of Hydraulics",
        2018,
    ),
    Work(
        "Storm surges and the memory of sandy beaches",
        ("Ines Calloway", OWNER, "Tobias Quellmalz"),
        "Journal of Coastal Mechanics",
        2015,
    ),
]
ABSTRACT = (
    "We show that this effect was larger than earlier studies have assumed, and we explain why it "
    "has been overlooked since 1990. Our results also suggest which tests should be repeated."
)

# Name: (before the list, one entry, after the list).
LAYOUTS = {
    "list items": (
        "<ul>",
        "<li>{inverted} ({year}). {title}. <i>{venue}</i>, {n}(2), {pages}. {pdf}",
        "</ul>",
    ),
    "paragraphs": ("", '<p>{short}, "{title}," {venue}, pp. {pages}, {year}. {pdf}</p>', ""),
    "linked names": (
        "<ol>",
        "<li>{linked}, {title}, <i>{venue}</i> {n} ({year}).<br>MR123456 {pdf}",
        "</ol>",
    ),
    "one break": ("<p>", "{short}: {title}. {venue} {n}, {pages} ({year}) {pdf}<br>", "</p>"),
    "two breaks": ("", "<b>{title}</b><br>{full}<br><i>{venue}</i>, {year} {pdf}<br><br>", ""),
    "breaks alone": ("", '<a href="{href}">{title}</a><br>{full}<br>{venue}, {year}<br>', ""),
    "plain lines": ("", "{full}<br>{title}<br>{venue} ({year}) {pdf}<br><br>", ""),
    "sibling paragraphs": (
        "<div>",
        "<p><b>{title}</b></p><p>{short}</p><p>{venue}, {year}</p><p>{pdf}</p>",
        "</div>",
    ),
    "unstyled siblings": (
        "<div>",
        "<div>{title}</div><div>{full}</div><div>{venue} {year} {pdf}</div><div><br></div>",
        "</div>",
    ),
    "definition list": (
        "<dl>",
        '<dt><a href="{href}">{title}</a><dd>{full}.<dd>In <i>{venue}</i>, {year}.',
        "</dl>",
    ),
    "authors as terms": (
        "<dl>",
        "<dt>{inverted}</dt><dd><b>{title}</b>. {venue}, {year}. {pdf}</dd>",
        "</dl>",
    ),
    "columns": (
        "<table><tr><th>Year<th>Authors<th>Title<th>Journal<th>",
        "<tr><td>{year}<td>{short}<td>{title}<td>{venue}<td>{pdf}",
        "</table>",
    ),
    "title column first": (
        "<table>",
        '<tr><td>{n}<td><a href="{href}">{title}</a><td>{full}<td>{venue}<td>{year}',
        "</table>",
    ),
    "several rows": (
        "<table>",
        "<tr><td>[{n}]<td><b>{title}</b><tr><td><td>{short}<tr><td><td>{venue}, {year} {pdf}",
        "</table>",
    ),
    "labelled rows": (
        "",
        "<table><tr><td>Title<td>{title}<tr><td>Authors<td>{full}<tr><td>Journal<td>{venue}"
        "<tr><td>Year<td>{year}<tr><td><td>{pdf}</table>",
        "",
    ),
    "labelled lines": (
        "",
        "<p>Titel: {title}<br>Autoren: {full}<br>Zeitschrift: {venue}<br>Jahr: {year} {pdf}</p>",
        "",
    ),
    "pictures and blurbs": (
        "<table>",
        '<tr><td><img src="{n}.png"><td><a href="/{n}"><span class="papertitle">{title}</span>'
        "</a><br>{linked}<br><em>{venue}</em>, {year} <b>(Oral Presentation)</b>"
        '<br><a href="/p{n}/">project page</a> / {pdf} / <a href="/v{n}">video</a><p></p>'
        "<p>A simple trick makes the method faster and more accurate.</p>",
        "</table>",
    ),
    "a table each": (
        "",
        '<table><tr><td><img src="{n}.png"><td><p><b>{title}</b><br>{linked}<br>{venue} {year}'
        '<div><a href="/w{n}">webpage</a> | {pdf}<p><i>{abstract}</i></p></div></table>',
        "",
    ),
    "cards with badges": (
        "<ol>",
        '<li><div class="row"><div class="abbr"><abbr class="badge">JCM</abbr></div><div>'
        '<div class="title">{title}</div><div class="author">{full}</div>'
        '<div class="periodical"><em>{venue}</em>, {year}</div>'
        '<div class="links"><a class="abstract btn">Abs</a> {pdf}</div>'
        '<div class="abstract hidden"><p>{abstract}</p></div></div></div></li>',
        "</ol>",
    ),
    "cards without names": (
        '<div class="grid">',
        '<div class="c"><div class="d"><span>Journal article</span></div><h3>{title}</h3>'
        "<p>{full}</p><p>{venue} · {year}</p><p>{abstract}</p><div>{pdf}</div></div>",
        "</div>",
    ),
    "linked cards": (
        "<div>",
        '<a class="c" href="{href}"><div>{year}</div><div><b>{title}</b></div><div>{full}</div>'
        "<div>{venue}</div></a>",
        "</div>",
    ),
    "classed by type": (
        "<ul>",
        '<li class="journal"><b>{title}</b><br>{full}<br>{venue}, {year} {pdf}</li>',
        "</ul>",
    ),
    "spans": (
        "<ul>",
        '<li><span class="authors">{full}</span><span class="title">{title}</span>'
        '<span class="venue">{venue}</span><span class="year">{year}</span> {pdf}</li>',
        "</ul>",
    ),
    "a heading each": ("", "<h3>{title}</h3><p>{full}</p><p>{venue}, {year}. {pdf}</p>", ""),
    "three headings each": ("", "<h3>{title}</h3><h4>{full}</h4><h5>{venue}, {year}</h5>{pdf}", ""),
    "heading and abstract": (
        "",
        '<h4><a href="{href}">{title}</a></h4><p>{short}, <i>{venue}</i> ({year})</p>'
        "<h5>Abstract</h5><p>{abstract}</p>",
        "",
    ),
    "folded": (
        "",
        "<details><summary>{title}</summary><p>{full}. {venue}, {year}.</p><p>{abstract}</p>"
        "{pdf}</details>",
        "",
    ),
    "nested lists": (
        "<ul>",
        "<li><b>{title}</b><ul><li>{full}<li>{venue}, {year}<li>{pdf}</ul></li>",
        "</ul>",
    ),
    "list beside title": (
        "",
        "<p><b>{title}</b></p><ul><li>{full}<li>{venue}, {year} {pdf}</ul>",
        "",
    ),
    "research portal": (
        "<ul>",
        '<li><div><h3 class="title"><a href="/w{n}"><span>{title}</span></a></h3>{inverted}, '
        '<span class="date">3 Mar {year}</span>, In: <span class="journal">{venue}.</span> {n}, '
        'p. {pages} 9 p.<p class="type">Research output: Contribution to journal › Article › '
        "peer-review</p></div><div>Open Access</div>{pdf}</li>",
        "</ul>",
    ),
    "word processor": (
        "",
        "<p class=MsoListParagraph><![if !supportLists]><span>{n}.<span>&nbsp;&nbsp; </span></span>"
        "<![endif]><span lang=EN-US>{inverted} </span><span>({year}). {title}. </span>"
        "<span style='font-style:italic'>{venue}</span><span>, {pages}. {pdf}<o:p></o:p></span></p>"
        "<p class=MsoNormal><o:p>&nbsp;</o:p></p>",
        "",
    ),
    "unclosed fonts": (
        "",
        "<font size=2>{short}. <i>{title}</i>. {venue}, {year}. {pdf}<br><br>",
        "",
    ),
    "preformatted": (
        "<pre>",
        "[{n}] {short},\n    {title},\n    {venue}, {year}. {pdf}\n\n",
        "</pre>",
    ),
    "title first": (
        "<ol>",
        '<li><a href="{href}">{title}</a>, {full}, {venue}, {year}.</li>',
        "</ol>",
    ),
    "title first, by": ("<ul>", "<li>“{title}” by {full}. <i>{venue}</i>, {year}. {pdf}", "</ul>"),
    "year first": ("", "<p>{year} – {short}. {title}. <i>{venue}</i> {n}: {pages}. {pdf}</p>", ""),
    "with co-authors": (
        "<ul>",
        '<li>"<a href="{href}">{title}</a>" (with {others}), <i>{venue}</i>, {year}.',
        "</ul>",
    ),
    "co-authors below": (
        "",
        '<p><a href="{href}">{title}</a></p><p>joint with {others}</p><p><b>{venue}</b>, {year}</p>'
        "<p>{abstract}</p>",
        "",
    ),
    "co-authors last": ("", "<p>{year}. “{title}.” {venue} {n}: {pages}. With {others}. {pdf}", ""),
}


def listed(names, last=" and "):
    return last.join(filter(None, (", ".join(names[:-1]), names[-1]))) if names else ""


def render(layout, works=WORKS, owner=OWNER):
    """The list alone. Entry n links the file n.pdf."""
    before, entry, after = LAYOUTS[layout]
    entries = []
    for n, work in enumerate(works, 1):
        pairs = [
            (person[0], family) for person, family in zip(work.people, work.families, strict=True)
        ]
        href = f"files/{n}.pdf"
        entries.append(
            entry.format(
                n=n,
                title=escape(work.title),
                venue=escape(work.venue),
                year=work.year,
                pages=f"{n}1–{n}9",
                full=listed(work.people),
                others=listed([person for person in work.people if person != owner]),
                short=listed([f"{initial}. {family}" for initial, family in pairs]),
                inverted=listed([f"{family}, {initial}." for initial, family in pairs], ", &amp; "),
                linked=", ".join(
                    f"<b>{person}</b>" if person == owner else f'<a href="/~{place}">{person}</a>'
                    for place, person in enumerate(work.people)
                ),
                href=href,
                pdf=f'[<a href="{href}">PDF</a>]',
                abstract=ABSTRACT,
            )
        )
    return before + "\n".join(entries) + after


def page(content, title=f"{OWNER} - Publications", head=""):
    """A whole page around `content`, with a menu and a footer."""
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/teaching">Teaching</a></nav>'
        f"<main>{content}</main><footer>&copy; 2024 Example University</footer></body></html>"
    )
