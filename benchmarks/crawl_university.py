"""A generated university on several hosts, with its publication lists and its traps.

Of 20,000 pages, most are news, events, courses and administration. Six faculties have 60
institutes, 180 groups and 1,440 people. A third of the 300 lists lie behind a link that has no
keyword in its text or address, and look-alike links that lead to nothing abound. Two faculties
run a CMS whose addresses are only numbers.
"""

import hashlib
import random
from dataclasses import dataclass, field
from html import escape
from io import BytesIO
from itertools import count

from reportlab.pdfgen.canvas import Canvas

from benchmarks.synthetic_records import works
from citation_styles import Record
from citation_styles.text.folding import fold

DOMAIN = "uni.test"
_FACULTIES = ("phil", "nat", "med", "tf", "jura", "wiso")
_NUMBERED_FACULTIES = ("med", "wiso")
_KEYWORD_LABELS = ("Publikationen", "Publications", "Veröffentlichungen", "Schriften", "Papers")
_PLAIN_LABELS = ("Mehr", "Details", "Übersicht", "Weiteres", "Material", "Archiv", "Info", "Liste")
_PERSONAL_LABELS = ("Lehre", "Lebenslauf", "Sprechstunde", "Vorträge", "Projekte")
_GROUP_LABELS = ("Aktuelles", "Lehre", "Stellenangebote", "Ausstattung", "Kooperationen")
# Host, label and share of the pages that remain. The last three have no word that warns.
_BULK = (
    ("www", "Aktuelles", 0.26),
    ("www", "Veranstaltungen", 0.1),
    ("www", "Studium", 0.14),
    ("campus", "Vorlesungsverzeichnis", 0.2),
    ("www", "Universität", 0.1),
    ("ub", "Bibliothek", 0.1),
    ("rz", "Dienste", 0.1),
)
_LISTS_AT = {"institute": 0.08, "group": 0.2, "project": 0.07, "person": 0.62, "other": 0.03}
_ENTRIES_PER_PAGE = 15
_PDF_SHARE = 0.03


@dataclass(eq=False)
class Page:
    host: str
    path: str
    label: str
    parent: "Page | None" = None
    title: str = ""
    children: list["Page"] = field(default_factory=list)
    related: list["Page"] = field(default_factory=list)
    entries: list[Record] = field(default_factory=list)
    traps: list[tuple[str, str]] = field(default_factory=list)


class University:
    """`pages` are by host and path. Without `traps` the site is finite."""

    def __init__(self, size: int = 20_000, seed: int = 0, traps: bool = True) -> None:
        self.pages: dict[tuple[str, str], Page] = {}
        self.pdfs: dict[str, Record] = {}
        self._rng = random.Random(seed)
        self._numbers = count(1)
        self._scale = size / 20_000
        self._works = works(10**6, seed)
        self._texts = list(works(500, seed + 1000))
        self._places: dict[str, list[Page]] = {kind: [] for kind in _LISTS_AT}
        self.home = self._register(Page("www", "/", "Startseite"))
        self._homes = {"www": self.home}
        overview = self._add(self.home, "Fakultäten")
        for name in _FACULTIES:
            self._add_faculty(self._add_host(overview, name, f"Fakultät für {self._topic()}"))
        remaining = size - len(self.pages) - round(420 * self._scale)
        for host, label, share in _BULK:
            root = (
                self._add(self.home, label)
                if host == "www"
                else self._add_host(self.home, host, label)
            )
            self._add_bulk(root, round(share * remaining))
        self._add_lists(round(300 * self._scale))
        self._add_bulk(self._add(self.home, "Service"), size - len(self.pages))
        if traps:
            self._add_traps()

    def links(self, host: str, path: str) -> list[tuple[str, str, str]] | None:
        """Host, path and text of each link on a page, its menu first; None if there is no page."""
        page = self.pages.get((host, path.partition("?PHPSESSID")[0]))
        own = _trap_links(path) if page is None else page.traps
        if own is None or host not in self._homes:
            return None
        linked = [self.home, *self.home.children, *self._homes[host].children]
        ancestor = page
        while ancestor:
            linked += [ancestor, *ancestor.parent.children[:12]] if ancestor.parent else []
            ancestor = ancestor.parent
        linked += [*page.children, *page.related] if page else []
        links = [(each.host, each.path, each.label) for each in dict.fromkeys(linked)]
        return links + [(host, target, text) for target, text in own]

    def body(self, host: str, path: str, port: int) -> bytes | None:
        if path in self.pdfs:
            return _pdf(self.pdfs[path])
        if path == "/sitemap.xml" and host in ("www", *_FACULTIES[:2]):
            return self._sitemap(host, port)
        links = self.links(host, path)
        if links is None:
            return None
        page = self.pages.get((host, path.partition("?PHPSESSID")[0])) or Page(host, path, "Seite")
        anchors = "".join(
            f'<li class="item"><a href="{"" if to == host else address(to, port)}{escape(target)}">'
            f"{escape(text)}</a></li>"
            for to, target, text in links
        )
        if page.entries:
            main = f"<ul>{''.join(map(_entry, page.entries))}</ul>"
        else:
            texts = random.Random(host + page.path).sample(self._texts, 5)
            main = "".join(f"<p>{escape(text.abstract)}</p>" for text in texts)
        title = escape(page.title or page.label)
        return (
            f'<!DOCTYPE html><html lang="de"><head><meta charset="utf-8"><title>{title}</title>'
            f"</head><body><nav><ul>{anchors}</ul></nav><main><h1>{title}</h1>{main}</main></body>"
        ).encode()

    def _sitemap(self, host: str, port: int) -> bytes:
        paths = sorted(path for at, path in self.pages if at == host)
        urls = "".join(f"<url><loc>{address(host, port)}{escape(p)}</loc></url>" for p in paths)
        return (
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'.encode()
        )

    def _register(self, page: Page) -> Page:
        self.pages[page.host, page.path] = page
        if page.parent:
            page.parent.children.append(page)
        return page

    def _add_host(self, parent: Page, host: str, label: str) -> Page:
        self._homes[host] = self._register(Page(host, "/", label, parent))
        return self._homes[host]

    def _add(self, parent: Page, label: str, place: str = "", below: Page | None = None) -> Page:
        number = next(self._numbers)
        path = f"{(below or parent).path}{'-'.join(fold(label).split()[:4])}/"
        if parent.host in _NUMBERED_FACULTIES or "?" in path:
            path = f"/index.php?id={number}"
        elif (parent.host, path) in self.pages:
            path = f"{path[:-1]}-{number}/"
        page = self._register(Page(parent.host, path, label, parent))
        if place:
            self._places[place].append(page)
        return page

    def _topic(self) -> str:
        return self._rng.choice(self._rng.choice(self._texts).title.split()).strip(":").title()

    def _add_faculty(self, faculty: Page) -> None:
        rng = self._rng
        institutes = self._add(faculty, "Einrichtungen")
        for label in ("Aktuelles", "Studium", "Dekanat"):
            self._add_bulk(self._add(faculty, label), round(120 * self._scale))
        for _ in range(max(1, round(10 * self._scale))):
            name = rng.choice(("Institut für ", "Seminar für ", "")) + self._topic()
            institute = self._add(institutes, name, "institute", below=faculty)
            self._add_extras(institute, _GROUP_LABELS, 3)
            for _ in range(3):
                name = rng.choice(("AG ", "Lehrstuhl für ", "")) + self._topic()
                self._add_group(self._add(institute, name, "group"))

    def _add_group(self, group: Page) -> None:
        rng = self._rng
        self._add_extras(group, _GROUP_LABELS, 2)
        projects = self._add(group, "Projekte")
        for _ in range(2):
            self._add(projects, self._topic(), "project")
        team = self._add(group, rng.choice(("Team", "Mitarbeitende", "People", "Wer wir sind")))
        for _ in range(8):
            name = rng.choice(rng.choice(self._texts).authors)
            label = f"{rng.choice(('Prof. Dr. ', 'Dr. ', '', ''))}{name.given} {name.family}"
            self._add_extras(self._add(team, label, "person"), _PERSONAL_LABELS, rng.randint(0, 2))

    def _add_extras(self, page: Page, labels: tuple[str, ...], number: int) -> None:
        for label in self._rng.sample(labels, number):
            self._add(page, label)
        if self._rng.random() < 0.3:
            self._add(page, self._rng.choice(_PLAIN_LABELS))

    def _add_bulk(self, root: Page, size: int) -> None:
        """A tree with some 25 links a page, and links across it."""
        pages = [root]
        for number in range(size):
            text = self._rng.choice(self._texts).title
            label = " ".join(text.split()[: self._rng.choice((1, 2, 3, 9))])
            page = self._add(pages[number // 25], label, "other")
            page.related = self._rng.choices(pages, k=3)
            pages.append(page)

    def _add_lists(self, number: int) -> None:
        rng = self._rng
        owners = [
            owner
            for kind, share in _LISTS_AT.items()
            for owner in rng.sample(self._places[kind], round(share * number))
        ]
        rng.shuffle(owners)
        for index, owner in enumerate(owners):
            page = self._add(owner, rng.choice(_KEYWORD_LABELS if index % 3 else _PLAIN_LABELS))
            for further in count(2):
                page.title = f"Publikationen – {owner.label}"
                page.entries = [self._work() for _ in range(rng.randint(5, _ENTRIES_PER_PAGE))]
                if rng.random() > 0.25:
                    break
                first = page.path.partition("seite=")[0].rstrip("?&")
                path = f"{first}{'&' if '?' in first else '?'}seite={further}"
                page.related = [self._register(Page(page.host, path, str(further)))]
                page = page.related[0]

    def _work(self) -> Record:
        work = next(self._works)
        if self._rng.random() < _PDF_SHARE:
            work.pdf = f"/files/{work.id}.pdf"
            self.pdfs[work.pdf] = work
        return work

    def _add_traps(self) -> None:
        for page in self.pages.values():
            chance, glue = self._rng.random(), "&" if "?" in page.path else "?"
            if page.label == "Veranstaltungen" or page.path == "/":
                page.traps.append(("/kalender/2026-1", "Monatsansicht"))
            if page.label == "Bibliothek":
                page.traps += [("/katalog/?q=neu", "Neuerwerbungen"), ("/bestand/", "Bestand")]
            if chance < 0.002:
                page.traps.append(("/wiki/", "Wiki"))
            if chance > 0.7:
                page.traps.append((f"{page.path}{glue}print=1", "Druckansicht"))
            if page.host == "rz":
                session = hashlib.sha256(page.path.encode()).hexdigest()[:26]
                page.traps.append((f"/?PHPSESSID={session}", "Start"))


def address(host: str, port: int) -> str:
    return f"http://{host}.{DOMAIN}:{port}"


def _trap_links(path: str) -> list[tuple[str, str]] | None:
    if path.endswith("print=1"):
        return []
    if path.startswith("/kalender/") and path.count("-") == 1:
        year, month = map(int, path.removeprefix("/kalender/").split("-"))
        months = [divmod(12 * year + month - 1 + step, 12) for step in (-1, 1)]
        days = [(f"{path}-{day}", str(day)) for day in range(1, 29)]
        return days + [(f"/kalender/{y}-{m + 1}", "Blättern") for y, m in months]
    if path.startswith("/kalender/"):
        return []
    if path.startswith("/katalog/"):
        facets = [f"&{name}={value}" for name in ("ort", "art", "fach") for value in "abc"]
        return [(path + facet, facet[1:]) for facet in facets if facet not in path]
    if path.startswith("/wiki/"):
        return [(f"{path}{name}/", name) for name in ("start", "hinweise")]
    if path.startswith("/bestand/"):
        # Endless, and with nothing in its addresses to say so.
        token = hashlib.sha256(path.encode()).hexdigest()
        return [(f"/bestand/{token[start : start + 12]}", "Exemplar") for start in (0, 12, 24)]
    return None


def _entry(work: Record) -> str:
    names = ", ".join(f"{name.family}, {name.given[0]}." for name in work.authors)
    source = work.container or work.publisher
    details = ", ".join(filter(None, (work.volume, work.pages)))
    link = f' <a href="{work.pdf}">PDF</a>' if work.pdf else ""
    text = escape(f"{names} ({work.year}). {work.title}.")
    return f"<li>{text} <i>{escape(source)}</i>{details and ', '}{details}.{link}</li>"


def _pdf(work: Record) -> bytes:
    file = BytesIO()
    canvas = Canvas(file, invariant=True)
    names = ", ".join(f"{name.given} {name.family}" for name in work.authors)
    lines = [work.abstract[start : start + 90] for start in range(0, len(work.abstract), 90)]
    for row, (size, text) in enumerate([(14, work.title), (11, names), *((9, x) for x in lines)]):
        canvas.setFont("Times-Roman", size)
        canvas.drawString(40, 780 - 20 * row, text)
    canvas.save()
    return file.getvalue()
