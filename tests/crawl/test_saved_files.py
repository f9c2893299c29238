"""robots.txt and sitemaps, as people save them."""

import pytest

from harvester.core.crawl_targets import Kind
from harvester.middlewares.robots import RobotsRules
from harvester.sources.sites.sitemaps import read_sitemap

SITE = "https://uni.test"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_rule_with_an_umlaut_holds_in_any_encoding(encoding):
    rules = RobotsRules("User-agent: *\nDisallow: /büro".encode(encoding))
    assert (rules.allowed(f"{SITE}/b%C3%BCro"), rules.allowed(f"{SITE}/b")) == (False, True)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_sitemap_of_plain_text(encoding, newline):
    addresses = ["HTTPS://uni.test/büro", f"{SITE}/b"]
    text = newline.join(["", addresses[0], " ", addresses[1]])
    assert read_sitemap(text.encode(encoding))[0] == [(address, Kind.PAGE) for address in addresses]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_xml_sitemap_that_is_not_in_the_encoding_it_declares(encoding):
    entry = f"<url><loc>{SITE}/büro?a=1&amp;b=2</loc></url>"
    text = f'<?xml version="1.0" encoding="UTF-8"?><urlset>{entry}</urlset>'
    assert read_sitemap(text.encode(encoding))[0] == [(f"{SITE}/büro?a=1&b=2", Kind.PAGE)]
