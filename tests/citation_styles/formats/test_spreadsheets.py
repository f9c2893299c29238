import csv
import io
from dataclasses import replace

import pytest

from citation_styles import Name
from citation_styles.formats import FormatError
from citation_styles.formats.dates import read_date
from citation_styles.formats.table import Row, read_table
from tests.citation_styles.formats.samples import (
    ARTICLE,
    CHAPTER,
    described,
    outline,
    read_one,
    written,
)

ZOTERO = """"Key","Item Type","Publication Year","Author","Title","Publication Title","Date",\
"Date Added","Pages","Issue","Type","Number"
"q19","journalArticle","2019","Quandt, Jördis; Roth, Ida","Moore: Ein Blick","Torf","2019",\
"2024-01-05 10:00:00","1–12","3","",""
"""
JABREF = r"""BibliographyType,Identifier,Author,Title,Journal,Number,Pages,Year,Booktitle
7,"q19","Quandt, J{\"o}rdis; Roth, Ida","Moore: Ein Blick","Torf",3,"1--12",2019,""
"""
CITAVI = """BibTeX-Key\tDokumententyp\tAutor, Herausgeber oder Institution\tTitel\tUntertitel\t\
Jahr ermittelt\tZeitschrift\tHeftnummer\tSeiten von–bis
q19\tZeitschriftenaufsatz\tQuandt, Jördis; Roth, Ida\tMoore\tEin Blick\t2019\tTorf\t3\t1–12
"""
EXCEL = """sep=;
Publikationen des Instituts, Stand 2024;;;;;;;
Titel;;;;;;;
;;;;;;;
ID;Art;Autor(en);TITEL *;Jahr (JJJJ);Zeitschrift;Heft;Seiten
q19;Artikel;Jördis Quandt und Ida Roth;"Moore:
Ein Blick";2.019; Torf ;="3";S. 1-12
;;;;;;;
ID;Art;Autor(en);TITEL *;Jahr (JJJJ);Zeitschrift;Heft;Seiten
"""


@pytest.mark.parametrize(
    "text", [ZOTERO, JABREF, CITAVI, EXCEL], ids=["zotero", "jabref", "citavi", "excel"]
)
def test_tables_as_programs_save_them(text):
    assert described(read_one(text.encode("cp1252"))) == {
        "id": "q19",
        "type": "article-journal",
        "title": "Moore: Ein Blick",
        "authors": [Name("Quandt", "Jördis"), Name("Roth", "Ida")],
        "year": 2019,
        "container": "Torf",
        "issue": "3",
        "pages": "1-12",
    }


def test_zoteros_second_type_column_is_the_genre_and_a_comma_stays_inside_its_name():
    record = read_one('Item Type,Author,Title,Type\nthesis,"Eskola Roth, Ida Maria",Fens,Diss.')
    assert (record.type, record.genre) == ("thesis", "Diss.")
    assert record.authors == [Name("Eskola Roth", "Ida Maria")]


def test_zoteros_markup_is_dropped_and_its_spare_columns_fill_gaps():
    record = read_one(
        "Item Type,Author,Title,Publication Title,Manual Tags,Automatic Tags,Conference Name\n"
        'conferencePaper,"Roth, Ida",On <i>Sphagnum</i>,,,peat; moss,Fen Days'
    )
    assert (record.title, record.container) == ("On Sphagnum", "Fen Days")
    assert record.keywords == ["peat", "moss"]


def test_citavis_parent_column_is_the_container():
    assert read_one("Titel;Übergeordneter Titeleintrag (In:)\nMoore;Torf").container == "Torf"


def test_what_excel_has_mangled_is_left_out():
    record = read_one("Titel;Seiten;Heft;ISBN\nMoore;01. Dez;Mar-04;9,78123E+12")
    assert described(record) == {"type": "document", "title": "Moore"}


def test_number_formats_are_undone():
    record = read_one("Titel;Datum;Band;PMID\nMoore;43538;12,00;12.345.678")
    assert (record.year, record.month, record.day) == (2019, 3, 14)
    assert (record.volume, record.pmid) == ("12", "12345678")
    record = read_one("Titel;Band;Auflage;Seite von;Seite bis\nMoore;1.200;2.0;1.001;1.012")
    assert (record.volume, record.edition, record.pages) == ("1200", "2", "1001-1012")


def test_headings_and_totals_are_no_publications():
    assert outline("Titel;Jahr;Band\nAufsätze;;\nMoore;2019;3\nSumme;;3") == [2, "Moore", 4]


def test_broken_rows_are_reported_and_the_rest_is_read():
    text = 'Title,Year\n"Open,2001\nB,2002\n"C",2003\nOne, too many,2004\n,2005\n"E\nF",2006\n'
    assert outline(text) == [2, "B", "C", 5, 6, "E F"]


def test_a_cell_that_holds_bibtex_does_not_hide_the_table():
    assert outline('Title,Year,Source\nA,2001,"\n@book{k, title={B}}"') == ["A"]


def test_the_table_reader_takes_any_headings():
    table = read_table("Staff\n\nRoom|Name\n12|Ida Roth\n", {"name": "person"}.get)
    assert table.keys == {"person"}
    assert list(table.rows) == [Row(4, {"person": "Ida Roth"}, "12|Ida Roth")]
    with pytest.raises(FormatError, match="no known column heading"):
        read_table("Room\n12", {"name": "person"}.get)


def exported_rows(records):
    data = written(records, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=";"))


def test_the_export_leaves_excel_nothing_to_convert():
    seen = {"sightings": [{"url": "https://example.edu/list", "seen": "2024-01-01"}]}
    article, chapter = exported_rows([replace(ARTICLE, custom=seen), CHAPTER])
    assert (article["Title"], article["Year"], article["Volume"]) == (ARTICLE.title, "2019", "12")
    assert (article["Pages"], article["Issue"]) == ("1–12", "'3/4")
    assert article["Found at"] == "https://example.edu/list"
    assert chapter["ISBN"] == "'9781234567897"


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "'=1"])
def test_no_cell_is_a_formula(title):
    record = replace(ARTICLE, title=title)
    assert exported_rows([record])[0]["Title"] == f"'{title.strip()}"
    assert read_one(written([record], "csv")).title == title.strip()


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2019-03-14T10:00:00Z", (2019, 3, 14)),
        ("2019/03//spring", (2019, 3, None)),
        ("20190314", (2019, 3, 14)),
        ("04.03.2019", (2019, 3, 4)),
        ("3/14/2019", (2019, 3, 14)),
        ("14/3/2019", (2019, 3, 14)),
        ("03/04/2019", (2019, None, None)),
        ("14. März 2019", (2019, 3, 14)),
        ("March 14, 2019", (2019, 3, 14)),
        ("2019-02-30", (2019, 2, None)),
        ("2019/2020", (2019, None, None)),
        ("2019.0", (2019, None, None)),
        ("9999-01-01", (None, None, None)),
        ("o. J.", (None, None, None)),
    ],
)
def test_dates_give_only_what_is_certain(text, date):
    assert read_date(text) == date
