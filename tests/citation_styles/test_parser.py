import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles import Name, Record, Span, parse_reference, parse_references
from citation_styles.parser.references import MAX_LENGTH, explain_lines

ARTICLE = "Chénier, Z. (2014). Lichen on slate roofs. Roof Ecology, 7(2), 11-19."
BOOK = "Erlmüller, Jörg: Das grüne Dach. Kassel 2014."
PIECES = [*".,;:()[]\"“”'-–/& \n?", "In", "Ash", "A.", "2014", "12", "pp.", "Ders.", "10.5555/x"]


def with_line_breaks(*lines):
    text = " ".join(lines)
    ends = [len(" ".join(lines[:count])) for count in range(1, len(lines))]
    return text, [Span(end, end + 1, "break") for end in ends]


def test_line_breaks_separate_fields_that_have_no_punctuation():
    text, spans = with_line_breaks("Counting Moss with Drone Swarms", "Ann Ashgrove", "ROOF 2014")
    record = parse_reference(text, spans)
    assert (record.title, record.year) == ("Counting Moss with Drone Swarms", 2014)
    assert record.authors == [Name("Ashgrove", "Ann")]


@pytest.mark.parametrize("container", ["Moss. Roof Ecology", "Roof Ecology"])
def test_italics_settle_where_the_container_starts(container):
    text = "Ashgrove, A. (2014). Lichen on slate. Moss. Roof Ecology, 7(2), 11-19."
    start = text.index(container)
    span = Span(start, start + len(container), "italic")
    assert parse_reference(text, [span]).container == container


def test_the_rest_of_a_list_makes_a_doubtful_entry_surer():
    titles = (
        "Das Dach im Recht",
        "Eine Geschichte der Wand",
        "Über die Rinne",
        "Der Giebel als Ort",
    )
    *others, doubtful = (
        f"{title}, in: Jahrbuch für Dachkunde 7 (2011), S. 5–31."
        for title in (*titles, "Salz, Torf und Steuern")
    )
    alone, in_list = parse_reference(doubtful), parse_references([*others, doubtful])[-1]
    assert in_list.title == "Salz, Torf und Steuern"
    assert in_list.confidence > alone.confidence


@pytest.mark.parametrize("mark", ["Ders.:", "———.", "Idem,"])
def test_a_repetition_mark_takes_the_previous_authors(mark):
    repeated = f"{mark} Flechten auf Schiefer. In: Zeitschrift für Dachkunde 7 (2015), S. 11–19."
    first, second, third = parse_references([BOOK, repeated, repeated])
    assert first.authors == second.authors == third.authors == [Name("Erlmüller", "Jörg")]
    assert (first.inferred, second.inferred) == ([], ["authors"])
    assert parse_reference(repeated).authors == []


def test_a_repetition_mark_among_the_editors_takes_the_entrys_own_authors():
    record = parse_reference(
        "Erlmüller, Jörg (2014): Flechten. In: ders. (Hg.): Leben auf dem Dach. Kassel, S. 11–19."
    )
    assert record.editors == record.authors == [Name("Erlmüller", "Jörg")]


def test_dashes_before_a_name_are_a_bullet():
    assert parse_references([BOOK, f"-- {ARTICLE}"])[1].authors == [Name("Chénier", "Z.")]


def test_a_long_list_is_never_divided_before_a_repetition_mark():
    lines = [*["x"] * 1999, BOOK, "Ders.: Das graue Dach. Kassel 2015."]
    *_, last = explain_lines(lines, ())
    assert last.record.authors == [Name("Erlmüller", "Jörg")]


@pytest.mark.parametrize(
    "text",
    [
        "We measured the growth of lichen on forty roofs between 2010 and 2014, and found none.",
        "Die Arbeitsgruppe beschäftigt sich seit 2014 mit dem Bewuchs von Dächern.",
        "Department of Botany, University of Eastmoor, 12 Fern Road, Eastmoor 40213",
        "Prof. Dr. Jörg Erlmüller, Farnweg 12, 34117 Kassel, Tel. 0561 000000",
        "Home | Research | Teaching | Contact",
        "© 2024 University of Eastmoor. All rights reserved.",
        "",
    ],
)
def test_what_is_no_reference_gets_a_low_confidence(text):
    assert parse_reference(text).confidence < 0.2


def test_a_plain_reference_gets_a_high_confidence():
    record = parse_reference(ARTICLE)
    assert min(record.confidence, *record.field_confidence.values()) > 0.9


def test_decomposed_accents_give_the_same_fields():
    assert parse_reference(unicodedata.normalize("NFD", ARTICLE)).authors == [Name("Chénier", "Z.")]


@pytest.mark.parametrize("space", ["\xa0", "\u202f"])
def test_no_break_spaces_give_the_same_record(space):
    text = "Ulmen, O. u. a. (im Druck). Lernen mit Moosen. Zeitschrift für Dachkunde."
    spaced = text.replace(" ", space)
    assert parse_reference(spaced) == replace(parse_reference(text), raw=spaced)


def test_a_string_past_the_limit_is_refused_with_a_reason():
    refused, parsed = parse_references(["a" * (MAX_LENGTH + 1), ARTICLE])
    assert not refused.title
    assert "10,000" in refused.custom["error"]
    assert parsed.title == "Lichen on slate roofs"


@pytest.mark.parametrize("unit", ["Ash, A., ", "a. ", "(", '"a" ', "10.5555/", "1,", "A ", " "])
def test_the_longest_strings_are_read(unit):
    text = (ARTICLE[:20] + unit * MAX_LENGTH)[:MAX_LENGTH]
    assert "error" not in parse_reference(text).custom


@given(
    st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)),
    st.lists(st.builds(Span, st.integers(-5, 60), st.integers(-5, 60))),
)
def test_any_string_gives_a_record(text, spans):
    record = parse_reference(text, spans)
    assert record.raw == text
    assert 0 <= record.confidence <= 1
    assert Record.from_csl(record.to_csl()).title == record.title


def test_importing_the_package_does_not_load_numpy():
    code = "import sys, citation_styles; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_names_that_ran_together_keep_a_record_from_being_confident():
    text = "{}. 2019. Counting moss with drones. Journal of Roofs 4(2): 1-9."
    apart, fused = (
        "Annabel Ashgrove, Otto Ulmen, Ilse Tanner",
        "Tjalf Ashgrove Wibo Ulmen Tanner",
    )
    assert parse_reference(text.format(apart)).confidence > 0.8
    assert parse_reference(text.format(fused)).confidence <= 0.5
