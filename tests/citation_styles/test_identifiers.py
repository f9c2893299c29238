import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles.text import identifiers


@pytest.mark.parametrize(
    "text",
    [
        "10.5555/Moss.2020_7",
        "(doi:10.5555/moss.2020_7).",
        "DOI: https://dx.doi.org/10.5555/MOSS.2020_7, 2020",
        "doi.org/10.5555%2Fmoss.2020_7",
        "https://journal.example/doi/pdf/10.5555/moss.2020_7?download=true",
        "https://journal.example/content/10.5555/moss.2020_7.pdf",
        "doi = {10.5555/moss.2020\\_7},",
        "doi: 10.5555/moss.2020_ 7 PMID: 123",
        "10.5555/moss.2020_7. 2021 reprint",
        "10.5555/moss.2020_7[PDF]",
    ],
)
def test_a_doi_has_one_spelling(text):
    assert identifiers.find_doi(text) == "10.5555/moss.2020_7"


@pytest.mark.parametrize(
    "doi", ["10.5555/0000-1(1999)12<34:abc>2.0.co;2", "10.5555/fern/ab12", "10.5555/fern.10.0123"]
)
def test_a_doi_keeps_its_own_punctuation(doi):
    assert identifiers.find_doi(f"See ({doi}).") == doi


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("arXiv:2101.01234v3 [cs.CL]", "arxiv", "2101.01234"),
        ("https://arxiv.org/pdf/2101.01234.pdf", "arxiv", "2101.01234"),
        ("CoRR abs/2101.01234", "arxiv", "2101.01234"),
        ("[math.AG/0601999]", "arxiv", "math/0601999"),
        ("PubMed: 1234567.", "pmid", "1234567"),
        ("https://pubmed.ncbi.nlm.nih.gov/1234567/", "pmid", "1234567"),
        ("ISBN 3-16-148410-X", "isbn", "9783161484100"),
        ("Bonn, 978-3-16-148410-0.", "isbn", "9783161484100"),
        ("eISSN: 1234 5679", "issn", "1234-5679"),
        ("https://resolver.example/URN:NBN:de:0000-12.", "urn", "urn:nbn:de:0000-12"),
        ("https://hdl.handle.net/20.500.1/99?locale=de", "handle", "20.500.1/99"),
    ],
)
def test_other_kinds(text, kind, value):
    assert getattr(identifiers, f"find_{kind}")(text) == value
    assert (kind, value) in [item[:2] for item in identifiers.find_identifiers(text)]


def test_a_url_keeps_its_own_brackets():
    [found] = identifiers.find_identifiers("(www.example.org/a_(b)).")
    assert (found.kind, found.value) == ("url", "http://www.example.org/a_(b)")


@pytest.mark.parametrize(
    "text", ["ISBN 978-3-16-148410-1", "ISSN 1234-5678", "pp. 1234-5679", "2101.01234", "10.5/7"]
)
def test_wrong_checksums_and_bare_numbers_are_no_identifiers(text):
    assert identifiers.find_identifiers(text) == []


def test_a_value_of_known_kind_needs_no_label():
    assert identifiers.normalize_arxiv(" 2101.01234v2") == "2101.01234"
    assert identifiers.normalize_pmid("1234567") == "1234567"
    assert identifiers.normalize_isbn("316148410x") == "9783161484100"
    assert identifiers.normalize_issn("12345679") == "1234-5679"


@given(st.from_regex(r"10\.[0-9]{4,5}/[a-z0-9]([a-z0-9._/-]{0,20}[a-z0-9])?", fullmatch=True))
def test_normalising_a_doi_twice_changes_nothing(doi):
    assert identifiers.normalize_doi(doi.upper()) == doi == identifiers.normalize_doi(doi)
