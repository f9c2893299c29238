"""Dublin Core, MODS and the XML helpers."""

from dataclasses import replace

import pytest
from lxml import etree

from citation_styles import Name, Record
from citation_styles.formats import FormatError, dublin_core, mods
from citation_styles.formats.markup import parse_xml
from tests.citation_styles.formats.samples import (
    ARTICLE,
    AWKWARD_DOI,
    AWKWARD_TITLE,
    RECORDS,
    described,
    outline,
    read_one,
    written,
)
from tests.support.schemas import assert_valid

NAMESPACES = {"m": mods.NAMESPACE, "dc": "http://purl.org/dc/elements/1.1/"}
AWKWARD = replace(
    ARTICLE, title=f"{AWKWARD_TITLE}\x01", doi=AWKWARD_DOI, url="https://example.edu/50%[a]#b#c"
)


def values(element, path):
    return element.xpath(f"{path}/text()", namespaces=NAMESPACES)


def harvested(**elements):
    root = dublin_core.to_element(Record())
    root.clear()
    for name, texts in elements.items():
        for text in texts:
            etree.SubElement(root, f"{{{NAMESPACES['dc']}}}{name}").text = text
    return dublin_core.from_element(root)


def test_the_mods_export():
    root = etree.fromstring(written([AWKWARD, *RECORDS, Record(raw="Roth, o. J.")], "mods"))
    assert_valid(root, "mods")
    article, _, chapter, *_, unstructured = root
    assert values(article, "m:titleInfo/m:title") == [AWKWARD_TITLE]
    assert values(article, "m:identifier[@type='doi']") == [AWKWARD_DOI]
    assert values(article, "m:name[@type='personal'][1]/m:namePart") == ["Öztürk-Quandt", "Jördis"]
    assert values(article, "m:relatedItem[@type='host']/m:part/m:extent/*") == ["1", "12"]
    assert values(chapter, "m:relatedItem/m:name/m:role/m:roleTerm[@type='code']") == ["edt"] * 2
    assert values(unstructured, "m:note") == ["Roth, o. J."]


def test_the_dublin_core_export():
    root = etree.fromstring(written([AWKWARD, *RECORDS], "dc"))
    for element in root:
        assert_valid(element, "oai_dc")
    assert values(root[0], "dc:title") == [AWKWARD_TITLE]
    assert values(root[0], "dc:identifier")[0] == (
        "https://doi.org/10.5555/(sici)1234-5679(199803)4:2%3C117::aid-moor_3%3E3.0.co%3B2-x"
    )
    assert values(root[0], "dc:date") == ["2019-03-14"]
    assert values(root[3], "dc:type") == ["info:eu-repo/semantics/masterThesis", "Masterarbeit"]


def test_dspace_s_times_of_accession_are_not_the_date():
    accession = ["2012-12-18T19:39:29Z"] * 2
    assert harvested(date=[*accession, "2030-01-01", "2007"]).year == 2007
    assert harvested(date=accession).year is None


def test_a_record_from_eprints():
    record = harvested(
        type=["Article", "PeerReviewed"],
        creator=["Roth, Prof. Dr. Ida", "Czerwik, Olek, University of Moorstadt"],
        contributor=["Brandvold, Ylva"],
        identifier=["https://example.edu/42/1/fens.pdf", "Roth, Ida (2019) Fens. Torf, 12."],
        relation=["https://example.edu/42/", "10.5555/fens"],
    )
    assert described(record) == {
        "peer_reviewed": True,
        "type": "article-journal",
        "authors": [Name("Roth", "Ida"), Name("Czerwik", "Olek")],
        "doi": "10.5555/fens",
        "url": "https://example.edu/42/",
        "pdf": "https://example.edu/42/1/fens.pdf",
    }


def test_a_thesis_from_opus_does_not_take_the_doi_of_a_related_article():
    record = harvested(
        type=["doctoralthesis", "doc-type:doctoralThesis"],
        subject=["ddc:550", "Moor"],
        identifier=["urn:nbn:de:0000-12345", "978-1-234-56789-7"],
        relation=["https://doi.org/10.5555/fens"],
        rights=["info:eu-repo/semantics/openAccess"],
    )
    assert described(record) == {
        "genre": "PhD thesis",
        "type": "thesis",
        "keywords": ["Moor"],
        "urn": "urn:nbn:de:0000-12345",
        "isbn": "9781234567897",
    }


def test_a_source_from_ojs():
    record = harvested(source=["Torf; Bd. 12 Nr. 3 (2019): Gräben; 1-12", "1234-5679"])
    assert (record.container, record.volume, record.issue) == ("Torf", "12", "3")
    assert (record.pages, record.issn) == ("1-12", "1234-5679")


def test_mods_from_a_repository():
    record = read_one(f"""<m:modsCollection xmlns:m="{mods.NAMESPACE}"
        xmlns:xlink="http://www.w3.org/1999/xlink"><!-- <m:mods> --><m:mods>
      <m:titleInfo type="translated"><m:title>Die Moore</m:title></m:titleInfo>
      <m:titleInfo><m:nonSort>The</m:nonSort><m:title>fens</m:title>
        <m:subTitle>a guide</m:subTitle></m:titleInfo>
      <m:name><m:namePart>Roth, Ida, 1950-</m:namePart></m:name>
      <m:name><m:namePart>Czerwik, Olek</m:namePart>
        <m:role><m:roleTerm>ths</m:roleTerm></m:role></m:name>
      <m:relatedItem type="host"><m:titleInfo><m:title>Wet Places</m:title></m:titleInfo>
        <m:genre>book</m:genre><m:identifier type="doi">10.5555/volume</m:identifier>
        <m:originInfo><m:dateIssued>2004</m:dateIssued></m:originInfo></m:relatedItem>
      <m:accessCondition type="use and reproduction" xlink:href="https://example.edu/terms"/>
    </m:mods></m:modsCollection>""")
    assert described(record) == {
        "type": "chapter",
        "title": "The fens: a guide",
        "authors": [Name("Roth", "Ida")],
        "container": "Wet Places",
        "year": 2004,
        "license": "https://example.edu/terms",
    }


def test_entities_are_never_expanded(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    document = f"""<!DOCTYPE r [<!ENTITY a SYSTEM "{private.as_uri()}"><!ENTITY b "bb">]><r>
        <dc><title>&a;</title></dc>
        <dc><title>&b;</title></dc>
        <dc><title>&lt;&#228;</title></dc></r>"""
    assert outline(document) == [2, 3, "<ä"]
    with pytest.raises(FormatError, match="declares entities"):
        parse_xml(document.encode())


def test_a_declared_encoding_is_honoured():
    document = '<?xml version="1.0" encoding="ISO-8859-2"?><dc><title>Łąka</title></dc>'
    assert outline(document.encode("iso-8859-2")) == outline(document.encode()) == ["Łąka"]


def test_accents_in_the_parts_of_a_name_are_composed():
    text = '<mods><name><namePart type="family">Dunkelgru\u0308n</namePart></name></mods>'
    assert read_one(text).authors == [Name("Dunkelgrün")]
