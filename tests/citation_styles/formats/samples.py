"""Records and shortcuts that the tests of all formats share."""

import io

from citation_styles import Name, Record
from citation_styles.formats import BrokenEntry, read_records, write_records
from citation_styles.record import FIELDS

AWKWARD_TITLE = "=Salt & pepper: 50% of {wet} soils have pH <7 -- #1 costs $5_000 ~ \\ ^"
AWKWARD_DOI = "10.5555/(sici)1234-5679(199803)4:2<117::aid-moor_3>3.0.co;2-x"

ARTICLE = Record(
    id="w1",
    type="article-journal",
    title="Über Moore und ihre Gräben",
    authors=[
        Name("Öztürk-Quandt", "Jördis"),
        Name("van der Wiele", "Piet", "Jr."),
        Name(literal="Institute for Peat, Fen and Bog"),
    ],
    year=2019,
    month=3,
    day=14,
    container="Zeitschrift für Torfkunde",
    volume="12",
    issue="3/4",
    pages="1-12",
    doi="10.5555/torf.2019_12",
    issn="1234-5679",
    url="https://example.edu/a?b=1&c=%20",
    pdf="https://example.edu/moore.pdf",
    abstract="Ditches drain; bogs shrink.",
    keywords=["peat", "drainage, deep"],
    language="de",
)
CHAPTER = Record(
    id="w2",
    type="chapter",
    title="Counting sedges",
    authors=[Name("Achterberg", "M. L.")],
    editors=[Name("Brandvold", "Ylva"), Name("Czerwik", "Olek")],
    year=2004,
    container="A Handbook of Wet Places",
    series="Mire Studies",
    edition="2",
    pages="101-118",
    publisher="Reed & Rush",
    place="Emden",
    isbn="9781234567897",
)
THESIS = Record(
    id="w3",
    type="thesis",
    title="Mosses under glass",
    authors=[Name("Dunkelgrün", "Ansgar")],
    year=2021,
    publisher="Universität Moorstadt",
    genre="Masterarbeit",
    urn="urn:nbn:de:0000-12345",
    handle="20.500.99999/42",
)
PREPRINT = Record(
    id="w4",
    type="article",
    title="Fens from orbit",
    authors=[Name("Eskola-Roth", "Ida")],
    year=2023,
    arxiv="2301.00001",
    pmid="12345",
)
RECORDS = [ARTICLE, CHAPTER, THESIS, PREPRINT]


def written(records, format_name):
    stream = io.BytesIO()
    write_records(records, format_name, stream)
    return stream.getvalue()


def read_one(data, format_name=None):
    (record,) = read_records(data, format_name)
    assert isinstance(record, Record), record
    return record


def outline(data, format_name=None):
    """Each entry's title, or the line of a broken one."""
    return [
        entry.line if isinstance(entry, BrokenEntry) else entry.title
        for entry in read_records(data, format_name)
    ]


def described(record, without=()):
    names = (name for name in ("id", *FIELDS) if name not in without)
    return {name: value for name in names if (value := getattr(record, name))}
