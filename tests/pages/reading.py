"""Short ways to read a page in tests."""

from extractor.pages import PageOptions, extract_page, find_hits, parse_html

URL = "https://example.edu/~oakhurst/page.html"


def records(html, url=URL, **options):
    return extract_page(html, url, PageOptions(**options))


def titles(html, url=URL, **options):
    return [record.title for record in records(html, url, **options)]


def found(html, url=URL, **options):
    return find_hits(parse_html(html.encode(), url), PageOptions(**options))


def families(record):
    return [name.family for name in record.authors]
