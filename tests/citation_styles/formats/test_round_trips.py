import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles import Name, Record
from citation_styles.formats import FORMATS, BrokenEntry, FormatError, read_records
from tests.citation_styles.formats.samples import (
    ARTICLE,
    AWKWARD_DOI,
    AWKWARD_TITLE,
    RECORDS,
    described,
    outline,
    read_one,
    written,
)

LOST = {"dc": ("id", "editors", "series", "edition", "place", "genre")}
every_format = pytest.mark.parametrize("format_name", FORMATS)

pieces = st.sampled_from([*"&%{}<>=\\$#_~^\"'`-@;,|+ ", " and ", "ER  - ", "%0 ", "<i>", "&amp;"])
letters = st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1, max_size=4)
lines = (
    st.lists(pieces | letters, min_size=1, max_size=10)
    .map(lambda parts: unicodedata.normalize("NFC", " ".join("".join(parts).split())))
    .filter(bool)
)
words = st.text("abzÄéßŁ'-", min_size=1, max_size=6).map(lambda rest: f"Q{rest}x")
names = st.builds(Name, family=words, given=words) | st.builds(Name, literal=words)


@every_format
@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.type)
def test_a_written_record_is_recognised_and_reads_back(format_name, record):
    lost = LOST.get(format_name, ())
    assert described(read_one(written([record], format_name)), lost) == described(record, lost)


@every_format
def test_special_characters_stay_text(format_name):
    record = read_one(
        written([replace(ARTICLE, title=AWKWARD_TITLE, doi=AWKWARD_DOI)], format_name)
    )
    assert (record.title, record.doi) == (AWKWARD_TITLE, AWKWARD_DOI)


@every_format
@given(title=lines, publisher=lines, year=st.integers(1500, 2099))
def test_any_text_reads_back(format_name, title, publisher, year):
    record = Record(type="book", title=title, publisher=publisher, year=year)
    for again in read_records(written([record, record], format_name)):
        assert (again.title, again.publisher, again.year) == (title, publisher, year)


@pytest.mark.parametrize("format_name", sorted(FORMATS.keys() - {"dc"}))
@given(authors=st.lists(names, max_size=4), editors=st.lists(names, max_size=2))
def test_any_names_read_back(format_name, authors, editors):
    record = Record(type="chapter", title="Reeds", authors=authors, editors=editors)
    again = read_one(written([record], format_name))
    assert (again.authors, again.editors) == (authors, editors)


@every_format
def test_line_breaks_and_control_characters_cannot_start_an_entry(format_name):
    title = "One\x00\ud800\nER  - \nTY  - BOOK\r%0 Book\u2028@book{x,\x0b}"
    expected = "One ER - TY - BOOK %0 Book @book{x, }"
    assert outline(written([replace(ARTICLE, title=title)], format_name)) == [expected]


@every_format
def test_an_empty_export_reads_back(format_name):
    assert outline(written([], format_name)) == []


@every_format
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        ("utf-8-sig", "\r"),
        ("utf-16", "\r\n"),
        ("utf-16-be", "\r"),
        ("cp1252", "\r\n"),
        ("mac-roman", "\r"),
    ],
)
def test_encodings_and_line_ends_make_no_difference(format_name, encoding, line_end):
    clean = written(RECORDS, format_name)
    saved = line_end.join(clean.decode("utf-8-sig").splitlines()).encode(encoding)
    assert list(read_records(saved)) == list(read_records(clean))


@every_format
@given(data=st.data())
def test_damage_gives_entries_or_a_format_error(format_name, data):
    text = written(RECORDS, format_name).decode()
    start = data.draw(st.integers(2, len(text)))
    damaged = text[:start] + data.draw(lines) + text[start + data.draw(st.integers(0, 80)) :]
    try:
        entries = list(read_records(damaged, format_name))
    except FormatError:
        assert format_name == "csv"  # only a table depends on its first line
        return
    assert len(entries) >= len(RECORDS) - 2
    last_line = damaged.count("\n") + 1
    assert all(1 <= e.line <= last_line for e in entries if isinstance(e, BrokenEntry))
