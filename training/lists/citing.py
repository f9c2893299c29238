"""Known records, cited in an invented list's style."""

import re
from html import escape

from training.lists.corpus import Work
from training.lists.phrasing import PHRASES, Phraser

_NAMES = ["{0} {1}"] * 4 + ["{2}. {1}"] * 2 + ["{1}, {2}.", "{1}, {2}.", "{1} {2}", "{1}, {0}"]
_NAMES += ["{0} {1}*", "{0} {1} (Autor*in)"]
_TITLES = [
    *("{}", "{}", "{}", "<b>{}</b>", "<b>{}</b>", "<i>{}</i>", "“{}”", '"<a href=a.pdf>{}</a>"'),
    *("<a href=a.pdf>{}</a>", "<a href=/w>{}</a>", "<a href=/w><b>{}</b></a>"),
    "<span class=title>{}</span>",
]
_VENUES = ["{}", "{}", "<i>{}</i>", "<i>{}</i>", "<b>{}</b>", "<span class=journal>{}</span>"]
_BYLINES = [*["{}"] * 8, "<span class=authors>{}</span>", "<i>{}</i>", "by {}"]
_COAUTHORS = ["(with {})", "with {}", "joint with {}", "(zus. mit {})", "(mit {})", "With {}"]
# Authors, title, venue, year, co-authors.
_ORDERS = ["ATV"] * 4 + ["TAV"] * 6 + ["AYTV", "AYTV", "YATV", "YTAV", "TAVY", "TVA", "VTA", "TV"]
_ORDERS += ["TCV", "TCV", "TVC", "YTV", "TA", "TV", "TV", "VTAY", "TYAV", "TVAY"]
_ORDERS += ["CTV", "CTV", "TV", "ATV", "ATV"]
_COAUTHORS += ["(Hg. mit {})", "zus. mit {} (Hrsg.)", "gemeinsam mit {}"]
# Only a heading can tell that these are publications.
_BARE_ORDERS = ["T", "TC", "TC", "YT", "TA", "AT"]
_LABELS = {"A": "Authors", "T": "Title", "V": "Journal", "Y": "Year", "C": "Co-authors"}
_GERMAN_LABELS = {"A": "Autoren", "T": "Titel", "V": "Zeitschrift", "Y": "Jahr", "C": "Koautoren"}


class Style:
    """How one list cites. `owner` is a given and a family name."""

    def __init__(
        self,
        phraser: Phraser,
        owner: tuple[str, str],
        *,
        names_all: bool = False,
        is_bare: bool = False,
    ) -> None:
        random = phraser.random
        self._phraser, self._random, self._owner = phraser, random, owner
        self._order = random.choice([o for o in _ORDERS if "A" in o or not names_all])
        self._is_undated = is_bare and random.random() < 0.6
        if is_bare and not self._is_undated:
            self._order = random.choice(_BARE_ORDERS)
        self._wraps = random.choice([0, 0, 0, 0, 0.1, 0.4])
        self._restates = random.random() < 0.03
        self._name, self._title = random.choice(_NAMES), random.choice(_TITLES)
        self._venue, self._byline = random.choice(_VENUES), random.choice(_BYLINES)
        self._year = "({year})" if self._order[1:2] == "Y" else random.choice(PHRASES["dateline"])
        self._coauthors = random.choice(_COAUTHORS)
        self._owner_mark = random.choice(["{}", "{}", "<b>{}</b>", "<u>{}</u>"])
        self._other_mark = random.choice([*["{}"] * 5, "<a href=http://x.example>{}</a>"])
        self._separators = random.choice(
            [(", ", ", "), (", ", " and "), ("; ", "; "), (", ", " & ")]
        )
        self._stop = random.choice([". ", ". ", ", ", ", ", " – ", " | ", ": "])
        breaks = random.choice([0, 0, 0.5, 0.5, 1, 1, 1])
        self._breaks = [random.random() < breaks for _ in self._order]
        self._is_labelled = breaks == 1 and random.random() < 0.12
        self._labels = random.choice([_LABELS, _GERMAN_LABELS])
        self._labels_have_cells = random.random() < 0.4
        self._is_capitals = random.random() < 0.04
        if phraser.script == "ja":
            self._title = random.choice(["「{}」", "「{}」", "{}", "『{}』", "“{}”", self._title])
            self._stop = random.choice(["，", "、", ", ", ". ", "："])
        self.column_heads = [self._labels[key] for key in self._order] * (breaks == 1)
        self._form = random.random()
        self._books = random.choice([0, 0.1, 0.1, 0.2, 0.2, 1])
        self._badge = random.choice(PHRASES["badge"]) if random.random() < 0.2 else ""
        self._numbering = random.choice([*[""] * 8, "[{}] ", "{}. ", "• ", "- "])
        self._buttons = random.choice([0, 0, 0.5, 1])
        self._buttons_have_a_line = random.random() < 0.6
        self._remarks = random.choice([0, 0, 0, 0.15, 0.3, 1])
        self._remark = random.choice(PHRASES["remark"])
        self._has_name_lines = breaks == 1 and random.random() < 0.06
        if self._has_name_lines:
            self._separators, self._byline = ("<li>", "<li>"), "<ul><li>{}</ul>"
        self.has_lines = any(self._breaks[1:])

    def cite(self, work: Work, number: int, venues: list[str] | None) -> tuple[Work, list[str]]:
        """The work as it is printed, and its lines."""
        order, random, authors = self._order, self._random, work.authors
        if "A" not in order:
            work = work._replace(authors=work.authors * (random.random() < 0.8))
            others = tuple(name for name in work.authors if name != self._owner[1])
            work = work._replace(authors=others if "C" in order else ())
        if venues is None:
            dated = "own" if self._phraser.script in ("", "ru") else "east_asian"
            forms = PHRASES["venues"]["undated" if "Y" in order or self._is_undated else dated]
            is_whole = random.random() < self._books and "Y" not in order
            usual = forms[int(self._form * len(forms))]
            venues = PHRASES["venues"]["whole"] if is_whole else [usual] * 9 * len(forms) + forms
        venue = self._phraser.fill(
            random.choice(venues),
            venue=self._venue.format(escape(work.container)),
            year=work.year,
        )
        names = self._names(work.authors)
        fields = {
            "A": self._byline.format(names),
            "C": names and self._coauthors.format(names),
            "T": self._title.format(
                escape(work.title.upper() if self._is_capitals else work.title)
            ),
            "V": venue,
            "Y": self._phraser.fill(self._year, year=work.year),
        }
        printed = work._replace(
            container=re.sub("<.*?>|&\\w+;.*", "", venue).partition("&")[0] if "V" in order else "",
            pages=re.sub("<.*?>|&\\w+;", "", venue)[-12:] if "V" in order and self._wraps else "",
            year=work.year if "Y" in order or ("V" in order and work.year in venue) else "",
        )
        lines = self._lines(fields)
        at = random.randrange(len(lines))
        spaces = [space.start() for space in re.finditer(" (?![^<]*>)", lines[at])][4:-1]
        if random.random() < self._wraps and spaces:
            cut = random.choice([n for n in spaces if lines[at][n - 1] == ","] or spaces)
            lines[at] = f"{lines[at][:cut]}<br>{lines[at][cut + 1 :]}"
        if self._restates and "A" not in order and len(lines) > 1:
            cited = f"{self._names(authors)} ({work.year}). {escape(work.title)}. {venue}"
            lines.append(f"Recommended citation: {cited}")
            printed = printed._replace(authors=authors)
        elif "V" in order[-1] and len(lines) > 1 and random.random() < 0.04:
            second = self._phraser.fill("{container} {n}, {year}")
            lines.append(second)
            printed = printed._replace(pages=second)
        return printed, self._with_asides(lines, number)

    def cite_by_template(self, work: Work, template: str) -> tuple[Work, str]:
        """The work with only the fields that the template prints, and its markup."""
        phraser = self._phraser
        if "{others}" in template:
            others = tuple(name for name in work.authors if name != self._owner[1])
            work = work._replace(authors=others or (phraser.draw("family"),))
        elif "{names}" not in template:
            work = work._replace(authors=())
        if "{commentary}" in template:
            work = work._replace(title=phraser.draw("commentary"))
        names, title, status = self._names(work.authors), escape(work.title), phraser.draw("status")
        pages = phraser.draw("pages")
        html = phraser.fill(
            template,
            title=self._title.format(title) if "<" not in template else title,
            plain=title,
            commentary=title,
            venue=escape(work.container),
            status=status,
            year=work.year,
            pages=pages,
            names=names,
            others=names,
            pdf="[<a href=a.pdf>PDF</a>]",
        )
        container = work.container if "{venue}" in template else status * ("{status}" in template)
        year = work.year if work.year in html else ""
        return work._replace(container=container, year=year, pages=pages * (pages in html)), html

    def _lines(self, fields: dict[str, str]) -> list[str]:
        lines: list[str] = []
        for key, breaks in zip(self._order, self._breaks, strict=True):
            if not (text := fields[key]):
                continue
            if self._is_labelled:
                label = self._labels[key]
                lines += [label, text] if self._labels_have_cells else [f"{label}: {text}"]
            elif breaks or not lines:
                lines.append(text)
            else:
                lines[-1] += (" " if text[0] == "(" else self._stop) + text
        return lines

    def _with_asides(self, lines: list[str], number: int) -> list[str]:
        random, phraser = self._random, self._phraser
        lines[0] = self._numbering.format(number) + lines[0]
        lines[-1] += "." * (self._stop in (". ", ", ") and self._form < 0.7)
        if self._badge:
            lines.insert(0, phraser.fill(self._badge, count=str(number)))
        extras = []
        if random.random() < self._buttons:
            labels = random.sample(PHRASES["button"], random.randint(1, 3))
            form = "[<a href={}>{}</a>]" if self._form < 0.5 else "<a href={}>{}</a>"
            links = " ".join(form.format(random.choice(["a.pdf", "/b"]), text) for text in labels)
            if self._buttons_have_a_line:
                extras.append(links)
            else:
                lines[-1] += f" {links}"
        if random.random() < self._remarks:
            remark = phraser.fill(self._remark) if self._remarks == 1 else phraser.draw("remark")
            extras.insert(int(self._form * 10) % 2, remark)
        return lines + extras

    def _names(self, families: tuple[str, ...]) -> str:
        names = []
        for family in families:
            is_owner = family == self._owner[1]
            given = self._owner[0] if is_owner else self._phraser.draw("given")
            name = self._name.format(given, family, given[0]) if family[0] < "\u3000" else family
            names.append((self._owner_mark if is_owner else self._other_mark).format(escape(name)))
        between, last = self._separators
        return last.join(filter(None, [between.join(names[:-1]), *names[-1:]]))
