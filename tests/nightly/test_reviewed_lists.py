"""Lists across real nights: one that cannot be read, one ruled out, and one that is rejected."""

import json
from urllib.parse import quote

from citation_styles import Record
from extractor.pages import Hit
from harvester.catalogue.query.list_review import list_contents
from harvester.catalogue.review.decisions import deciding
from harvester.catalogue.review.redrawing import redraw
from harvester.catalogue.store.database import Catalogue
from tests.support.server import Reply
from tests.support.small_list import ENTRIES, publication_page


def test_the_report_links_what_waits_and_names_the_lists_it_could_not_read(
    configure, night, site, tmp_path
):
    configure('[delivery]\nsend = "approved"\n[web]\nurl = "https://bib.example.edu"')
    night()
    report = next(tmp_path.glob("reports/*.html")).read_text()
    assert report.count('href="https://bib.example.edu/review/works/') == 4
    assert f"/review/list?url={quote(site.url('/pub.html'), safe=':/')}" in report

    site.pages["/pub.html"] = Reply(status=403)
    assert f"{site.url('/pub.html')}: the list could not be read" in " ".join(night()["warnings"])


def test_a_rule_that_says_never_empties_the_queue_without_a_warning(configure, night):
    configure('[delivery]\nsend = "approved"')
    assert night()["waiting"] == 4
    configure('[delivery]\nsend = "approved"\n[[pages.rules]]\nurl = "*/pub.html"\ntake = "never"')
    summary = night()
    assert (summary["waiting"], summary["warnings"]) == (0, [])
    configure('[delivery]\nsend = "approved"')
    assert night()["waiting"] == 4


def test_a_new_entry_on_a_rejected_list_goes_out_only_after_an_undo(
    configure, night, site, run_harvester
):
    configure()
    site.pages["/pub.html"] = publication_page(ENTRIES[:3])
    night("--dry-run")
    arguments = ("review", "list", site.url("/pub.html"), "--reject", "--format", "jsonl")
    decision = json.loads(run_harvester(*arguments).stdout)["decision"]
    site.pages["/pub.html"] = publication_page(ENTRIES[:4])
    assert night()["delivered"] == 0
    assert run_harvester("review", "undo", decision).returncode == 0
    assert night("--no-harvest")["delivered"] == 4


def test_a_delivery_by_day_leaves_the_summary_of_the_night(configure, night, tmp_path):
    configure()
    for name, summary in (("latest", night()), ("latest-delivery", night("--no-harvest"))):
        assert json.loads((tmp_path / f"reports/{name}.json").read_text()) == summary


def test_an_added_entry_stays_only_while_its_page_shows_it(configure, night, site, tmp_path):
    missed, url = "Vergriffen ist das Heft über Priele", site.url("/pub.html")
    plain = publication_page(ENTRIES[:4])
    site.pages["/pub.html"] = f"{plain}<footer>{missed}</footer>"
    configure()
    night("--dry-run")
    with Catalogue.open(tmp_path / "catalogue.db") as catalogue:
        with deciding(catalogue, "jutta") as action:
            redraw(action, url, [], [(Hit(text=missed), Record(title="Priele", raw=missed))], 4)
        for page, entries in ((site.pages["/pub.html"] + "<p>Neu", 5), (plain, 4)):
            site.pages["/pub.html"] = page
            night("--dry-run")
            assert len(list_contents(catalogue, url).entries) == entries
