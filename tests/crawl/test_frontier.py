from hypothesis import given
from hypothesis import strategies as st
from scrapy.settings import Settings

from harvester.core.crawl_targets import Kind, Target
from harvester.scheduler.frontier import Frontier
from harvester.scheduler.host_queue import DEEP, GIVE_UP_DEEP_AFTER
from harvester.scheduler.hosts import Hosts


def target(path, score, host="uni.test", kind=Kind.PAGE):
    return Target(f"http://{host}{path}", kind, score)


def filled(targets, hosts=None, **options):
    frontier = Frontier(Hosts(Settings()) if hosts is None else hosts, **options)
    for each in targets:
        frontier.add(each)
    return frontier


def choices(frontier, is_free=lambda host: True):
    return iter(lambda: frontier.choose(is_free), None)


def drain(frontier):
    return list(choices(frontier))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 9), st.floats(-1, 1))))
def test_each_address_comes_out_once(offers):
    targets = [target(f"/{folder}/{name}", score) for folder, name, score in offers]
    frontier = filled(targets)
    assert sorted(each.url for each in drain(frontier)) == sorted({each.url for each in targets})
    assert len(frontier) == 0


def test_the_best_link_to_a_page_decides_its_turn():
    frontier = filled([target("/a", 0), target("/b", 0.5, "lab.uni.test"), target("/a", 0.9)])
    assert [each.score for each in drain(frontier)] == [0.9, 0.5]


def test_addresses_like_one_that_led_to_a_list_come_first():
    frontier = filled([target("/x/1", 0.05), target("/y/1", 0)])
    frontier.reward(["http://uni.test/y/0"])
    assert next(choices(frontier)).url.endswith("/y/1")


def test_a_large_barren_section_sinks_but_is_fetched():
    barren = [target(f"/x/{number}", 0.2) for number in range(2 * GIVE_UP_DEEP_AFTER)]
    order = [each.url for each in drain(filled([*barren, target("/y/1", 0)]))]
    assert order.index("http://uni.test/y/1") < 100
    assert len(order) == len(barren) + 1


def test_a_section_that_generates_itself_is_given_up_except_for_promising_links():
    frontier, fetched = filled([target("/x/0", 0)]), 0
    for fetched, page in enumerate(choices(frontier), 1):
        assert fetched <= GIVE_UP_DEEP_AFTER + 3**DEEP
        for branch in "abc":
            frontier.add(Target(page.url + branch, Kind.PAGE, 0, page.depth + 1))
    assert (fetched >= GIVE_UP_DEEP_AFTER, frontier.given_up > 0, len(frontier)) == (True, True, 0)
    frontier.add(Target("http://uni.test/x/publications", Kind.PAGE, 1, depth=20))
    assert len(drain(frontier)) == 1


def test_a_busy_host_holds_others_back_only_when_requests_are_scarce():
    targets = [target("/a", 1), target("/b", 0, "news.uni.test")]
    hosts = Hosts(Settings())
    busy = hosts.of("http://uni.test/")
    for frugal in (False, True):
        chosen = filled(targets, hosts, frugal=frugal).choose(lambda host: host is not busy)
        assert (chosen is None) is frugal


def test_documents_outlast_the_page_budget():
    frontier = filled([target("/a", 1), target("/a.pdf", 0, kind=Kind.DOCUMENT)])
    frontier.stop_pages()
    frontier.add(target("/b", 1))
    assert [each.kind for each in drain(frontier)] == [Kind.DOCUMENT]
    assert len(frontier) == 2
