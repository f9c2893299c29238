from harvester.catalogue.query.overview import totals
from harvester.catalogue.query.works import unstructured_sightings
from harvester.catalogue.review.corrections import CORRECTABLE_FIELDS
from harvester.catalogue.review.decisions import deciding, decisions_about
from tests.support.harvests import record, see_list
from tests.web.library import DIKES, DUNES, HOSTILE, MARSH, TIDES, WAITING
from tests.web.serving import LexborHTMLParser, texts_in


def form_on(page):
    """The main form's values, as a browser would send them."""
    form = page.css_first("main form:not(#selected)")
    values = {n.attributes["name"]: n.attributes["value"] or "" for n in form.css("input")}
    values |= {n.attributes["name"]: n.text() for n in form.css("textarea")}
    chosen = form.css("option[selected]")
    return values | {n.parent.attributes["name"]: n.attributes["value"] or "" for n in chosen}


def test_two_people_cannot_silently_overwrite_each_other(any_library):
    site = any_library
    address = f"/works/{site.work(DUNES.title).id}/edit"
    first, second = form_on(site.page(address)), form_on(site.page(address))
    assert site.client.post(address, data=first | {"year": "2020", "volume": "7"}).is_success

    refused = site.client.post(address, data=second | {"year": "2021", "pages": "5-9"})
    assert refused.status_code == 409
    assert "Changed meanwhile to “2020”" in texts_in(refused, "#help-year")
    assert site.work(DUNES.title).record.year == 2020

    assert site.client.post(address, data=form_on(LexborHTMLParser(refused.text))).is_success
    saved = site.work(DUNES.title).record
    assert (saved.year, saved.volume, saved.pages) == (2021, "7", "5-9")


def test_an_untouched_form_decides_nothing(library):
    work = library.work(HOSTILE.title)
    form = form_on(library.page(f"/works/{work.id}/edit"))
    assert form.keys() >= set(CORRECTABLE_FIELDS)
    assert library.client.post(f"/works/{work.id}/edit", data=form).is_success
    assert decisions_about(library.catalogue, work.id) == []


def test_invalid_fields_are_marked_and_nothing_typed_is_lost(library):
    address = f"/works/{library.work(DUNES.title).id}/edit"
    typed = {"title": " ", "year": "19", "url": "javascript:alert(1)", "volume": "8"}
    response = library.client.post(address, data=form_on(library.page(address)) | typed)
    page = LexborHTMLParser(response.text)
    assert response.status_code == 422
    assert {node.attributes["name"] for node in page.css("[aria-invalid]")} == {
        "title",
        "year",
        "url",
    }
    assert form_on(page).items() >= typed.items()
    assert library.work(DUNES.title).record.volume == ""


def test_a_bulk_decision_covers_only_what_was_seen_and_is_all_or_nothing(library):
    stale = form_on(library.page("/review/bulk"))
    with deciding(library.catalogue, "colleague") as action:
        action.correct(library.work(MARSH.title).id, {"place": "Emden"})
    assert library.client.post("/decisions/approve", data=stale).status_code == 409
    assert totals(library.catalogue).approved == 0

    seen = form_on(library.page("/review/bulk"))
    see_list(library.catalogue, "/neu", [record("Erst danach gefunden", "Ole Spät")])
    library.client.post("/decisions/approve", data=seen)
    assert totals(library.catalogue).approved == WAITING
    assert library.texts("/review", ".card .work-title") == ["Erst danach gefunden"]


def test_the_history_keeps_who_and_when_and_undoes(any_library):
    site = any_library
    with deciding(site.catalogue, "colleague") as action:
        action.approve(site.work(TIDES.title).id)
        action.approve(site.work(MARSH.title).id)
    site.decide("keep-apart", *site.works(DIKES.title))
    newer, older = site.texts("/review/history", ".history li")
    assert newer.startswith(f"Kept apart: {DIKES.title}")
    assert older.startswith(f"Approved: {MARSH.title} and 1 more colleague, 20")
    assert totals(site.catalogue).doubtful_pairs == 0

    undone = site.decide("undo", decision=action.id, next="/review/history")
    assert "undone by" in texts_in(undone, ".history li")[1]
    assert totals(site.catalogue).approved == 0


def test_any_two_works_can_be_merged_and_the_old_id_redirects(library):
    works = [library.work(TIDES.title), library.work(MARSH.title)]
    form = form_on(library.page("/review/compare", id=[work.id for work in works]))
    library.client.post("/decisions/merge", data=form)
    replies = [library.client.get(f"/works/{work.id}") for work in works]
    assert replies[0].url == replies[1].url
    assert sorted(len(reply.history) for reply in replies) == [0, 1]


def test_a_merge_overrules_a_colleague_only_knowingly(any_library):
    site = any_library
    ids = [work.id for work in site.works(DIKES.title)]
    stale = form_on(site.page("/review/duplicates"))
    with deciding(site.catalogue, "colleague") as action:
        action.keep_apart(*ids)
    assert site.client.post("/decisions/merge", data=stale).status_code == 409
    assert len(site.works(DIKES.title)) == 2

    page = site.page("/review/compare", id=ids)
    assert texts_in(page, ".remark")[0].startswith("Kept apart: colleague, 20")
    assert site.client.post("/decisions/merge", data=form_on(page)).is_success
    assert len(site.works(DIKES.title)) == 1


def test_a_dismissed_hit_cannot_be_completed_by_somebody_else_unknowingly(any_library):
    (hit,) = unstructured_sightings(any_library.catalogue)
    address = f"/review/unstructured/{hit.key}"
    form = form_on(any_library.page(address))
    assert any_library.decide("dismiss", sighting=hit.key).is_success
    assert any_library.decide("dismiss", sighting=hit.key).status_code == 409
    assert any_library.client.post(address, data=form | {"title": "Priele"}).status_code == 409
    assert any_library.works("Priele") == []
    any_library.client.post(address, data=form | {"title": "Priele", "overrule": "on"})
    assert any_library.work("Priele").status == "new"


def test_senseless_decisions_change_nothing(library):
    tides = library.work(TIDES.title)
    replies = [
        library.decide("approve"),
        library.decide("approve", sighting="abc"),
        library.decide("publish", tides),
        library.decide("merge", tides),
        library.decide("keep-apart", tides),
        library.decide("split", tides),
        library.decide("clear-rights", library.work(MARSH.title)),
        library.decide("dismiss"),
        library.decide("undo", decision="abc"),
        library.client.post("/decisions/approve", data={"works": "a:1a:2"}),
        library.client.get("/review/compare", params={"id": tides.id}),
    ]
    assert [reply.status_code for reply in replies] == [422] * len(replies)
    assert library.texts("/review/history", ".history li") == []
