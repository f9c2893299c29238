import pytest

from citation_styles.text.dates import is_year
from citation_styles.text.decoding import decode
from citation_styles.text.identifiers import lone_doi
from citation_styles.text.language import language_of


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *(("Brühlmann;Jörg", encoding) for encoding in ("cp1252", "mac-roman", "cp850")),
        ("Dvořáček;Jiří", "cp1250"),
        ("Болотов;Пётр", "cp1251"),
    ],
)
def test_a_guessed_encoding_is_named(names, encoding):
    text = f"Name;Vorname\n{names}\n"
    decoded = decode(text.encode(encoding))
    assert decoded.text == text
    assert decoded.assumed in decoded.remark("--encoding") != ""
    assert decode(text.encode(encoding), encoding) == (text, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("named", ["", "cp850", "no such encoding"])
def test_unicode_is_no_guess_whatever_is_named(encoding, named):
    assert decode("Brühlmann, J.\r\n".encode(encoding), named) == ("Brühlmann, J.\n", "")


def test_an_encoding_of_seven_bits_is_not_taken_for_ascii():
    assert decode("泥炭地の保全".encode("iso2022_jp")).text == "泥炭地の保全"


@pytest.mark.parametrize(
    ("title", "language"),
    [
        ("Counting sedges", "en"),
        ("The Peat of Emden", "en"),
        ("Moorentwässerung", "de"),
        ("Big Data und Machine Learning", "de"),
        ("Les tourbières du Jura", "fr"),
        ("Торфяные болота севера", "ru"),
        ("泥炭地の保全", "ja"),
        ("1914–1918", ""),
    ],
)
def test_the_language_of_a_title(title, language):
    assert language_of(title) == language


def test_years_and_lone_dois():
    assert list(filter(is_year, ["1499", "1795", "2024", "20245", "2100"])) == ["1795", "2024"]
    assert lone_doi(" https://doi.org/10.5555/Fen. ") == "10.5555/fen"
    assert lone_doi("Corrects 10.5555/fen") == ""


def test_one_umlaut_in_windows_1252_is_enough():
    text = "@article{a, author={Jäger, Uwe}, title={Moore im Wandel}, year=2019}\n"
    assert decode(text.encode("cp1252")) == (text, "cp1252")
