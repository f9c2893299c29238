"""Where the layout of a list puts its titles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from citation_styles import Record
from citation_styles.text.folding import fold
from extractor.pages.keywords import Keywords
from extractor.pages.passage import Passage, Range
from extractor.pages.shapes import (
    YEAR,
    classes_of,
    count_words,
    has_date,
    has_names,
    is_title_like,
    names_at,
)

_QUOTED = re.compile(
    r"(?:^|(?<=[\s:,.(，．]))"
    r"(?:“(?:[^“”\"]|“[^“”]*”)+[”\"“]|„(?:[^„“”\"]|„[^„“]*“)+[“”\"]|\"(?:[^“”\"]|“[^“”]*”)+[\"”]"
    r"|”[^”]+”|«[^»]+»|»[^«]+«|‘.{1,400}?’|(?:``|'').{1,400}?''|'.{1,400}?')"
    r"(?=[,.;:，．]|$| [^a-zäöü]| (?:in|with|by|to|at|accepted|submitted)\b|(?<=[,.].) )"
    r"|[「｢][^」｣]+[」｣]"
)
_QUOTE_PAIRS = (
    "“”",
    "„“",
    "„”",
    '""',
    "””",
    '“"',
    '"”',
    '„"',
    "“““",
    "«»",
    "»«",
    "‘’",
    "''",
    "「」",
    "｢｣",
)
_BEFORE_TITLE = ".,:;)]“„\"'«‘–—-：，．"
_AFTER_TITLE = ".,:;([”“\"'»’–—-?!|，．"
_LETTERS = re.compile(r"^[\W\d]*[^\W\d]{3,}(?<!DOI)(?<!doi)(?<!PMID)")
# Names that no stop sets off from a linked or bold title.
_LAST_AUTHOR = re.compile(r"[a-z](?:,| and) [A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+ $")
_BY_AUTHOR = re.compile(r" by [A-Z][\w.]+ [A-Z]")
_AFTER_ORDINAL = re.compile(r"(?<!\d{3})\. [^\W\d]{2}[^.,;(]{0,80}(?=[.,;]| \(|$)")
_CAPITALISED_PHRASE = re.compile(r"(?=.*W|.{3})[NW]{2,5}")
_STRESS = ("link", "bold")
_MIN_TITLES = 4
_MIN_AGREEMENT = 0.5
_OVERRULING_AGREEMENT = 0.75

Choices = dict[str, Range]
"""What might be the title, by the way it stands out: "quote", "link", "bold", "italic", "line"."""


def marked_title(passage: Passage, keywords: Keywords) -> Range | None:
    """What the markup itself calls the title: by a class, a label or a heading."""
    marks = sorted(mark for mark in passage.marks if mark.role == "title")
    if not marks:
        return None
    start, end, _ = marks[0]
    for mark in marks[1:]:
        if mark.start <= end + 1 and "y" not in classes_of(passage.text[end : mark.end], keywords):
            end = max(end, mark.end)
    for span in sorted(passage.spans):
        is_opening = span.kind != "break" and 0 <= span.start - start <= 1 and span.end < end - 2
        if is_opening and span.kind in _STRESS:
            rest = classes_of(passage.text[span.end : end], keywords)
            if "y" in rest or "V" in rest or rest.startswith(("(", "i", ",")):
                end = span.end
    classes = classes_of(passage.text[start:end], keywords)
    run = names_at(classes)
    is_whole_reference = bool(run and run.sure and "I" in classes[: run.length]) or (
        "y" in classes[-4:] and "V" in classes and "," in classes
    )
    return None if is_whole_reference or not count_words(classes) else (start, end)


def title_choices(passage: Passage, keywords: Keywords) -> Choices:
    choices: Choices = {}
    for way, start, end in _standing_out(passage):
        if way == "line" and passage.text[end - 1] == ":":
            continue
        if way not in choices and _could_be_title(passage, way, start, end, keywords):
            choices[way] = start, end
    return choices


def leading_choices(passage: Passage, trusted: dict[str, float], keywords: Keywords) -> Choices:
    """Opening words that might be a name are the title, if they are stressed as titles are."""
    return {
        kind: (start, end)
        for start, end, kind in passage.spans
        if not start
        and kind in _STRESS
        and trusted.get(kind, 0.0) >= _OVERRULING_AGREEMENT
        and _CAPITALISED_PHRASE.fullmatch(classes_of(passage.text[:end], keywords))
    }


def _standing_out(passage: Passage) -> Iterator[tuple[str, int, int]]:
    text, lines = passage.text, passage.lines()
    for quoted in _QUOTED.finditer(text[:3000]):
        yield "quote", *quoted.span()
    starts, ends = {start for start, _ in lines}, {end for _, end in lines}
    for kind in ("link", "bold", "italic"):
        for start, end in _joined(passage, kind):
            before, after = text[:start].rstrip()[-1:], text[end:].lstrip()[:1]
            opens = start in starts or before in _BEFORE_TITLE or not text[start].islower()
            closes = end in ends or after in _AFTER_TITLE or text[end - 1] in _AFTER_TITLE
            if opens and (closes or not after.islower() or text[end:].startswith((" in ", " by "))):
                yield kind, start, end
    for start, end in lines if len(lines) > 1 else ():
        runs_on = text[end + 1 : end + 2].islower() and text[end - 1] not in _AFTER_TITLE
        if not text[start].islower() and (not runs_on or text[end + 1 :].startswith(("in", "by"))):
            yield "line", start, end


def _joined(passage: Passage, kind: str) -> list[Range]:
    """Emphasis that goes on after a line break, or after a formula or species name."""
    ranges: list[Range] = []
    for start, end, _ in sorted(span for span in passage.spans if span.kind == kind):
        between = passage.text[ranges[-1][1] : start] if ranges else "."
        runs_on = passage.text[start].islower() or passage.text[start - 2 : start - 1] in ":–-"
        if len(between) <= 4 and not set(between) & set(".,;[(") and runs_on:
            ranges[-1] = ranges[-1][0], end
        else:
            ranges.append((start, end))
    return ranges


def _could_be_title(passage: Passage, way: str, start: int, end: int, keywords: Keywords) -> bool:
    classes = classes_of(passage.text[start:end], keywords)
    if way == "quote":
        return count_words(classes) > 0
    if any(
        mark.role != "title" and mark.start <= start and end <= mark.end for mark in passage.marks
    ):
        return False
    run = names_at(classes)
    if (run and run.sure and (run.length > 2 or "(y" in classes)) or classes.startswith(
        ("i:", "u")
    ):
        return False
    is_only_year = not YEAR.search(passage.text, end) or "V" in classes or "d" in classes[-8:]
    if (
        is_only_year
        and has_date(classes)
        and ("y" in classes[-4:] or "(y)" in classes[-12:])
        and not classes.rstrip(".").endswith(("wy", "fy", "iy", "y-y", "y-y)"))
    ):
        return False
    lines = passage.lines()
    is_first = (
        start == 0
        and len(lines) > 1
        and not has_names(classes_of(passage.text[: lines[0][1]], keywords))
    )
    is_short_title = (count_words(classes) == 2 and not run) or (
        is_first and not (run and run.sure)
    )
    is_short_title = is_short_title and not set(classes) & set("VIy") and count_words(classes) > 0
    return is_title_like(classes) or (is_short_title and way != "italic")


def trusted_ways(
    passages: Sequence[Passage], choices: Sequence[Choices], records: Sequence[Record]
) -> dict[str, float]:
    """For each way of standing out that marks titles in this list, how often it does."""
    seen, agreeing = Counter[str](), Counter[str]()
    for passage, options, record in zip(passages, choices, records, strict=True):
        for way, (start, end) in options.items():
            seen[way] += 1
            leads = start == 0 and way != "italic"
            agreeing[way] += leads or _agree(passage.text[start:end], record.title)
    return {
        way: agreeing[way] / count
        for way, count in seen.items()
        if agreeing[way] >= _MIN_AGREEMENT * count
        and (agreeing[way] >= _MIN_TITLES or 4 * count >= len(passages) or way == "line")
    }


def chosen_title(
    passage: Passage, choices: Choices, trusted: dict[str, float], record: Record
) -> Range | None:
    """The title by the list's habit, unless the parser has good reason to differ."""
    ways = [way for way in choices if way in trusted]
    ways = [way for way in ways if not _is_within_another(way, ways, choices)]
    if not ways:
        return None
    way = max(
        ways,
        key=lambda way: (
            trusted[way] >= _OVERRULING_AGREEMENT,
            -choices[way][0] - 200 * (way == "line"),
        ),
    )
    start, end = choices[way]
    if "line" in ways and _extends(passage, choices["line"], (start, end)):
        start, end = choices["line"]
    text = passage.text[start:end]
    if record.title and not _overlap(text, record.title) and start:
        is_after_title = 0 <= passage.text.find(record.title[:20]) < start
        is_sure = trusted[way] >= _OVERRULING_AGREEMENT and not is_after_title
        return (start, end) if is_sure and way != "italic" else None
    is_beside_names = trusted[way] >= _OVERRULING_AGREEMENT and bool(
        _LAST_AUTHOR.search(passage.text[:start][-80:]) or _BY_AUTHOR.match(passage.text, end)
    )
    if (
        way != "line"
        and not is_beside_names
        and _is_fragment(passage.text, start, end, record.title)
    ):
        return None
    venue = record.container or record.publisher
    if venue and venue in text[len(record.title) :] and not _LETTERS.search(passage.text[end:]):
        # The whole reference is bold or linked.
        return None
    return start, end


def title_past_ordinal(passage: Passage, parsed: str, keywords: Keywords) -> Range | None:
    """The whole title, if the parser took the dot of "im 19. Jahrhundert" for its end."""
    start = passage.text.find(parsed) if parsed[-1:].isdigit() else -1
    rest = _AFTER_ORDINAL.match(passage.text, start + len(parsed)) if start >= 0 else None
    if not rest or not classes_of(parsed, keywords).endswith(("fd", "&d", "pd")):
        return None
    return None if set(classes_of(rest[0], keywords)) & set("Viy") else (start, rest.end())


def _is_within_another(way: str, ways: list[str], choices: Choices) -> bool:
    """A quotation or a species name within a linked or bold title."""
    start, end = choices[way]
    return any(
        other != "line" and low <= start and end <= high and high - low > end - start + 5
        for other in ways
        for low, high in [choices[other]]
    )


def _extends(passage: Passage, line: Range, stressed: Range) -> bool:
    """The line is a title of which only the main part is linked or bold."""
    rest = passage.text[stressed[1] - 1 : line[1]]
    return line[0] == stressed[0] and ":" in rest[:3] and len(rest) > 8


def _is_fragment(text: str, start: int, end: int, parsed: str) -> bool:
    """The parser's title runs on before or behind the stressed words, without a stop between."""
    whole, part = fold(parsed), fold(text[start:end])
    if part not in whole or whole == part:
        return False
    before, after = text[:start].rstrip(" “\"„'‘"), text[end - 1 :].replace(" ", "")[:3]
    begins_earlier = not whole.startswith(part) and before[-1:] not in ".,)"
    goes_on = not whole.endswith(part) and (after[1:2] in ":(" or text[end + 1 : end + 2].islower())
    return begins_earlier or after[0] == ":" or (goes_on and after[0] not in '.,?”"')


def _agree(text: str, title: str) -> bool:
    words, others = fold(text).split(), fold(title).split()
    shorter = min(len(words), len(others))
    shared = len(set(words) & set(others))
    return shorter > 0 and (
        words[:shorter] == others[:shorter] or 2 * shared > max(len(words), len(others))
    )


def _overlap(text: str, title: str) -> bool:
    words, others = set(fold(text).split()), set(fold(title).split())
    return 2 * len(words & others) > min(len(words), len(others)) > 0


def tidy_title(text: str) -> str:
    """Without the quotation marks and punctuation that only set it off."""
    title = text.strip(" ,;:，．|–—")
    for _ in range(2):
        inner = title.removesuffix(".").rstrip(" ,")
        if inner[:1] + inner[-1:] in _QUOTE_PAIRS and not re.search(
            r"[”“\"»] \w", inner[1:-1].partition(inner[0])[0]
        ):
            title = inner[1:-1].strip(" ,;")
    if title[:1] in ('"', "“", "„") and sum(map(title.count, '"“„”')) == 1:
        title = title[1:]
    is_abbreviation = re.search(r"(?:\b[A-Z]\.[A-Z]|\.\.|\betc)\.$", title)
    return title if is_abbreviation else title.removesuffix(".").rstrip()


def with_section_sign(title: str, text: str) -> str:
    """The parser takes the signs that open "§§ 12–14 of the Act" for a bullet."""
    is_cut = "§" in text and title[:1].isdigit()
    signs = re.search(f"§§? ?(?={re.escape(title[:20])})", text) if is_cut else None
    return signs[0] + title if signs else title
