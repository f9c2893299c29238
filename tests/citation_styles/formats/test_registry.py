import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from citation_styles import Record
from citation_styles.formats import FORMATS, FormatError, read_records, write_records
from citation_styles.formats.entries import MAX_ENTRY_CHARACTERS, MAX_FILE_BYTES
from citation_styles.formats.registry import read_file
from tests.citation_styles.formats.samples import ARTICLE, CHAPTER, written

every_format = pytest.mark.parametrize("format_name", FORMATS)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"Roth, I. (2019). Fens. Torf, 12.", "not BibTeX"),
        (b"Name;Year\nRoth;2019", "columns such as Title"),
        (b"<!DOCTYPE html><p>Please log in", "XML or HTML"),
        (b"PK\x03\x04sheet", "save the sheet as CSV"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)), "not BibTeX"),
    ],
)
def test_an_unrecognised_file_is_refused_at_the_call(data, complaint):
    with pytest.raises(FormatError, match=complaint):
        read_records(data)


@every_format
def test_a_file_in_another_format_than_the_named_one_is_not_taken_for_empty(format_name):
    try:
        entries = list(read_records("Roth, I. (2019). Fens.", format_name))
    except FormatError:
        return
    assert entries
    assert not any(isinstance(entry, Record) for entry in entries)


def test_an_unknown_format_name_lists_the_known_ones():
    with pytest.raises(FormatError, match="choose from csl-json, jsonl"):
        write_records([], "marc", io.BytesIO())


def test_an_endless_file_is_refused_without_being_read_whole():
    with pytest.raises(FormatError, match="larger than"):
        read_file(Path("/dev/zero"))


def test_an_oversized_file_is_refused():
    with pytest.raises(FormatError, match="larger than 256 MB"):
        read_records(bytes(MAX_FILE_BYTES + 1))


@every_format
def test_an_oversized_entry_is_skipped(format_name):
    huge = replace(ARTICLE, abstract="a" * MAX_ENTRY_CHARACTERS)
    broken, record = read_records(written([huge, CHAPTER], format_name))
    assert "longer than" in broken.reason
    assert record.title == CHAPTER.title


@every_format
def test_each_record_is_written_before_the_next_is_asked_for(format_name):
    stream = io.BytesIO()

    def records():
        yield CHAPTER
        assert CHAPTER.title.encode() in stream.getvalue()
        yield ARTICLE

    write_records(records(), format_name, stream)
    assert ARTICLE.doi.encode() in stream.getvalue()


@pytest.mark.parametrize("format_name", sorted(FORMATS.keys() - {"csl-json", "jsonl"}))
def test_neither_the_crawl_s_date_nor_a_reviewer_s_note_is_exported(format_name):
    custom = {
        "sightings": [{"url": "https://example.edu/list", "seen": "2031-05-06T07:08:09Z"}],
        "files": [{"url": "https://example.edu/fens.pdf", "sha256": "ab", "path": "files/ab"}],
        "note": "ask the author",
    }
    data = written([Record(title="Fens", custom=custom)], format_name)
    assert b"https://example.edu/fens.pdf" in data
    assert not any(private in data for private in (b"2031", b"ask the author", b"files/ab"))


@every_format
def test_an_unstructured_record_is_exported_with_its_text(format_name):
    assert b"Roth, somewhere" in written([Record(raw="Roth, somewhere")], format_name)


def test_a_format_loads_no_other_format_s_libraries():
    program = (
        "import sys; from citation_styles.formats import read_records;"
        "list(read_records('TY  - BOOK\\nER  - '));"
        "print(sorted({'lxml', 'pylatexenc'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
