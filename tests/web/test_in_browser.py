"""Reviewing as a librarian does it: in Chromium, and by keyboard."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from citation_styles.formats import read_records
from harvester.catalogue.query.overview import totals
from harvester.catalogue.query.works import unstructured_sightings
from harvester.catalogue.review.accounts import add_account
from harvester.catalogue.review.decisions import deciding, decisions_about
from tests.support.harvests import see_list
from tests.web.keyboard import press, press_and_load, statuses
from tests.web.library import DIKES, DUNES, HOSTILE, MARSH, TIDES, WAITING, many_records


def test_keys_typed_ahead_decide_one_work_each_and_undo_in_reverse(library, page):
    page.goto(f"{library.url}/review")
    press(page, "j c a r a")
    expect(page.locator(".card.approved")).to_have_count(2)
    assert statuses(library, TIDES, DUNES, MARSH) == ["approved", "rejected", "approved"]
    assert library.work(TIDES.title).items[0].cleared
    expect(page.locator(".toolbar [data-waiting]")).to_have_text(str(WAITING - 3))

    press(page, "u u")
    expect(page.locator(".card.new:focus")).to_contain_text(DUNES.title)
    assert statuses(library, TIDES, DUNES, MARSH) == ["approved", "new", "new"]


def test_the_record_stands_beside_its_marked_entry_and_first_page(shelf, page):
    page.goto(f"{shelf.url}/review")
    card = page.locator(".card").first
    expect(card.locator("mark.field-title").first).to_have_text(TIDES.title)
    expect(card.locator("mark.field-authors").first).to_have_text("Jutta Brühlmann")
    expect(card.locator("img")).to_have_js_property("naturalWidth", 1000)
    assert card.locator(".fields").bounding_box()["x"] < card.locator("img").bounding_box()["x"]
    expect(page.locator(".card").nth(1).locator(".doubtful")).to_contain_text("Published in")


def test_a_correction_starts_in_the_doubtful_field_and_returns_to_the_queue(library, page):
    page.goto(f"{library.url}/review")
    press_and_load(page, "j j e")
    expect(page.get_by_label("Published in")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("Aeolica")
    press_and_load(page, "Control+Enter")

    expect(page.locator(".card:focus")).to_contain_text(MARSH.title)
    work = library.work(DUNES.title)
    assert (work.record.container, work.status) == ("Aeolica", "approved")
    assert decisions_about(library.catalogue, work.id)[0].details["fields"] == ["container"]
    press_and_load(page, "u")
    assert library.work(DUNES.title).record.container == DUNES.container


def test_merging_and_splitting_again(library, page):
    page.goto(f"{library.url}/review/duplicates")
    expect(page.locator(".differs th")).to_have_text([re.compile("Pages")])
    press_and_load(page, "j m")
    expect(page.get_by_text("All done")).to_be_visible()

    page.goto(f"{library.url}/works/{library.work(DIKES.title).id}")
    page.locator("#sightings").get_by_role("checkbox").last.press("Space")
    page.get_by_role("button", name="Split off").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Split")
    assert {work.record.pages for work in library.works(DIKES.title)} == {"21-40", "77-99"}


def test_comparing_from_the_queue_returns_to_the_same_place(library, page):
    page.goto(f"{library.url}/review")
    card = page.locator(".card", has_text=DIKES.title).last
    card_id = card.get_attribute("id")
    card.get_by_role("button", name="Reject").click()
    expect(page.locator(".card.rejected")).to_have_count(1)
    press(page, "u")
    expect(page.locator(".card.rejected")).to_have_count(0)
    card.get_by_role("link", name="Compare").click()
    page.wait_for_url("**/review/compare?*")
    page.get_by_role("button", name="Keep apart").click()
    expect(page.locator(".card:focus")).to_have_id(card_id)
    expect(page).to_have_url(re.compile(r"/review\?decision="))


def test_a_card_on_its_own_can_be_decided_but_not_selected(library, page):
    page.goto(f"{library.url}/review/works/{library.work(MARSH.title).id}")
    expect(page.locator(".card [type=checkbox]")).to_be_hidden()
    press(page, "j a")
    expect(page.locator(".card.approved")).to_be_visible()


def test_completing_an_unstructured_hit(library, page):
    page.goto(f"{library.url}/review/unstructured")
    press_and_load(page, "j e")
    expect(page.locator("#field-title")).to_be_focused()
    for text in ("Priele", "Eva Weiß"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    press_and_load(page, "1 9 9 9 Enter")
    record = library.work("Priele").record
    assert (record.authors[0].family, record.year) == ("Weiß", 1999)
    assert unstructured_sightings(library.catalogue) == []


def test_deciding_a_selection_and_a_whole_filter(library, page):
    page.goto(f"{library.url}/review")
    press_and_load(page, "j x j x Shift+R")
    assert statuses(library, TIDES, DUNES, MARSH) == ["rejected", "rejected", "new"]

    page.get_by_role("link", name="See its list").first.click()
    page.get_by_role("link", name="to review").click()
    page.get_by_role("link", name="Decide all at once").click()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("status")).to_contain_text("Approved: 2 works")
    page.wait_for_load_state()
    press_and_load(page, "u")
    assert totals(library.catalogue).approved == 0


def test_the_queue_goes_on_after_the_skipped_and_misses_nothing(library, page):
    see_list(library.catalogue, "/inseln", many_records(30))
    page.goto(f"{library.url}/review?q=Insel&order=year")
    press_and_load(page, "j j " + "a " * 24)
    expect(page.locator(".card:focus")).to_contain_text("Bericht 4 über")
    expect(page.locator(".card")).to_have_count(5)
    assert totals(library.catalogue).approved == 24


def test_a_decision_about_a_changed_work_is_refused_and_stops_what_was_typed_ahead(library, page):
    page.goto(f"{library.url}/review")
    with deciding(library.catalogue, "colleague") as action:
        action.correct(library.work(TIDES.title).id, {"year": 2025})
    held_back = []
    page.route("**/decisions/*", lambda route: held_back.append(route))
    press(page, "j a a")
    while not held_back:
        page.wait_for_timeout(20)
    held_back[0].continue_()
    expect(page.get_by_role("status")).to_contain_text("Not saved")
    expect(page.locator(".card:focus")).to_contain_text(TIDES.title)
    assert statuses(library, TIDES, DUNES) == ["new", "new"]


def test_searching_and_exporting(shelf, page):
    page.goto(f"{shelf.url}/works")
    press(page, "/")
    page.keyboard.type("sedimente")
    press_and_load(page, "Enter")
    page.get_by_label("Export format").select_option("ris")

    def exported(button):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).press("Enter")
        return {record.title for record in read_records(download.value.path().read_bytes(), "ris")}

    assert exported("Export all") == {TIDES.title, MARSH.title}
    page.get_by_role("checkbox", name=MARSH.title).press("Space")
    assert exported("Export selected") == {MARSH.title}


def test_shortcuts_can_be_switched_off(shelf, page):
    page.goto(f"{shelf.url}/review")
    press(page, "?")
    page.get_by_label("Use single-key shortcuts").uncheck()
    page.reload()
    press(page, "j")
    expect(page.locator(".card:focus")).to_have_count(0)


def test_signing_in_and_reviewing_need_no_scripts(library, browser):
    add_account(library.catalogue, "jutta", "ebbe und flut")
    with browser.new_context(java_script_enabled=False, locale="de-DE") as context:
        page = context.new_page()
        page.goto(f"{library.url}/review?year=2024")
        page.get_by_label("Benutzername").fill("jutta")
        page.get_by_label("Passwort").fill("ebbe und flut")
        page.get_by_role("button", name="Anmelden").click()
        page.get_by_role("button", name="Freigeben", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Freigegeben")
    (decision,) = decisions_about(library.catalogue, library.work(TIDES.title).id)
    assert decision.made_by == "jutta"


@pytest.mark.parametrize(
    ("language", "width", "scheme"), [("en", 1300, "light"), ("de", 360, "dark")]
)
def test_every_page_is_accessible_fits_and_stays_inert(library, page, language, width, scheme):
    tides, hostile = library.work(TIDES.title), library.work(HOSTILE.title)
    decided = library.decide("approve", library.work(MARSH.title), next="/review")
    (hit,) = unstructured_sightings(library.catalogue)
    addresses = [
        *(f"/?lang={language}", decided.url.raw_path.decode(), "/review/bulk?type=article-journal"),
        *("/review/duplicates", "/review/history", "/review/unstructured", "/works?held=false"),
        *(f"/review/unstructured/{hit.key}", f"/works/{tides.id}", f"/works/{hostile.id}"),
        *(f"/works/{hostile.id}/edit", "/authors", "/authors/oltrogge,a", "/sources"),
        f"/review/compare?id={tides.id}&id={hostile.id}",
        *("/sources/uni.example.edu", "/nowhere", "/login"),
    ]
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    hosts, axe = set(), Axe()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    for address in addresses:
        if address == "/login":
            add_account(library.catalogue, "jutta", "ebbe und flut")
        page.goto(library.url + address)
        results = axe.run(page)
        assert results.violations_count == 0, f"{address}: {results.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        planted = "main script, [onerror], [onclick], main b, [href^='javascript' i]"
        assert page.locator(planted).count() == 0, address
    assert hosts == {library.url.split("/")[2]}
