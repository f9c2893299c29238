from harvester.catalogue.store import crawl_state as state
from harvester.catalogue.store.crawl_state import PastVisit, Progress
from harvester.core.crawl_targets import Kind, Lead, Outlook, Target
from harvester.core.urls import url_key
from tests.support.harvests import SITE, night, record, see_list


def visit(path, *linked):
    outlook = Outlook([Lead(SITE + link, Kind.PAGE, 0.25) for link in linked], "", "d1", False)
    return PastVisit(SITE + path, 3, "reader", "digest", '"v1"', "", outlook)


def progress(*entries):
    targets = ((Target(SITE + path, Kind.PAGE, 0.5, 2, (SITE,)), until) for path, until in entries)
    return [Progress(target, until) for target, until in targets]


def stored(catalogue, crawl):
    found = state.load_progress(catalogue, crawl)
    return {each.target.url.removeprefix(SITE): each.done_until for each in found}


def test_visits_are_recalled_by_the_reader_that_made_them(catalogue):
    state.save_checkpoint(catalogue, "a", [visit("/x"), visit("/x", "/y")], [])
    (key,) = state.visited_keys(catalogue, "uni.example.edu", "reader")
    assert state.past_visit(catalogue, key) == visit("/x", "/y")
    assert not state.visited_keys(catalogue, "uni.example.edu", "a newer reader")
    state.drop_visit(catalogue, f"{SITE}/x")
    assert state.past_visit(catalogue, key) is None


def test_crawls_keep_their_frontiers_apart(catalogue):
    targets = progress(("/waits", None), ("/soon", night(1)), ("/late", night(9)))
    for crawl in ("a", "b"):
        state.save_checkpoint(catalogue, crawl, [], targets)
    state.drop_progress(catalogue, "a", due_by=night(2))
    assert stored(catalogue, "a") == {"/waits": None, "/late": night(9)}
    state.drop_progress(catalogue, "a")
    assert (len(stored(catalogue, "a")), len(stored(catalogue, "b"))) == (0, 3)


def test_known_lists_come_longest_first(catalogue):
    see_list(catalogue, "/short", [record("Dünen")], merge=False)
    see_list(catalogue, "/long", [record("Watt"), record("Priele")], merge=False)
    state.save_checkpoint(catalogue, "a", [visit("/long")], [])
    lists = state.known_lists(catalogue, lambda url: True)
    assert lists == [(f"{SITE}/long", 2, 3), (f"{SITE}/short", 1, None)]


def test_a_forgotten_address_leaves_no_trace(catalogue):
    visits = [visit("/anna"), visit("/team", "/anna"), visit("/other")]
    targets = progress(("/anna", None), ("/other", None))
    state.save_checkpoint(catalogue, "a", visits, targets)
    state.forget_crawl_state(catalogue, lambda url: url.endswith("/anna"))
    assert state.visited_keys(catalogue, "uni.example.edu", "reader") == {url_key(f"{SITE}/other")}
    assert list(stored(catalogue, "a")) == ["/other"]
