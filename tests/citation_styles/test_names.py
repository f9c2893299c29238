import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles import Name
from citation_styles.names import parse_name, parse_names

LISTS = {
    "Tanner Ilse": "Tanner, Ilse",
    "Ulmen Otto, Tanner Eva Maria und Birkner Hans-Peter": (
        "Ulmen, Otto | Tanner, Eva Maria | Birkner, Hans-Peter"
    ),
    "Tjalf Otto; Wibo Werner": "Otto, Tjalf | Werner, Wibo",
    "Otto Ulmen, Tjalf Ilse": "Ulmen, Otto | Ilse, Tjalf",
    "Ilse, Tjalf": "Ilse, Tjalf",
    "Ann Ashgrove, Bo Birchall and Cy Cedarby": "Ashgrove, Ann | Birchall, Bo | Cedarby, Cy",
    "Ashgrove, A. B., Birchall, C., & Cedarby, D.-E.": (
        "Ashgrove, A. B. | Birchall, C. | Cedarby, D.-E."
    ),
    "Ashgrove, Ann, and Bo Birchall": "Ashgrove, Ann | Birchall, Bo",
    "Ashgrove, Ann, Birchall, Bo, and Cedarby, Cy": "Ashgrove, Ann | Birchall, Bo | Cedarby, Cy",
    "Ashgrove AB, Birchall C, Jun DEF.": "Ashgrove, AB | Birchall, C | Jun, DEF",
    "Ashgrove DA, Birchall DE.": "Ashgrove, DA | Birchall, DE",
    "AB Ashgrove, C O'Birch": "Ashgrove, AB | O'Birch, C",
    "Ashgrove A., B.C. Birchall": "Ashgrove, A. | Birchall, B.C.",
    "Ashgrove, Birchall and Cedarby": "Ashgrove | Birchall | Cedarby",
    "Erlmüller, Jörg/Föhrenbach, Änne u. a.": "Erlmüller, Jörg | Föhrenbach, Änne",
    "ERLMÜLLER, J. u. Ä. FÖHRENBACH (Hrsg.)": "Erlmüller, J. | Föhrenbach, Ä.",
    "van der Linde, P.; Ulmen, Otto von": "van der Linde, P. | von Ulmen, Otto",
    "Pia van der Linde & Luz de la Haya": "van der Linde, Pia | de la Haya, Luz",
    "Le Sapin, Bin Ulme, Di Tanne": "Sapin, Le | Ulme, Bin | Tanne, Di",
    "Roble Encina, C., Olmo Pino, L.": "Roble Encina, C. | Olmo Pino, L.",
    "C. Roble Encina, A. Ashgrove": "Roble Encina, C. | Ashgrove, A.",
    "Luz Gómez Olmo and Ann Mary Ashgrove": "Gómez Olmo, Luz | Ashgrove, Ann Mary",
    "Ashgrove, A., Jr., and Bo Birchall III": "Ashgrove, A., Jr. | Birchall, Bo, III",
    "Ann Ashgrove*†, Bo Birchall1,2, C. Cedarby‡ et al.": (
        "Ashgrove, Ann | Birchall, Bo | Cedarby, C."
    ),
    "with Prof. Dr. Ann Ashgrove": "Ashgrove, Ann",
    "Ashgrove, A. Birchall, B., Cedarby, C.": "Ashgrove, A. | Birchall, B. | Cedarby, C.",
    "Ann Ashgrove, Birchall, B.": "Ashgrove, Ann | Birchall, B.",
    "Ashgrove, Ann/BertaBirchall": "Ashgrove, Ann | Birchall, Berta",
    "J. F¨ohrenbach, R. Ch´enier": "Föhrenbach, J. | Chénier, R.",
    "Берёзкин И.И., Дубова А. Б. и др.": "Берёзкин, И.И. | Дубова, А. Б.",
    "林小松, 柳杉, 等": "林小松 | 柳杉",
    "松林 太一・杉森 花": "松林, 太一 | 杉森, 花",
    "Ders./Birchall, Bo": "Birchall, Bo",
    "Kaya, Can, Eva Weiß und Otto Ulmen": "Kaya, Can | Weiß, Eva | Ulmen, Otto",
    "Kaya, Can, Eva Weiß, Otto Ulmen": "Kaya, Can | Weiß, Eva | Ulmen, Otto",
    "Kaya JM, Haferkorn Ch, Ulmen O": "Kaya, JM | Haferkorn, Ch | Ulmen, O",
    "Lei Yu, Ann Ashgrove": "Yu, Lei | Ashgrove, Ann",
    "- Ulmen, O., Tanner, I.": "Ulmen, O. | Tanner, I.",
    "–Otto Ulmen": "Ulmen, Otto",
    "Ulmen, Otto; Tanner Ilse": "Ulmen, Otto | Tanner, Ilse",
    "Ulmen O, Tanner Ilse, Birchall B": "Ulmen, O | Tanner, Ilse | Birchall, B",
    "O. Ulmen, (I. Tanner, B. Birchall) et al.": "Ulmen, O. | Tanner, I. | Birchall, B.",
    "O.~Ulmen, I.Tanner, and Y.Hu.": "Ulmen, O. | Tanner, I. | Hu, Y.",
    "O. Ulmen, I. Tanner 他": "Ulmen, O. | Tanner, I.",
    "I. Karen Tanner, O. Ulmen": "Tanner, I. Karen | Ulmen, O.",
    "Aus dem Englischen übersetzt von Ilse Tanner": "Tanner, Ilse",
    "I. Tanner & O. Ulmen, Übers.": "Tanner, I. | Ulmen, O.",
    "Otto Deutsch, Ilse Tanner, others": "Deutsch, Otto | Tanner, Ilse",
    "Ilse Tanner, Albert F Birchall III": "Tanner, Ilse | Birchall, Albert F, III",
    "———": "",
    "et al.": "",
}


@pytest.mark.parametrize(("text", "expected"), LISTS.items())
def test_a_list_is_split_into_its_people(text, expected):
    assert " | ".join(name.inverted() for name in parse_names(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["Institute of Moss and Lichen Studies", "Bundesamt für Farne, Moose und Flechten", "NMLS"],
)
def test_an_organisation_stays_whole(text):
    assert parse_names(text) == [Name(literal=text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Roble Encina, Luz María", Name("Roble Encina", "Luz María")),
        ("Ann ASHGROVE BIRCHALL", Name("Ashgrove Birchall", "Ann")),
        ("MCASH Ann", Name("McAsh", "Ann")),
        ("Ashgrove, Jr., Bo", Name("Ashgrove", "Bo", "Jr.")),
        ("Bo Ashgrove, Jr.", Name("Ashgrove", "Bo", "Jr.")),
        ("Lin, Jun", Name("Lin", "Jun")),
        ("Forum, Ada", Name("Forum", "Ada")),
    ],
)
def test_one_name(text, expected):
    assert parse_name(text) == expected


@given(st.lists(st.sampled_from([*"Ab,. ;/&-()*", "van ", "Jr.", "and ", "Ash", "é", "林"])))
def test_no_letter_is_invented(parts):
    text = "".join(parts)
    for name in [*parse_names(text), parse_name(text)]:
        assert set(str(name).lower()) <= set(text.lower() + " ")


def test_a_name_with_very_many_suffixes_keeps_its_other_words_apart():
    name = parse_name("Bo Jr. " * 20_000 + "Ash")
    assert (name.family, set(name.given.split())) == ("Ash", {"Bo"})


@pytest.mark.parametrize(
    ("text", "families"),
    [
        ("Çelik, A. ve Yılmaz, B.", ["Çelik", "Yılmaz"]),
        ("Mario Tessari e Luca Brunello", ["Tessari", "Brunello"]),
        ("Ana Olmo y Cebrián", ["Olmo y Cebrián"]),
        ("Ash M., Birch C., Ulmen Théo, Cedar G.", ["Ash", "Birch", "Ulmen", "Cedar"]),
        ("Otto Ulmen Ilse Tanner Kurt Moosbach", ["Ulmen", "Tanner", "Moosbach"]),
        ("Ann B. Ash Bo C. Birch", ["Ash", "Birch"]),
        ("Ulmen.O, Tanner.I", ["Ulmen", "Tanner"]),
        ("Берёзкин Иван Петрович, Анна Ивановна Липова", ["Берёзкин", "Липова"]),
        ("Nyárfás Péter, Tölgyes Éva", ["Nyárfás", "Tölgyes"]),
        ("Ye Ulme, Ngoc Do, Ann Ashgrove", ["Ulme", "Do", "Ashgrove"]),
        ("Ann Ash, …, Bo Birch, Cy Cedar", ["Ash", "Birch", "Cedar"]),
        ("Ann Ash and Yaming Yu.", ["Ash", "Yu"]),
        ("Ash A., Berezkin Yu.", ["Ash", "Berezkin"]),
        ("P.O'Ashe, M.Birch", ["O'Ashe", "Birch"]),
        ("B. Roble Encina", ["Roble Encina"]),
        ("Íñigo Gómez de Olmo", ["Gómez de Olmo"]),
        ("OLMO, ANA LUZ DE ROBLE ; PINO, T.", ["Olmo", "Pino"]),
        ("Tjalf Ulmen Wibo Tanner Kurt Moosbach", ["Ulmen", "Tanner", "Moosbach"]),
        ("Luz Roble Encina Ilse Tanner", ["Encina", "Tanner"]),
        ("松林 太一（東沼大）、杉森 花氏との共著", ["松林", "杉森"]),
        ("Otto Ulmen, MD, PhD, Ilse Tanner", ["Ulmen", "Tanner"]),
    ],
)
def test_nobody_is_lost_between_the_separators(text, families):
    assert [name.family for name in parse_names(text)] == families
