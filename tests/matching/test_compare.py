import pytest
from hypothesis import given
from hypothesis import strategies as st

from citation_styles.record import Name, Record
from harvester.catalogue.matching import (
    Reason,
    best_match,
    blocking_keys,
    cluster,
    compare,
    merge_records,
    plainly_different,
)

TITLE = "Sediment transport in tidal creeks of the northern marshes"
JOURNAL = {"container": "Journal of Coastal Morphology", "volume": "12", "pages": "101-118"}
CONFERENCE = {"container": "Proceedings of the Workshop on Estuary Dynamics"}
BOOK = {"type": "book", "publisher": "Deichverlag"}


def relation(a, b):
    """The relation, having checked that clustering comes to the same."""
    verdict = compare(a, b)
    assert compare(b, a) == verdict
    assert (len(cluster([a, b]).groups) == 1) == (verdict.relation == "same")
    return verdict.relation


@pytest.mark.parametrize(
    "title",
    [
        TITLE.upper(),
        "Sedimnet transport in tidal creks of the northern marshes",
        "Sediment trans- port in tidalcreeks of northern marshes",
        "Sediment transport in tidal creeks of the nor",
        "Sediment transport in tidal creeks…",
        "Sediments transport in tidal creek of the northern marsh",
        "Sediment transport in tidal creeks of the",
        f"{TITLE}: a field study over three winters",
        f"{TITLE} (Extended Abstract)",
        f"[{TITLE}]. [German]",
        f"{TITLE}.[Erratum appears in J Coast Morph. 2012;13(1):7]",
        f"{TITLE}. In: Proc. of the 3rd Marsh Days",
        f"and A. Okonedo (2011) {TITLE}",
        "Sediment transport in <i>tidal</i> creeks of the northern&nbsp;marshes",
        "Sediment transport in creeks of the northern marshes",
    ],
)
def test_a_damaged_title_still_matches(paper, title):
    assert relation(paper(), paper(title=title)) == "same"


@pytest.mark.parametrize(
    "authors",
    [
        "Mueller, J.; Okonedo, A.",
        "Okonedo, Ada; Muller, Joerg",
        "Jörg, Müller; Ada, Okonedo",
        "Müller J; Okonedo A",
        "M&#252;ller, J.; Okoneda, A.",
        "Müller, J.; others",
        "",
    ],
)
def test_names_match_in_any_form_and_order(paper, authors):
    assert relation(paper(), paper(authors)) == "same"


@pytest.mark.parametrize(
    "changes",
    [
        {"container": "J. Coast. Morphol."},
        {"container": "JCM", "volume": "", "pages": ""},
        {"container": "Zeitschrift für Küstenformen"},
        {"year": None},
        {"year": 2017},
        {"volume": "21"},
        {"pages": "101–18"},
        {"pages": "1-18", "volume": "", "year": 2010},
        {"pages": "03-Sep"},
        {"issue": "904"},
        {"year": 2009, "status": "to appear", "volume": "", "pages": ""},
        {"title": ""},
        {"title": "Sedimentfracht in den Prielen der Nordmarsch"},
    ],
)
def test_one_slip_beside_the_title_is_forgiven(paper, changes):
    assert relation(paper(**JOURNAL, issue="2"), paper(**JOURNAL | changes)) == "same"


def test_british_and_american_spellings_match(paper):
    a, b = "Modelling sulphate in tidal creeks", "Modeling sulfate in tidal creeks"
    assert relation(paper(title=a), paper(title=b)) == "same"


def test_german_spellings_of_a_title_match(paper):
    a, b = "Größe und Übermaß städtischer Plätze", "Groesse und Uebermass staedtischer Plaetze"
    assert relation(paper(title=a), paper(title=b)) == "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (
            "Wahlverhalten junger Frauen in Ostdeutschland",
            "Wahlverhalten junger Frauen in Westdeutschland",
        ),
        ("Dorfkirchen und ihre Stifter in Nordhessen", "Dorfkirchen und ihre Stifter in Südhessen"),
        (
            "Grundlagen der Statistik für Biologen",
            "Arbeitsbuch Grundlagen der Statistik für Biologen",
        ),
        ("Moose der Alpen und ihre Namen", "Moose der Alpen und ihre Namen. Lösungsbuch"),
        ("Urteilsanmerkung", "Urteilsanmerkung"),
    ],
)
def test_german_siblings_stay_apart(paper, a, b):
    assert relation(paper(title=a, **BOOK), paper(title=b, **BOOK)) != "same"


def test_an_endless_character_reference_is_only_text(paper):
    odd = paper(**dict.fromkeys(("container", "doi"), f"&#{'9' * 5000};"))
    assert relation(odd, paper()) == "same"


def test_a_single_compound_is_title_enough(paper):
    full = paper("Müller, J.", title="Küstenschutzpolitik. Schutz und Streit an der Küste")
    assert relation(full, paper("Müller, J.", title="Küstenschutzpolitik")) == "same"


def test_chinese_titles_are_compared_by_character(paper):
    original = paper("林, 岚", title="北方盐沼潮沟的泥沙输运研究")
    assert relation(original, paper("林, 岚", title="北方盐沼潮沟泥沙输运研究")) == "same"
    assert relation(original, paper("林, 岚", title="南方盐沼潮沟的泥沙输运研究")) != "same"


def test_coauthors_home_pages_each_infer_their_owner(paper):
    own, other = (paper(name, inferred=["authors"]) for name in ("Müller, J.", "Okonedo, A."))
    assert relation(own, other) == "same"
    assert relation(paper("Müller, J."), paper("Okonedo, A.")) != "same"


@pytest.mark.parametrize(
    ("field", "a", "b"),
    [
        ("doi", "10.5555/abc.12", "doi.org/10.5555/abc.12"),
        ("doi", "10.5555/abc.12", "https://dx.doi.org/10.5555/ABC.12"),
        ("arxiv", "1104.01234", "arXiv:1104.01234v3"),
        ("pmid", "1234567", "PMID: 1234567"),
        ("urn", "urn:nbn:de:0000-123", "https://nbn-resolving.org/URN:NBN:DE:0000-123"),
        ("handle", "20.500.1/77", "https://hdl.handle.net/20.500.1/77"),
    ],
)
def test_an_identifier_matches_however_it_is_spelled(paper, field, a, b):
    assert relation(paper(**{field: a}), Record(**{field: b})) == "same"


def test_a_preprints_doi_is_its_arxiv_id(paper):
    assert relation(paper(arxiv="1104.01234"), Record(doi="10.48550/arXiv.1104.01234")) == "same"


def test_an_isbn_confirms_a_book(paper):
    a = paper("", title="Priele", year=None, isbn="3-16-148410-X", **BOOK)
    b = paper(title="Priele", isbn="978-3-16-148410-0", **BOOK)
    assert relation(a, b) == "same"


def test_a_doi_pasted_under_another_title_is_doubtful(paper):
    other = paper(title="Wading birds at dusk", doi="10.5555/a")
    assert relation(paper(doi="10.5555/a"), other) == "doubtful"


def test_a_doi_holds_through_a_change_of_title(paper):
    retitled = paper(title="How tidal creeks carry sediment", doi="10.5555/a")
    assert relation(paper(doi="10.5555/a"), retitled) == "same"


def test_chapters_without_pages_are_not_merged_by_their_books_doi(paper):
    titles = "Creeks of the marsh", "Birds of the marsh"
    assert (
        relation(
            *(
                paper(title=t, type="chapter", container="Handbook", doi="10.5555/book")
                for t in titles
            )
        )
        == "different"
    )


def test_two_dois_are_never_merged(paper):
    assert relation(paper(doi="10.5555/a"), paper(doi="10.5555/b")) == "doubtful"


@pytest.mark.parametrize("shared", [{"isbn": "978-3-16-148410-0"}, {"doi": "10.5555/book"}])
def test_chapters_and_their_book_stay_apart(paper, shared):
    chapter = {"type": "chapter", "container": "The marsh handbook"} | shared
    records = [
        paper(title="Creeks of the marsh", pages="11-30", **chapter),
        paper(title="Birds of the marsh", pages="31-52", **chapter),
        paper(title="The marsh handbook", **BOOK, **shared),
    ]
    assert cluster(records).groups == [[0], [1], [2]]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({"edition": "1"}, {"edition": "3rd"}),
        ({"edition": "Second"}, {"edition": "3., überarb. Aufl."}),
        ({"title": f"{TITLE} (2nd ed.)"}, {"title": f"{TITLE}, 3. Auflage"}),
        ({}, {"edition": "2", "year": 2012}),
    ],
)
def test_editions_stay_apart(paper, a, b):
    assert relation(paper(**BOOK | a), paper(**BOOK | b)) == "different"


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        (f"{TITLE}, part I", f"{TITLE}, part II", "other-part"),
        (f"{TITLE}. Teil 1", f"{TITLE}. Teil 2", "other-part"),
        (f"{TITLE}: Part A", f"{TITLE}: Part B", "other-part"),
        (f"{TITLE} I", f"{TITLE} II", "other-part"),
        ("Marsh survey 2009", "Marsh survey 2010", "other-part"),
        ("Zum Deichurteil vom 1.12.2019", "Zum Deichurteil vom 11.2.2019", "other-part"),
        (TITLE, f"Erratum: {TITLE}", "notice"),
        (TITLE, f"Correction to: {TITLE}", "notice"),
        (TITLE, f"{TITLE} [Corrigendum]", "notice"),
        (TITLE, f"{TITLE} (vol 12, pg 101, 2011)", "notice"),
        (TITLE, f"Comment on “{TITLE}”", "notice"),
        (TITLE, f"{TITLE} - Reply", "notice"),
    ],
)
def test_parts_and_notices_stay_apart(paper, a, b, reason):
    assert relation(paper(title=a), paper(title=b)) == "different"
    assert compare(paper(title=a), paper(title=b)).reason == reason


def test_a_part_matches_in_any_numerals(paper):
    assert relation(paper(title=f"{TITLE}, part II"), paper(title=f"{TITLE}: Part 2")) == "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (TITLE, TITLE.replace("northern", "southern")),
        (TITLE, f"{TITLE} revisited"),
        (TITLE, f"{TITLE} II"),
        (f"{TITLE}: theory", f"{TITLE}: measurements"),
        ("Linear waves in shallow tidal creeks", "Nonlinear waves in shallow tidal creeks"),
        ("Linear waves in shallow tidal creeks", "Non-linear waves in shallow tidal creeks"),
        ("Salt intake and hypertension in divers", "Salt intake and hypotension in divers"),
        ("Salt intake in male pearl divers", "Salt intake in female pearl divers"),
        ("B cells in the blood of pearl divers", "T cells in the blood of pearl divers"),
        ("Prevalence among divers of hepatitis A", "Prevalence among divers of hepatitis C"),
        ("Vitamin A deficiency in pearl divers", "Vitamin D deficiency in pearl divers"),
        ("Salt marshes on the coast of Iran", "Salt marshes on the coast of Iraq"),
        ("2D models of shallow tidal creeks", "3D models of shallow tidal creeks"),
        ("CD34 in the blood of pearl divers", "CD38 in the blood of pearl divers"),
        ("Lesen lernen in der ländlichen Schule", "Lesen lernen in der ländlichen Grundschule"),
        ("From dunes to dikes on the coast", "From dikes to dunes on the coast"),
        ("Dike building with clay from creeks", "Dike building without clay from creeks"),
        ("Nitrate in the water of tidal creeks", "Nitrite in the water of tidal creeks"),
        ("Salt marshes and fisheries of Zambia", "Salt marshes and fisheries of Gambia"),
        ("Salt mining and trade in Austria", "Salt mining and trade in Australia"),
        ("Salt mining and trade in Niger", "Salt mining and trade in Nigeria"),
        ("Slovakia and the trade in salt", "Slovenia and the trade in salt"),
        ("Der Deich in der Geschichte des Dorfes", "Der Teich in der Geschichte des Dorfes"),
        ("Deichbau in der Geschichte des Dorfes", "Teichbau in der Geschichte des Dorfes"),
        ("Le poisson dans la vie des villages", "Le poison dans la vie des villages"),
        ("Traces of RNA in the blood of divers", "Traces of DNA in the blood of divers"),
        ("Salt mining and trade in Ditzum", "Salt mining and trade in Hitzum"),
        ("Marsh ecology", "Marsh ecology for engineers"),
    ],
)
def test_sibling_papers_of_one_team_are_not_merged(paper, a, b):
    assert relation(paper(title=a), paper(title=b)) != "same"
    assert relation(paper(title=a), paper(title=b, year=None)) != "same"


@pytest.mark.parametrize(
    "changes", [{"title": TITLE.replace("northern", "southern")}, {"authors": "Lindqvist, P."}]
)
def test_letters_and_abstracts_may_share_a_page(paper, changes):
    brief = JOURNAL | {"pages": "S44"}
    assert relation(paper(**brief), paper(**brief | changes)) == "doubtful"
    assert relation(paper(**JOURNAL), paper(**JOURNAL | changes)) == "same"


def test_articles_that_share_only_the_journal_stay_apart(paper):
    journal = {"container": JOURNAL["container"], "issn": "0000-0019"}
    other = paper("Lindqvist, P.", title="Wading birds at dusk", **journal)
    assert relation(paper(**journal), other) == "different"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"year": 2012}, "different"),
        ({"issue": "2"}, "different"),
        ({"authors": "Lindqvist, P."}, "different"),
        ({"issue": ""}, "doubtful"),
        ({}, "same"),
    ],
)
@pytest.mark.parametrize("title", ["Editorial", "Vorwort der Herausgeber"])
def test_a_recurring_title_needs_its_issue(paper, title, changes, expected):
    fields = {"title": title, "container": JOURNAL["container"], "issue": "1"}
    assert relation(paper(**fields), paper(**fields | changes)) == expected


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (JOURNAL, CONFERENCE),
        (JOURNAL, {"container": "arXiv preprint", "year": 2010}),
        (JOURNAL | {"arxiv": "1104.01234"}, {"arxiv": "1104.01234"}),
        (JOURNAL | {"arxiv": "1104.01234"}, CONFERENCE | {"arxiv": "1104.01234"}),
        (JOURNAL | {"doi": "10.5555/a"}, {"container": "bioRxiv", "doi": "10.5555/b"}),
        (CONFERENCE, {"genre": "Technical Report 11-4"}),
        (JOURNAL, {"type": "thesis"}),
        ({"type": "article-journal", "container": "Estuary Dynamics", "issue": "2"}, CONFERENCE),
        ({"container": "ECMS"}, {"container": "ECMS Journal", "year": 2012}),
        (JOURNAL, {"container": "Estuary Letters", "volume": "3", "pages": "S44"}),
    ],
)
def test_versions_are_linked_and_not_merged(paper, a, b):
    assert relation(paper(**a), paper(**b)) == "version"
    [link] = cluster([paper(**a), paper(**b)]).versions
    assert (link.first, link.second) == (0, 1)


@pytest.mark.parametrize("name", ["WED 2011", "Proc. Estuary Dyn.", "LNCS 9999", "Workshop on Es…"])
def test_a_conference_is_recognised_under_other_names(paper, name):
    conference = paper(type="paper-conference", **CONFERENCE)
    assert relation(conference, paper(type="chapter", container=name)) == "same"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"type": "article-journal", "container": "MarSh 2011"}, "same"),
        ({"type": "article-journal", "container": "Estuary Dynamics 2011"}, "same"),
        ({"type": "book", "publisher": "Estuary Dynamics"}, "same"),
        ({"type": "article-journal", "container": "Wattenmeer"}, "doubtful"),
    ],
)
def test_a_guessed_kind_makes_no_version(paper, changes, expected):
    stated = paper(container="Workshop on Estuary Dynamics (MarSh)")
    assert relation(stated, paper(**changes)) == expected


def test_proceedings_that_appear_as_a_journal_are_their_conference(paper):
    journal = paper(type="article-journal", container="PTFM", volume="6", issue="2", pages="3-9")
    assert relation(journal, paper(container="Int. Conf. on Tidal Flats and Marshes")) == "same"


def test_a_thesis_meets_itself_with_its_university_read_as_a_journal(paper):
    thesis = paper(type="thesis", genre="Dissertation", publisher="Universität Erlenfurt")
    assert relation(thesis, paper(type="article-journal", container="Univ. Erlenfurt")) == "same"


@pytest.mark.parametrize(
    "changes",
    [
        {"authors": "Jörg, M.; Ada, O."},
        {"authors": "Estuary Study Group"},
        {"year": None, "title": f"Okonedo, A., and Uhl, K. 2011. {TITLE}. In Marsh Days, pp. 3"},
        {"year": None, "title": TITLE.replace("transport", "tranalwrt")},
    ],
)
def test_a_badly_read_record_finds_its_work(paper, changes):
    assert relation(paper("Müller, J.; Okonedo, A."), paper(**changes)) == "same"


def test_a_reference_that_fits_two_works_equally_gets_no_link(paper):
    works = [paper(title="Wading birds at dusk"), paper(**JOURNAL), paper(year=2009, **CONFERENCE)]
    assert best_match(paper(), works) == 1
    assert best_match(paper(year=2009), works) == 2
    assert best_match(paper(year=None), works) is None
    assert best_match(paper(), []) is None


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"title": "How tidal creeks transport sediment", "year": 2008}, False),
        ({"title": ""}, False),
        ({"authors": "Lindqvist, P."}, False),
        ({"title": "Wading birds at dusk"}, True),
        ({"title": "Wading birds at dusk", "doi": "10.5555/a"}, False),
    ],
)
def test_a_linked_file_is_refused_only_if_plainly_another_text(paper, changes, expected):
    assert plainly_different(paper(doi="10.5555/a"), paper(**changes)) is expected


def test_a_stored_reason_gives_back_its_wording():
    assert Reason("other-year").wording == "The years differ."


words = st.sampled_from(
    [
        "",
        "part",
        "II",
        "2",
        "²",
        "٣",
        ":",
        "…",
        "[",
        "]",
        "of",
        "tide",
        "tides",
        "J.",
        "3rd ed.",
        "潮",
    ]
)
texts = st.text(max_size=20) | st.lists(words, max_size=6).map(" ".join)
records = st.builds(
    Record,
    title=texts,
    authors=st.lists(st.builds(Name, texts, texts), max_size=2),
    year=st.none() | st.integers(2000, 2003),
    **dict.fromkeys(("container", "volume", "issue", "pages", "edition", "doi", "isbn"), texts),
)


@given(records, records)
def test_any_two_records_can_be_compared_and_merged(a, b):
    assert compare(a, b) == compare(b, a)
    assert 0 <= compare(a, b).score <= 1
    assert all(-(2**63) <= key < 2**63 for key in blocking_keys(a))
    assert merge_records([a, b])[0].title in (a.title, b.title)
