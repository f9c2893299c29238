"""More pages to learn from: real ones with their markup changed, and invented ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from random import Random

import extractor.pages
from citation_styles.text.decoding import decode_text
from extractor.pages.dom.lines import Line
from extractor.pages.keywords import OTHER_KINDS, STATUSES, TYPES, read_keyword_file
from training.lists.citing import HABITS, PHRASES, Phraser, Style
from training.lists.corpus import Page, Quotation, Work
from training.lists.layouts import Layout, heading_template

_CHANGES = [
    [(r"</?(?:b|strong|i|em|u)\b[^>]*>", "")],
    [(r"<(/?)(?:li|ul|ol|p|table|tbody|tr|td|dl|dt|dd)\b", r"<\1div")],
    [(r"\s(?:class|id)=(\"[^\"]*\"|'[^']*')", "")],
    [(r"<(?:li|p)\b[^>]*>", "<br><br>"), (r"</(?:li|p)>", "")],
    [(r"<(?:li|p)\b[^>]*>", "<br>"), (r"</(?:li|p)>", "")],
    [(r"<h[2-6]\b[^>]*>", "<p><b>"), (r"</h[2-6]>", "</b></p>")],
    [(r"<(/?)li\b", r"<\1p"), (r"</?[uo]l\b[^>]*>", "")],
    [(r"</?a\b[^>]*>", "")],
    [(r"<br\s*/?>", " ")],
    [(r"<br\s*/?>", "<div></div>")],
    [(r"(</(?:a|b|strong)>[.,]?)\s(?=[A-Z(])", r"\1<br>")],
]
_SPAN_TAGS = {
    "italic": ("<i>", "</i>"),
    "bold": ("<b>", "</b>"),
    "link": ("<a href=a.pdf>", "</a>"),
}
_FRAME_END = re.compile(r"</main>|<footer|</body>|$", re.IGNORECASE)
_TITLE = re.compile(r"<title>.*?</title>", re.IGNORECASE | re.DOTALL)


def changed(page: Page, random: Random) -> Page:
    html = decode_text(page.body)
    for change in random.sample(_CHANGES, 2):
        for pattern, replacement in change:
            html = re.sub(pattern, replacement, html, flags=re.IGNORECASE)
    return page._replace(body=html.encode(), origin="changed")


def as_html(line: Line) -> str:
    pieces = [*map(escape, line.text), ""]
    for start, end, kind in line.spans:
        opening, closing = _SPAN_TAGS[kind]
        pieces[start], pieces[end - 1] = opening + pieces[start], pieces[end - 1] + closing
    return "".join(pieces)


def invented_pages(
    pages: Sequence[Page],
    frames: Sequence[Page],
    cited: dict[str, list[Quotation]],
    public: list[tuple[Work, str, str]],
    count: int,
    random: Random,
) -> Iterator[Page]:
    """`pages` lend their works, and `frames` their surroundings. `cited` is by the page's name."""
    keywords: dict[str, list[list[str]]] = defaultdict(list)
    for path in sorted(Path(extractor.pages.__file__).parent.glob("languages/*.toml")):
        for key, phrases in read_keyword_file(path).items():
            keywords[key] += [phrases] * {"en": 12, "de": 6}.get(path.stem, 1)
    works = [w for page in pages for w in page.works[:25] if w.authors and w.container and w.year]
    works += [w for w in works if not (w.title + w.container).isascii()] * 2
    works += [
        known._replace(title=work.title.strip('.,“”" '))
        for known, (work, _, _) in zip(
            works * 2, random.choices(public, k=2 * len(works)), strict=True
        )
    ]
    lists = [cited[page.name] for page in pages if len(cited.get(page.name, ())) > 3]
    lists += [
        cited[page.name]
        for page in pages
        if page.language != "en" and len(cited.get(page.name, ())) > 3
    ]
    for number in range(count):
        writer = _Writer(Phraser(random, works), keywords, lists, public)
        title, content = writer.page()
        html = f"<title>{title}</title><main>{content}</main>"
        if writer.is_announced and random.random() < 0.12:
            frame = _TITLE.sub("", decode_text(random.choice(frames).body))
            html = _FRAME_END.sub(lambda end, html=html: html + end[0], frame, count=1)  # type: ignore[misc]
        body = html.encode()
        yield Page(f"invented/{number}", pages[0].site, "", body, (*writer.works,), (), "invented")


class _Writer:
    """Writes one page, and notes what it cites."""

    def __init__(
        self,
        phraser: Phraser,
        keywords: dict[str, list[list[str]]],
        lists: list[list[Quotation]],
        public: list[tuple[Work, str, str]],
    ) -> None:
        self.works: list[Work] = []
        self.is_announced = False
        self._phraser, self._random = phraser, phraser.random
        self._keywords, self._lists, self._public = keywords, lists, public
        self._owner = phraser.draw("given"), self._random.choice(phraser.works).authors[0]
        self._heading = heading_template(self._random)
        self._style = Style(phraser, self._owner)
        self._layout = Layout(self._random, has_lines=self._style.has_lines)
        self._habit = self._random.choice(HABITS) if self._maybe(0.17) else None
        self._real = self._random.choice(lists) if self._random.random() < 0.2 else None

    def page(self) -> tuple[str, str]:
        """Its title and content."""
        writers = (
            [self._publications] * 5 + [self._home] * 4 + [self._course] * 3 + [self._other] * 2
        )
        return self._random.choice(writers)()

    def _word(self, *keys: str) -> str:
        phrases = self._random.choice(self._keywords[self._random.choice(keys)])
        # The first phrases of a list are the commonest.
        phrase = phrases[int(len(phrases) * self._random.random() ** 2)].strip("*").capitalize()
        form = self._random.choice([*["{}"] * 12, "Selected {}", "{} ({subject})", "{subject} {}"])
        return self._phraser.fill(form.replace("{}", phrase))

    def _maybe(self, chance: float) -> bool:
        return self._random.random() < chance

    def _section(self, heading: str, content: str) -> str:
        text = f"<p>{self._phraser.draw('welcome')}</p>" if self._maybe(0.15) else ""
        before, after = (text, "") if self._maybe(0.5) else ("", text)
        html = f"{heading and self._heading.format(heading)}{before}{content}{after}"
        return f"<div>{html}</div>" if self._maybe(0.3) else html

    def _publications(self) -> tuple[str, str]:
        self.is_announced = True
        name, word = " ".join(self._owner), self._word("publications")
        if self._maybe(0.08):
            word += f", {self._word('talk', 'unrelated', 'patent')}"
        title = self._random.choice([f"{name} - {word}", word, f"{word} | {self._owner[1]} Lab"])
        top = f"<h1>{word}</h1>" if self._maybe(0.7) else ""
        sections = []
        for _ in range(self._random.choice([1, 1, 2, 3])):
            kind = self._word("works", *TYPES, *TYPES, *STATUSES)
            if self._maybe(0.1):
                kind += f" &amp; {self._word('poster', 'talk', 'software', 'works')}"
            subject = self._phraser.draw(
                "misleading_heading" if self._maybe(0.2) else "plain_heading"
            )
            heading = self._random.choice(["", kind, kind, subject])
            sections.append(self._section(heading, self._announced()))
        sections += [self._aside() for _ in range(self._random.choice([0, 1, 1, 2]))]
        return title if self._maybe(0.85) or not top else name, top + "".join(sections)

    def _home(self) -> tuple[str, str]:
        name = self._random.choice(["", "", "Prof. Dr. "]) + " ".join(self._owner)
        sections = [self._aside() for _ in range(self._random.randint(1, 4))]
        if self._maybe(0.6):
            self.is_announced = True
            key = self._random.choice(
                ["publications"] * 4 + ["works", "article", "book", "book", "report"]
            )
            heading = self._word(key)
            own = self._announced() if key == "publications" else self._own(is_shared=True)
        else:
            heading = (
                self._word("references")
                if self._maybe(0.25)
                else self._phraser.draw("plain_heading")
            )
            own = self._own(is_shared=True, least=3)
        if self._maybe(0.85):
            sections.insert(self._random.randint(0, len(sections)), self._section(heading, own))
        else:
            self.works = [work for work in self.works if work.kind != "own"]
        if self._maybe(0.2):
            name = self._phraser.fill("{subject} Group")
        return name, f"<h1>{name}</h1><p>{self._phraser.draw('welcome')}</p>{''.join(sections)}"

    def _course(self) -> tuple[str, str]:
        draw, random = self._phraser.draw, self._random
        is_course = self._maybe(0.5)
        title = f"{self._word('course')}: {draw('subject')}" if is_course else draw("subject")
        headings = [self._word("readings"), self._word("references"), self._word("references"), ""]
        headings += [
            self._word("book", "works"),
            draw("subject"),
            f"Relevant {self._word('works')}",
        ]
        headings += [self._word("publications")] * is_course + ["Related publications"] * is_course
        content = f"<h1>{title}</h1><p>{draw('welcome')}</p>"
        if self._maybe(0.1):
            # A lecturer lists her own works too.
            return title, content + self._section(
                self._word("publications"), self._invented("own", self._size(3))
            )
        headings += ["The method is explained in the following publications"]
        if self._maybe(0.3):
            title += f" - {' '.join(self._owner)}"
        for _ in range(random.choice([1, 1, 2])):
            word = self._word("book", "works", "article") if self._maybe(0.5) else draw("subject")
            below = f"<h4>{word}</h4>"
            content += self._section(
                random.choice(headings), below * self._maybe(0.2) + self._others()
            )
        return title, content + (self._look_alike() if self._maybe(0.4) else "")

    def _other(self) -> tuple[str, str]:
        name = " ".join(self._owner)
        if self._maybe(0.4):
            kind = self._random.choice(["talk", *OTHER_KINDS])
            return f"{name} - {self._word(kind)}", self._invented(kind, self._size())
        if self._maybe(0.25):
            # A piece of news, or a project's page.
            title = escape(self._phraser.work().title)
            names = self._random.choices(
                ["welcome", "sentence", "date"], k=self._random.randint(0, 3)
            )
            return title, f"<h1>{title}</h1>" + "".join(
                f"<p>{self._phraser.draw(n)}" for n in names
            )
        if self._maybe(0.3):
            key, kind = self._random.choice([("thesis", "supervised"), ("book", "others")])
            content = self._invented(kind, self._size(3), is_shared=False)
            return name, f"<h1>{name}</h1>{self._section(self._word(key), content)}"
        content = self._look_alike()
        heading = re.sub("<.*?>", "|", content).strip("|").partition("|")[0]
        return self._random.choice([heading, name, self._word("publications")]), content

    def _aside(self) -> str:
        """A section without own publications."""
        if self._maybe(0.55):
            return self._look_alike()
        if self._maybe(0.2):
            return self._section(self._word("readings", "readings", "references"), self._others())
        kind = self._random.choice(["talk", "talk", *OTHER_KINDS])
        year = self._heading.format(self._phraser.draw("year")) if self._maybe(0.15) else ""
        return self._section(self._word(kind), year + self._invented(kind, self._size()))

    def _size(self, least: int = 1) -> int:
        return max(least, self._random.choice([1, 1, 2, 2, 3, 4, 5, 6, 8, 12] * 5 + [36]))

    def _announced(self) -> str:
        """Below a heading that promises publications, entries may lack much or be anybody's."""
        if self._maybe(0.15):
            return self._quoted(self._references(), "own")
        if self._maybe(0.35):
            self._style = Style(self._phraser, self._owner, is_bare=self._maybe(0.5))
            self._layout = Layout(self._random, has_lines=self._style.has_lines)
        if self._maybe(0.85):
            return self._own(is_shared=self._maybe(0.8))
        template = self._random.choice(
            ["<h3>{}</h3>", "<h4>{}</h4>", "<p><b>{}</b></p>", "<p>{}</p>"]
        )
        name = self._random.choice(["year", "year", "plain_heading"])
        groups = (
            template.format(self._phraser.draw(name)) + self._own(is_shared=True) for _ in "123"
        )
        return "".join(groups)

    def _references(self) -> list[Quotation]:
        title = self._random.choice(["{}", "{}", "<i>{}</i>", "<b>{}</b>", "<a href=a.pdf>{}</a>"])
        forms = [*["{0} {1} {2}"] * 4, "{0}¶{1}¶{2}", "{1}¶{0}¶{2}", "{0} {1}¶{2}", "{1}¶{0} {2}"]
        form = self._random.choice([*forms, "{1} {0} {2}", "{1} {2}¶{0}", "{0}¶{1} {2}"])
        return [
            Quotation(
                work,
                form.format(escape(before), title.format(escape(work.title)), escape(behind)).split(
                    "¶"
                ),
            )
            for work, before, behind in self._random.sample(self._public, self._size())
        ]

    def _own(self, *, is_shared: bool, least: int = 1) -> str:
        if self._habit:
            before, template, after = self._habit
            works = {
                work.title: work
                for work in (self._work(is_shared) for _ in range(self._size(least)))
            }
            cited = [
                self._style.cite_by_habit(w, template) for w in works.values() if self._is_new(w)
            ]
            self.works += [work for work, _ in cited]
            return "".join([before, *(html for _, html in cited), after])
        if self._real:
            size = min(self._size(least), len(self._real))
            return self._quoted(self._random.sample(self._real, size), "own")
        return self._invented("own", self._size(least), is_shared=is_shared)

    def _others(self) -> str:
        if self._maybe(0.4):
            return self._quoted(self._references(), "others")
        if self._maybe(0.4):
            lists = self._random.sample(self._lists, min(self._size(), len(self._lists)))
            return self._quoted([*map(self._random.choice, lists)], "others")
        return self._invented("others", self._size(), is_shared=False)

    def _work(self, names_owner: bool) -> Work:
        work = self._phraser.work()
        authors = list(work.authors[:8])
        if names_owner:
            authors[self._random.randrange(len(authors))] = self._owner[1]
        return work._replace(authors=tuple(authors)) if names_owner else work

    def _is_new(self, work: Work) -> bool:
        return all(work.title != known.title for known in self.works)

    def _quoted(self, cited: list[Quotation], kind: str) -> str:
        fresh = [(work, html) for work, html in cited if self._is_new(work)]
        self.works += [work._replace(kind=kind) for work, _ in fresh]
        items = [lines for _, lines in fresh]
        return Layout(self._random, has_lines=all(len(item) > 1 for item in items)).render(items)

    def _invented(self, kind: str, size: int, *, is_shared: bool = True) -> str:
        random, style, layout = self._random, self._style, self._layout
        if kind in ("others", "supervised") or self._maybe(0.3 * (kind != "own")):
            style = Style(self._phraser, self._owner, names_all=kind in ("others", "supervised"))
            layout = Layout(random, has_lines=style.has_lines)
        items, is_mixed = [], self._maybe(0.15)
        # What stands under "Talks" is a talk, however it is cited.
        is_typical = self._maybe(0.75)
        for number in range(1, size + 1):
            if not self._is_new(known := self._work(is_shared and kind != "supervised")):
                continue
            work, venues = known._replace(kind=kind), None
            if kind in OTHER_KINDS and is_typical:
                work, venues = (
                    work._replace(
                        authors=work.authors[:1] if kind == "supervised" else self._owner[1:]
                    ),
                    PHRASES["venues"][kind],
                )
            elif kind == "own" and self._maybe(0.04):
                work = work._replace(kind=random.choice([*PHRASES["telling_venues"]]))
            if work.kind in PHRASES["telling_venues"] and (kind == "own" or self._maybe(0.15)):
                venues = PHRASES["telling_venues"][work.kind]
            odd = is_mixed and self._maybe(0.3) and Style(self._phraser, self._owner)
            printed, lines = (odd or style).cite(work, number, venues)
            self.works.append(printed if printed.container else printed._replace(kind=kind))
            items.append(lines)
        return layout.render(items, style.column_heads if self._maybe(0.6) else ())

    def _look_alike(self) -> str:
        random = self._random
        group = random.choice(PHRASES["look_alikes"])
        templates = random.sample(group["items"], random.choice([1, 1, 3]))
        items = [self._phraser.fill(random.choice(templates)) for _ in range(self._size())]
        stop = random.choice([", ", ", ", ". ", " – ", "|", "|"])
        stress = random.choice(["{}", "{}", "<b>{}</b>"])
        fields = [item.split("|") for item in items]
        lines = [stop.join([stress.format(first), *rest]).split("|") for first, *rest in fields]
        content = Layout(random, has_lines=stop == "|").render(lines)
        return self._section(random.choice(group["headings"]), content)
