"""RIS and both of EndNote's formats."""

from dataclasses import replace

import pytest
import rispy
from lxml import etree

from citation_styles import Name
from citation_styles.formats import read_records
from tests.citation_styles.formats.samples import (
    ARTICLE,
    AWKWARD_TITLE,
    CHAPTER,
    described,
    outline,
    read_one,
    written,
)

RIS = """Provider: An Invented Press
Content: text/plain

TY  - JOUR
ID  - q19
T1  - Über Moore und
      ihre Gräben
A1  - Quandt,Jördis,
A1  - Peat Society,
JO  - Z. Torfk.
JF  - Zeitschrift für Torfkunde
Y1  - 2019/03//
SP  - 1
EP  - 12
KW  - peat
drainage
SN  - 1234-5679 (Print)
UR  - http://dx.doi.org/10.5555/TORF
L1  - internal-pdf://1/moore.pdf
ER  -
"""
TAGGED = """%0 Journal Article
%F q19
%T Über Moore und
ihre Gräben
%A Quandt, Jördis
%A Peat Society,
%J Zeitschrift für Torfkunde
%D 2019
%8 Mar
%P 1–12
%K peat
drainage
%@ 1234-5679
%R doi:10.5555/torf
"""
XML = """<?xml version="1.0" encoding="UTF-8" ?><xml><records><record><rec-number>q19</rec-number>
<ref-type>17</ref-type><contributors><authors>
<author><style face="normal">Quandt, Jördis</style></author><author>Peat Society,</author>
</authors></contributors><titles><title><style face="normal">Über </style><style
face="italic">Moore</style><style face="normal"> und&#xD;ihre Gräben</style></title></titles>
<periodical><full-title>Zeitschrift für Torfkunde</full-title></periodical><pages>1-12</pages>
<keywords><keyword>peat</keyword><keyword>drainage</keyword></keywords>
<dates><year>2019</year><pub-dates><date>March</date></pub-dates></dates><isbn>1234-5679</isbn>
<urls><pdf-urls><url>internal-pdf://1/moore.pdf</url></pdf-urls></urls>
<electronic-resource-num>10.5555/torf</electronic-resource-num></record></records></xml>"""


@pytest.mark.parametrize("text", [RIS, TAGGED, XML], ids=["ris", "tagged", "xml"])
def test_other_programs_files(text):
    record = read_one(text)
    assert record.raw in text
    assert described(record, without=["url"]) == {
        "id": "q19",
        "type": "article-journal",
        "title": "Über Moore und ihre Gräben",
        "authors": [Name("Quandt", "Jördis"), Name(literal="Peat Society")],
        "container": "Zeitschrift für Torfkunde",
        "year": 2019,
        "month": 3,
        "pages": "1-12",
        "keywords": ["peat", "drainage"],
        "issn": "1234-5679",
        "doi": "10.5555/torf",
    }


@pytest.mark.parametrize(
    "text",
    [
        "TY  - EDBOOK\nAU  - Roth, Ida\nTI  - Wet Places\nT2  - Mire Studies\nSP  - 320\nER  - ",
        "%0 Edited Book\n%A Roth, Ida\n%T Wet Places\n%B Mire Studies\n%P 320",
    ],
)
def test_fields_mean_other_things_in_an_edited_book(text):
    assert described(read_one(text)) == {
        "type": "book",
        "title": "Wet Places",
        "editors": [Name("Roth", "Ida")],
        "series": "Mire Studies",
    }


def test_broken_ris_entries_are_reported_and_never_joined():
    text = (
        "TY  - BOOK\nTI  - Unended\n"
        "TY  - BOOK\nTI  - Whole\nER  - \n"
        "TI  - Unstarted\nER  - \n"
        "TY  - BOOK\nTI  - Cut o"
    )
    assert outline(text) == [1, "Whole", 6, 8]


def test_an_endnote_entry_without_its_type_is_not_joined_to_the_one_before():
    text = (
        "%0 Book\n%T One\n%X First part.\n\nSecond part.\n\n%A Roth, Ida\n%T Two\n\n%0 Book\n%T 3"
    )
    assert outline(text) == ["One", 7, "3"]
    first = next(read_records(text))
    assert (first.authors, first.abstract) == ([], "First part. Second part.")


def test_ill_formed_xml_costs_only_its_record():
    titles = ["One", "Reed & rush", "<open>", "Four"]
    records = [f"<record><titles><title>{title}</title></titles></record>" for title in titles]
    text = "\n".join(["<xml><records>", *records, "<record><titles>"])
    assert outline(text) == ["One", 3, 4, "Four", 6]


def test_another_parser_reads_the_ris_export():
    data = written([replace(ARTICLE, title=AWKWARD_TITLE), CHAPTER], "ris")
    article, chapter = rispy.loads(data.decode())
    assert (article["type_of_reference"], article["title"]) == ("JOUR", AWKWARD_TITLE)
    assert article["authors"][:2] == ["Öztürk-Quandt, Jördis", "van der Wiele, Piet, Jr."]
    assert (article["year"], article["start_page"], article["end_page"]) == ("2019", "1", "12")
    assert chapter["secondary_title"] == CHAPTER.container
    assert chapter["secondary_authors"] == ["Brandvold, Ylva", "Czerwik, Olek"]


def test_the_tagged_export_has_a_field_on_each_line():
    lines = written([replace(CHAPTER, title=AWKWARD_TITLE)], "endnote").decode().splitlines()
    assert lines[0] == "%0 Book Section"
    assert {f"%T {AWKWARD_TITLE}", f"%B {CHAPTER.container}", "%E Czerwik, Olek"} < set(lines)
    assert all(line.startswith("%") for line in lines[:-1])


def test_the_xml_export_has_endnotes_structure():
    root = etree.fromstring(written([replace(ARTICLE, title=AWKWARD_TITLE)], "endnote-xml"))
    (record,) = root.xpath("/xml/records/record")
    assert (record[0].get("name"), record[0].text) == ("Journal Article", "17")
    assert record.findtext("titles/title") == AWKWARD_TITLE
    assert record.findtext("urls/related-urls/url") == ARTICLE.url
    assert [child.tag for child in record][-3:] == ["label", "language", "urls"]
