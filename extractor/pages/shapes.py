"""Text as a string of word classes, in which names, titles and venues show as patterns.

N capitalised word   W capitalised common word   w lower-case word   V venue word
I initial with a dot J bare initials             p name particle     & "and"
f function word      s word typical of prose     i "in"              e "al."
y year               d other number              u URL or DOI
C two to four East Asian characters              K a longer run of them
Punctuation stands for itself, and `"` for any quotation mark.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import accumulate, compress
from typing import NamedTuple

from citation_styles.names import PARTICLES
from extractor.pages.keywords import UNSPACED, Keywords

YEAR = re.compile(r"(?<![\d.])(?:1[89]|20)\d\d(?!\d|\.\d{4})")
SHORT_YEAR = re.compile(r"\b[A-Z][A-Za-z]*[A-Z][a-z]? ?['’](\d\d)\b")
"""As in "CONF '21"."""
VENUE_TAG = re.compile(
    r"\[((?=[a-z]?[A-Z][a-z]*[A-Z]|arXiv)[A-Za-z&/+-]{2,14}(?: [A-Z][A-Za-z]{1,11})?"
    r"(?: ?['’‘]\d\d|[ -]?(?:19|20)\d\d| \d\d))\][.:]? (?=\S)"
)
"""As in "[CONF'21] Title"."""

_DATE = re.compile(r"(?:1[89]|20)\d\d(?:\D|-(?:0[1-9]|1[0-2])(?:-[0-3]\d)?)?")
_LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(
    # The second choice is only a short cut for plain words.
    r"(?! )([Vv][ao]n der\b|[A-Za-z0-9]++(?=[ ,;)])|(?:https?://|www\.|10\.\d{4,9}/)\S+"
    r"|(?:[^\W\d_]|[TCPKSZ]h|Yu|Jr)\.(?:-[^\W\d_]\.)?(?<![" + UNSPACED + r"]\.)"
    rf"|{_LETTER}+(?:['’‐-]{_LETTER}+)*|[{UNSPACED}]+|\.\.\.|[^\w\s])"
)
_PUNCTUATION = {
    mark: kind
    for kind, marks in {
        ",": [*",，、・·•|/…", "..."],
        ";": ";；",
        ".": ".。．?!？！",
        ":": ":：",
        "(": "([（【",
        ")": ")]）】",
        '"': "\"“”„«»「」｢｣『』《》‘‚’'`",
        "-": "-–—−",
        "&": "&",
    }.items()
    for mark in marks
}
_FIXED = {"in": "i", "In": "i", "al": "e", "others": "e", "др": "e", "a": "f", "I": "J", "等": "e"}
# Alone, "der" is the article of many German titles.
_FIXED |= {"der": "f"} | dict.fromkeys(("van der", "von der", "Van der", "Von der"), "p")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_LONGEST_UNSPACED_NAME = 4
_MAX_TOKENS = 1500

_CHUNK = (
    r"(?:(?:[IJp]*[NC][IJNpC]{0,5}(?:[Ws][IJp]*N?[IJ]?)?|[IJ]+p*[WVs]N?|[Wsf][IJ]+|W(?=,I)|(?<=N,)W(?=[(:;])"
    r"|[Ws][IJp]*N{1,2}|[IJ]+p*)"
    r"(?:-[IJN])?(?:\([INJ.]{1,3}\)N?)?(?=d?(?:[,;&.:()\"ey-]|$))|I+p*N|N?I+)d?"
)
_NAMES = re.compile(rf"{_CHUNK}(?:(?:\.?[,;&]|f(?=I))+d?{_CHUNK})*(?:[,.&]*e\.?)?")
_INITIALLED = re.compile(r"Ip*[NW]|[NW]p*,?I|N,?J(?:[,;&.(]|$)|(?:^|[,&])J+N(?:[,&]|$)")
_FULL_NAME = re.compile(r"[NWs][IJp]*[NW]|CC|C(?=[,;&]|$)")
_INVERTED_NAMES = re.compile(r"N,N+[;,&]+p*N+,N|N&?\.?e|N[,&]+N[,&]+N")
_NO_WORDS = bytes(byte for byte in range(128) if byte not in b"NWwVfsipJ&C")


class Shape(NamedTuple):
    """`classes[n]` describes the token `text[starts[n]:ends[n]]`."""

    classes: str
    starts: list[int]
    ends: list[int]


class NameRun(NamedTuple):
    """`length` counts tokens. Unless `sure`, it is one name that might be a short title."""

    length: int
    sure: bool


def shape_of(text: str, keywords: Keywords) -> Shape:
    pieces = _TOKEN.split(text)
    classes = list(map(_classifier(keywords), pieces[1::2]))
    offsets = list(accumulate(map(len, pieces)))
    starts, ends = list(compress(offsets[::2], classes)), list(compress(offsets[1::2], classes))
    return Shape("".join(classes)[:_MAX_TOKENS], starts[:_MAX_TOKENS], ends[:_MAX_TOKENS])


def classes_of(text: str, keywords: Keywords) -> str:
    return "".join(map(_classifier(keywords), _TOKEN.findall(text)[:_MAX_TOKENS]))


def count_words(classes: str) -> int:
    return len(classes.encode().translate(None, _NO_WORDS)) + 4 * classes.count("K")


def names_at(classes: str, start: int = 0) -> NameRun | None:
    """The list of people that begins at token `start`."""
    found = _NAMES.match(classes, start)
    if not found:
        return None
    run = found[0]
    if classes.startswith((",i:", ".i:"), found.end()) and not start and "I" not in run:
        # "Salt, Peat and Taxes, in: …"
        return None
    full_names = len(_FULL_NAME.findall(run))
    if run.count("W") * 2 > run.count("N") + run.count("I") + run.count("J") + 1:
        return None
    if _INITIALLED.search(run) or full_names > 1 or _INVERTED_NAMES.search(run):
        return NameRun(len(run), sure=True)
    if "W" in run and run.count("N") < 2 and start:
        return None
    if full_names or run.startswith(("N,N", "N,W", "NN,N", "pN,N", "N&N")):
        return NameRun(len(run), sure=classes.startswith(("(y", ".(y", ".y", ':"'), found.end()))
    return None


def is_title_like(classes: str) -> bool:
    """For text that stands out: three words or more that are neither names nor a venue."""
    words = count_words(classes)
    undated = classes.strip(".,:").removesuffix("(y)" if "I" in classes or "J" in classes else "")
    if words < 3 or ((run := names_at(classes)) and run.length >= len(undated) - 1):
        return False
    if "V" not in classes:
        return words > 5 or not has_date(classes)
    return classes.count("w") >= 3 or (
        classes.index("V") > 4 and words > 3 * classes.count("V") + 3
    )


def has_names(classes: str) -> bool:
    """The text surely begins with people."""
    run = names_at(classes)
    return bool(run and run.sure)


def has_date(classes: str) -> bool:
    """The year in "Lessons from the 2013 flood" is none."""
    years = classes.count("y")
    return years > 0 and ("V" in classes or years > classes.count("fyw"))


def is_venue(classes: str) -> bool:
    return "V" in classes or "y" in classes


@lru_cache(maxsize=4)
def _classifier(keywords: Keywords) -> Callable[[str], str]:
    return lru_cache(maxsize=50_000)(partial(_class_of, keywords=keywords))


def _class_of(token: str, keywords: Keywords) -> str:
    first = token[0]
    if not first.isalnum():
        return _PUNCTUATION.get(token, "")
    if "/" in token or token.startswith("www."):
        return "u"
    if first.isdigit():
        return "y" if _DATE.fullmatch(token) else "d"
    if token[-1] == ".":
        return "I" if first.isupper() else "."
    return _FIXED.get(token) or _word_class(token, keywords)


def _word_class(word: str, keywords: Keywords) -> str:
    keys = keywords.words.read(word).keys
    if "-" in word:
        keys &= {"common"}
    if "venue" in keys and not (len(word) == 2 and word.isupper()):
        return "V"
    if _IS_UNSPACED.match(word):
        return "s" if "prose" in keys else "C" if len(word) <= _LONGEST_UNSPACED_NAME else "K"
    if word.islower():
        if "conjunction" in keys:
            return "&"
        if word in PARTICLES:
            return "p"
        return "s" if "prose" in keys else "f" if "function" in keys else "w"
    if word.isupper() and len(word.replace("-", "")) <= 3:
        return "J"
    if "prose" in keys:
        return "s"
    return "W" if keys else "N"
