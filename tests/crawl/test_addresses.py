import pytest
from hypothesis import given
from hypothesis import strategies as st

from harvester.core.config.crawl import CrawlConfig
from harvester.core.errors import UsageError
from harvester.core.normal_urls import normal_url, origin_of
from harvester.core.sites import Site, parse_sites
from harvester.middlewares.traps import is_variation, trap_in
from harvester.sources.sites.addresses import canonical_url, shape_of
from harvester.sources.sites.scope import Scope

SITE = "https://uni.test"


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("HTTP://WWW.Uni.Test:80", "http://www.uni.test/"),
        ("https://uni.test.:443/a/./b/../c#top", "https://uni.test/a/c"),
        ("https://uni.test/%7emeier/Übersicht 2.html", f"{SITE}/~meier/%C3%9Cbersicht%202.html"),
        ("https://uni.test/a%2fb/%fc/100%", f"{SITE}/a%2Fb/%FC/100%25"),
        ("https://uni.test/%2e%2e/../x", f"{SITE}/x"),
        ("https://name:secret@uni.test/", f"{SITE}/"),
        ("https://münster.test/", "https://xn--mnster-3ya.test/"),
        ("http://[0:0::1]:8080/", "http://[::1]:8080/"),
        ("https://uni.test/a;jsessionid=0A1B?x=1&PHPSESSID=ff&utm_source=y", f"{SITE}/a?x=1"),
        ("https://uni.test/?sid=0123456789abcdef0123456789abcdef", f"{SITE}/"),
        ("https://uni.test/?sid=17&s=Flussauen", f"{SITE}/?sid=17&s=Flussauen"),
        ("https://uni.test/(S(a1b2))/x.aspx", f"{SITE}/x.aspx"),
        ("https://uni.test/(S(a1b2)).other.test/", f"{SITE}/(S(a1b2)).other.test/"),
    ],
)
def test_an_address_has_one_spelling(written, canonical):
    assert canonical_url(written) == canonical


@pytest.mark.parametrize(
    "url",
    [
        *("file:///tmp/a.html", "ftp://uni.test/", "mailto:a@uni.test", "javascript:void(0)"),
        *("http://", "http://uni.test:99999/", "http://[::1/", "http://a b/", "http://a..b/"),
        f"{SITE}/{'x' * 3000}",
        "http://[2001:db8::1%a..]/",
    ],
)
def test_only_wellformed_web_addresses_pass(url):
    assert canonical_url(url) == ""


@given(st.text() | st.text("/.%2eE;?&=#[]sid ü"))
def test_canonical_addresses_are_stable_ascii(tail):
    url = canonical_url(f"{SITE}/{tail}")
    assert url.isascii()
    assert canonical_url(url) == normal_url(url) == url
    if url:
        assert origin_of(url).host == "uni.test"
        assert trap_in(url) in ("", "endless path")


def test_pages_of_one_kind_share_a_shape():
    assert shape_of(f"{SITE}/team/anna/") == shape_of(f"{SITE}/team/bert.html")
    assert shape_of(f"{SITE}/~anna/x") == shape_of(f"{SITE}/~bert/y")
    assert shape_of(f"{SITE}/team/anna/") != shape_of(f"{SITE}/news/anna/")


@pytest.mark.parametrize(
    ("name", "start_urls"),
    [
        ("www.uni.test", ("https://www.uni.test/", "http://www.uni.test/")),
        ("127.0.0.1:8000", ("http://127.0.0.1:8000/", "https://127.0.0.1:8000/")),
        (" http://uni.test/~anna ", ("http://uni.test/~anna",)),
        (
            "Uni.test",
            (
                "https://uni.test/",
                "https://www.uni.test/",
                "http://uni.test/",
                "http://www.uni.test/",
            ),
        ),
    ],
)
def test_where_a_crawl_starts(name, start_urls):
    assert Site.parse(name).start_urls == start_urls


@pytest.mark.parametrize("name", ["", "two words", "ftp://uni.test", "/tmp/x", "anna@uni.test"])
def test_what_is_no_site_is_refused(name):
    with pytest.raises(UsageError, match="not a domain"):
        Site.parse(name)


def test_several_sites_in_one_argument():
    sites = parse_sites("a.test,b.test, http://c.test/x,y,http://d.test/ a.test")
    assert [site.name for site in sites] == [
        *("a.test", "b.test", "http://c.test/x,y", "http://d.test/")
    ]


def test_a_site_covers_its_subdomains_and_no_lookalikes():
    scope = Scope(CrawlConfig(), parse_sites("www.uni.test 127.0.0.1:8000"), ())
    inside = ("http://uni.test/", "https://a.b.uni.test:8443/", "http://127.0.0.1:8000/")
    outside = ("http://alumni.test/", "http://xuni.test/", "http://uni.test.example/")
    assert all(map(scope.admits, inside))
    assert not any(map(scope.admits, (*outside, "http://127.0.0.1:8001/")))


def test_patterns_match_anywhere_and_only_the_star_is_special():
    scope = Scope(CrawlConfig(include=["/team/*.html"], exclude=["?x[y]=", "/bücher/"]), (), ())
    assert scope.includes(f"{SITE}/a/team/anna.html")
    assert not scope.includes(f"{SITE}/team/")
    assert scope.excludes(f"{SITE}/a?x%5By%5D=1")
    assert scope.excludes(f"{SITE}/b%C3%BCcher/")
    assert not scope.excludes(f"{SITE}/axy=")


@pytest.mark.parametrize(
    ("path", "trap"),
    [
        ("/a/img/img/img/", "endless path"),
        ("/a/b/a/b/a/b/", "endless path"),
        ("/" + "/".join(map(str, range(20))), "endless path"),
        ("/kalender/2031/05/", "calendar"),
        ("/events/2024-05-17", "calendar"),
        ("/index.php?tx_cal_controller[month]=5&tx_cal_controller[year]=2024", "calendar"),
        ("/show?year=2999", "calendar"),
        ("/team/print.html", "print view"),
        ("/team/?print=1", "print view"),
        ("/team/?view=print", "print view"),
        ("/wiki/doku.php?id=start&do=revisions", "action"),
        ("/publications/2019/05/", ""),
        ("/publications.php?year=2019&page=2", ""),
        ("/forschung/forschung/publikationen", ""),
        ("/index.php?id=2019&L=1", ""),
        ("/print-culture/publications/", ""),
    ],
)
def test_traps(path, trap):
    assert trap_in(SITE + path) == trap


@pytest.mark.parametrize(
    ("page", "link", "expected"),
    [
        ("/pubs", "/pubs?sort=title&order=desc", True),
        ("/files/", "/files/?C=M;O=A", True),
        ("/search?f[0]=a", "/search?f[0]=a&f[1]=b", True),
        ("/search?q=x&place=a", "/search?q=x&place=a&kind=b", True),
        ("/team", "/pubs?sort=year", False),
        ("/pubs?sort=year&id=4", "/pubs?sort=year&id=4&page=2", False),
        ("/index.php?id=4&L=1", "/index.php?id=5&L=1", False),
    ],
)
def test_other_views_of_the_same_page(page, link, expected):
    assert is_variation(SITE + link, SITE + page) is expected
