from dataclasses import replace

from citation_styles import Record
from harvester.catalogue.decisions import deciding
from harvester.catalogue.works import get_work
from tests.support.harvests import all_works, record, see_list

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
