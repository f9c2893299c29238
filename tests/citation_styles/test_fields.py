"""One invented reference for each kind of fault that parsers are known for."""

import pytest

from citation_styles import parse_reference

APA = "Ashgrove, A. (2014). Lichen on slate roofs. Roof Ecology, "
VANCOUVER = "Ashgrove AB, Birchall C. Lichen on slate roofs. J Roof Ecol. "
PHYSICS = "A. Ashgrove and B. Birchall, Heat flow in thin slate, Phys. Roof Mater. "
LICHEN = {"title": "Lichen on slate roofs"}
HEAT = {"title": "Heat flow in thin slate"}

CASES = {
    "undotted initials": (
        VANCOUVER + "2014;7(2):11-19.",
        LICHEN | {"authors": "Ashgrove Birchall", "container": "J Roof Ecol", "issue": "2"},
    ),
    "particles": (
        "van der Linde, P., & de la Haya, L. (2014). Lichen on slate roofs. Roof Ecology, 7, 1-9.",
        LICHEN | {"authors": "van der Linde de la Haya"},
    ),
    "two-word family names": (
        "Roble Encina, C., Olmo Pino, L. (2014). Lichen on slate roofs. Roof Ecology, 7(2), 1-9.",
        LICHEN | {"authors": "Roble Encina Olmo Pino"},
    ),
    "suffixes": (
        "Ashgrove AB Jr., and Birchall CD III. 2014. Lichen on slate roofs. Roof Ecology 7:1-9.",
        LICHEN | {"authors": "Ashgrove Birchall", "volume": "7"},
    ),
    "inner capitals": (
        "A O'Ashe, BC McBirch. Lichen on slate roofs. Roof Ecology 7, 11–19 (2014).",
        LICHEN | {"authors": "O'Ashe McBirch"},
    ),
    "capitals": (
        "CHÉNIER, Zoë. “Lichen on slate roofs”. In: Roof Ecology 7.2 (2014), pp. 11–19.",
        LICHEN | {"authors": "Chénier", "volume": "7", "issue": "2"},
    ),
    "commas only": (
        "Ashgrove, Ann, and Birchall, Bo, 2014, Lichen on Slate Roofs, Working Paper, "
        "University of Eastmoor",
        {"title": "Lichen on Slate Roofs", "type": "report", "publisher": "University of Eastmoor"},
    ),
    "collaboration in brackets": (
        "A. Ashgrove [SLATE Collaboration], Heat flow in thin slate, Phys. Roof 7, 110 (2014).",
        HEAT | {"authors": "Ashgrove"},
    ),
    "Jahrgang and Heft": (
        "Erlmüller, Jörg (2014): Flechten auf Schiefer. In: Zeitschrift für Dachkunde, Jg. 7, "
        "H. 2, S. 11–19.",
        {"container": "Zeitschrift für Dachkunde", "volume": "7", "issue": "2", "pages": "11-19"},
    ),
    "subtitle after a full stop": (
        "Erlmüller, Jörg (2014): Das grüne Dach. Eine Geschichte der Flechten. Kassel: Farnverlag.",
        {"title": "Das grüne Dach. Eine Geschichte der Flechten", "type": "book"}
        | {"place": "Kassel", "publisher": "Farnverlag"},
    ),
    "double issue": (APA + "7(1/2), 11–19.", {"volume": "7", "issue": "1/2"}),
    "supplement": (
        VANCOUVER + "2014;7(Suppl 1):S11-S19.",
        {"issue": "Suppl 1", "pages": "S11-S19"},
    ),
    "volume range": (PHYSICS + "101-102, 77 (2014).", {"volume": "101-102", "pages": "77"}),
    "no spaces between numbers": (
        'Ashgrove, Ann. "Lichen on slate roofs." Roof Ecology 7.2(2014):11-19.',
        LICHEN | {"volume": "7", "issue": "2", "year": 2014, "pages": "11-19"},
    ),
    "no title": (
        "A. Ashgrove et al., Phys. Roof Mater. 71, 9 (2014)",
        {"title": "", "container": "Phys. Roof Mater.", "volume": "71", "pages": "9"},
    ),
    "short last page": (VANCOUVER + "2014;7(2):211-9.", {"pages": "211-219"}),
    "pages like years": (
        VANCOUVER + "2014 Mar 5;7(12):1990-1998.",
        {"year": 2014, "month": 3, "day": 5, "pages": "1990-1998"},
    ),
    "article number": (PHYSICS + "B 71, 014502 (2014).", {"volume": "71", "pages": "014502"}),
    "letter before the volume": (
        PHYSICS + "D71, 502 (2014).",
        {"container": "Phys. Roof Mater. D", "volume": "71"},
    ),
    "erratum": (
        PHYSICS + "71, 502 (2014); Erratum ibid. 73, 909 (2016).",
        {"volume": "71", "pages": "502", "year": 2014},
    ),
    "list of pages": (APA + "7(2), 11–19, 104.", {"container": "Roof Ecology", "volume": "7"}),
    "DOI in brackets": (APA + "7(2), 11–19. (doi:10.5555/re.7)", {"doi": "10.5555/re.7"}),
    "DOI before the pages": (APA + "(doi:10.5555/re.7):1-18.", {"doi": "10.5555/re.7"}),
    "URL with numbers": (
        APA + "7(2), 11–19. Retrieved from https://example.org/show?id=1999123.",
        {"year": 2014, "pages": "11-19", "url": "https://example.org/show?id=1999123"},
    ),
    "list key and inner brackets": (
        "[3] Ann Ashgrove and Bo Birchall. 2014. Lichen on [s]late roofs. In Proceedings of the "
        "Conference on Green Roofs, 11–19.",
        {"title": "Lichen on [s]late roofs", "type": "paper-conference", "pages": "11-19"},
    ),
    "question": (
        "Erlmüller, Jörg (2014): Wem nützt die Flechte? In: Dach und Wand 7 (2), S. 11–19.",
        {"title": "Wem nützt die Flechte?", "container": "Dach und Wand"},
    ),
    "names in the title": (
        "Ashgrove AB. Reply to Birchall and Cedarby on roof lichen. J Roof Ecol. 2014;7(2):e12.",
        {"title": "Reply to Birchall and Cedarby on roof lichen", "pages": "e12"},
    ),
    "editors": (
        "Erlmüller, Jörg (2014): Flechten auf Schiefer. In: Ulmen, Otto/Tanner, Ida (Hrsg.): "
        "Leben auf dem Dach. Kassel: Farnverlag, S. 11–19.",
        {"authors": "Erlmüller", "editors": "Ulmen Tanner", "type": "chapter"}
        | {"container": "Leben auf dem Dach"},
    ),
    "role behind the year": (
        "Ulmen, Otto (2014) (Hg.): Leben auf dem Dach. Kassel: Farnverlag.",
        {"authors": "", "editors": "Ulmen", "title": "Leben auf dem Dach"},
    ),
    "edition, and years in the title": (
        "Jörg Erlmüller: Tagebücher eines Dachdeckers 1950-1975, 2. Aufl., Kassel 2014.",
        {"title": "Tagebücher eines Dachdeckers 1950-1975", "edition": "2. Aufl.", "year": 2014},
    ),
    "series": (
        "Ashgrove, A.: Counting lichen. In: Birchall, B. (ed.) Roof Computing. LNCS, vol. 9999, "
        "pp. 11–19. Springer, Cham (2014)",
        {"series": "LNCS", "volume": "9999", "publisher": "Springer", "place": "Cham"},
    ),
    "thesis": (
        "Ann Ashgrove. Lichen on slate roofs. PhD thesis, University of Eastmoor, 2014.",
        LICHEN | {"type": "thesis", "genre": "PhD thesis", "publisher": "University of Eastmoor"},
    ),
    "preprint": (
        "A. Ashgrove. Lichen on slate roofs. arXiv preprint arXiv:1401.00001, 2014.",
        LICHEN | {"type": "article", "genre": "Preprint", "arxiv": "1401.00001", "container": ""},
    ),
    "in press": (
        "Ashgrove, A. (in press). Lichen on slate roofs. Journal of Roof Ecology.",
        LICHEN | {"status": "in press", "year": None},
    ),
    "submitted": (
        "A. Ashgrove and B. Birchall, Lichen on slate roofs, submitted, 2014.",
        LICHEN | {"status": "submitted"},
    ),
    "date of access": (
        "Ashgrove, A.: Lichen on slate roofs. https://example.org/a (accessed 5 March 2021)",
        LICHEN | {"year": None},
    ),
    "title first": (
        "Lichen on slate roofs (with A. Ashgrove and B. Birchall), Journal of Roof Ecology 7 "
        "(2014), 11-19. [PDF] [BibTeX] Best Paper Award",
        LICHEN | {"authors": "Ashgrove Birchall", "container": "Journal of Roof Ecology"},
    ),
    "year in the venue": (
        "Ann Ashgrove, Bo Birchall. Learning to count lichen from drones. In ROOF '14.",
        {"year": 2014, "type": "paper-conference"},
    ),
    "year in the acronym": (
        "Ann Ashgrove. Counting lichen. The 33rd Conference on Green Roofs (ROOF-19).",
        {"year": 2019},
    ),
    "number in the acronym": (
        "Ann Ashgrove. Counting lichen. The 19th Conference on Green Roofs (ROOF-19).",
        {"year": None},
    ),
    "law": (
        "Erlmüller, Die Haftung für bewachsene Dächer, NJW 2014, 1101-1105.",
        {"title": "Die Haftung für bewachsene Dächer", "container": "NJW", "pages": "1101-1105"},
    ),
    "GB/T 7714": (
        "林小松, 柳杉. 屋顶地衣的分布研究[J]. 屋顶生态学报, 2014, 7(2): 11-19.",
        {"title": "屋顶地衣的分布研究", "container": "屋顶生态学报", "authors": "林小松 柳杉"},
    ),
    "a journal cited like a conference": (
        "Ulmen, Otto: Das Moos als Rechtsproblem, in: NJW 2018, S. 1234-1240.",
        {"type": "article-journal", "container": "NJW", "year": 2018},
    ),
    "issue and short year": (
        "Ulmen, Otto: Moos am Bau, in: Dachdecker-Bote, Heft 4/03, S. 31.",
        {"issue": "4", "year": 2003},
    ),
    "double issue that looks like a year": (
        "Ulmen, Otto (2012): Moos am Bau, in: Dachdecker-Bote, Heft 11/12, S. 31.",
        {"issue": "11/12", "year": 2012},
    ),
    "a degree behind a name": (
        "Adaptation for Thermal Control , Otto Ulmen M.S. Thesis, December 2002.",
        {"authors": "Ulmen", "genre": "M.S. Thesis", "type": "thesis"},
    ),
    "habilitation": (
        "Ulmen, Otto: Das Moos im Recht. Habilitationsschrift, Universität Erlenfurt, 2014.",
        {"type": "thesis", "genre": "Habilitationsschrift", "publisher": "Universität Erlenfurt"},
    ),
    "the article of a sentence": (
        "Moss: A Suite, Ann D. Ashgrove, to appear in the IEEE Symposium on Moss, 2017.",
        {"container": "IEEE Symposium on Moss", "status": "in press"},
    ),
    "section signs": (
        "Ulmen, Otto: §§ 305–310 BGB und das grüne Dach, in: NJW 2018, S. 1234-1240.",
        {"title": "§§ 305–310 BGB und das grüne Dach"},
    ),
    "an ordinal in the title": (
        "Ulmen, Otto: Dachdecker im 19. Jh. und ihre Zünfte. Kassel: Farnverlag 2014.",
        {"title": "Dachdecker im 19. Jh. und ihre Zünfte"},
    ),
    "translators": (
        "Ashgrove, A. (1984). Das grüne Dach (O. Ulmen & I. Tanner, Übers.). Kassel: Farnverlag.",
        {"title": "Das grüne Dach", "translators": "Ulmen Tanner", "editors": ""},
    ),
    "translated by": (
        "Ulmen, Otto. The Green Roof. Translated by Ann Ashgrove. London: Fern Press, 2014.",
        {"title": "The Green Roof", "translators": "Ashgrove", "editors": ""},
    ),
    "et al.": (PHYSICS.replace(" and B. Birchall", " et al.") + "71, 9 (2014).", {"et_al": True}),
    "et al. among the editors": (
        "Ulmen, O. (2014): Flechten. In: Tanner, I. u.a. (Hg.): Das Dach. Kassel, S. 11–19.",
        {"et_al": False, "editors": "Tanner"},
    ),
    "a series' number": (
        "Ulmen, Otto: Das grüne Dach (= Erlenfurter Studien zur Baukunde, Bd. 19), Kassel 2014.",
        {"series": "Erlenfurter Studien zur Baukunde", "series_number": "19", "type": "book"},
    ),
    "a conference's date and town": (
        "A. Ashgrove (2010): Counting moss, In Proceedings of the Roof Conference (RC 2010), "
        "7-9 April, Laval, France, 2010",
        {"publisher": "", "place": "", "type": "paper-conference"},
    ),
    "data set": (
        "Ashgrove, A. (2025). Roof lichens of Europe [Data set]. Zenodo.",
        {"title": "Roof lichens of Europe", "type": "dataset", "publisher": "Zenodo"},
    ),
    "review": (
        "Ulmen, Otto: Rezension zu: Ilse Tanner, Das grüne Dach, in: Dachkunde 7 (2014), S. 11-12.",
        {"type": "review-book", "container": "Dachkunde"},
    ),
    "markup shown as text": (
        APA.replace("Roof Ecology,", "<em>Proc Roof Sci </em><em>USA</em,") + "7(2), 11-19.",
        LICHEN | {"container": "Proc Roof Sci USA"},
    ),
    "GOST": (
        "Берёзкин И.И. Лишайники на крышах // Вестник экологии. 2014. Т. 7. № 2. С. 11–19.",
        {"title": "Лишайники на крышах", "container": "Вестник экологии", "issue": "2"},
    ),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_fields(text, expected, request):
    if request.node.callspec.id == "inner capitals":
        request.applymarker(pytest.mark.xfail(reason="the tagger takes these names for the title"))
    record = parse_reference(text)
    found = {name: getattr(record, name) for name in expected}
    for role in found.keys() & {"authors", "editors", "translators"}:
        found[role] = " ".join(name.family for name in found[role])
    assert found == expected


def test_a_group_beside_people_is_no_author():
    record = parse_reference(
        "Ashgrove AB, Birchall C; Slate Study Group. Lichen on roofs. J Roof Ecol. 2014;7:11-19."
    )
    assert [name.family for name in record.authors] == ["Ashgrove", "Birchall"]
    assert record.custom["collaboration"] == "Slate Study Group"


@pytest.mark.parametrize(
    "ending",
    [
        "Submitted to Journal of Roof Ecology, 2018.",
        "Journal of Roof Ecology, under review.",
        "In Under review for the IEEE Conference on Roofs (ICR), 2018. under review.",
        "In preparation for the Journal of Roof Ecology.",
        "Eingereicht bei: Zeitschrift für Dachkunde.",
        "Manuskript in Vorbereitung.",
        "Major revision, Roof Ecology.",
        "in Arbeit.",
    ],
)
def test_a_work_that_is_not_yet_accepted_has_no_venue(ending):
    record = parse_reference(f"Ann Ashgrove and Bo Birchall. Lichen on slate roofs. {ending}")
    assert (record.title, record.status, record.container) == (LICHEN["title"], "submitted", "")


def test_words_of_a_title_and_a_later_version_give_no_status():
    record = parse_reference(
        "A. Ashgrove. On submitted manuscripts. In Proceedings of the Roof Conference, "
        "2014. Extended version submitted to Roof Ecology."
    )
    assert (record.status, record.container) == ("", "Proceedings of the Roof Conference")
