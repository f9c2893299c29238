"""Short ways to read a page in tests."""

from extractor.pages import PageOptions, find_hits, parse_hits, parse_html

URL = "https://example.edu/~oakhurst/page.html"


def records(html, url=URL, **options):
    hits = found(html, url, **options).hits
    return [record for record in parse_hits(hits, PageOptions(**options)) if record]


def titles(html, url=URL, **options):
    return [record.title for record in records(html, url, **options)]


def found(html, url=URL, **options):
    body = html.encode(errors="replace") if isinstance(html, str) else html
    return find_hits(parse_html(body, url), PageOptions(**options))


def families(record):
    return [name.family for name in record.authors]
