"""The whole website: publication pages, the pages around them, look-alikes and PDFs."""

from functools import cache
from pathlib import Path
from string import Template

from tests.support.university.lists import PUBLICATION_PAGES
from tests.support.university.papers import render_pdf
from tests.support.university.works import INSTITUTES, NAME, PEOPLE, WORKS

_FRAME = Template(Path(__file__).with_name("page.html").read_text("utf-8"))

_HOME = """<p>Drei Institute forschen und lehren am Ufer der Erle: über digitale Bibliotheken, über
Flüsse und über die Geschichte der Stadt.</p>
<ul>
<li><a href="/forschung/bericht.html">Forschungsbericht</a></li>
<li><a href="/lehre/seminar.html">Seminar im Sommersemester</a></li>
</ul>"""

_NEWS = """<ul>
<li>12.02.2025: Amara Okonta erhält den Lehrpreis der Universität. Wir gratulieren!</li>
<li>20.11.2024: Tag der offenen Tür im Wasserlabor, mit Haruki Tanemura und Sören Lindvall.</li>
<li>07.10.2024: Defne Özdal und Henning Krögel begrüßen die Erstsemester im Hörsaal 2.</li>
<li>15.07.2024: Die Bibliothek bleibt wegen Bauarbeiten bis Ende August geschlossen.</li>
</ul>"""

# Well-formed references, but to other people's books: a harvest must leave them out.
_SEMINAR = """<p>Sommersemester 2025, mittwochs 10 bis 12 Uhr, Raum 114. 5 ECTS.
Leistungsnachweis: Referat und Hausarbeit. Anmeldung in der ersten Sitzung.</p>
<h2>Empfohlene Literatur zur Vorbereitung</h2>
<ul>
<li>Achterfeld, G. (2009). Die Stadt am Fluss. Nordhafen: Speicherverlag.</li>
<li>Pellworth, I., &amp; Quandel, R. (2014). Reading urban archives. Eastmere: Quayside Press.</li>
<li>Zirngast, U. (2011). Quellenkunde für Anfänger. Nordhafen: Speicherverlag.</li>
</ul>"""


def _html(title, content, language="de"):
    return _FRAME.substitute(
        title=title, content=content, language=language, university=NAME[language]
    ).encode()


def _staff(people):
    homepages = {page.path for page in PUBLICATION_PAGES}

    def item(person):
        path = f"/personen/{person.key}.html"
        name = f"{person.family}, {person.given}"
        label = f'<a href="{path}">{name}</a>' if path in homepages else name
        return f"<li>{label}, {INSTITUTES[person.institute]['de']}, {person.email}</li>\n"

    return f"<ul>\n{''.join(map(item, people))}</ul>"


def _institute(key):
    page = next(page for page in PUBLICATION_PAGES if page.path.startswith(f"/{key}/"))
    staff = _staff(person for person in PEOPLE.values() if person.institute == key)
    content = f'<p><a href="{page.path}">{page.title}</a></p>\n<h2>Team</h2>\n{staff}'
    return _html(INSTITUTES[key]["de"], content)


@cache
def _site():
    return {
        "/robots.txt": b"User-agent: *\nDisallow: /intern/\n",
        "/": _html("Willkommen", _HOME),
        "/aktuelles.html": _html("Aktuelles", _NEWS),
        "/lehre/seminar.html": _html("Proseminar: Stadt und Fluss", _SEMINAR),
        "/personen/": _html("Personen", _staff(PEOPLE.values())),
        **{f"/{key}/": _institute(key) for key in INSTITUTES},
        **{
            page.path: _html(page.title, page.layout(page.works), page.language)
            for page in PUBLICATION_PAGES
        },
        **{work.pdf_path: render_pdf(work) for work in WORKS if work.pdf_path},
    }


def site():
    """Path to body, for `Server`. Each call gives a dict of its own, free to change."""
    return dict(_site())
