"""Files as literature databases write them, which is seldom as the specification says."""

import pytest

from citation_styles import Name
from citation_styles.formats import read_records
from tests.citation_styles.formats.samples import described, outline, read_one

ROTH, CZERWIK = Name("Roth", "Ida"), Name("Czerwik", "Olek")
INITIALS = [Name("Roth", "I."), Name("Czerwik", "O.")]

PUBMED = """
PMID- 12345
IS  - 1234-5679 (Electronic)
VI  - 12
IP  - 3
DP  - 2019 Mar 14
TI  - [Bogs and their ditches].
PG  - 101-9
LID - S0000-1 [pii]
LID - 10.5555/torf.12 [doi]
FAU - Roth, Ida
AU  - Roth I
AD  - Moorstadt
CN  - Peat Study Group
LA  - ger
TT  - Moore und
      ihre Gräben.
PL  - Germany
TA  - Z Torfk
JT  - Torfkunde
OT  - peat
"""
WEB_OF_SCIENCE = """FN An Invented Index
VR 1.0
PT J
AU Roth, I
AF Roth, Ida
CA Peat Study Group
TI Moore und
   ihre Gräben
SO Torfkunde
LA German
DT Article
DE peat
CR Czerwik O, 2001, FENS, V1, P1, DOI 10.5555/cited
   Eskola I, 2002, FENS, V2, P1
SN 1234-5679
PD MAR 14
PY 2019
VL 12
IS 3
BP 101
EP 109
DI 10.5555/torf.12
PM 12345
UT WOS:1
ER

EF
"""


def ris(lines, kind="JOUR"):
    return f"TY  - {kind}\nTI  - Fens\n{lines}\nER  - \n"


@pytest.mark.parametrize("text", [PUBMED, WEB_OF_SCIENCE], ids=["pubmed", "wos"])
def test_tagged_formats_that_are_only_read(text):
    assert described(read_one(text), without=["id"]) == {
        "type": "article-journal",
        "title": "Moore und ihre Gräben",
        "authors": [ROTH, Name(literal="Peat Study Group")],
        "container": "Torfkunde",
        "year": 2019,
        "month": 3,
        "day": 14,
        "volume": "12",
        "issue": "3",
        "pages": "101-109",
        "doi": "10.5555/torf.12",
        "pmid": "12345",
        "issn": "1234-5679",
        "language": "de",
        "keywords": ["peat"],
    }
    assert outline(text + text) == ["Moore und ihre Gräben"] * 2


def test_an_entry_that_has_lost_its_boundary_is_not_joined_to_another():
    assert outline("PMID- 1\nTI  - A.\n\nTI  - B.\n\nPMID- 3\nTI  - C.") == [1, "C"]
    assert outline("PT J\nTI A\n\nPT J\nTI B\nER\n") == [1, "B"]


@pytest.mark.parametrize(
    ("text", "attribute", "expected"),
    [
        (ris("M1  - (Roth I., ida@example.edu) Moorstadt 1"), "number", ""),
        (ris("M1  - 3\nIS  - 3"), "number", ""),
        (ris("M1  - e1002"), "number", "e1002"),
        (ris("M1  - 7\nT2  - Mire Studies", "BOOK"), "series_number", "7"),
        (ris("ET  - 2017/05/02"), "edition", ""),
        (ris("ET  - 20170502", "CHAP"), "edition", ""),
        (ris("ET  - 2nd", "BOOK"), "edition", "2nd"),
        ("%0 Journal Article\n%T Fens\n%7 2017/05/02", "edition", ""),
        (ris("A2  - Roth, I., Czerwik, O., Roth, Eskola, I."), "editors", []),
        (ris("A2  - Roth, I., Czerwik, O.", "CHAP"), "editors", INITIALS),
        (ris("A2  - Czerwik, Olek\nA3  - Roth, Ida", "BOOK"), "editors", [ROTH]),
        (ris("L3  - 10.5555/fen"), "doi", "10.5555/fen"),
        (ris("M3  - doi: 10.5555/fen"), "genre", ""),
        (ris("N1  - Corrects 10.5555/other"), "doi", ""),
        (ris("T2  - A second title\nJF  - Torf"), "container", "Torf"),
        (ris("T2  - Fen Days\nC3  - Proceedings", "CONF"), "container", "Proceedings"),
        (ris("T2  - Fen Days\nC3  - A University\nAN  - WOS:1", "CPAPER"), "container", "Fen Days"),
        (ris("A4  - Peat Society,", "CONF"), "translators", []),
        (ris("AU  - Roth, Ida; Czerwik, Olek"), "authors", [ROTH, CZERWIK]),
        (ris("AU  - Ida Roth and Olek Czerwik"), "authors", [ROTH, CZERWIK]),
        (ris("AU  - Roth I., Czerwik O."), "authors", INITIALS),
        (ris("AU  - Eskola Roth, Ida Maria"), "authors", [Name("Eskola Roth", "Ida Maria")]),
        (ris("AU  - Roth, U. A."), "authors", [Name("Roth", "U. A.")]),
        (ris("AU  - Roth, Ida et al."), "et_al", True),
        (ris("Au  - Roth, Ida"), "authors", [ROTH]),
        ("ty - jour\nti - Fens\ner -", "title", "Fens"),
        (ris("AB  - Wo geht\ner - der Torf - hin?"), "abstract", "Wo geht er - der Torf - hin?"),
    ],
)
def test_a_value_is_taken_only_for_what_it_can_be(text, attribute, expected):
    assert getattr(read_one(text), attribute) == expected


def test_tags_between_entries_belong_to_neither():
    entries = list(read_records(f"{ris('')}DO  - 10.5555/stray\n\n" * 2))
    assert [(entry.title, entry.doi) for entry in entries] == [("Fens", "")] * 2


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("given=Piet, prefix=van der, family=Wiele", Name("van der Wiele", "Piet")),
        (r"\ifmmode \check{S}\else \v{S}\fi{}ach, E.", Name("Šach", "E.")),
        (r"Gr$\ddot{\rm u}$n, In$\acute{e}$s", Name("Grün", "Inés")),
        (r"Roth$^{\dagger}$, Ida*", ROTH),
        (r"Ida Roth\textsuperscript{1,2}", ROTH),
    ],
)
def test_bibtex_names(source, name):
    assert read_one(f"@misc{{k, author = {{{source}}}}}").authors == [name]


@pytest.mark.parametrize(
    ("fields", "journal"),
    [
        (r"journal = {\apj}", "The Astrophysical Journal"),
        (r"journal = {{\torf}}", "torf"),
        ("Funding Text 1 = {None}, Usage-Count-(Last-180-days) = {1}, journal = {Torf}", "Torf"),
    ],
)
def test_bibtex_journals(fields, journal):
    assert read_one(f"  @article {{k,\n {fields}}}").container == journal


@pytest.mark.parametrize(
    "text",
    [
        "Title,Author Names,Source,Source title,Publication Year\n"
        'Fens,"Roth I., Czerwik O.","Torf (2019) 12:3",Torf,2019',
        "display_name,authorships.author.display_name,primary_location.source.display_name,"
        "publication_year\nFens,I. Roth|O. Czerwik,Torf,2019",
        'Title,Authors,Published Year,Journal\nFens,"Roth, I.; Czerwik, O.",2019,Torf',
        'Authors,Title,Publication,Year\n"Roth, I.; Czerwik, O.; ",Fens,Torf,2019',
        'Author(s),Title,Source,Year\n"Roth, I.\n and Czerwik, O.",Fens,Torf,2019',
        "AU\tAF\tTI\tSO\tPY\nRoth, I\tRoth, I.; Czerwik, O.\tFens\tTorf\t2019",
    ],
    ids=["embase", "openalex", "covidence", "scholar", "cochrane", "wos"],
)
def test_tables(text):
    record = read_one(text)
    assert (record.title, record.authors) == ("Fens", INITIALS)
    assert (record.container, record.year) == ("Torf", 2019)


def test_unused_columns_and_a_guessed_encoding_are_named():
    data = "Titel;Autor;Fach;Notiz\nÜber Gräben;Brühlmann, Jörg;a;b\n".encode("cp850")
    remarks = []
    (record,) = read_records(data, remark=remarks.append)
    assert record.authors == [Name("Brühlmann", "Jörg")]
    assert remarks[0].startswith("not Unicode, so read as cp")
    assert remarks[1:] == ["columns not used: Fach, Notiz"]
    remarks.clear()
    (record,) = read_records(data, encoding="cp866", remark=remarks.append)
    assert (record.title, len(remarks)) == ("Ъber GrДben", 1)


@pytest.mark.parametrize(
    "line",
    [
        "M1  - University of Moorstadt 24118 Germany",
        "ET  - Epub ahead of print",
        "A2  - Czerwik, O.\nA2  - Eskola, I.",
        "C7  - ida@example.edu",
        "VL  - n/a\nSP  - N.PAG\nIS  - https://example.edu/1",
    ],
)
def test_a_value_that_cannot_be_what_its_tag_means(line):
    author = "AU  - Roth, Ida"
    assert described(read_one(ris(f"{author}\n{line}"))) == described(read_one(ris(author)))


@pytest.mark.parametrize(
    "text",
    [
        ris("AU  - Roth, Ida (Moorstadt University)\nAU  - Czerwik, Olek 1970-"),
        r"@book{a, title={Fens}, author={Ida Roth\thanks{equal} and Czerwik, Olek (joint first)}}",
        'Title,Authors,Author full names\nFens,Roth I.,"Roth, Ida (5701); Czerwik, Olek (88)"',
    ],
)
def test_what_stands_beside_a_name_is_no_part_of_it(text):
    assert read_one(text).authors == [ROTH, CZERWIK]


@pytest.mark.parametrize(
    "text",
    [
        '"TITLE","Fens"\n"AUTHOR NAMES","Roth I.","Czerwik O."\n"SOURCE","{}"\n',
        'Title,Author Names,Source\nFens,"Roth I., Czerwik O.","{}"\n',
    ],
)
def test_embase_with_its_fields_in_rows_or_columns(text):
    work = read_one(text.format("Torfkunde (2019) 12:3 (101-109). Date of Publication: 2019"))
    assert (work.authors, work.container, work.year) == (INITIALS, "Torfkunde", 2019)
    assert (work.volume, work.issue, work.pages) == ("12", "3", "101-109")


def test_a_year_that_is_padded_to_a_date_has_no_day():
    work = read_one("title,publication_year,publication_date\nFens,2019,2019-01-01")
    assert (work.year, work.month, work.day) == (2019, None, None)


@pytest.mark.parametrize("relation", ["Torfhefte ; 12", "Torfhefte;12"])
def test_a_numbered_series_in_dublin_core(relation):
    work = read_one(f"<dc><title>Fens</title><relation>{relation}</relation></dc>")
    assert (work.series, work.series_number) == ("Torfhefte", "12")


@pytest.mark.parametrize(
    ("line", "families"),
    [
        ("Anna Roth, Peter Czerwik", ["Roth", "Czerwik"]),
        ("Eskola Roth, Ida Maria", ["Eskola Roth"]),
    ],
)
def test_a_comma_parts_two_names_only_if_both_are_whole(line, families):
    assert [name.family for name in read_one(ris(f"AU  - {line}")).authors] == families


@pytest.mark.parametrize("addition", ["; 0000-0002-1825-0097", " [0000-0002-1825-0097]", " (PhD)"])
def test_a_bare_orcid_or_a_degree_is_no_part_of_a_creator(addition):
    work = read_one(f"<dc><title>Fens</title><creator>Roth, Ida{addition}</creator></dc>")
    assert work.authors == [ROTH]
