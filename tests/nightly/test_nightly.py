import json
import os
import time

import bagit
from filelock import FileLock

from harvester.catalogue.store.database import Catalogue
from harvester.core.captures import Failure
from harvester.core.config.model import Config
from harvester.core.summary import Summary
from harvester.nightly.night import run_night
from tests.support import university
from tests.support.harvests import all_works
from tests.support.server import Reply, Server
from tests.support.small_list import ENTRIES, publication_page


def bags(tmp_path):
    return sorted(path.parent for path in tmp_path.glob("outbox/*/bagit.txt"))


def test_init_is_all_that_a_first_night_needs(run_harvester, night, site, tmp_path):
    assert run_harvester("init", site.url("/"), "--contact", 'bib"@example.edu').returncode == 0
    assert run_harvester("init", "example.edu").returncode == 2
    summary = night()
    assert (summary["new"], summary["delivered"], summary["failed"]) == (4, 4, 0)
    assert [bagit.Bag(str(bag)).is_valid() for bag in bags(tmp_path)] == [True] * 4
    assert json.loads((tmp_path / "reports/latest.json").read_text()) == summary
    assert "example.edu" in site.requests[-1].headers["User-Agent"]


def test_a_dry_run_shows_all_and_sends_nothing(configure, night, tmp_path):
    configure()
    summary = night("--dry-run")
    assert (summary["delivered"], len(summary["would_deliver"]), bags(tmp_path)) == (0, 4, [])
    assert any(ENTRIES[1].title in sent["metadata"] for sent in summary["would_deliver"])
    assert night("--no-harvest")["delivered"] == 4


def test_nothing_is_delivered_against_half_the_holdings(configure, night, repository, tmp_path):
    configure(f'[[nightly.holdings]]\nurl = "{repository.url}"')
    repository.page_size = 1
    for number in range(3):
        repository.put(f"oai:archive:{number}", title=f"Jahresbericht {1990 + number}")
    repository.interfere = lambda request: "resumptionToken" in request.target and Reply(status=403)
    summary = night(status=1)
    assert (summary["new"], summary["delivered"], bags(tmp_path)) == (4, 0, [])
    assert "nothing is delivered" in summary["failures"][0]["reason"]


def test_one_dead_site_stops_nothing_and_an_emptied_list_is_reported(night, site, tmp_path):
    with Server({"/robots.txt": Reply(status=503)}) as down:
        sites = json.dumps([down.url("/"), site.url("/")])
        (tmp_path / "harvester.toml").write_text(f"[crawl]\ndelay = 0\nsites = {sites}")
        assert night(status=1)["delivered"] == 4
        site.pages["/pub.html"] = "<h1>Publikationen</h1><p>Im Aufbau.</p>"
        summary = night(status=1)
    assert summary["works"] == 4
    assert any("pub.html: the list went empty" in warning for warning in summary["warnings"])


def test_harvested_text_stays_text_in_the_report(configure, run_harvester, site, tmp_path):
    configure()
    hostile = ENTRIES[1]._replace(title="Growth where x<y & <b is small")
    site.pages["/pub.html"] = publication_page([ENTRIES[0], hostile, *ENTRIES[2:4]])
    result = run_harvester("nightly")
    assert "4 new, 0 already held, 0 waiting, 4 delivered, 0 failed." in result.stdout
    (page,) = tmp_path.glob("reports/*.html")
    assert "x&lt;y &amp; &lt;b" in page.read_text()


def test_only_new_archives_are_replayed(night, tmp_path):
    university.write_archive(tmp_path / "incoming")
    (tmp_path / "harvester.toml").write_text('[nightly]\narchives = ["incoming"]')
    assert night()["pdfs"] > 0
    assert night()["pdfs"] == 0


def test_an_empty_folder_of_archives_is_no_failure_but_an_absent_one_is(night, tmp_path):
    (tmp_path / "incoming").mkdir()
    (tmp_path / "harvester.toml").write_text('[nightly]\narchives = ["incoming", "absent"]')
    (failure,) = night(status=1)["failures"]
    assert failure["source"].endswith("absent")


def test_an_archive_that_failed_during_its_replay_is_tried_again(tmp_path, monkeypatch):
    archive = university.write_archive(tmp_path / "incoming")
    replayed = []

    def fail_to_read(config, jobs, watch):
        replayed.extend(jobs)
        return [Summary(failed=1, failures=[Failure(str(archive), "unreadable", "timed out")])]

    monkeypatch.setattr("harvester.nightly.night.run_spiders", fail_to_read)
    config = Config(db=str(tmp_path / "catalogue.db"), nightly={"archives": [str(archive)]})
    for _ in range(2):
        run_night(config, dry_run=True, harvest=True, watch=print)
    assert len(replayed) == 2


def test_old_warcs_and_reports_expire(configure, night, tmp_path):
    configure("[nightly]\nkeep_warcs_days = 30\nkeep_reports_days = 30")
    night()
    foreign = university.write_archive(tmp_path / "warcs")
    # Reports are named by the second, in which the next night may begin too.
    reports = [path.rename(path.with_stem("night-0Z")) for path in tmp_path.glob("reports/night-*")]
    old = [*tmp_path.glob("warcs/*.gz"), *reports]
    for path in old:
        os.utime(path, (time.time() - 31 * 86_400,) * 2)
    night("--no-harvest")
    assert [path for path in old if path.exists()] == [foreign]
    with Catalogue.open(tmp_path / "catalogue.db") as catalogue:
        assert [work.sightings[0].provenance.warc for work in all_works(catalogue)] == [None] * 4


def test_a_night_does_not_start_while_one_runs_or_on_a_wrong_setting(
    configure, run_harvester, site, tmp_path
):
    configure()
    with FileLock(tmp_path / ".nightly.lock"):
        result = run_harvester("nightly")
    assert (result.returncode, "still going" in result.stderr) == (1, True)
    configure('[delivery]\nstaff_list = "absent.csv"')
    result = run_harvester("nightly")
    assert (result.returncode, "staff_list" in result.stderr) == (2, True)
    assert site.requests == []


def test_what_the_archive_has_deleted_is_not_sent_back(configure, night, repository):
    held = ENTRIES[0]
    creators = ["Brühlmann, Jutta", "Oltrogge, Arne"]
    repository.put("oai:archive:1", title=held.title, creator=creators, date=str(held.year))
    configure(f'[[nightly.holdings]]\nurl = "{repository.url}"')
    assert night()["delivered"] == 3
    repository.delete("oai:archive:1")
    after = night("--no-harvest")
    assert (after["held"], after["waiting"], after["delivered"]) == (0, 1, 0)


def test_archives_may_arrive_in_the_home_folder(night, tmp_path):
    university.write_archive(tmp_path / "home/incoming")
    (tmp_path / "harvester.toml").write_text('[nightly]\narchives = ["~/incoming"]')
    assert night("--dry-run", env={"HOME": str(tmp_path / "home")})["works"] > 0
