"""Reading the names, and their marks, out of a line that may be a byline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from citation_styles.names import PARTICLES
from extractor.papers.cue_phrases import read_lists, terms
from extractor.papers.emails import remove_addresses
from extractor.papers.header.degrees import SHORT_DEGREE, without_degrees
from extractor.papers.header.marks import CLOSE, MARKED, OPEN, split_marks, unmarked
from extractor.papers.header.people import (
    SUFFIX,
    Person,
    is_east_asian,
    is_given_name,
    is_name,
    is_post,
)
from extractor.papers.header.roles import roles_of

_INITIALS = r"(?:[^\W\d_a-z]\.[ -]?){1,3}"
_FAMILY = r"[^\W\d_a-z][\w'’-]+"
_NOT_IN_MARK = rf"(?![^{OPEN}]*{CLOSE})"
_TIDYINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Icons for ORCID and mail, and accents that found no letter.
        (
            r"[\ue000-\uf8ff\u2600-\u265f\u2700-\u2708\u2e38\U0001f000-\U0001ffff]|(?<![A-Z])[iI]D\b",
            " ",
        ),
        (r"(?: (?=.[a-z]))?[¨´ˇ˝˘˙¸˛ˆ˜€]", ""),
        (r"^\d(?:st|nd|rd|th) ", ""),
        (r"^(\d(?:,\d)*) ?(?=[^\W\d_a-z][a-z.])", rf"{OPEN}\1{CLOSE}"),
        (r"\bJR\b", "Jr"),
        # The birthplace of a thesis's author.
        (r"(?<=\w) (?=(?:geb\.|geboren|born) (?:am|in|on|\d))", ", "),
        # The same name in its own script.
        (r"(?<=[A-Za-z]) ?[(（][\u3040-\u9fff\uac00-\ud7af ]{2,7}[)）]", ""),
        # A role or a student's number after a name.
        (r" ?\((?:Researcher|Co-?ordinator|(?i:corresponding)[^()]*|[^()]*\d{5}[^()]*)\)", ""),
        (r" ?\((?:joint work|based on joint work|gemeinsam) [^()]*\)", ""),
        # A college after a degree, as in "F.R.C.S.(C)" and "LL.M. (Yale)".
        (r"(?<=[A-Z]\.[A-Z]\.) ?\([^()]{1,14}\)", ""),
        (r"(?<=\w) (?=\.|-\w)|(?<=\w-) (?=\w)|(?<=\bO['’]) ", ""),
        (r" [(“\"][^\W\d_]{2,12}[)”\"](?= [^\W\d_])", ""),
        # Marks that are not raised.
        (
            r"(?<=[^\W\d_]{2}) ?(?:\[(\d{1,2}(?:, ?\d{1,2})*)\]|([+°])(?=,|$| and))",
            rf"{OPEN}\1\2{CLOSE}",
        ),
        (
            rf"(?<=[^\W\d_]{{2}}) ?(\(?\d{{1,2}}(?:, ?\d{{1,2}})*\)?)(?=[,;{OPEN}]| \D|$)"
            rf"{_NOT_IN_MARK}",
            rf"{OPEN}\1{CLOSE}",
        ),
        (
            rf"(?<=[^\W\d_]{{2}}) ([a-hxyz]\)?(?:,[a-h])*)(?=,|$| and | &){_NOT_IN_MARK}",
            rf"{OPEN}\1{CLOSE}",
        ),
        # Two names with nothing between them.
        (rf"(\b{_INITIALS}{_FAMILY}) (?=(?:{_FAMILY} )?{_INITIALS}{_FAMILY})", r"\1, "),
    )
]
_GIVEN = rf"{_INITIALS}|[^\W\d_a-z][a-zà-ÿ-]+(?: {_INITIALS})?"
_INVERTED = re.compile(rf"({_FAMILY}) ?, ?({_GIVEN})(?= ?(?:[,;&({OPEN}]|and |$))")
_PARTICLE = "|".join(map(re.escape, sorted(PARTICLES)))
_INVERTED_IN_FULL = re.compile(
    rf"((?:(?:{_PARTICLE}) )*{_FAMILY}), "
    rf"({_FAMILY}(?: {_FAMILY})?(?: {_INITIALS})?|{_INITIALS})"
    rf"((?: ?{OPEN}[^{CLOSE}]*{CLOSE})?)"
)
_BETWEEN_INVERTED = re.compile(r" ?[;/],? ?(?:and |& )?| (?:and|und|&) ")
_BARE_INITIALS = re.compile(
    rf"(?:^|(?<=[,;{CLOSE}] )|(?<=and ))([A-ZÀ-Þ][a-zà-ÿ][\w'’-]*) "
    rf"([A-Z]{{1,3}})(?=[,;{OPEN}]| and |$)"
)
# As in "Ada Quill. Wexcombe University".
_BEFORE_FULL_STOP = re.compile(
    rf"({_FAMILY} (?:{_INITIALS})?[^\W\d_a-z][a-zà-ž]{{3,}})\. (?=\w{{3}}[^.]{{8}})"
)
_FOR_GROUP = re.compile(r"[,;]? (?:for the|on behalf of) .*")
_AFTER_ADDRESS = re.compile(r"(?:\)[,;]?|;) (?:and |und |& )?|, (?:and|und|&) ")
_THESIS_BY = re.compile(r".{5,90}? (?:by|von|par|por):? (?=[^\W\d_a-z])")
_AROUND_NAME = " :'’‘\"”“_~£¤#+0123456789"


@dataclass(slots=True)
class Byline:
    """`rest` is what follows the names, often an affiliation."""

    people: list[Person]
    rest: str = ""
    labelled: bool = False

    @property
    def likelihood(self) -> float:
        """How much the names look like names, from 0 to 1."""
        each = [person.likelihood for person in self.people]
        return (max(each) + sum(each) / len(each)) / 2 if each else 0.0


def read_byline(marked: str) -> Byline:
    """The people that the marked text starts with."""
    byline = _read_names(_tidied(marked))
    last = byline.people
    while last and (split := _split_at_next_name(byline.rest)):
        address, more = split
        for person in last:
            person.address = address
        byline.people, byline.rest, last = byline.people + more.people, more.rest, more.people
    return byline


def _split_at_next_name(rest: str) -> tuple[str, Byline] | None:
    """In "Ada Quill (Wexcombe), Ben Corvin (Harnsted)", names go on after an address."""
    for found in _AFTER_ADDRESS.finditer(rest):
        more = _read_names(rest[found.end() :])
        is_bounded = bool(more.rest) or found[0].startswith(")")
        if is_bounded and more.likelihood > 0.8 and OPEN not in rest[: found.start()]:
            return rest[: found.start()], more
    return None


def _read_names(text: str) -> Byline:
    unlabelled = _without_label(text)
    byline = Byline([], labelled=unlabelled != text)
    people, unlabelled = byline.people, _uninverted(unlabelled)
    first_marks: list[str] = []
    pieces = list(_pieces(unlabelled))
    for index, (start, piece) in enumerate(pieces):
        name = without_degrees(piece)
        if mark := MARKED.fullmatch(piece):
            if people and people[-1].marks and _opens_address(unlabelled[start - 2 :]):
                byline.rest = unlabelled[start:]
                break
            (people[-1].marks if people else first_marks).extend(split_marks(mark[1]))
        elif people and SUFFIX.fullmatch(piece):
            people[-1].printed += f" {piece}"
        elif not name or (people and (SHORT_DEGREE.fullmatch(name) or is_post(name))):
            continue
        elif people and unlabelled[start - 1] == "(":
            byline.rest = unlabelled[start:].strip()
            break
        elif is_name(name, in_list=False):
            people.append(Person(name))
        elif _has_lost_capitals(name, pieces[index + 1 :]):
            people.append(Person(" ".join(map(_capitalised, name.split()))))
        elif _is_inside_list(name, people, pieces[index + 1 :]):
            # One damaged name or unknown degree must not cost all the names after it.
            people += [Person(name)] * is_name(name, in_list=True)
        else:
            byline.rest = unlabelled[start:].strip()
            break
    if first_marks and people and not people[-1].marks:
        # The marks stand before the names, so each was given to the person before its own.
        for person in people:
            person.marks, first_marks = first_marks, person.marks
    return byline


def _opens_address(text: str) -> bool:
    """Whether the text is the end of one mark, and then another that touches its word."""
    return re.match(rf"{CLOSE} {OPEN}[^{CLOSE}]*{CLOSE}\w", text) is not None


def _tidied(text: str) -> str:
    text = remove_addresses(text)
    for pattern, replacement in _TIDYINGS:
        text = pattern.sub(replacement, text)
    if (name := _BEFORE_FULL_STOP.match(text)) and roles_of(name[1]).author > 0.5:
        text = f"{name[1]}, {text[name.end() :]}"
    if (group := _FOR_GROUP.search(text)) and terms("study_group").occur_in(group[0]):
        text = text[: group.start()]
    # "Quill AB, Corvin D" has initials, where "Wei LI, Lan WU" has family names.
    initials = [found[2] for found in _BARE_INITIALS.finditer(text)]
    if len(initials) > 1 and any(re.fullmatch("[^AEIOUY]+|.", letters) for letters in initials):
        text = _BARE_INITIALS.sub(lambda found: f"{'. '.join(found[2])}. {found[1]}", text)
    found = _INVERTED.match(text)
    # "Wexcombe, England" is no name.
    if found and roles_of(found[0]).affiliation < 0.5 and found[2][-1] == ".":
        return _INVERTED.sub(r"\2 \1", text)
    return text


def _uninverted(text: str) -> str:
    """ "Quill, Ada; Lind, Eva" with the given names first; other text as it is."""
    names = [
        _INVERTED_IN_FULL.fullmatch(part) for part in _BETWEEN_INVERTED.split(text.rstrip("; "))
    ]
    if not all(names):
        return text
    turned = [f"{name[2]} {name[1]}{name[3]}" for name in names if name]
    if len(turned) == 1:
        is_likely = is_given_name(turned[0].split()[0])
    else:
        is_likely = max(roles_of(unmarked(name)).author for name in turned) > 0.5
    return ", ".join(turned) if is_likely else text


def _without_label(text: str) -> str:
    """In "von Ada Quill" the first word is a label, in "Di Wu Quill" it is not."""
    if not (label := terms("author_label", "review_label").after_label(text)):
        # "Master's thesis in physics by Ada Quill"
        ending = _THESIS_BY.match(text)
        return text[ending.end() :] if ending and terms("thesis").occur_in(ending[0]) else text
    punctuation, rest = label
    word = text[: len(text) - len(rest)].strip()
    is_label = word.islower() or len(word) > 3 or word.lower() in ("by", "von", "par", "por")
    return rest if ":" in punctuation or (is_label and " " in rest) else text


def _has_lost_capitals(piece: str, later: list[tuple[int, str]]) -> bool:
    """Some fonts map capitals to small letters; a mark shows that it is a name all the same."""
    if not later or not later[0][1].startswith(OPEN):
        return False
    return is_name(piece.title(), in_list=False) and roles_of(piece.title()).author > 0.8


def _capitalised(word: str) -> str:
    return word if word in PARTICLES else word[0].upper() + word[1:]


def _is_inside_list(piece: str, before: list[Person], later: list[tuple[int, str]]) -> bool:
    following = [name for _, p in later if not p.startswith(OPEN) and (name := without_degrees(p))]
    roles = roles_of(piece)
    # Someone with one name has a mark like everyone else.
    is_marked = bool(later) and later[0][1].startswith(OPEN) and roles.author > 0.3
    if not following:
        return any(p.marks for p in before) and is_marked and piece.istitle() and " " not in piece
    if not is_name(following[0], in_list=False):
        return False
    if before:
        is_plausible = (
            len(piece) < 40 and roles.affiliation < 0.6 and not terms("institution").occur_in(piece)
        )
    else:
        is_plausible = is_marked or (" " in piece and roles.author > 0.6)
    return is_plausible and Person(following[0]).likelihood > 0.4


@cache
def _separator() -> re.Pattern[str]:
    words = read_lists("cue_phrases")["conjunctions"]
    # "A" and "E" are initials, and "y" or "e" may join the two parts of one family name.
    long = "|".join(form for w in words if len(w) > 1 for form in (w, w.upper(), "And"))
    short = "|".join(word for word in words if len(word) == 1)
    return re.compile(
        rf"({OPEN}[^{CLOSE}]*{CLOSE})|[,;&·•|/，、；・⋅∙()\[\]<>]|\s[–—-]\s|\s{{3,}}|\bÆ\b"
        rf"|(?<![\w-])(?:{long})(?![\w-])(?! al\b)|(?<![\w'’.-])(?:{short})"
        rf"(?= [^\s,;{OPEN}]+ (?!(?:{long}) )[^\W\d_])"
    )


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """Marks, and what stands between separators, each with its offset."""
    start = 0
    for found in _separator().finditer(text + ","):
        printed = text[start : found.start()].strip()
        # Digits at the edge of a name are marks, but in an address they are part of it.
        piece = (
            printed if re.search(r"\d{3}", printed) else printed.strip(_AROUND_NAME).lstrip(". ")
        )
        if is_east_asian(piece):
            yield from ((start, name) for name in _east_asian_names(piece))
        elif len(piece) > 2 or piece.isupper():
            yield start, piece
        if found[1]:
            yield found.start(), found[1]
        start = found.end()


def _east_asian_names(piece: str) -> list[str]:
    """Spaces separate people, but also pad short names and part family from given name."""
    names: list[str] = []
    for word in piece.split():
        length = len(names[-1].replace(" ", "")) if names else 0
        if length and length + len(word) <= 4 + (length != 3 and len(piece) == 6):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return names
