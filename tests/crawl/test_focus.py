"""What a crawl follows, what it leaves, and in which order."""

import gzip
from types import SimpleNamespace

import pytest

from tests.crawl.tools import (
    ARTICLES,
    Harvester,
    by_host,
    entry,
    entry_for,
    hosts_asked,
    links,
    list_page,
    page,
    redirect,
    titles_about,
)
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf

DECLARED, PLAIN, MOVED, OFFSITE, INDIRECT = ARTICLES[:5]
BIBTEX = """@article{%s, author = {Oltrogge, Arne}, title = {%s}, journal = {Coastal Studies},
  year = {2020}, doi = {10.5555/%s}}"""


def tricky_site(server, elsewhere):
    def titled(work, href):
        return entry(
            links((href, work.title)), authors=f"{work.authors[0].family}, A.", year=work.year
        )

    meta = {"title": DECLARED.title, "author": DECLARED.authors[0].family, "pdf_url": "/d/1"}
    meta |= {"publication_date": DECLARED.year}
    head = "".join(
        f'<meta name="citation_{name}" content="{value}">' for name, value in meta.items()
    )
    entries = titled(DECLARED, "/item/1") + titled(PLAIN, "/item/2")
    entries += entry_for(MOVED, "/old.pdf") + entry_for(OFFSITE, elsewhere.url("/x.pdf"))
    entries += entry_for(INDIRECT, "/download?id=3")
    traps = links("/kalender/2026/01", "/loop/", "/?print=1", "/?PHPSESSID=1f", "/film", "/intern/")
    return {
        "/robots.txt": f"Sitemap: {server.url('/maps.xml')}\nSitemap: {elsewhere.url('/s.xml')}",
        "/maps.xml": f"<sitemapindex><sitemap><loc>{server.url('/m.xml.gz')}</loc></sitemap>",
        "/m.xml.gz": Reply(
            gzip.compress(f"<urlset><url><loc>{server.url('/orphan')}</loc></url>".encode()),
            content_type="application/gzip",
        ),
        "/orphan": list_page("sitemap"),
        "/": page(
            links("/paged", "/tabs/", "/frames", "/bib", "/block", "/linked", "/dead")
            + traps
            + links(elsewhere.url())
        ),
        **{
            f"/paged?page={n}": list_page(f"page {n}", links((f"?page={n + 1}", "next")))
            for n in range(2, 8)
        },
        # Like many pagers, this one answers any page number.
        "/paged": lambda request: list_page(
            "paged", links((f"?page={int(request.query.get('page', [1])[0]) + 1}", "next"))
        ),
        "/tabs/": page(links(("2018.html", "2018")), "Publications"),
        "/tabs/2018.html": list_page("tab"),
        "/frames": '<frameset><frame src="/frame.html"></frameset>',
        "/frame.html": list_page("frame"),
        "/bib": page(links(("/all.bib", "BibTeX")), "Publications"),
        "/all.bib": Reply(
            BIBTEX % ("a", "Dykes in a bibliography file", "a"), content_type="text/plain"
        ),
        "/block": page(
            f"<pre>{BIBTEX % ('b', 'Dykes in a block of text', 'b')}</pre>", "Publications"
        ),
        "/linked": list_page("linked", entries=entries),
        "/item/1": page("", DECLARED.title, head),
        "/d/1": Reply(render_pdf(DECLARED), content_type="application/octet-stream"),
        "/item/2": page(links(("/2.pdf", "Full text")), PLAIN.title),
        "/2.pdf": render_pdf(PLAIN),
        "/download?id=3": page(links(("/3.pdf", "Download")), "Repository"),
        "/3.pdf": render_pdf(INDIRECT),
        "/old.pdf": redirect("/new.pdf"),
        "/new.pdf": render_pdf(MOVED),
        "/kalender/*": page(links("/kalender/2026/02")),
        "/loop/*": page(links("more/")),
        "/film": Reply(iter(lambda: bytes(10_000), None), content_type="video/mp4"),
        "/intern/": list_page("excluded"),
    }


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    harvester = Harvester(tmp_path_factory.mktemp("focus"))
    with Server() as server, Server({"/x.pdf": render_pdf(OFFSITE)}) as elsewhere:
        server.pages |= tricky_site(server, elsewhere)
        result = harvester.crawl(server.url(), "--max-depth", 4, "--exclude", "/intern/")
    return SimpleNamespace(**locals())


@pytest.mark.parametrize("topic", ["sitemap", "paged", "page 7", "tab", "frame"])
def test_lists_are_found_behind(crawled, topic):
    assert crawled.harvester.titles() >= set(titles_about(topic))


def test_bibtex_is_read_from_files_and_blocks_with_no_brace_in_the_doi(crawled):
    dois = {work.record.title: work.record.doi for work in crawled.harvester.works()}
    assert dois["Dykes in a bibliography file"] == "10.5555/a"
    assert dois["Dykes in a block of text"] == "10.5555/b"


@pytest.mark.parametrize(
    "work",
    [DECLARED, PLAIN, MOVED, INDIRECT],
    ids=["meta tag", "link", "redirect", "download page"],
)
def test_an_entry_finds_its_pdf_through(crawled, work):
    assert len(crawled.harvester.files_of(work.title)) == 1


def test_the_crawl_stays_on_its_domain_and_notes_pdfs_elsewhere(crawled):
    assert crawled.elsewhere.requests == []
    assert crawled.result.summary["offsite_pdfs"] == 1
    (work,) = (each for each in crawled.harvester.works() if each.record.title == OFFSITE.title)
    assert work.record.pdf == crawled.elsewhere.url("/x.pdf")


def test_traps_are_left(crawled):
    paths = crawled.server.paths()
    assert len(paths) == len(set(paths))
    assert not [path for path in paths if "kalender" in path or "print" in path or "SESS" in path]
    assert {"/paged?page=9", "/loop/more/more/more/", "/intern/"}.isdisjoint(paths)


def test_a_dead_link_is_no_failure(crawled):
    assert (crawled.result.status, crawled.result.summary["problems"]) == (0, {"dead-link": 1})


def test_a_replay_of_all_this_gives_the_same_works(crawled, harvester):
    harvester.run("replay", crawled.harvester.folder / "warcs")
    assert harvester.holdings() == crawled.harvester.holdings()


def test_a_page_budget_goes_to_the_way_to_the_list_and_the_next_run_goes_on(harvester):
    filler = [(f"/{number}", "Sonstiges") for number in range(40)]
    closed = [(f"/closed/{number}", "Publikationen") for number in range(9)]
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /closed/",
        "/": page(links(*filler, *closed, ("/a", "Institut für Küstenkunde"))),
        "/a": page(links(("/a/x", "Lehre"), ("/a/b", "Mitarbeitende"))),
        "/a/b": page(links(("/a/b/c", "Dr. Jutta Brühlmann"))),
        "/a/b/c": page(links(("/a/b/c/d", "Sonstiges"))),
        "/a/b/c/d": list_page("deep", entries=entry_for(PLAIN, "/p.pdf")),
        "/p.pdf": render_pdf(PLAIN),
        "/*": page(""),
    }
    with Server(pages) as server:
        # One visit at a time, or the order would depend on how fast a page is read.
        first = harvester.scrapy_crawl(
            *("uni", "-a", f"domain={server.url()}", "-a", "max_pages=5", "-a", "delay=0"),
            *("-s", "CONCURRENT_REQUESTS=1"),
        )
        assert first.status == 0
        assert "Read 5 pages" in first.stderr
        assert "page budget is used up" in first.stderr
        assert harvester.files_of(PLAIN.title)
        server.requests.clear()
        second = harvester.crawl(server.url(), "--max-pages", 100, "--delay", 0.01)
    assert (second.summary["pages"], second.summary["complete"]) == (41, True)
    assert set(server.paths()[1:5]) >= {"/", "/a/b/c/d"}
    assert "/a/b" not in server.paths()


def test_depth_patterns_and_further_hosts(harvester):
    sites = {}
    with Server(by_host(sites)) as server:
        at = {
            name: f"http://{name}.test:{server.port}"
            for name in ("uni", "lab.uni", "ally", "press")
        }
        entries = entry_for(OFFSITE, f"{at['press']}/get?id=1")
        entries += entry_for(MOVED, f"{at['press']}/get?id=2")
        sites |= {
            "uni.test": {
                "/": page(links(f"{at['lab.uni']}/in/1", f"{at['ally']}/in/", "/out")),
                "/out": list_page("not included"),
            },
            "lab.uni.test": {
                "/in/1": page(links("/in/2")),
                "/in/2": list_page("sub", links("/in/3")),
            },
            "ally.test": {"/in/": list_page("ally", links(f"{at['press']}/in/"), entries=entries)},
            "press.test": {
                "/get?id=1": page(links(("/x.pdf", "Download"), ("/cv.pdf", "Publikationsliste"))),
                "/x.pdf": render_pdf(OFFSITE),
                "/get?id=2": list_page("somebody else's"),
            },
        }
        harvester.configure(
            f"""sites = ["{at["uni"]}"]\nallowed_hosts = ["{at["ally"]}"]\ninclude = ["/in/"]
            private_networks = ["uni.test", "press.test"]\noffsite_pdfs = true\nmax_depth = 2"""
        )
        assert harvester.crawl().summary["problems"] == {"not-a-document": 1}
    linked = {OFFSITE.title, MOVED.title}
    assert harvester.titles() == {*titles_about("sub"), *titles_about("ally"), *linked}
    assert harvester.files_of(OFFSITE.title)
    assert hosts_asked(server) == set(sites)


def test_the_time_budget_ends_a_crawl(harvester):
    with Server({"/*": lambda request: page(links(f"/{len(server.requests)}"))}) as server:
        result = harvester.crawl(server.url(), "--max-hours", 0.0005, "--delay", 0.5)
    assert (result.status, result.summary["complete"]) == (0, False)
    assert "time budget" in result.summary["warnings"][0]
