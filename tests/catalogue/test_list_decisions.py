"""Decisions about lists: verdicts, fields for a section, redrawn entries and lessons."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from citation_styles import Name, Record
from extractor.pages import Hit, PageOptions, PageRule
from harvester.catalogue.erasure.sightings import erase, find_traces
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.list_review import list_contents, waiting_lists
from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.works import count_new_works, iter_works, unstructured_sightings
from harvester.catalogue.review import list_decisions, redrawing
from harvester.catalogue.review.decisions import DecisionError, UndoOrderError, deciding, undo
from harvester.catalogue.review.history import actions_on_list
from harvester.catalogue.schema.works import WorkStatus
from harvester.catalogue.store.exclusions import Exclusions
from harvester.catalogue.store.sightings import mark_gone, store_list
from harvester.core.captures import Provenance
from harvester.core.config.model import Config
from harvester.core.urls import site_of
from harvester.delivery import deliver
from tests.catalogue.test_erasure import tables_containing
from tests.support.harvests import SITE, night, record, see_list

URL = f"{SITE}/liste"
TIDES = record("Gezeiten und Sedimente im Wattenmeer")
DUNES = record("Wanderdünen unter dem Einfluss des Windes", year=2019)
MARSH = record("Salzwiesen im Wandel der Jahreszeiten", year=2017)
FRAGMENT = Record(raw="Sonderdruck über Priele, vergriffen")


def see_sections(catalogue, sections, on_night=0):
    entries = [
        (Hit(text=entry.raw, headings=["Schriften", heading]), replace(entry))
        for heading, records in sections.items()
        for entry in records
    ]
    vanished = store_list(catalogue, Provenance(URL, night(on_night)), "Schriften", entries)
    merge_pending(catalogue)
    return vanished


def works(catalogue):
    statuses = set(WorkStatus) - {WorkStatus.RETIRED}
    return {work.record.title: work for work in iter_works(catalogue, Selection(statuses=statuses))}


def statuses(catalogue, *records):
    return [works(catalogue)[entry.title].status for entry in records]


def decide(catalogue, function, *arguments):
    with deciding(catalogue, "jutta") as action:
        function(action, URL, *arguments)
    return action.id


def test_a_rejection_covers_later_entries_but_not_what_an_own_page_lists(catalogue):
    see_list(catalogue, "/liste", [TIDES, DUNES, FRAGMENT])
    see_list(catalogue, "/~jutta", [TIDES])
    assert [(one.url, one.waiting) for one in waiting_lists(catalogue)] == [
        (URL, 2),
        (f"{SITE}/~jutta", 1),
    ]
    rejection = decide(catalogue, list_decisions.judge_list, False)
    see_list(catalogue, "/liste", [TIDES, DUNES, FRAGMENT, MARSH], on_night=1)
    assert statuses(catalogue, TIDES, DUNES, MARSH) == ["new", "rejected", "rejected"]
    assert unstructured_sightings(catalogue) == []
    assert count_new_works(catalogue, datetime(2000, 1, 1, tzinfo=UTC), [site_of(URL)]) == 1

    see_list(catalogue, "/~arne", [DUNES], on_night=2)
    assert statuses(catalogue, DUNES) == ["new"]
    undo(catalogue, rejection, "jutta")
    assert statuses(catalogue, MARSH) == ["new"]
    assert len(unstructured_sightings(catalogue)) == 1


def test_a_rejected_list_that_moves_does_not_bring_its_works_back(catalogue):
    see_list(catalogue, "/liste", [TIDES])
    decide(catalogue, list_decisions.judge_list, False)
    assert mark_gone(catalogue, URL, night(1)) == 0, "nobody needs a warning that it has gone"
    see_list(catalogue, "/neue-liste", [TIDES], on_night=1)
    assert statuses(catalogue, TIDES) == ["rejected"]


def test_the_latest_verdict_on_a_section_holds_and_one_on_a_work_outranks_it(catalogue):
    see_sections(catalogue, {"Aufsätze": [TIDES, DUNES], "Lektüre": [MARSH]})
    with deciding(catalogue, "jutta") as action:
        action.reject(works(catalogue)[DUNES.title].id)
    rejection = decide(catalogue, list_decisions.judge_list, False)
    decide(catalogue, list_decisions.judge_list, True, ["AUFSÄTZE"])
    assert statuses(catalogue, TIDES, DUNES, MARSH) == ["approved", "rejected", "rejected"]
    with deciding(catalogue, "jutta") as action:
        action.reopen(works(catalogue)[TIDES.title].id)
    undo(catalogue, rejection, "jutta")
    assert statuses(catalogue, TIDES, MARSH) == ["new", "new"]
    with pytest.raises(DecisionError, match=r"headings are: Schriften \| Aufsätze \| Lektüre"):
        decide(catalogue, list_decisions.judge_list, True, ["Bücher"])


def test_an_accepted_list_delivers_later_entries_but_none_twice_or_unsigned(catalogue, tmp_path):
    config = Config.model_validate({"folder": tmp_path, "delivery": {"send": "approved"}})

    def delivered():
        (target,) = deliver(catalogue, config).targets
        return [sent.description.partition(": ")[2] for sent in target.delivered]

    see_list(catalogue, "/liste", [TIDES])
    decide(catalogue, list_decisions.judge_list, True)
    assert delivered() == [TIDES.title]
    edited = record(TIDES.title, year=2025, container="Mare Frisicum")
    unsure, unsigned = replace(DUNES, confidence=0.2), record("Priele und ihre Namen", "", 1999)
    see_list(catalogue, "/liste", [edited, unsure, unsigned], on_night=1)
    assert delivered() == [DUNES.title]
    assert statuses(catalogue, TIDES, unsigned) == ["approved", "new"]


def test_a_field_for_a_section_lasts_and_yields_to_a_correction(catalogue):
    see_sections(catalogue, {"Aufsätze": [TIDES], "Berichte": [DUNES]})
    with deciding(catalogue, "jutta") as action:
        action.correct(works(catalogue)[DUNES.title].id, {"type": "thesis"})
    decide(catalogue, list_decisions.set_fields, {"type": "report"}, ["Berichte"])
    see_sections(catalogue, {"Aufsätze": [TIDES], "Berichte": [DUNES, MARSH]}, on_night=1)
    types = [works(catalogue)[entry.title].record.type for entry in (TIDES, DUNES, MARSH)]
    assert types == ["article-journal", "thesis", "report"]


def test_forgetting_a_person_leaves_a_verdict_on_the_rest_of_their_section(catalogue):
    theirs = record("Seehunde und ihre Ruheplätze", "Eva Weiß")
    see_sections(catalogue, {"Empfohlen von Eva Weiß": [theirs, TIDES]})
    decide(catalogue, list_decisions.judge_list, False, ["Empfohlen von Eva Weiß"])
    target = Exclusions([("person", "Weiß, Eva")])
    erase(catalogue, target, find_traces(catalogue, target))
    assert list(works(catalogue)) == [TIDES.title]
    later = target.without_people(Hit(text=DUNES.raw, headings=["Empfohlen von Eva Weiß"]))
    store_list(catalogue, Provenance(URL, night(1)), "Schriften", [(later, DUNES)])
    merge_pending(catalogue)
    assert statuses(catalogue, TIDES, DUNES) == ["rejected", "rejected"]
    assert "Weiß" not in str(actions_on_list(catalogue, URL))


def forget_eva(catalogue):
    target = Exclusions([("person", "Weiß, Eva")])
    erase(catalogue, target, find_traces(catalogue, target))


def test_a_verdict_outlasts_the_erasure_of_all_entries_and_can_be_undone(catalogue):
    see_list(catalogue, "/liste", [record("Seehunde und ihre Ruheplätze", "Eva Weiß")])
    rejection = decide(catalogue, list_decisions.judge_list, False)
    mistake = decide(catalogue, list_decisions.set_fields, {"type": "thesis"}, [])
    forget_eva(catalogue)
    undo(catalogue, mistake, "jutta")
    assert [action.id for action in actions_on_list(catalogue, URL)] == [rejection]
    see_list(catalogue, "/liste", [TIDES], on_night=1)
    assert statuses(catalogue, TIDES) == ["rejected"]
    assert works(catalogue)[TIDES.title].record.type == TIDES.type
    undo(catalogue, rejection, "jutta")
    assert statuses(catalogue, TIDES) == ["new"]


@pytest.mark.parametrize("forgotten", [("person", "Weiß, Eva"), ("url", URL)])
def test_a_verdict_goes_with_a_page_that_is_itself_forgotten(catalogue, forgotten):
    theirs = record("Seehunde und ihre Ruheplätze", "Eva Weiß")
    store_list(catalogue, Provenance(URL, night(0)), "Eva Weiß", [(Hit(text=theirs.raw), theirs)])
    merge_pending(catalogue)
    decide(catalogue, list_decisions.judge_list, True)
    target = Exclusions([forgotten])
    erase(catalogue, target, find_traces(catalogue, target))
    assert tables_containing(catalogue, URL) == []


def test_a_forgotten_name_leaves_the_fields_that_were_set_for_a_section(catalogue):
    see_list(catalogue, "/liste", [TIDES])
    values = {"genre": "Dissertation, betreut von Eva Weiß", "place": "Husum"}
    decide(catalogue, list_decisions.set_fields, values, [])
    forget_eva(catalogue)
    assert tables_containing(catalogue, "Weiß") == []
    assert works(catalogue)[TIDES.title].record.place == "Husum"


def test_a_rule_that_says_never_rejects_the_list_while_it_stands(catalogue):
    see_list(catalogue, "/liste", [TIDES])
    never = PageOptions(rules=(PageRule(pattern="*/liste", take="never"),))
    for _ in range(2):
        list_decisions.follow_never_rules(catalogue, never)
    assert see_list(catalogue, "/liste", [], on_night=1) == 0
    assert statuses(catalogue, TIDES) == ["rejected"]
    list_decisions.follow_never_rules(catalogue, PageOptions())
    assert statuses(catalogue, TIDES) == ["new"]


def test_redrawn_entries_outlast_the_night_and_can_be_undone(catalogue):
    both = replace(TIDES, title="Zwei in einem", raw=f"{TIDES.raw} {DUNES.raw}")
    see_list(catalogue, "/liste", [both, MARSH])
    before = works(catalogue)
    sighting = list_contents(catalogue, URL).entries[0].sighting
    parts = redrawing.cut(sighting.hit, [TIDES.raw, "", f" {DUNES.raw}"])
    cut = decide(
        catalogue, redrawing.redraw, [sighting.key], [(parts[0], TIDES), (parts[1], DUNES)], 0
    )
    see_list(catalogue, "/liste", [both, MARSH], on_night=1)
    entries = list_contents(catalogue, URL).entries
    assert [entry.work.record.title for entry in entries] == [TIDES.title, DUNES.title, MARSH.title]
    assert works(catalogue).keys() == {TIDES.title, DUNES.title, MARSH.title}

    whole = redrawing.joined([entry.sighting.hit for entry in entries[1:]])
    keys = [entry.sighting.key for entry in entries[1:]]
    join = decide(catalogue, redrawing.redraw, keys, [(whole, replace(DUNES, raw=whole.text))], 1)
    see_list(catalogue, "/liste", [both, MARSH], on_night=2)
    assert works(catalogue).keys() == {TIDES.title, DUNES.title}
    with pytest.raises(UndoOrderError):
        undo(catalogue, cut, "jutta")
    undo(catalogue, join, "jutta")
    undo(catalogue, cut, "jutta")
    assert {title: (work.id, work.gone) for title, work in works(catalogue).items()} == {
        title: (work.id, False) for title, work in before.items()
    }


def cut_in_two(catalogue):
    sighting = list_contents(catalogue, URL).entries[0].sighting
    parts = redrawing.cut(sighting.hit, [TIDES.raw, DUNES.raw])
    entries = list(zip(parts, (TIDES, DUNES), strict=True))
    return decide(catalogue, redrawing.redraw, [sighting.key], entries, 0)


def test_a_work_that_is_cut_keeps_its_id_and_decisions_and_is_not_sent_again(catalogue, tmp_path):
    config = Config.model_validate({"folder": tmp_path})
    see_list(catalogue, "/liste", [replace(DUNES, raw=f"{TIDES.raw} {DUNES.raw}")])
    work_id = works(catalogue)[DUNES.title].id
    with deciding(catalogue, "jutta") as action:
        action.correct(work_id, {"volume": "77"})
        action.approve(work_id)
    deliver(catalogue, config)
    cut = cut_in_two(catalogue)
    dunes, tides = (works(catalogue)[entry.title] for entry in (DUNES, TIDES))
    assert (dunes.id, dunes.status, dunes.record.volume) == (work_id, "approved", "77")
    assert (tides.status, tides.record.volume) == ("new", TIDES.volume)

    with deciding(catalogue, "jutta") as rejection:
        rejection.reject(tides.id)
    assert deliver(catalogue, config).targets[0].delivered == []
    with pytest.raises(UndoOrderError):
        undo(catalogue, cut, "jutta")
    undo(catalogue, rejection.id, "jutta")
    undo(catalogue, cut, "jutta")
    assert [work.id for work in works(catalogue).values()] == [work_id]


def test_a_cut_does_not_bring_back_a_rejected_work(catalogue):
    see_list(catalogue, "/liste", [replace(DUNES, raw=f"{TIDES.raw} {DUNES.raw}")])
    with deciding(catalogue, "jutta") as action:
        action.reject(works(catalogue)[DUNES.title].id)
    with pytest.raises(DecisionError, match="reopen it first"):
        cut_in_two(catalogue)


def test_a_forgotten_person_leaves_a_joined_entry_and_its_other_part_returns(catalogue):
    theirs = record("Seehunde und ihre Ruheplätze", "Eva Weiß")
    see_list(catalogue, "/liste", [TIDES, theirs])
    parts = [entry.sighting for entry in list_contents(catalogue, URL).entries]
    whole = redrawing.joined([part.hit for part in parts])
    made = [(whole, replace(TIDES, raw=whole.text))]
    decide(catalogue, redrawing.redraw, [part.key for part in parts], made, 0)
    forget_eva(catalogue)
    assert tables_containing(catalogue, "Seehunde") == []
    see_list(catalogue, "/liste", [TIDES], on_night=1)
    assert list(works(catalogue)) == [TIDES.title]


def test_an_entry_is_marked_as_it_was_read_or_corrected_and_not_as_other_lists_spell_it(catalogue):
    see_list(catalogue, "/liste", [replace(TIDES, title=TIDES.title.upper())])
    for path in ("/~jutta", "/~arne"):
        see_list(catalogue, path, [TIDES])
    with deciding(catalogue, "jutta") as action:
        action.correct(works(catalogue)[TIDES.title].id, {"volume": "77"})
    (entry,) = list_contents(catalogue, URL).entries
    assert (entry.reading.title, entry.reading.volume) == (entry.sighting.record.title, "77")
    assert entry.reading.title != entry.work.record.title


def test_a_cut_cannot_put_words_into_an_entry():
    with pytest.raises(DecisionError, match="does not say this"):
        redrawing.cut(Hit(text="Priele. Dünen."), ["Dünen.", "Priele."])


TOPICS = (
    "Gezeiten im Wattenmeer",
    "Wanderdünen und der Wind",
    "Salzwiesen im Wandel",
    "Leuchttürme der Ostsee",
    "Halligen nach der Sturmflut",
)


def misread(number):
    """The note behind the title was taken for a part of it."""
    title = f"{TOPICS[number]} (eingereicht am {number + 3}.5.{2010 + number})"
    raw = f"Jutta Brühlmann: {title}. Küstenforschung {number + 1}, {2011 + number}."
    return record(title, "Jutta Brühlmann", 2011 + number, raw=raw, volume=str(number + 1))


def test_a_lesson_mends_later_entries_spares_the_rest_and_ends_with_an_undo(catalogue):
    right = record("Seehunde (Phoca vitulina) vor Amrum", "Jutta Brühlmann")
    entries = [*map(misread, range(4)), right]
    see_list(catalogue, "/liste", entries)
    typed = {0: TOPICS[0], 1: TOPICS[1]}
    for number, title in typed.items():
        with deciding(catalogue, "jutta") as action:
            action.correct(works(catalogue)[entries[number].title].id, {"title": title})
    preview = list_decisions.preview_lesson(catalogue, URL)
    assert [mend.values for mend in preview.sure] == [{"title": title} for title in TOPICS[2:4]]

    lesson = decide(catalogue, list_decisions.teach)
    with deciding(catalogue, "jutta") as action:
        action.correct(works(catalogue)[TOPICS[3]].id, {"title": "Ein eigener Titel"})
    see_list(catalogue, "/liste", [*entries, misread(4)], on_night=1)
    assert works(catalogue).keys() == {*TOPICS[:3], "Ein eigener Titel", TOPICS[4], right.title}
    undo(catalogue, lesson, "jutta")
    assert works(catalogue).keys() >= {*typed.values(), misread(2).title, misread(4).title}


def test_a_lesson_turns_names_round(catalogue):
    entries = [record(TIDES.title, "Varga Ilka; Fodor Bence"), record(DUNES.title, "Somogyi Réka")]
    see_list(catalogue, "/liste", entries)
    with deciding(catalogue, "jutta") as action:
        names = [Name("Varga", "Ilka"), Name("Fodor", "Bence")]
        action.correct(works(catalogue)[TIDES.title].id, {"authors": names})
    decide(catalogue, list_decisions.teach)
    assert works(catalogue)[DUNES.title].record.authors == [Name("Somogyi", "Réka")]


def test_a_taught_type_outranks_what_other_lists_make_of_the_venue(catalogue):
    def paper(topic, **fields):
        return record(topic, container="Mare Frisicum", type="paper-conference", **fields)

    for number in (3, 4):
        see_list(catalogue, f"/{number}", [paper(TOPICS[number], raw=f"Proceedings, {number}")])
    see_list(catalogue, "/liste", list(map(paper, TOPICS[:3])))
    for topic in TOPICS[:2]:
        with deciding(catalogue, "jutta") as action:
            action.correct(works(catalogue)[topic].id, {"type": "article-journal"})
    assert [mend.values for mend in list_decisions.preview_lesson(catalogue, URL).sure] == [
        {"type": "article-journal"}
    ]
    decide(catalogue, list_decisions.teach)
    assert works(catalogue)[TOPICS[2]].record.type == "article-journal"
