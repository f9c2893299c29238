"""The six publication pages, each kept by someone with habits of their own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

from tests.support.university import styles
from tests.support.university.works import BY_KEY, DOUBTFUL_PAIR, PEOPLE, WORKS, Work

# Its title was forgotten.
UNSTRUCTURED_ENTRY = "BÄUMLING, Friederike; ROTHENKAMP, Matthias, 2019, 42. Jg., Nr. 1, S. 14-31."
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ö": "Oe", "ß": "ss"})
_TYPOS = {"bibliographic": "bibliografic", "Forecasting": "Forcasting"}


@dataclass(frozen=True)
class PublicationPage:
    path: str
    language: str
    title: str
    works: list[Work]
    layout: Callable[[list[Work]], str]


def _newest_first(works):
    return sorted(works, key=lambda work: -work.year)


def _of_institute(institute):
    return _newest_first(
        work
        for work in WORKS
        if work.authors[0].institute == institute and work != DOUBTFUL_PAIR[1]
    )


def _of_person(key):
    return _newest_first(work for work in WORKS if PEOPLE[key] in work.authors)


def _pdf_link(work, label="[PDF]"):
    return f' <a href="{work.pdf_path}">{label}</a>' if work.pdf_path else ""


def _htwg_by_year(works):
    return "\n".join(
        f"<h2>{year}</h2>\n<ul>\n"
        + "".join(f"<li>{styles.htwg(work)}{_pdf_link(work)}</li>\n" for work in group)
        + "</ul>"
        for year, group in groupby(works, lambda work: work.year)
    )


def _apa_paragraphs(works):
    def doi(work):
        return f" https://doi.org/{work.doi}" if work.doi else ""

    return "\n".join(f"<p>{styles.apa(work)}{doi(work)}{_pdf_link(work)}</p>" for work in works)


def _iso690_run(works):
    lines = [styles.iso690(work) + _pdf_link(work, "Volltext") for work in works]
    return "<div>\n" + "<br><br>\n".join([*lines, UNSTRUCTURED_ENTRY]) + "\n</div>"


def _mla_numbered(works):
    items = "".join(f"<li>{styles.mla(work)}{_pdf_link(work, 'pdf')}</li>\n" for work in works)
    return (
        "<p>I study floods in small catchments and how to warn of them in time.</p>\n"
        f"<h2>Selected publications</h2>\n<ol>\n{items}</ol>"
    )


def _title_first(works):
    owner = PEOPLE["muellerschoen"]
    items = "".join(f"<li>{styles.title_first(w, owner)}{_pdf_link(w)}</li>\n" for w in works)
    return (
        "<p>Lehrstuhl für Digitale Bibliotheken. Sprechstunde: dienstags, 14 bis 15 Uhr.</p>\n"
        f"<h2>Veröffentlichungen</h2>\n<ul>\n{items}</ul>"
    )


def _retyped(work):
    title = work.title
    for right, wrong in _TYPOS.items():
        title = title.replace(right, wrong)
    authors = [replace(p, family=p.family.translate(_WITHOUT_UMLAUTS)) for p in work.authors]
    return replace(work, title=title, authors=authors)


def _table(works):
    def row(work):
        names = ", ".join(f"{person.given[0]}. {person.family}" for person in work.authors)
        cells = (names, work.title, work.container, work.year)
        return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n"

    return (
        "<table>\n<tr><th>Autoren</th><th>Titel</th><th>Erschienen in</th><th>Jahr</th></tr>\n"
        + "".join(row(_retyped(work)) for work in works)
        + "</table>"
    )


_REPORTED = ("forecast", "fraktur", "dedupe", "drucker", "auen", "zweit", "grundwasser-bericht")

PUBLICATION_PAGES = [
    PublicationPage(
        "/informatik/publikationen.html",
        "de",
        "Publikationen des Instituts für Informatik",
        _of_institute("informatik"),
        _htwg_by_year,
    ),
    PublicationPage(
        "/hydrologie/publications.html",
        "en",
        "Publications of the Institute of Hydrology",
        _of_institute("hydrologie"),
        _apa_paragraphs,
    ),
    PublicationPage(
        "/geschichte/schriften.html",
        "de",
        "Veröffentlichungen des Historischen Seminars",
        _of_institute("geschichte"),
        _iso690_run,
    ),
    PublicationPage(
        "/personen/okonta.html", "en", "Prof. Dr. Amara Okonta", _of_person("okonta"), _mla_numbered
    ),
    PublicationPage(
        "/personen/muellerschoen.html",
        "de",
        "Prof. Dr. Jördis Müllerschön",
        _of_person("muellerschoen"),
        _title_first,
    ),
    PublicationPage(
        "/forschung/bericht.html",
        "de",
        "Forschungsbericht: ausgewählte Publikationen",
        [BY_KEY[key] for key in _REPORTED],
        _table,
    ),
]
