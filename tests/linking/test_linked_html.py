import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from citation_styles import Record
from extractor.papers import Anchor, extract_paper
from harvester.reports.linking.html import link_html
from harvester.reports.linking.marking import add_links
from harvester.reports.linking.plan import LinkingError
from tests.support.citing import ENTRIES, citing_html

TARGETS = ["https://a.example/?a=1&b='2'", "", "https://a.example/3"]


def linked(html, encoding="utf-8"):
    data = html.encode(encoding)
    return LexborHTMLParser(add_links(data, extract_paper(data), TARGETS).data.decode())


def anchors(tree):
    """Each anchor's text, and the entry that it leads to."""
    return [
        (link.text(), tree.css_first(link.attrs["href"]).parent.text())
        for link in tree.css("a[href^='#harvester']")
    ]


def test_anchors_and_references_become_links_and_the_text_stays():
    tree = linked(citing_html())
    assert anchors(tree) == [(number, ENTRIES[int(number) - 1]) for number in "12313"]
    outward = [(link.attrs["href"], link.text() + ".") for link in tree.css("li a")]
    assert outward == [(TARGETS[0], ENTRIES[0]), (TARGETS[2], ENTRIES[2])]
    assert tree.body.text() == LexborHTMLParser(citing_html()).body.text()


def test_markup_within_an_entry_and_the_pages_own_links_survive():
    html = citing_html().replace("Marine Notes", "<i>Marine &lt;Notes&gt;</i>")
    html = html.replace("Counting waves", "<a href='waves.pdf'>Counting waves</a>")
    tree = linked(html.replace("<head>", "<head><base href='https://press.example/2024/'>"))
    assert [(link.text(), link.attrs["href"]) for link in tree.css("li")[2].css("a")] == [
        ("M. Tjarksen. ", TARGETS[2]),
        ("Counting waves", "https://press.example/2024/waves.pdf"),
        (" by night. ", TARGETS[2]),
        ("Marine <Notes>", TARGETS[2]),
        (", 7:100-110, 2005", TARGETS[2]),
    ]
    assert not tree.css("base")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_copy_is_utf8_and_says_so(encoding):
    declared = '<head><meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">'
    tree = linked(citing_html().replace("<head>", declared), encoding)
    assert [meta.attributes for meta in tree.css("meta")] == [{"charset": "utf-8"}]
    assert anchors(tree)[0] == ("1", ENTRIES[0])


def test_plain_text_is_refused():
    data = b"Dikes under rising seas\n\nFemke Oostwoud\n"
    assert isinstance(add_links(data, extract_paper(data), []), LinkingError)


@given(
    st.lists(st.sampled_from(["", " ", "\n", "<b>", "</b>", "<!-- x -->", "&shy;"]), min_size=20)
)
def test_markup_between_any_two_letters_changes_nothing(fillers):
    def broken(text):
        return "".join(map("".join, zip(text, fillers, strict=False)))

    html = f"<p>{broken('See (Uhl 2020) now.')}<p>{broken('Uhl: Tides. 2020')}"
    anchor = Anchor(text="Uhl 2020", reference=0, sentence="See (Uhl 2020) now.", offset=5)
    data, *_ = link_html(html.encode(), [anchor], [Record(raw="Uhl: Tides. 2020")], TARGETS[:1])
    tree = LexborHTMLParser(data.decode())
    texts = ["".join(link.text() for link in part.css("a")) for part in tree.css("p")]
    assert ["".join(filter(str.isalnum, text)) for text in texts] == ["Uhl2020", "UhlTides2020"]
    assert tree.body.text() == LexborHTMLParser(html).body.text()
