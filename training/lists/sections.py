"""The lists of an invented page, and what only looks like one."""

from html import escape
from typing import Any

from extractor.pages.keywords import OTHER_KINDS
from training.lists.citing import Style
from training.lists.corpus import Quotation, Work
from training.lists.layouts import Layout, heading_template
from training.lists.phrasing import PHRASES, Phraser, read_toml

_HABITS = read_toml("habits")["habits"]


class SectionWriter:
    """Writes the sections of one page, and notes what they cite."""

    def __init__(
        self,
        phraser: Phraser,
        keywords: dict[str, list[list[str]]],
        lists: list[list[Quotation]],
        public: list[tuple[Work, str, str]],
    ) -> None:
        self.works: list[Work] = []
        self._phraser, self._random = phraser, phraser.random
        self._keywords, self._lists, self._public = keywords, lists, public
        self._owner = phraser.draw("given"), self._random.choice(phraser.works).authors[0]
        self._heading = heading_template(self._random)
        self._style = Style(phraser, self._owner)
        self._layout = Layout(self._random, has_lines=self._style.has_lines)
        self._habit = self._random.choice(_HABITS) if self._maybe(0.17) else None
        self._real = self._random.choice(lists) if self._random.random() < 0.2 else None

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
                self._style.cite_by_template(w, template) for w in works.values() if self._is_new(w)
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

    def _work(self, names_owner: bool, most_authors: int = 8) -> Work:
        work = self._phraser.work()
        authors = list(work.authors[:most_authors])
        if names_owner:
            authors[self._random.randrange(len(authors))] = self._owner[1]
        return work._replace(authors=tuple(authors))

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

    def _staged(self, scene: dict[str, Any]) -> str:
        """A list of one of the scenes."""
        random, style = self._random, Style(self._phraser, self._owner)
        templates = random.sample(scene["items"], random.choice([1, 1, 1, 2]))
        items = []
        for _ in range(self._size()):
            work = self._work(scene.get("is_shared", False), scene.get("most_authors", 8))
            work, html = style.cite_by_template(work, random.choice(templates).replace("|", "¶"))
            if self._is_new(work):
                self.works.append(work._replace(kind=scene["kind"]))
                items.append(html.split("¶"))
        return Layout(random, has_lines=all("|" in item for item in templates)).render(items)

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
