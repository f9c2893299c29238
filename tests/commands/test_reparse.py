from dataclasses import replace

from citation_styles import Record
from harvester.catalogue.query.works import get_work
from harvester.catalogue.review.decisions import deciding
from tests.support.harvests import all_works, record, see_list, work_titled

DIKES = (
    "Brühlmann, J., & Oltrogge, A. (2021). Deichbau an der Unterelbe. Küstenforschung, 7(2), 11-29."
)
MARSH = "Oltrogge, A. (2019). Salt marsh growth under rising seas. Coastal Notes, 3(1), 1-9."


def test_a_better_parser_mends_old_harvests_and_keeps_decisions(catalogue, run_json):
    misread = replace(record("Deichbau an der Unterelbe. Küstenforschung"), raw=DIKES)
    see_list(catalogue, "/a", [misread, Record(raw=MARSH)])
    (work,) = all_works(catalogue)
    with deciding(catalogue, "librarian") as action:
        action.correct(work.id, {"volume": "8"})
        action.approve(work.id)

    (summary,) = run_json("reparse")
    assert (summary["changed"], summary["works"]) == (2, 2)
    work = get_work(catalogue, work.id)
    assert (work.record.title, work.record.pages) == ("Deichbau an der Unterelbe", "11-29")
    assert (work.status, work.record.volume) == ("approved", "8")
    assert run_json("reparse")[0]["changed"] == 0


def test_an_idem_that_left_its_page_keeps_its_authors(catalogue, run_json):
    idem = record(
        "Sieltore im Wandel",
        raw="Ders. (2020). Sieltore im Wandel. Küstenforschung, 6(1), 1-9.",
        inferred=["authors"],
    )
    above = Record(raw=DIKES)
    see_list(catalogue, "/a", [Record(raw=MARSH), above, idem])
    see_list(catalogue, "/a", [above], on_night=1)
    run_json("reparse")
    assert work_titled(catalogue, idem.title).record.authors == idem.authors
