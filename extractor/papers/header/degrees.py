"""Academic titles and degrees around a name."""

import re

from extractor.papers.cue_phrases import terms

SHORT_DEGREE = re.compile(
    r"(?:[BM]\.?[AS]\.? ?)+|[A-Z]{2,6}|[A-Z][A-Za-z]?[A-Z][A-Za-z]{0,3}|(?:[A-Z]\.){2,}(?: [BM]Sc)?"
    r"|(?:[BMD]|Dip)(?:\.?[A-Z][a-z]{1,4}){1,2}\.|(?:[BM]|Dip)(?:[A-Z][a-z]{1,4}){1,2}"
)
# What follows "Dr." or "Dipl." in German and Czech titles, whatever the subject.
_REST_OF_TITLE = re.compile(r"(?:(?:h\. ?c|e\. ?h|E\. ?h|Ing|[a-z]{2,6})\.[ -]*)+")
_DIPLOMA = re.compile(r"Dipl\.?(?:[ -]*[A-Z][\w]+\.)+ |Dipl(?:\.|om)-[\w-]+ ")
_LAST_DEGREE = re.compile(r"(?<=\w\w) [BM]\. ?A\.$")


def without_degrees(piece: str) -> str:
    words = _without_titles(piece).split()
    if len(words) > 2:
        words = _LAST_DEGREE.sub("", " ".join(words)).split()
    degrees = terms("degrees")
    for index in (0, *range(2, len(words))):
        rest = " ".join(words[index:])
        # "M. D." and "Md" before a family name are given names.
        if degrees.are(rest) or (index and "." not in words[index][:2] and _starts_degrees(rest)):
            return " ".join(words[:index])
    return " ".join(words)


def _without_titles(piece: str) -> str:
    # In "PD QUILL" and "DR LIND" they are initials.
    if re.fullmatch(r"[A-Z]{2} \S{3,}", piece):
        return piece
    while True:
        if diploma := _DIPLOMA.match(piece):
            piece = piece[diploma.end() :]
        elif label := terms("titles").after_label(piece):
            subject = _REST_OF_TITLE.match(label[1])
            piece = label[1][subject.end() if subject else 0 :]
        else:
            return piece


def _starts_degrees(text: str) -> bool:
    label = terms("degrees").after_label(text)
    return label is not None and (text[:2].isupper() or terms("degrees").start(label[1]))
