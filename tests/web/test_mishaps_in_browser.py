"""What goes wrong in a day's work: colleagues, slips of the hand, and sessions that end."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from citation_styles.formats import read_records
from harvester.catalogue.query.overview import totals
from harvester.catalogue.query.works import unstructured_sightings
from harvester.catalogue.review import accounts
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.store.runs import finish_run, start_run
from harvester.core.captures import Failure
from harvester.core.summary import Summary
from harvester.delivery import deliver
from harvester.nightly.night import run_night
from harvester.nightly.outcome import Outcome
from tests.support.harvests import SITE, night, record, see_list
from tests.web.keyboard import press, press_and_load, statuses
from tests.web.library import DIKES, DIKES_TWIN, DUNES, MARSH, TIDES, many_records

PASSWORD = "ebbe und flut"


def sign_in(page):
    page.get_by_label("Name").fill("jutta")
    page.get_by_label("Password").fill(PASSWORD)
    press_and_load(page, "Enter")


def test_saving_twice_does_not_overrule_a_colleagues_rejection(library, page):
    work = library.work(DUNES.title)
    page.goto(f"{library.url}/works/{work.id}/edit")
    with deciding(library.catalogue, "colleague") as action:
        action.reject(work.id, "not ours")
    page.locator("#field-volume").fill("7")
    press_and_load(page, "Control+Enter")
    expect(page.locator("#verdict")).to_contain_text(re.compile("Rejected: colleague.*not ours"))
    expect(page.locator("[autofocus]")).to_be_focused()
    press_and_load(page, "Control+Enter")
    saved = library.work(DUNES.title)
    assert (saved.record.volume, saved.status) == ("7", "rejected")

    page.goto(f"{library.url}/works/{work.id}/edit")
    page.get_by_label("Overrule the rejection").check()
    press_and_load(page, "Enter")
    assert statuses(library, DUNES) == ["approved"]


def test_pasted_names_are_parsed_and_impossible_dates_refused(library, page):
    page.goto(f"{library.url}/works/{library.work(DUNES.title).id}/edit")
    page.get_by_text("More fields").click()
    page.locator("#field-authors").fill("Weiß, E., Brandt, T., & Kaya, C. et al.")
    dates = [("2919", "", "", "year"), ("2019", "2", "31", "day"), ("2019", "", "3", "day")]
    for *parts, wrong in [*dates, ("2020", "2", "29", None)]:
        page.locator("details").first.evaluate("details => details.open = true")
        for name, text in zip(("year", "month", "day"), parts, strict=True):
            page.locator(f"#field-{name}").fill(text)
        press_and_load(page, "Enter")
        if wrong:
            expect(page.locator("[aria-invalid]")).to_have_attribute("name", wrong)
    saved = library.work(DUNES.title).record
    assert [name.family for name in saved.authors] == ["Weiß", "Brandt", "Kaya"]
    assert (saved.et_al, saved.day) == (True, 29)


def test_a_corrected_record_keeps_its_place_and_u_goes_back_across_pages(library, page):
    see_list(library.catalogue, "/inseln", many_records(30))
    page.goto(f"{library.url}/review")
    press(page, "j r")
    expect(page.locator(".card.rejected")).to_have_count(1)
    press_and_load(page, "e")
    page.locator("#field-year").fill("1900")
    press_and_load(page, "Enter")
    expect(page.locator(".card:focus")).to_contain_text(DUNES.title)
    press(page, "a")
    expect(page.locator(".card.approved")).to_contain_text(DUNES.title)
    expect(page.locator(".card:focus")).to_contain_text(MARSH.title)

    press_and_load(page, "u u u")
    assert statuses(library, TIDES, DUNES, MARSH) == ["new"] * 3
    assert library.work(DUNES.title).record.year == DUNES.year
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("Nothing that was decided")


def test_a_double_click_decides_one_work(library, page):
    page.goto(f"{library.url}/review")
    buttons = page.get_by_role("button", name="Approve", exact=True)
    buttons.first.click()
    expect(page.locator(".card.approved")).to_have_count(1)
    buttons.first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press_and_load(page, "o")
    assert totals(library.catalogue).approved == 1


def test_the_queue_holds_what_waits_and_says_what_has_gone_out(library, page):
    report = deliver(library.catalogue, library.config)
    page.goto(f"{library.url}/review")
    expect(page.locator(".card")).to_have_count(len(report.waiting))
    page.locator(".facets").get_by_role("link", name="Possible duplicate").click()
    expect(page.locator(".card .work-title")).to_have_text([DIKES.title] * 2)

    page.goto(f"{library.url}/review")
    page.get_by_role("link", name=f"{report.delivered} more were delivered").click()
    expect(page.locator(".card .badge.held")).to_have_text(["Delivered"] * report.delivered)
    press(page, "j r")
    expect(page.get_by_role("status")).to_contain_text("has gone out already")


def test_merging_with_a_rejected_work_asks_what_the_result_is(library, page):
    first, second = library.works(DIKES.title)
    library.decide("approve", first)
    library.decide("reject", second)
    assert library.decide("merge", *library.works(DIKES.title)).status_code == 422
    page.goto(f"{library.url}/review/compare?id={first.id}&id={second.id}")
    page.get_by_role("button", name="Merge as approved").click()
    expect(page.get_by_role("status")).to_contain_text(re.compile("Merged.*Approved", re.DOTALL))
    assert statuses(library, DIKES) == ["approved"]


def test_several_pairs_are_kept_apart_at_once(library, page):
    for path, twin in (("/a", DIKES), ("/b", DIKES_TWIN)):
        other = replace(twin, title="Die Halligen im Wandel der großen Sturmfluten", volume="4")
        see_list(library.catalogue, path, [other])
    assert totals(library.catalogue).doubtful_pairs == 2
    page.goto(f"{library.url}/review/duplicates")
    press_and_load(page, "Shift+X Shift+D")
    expect(page.get_by_role("status")).to_contain_text("Kept apart: 2 pairs")
    assert totals(library.catalogue).doubtful_pairs == 0


def test_the_second_to_complete_a_hit_keeps_what_they_typed(library, page):
    (hit,) = unstructured_sightings(library.catalogue)
    page.goto(f"{library.url}/review/unstructured/{hit.key}")
    with deciding(library.catalogue, "colleague") as action:
        action.correct(hit.key, {"title": "Über Priele"})
    page.locator("#field-title").fill("Priele")
    page.locator("#field-place").fill("Husum")
    press_and_load(page, "Enter")
    expect(page.locator("#help-title")).to_contain_text("Changed meanwhile to “Über Priele”")
    expect(page.locator("[autofocus]")).to_be_focused()
    press_and_load(page, "Enter")
    assert library.work("Priele").record.place == "Husum"


def test_the_history_shows_changes_and_names_what_blocks_an_undo(library, page):
    with deciding(library.catalogue, "jutta") as action:
        action.correct(library.work(DUNES.title).id, {"year": 2020})
    library.decide("approve", library.work(DUNES.title))
    page.goto(f"{library.url}/review/history")
    approval, correction = page.locator(".history > li").all()
    expect(approval).to_contain_text("Undo ends the approval. Before: Undecided.")
    expect(correction).to_contain_text("Year: 2023 → 2020")
    correction.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("Undo the later decision first")
    expect(page.locator(".history > li")).to_contain_text("Approved")


def test_the_overview_keeps_the_night_and_its_unread_lists_in_both_languages(library, page):
    catalogue, crawl = library.catalogue, Summary(unchanged=2)
    crawl.add_problem(Failure(f"{SITE}/liste", "server-error", "HTTP status 500"))
    crawl.add_problem(Failure(f"{SITE}/mensa", "dead-link", "HTTP status 404"))
    crawl.warnings.append(f"{SITE}/alt: the list went empty")
    night_id = start_run(catalogue, "nightly")
    finish_run(catalogue, start_run(catalogue, "uni"), crawl.to_json())
    see_list(catalogue, "/neu", many_records(2))
    outcome = Outcome(night(0), False, harvests=[crawl], new_works={"a": "", "b": ""})
    finish_run(catalogue, night_id, outcome.to_json())
    see_list(catalogue, "/später", [record("Erst danach gefunden", "Ole Spät")])
    morning = run_night(library.config, dry_run=False, harvest=False, watch=print)
    waiting = library.work(DUNES.title).id
    assert f'/review/works/{waiting}">' in morning.report_path.read_text()

    page.goto(f"{library.url}/?lang=de")
    panel = page.locator(".panel").first
    for text in ("Letzte Nacht", "1 bekannte Liste war nicht", "HTTP-Status 500", "ist jetzt leer"):
        expect(panel).to_contain_text(text)
    runs = ["Ablieferung ohne Einsammeln", "Nachtlauf", "Webarchiv"]
    expect(page.locator("tbody .muted")).to_have_text(runs)
    panel.locator("dd a").click()
    expect(page.locator(".results > li")).to_have_count(2)


def test_a_missing_file_is_named_without_the_servers_path(library, page, tmp_path):
    for path in (tmp_path / "files").rglob("*.pdf"):
        path.unlink()
    page.goto(f"{library.url}/api/works/{library.work(TIDES.title).id}/linked-text?lang=de")
    expect(page.locator("#detail")).to_contain_text("fehlt in der Dateiablage")
    assert str(tmp_path) not in page.content()


def test_search_finds_plurals_and_compounds(any_library, page):
    titles = ["Wohnungsgenossenschaften im Wandel", "Küstenschutz", "Sagen der Nordseeküste"]
    see_list(any_library.catalogue, "/neu", [*map(record, titles), record("Ebbe", "Ina Küster")])
    searches = {"Wohnungsgenossenschaft": titles[:1], "Küste": titles[1:], "Sage": titles[2:]}
    for query, found in (searches | {"Nordseeküsten": titles[2:]}).items():
        page.goto(f"{any_library.url}/works?q={query}")
        assert sorted(page.locator(".work-title").all_inner_texts()) == found


def test_ticks_on_two_pages_are_exported_together(library, page):
    see_list(library.catalogue, "/inseln", many_records(30))
    page.goto(f"{library.url}/works?q=insel&order=year")
    press_and_load(page, "j x n")
    press(page, "j x")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export selected").click()
    exported = read_records(download.value.path().read_bytes(), "bibtex")
    assert {entry.year for entry in exported} == {1979, 1954}


def test_back_shows_nothing_after_signing_out(library, page):
    accounts.add_account(library.catalogue, "jutta", PASSWORD)
    page.goto(f"{library.url}/review")
    sign_in(page)
    page.get_by_role("link", name="Catalogue").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/login")
    for _ in range(2):
        page.go_back()
        expect(page.locator("h1")).to_have_text("Sign in")

    accounts.remove_account(library.catalogue, "jutta")
    assert library.client.get("/api/status").status_code == 401


def test_a_decision_outlasts_the_end_of_its_session(library, page):
    accounts.add_account(library.catalogue, "jutta", PASSWORD)
    page.goto(f"{library.url}/review")
    sign_in(page)
    page.context.clear_cookies()
    press_and_load(page, "j a")
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    sign_in(page)
    page.get_by_role("button", name="Save it now").click()
    expect(page.get_by_role("status")).to_contain_text("Approved")
    assert statuses(library, TIDES) == ["approved"]
