"""Train the classifier of header lines, and print its accuracy on a tenth of the headers.

    python -m training.papers FOLDER

FOLDER holds GROBID's labelled data in grobid-header/, grobid-names/, grobid-affiliations/ and
grobid-citation/, and AnyStyle's in anystyle/. The weights replace those in the package.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pycrfsuite
from lxml import etree

from extractor.papers.header.roles import WEIGHTS, Roles, features, roles_of

Example = tuple[str, str]

_HEADER_ROLES = {
    "docTitle": "title",
    "docAuthor": "author",
    "affiliation": "affiliation",
    "address": "affiliation",
    "div": "prose",
    **dict.fromkeys(("reference", "note", "date", "idno", "title", "meeting", "ptr"), "note"),
}
# The extractor takes superscripts out before it asks; in the labelled text they are inline.
_MARKS = re.compile(r"(?<!\S)(?:[\d*†‡§¶∗#,]{1,5}|[a-f](?:,[a-f])*)(?!\S)|[*†‡§¶∗]")
_PARSER = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
_MIN_FEATURE_COUNT = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    chance = random.Random(0)
    headers = sorted((folder / "grobid-header").rglob("*.xml"))
    held_out = [path for path in headers if zlib.crc32(path.name.encode()) % 10 == 0]
    # The names and affiliations were cut from the same papers as the headers.
    unseen = {path.name.split(".")[0] for path in held_out}
    examples = [
        *header_lines(path for path in headers if path not in held_out),
        *names(_files(folder / "grobid-names", unseen)),
        *affiliations(_files(folder / "grobid-affiliations", unseen)),
        *reference_fields(_files(folder / "grobid-citation") + _files(folder / "anystyle")),
    ]
    examples = sorted(set(examples))
    weights = train(examples + list(variants(examples, chance)))
    text = json.dumps(weights, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    Path(str(WEIGHTS)).write_bytes(gzip.compress(text.encode(), mtime=0))
    tests = list(header_lines(held_out))
    right = sum(getattr(roles_of(line), role) == max(roles_of(line)) for line, role in tests)
    print(f"{len(weights)} features; {right / len(tests):.3f} of {len(tests)} unseen lines right")


def header_lines(paths: Iterable[Path]) -> Iterator[Example]:
    for element in _elements(paths, *_HEADER_ROLES):
        role = _HEADER_ROLES[etree.QName(element).localname]
        for line in _lines(element):
            text = _without_marks(line) if role in ("author", "affiliation") else line
            if len(text) > 2:
                yield text, role


def names(paths: Iterable[Path]) -> Iterator[Example]:
    for person in _elements(paths, "persName"):
        parts = person.iter("{*}forename", "{*}middlename", "{*}surname")
        if " " in (name := " ".join(word for part in parts for word in _lines(part))):
            yield name, "author"


def affiliations(paths: Iterable[Path]) -> Iterator[Example]:
    for element in _elements(paths, "orgName", "address"):
        if text := " ".join(_lines(element)).strip(" ,."):
            yield text, "affiliation"


def reference_fields(paths: Iterable[Path]) -> Iterator[Example]:
    """References add names, titles and journals from more languages than the headers have."""
    for element in _elements(paths, "author", "title", "journal", "container-title"):
        text = " ".join(_lines(element)).strip(" ,.:;\"“”'‘’")
        tag = etree.QName(element).localname
        if tag == "author":
            # "Family, Given" is turned round, as headers print it.
            yield re.sub(r"^([\w-]+), ([\w. -]+)$", r"\2 \1", text), "author"
        elif tag != "title" or element.get("level") == "j":
            if text.count(" ") > 1:
                yield text, "note"
        elif element.get("level") != "m":
            yield text, "title"


def variants(examples: list[Example], chance: random.Random) -> Iterator[Example]:
    """The same lines in capitals, and titles broken as a narrow column would break them."""
    for text, role in examples:
        if role != "prose" and chance.random() < 0.15:
            yield text.upper(), role
        words = text.split()
        if role == "title" and len(words) > 3 and chance.random() < 0.6:
            start = chance.randrange(len(words) - 2)
            yield " ".join(words[start : start + chance.choice((2, 2, 3))]).title(), role


def train(examples: list[Example]) -> dict[str, list[float]]:
    """A chain of one item makes CRFsuite a logistic regression."""
    described = [(sorted(features(text)), role) for text, role in examples if text]
    counts = Counter(name for found, _ in described for name in found)
    trainer = pycrfsuite.Trainer(verbose=False)
    for found, role in described:
        trainer.append([[name for name in found if counts[name] >= _MIN_FEATURE_COUNT]], [role])
    trainer.set_params(
        {"c1": 0.15, "c2": 0.4, "max_iterations": 120, "feature.possible_states": True}
    )
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger = pycrfsuite.Tagger()
        tagger.open(f"{folder}/model")
        learnt = tagger.info().state_features
    weights: dict[str, list[float]] = defaultdict(lambda: [0] * len(Roles._fields))
    for (name, role), weight in learnt.items():
        if abs(weight) >= 0.05:
            weights[name][Roles._fields.index(role)] = round(weight, 2)
    return weights


def _files(folder: Path, left_out: Iterable[str] = ()) -> list[Path]:
    return sorted(path for path in folder.rglob("*.xml") if path.name.split(".")[0] not in left_out)


def _elements(paths: Iterable[Path], *tags: str) -> Iterator[etree._Element]:
    for path in paths:
        yield from etree.parse(path, _PARSER).iter(*(f"{{*}}{tag}" for tag in tags))


def _lines(element: etree._Element) -> list[str]:
    for line_break in element.iter("{*}lb"):
        line_break.text = "¦"
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return [" ".join(line.split()) for line in text.split("¦") if line.strip()]


def _without_marks(line: str) -> str:
    return " ".join(_MARKS.sub("", line).split()).replace(" ,", ",")


if __name__ == "__main__":
    main()
