import json

import pytest

from extractor.pages import hits_from_bibliography, may_hold_hits, parse_hits
from tests.pages.layouts import ABSTRACT, page, render
from tests.pages.reading import URL, families, found, records

TITLE = "On the age of dunes"
PRINTED = f"M. Oakhurst and P. Vandermolen. {TITLE}. Annals of Hydraulics, 2020."
BIBTEX = f"""@article{{oakhurst20,
  author = {{Oakhurst, Mirela and Vandermolen, Piet}},
  title = {{{TITLE}}},
  journal = {{Annals of Hydraulics}},
  year = 2020,
  doi = {{10.1234/dunes.4}}}}"""
RIS = f"""TY  - JOUR
AU  - Oakhurst, Mirela
AU  - Vandermolen, Piet
TI  - {TITLE}
JO  - Annals of Hydraulics
PY  - 2020
DO  - 10.1234/dunes.4
ER  - """
COINS = (
    '<span class="Z3988" title="ctx_ver=Z39.88-2004&amp;rft.genre=article&amp;rft.date=2020'
    "&amp;rft.atitle=On+the+age+of+dunes&amp;rft.jtitle=Annals+of+Hydraulics&amp;rft.aulast=Oakhurst"
    '&amp;rft.aufirst=Mirela&amp;rft.au=Vandermolen,+Piet&amp;rft_id=info:doi/10.1234/dunes.4"></span>'
)
MICRODATA = f"""<div itemscope itemtype="https://schema.org/ScholarlyArticle">
<span itemprop="author" itemscope><meta itemprop="name" content="Mirela Oakhurst">M. Oakhurst</span>
and <span itemprop="author">Piet Vandermolen</span>. <span itemprop="name">{TITLE}</span>.
<span itemprop="isPartOf">Annals of Hydraulics</span>, <time itemprop="datePublished">2020</time>.
<link itemprop="sameAs" href="https://doi.org/10.1234/dunes.4"></div>"""


def meta(*pairs):
    return "".join(f'<meta name="{name}" content="{content}">' for name, content in pairs)


def json_ld(kind):
    item = {
        "@type": kind,
        "headline": TITLE,
        "author": [{"givenName": "Mirela", "familyName": "Oakhurst"}, {"name": "Piet Vandermolen"}],
        "datePublished": "2020-03-01",
        "isPartOf": {"volumeNumber": 4, "isPartOf": {"name": "Annals of Hydraulics"}},
        "sameAs": "https://doi.org/10.1234/dunes.4",
    }
    graph = {"@context": "https://schema.org", "@graph": [item]}
    return f'<script type="application/ld+json">{json.dumps(graph)}</script>'


HIGHWIRE = meta(
    ("citation_title", TITLE),
    ("citation_author", "Oakhurst, Mirela"),
    ("citation_author", "Piet Vandermolen"),
    ("citation_publication_date", "2020/03/01"),
    ("citation_journal_title", "Annals of Hydraulics"),
    ("citation_doi", "10.1234/dunes.4"),
    ("citation_pdf_url", "/files/dunes.pdf"),
)
DUBLIN_CORE = meta(
    ("DC.title", TITLE),
    ("DC.creator", "Oakhurst, Mirela; Vandermolen, Piet"),
    ("DCTERMS.issued", "2020"),
    ("DC.identifier", "https://doi.org/10.1234/dunes.4"),
)


def assert_is_the_work(got):
    [record] = got
    assert (record.title, record.year, record.doi) == (TITLE, 2020, "10.1234/dunes.4")
    assert [str(name) for name in record.authors] == ["Mirela Oakhurst", "Piet Vandermolen"]


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (HIGHWIRE, ""),
        (DUBLIN_CORE, ""),
        (json_ld("ScholarlyArticle"), ""),
        ("", MICRODATA),
        ("", COINS),
        ("", f"<pre>{BIBTEX}</pre>"),
    ],
)
def test_a_landing_page_gives_its_one_work(head, body):
    content = f"<h1>{TITLE}</h1>{body}<h2>References</h2>{render('list items')}"
    assert_is_the_work(records(page(content, title=f"{TITLE} | Repository", head=head)))
    assert may_hold_hits(page(body, title=TITLE, head=head).encode(), URL)


def test_a_landing_page_names_its_file_and_itself():
    [record] = records(page("", title=TITLE, head=HIGHWIRE))
    assert (record.pdf, record.url) == ("https://example.edu/files/dunes.pdf", URL)
    assert (record.type, record.container) == ("article-journal", "Annals of Hydraulics")


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (meta(("DC.title", TITLE), ("DC.creator", "Press Office"), ("DC.type", "Text")), ""),
        (json_ld("NewsArticle"), ""),
        (json_ld("Article"), ""),
        (
            '<script type="application/ld+json">{"@type": "ScholarlyArticle", schema.org</script>',
            "",
        ),
        ("", f"<pre>{BIBTEX.replace('@article', '@online')}</pre>"),
    ],
)
def test_generic_tags_give_nothing(head, body):
    assert records(page(f"<h1>{TITLE}</h1>{body}", title=TITLE, head=head)) == []


@pytest.mark.parametrize(
    "entry",
    [
        f'{PRINTED} <a href="#">BibTeX</a><div style="display:none"><pre>{BIBTEX}</pre></div>',
        f"{PRINTED}<textarea hidden>{RIS}</textarea>",
        PRINTED + COINS,
        MICRODATA,
    ],
)
def test_a_declaration_enriches_its_entry_and_never_doubles_it(entry):
    assert_is_the_work(records(page(f"<h1>Publications</h1><ul><li>{entry}</ul>")))


def test_a_hidden_abstract_joins_its_entry():
    entry = f'{PRINTED}<div class="abstract" hidden>{ABSTRACT}</div><pre>{BIBTEX}</pre>'
    [record] = records(page(f"<ul><li>{entry}</ul>"))
    assert (record.abstract, record.raw) == (ABSTRACT, PRINTED)


def test_a_page_of_bibtex_alone():
    assert_is_the_work(records(page(f"<pre>{BIBTEX}</pre>")))


def test_linked_bibliographies_are_named_and_read():
    html = page('<h1>Publications</h1><p>All in one file: <a href="all.bib">BibTeX</a>')
    assert found(html).bibliographies == ["https://example.edu/~oakhurst/all.bib"]
    for body in (BIBTEX, RIS):
        hits = hits_from_bibliography(body.encode(), URL)
        assert_is_the_work(parse_hits(hits))
    assert families(parse_hits(hits)[0]) == ["Oakhurst", "Vandermolen"]


def test_a_file_that_is_no_bibliography_gives_nothing():
    assert hits_from_bibliography(b"<html>Please log in</html>", URL) == []


@pytest.mark.parametrize(("owner", "count"), [("Mirela Oakhurst", 3), ("Ilse Varga", 0)])
def test_a_page_of_bare_bibtex_is_a_list_if_its_owner_wrote_the_works(owner, count):
    source = "\n".join(BIBTEX.replace("dunes", word) for word in ("dunes", "fens", "tarns"))
    assert len(records(page(f"<h1>{owner}</h1><pre>{source}</pre>", title=owner))) == count
