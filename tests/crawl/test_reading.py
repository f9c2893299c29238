import gzip
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractor.pages import parse_html
from extractor.pages.keywords import load_keywords
from harvester.core.captures import Capture, Provenance
from harvester.core.config.model import Config
from harvester.core.crawl_targets import Kind
from harvester.core.stages import StageOptions
from harvester.middlewares.robots import RobotsRules
from harvester.sources.sites import sitemaps
from harvester.sources.sites.addresses import canonical_url
from harvester.sources.sites.directives import read_directives
from harvester.sources.sites.reading import read_response
from harvester.sources.sites.scoring import score_link
from tests.crawl.tools import links, list_page, page

SITE = "https://uni.test"
URL = f"{SITE}/team/anna/list.php"
OPTIONS = StageOptions.from_config(Config())


def read(html, robots_tags=()):
    capture = Capture(Provenance(URL, datetime.now(UTC)), "text/html", html.encode(), robots_tags)
    return read_response(capture, Kind.PAGE, OPTIONS)


def read_sitemap(body):
    return sitemaps.read_sitemap(body)[0]


def leads(html):
    return {lead.url.removeprefix(SITE): lead.kind for lead in read(html).outlook.leads}


def test_links_rank_by_the_way_to_a_list():
    ranked = [
        ("Veröffentlichungen", "/index.php?id=7"),
        ("Mitarbeitende", "/a"),
        ("Prof. Dr. Jutta Brühlmann", "/b"),
        ("Sonstiges", "/team/jutta/x.html"),
        ("Sonstiges", "/x.html"),
        ("Sonstiges", "/aktuelles/x.html"),
        ("Pressemitteilungen", "/c"),
    ]
    scores = [score_link(text, SITE + path, load_keywords()) for text, path in ranked]
    assert scores == sorted(set(scores), reverse=True)


@pytest.mark.parametrize(
    ("text", "path"),
    [("", "/~anna/pubs.html"), ("Publicaciones", "/x"), ("hier", "/publikationen/")],
)
def test_text_or_address_may_name_the_list(text, path):
    assert score_link(text, SITE + path, load_keywords()) == 1


@given(st.text("ab/.?#:%\\ ~", max_size=12), st.sampled_from(["", "/", "https://Uni.test:443"]))
def test_the_quick_way_to_resolve_a_link_agrees_with_the_general_one(tail, start):
    document = parse_html(links(start + tail).encode(), URL)
    expected = canonical_url(document.resolve(start + tail))
    if start + tail and not (start + tail).startswith("#"):
        assert [lead.url for lead in read(links(start + tail)).outlook.leads] in ([expected], [])


def test_every_kind_of_reference_is_followed():
    head = '<base href="/b/"><meta http-equiv="Refresh" content="0; URL=\'moved.html\'">'
    body = (
        '<iframe src="inner.html"></iframe><map><area href="area.html"></map>'
        '<select><option value="/chosen.html">x<option value="3">y</select>'
        '<a href="no.html" rel="noopener NoFollow">x</a>'
    ) + links(
        "a.html", "photo.JPG", "form.pdf", "mailto:a@uni.test", ("p.pdf", "Publikationsliste")
    )
    assert leads(page(body, head=head)) == {
        "/b/moved.html": Kind.CONTINUATION,
        "/b/inner.html": Kind.CONTINUATION,
        "/b/area.html": Kind.PAGE,
        "/chosen.html": Kind.PAGE,
        "/b/a.html": Kind.PAGE,
        "/b/p.pdf": Kind.DOCUMENT,
    }


def test_the_year_tabs_of_a_list_continue_it_in_any_century():
    tabs = links(("a.html", "Schriften 1795"), ("b.html", "2018"), ("c.html", "Raum 4711"))
    found = leads(page(tabs, "Publikationen"))
    assert list(found.values()) == [Kind.CONTINUATION, Kind.CONTINUATION, Kind.PAGE]


def test_only_a_list_has_further_pages():
    pager = links(("?p=2", "2"), ("old.html", "Ältere"), ("y.html", "2018"), ("z.html", "»"))
    others = links(("cv.html", "CV"), ("/news/2018/", "2018"))
    found = leads(list_page("silt", pager + others))
    assert list(found.values()) == [Kind.CONTINUATION] * 4 + [Kind.PAGE] * 2
    assert set(leads(page(pager)).values()) == {Kind.PAGE}


def test_noindex_keeps_entries_out_and_nofollow_links():
    html = list_page("silt", links("a.html"), head='<meta name="ROBOTS" content="NoIndex">')
    assert (read(html).hits, len(read(html).outlook.leads)) == ([], 1)
    unfollowed = read(list_page("silt", links("a.html")), ["nofollow"])
    assert (len(unfollowed.hits), unfollowed.outlook.leads) == (3, ())


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("none", (True, True)),
        ("otherbot: noindex, nofollow", (False, False)),
        ("otherbot: noindex, harvester: nofollow", (False, True)),
        ("max-image-preview: none, nofollow", (False, True)),
        ("unavailable_after: 25 Jun 2030 15:00:00 GMT, noindex", (True, False)),
    ],
)
def test_directives_for_other_robots_do_not_apply(value, expected):
    assert read_directives([value]) == expected


def test_a_landing_page_offers_its_one_full_text():
    footer = f"<footer>{links(('terms.pdf', 'PDF'))}</footer>"
    offer = links(("a.pdf", "Volltext"), ("s.pdf", "Slides (PDF)"))
    assert read(page(offer + footer)).outlook.full_text == f"{SITE}/team/anna/a.pdf"
    assert read(page(offer + links(("b.pdf", "PDF")))).outlook.full_text == ""


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (page('<div id="x">Loading…</div><script src="app.js"></script>', "Publications"), True),
        (page('<script src="https://s.test/bibtex_js.js"></script>', "Publikationen"), True),
        (page('<ul id="x"></ul><script>fetch("/a")</script>', "Publications"), True),
        ('<div id="root"></div><script src="app.js"></script>', True),
        (page('<p>None yet.</p><script src="count.js"></script>', "Publications"), False),
        (page(f'{links("/")}<div id="x"></div><script src="app.js"></script>', "Mensa"), False),
        (list_page("silt", '<div id="x"></div><script src="app.js"></script>'), False),
    ],
)
def test_lists_that_scripts_build_are_recognised(html, expected):
    assert read(html).needs_rendering is expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_robots_rules_as_people_save_them(encoding, newline):
    text = "User-agent: *\nDisallow: /\n\nUser-agent: Harvester\nDisallow: /a\nAllow: /a/*.pdf$\n"
    text += "Crawl-delay: 2.5\nSitemap: /map.xml\n"
    rules = RobotsRules(text.replace("\n", newline).encode(encoding))
    allowed = [rules.allowed(SITE + path) for path in ("/", "/a/x.html", "/a/x.pdf")]
    assert allowed == [True, False, True]
    assert (rules.crawl_delay(), rules.sitemaps) == (2.5, ["/map.xml"])


@pytest.mark.parametrize(
    ("agent", "is_us"),
    [("HARVESTER", True), ("harvester/0.1", True), ("Harvest", False), ("harvester-2", False)],
)
def test_a_group_applies_by_the_whole_product_token(agent, is_us):
    rules = RobotsRules(f"User-agent: {agent}\nDisallow: /".encode())
    assert rules.allowed(f"{SITE}/") is not is_us


@pytest.mark.parametrize(
    "between", ["Crawl-delay: 3", "Noindex: /x", "Sitemap: /m.xml", "nonsense"]
)
@pytest.mark.parametrize("us", ["harvester", "*"])
def test_only_a_rule_ends_the_list_of_a_groups_agents(us, between):
    text = f"User-agent: {us}\n{between}\nUser-agent: other\nDisallow: /a\nUser-agent: third\n"
    rules = RobotsRules(f"{text}Disallow: /b".encode())
    assert (rules.allowed(f"{SITE}/a"), rules.allowed(f"{SITE}/b")) == (False, True)


def test_a_crawl_delay_is_for_the_agents_right_above_it():
    text = b"User-agent: *\nUser-agent: a\nCrawl-delay: 3\nUser-agent: b\nCrawl-delay: 900"
    assert RobotsRules(text).crawl_delay() == 3
    assert RobotsRules(b"User-agent: *\nCrawl-delay: nan").crawl_delay() == 0


def test_allowing_an_index_page_does_not_open_its_folder():
    rules = RobotsRules(b"User-agent: *\nDisallow: /x/\nAllow: /x/index.html\nAllow: /y/index.html")
    allowed = [rules.allowed(SITE + path) for path in ("/x/", "/x/a", "/x/index.html", "/y/")]
    assert allowed == [False, False, True, True]


SITEMAP = (
    b'\n<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    b"<url><loc> https://uni.test/a?x=1&amp;y=2 </loc></url><url><lastmod>2020</lastmod></url>"
)


@pytest.mark.parametrize(
    "body",
    [
        SITEMAP + b"</urlset>",
        SITEMAP + b"<url><lo",
        SITEMAP + b"<url><loc>https://uni.test/&#xD800;</loc></url>",
        gzip.compress(SITEMAP),
        SITEMAP.replace(b"url>", b"URL>").replace(b"loc>", b"Loc>"),
        b"\xef\xbb\xbfhttps://uni.test/a?x=1&y=2\r\n",
    ],
    ids=["xml", "cut", "surrogate", "gzip", "upper case", "text"],
)
def test_sitemaps(body):
    assert read_sitemap(body) == [(f"{SITE}/a?x=1&y=2", Kind.PAGE)]


def test_a_sitemap_is_read_past_50000_addresses():
    assert len(read_sitemap("\n".join(f"{SITE}/{n}" for n in range(50_001)).encode())) == 50_001


def test_a_sitemap_that_is_cut_says_so(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", len(SITEMAP))
    capture = Capture(Provenance(URL, datetime.now(UTC)), "", gzip.compress(SITEMAP * 2))
    reading = read_response(capture, Kind.SITEMAP, OPTIONS)
    assert (len(reading.outlook.leads), reading.warning[:14]) == (1, "only the first")


def test_a_sitemap_cannot_include_a_file(tmp_path):
    (tmp_path / "secret").write_text("https://uni.test/secret")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read_sitemap(f"{doctype}<urlset><url><loc>&e;</loc></url></urlset>".encode()) == []


def test_an_entity_adds_no_entries_to_a_sitemap():
    doctype = '<!DOCTYPE x [<!ENTITY e "<url><loc>https://uni.test/b&e;</loc></url><sitemap>">]>'
    body = f"{doctype}<urlset><url><loc>{SITE}/a&e;</loc></url></urlset>"
    assert read_sitemap(body.encode()) == [(f"{SITE}/a", Kind.PAGE)]


@given(st.sampled_from([b"", b"\x1f\x8b", b"<urlset><url>"]), st.binary())
def test_any_bytes_may_come_as_a_sitemap(start, rest):
    assert all(isinstance(url, str) for url, _ in read_sitemap(start + rest))
