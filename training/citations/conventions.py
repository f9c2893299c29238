"""Bringing the sets' different habits of labelling into line.

Here a field holds its value only: "In", "vol.", "pp." and the punctuation around it are OTHER.
"""

import re
from collections import Counter
from collections.abc import Iterator

from citation_styles.parser.labels import Label
from training.citations.examples import Example, Piece

_EDGES = re.compile(r"(\W*)(.*?)(\W*)\Z", re.S)
_MARKUP = re.compile(r"</?\w+>")
_IN = re.compile(r"\W*(?:[Ii]n|IN|[Dd]ans|[Ee]n|In the(?= Proc)|(?:To )?[Aa]ppear\w* in)\b:? ?")
_EDITOR_ROLE = re.compile(
    r"(?i)\b(?:eds|éds?|editors?|edited by|(?-i:ed)(?=\.)|(?-i:Ed)(?=\.\)|\.,)|hrsgg?|hgg?(?=[.)])"
    r"|herausg\w*|a c(?:ura|\.) di|(?<=\()(?:ed|dir|coord|orgs?|red)|sous la direction)\b"
)
_NUMBER = r"(?:[A-Z]?\d+[A-Za-z]?|[IVXLC]+\b)(?:[-–/]\d+)?"
_VOLUME_WORD = r"(?i:vol(?:ume)?|v|bd|band|jg|jahrgang|t|tome)"
_ISSUE_WORD = r"(?i:no?|nr|nº|number|num|núm|issue|h|heft|fasc)"
_RANGE = r"[A-Za-z]{0,2}\d+[A-Za-z]?(?: ?[-–—‐−]+ ?[A-Za-z]{0,2}\d+)?|[ivxlc]+(?:[-–][ivxlc]+)"
_YEAR = r"(?:1[6-9]|20)\d\d"
_NUMBER_PATTERNS = {
    Label.VOLUME: [
        rf"\W*{_ISSUE_WORD}\W*(?P<issue>{_NUMBER})\W*",
        rf"\W*(?:(?P<date>{_YEAR}) ?; ?)?(?:{_VOLUME_WORD}\W*)?(?P<volume>\d+(?=/)|{_NUMBER})"
        rf"(?:(?:\W+{_ISSUE_WORD}\W*|\W+)(?P<issue>(?!{_YEAR})(?:Suppl\W*)?{_NUMBER}))??"
        rf"(?:\W*[:,] ?(?P<pages>\d+[-–]\d+))?\W*",
    ],
    Label.ISSUE: [rf"\W*(?:{_ISSUE_WORD}\b\W*)?(?P<issue>\w.*?)\W*"],
    Label.PAGES: [
        r"\W*\d+ ?(?:pp?|S|pages|Seiten)\W*",
        rf"\W*(?:(?i:pp?|pages?|pgs?|s|seiten?|pág|str)\W*)?(?P<pages>{_RANGE})(?: ?ff?)?\W*",
    ],
    Label.GENRE: [r"\W*(?P<genre>\D+?)(?:\W+(?:No\W+)?(?P<number>[A-Z/-]*\d[\w/.-]*?))?\W*"],
}
_EDITION = re.compile(r"\W*(?:\d\w{0,2}|[Ss]econd|[Tt]hird|[Ff]ourth)\.? ?(?:[Ee]d\w*|Aufl\w*)\W*")
_PROCEEDINGS = re.compile(r"Proc|Conf|Symp|Workshop")
_SINGLE_LABELS = (Label.TITLE, Label.JOURNAL, Label.BOOKTITLE, Label.AUTHORS, Label.PAGES)


class _UnusableError(ValueError):
    pass


def harmonise(example: Example) -> Example | None:
    """The example under our conventions; None if its labels cannot be right."""
    pieces = _joined([piece._replace(text=_MARKUP.sub("", piece.text)) for piece in example.pieces])
    try:
        pieces = [part for piece in _with_roles(pieces) for part in _split(piece) if part.text]
    except _UnusableError:
        return None
    result = Example(_with_book_title(pieces), example.noisy)
    return result if _is_plausible(result) else None


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Neighbours with one label become one piece, with the punctuation between them."""
    result: list[Piece] = []
    for piece in pieces:
        between = 1 if len(result) > 1 and re.fullmatch(r"\W*|\W*and ", result[-1].text) else 0
        if piece.label != Label.OTHER and result and result[-1 - between].label == piece.label:
            joined = "".join(earlier.text for earlier in result[-1 - between :]) + piece.text
            result[-1 - between :] = [Piece(joined, piece.label)]
        else:
            result.append(piece)
    return result


def _with_roles(pieces: list[Piece]) -> Iterator[Piece]:
    """Words such as "eds." belong to the editors, and make editors of the names beside them."""
    for index, piece in enumerate(pieces):
        following = pieces[index + 1] if index + 1 < len(pieces) else Piece("")
        if piece.label == Label.AUTHORS and (
            _EDITOR_ROLE.search(piece.text)
            or (following.label == Label.OTHER and _EDITOR_ROLE.search(following.text[:12]))
        ):
            yield piece._replace(label=Label.EDITORS)
        elif piece.label == Label.OTHER and _EDITION.fullmatch(piece.text):
            yield piece._replace(label=Label.EDITION)
        elif (
            piece.label == Label.OTHER and len(piece.text) < 22 and _EDITOR_ROLE.search(piece.text)
        ):
            yield piece._replace(label=Label.EDITORS)
        elif piece.label == Label.OTHER and re.fullmatch(r"\W*et\.? al\W*", piece.text):
            yield piece._replace(label=pieces[index - 1].label)
        else:
            yield piece


def _split(piece: Piece) -> Iterator[Piece]:
    text, label = piece.text, piece.label
    if label in _NUMBER_PATTERNS:
        yield from _split_numbers(text, label)
        return
    if label in (Label.EDITORS, Label.BOOKTITLE, Label.JOURNAL) and (lead := _IN.match(text)):
        yield Piece(lead[0])
        text = text[lead.end() :]
    before, value, after = _EDGES.findall(text)[0]
    if value.count("(") > value.count(")") and after.startswith(")"):
        value, after = f"{value})", after[1:]
    yield from (Piece(before), piece._replace(text=value), Piece(after))


def _split_numbers(text: str, label: Label) -> Iterator[Piece]:
    matches = (re.fullmatch(pattern, text) for pattern in _NUMBER_PATTERNS[label])
    match = next(filter(None, matches), None)
    if not match:
        raise _UnusableError
    position = 0
    for name, value in match.groupdict().items():
        if value:
            yield from (Piece(text[position : match.start(name)]), Piece(value, Label(name)))
            position = match.end(name)
    yield Piece(text[position:])


def _with_book_title(pieces: list[Piece]) -> list[Piece]:
    """A book that is cited as a whole has a title and no container."""
    labels = [piece.label for piece in pieces]
    if Label.TITLE in labels or Label.BOOKTITLE not in labels:
        return pieces
    index = labels.index(Label.BOOKTITLE)
    before = "".join(piece.text for piece in pieces[:index])
    if re.search(r"\b[Ii]n\b", before) or _PROCEEDINGS.search(pieces[index].text):
        return pieces
    return [*pieces[:index], pieces[index]._replace(label=Label.TITLE), *pieces[index + 1 :]]


def _is_plausible(example: Example) -> bool:
    counts = Counter(piece.label for piece in example.pieces)
    fields = counts.keys() - {Label.OTHER}
    if len(fields) < 2 or any(counts[label] > 1 for label in _SINGLE_LABELS):
        return False
    if not example.noisy:
        return True
    worded = (Label.AUTHORS, Label.EDITORS, Label.PUBLISHER, Label.PLACE, Label.JOURNAL)
    return (
        Label.TITLE in fields
        and not {Label.JOURNAL, Label.BOOKTITLE} <= fields
        and not any(re.search(r"\d\d", text) for label in worded for text in example.values(label))
        and not any(": " in text for text in example.values(Label.PUBLISHER))
        and all(re.search(_YEAR, text) for text in example.values(Label.DATE))
        and not any(re.search(r"[.,] [Ii]n:", text) for text in example.values(Label.TITLE))
        and sum(len(text) for text in example.values(Label.OTHER) if "/" not in text) < 70
    )
