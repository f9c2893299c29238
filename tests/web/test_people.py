"""Persons and units in the web application."""

import httpx
import pytest
from playwright.sync_api import expect

from harvester.catalogue.store.database import Catalogue
from tests.people.institution import Institution, title
from tests.web.serving import serving

AUTHORS = (
    "Anna Müller",
    "Anna Müller; Can Kaya",
    "A. Müller",
    "Andreas Müller",
    "Ida van der Berg",
)


@pytest.fixture
def uni(tmp_path):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        uni = Institution(catalogue, tmp_path)
        uni.each_alone(*AUTHORS)
        uni.see("/geo/list", {4: AUTHORS[4]})
        uni.see("/seminar", {5: "Ole Fremd"}, own=0.01)
        with serving(tmp_path / "catalogue.db", tmp_path) as uni.site:
            yield uni


def test_an_old_address_leads_to_its_one_bearer_or_offers_all(uni):
    reply = httpx.get(f"{uni.site.url}/authors/van-der-berg,i?year=2021")
    assert reply.headers["location"] == f"/authors/{uni.person(4)}?year=2021"
    offered = uni.site.texts("/authors/muller,a", ".directory li")
    assert offered[0] == "Müller, Anna 2"
    assert sorted(offered[1:]) == ["Müller, A. 1", "Müller, Andreas 1"]
    assert len(uni.site.texts("/authors/muller,a", ".work-title")) == 4
    for unknown in ("nobody,x", "0123456789ab"):
        assert httpx.get(f"{uni.site.url}/authors/{unknown}").status_code == 404


def test_units_and_what_is_set_aside_can_be_selected(uni):
    unit = "uni-erlenfurt.de/geo"
    assert uni.site.texts("/units", ".directory li") == [f"{unit} 1 Lists"]
    assert (
        len(uni.site.texts("/review/lists", "tbody tr", unit=unit))
        == 2
        < len(uni.site.texts("/review/lists", "tbody tr"))
    )
    for address in ("/works", "/review"):
        assert uni.site.texts(address, ".work-title", unit=unit) == [title(4)]
    found = httpx.get(f"{uni.site.url}/api/works", params={"unit": unit}).json()
    assert [work["custom"]["units"] for work in found["works"]] == [[unit]]
    assert found["facets"]["unit"] == [{"value": unit, "works": 1}]
    assert uni.site.texts("/works", ".work-title", status="foreign") == [title(5)]


def test_a_reviewer_finds_and_sorts_out_namesakes(uni, page):
    for typed, found in (("Berg", "van der Berg, Ida"), ("Anna Müller", "Müller, Anna")):
        page.goto(f"{uni.site.url}/authors")
        page.locator("main input[name=name]").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".directory a").first).to_have_text(found)
    page.locator(".directory a").first.click()

    page.locator("#namesakes summary").click()
    page.locator("#namesakes li", has_text="Müller, A. ").get_by_role("button").click()
    expect(page.locator(".notice")).to_contain_text("Persons merged: Müller, Anna; Müller, A.")
    assert uni.first_authors(4) == "aaab"

    page.get_by_role("checkbox", name=title(1)).check()
    page.get_by_role("button", name="Split off as a namesake").click()
    expect(page.locator(".notice")).to_contain_text("Person split")
    assert uni.first_authors(4) == "abac"

    page.goto(f"{uni.site.url}/works/{uni.work(2).id}")
    page.locator("#people summary").click()
    page.get_by_role("button", name="Not this person").click()
    expect(page.locator(".notice")).to_contain_text("Person denied")
    assert uni.first_authors(4) == "abcd"
    page.locator("#people summary").click()
    page.locator("#people select").select_option(uni.person(3))
    page.get_by_role("button", name="Confirm", exact=True).click()
    expect(page.locator(".notice")).to_contain_text("Person confirmed: Müller, Andreas")
    assert uni.first_authors(4) == "abcc"
    page.locator(".notice").get_by_role("button", name="Undo").click()
    expect(page.locator(".notice")).to_have_attribute("data-undone", "")
    assert uni.first_authors(4) == "abcd"
    assert len(uni.site.texts("/review/history", ".history > li")) == 4
