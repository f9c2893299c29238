"""What repositories put into oai_dc, where no element says what kind of value it holds."""

import pytest
from lxml import etree

from citation_styles import Name, Record
from citation_styles.formats import dublin_core

STAMPS = ["2020-03-01T10:12:13Z"] * 2
ABSTRACT = "We dated forty peat cores, and find that the fens are older than the dikes around them."


def harvested(**elements):
    root = etree.Element("dc")
    for name, values in elements.items():
        for value in values:
            etree.SubElement(root, name).text = value
    return dublin_core.from_element(root)


@pytest.mark.parametrize(
    ("dates", "year"),
    [
        ([*STAMPS, "2019", "2018-11-05"], 2019),
        ([*STAMPS, "2018-11", "2019-06-01"], 2019),
        ([*STAMPS, "2020-02-01", "2021"], 2021),
        ([*STAMPS, "2023-01-01", "2019-06-01"], 2019),
        ([*STAMPS, "2020-03-01", "9999-01-01"], 2020),
        (["2020-03-01", "2020-03-01", "2007-05-02"], 2007),
        (["2020-03-01", "2007"], 2007),
        (["info:eu-repo/date/embargoEnd/2021-01-01", "2019-06-01"], 2019),
        (["1997-05-29T07:00:00Z"], 1997),
        (STAMPS[:1], None),
    ],
)
def test_the_date_of_issue_among_others(dates, year):
    assert harvested(date=dates).year == year


def test_the_citation_tells_which_date_is_meant():
    citation = ["Roth, I. (2017). Fens. Torf, 12."]
    assert harvested(date=[*STAMPS, "2017", "2019"], identifier=citation).year == 2017


@pytest.mark.parametrize(
    "note",
    [
        "Earth Sciences",
        "This is the accepted manuscript of an article that appeared in Torf, volume 12, issue 3.",
        "Made available in DSpace on 2020-03-01 by a librarian, with one bitstream of 123456 bytes",
    ],
)
def test_a_note_is_no_abstract(note):
    assert harvested(description=[note]).abstract == ""
    assert harvested(description=[note, ABSTRACT]).abstract == ABSTRACT


@pytest.mark.parametrize(
    "addition",
    [
        "; https://orcid.org/0000-0002-1825-0097",
        " (Prof. Dr.); https://orcid.org/0000-0002-1825-0097; https://d-nb.info/gnd/1000000001",
        " (Dr. rer. nat.)",
        " (ORCID: 0000-0002-1825-0097)",
    ],
)
def test_what_opus_adds_is_no_part_of_a_name(addition):
    assert harvested(creator=[f"von Roth, Ida{addition}"]).authors == [Name("von Roth", "Ida")]


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (["Monograph", "NonPeerReviewed"], "report"),
        (["Monograph"], "book"),
        (["editedcollection"], "book"),
        (["editorial"], "article-journal"),
        (["studythesis", "doc-type:StudyThesis"], "thesis"),
    ],
)
def test_types(labels, kind):
    assert harvested(type=labels).type == kind


def test_our_own_records_do_not_pass_a_submission_off_as_published():
    element = dublin_core.to_element(Record(title="Fens", status="submitted"))
    assert "info:eu-repo/semantics/submittedVersion" in element.itertext()
