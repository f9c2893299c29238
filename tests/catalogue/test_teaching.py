"""Lessons, on entries and their readings alone."""

from hypothesis import given
from hypothesis import strategies as st

from citation_styles import Name, Record, Span
from extractor.pages import Hit
from harvester.catalogue.teaching import Example, Lesson

WORKS = [
    ("Gezeiten vor Amrum", "Mare Frisicum", 2019),
    ("Wanderdünen, Wind und Wetter", "Beiträge zur Küstenkunde", 2020),
    ("Was bleibt von den Halligen?", "Nordfriesisches Jahrbuch", 2021),
]


def run_on(title, venue, year):
    """Only the italics tell where the venue begins, and the reader has not seen it."""
    text = f"J. Brühlmann: {title} {venue} ({year})"
    hit = Hit(text=text, spans=[Span(text.index(venue), text.index(" ("), "italic")])
    names = [Name("Brühlmann", "J.")]
    return hit, Record(title=f"{title} {venue}", authors=names, year=year, confidence=0.4)


def test_emphasis_can_tell_where_the_title_ends_and_the_venue_begins():
    examples = [Example(*run_on(*one), {"title": one[0], "container": one[1]}) for one in WORKS[:2]]
    sure, possible = Lesson(examples).suggestions(*run_on(*WORKS[2]))
    assert sure | possible == {"title": WORKS[2][0], "container": WORKS[2][1]}


def test_a_value_that_the_entry_does_not_print_teaches_nothing():
    examples = [Example(*run_on(*one), {"title": "Ganz anders", "year": 1950}) for one in WORKS[:2]]
    assert Lesson(examples).suggestions(*run_on(*WORKS[2])) == ({}, {})


texts = st.text("ab AB19.,:(“”)é\u0301字", max_size=40)
cuts = st.integers(0, 40)


@given(texts, texts, cuts, cuts, cuts)
def test_a_taught_title_is_always_a_stretch_of_its_entry(text, other, start, end, read):
    values = {"title": text[start:end] or "x", "volume": text[end:], "year": 2019}
    example = Example(Hit(text=text), Record(title=text[:read]), values)
    sure, possible = Lesson([example]).suggestions(Hit(text=other), Record(title=other[:read]))
    assert (sure | possible).get("title", "") in " ".join(other.split())


def test_one_correction_is_enough_to_take_the_same_words_off_other_titles():
    def noted(title, venue, year):
        hit = Hit(text=f"{year}. {title} (Kurzfassung). {venue}.")
        return hit, Record(title=f"{title} (Kurzfassung)", container=venue, confidence=0.95)

    lesson = Lesson([Example(*noted(*WORKS[0]), {"title": WORKS[0][0]})])
    assert lesson.suggestions(*noted(*WORKS[1])) == ({"title": WORKS[1][0]}, {})
