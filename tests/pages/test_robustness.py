import json
import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import extractor
from citation_styles import Span
from extractor.pages import (
    Hit,
    Link,
    PageError,
    PageOptions,
    PageRule,
    TextLine,
    find_hits,
    hits_from_entries,
    parse_hits,
    parse_html,
)
from extractor.pages.dom.document import MAX_BYTES, MAX_DEPTH
from extractor.pages.lists.passage import Passage
from tests.pages.layouts import OWNER, WORKS, page, render
from tests.pages.reading import URL, families, found, records

TAGS = ["p", "li", "ul", "b", "i", "br", "h2", "table", "tr", "td", "dl", "dt", "pre", "details"]
FRAGMENTS = [
    *(f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")),
    *('<a href="a.pdf">', "</a>", '<span class="title">', '<div class="authors">', "</div>"),
    *(
        "M. Oakhurst",
        " and ",
        "(with ",
        ")",
        "“",
        "”",
        ", ",
        ". ",
        "2020",
        "PDF",
        "Title: ",
        "[1] ",
    ),
    *(
        "On the age of dunes",
        "Annals of Hydraulics 4, 1–9",
        "@article{a,",
        "}",
        "Talks",
        "\n",
        "沙",
    ),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60))
def test_any_tag_soup_gives_consistent_hits(fragments):
    hits = found(page("".join(fragments))).hits
    for hit in hits:
        assert all(0 <= start < end <= len(hit.text) for start, end, _ in (*hit.spans, *hit.marks))
    assert len(parse_hits(hits)) == len(hits)


@given(st.binary(max_size=300), st.sampled_from(["", "text/html; charset=shift_jis"]))
def test_any_bytes_become_utf8(body, content_type):
    source = parse_html(body, URL, content_type).source
    assert source.decode().encode() == source


@given(st.text("abc ", min_size=1, max_size=20), st.lists(st.tuples(*[st.integers(0, 20)] * 2)))
def test_a_span_keeps_its_text_when_the_rest_is_cut(before, cuts):
    passage = Passage(before).then(Passage("DUNE", [Span(0, 4, "bold")]))
    cut = passage.without((start, min(end, len(before))) for start, end in cuts)
    assert [cut.text[start:end] for start, end, _ in cut.spans] == ["DUNE"]


@pytest.mark.parametrize("layout", ["cards with badges", "with co-authors", "labelled lines"])
def test_stored_hits_parse_like_fresh_ones(layout):
    hits = found(page(render(layout))).hits
    stored = [Hit.from_json(json.loads(json.dumps(hit.to_json()))) for hit in hits]
    assert parse_hits(stored) == parse_hits(hits) == parse_hits(hits)


@pytest.mark.parametrize("layout", ["list items", "unclosed fonts", "two breaks"])
def test_a_long_list_loses_nothing(layout):
    works = [work._replace(title=f"{work.title}, part {n}") for n in range(100) for work in WORKS]
    assert len(found(page(render(layout, works))).hits) == len(works)


def test_pages_past_the_limits_are_refused_with_a_reason():
    with pytest.raises(PageError, match="larger than 20 MB"):
        parse_html(b" " * (MAX_BYTES + 1), URL)
    with pytest.raises(PageError, match="nested more than 12,000 deep"):
        parse_html(b"<div>" * (MAX_DEPTH + 1) + b"</div>" * (MAX_DEPTH + 1), URL)


def test_styles_that_would_multiply_are_refused():
    with pytest.raises(PageError, match="left unclosed"):
        parse_html("".join(f"<p><b id={n}>x</p>" for n in range(2000)).encode(), URL)


def test_many_repeats_are_one_record():
    assert len(records(page(render("list items", WORKS[:1]) * 60))) == 1


def test_a_page_within_the_depth_limit_is_read():
    assert len(records(page("<div>" * 5000 + render("list items")))) == len(WORKS)


def test_reading_leaves_the_tree_to_the_crawler():
    document = parse_html(page(render("folded")).encode(), URL)
    before = document.tree.html
    assert find_hits(document).hits
    assert document.tree.html == before


def test_options_travel_to_workers():
    options = PageOptions(rules=(PageRule(pattern="*"),), keep=frozenset({"talk"}))
    assert pickle.loads(pickle.dumps(options)) == options


def test_the_paragraphs_of_a_cv_become_hits():
    article = "On the age of dunes (with Piet Vandermolen). Annals of Hydraulics 4, 1–9, 2020."
    hits = hits_from_entries(
        [
            TextLine(OWNER, heading_level=1),
            TextLine("Education", heading_level=2),
            TextLine("PhD in Coastal Engineering, Example University, 2009"),
            TextLine("Publications", heading_level=2),
            TextLine(article, links=[Link("https://doi.org/10.1234/dunes.4", "")]),
            TextLine("Talks", heading_level=2),
            TextLine("What dunes remember. Coastal Days, Harbourton, 3 May 2019."),
        ]
    )
    [record] = parse_hits(hits)
    assert (record.title, record.doi) == ("On the age of dunes", "10.1234/dunes.4")
    assert families(record) == ["Oakhurst", "Vandermolen"]


def test_reading_pages_loads_no_pdf_library():
    code = "import sys; from extractor import extract_page; print('pypdfium2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_public_names_are_all_there():
    assert [getattr(extractor, name).__name__ for name in extractor.__all__] == [
        "PageError",
        "Paper",
        "PaperOptions",
        "extract_page",
        "extract_paper",
    ]
    assert len(extractor.extract_page(page(render("paragraphs")), URL)) > 1
