"""Who is who, before any reviewer has spoken."""

import pytest

from harvester.catalogue.query.people import find_authors, get_person
from tests.people.institution import ORCID


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        (["Anna Müller", "Andreas Müller", "Anna Mueller", "Anna Muller"], "abaa"),
        (["Ida Bauer", "Ida Baur", "Lin Xu", "Lin Xue"], "abcd"),
        (["Jan Wendt", "Janine Wendt"], "ab"),
        (["Xiao-Hui Tang", "Xiaohui Tang", "Xiao Tang"], "aab"),
        (["Ole Wendt", "Ole J. Wendt", "Ole WENDT"], "aaa"),
        (["Ole Wendt", "Ole J. Wendt", "Ole T. Wendt"], "abc"),
        (["Anna Müller", "A. Müller", "A. Müller"], "abc"),
        (["Anna Müller; Can Kaya", "A. Müller; C. Kaya; I. Roth", "A. Müller; Ida Roth"], "aaa"),
        (["Anna Müller; Can Kaya", "Andreas Müller; Can Kaya", "A. Müller; C. Kaya"], "abc"),
        (["Anna Müller; Can Kaya", "Andreas Müller; Ida Roth", "A. Müller; I. Roth"], "abb"),
        (["A. B. Roth; Can Kaya", "A. Roth; C. Kaya", "A. C. Roth; C. Kaya"], "aab"),
        (["Christine Roth; Can Kaya", "Chr. Roth; Can Kaya", "Cl. Roth; Can Kaya"], "aab"),
    ],
)
def test_given_names_decide_and_an_initial_needs_evidence(uni, authors, expected):
    uni.each_alone(*authors)
    assert uni.first_authors(len(authors)) == expected


def test_nobody_is_twice_an_author_of_one_work(uni):
    uni.each_alone("Anna Müller; A. Müller; Can Kaya")
    assert uni.person(0, 0) != uni.person(0, 1)


def test_the_owner_of_a_page_spells_out_an_initial(uni):
    uni.each_alone("Anna Müller", "Andreas Müller")
    uni.see("/~am/", {2: "A. Müller"}, owner="Andreas Müller")
    assert uni.first_authors(3) == "abb"


def test_an_id_outlasts_a_fuller_name_and_a_joining(any_uni):
    uni = any_uni
    uni.each_alone("A. Müller; Can Kaya", "A. Müller; Ida Roth")
    ids = uni.person(0), uni.person(1)
    uni.see("/new", {2: "Anna Müller; Can Kaya; Ida Roth"})
    uni.employ("Müller;Anna Lena")
    assert uni.person(2) in ids
    for id_ in ids:
        person = get_person(uni.catalogue, id_)
        assert (person.id, str(person.name), person.works) == (uni.person(2), "Anna Lena Müller", 3)


def test_a_later_name_of_the_same_letters_does_not_take_a_persons_place(uni):
    uni.employ(f"De Witt;Anna;{ORCID}")
    uni.each_alone("De Witt, Anna")
    uni.see("/new", {1: "Dewitt, Anna"})
    assert (uni.first_authors(2), get_person(uni.catalogue, uni.person(0)).orcid) == ("ab", ORCID)


def test_the_id_from_a_former_name_goes_to_no_namesake(any_uni):
    uni = any_uni
    uni.employ(f"Weiß;Eva;{ORCID}")
    uni.employ(f"Roth;Eva;{ORCID}")
    uni.each_alone("Eva Roth")
    uni.see("/new", {1: "Eva Weiß"})
    assert (uni.first_authors(2), get_person(uni.catalogue, uni.person(0)).orcid) == ("ab", ORCID)


@pytest.mark.parametrize(
    ("authors", "staff", "identified"),
    [
        (["Tanja Oltrogge", "T. Oltrogge"], [], [True, True]),
        (["Thomas C. Oltrogge", "T. C. Oltrogge", "T. Oltrogge"], [], [False] * 3),
        (["T. C. Oltrogge"], [], [False]),
        (["Tanja-Maria Oltrogge", "T. Oltrogge"], [], [False, False]),
        (["Tanja Maria Oltrogge"], [], [True]),
        (["Tanja Oltrogge; Can Kaya", "T. Oltrogge; C. Kaya", "Tim Oltrogge"], [], [1, 0, 0]),
        (["Tanja C. Oltrogge", "Tanja M. Oltrogge"], [], [False, False]),
        (["Tanja Oltrogge"], ["Oltrogge;Tanja;0000-0001-5109-3700"], [False]),
        (["Tanja Oltrogge"], ["Oltrogge;Tanja;0000-0001-5109-3700;;;1980;1990"], [True]),
        (["Tanja Deichmann"], [f"Deichmann;Tanja;{ORCID}"], [True]),
    ],
)
def test_an_identifier_needs_firm_evidence(uni, authors, staff, identified):
    uni.each_alone(*authors)
    uni.employ(f"Oltrogge;Tanja;{ORCID}", *staff)
    orcids = [uni.work(number).people[0].orcid for number in range(len(authors))]
    assert orcids == [ORCID * is_firm for is_firm in identified]


def test_an_identifier_joins_two_names_for_as_long_as_the_staff_list_says_so(any_uni):
    uni = any_uni
    uni.each_alone("Tanja Oltrogge", "Tanja Deichmann")
    ids = uni.person(0), uni.person(1)
    uni.employ(f"Oltrogge;Tanja;{ORCID}", f"Deichmann;Tanja;{ORCID}")
    assert uni.first_authors(2) == "aa"
    uni.employ("Wendt;Ole")
    assert (uni.person(0), uni.person(1)) == ids


def test_selecting_and_finding_by_name(any_uni):
    uni = any_uni
    names = ["Anna Müller; Can Kaya", "A. Mueller; C. Kaya", "Andreas Müller", "Ida van der Berg"]
    uni.each_alone(*names, "Ida Baur")
    assert uni.numbers(author="Müller, Anna") == uni.numbers(person=uni.person(0)) == [0, 1]
    assert uni.numbers(author="A. Müller") == uni.numbers(author="Müller") == [0, 1, 2]
    assert uni.numbers(author="Bauer") == []

    def found(text):
        return [author.name for author in find_authors(uni.catalogue, text)]

    assert found("Anna Müller") == found("mueller, ann") == ["Müller, Anna"]
    assert (found("Berg"), found("Ida"), found("%")) == (["van der Berg, Ida"], [], [])
