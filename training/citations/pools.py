"""The values that templates are filled with: fields of the real references, and numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase

from citation_styles.parser.labels import Label
from citation_styles.record import Name
from training.citations.examples import Example
from training.citations.expansion import Context, Grammar, Pool
from training.citations.people import write_names

_GRAMMAR_FOLDER = Path(__file__).with_name("grammar")
_GERMAN = re.compile(r"\b(?:und|[Dd]er|[Dd]ie|[Zz]ur|zum|im|für|[Ee]ine|über)\b|ung\b|schrift")
_EAST_ASIAN = re.compile(r"[\u3040-\ud7af]")
_DAMAGED = re.compile(r" [.,]|//|[a-z]{22}|[a-z]{4}[A-Z][a-z]{3}")
# The product's own word lists are not used here, so that they can change without a new first stage.
_MEETING = re.compile(r"Proc|Conf|Symp|Workshop|Congr|Meeting|Tagung|\b[A-Z][a-z]{0,4}[A-Z]{2}")
_ORGANISATION = re.compile(
    r"\b(?:of|for|für)\b|Institut|Ministe|Commi|Associat|Organi[sz]|Societ|Council|Group|Agency"
)
_FAMILY = r"(?:(?:van|von|de|der|da|di|ten) )*(?:[OD]['’]|Ma?c)?[A-ZÀ-Ž][a-zß-ž]+"
_GIVEN = r"[A-ZÀ-Ž][a-zà-ž]+(?:-[^\W\d_]+)?"
_BETWEEN_NAMES = re.compile(r"[,;&*\d]| and ")
_FULL_NAME = re.compile(rf" *({_GIVEN}) (?:[A-Z]\.? )*({_FAMILY}) *")
_BESIDE_INITIALS = re.compile(rf"\b({_FAMILY})(?=,? [A-Z]{{1,2}}\b)|(?<=[A-Z]\. )({_FAMILY})\b")


def build_grammar(references: Sequence[Example], texts: Mapping[str, list[str]]) -> Grammar:
    grammar = Grammar(_GRAMMAR_FOLDER)
    grammar.pools = {
        **_text_pools(references, texts),
        **_number_pools(),
        **_name_pools(grammar),
        "title_case": lambda context: _title_case(grammar.text("plain_title", context)),
        "upper_case": lambda context: grammar.text("plain_title", context).upper(),
        "capitals": lambda context: grammar.text("inverted_name", context).upper(),
    }
    return grammar


def _pick_from(values: Iterable[str]) -> Pool:
    distinct = sorted(set(values))
    return lambda context: context.random.choice(distinct)


def _text_pools(references: Sequence[Example], texts: Mapping[str, list[str]]) -> dict[str, Pool]:
    def values(label: Label, examples: Iterable[Example] = references) -> list[str]:
        found = (text for example in examples for text in example.values(label))
        return [
            text
            for text in found
            if 1 < len(text) < 220 and not _DAMAGED.search(text) and not _EAST_ASIAN.search(text)
        ]

    clean = [example for example in references if not example.noisy]
    books = [e for e in references if not e.values(Label.JOURNAL) and e.values(Label.PLACE)]
    titles = values(Label.TITLE)
    # A full stop inside a doubtful title is often a field that its labeller missed.
    plain_titles = [text for text in titles if ". " not in text] + values(Label.TITLE, clean)
    journals = [text for text in values(Label.JOURNAL) if len(text) < 80]
    volumes = [
        text for text in values(Label.BOOKTITLE) if ", " not in text and ". " not in text[8:]
    ]
    bylines = [*values(Label.AUTHORS), *texts["byline"]]
    groups = [text for text in bylines if _ORGANISATION.search(text)]
    bylines = [text for text in bylines if not _ORGANISATION.search(text)]
    parts = (part for text in bylines for part in _BETWEEN_NAMES.split(text))
    people = [found.groups() for found in map(_FULL_NAME.fullmatch, parts) if found]
    families = (found[0] for text in bylines for found in _BESIDE_INITIALS.finditer(text))
    lists = {
        "real_title": plain_titles + texts["title"],
        "real_book": [text for text in values(Label.TITLE, books) if ". " not in text],
        "real_german_title": filter(_GERMAN.search, titles + volumes),
        "real_journal": journals,
        "real_german_journal": filter(_GERMAN.search, journals),
        "real_proceedings": filter(_MEETING.search, volumes),
        "real_publisher": [text for text in values(Label.PUBLISHER) if not re.search("[,;]", text)],
        "real_place": [text for text in values(Label.PLACE, clean) if len(text) < 28],
        "real_family": [*(family for _, family in people), *families],
        "real_given": [given for given, _ in people],
        "real_organisation": [text for text in groups if len(text) < 70 and "," not in text],
        "real_sentence": texts["sentence"],
        "real_affiliation": texts["affiliation"],
    }
    return {name: _pick_from(entries) for name, entries in lists.items()}


def _number_pools() -> dict[str, Pool]:
    def between(low: int, high: int, width: int = 0) -> Pool:
        return lambda context: str(context.random.randint(low, high)).zfill(width)

    def acronym(context: Context) -> str:
        return "".join(context.random.choices(ascii_uppercase, k=context.random.randint(3, 5)))

    return {
        "recent_year": between(1985, 2029),
        "old_year": between(1780, 1990),
        "short_year": between(0, 99, 2),
        "digit": between(1, 9),
        "dozen": between(1, 12),
        "padded_month": between(1, 12, 2),
        "day": between(1, 28),
        "tens": between(1, 70),
        "hundreds": between(70, 900),
        "thousands": between(1000, 14000),
        "long_number": between(10_000, 199_999, 6),
        "letter": _pick_from(ascii_uppercase),
        "acronym": acronym,
        "page_range": _page_range,
    }


def _page_range(context: Context) -> str:
    random = context.random
    first = random.randint(1, random.choice((30, 300, 300, 700, 3000, 12000)))
    last = str(first + random.randint(1, 35))
    dash = random.choice(("-", "-", "-", "-", "–", "–", "–", "--", " - ", " – ", "- "))
    return f"{first}{dash}{last[-2:] if random.random() < 0.08 else last}"


def _name_pools(grammar: Grammar) -> dict[str, Pool]:
    def names(counts: Sequence[int], *, natural: bool = False) -> Pool:
        def write(context: Context) -> str:
            def person() -> Name:
                return Name(grammar.text("family", context), grammar.text("given", context))

            count = context.random.choice(counts)
            return write_names(context.random, context.language, count, person, natural=natural)

        return write

    return {
        "many_people": names((1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 9)),
        "few_people": names((1, 1, 1, 2, 2, 3)),
        "natural_people": names((1, 1, 2, 2, 3, 4), natural=True),
    }


def _title_case(text: str) -> str:
    return " ".join(word[0].upper() + word[1:] if len(word) > 3 else word for word in text.split())
