"""Reviewing by the list, on a page that was really archived and read."""

from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from citation_styles import Record
from extractor.pages import Hit, TextLine, parse_hits
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.list_review import ListEntry, list_contents
from harvester.catalogue.store.sightings import NewList, store_lists
from harvester.core.captures import Provenance, WarcPointer
from harvester.web.addresses import list_address
from harvester.web.captured_page import blocks_of
from tests.support.harvests import SITE, night
from tests.web.keyboard import press, press_and_load

URL = f"{SITE}/~bruehlmann"
TOPICS = ("Gezeiten vor Amrum", "Wanderdünen und der Wind", "Salzwiesen im Wandel")
ARTICLES = [
    f"Brühlmann, J. ({2020 + n}). {topic}. Küstenforschung, {n + 3}(2), 1{n}-2{n}."
    for n, topic in enumerate(TOPICS)
]
HALVES = [
    "Brühlmann, J. (2015). Halligen nach der großen Sturmflut.",
    "Küstenforschung, 1(1), 5-9.",
]
PAIR = [
    "Brühlmann, J. (2012). Seehunde und ihre Ruheplätze. Küstenforschung, 8(1), 50-59.",
    "Brühlmann, J. (2011). Leuchtfeuer an der Eider. Küstenforschung, 7(4), 70-79.",
]
MISSED = "Brühlmann, J. (2009). Priele und ihre Namen. Küstenforschung, 5(3), 31-44."
ITEMS = "".join(f"<li>[{n}] {text} <a href=x>PDF</a>" for n, text in enumerate(ARTICLES))
HTML = f"""<title>Jutta Brühlmann</title><link rel=stylesheet href="/static/planted.css">
<script>alert(1)</script><img src="/static/planted.png" onerror="alert(2)">
<p>&lt;script&gt;alert(3)&lt;/script&gt; <a href="javascript:alert(4)">Start</a>
<h2>Aufsätze</h2><ol>{ITEMS}</ol>
<h2>Älteres</h2><p>{HALVES[0]}<p>{HALVES[1]}<p>{" ".join(PAIR)}<p>{MISSED}"""


def see_page(site, folder, on_night=0):
    """The entries are given here, since a reader that makes no mistake leaves nothing to test."""
    reply = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{HTML}".encode()
    head = (
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:x>\r\n"
        f"WARC-Date: 2026-03-01T02:00:00Z\r\nWARC-Target-URI: {URL}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(reply)}\r\n\r\n"
    )
    (folder / "page.warc").write_bytes(head.encode() + reply + b"\r\n\r\n")
    hits = [Hit(text=text, headings=["Aufsätze"]) for text in ARTICLES]
    hits += [Hit(text=text, headings=["Älteres"]) for text in (*HALVES, " ".join(PAIR))]
    records = [
        found or Record(raw=hit.text) for hit, found in zip(hits, parse_hits(hits), strict=True)
    ]
    provenance = Provenance(
        URL, night(on_night), WarcPointer(str(folder / "page.warc"), 0, "<urn:x>")
    )
    entries = [*zip(hits, records, strict=True)]
    store_lists(site.catalogue, [NewList(provenance, "Jutta Brühlmann", entries, text=HTML)])
    merge_pending(site.catalogue)


@pytest.fixture
def listed(library, page, tmp_path):
    see_page(library, tmp_path)
    page.goto(library.url + list_address(URL))
    return library


def test_the_page_is_shown_whole_inert_and_accessible(listed, page, tmp_path):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{listed.url}/review/lists")
    assert Axe().run(page).violations_count == 0
    press_and_load(page, "j o")
    passed_over = ["<script>alert(3)</script> Start", "Aufsätze", "Älteres", MISSED]
    expect(page.locator(".line.passed")).to_have_text(passed_over)
    expect(page.locator(".line mark.field-title").first).to_have_text(TOPICS[0])
    assert page.locator("main script, main img, [href^='javascript' i]").count() == 0
    assert all(url.startswith(listed.url) and "planted" not in url for url in requested)
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()

    (tmp_path / "page.warc").unlink()
    page.reload()
    expect(page.get_by_text("Only the entries are shown")).to_be_visible()
    expect(page.locator(".line.entry")).to_have_count(6)


def test_joining_cutting_and_adding_outlast_the_next_night(listed, page, tmp_path):
    for text in HALVES:
        page.get_by_role("checkbox", name=text).check()
    press_and_load(page, "m")
    page.locator(".line", has_text="Seehunde").get_by_role("link", name="Cut").click()
    page.get_by_role("textbox").fill("\n".join(PAIR))
    page.get_by_role("button", name="Cut").click()
    page.get_by_role("checkbox", name=MISSED).check()
    page.get_by_role("button", name="Make an entry of each").click()
    expect(page.locator("#decisions li")).to_have_count(3)

    see_page(listed, tmp_path, on_night=1)
    entries = list_contents(listed.catalogue, URL).entries
    assert [sighting.text for sighting, _ in entries] == [
        *ARTICLES,
        " ".join(HALVES),
        *PAIR,
        MISSED,
    ]
    assert [work.record.year for _, work in entries[3:]] == [2015, 2012, 2011, 2009]


def test_deciding_on_a_section_and_naming_the_owner(listed, page):
    page.get_by_label("Decide on").select_option(label="Aufsätze (3)")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".line.rejected")).to_have_count(3)
    page.wait_for_load_state()
    press_and_load(page, "u")
    expect(page.locator(".line.rejected")).to_have_count(0)

    page.get_by_label("Whose list").fill("Jutta Brühlmann")
    press_and_load(page, "Enter")
    expect(page.get_by_text("Named by a reviewer")).to_be_visible()
    page.get_by_label("Decide on").select_option(label="Aufsätze (3)")
    page.get_by_text("Set a field for all of them").click()
    page.get_by_label("Type", exact=True).select_option("report")
    page.get_by_role("button", name="Set type").click()
    expect(page.get_by_role("status")).to_contain_text("Field set")
    assert [listed.work(title).record.type for title in TOPICS] == ["report"] * 3


def test_a_correction_offers_to_teach_the_list(listed, page):
    for _ in range(2):
        press(page, "j")
        press_and_load(page, "e")
        page.locator("#field-type").select_option("article-magazine")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".line:focus")).to_contain_text("Magazine article")
    page.get_by_role("status").get_by_role("link", name="likewise").click()
    mend = page.locator(".results > li", has_text=TOPICS[2])
    expect(mend).to_contain_text("Journal article → Magazine article")
    for box in mend.get_by_role("checkbox").all():
        box.check()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("status")).to_contain_text("List taught")
    assert listed.work(TOPICS[2]).record.type == "article-magazine"


def test_an_entry_of_two_words_stands_in_its_place():
    lines = [TextLine(text) for text in ("Reihen", "Mare Frisicum", "Impressum")]
    entry = ListEntry(SimpleNamespace(key="k", text="Mare Frisicum", hit=None), None)
    blocks = [(block.text.text, bool(block.entry)) for block in blocks_of(lines, [entry])]
    assert blocks == [("Reihen", False), ("Mare Frisicum", True), ("Impressum", False)]
