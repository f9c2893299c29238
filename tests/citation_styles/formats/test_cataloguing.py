"""What a cataloguer needs beyond title, authors and venue survives every format."""

from dataclasses import replace

import pybtex.database
import pytest
import rispy
from pybtex.style.formatting.plain import Style

from citation_styles import Name, Record
from citation_styles.formats import FORMATS
from citation_styles.record import FIELDS
from tests.citation_styles.formats.samples import ARTICLE, described, read_one, written

ROTH, CZERWIK = Name("Roth", "Ida"), Name("Czerwik", "Olek")
WORK = Record(id="w", title="Fens of the north", authors=[ROTH], year=2020, language="en")
VOLUME = replace(WORK, type="book", authors=[], editors=[ROTH, CZERWIK])
NOT_READ_FROM_DUBLIN_CORE = ("id", "series", "series_number", "volume", "number", "peer_reviewed")
WORKS = {
    "et al.": replace(WORK, type="article-journal", container="Torf", et_al=True),
    "editors et al.": replace(VOLUME, et_al=True),
    "translation": replace(WORK, type="book", translators=[CZERWIK]),
    "edited volume": replace(VOLUME, series="Mire Studies", series_number="7", volume="2"),
    "in a series": replace(WORK, type="paper-conference", series="Mires", series_number="7"),
    "habilitation": replace(WORK, type="thesis", genre="Habilitation", publisher="Uni Moorstadt"),
    "review": replace(WORK, type="review-book", container="Torf", peer_reviewed=True),
    "working paper": replace(WORK, type="report", genre="Working paper", number="12"),
    "data set": replace(WORK, type="dataset", language="de"),
}


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("record", WORKS.values(), ids=WORKS)
def test_it_reads_back(format_name, record):
    lost = NOT_READ_FROM_DUBLIN_CORE if format_name == "dc" else ()
    assert described(read_one(written([record], format_name)), lost) == described(record, lost)


def test_a_type_s_name_gives_the_genre():
    record = read_one("Titel;Art\nMoore;Habilitation")
    assert (record.type, record.genre) == ("thesis", "Habilitation")


def test_ris_has_the_tags_that_zotero_expects():
    paper = replace(WORK, type="paper-conference", container="Proceedings", et_al=True)
    volume, paper = rispy.loads(written([VOLUME, paper], "ris").decode())
    assert volume["tertiary_authors"] == ["Roth, Ida", "Czerwik, Olek"]
    assert volume.keys().isdisjoint({"authors", "secondary_authors"})
    assert (paper["custom3"], paper["authors"]) == ("Proceedings", ["Roth, Ida"])


@pytest.mark.parametrize("language", ["de", ""])
def test_a_bibtex_style_keeps_german_capitals(language):
    german = replace(ARTICLE, title="Über die Öffnung der Moore", language=language, url="")
    english = replace(german, id="e", title="The Opening of DNA", language="en")
    library = pybtex.database.parse_bytes(written([german, english], "bibtex"), "bibtex")
    first, second = Style(sorting_style="none").format_bibliography(library)
    assert "Über die Öffnung der Moore" in first.text.render_as("text")
    assert "The opening of DNA" in second.text.render_as("text")
    assert [entry.fields["langid"] for entry in library.entries.values()] == ["ngerman", "english"]


def test_no_field_carries_tex_s_notation_for_characters():
    text = "http://x/^^5cinput"
    fields = {name: text for name in FIELDS if isinstance(getattr(WORK, name), str)}
    names = [Name(text, text), Name(literal=text)]
    record = Record(id=text, authors=names, translators=names, keywords=[text], **fields)
    assert b"^" not in written([record, Record(raw=text)], "bibtex")
