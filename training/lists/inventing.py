"""Invented pages to learn from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from random import Random

import extractor.pages
from citation_styles.text.decoding import decode_text
from extractor.pages.keywords import OTHER_KINDS, STATUSES, TYPES, read_keyword_file
from training.lists.corpus import Page, Quotation, Work
from training.lists.phrasing import Phraser, read_toml
from training.lists.sections import SectionWriter

_SCENES = read_toml("scenes")["scenes"]
_FRAME_END = re.compile(r"</main>|<footer|</body>|$", re.IGNORECASE)
_TITLE = re.compile(r"<title>.*?</title>", re.IGNORECASE | re.DOTALL)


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
    works = [w for page in pages for w in page.own_works[:25]]
    works = [w for w in works if w.authors and w.container and w.year]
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
        writer = _PageWriter(Phraser(random, works), keywords, lists, public)
        title, content = writer.page()
        html = f"<title>{title}</title><main>{content}</main>"
        if writer.is_announced and random.random() < 0.12:
            frame = _TITLE.sub("", decode_text(random.choice(frames).body))
            html = _FRAME_END.sub(lambda end, html=html: html + end[0], frame, count=1)  # type: ignore[misc]
        body = html.encode()
        yield Page(f"invented/{number}", pages[0].site, "", body, (*writer.works,), (), "invented")


class _PageWriter(SectionWriter):
    is_announced = False

    def page(self) -> tuple[str, str]:
        """Its title and content."""
        writers = (self._publications, self._home, self._course, self._other, self._scene)
        return self._random.choices(writers, (5, 4, 3, 2.5, 5.5))[0]()

    def _scene(self) -> tuple[str, str]:
        random = self._random
        [scene] = random.choices(_SCENES, [scene["weight"] for scene in _SCENES])

        def name(phrases: list[str]) -> str:
            phrase = random.choice(phrases)
            keys = [key for key in re.findall(r"\{(\w+)", phrase) if key in self._keywords]
            self.is_announced |= "publications" in keys
            words = {key: self._word(key) for key in keys}
            return self._phraser.fill(phrase, owner=" ".join(self._owner), **words)

        title = name(scene["titles"])
        sections = [
            self._section(name(scene["headings"]), self._staged(scene))
            for _ in range(random.choice([1, 1, 2]))
        ]
        sections += [self._aside() for _ in range(random.choice([0, 0, 1]))]
        return title, f"<h1>{title}</h1>" * self._maybe(0.6) + "".join(sections)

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
