import pytest

from citation_styles import parse_reference
from citation_styles.names import parse_names
from citation_styles.parser.degrees import with_degree_as_genre
from citation_styles.parser.labels import Label, Segment


def families(names):
    return [name.family for name in names]


def test_a_degree_is_not_taken_for_initials():
    record = parse_reference(
        "Adaptation for Thermal Control , Otto Ulmen M.S. Thesis, December 2002."
    )
    assert (families(record.authors), record.genre, record.type) == (
        ["Ulmen"],
        "M.S. Thesis",
        "thesis",
    )


@pytest.mark.parametrize(
    ("label", "expected"), [(Label.JOURNAL, Label.GENRE), (Label.TITLE, Label.TITLE)]
)
def test_a_degree_is_no_journal_but_may_be_a_title(label, expected):
    (segment,) = with_degree_as_genre("Ph.D. Thesis", [Segment(0, 12, label, 0.9)])
    assert segment.label is expected


def test_bibtexs_others_are_no_person():
    assert families(parse_names("Otto V Ulmen, Ilse D Tanner, others")) == ["Ulmen", "Tanner"]


def test_a_numeral_after_a_name_is_no_initial():
    names = parse_names("Ilse Tanner, Albert F Birchall III, Ann V Ashgrove")
    assert (families(names), names[1].suffix) == (["Tanner", "Birchall", "Ashgrove"], "III")


def test_the_sentences_article_is_not_part_of_the_venue():
    text = "Moss: A Suite, Ann D. Ashgrove, to appear in the IEEE Symposium on Moss, 2017."
    assert parse_reference(text).container == "IEEE Symposium on Moss"


def test_names_that_ran_together_keep_a_record_from_being_confident():
    text = "{}. 2019. Counting moss with drones. Journal of Roofs 4(2): 1-9."
    assert (
        parse_reference(text.format("Annabel Ashgrove, Otto Ulmen, Ilse Tanner")).confidence > 0.8
    )
    assert parse_reference(text.format("Annabel Ashgrove Otto Ulmen Ilse Tanner")).confidence <= 0.5
