from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.sources.oai.client import base_url
from harvester.sources.oai.replies import Identity, ReplyError, read_page


def page(title, encoding="UTF-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>'
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        "<responseDate>2025-03-03T13:00:00+01:00</responseDate><ListRecords><record>"
        f"<header><identifier>\n oai:x:1 </identifier></header><metadata><!-- c --><dc>{title}</dc>"
        '</metadata></record><resumptionToken completeListSize="">\n </resumptionToken>'
        "</ListRecords></OAI-PMH>"
    ).encode(encoding)


def test_white_space_and_time_zones_do_not_matter():
    read = read_page(page("Title"))
    assert (read.entries[0].identifier, read.token, read.list_size) == ("oai:x:1", "", None)
    assert read.time == datetime(2025, 3, 3, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "body",
    [
        b"\n\n" + page("Über Flüsse"),
        b"\xef\xbb\xbf\n" + page("Über Flüsse"),
        page("Über\x0cFl\x02üsse"),
        page("&#220;ber&#xC;Fl&#2;üsse&#xD835;"),
        page("Über Fl\x02üsse", "ISO-8859-1"),
    ],
)
def test_illegal_characters_do_not_cost_the_page(body):
    assert read_page(body).entries[0].metadata.text == "Über Flüsse"


def test_a_stray_byte_costs_one_character():
    body = page("Flüsse ?").replace(b" ?", b" \xe4")
    assert read_page(body).entries[0].metadata.text == "Flüsse \ufffd"


def test_entities_are_not_expanded():
    body = page("&big;").replace(b"?>", b'?><!DOCTYPE x [<!ENTITY big "text">]>')
    with pytest.raises(ReplyError, match="entities"):
        read_page(body)


@given(st.integers(0, len(page("Flüsse")) - 1))
def test_no_truncated_page_passes(length):
    with pytest.raises(ReplyError):
        read_page(page("Flüsse")[:length])


@given(st.text(st.characters(exclude_characters="<&>", exclude_categories=["Cs"])))
def test_no_text_costs_the_page(title):
    assert len(read_page(page(title)).entries) == 1


def test_no_date_before_the_repositorys_first_is_asked_for():
    first = datetime(2025, 3, 3, tzinfo=UTC)
    assert Identity(False, True, earliest=first).lower_bound(first.replace(hour=9)) is None


def test_a_url_from_the_browser_is_cut_back_to_the_base():
    copied = " https://press.example/index.php?page=oai&verb=ListRecords&metadataPrefix=oai_dc#top"
    assert base_url(copied) == "https://press.example/index.php?page=oai"
