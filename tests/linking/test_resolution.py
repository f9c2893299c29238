from dataclasses import replace

import pytest

from citation_styles import Record
from harvester.catalogue.erasure.sightings import erase, find_traces
from harvester.catalogue.merging import merge_pending
from harvester.catalogue.query.links import citation_graph, cited_by, references_of
from harvester.catalogue.query.works import get_work
from harvester.catalogue.review.decisions import deciding, undo
from harvester.catalogue.store.database import Catalogue
from harvester.catalogue.store.exclusions import Exclusions
from harvester.catalogue.store.reparsing import replace_paper
from harvester.catalogue.store.upkeep import copy_catalogue
from tests.support.citing import CITED, cite, see_citing_paper
from tests.support.harvests import SITE, all_works, paper_of, record, see_list, work_titled

CITING = record("Dikes under rising seas", "Femke Oostwoud", 2024)
ELSEWHERE = record("A theory of everything littoral", "Piet Quastenberg", 1998)
CONFERENCE = replace(
    CITED, type="paper-conference", container="Proceedings of Littoral", volume="", pages="301-309"
)
VAGUE = cite(CITED, type="document", container="", volume="", pages="")


def targets(catalogue, work_id):
    return [reference.work_id for reference in references_of(catalogue, work_id)]


@pytest.mark.parametrize("cited_first", [True, False])
def test_references_resolve_in_either_order_of_arrival(catalogue, cited_first):
    misspelt = cite(CITED, "2", "Inlets move [2].", title=CITED.title.replace("tidal", "tidl"))
    if cited_first:
        see_list(catalogue, "/list", [CITED])
    citing = see_citing_paper(catalogue, CITING, [cite(ELSEWHERE), misspelt, Record(raw="?")])
    if not cited_first:
        assert targets(catalogue, citing) == [None, None, None]
        see_list(catalogue, "/list", [CITED])
    cited = work_titled(catalogue, CITED.title).id
    assert targets(catalogue, citing) == [None, cited, None]
    reference = references_of(catalogue, citing)[1]
    assert (reference.label, reference.sentences) == ("2", ("Inlets move [2].",))
    (citation,) = cited_by(catalogue, cited)
    assert (citation.record.id, citation.sentences) == (citing, ("Inlets move [2].",))
    assert citation_graph(catalogue).edges == [(citing, cited)]
    assert references_of(catalogue, cited) == cited_by(catalogue, citing) == []


def test_a_doi_or_a_place_in_a_journal_is_enough(catalogue):
    see_list(catalogue, "/list", [replace(CITED, doi="10.5555/inlets")])
    references = [Record(doi="https://doi.org/10.5555/INLETS"), cite(CITED, title="")]
    citing = see_citing_paper(catalogue, CITING, references)
    cited = work_titled(catalogue, CITED.title).id
    assert targets(catalogue, citing) == [cited, cited]
    assert len(cited_by(catalogue, cited)) == len(citation_graph(catalogue).edges) == 1


def test_a_reference_is_linked_only_while_it_is_unambiguous(catalogue):
    see_list(catalogue, "/journal", [CITED])
    journal = work_titled(catalogue, CITED.title).id
    citing = see_citing_paper(catalogue, CITING, [VAGUE, cite(CITED)])
    assert targets(catalogue, citing) == [journal, journal]

    see_list(catalogue, "/conference", [CONFERENCE])
    assert targets(catalogue, citing) == [None, journal]

    (conference,) = {work.id for work in all_works(catalogue)} - {journal, citing}
    with deciding(catalogue, "ute") as action:
        action.merge([journal, conference])
    assert targets(catalogue, citing)[0] == get_work(catalogue, conference).id
    undo(catalogue, action.id, "ute")
    assert targets(catalogue, citing) == [None, journal]

    target = Exclusions([("url", f"{SITE}/conference")])
    erase(catalogue, target, find_traces(catalogue, target))
    assert targets(catalogue, citing) == [journal, journal]


def test_rejected_works_and_the_citing_work_itself_are_not_linked(catalogue):
    see_list(catalogue, "/list", [CITED])
    citing = see_citing_paper(catalogue, CITING, [cite(CITED), cite(CITING)])
    cited = work_titled(catalogue, CITED.title).id
    assert targets(catalogue, citing) == [cited, None]
    with deciding(catalogue, "ute") as action:
        action.reject(cited, "")
    assert targets(catalogue, citing) == [None, None]
    assert citation_graph(catalogue).edges == []
    undo(catalogue, action.id, "ute")
    with deciding(catalogue, "ute") as action:
        action.reject(citing, "")
    assert cited_by(catalogue, cited) == []


def test_two_copies_of_a_paper_cite_once(catalogue):
    see_list(catalogue, "/list", [CITED])
    see_citing_paper(catalogue, CITING, [], "a-scan")
    see_citing_paper(catalogue, CITING, [cite(CITED, sentence="First [1].")], "first")
    citing = see_citing_paper(catalogue, CITING, [cite(CITED, sentence="Second [1].")], "second")
    (reference,) = references_of(catalogue, citing)
    (citation,) = cited_by(catalogue, reference.work_id)
    assert reference.sentences == citation.sentences == ("First [1].",)


def test_links_follow_a_new_reading_and_go_with_an_erased_file(catalogue, tmp_path):
    see_list(catalogue, "/list", [CITED, ELSEWHERE])
    citing = see_citing_paper(catalogue, CITING, [cite(CITED)])
    (item,) = get_work(catalogue, citing).items
    replace_paper(catalogue, item.sha256, paper_of(CITING, references=[cite(ELSEWHERE)]))
    merge_pending(catalogue)
    cited = work_titled(catalogue, ELSEWHERE.title).id
    assert citation_graph(catalogue).edges == [(citing, cited)]
    with Catalogue.open(tmp_path / "copy.db", create=True) as copy:
        copy_catalogue(catalogue, copy)
        assert targets(copy, citing) == [cited]

    target = Exclusions([("url", item.url)])
    erase(catalogue, target, find_traces(catalogue, target))
    assert references_of(catalogue, citing) == cited_by(catalogue, cited) == []
