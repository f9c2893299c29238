import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractor.papers.emails import find_addresses, remove_addresses
from extractor.papers.header.bylines import read_byline
from extractor.papers.header.family_names import with_whole_family


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada Quill, MD, PhD; Milan Brandauer, MSc", ["Quill, Ada", "Brandauer, Milan"]),
        ("Prof. Dr. rer. nat. Jörg Brandauer", ["Brandauer, Jörg"]),
        ("ADA McQUILL AND BEN VAN DER LINDE JR.", ["McQuill, Ada", "van der Linde, Ben, Jr."]),
        ("Quill, A. B., Brandauer, M.", ["Quill, A. B.", "Brandauer, M."]),
        ("Ada Quill1,2, Milan Brandauer3", ["Quill, Ada", "Brandauer, Milan"]),
        ("A. Quill M. J. Brandauer", ["Quill, A.", "Brandauer, M. J."]),
        ("Wei LI et ZHOU Lan", ["Li, Wei", "Zhou, Lan"]),
        ("Ada Quill \ue840 · Zdeňka Šťovíčková", ["Quill, Ada", "Šťovíčková, Zdeňka"]),
        ("林 青松，苏白", ["林, 青松", "苏, 白"]),
        ("Quill AB, Corvin D", ["Quill, A. B.", "Corvin, D."]),
        ("Ada QUILL, Luc DE LA MOTTE", ["Quill, Ada", "de la Motte, Luc"]),
        ("Jun.-Prof. Dr. Ada Quill, Assoc. Prof. Eva Lind", ["Quill, Ada", "Lind, Eva"]),
        ("Мохова Анна Петровна", ["Мохова, Анна Петровна"]),
        ("Qingsong Lin (林青松), Bai Su (苏白)", ["Lin, Qingsong", "Su, Bai"]),
        ("Ada Quill and Eva Lind for the Moss Consortium", ["Quill, Ada", "Lind, Eva"]),
        ("Haruki Doi and Ada Quill", ["Doi, Haruki", "Quill, Ada"]),
        ("Inés Robledal y Quintanar, Ada Quill", ["Robledal y Quintanar, Inés", "Quill, Ada"]),
        ("Ada Quill⟦1⟧, Sumarno⟦2⟧", ["Quill, Ada", "Sumarno"]),
        ("Ada Quill, Berlin, und Eva Lind, Wien", ["Quill, Ada", "Lind, Eva"]),
        ("Ada Quill, Senior Lecturer, Eva Lind, research fellow", ["Quill, Ada", "Lind, Eva"]),
        ("Ada Quill (Harnsted Bricks), Eva Lind", ["Quill, Ada", "Lind, Eva"]),
        (
            "Ada Quill⟦1⟧, eva Lind⟦2⟧ & Milan corvin⟦1⟧",
            ["Quill, Ada", "Lind, Eva", "Corvin, Milan"],
        ),
        (
            "Dipl.-Wirtsch.-Ing. Ben Corvin, Dr. rer. oec. Eva Lind M.A.",
            ["Corvin, Ben", "Lind, Eva"],
        ),
        (
            "Von Wiss. Mit. Ben Corvin und Prof. Dr.-Ing. Dr. h.c. Eva Lind",
            ["Corvin, Ben", "Lind, Eva"],
        ),
        ("Prof. Dr. Eva Lind, LL.M. (Ostby), Harnstedt⟦*⟧", ["Lind, Eva"]),
        (
            "Ada Quill, F.R.C.S.(C), Eva Lind, DipAppSc, Ben Corvin",
            ["Quill, Ada", "Lind, Eva", "Corvin, Ben"],
        ),
        ("PD QUILL and DR LIND", ["Quill, PD", "Lind, DR"]),
        ("Brandauer, Jörg / Lind, Eva", ["Brandauer, Jörg", "Lind, Eva"]),
        ("Name: Brandauer, Jörg", ["Brandauer, Jörg"]),
        ("Ada Quill. Wexcombe University", ["Quill, Ada"]),
        ("Ada Quill, Eva Lind, Moss Imaging Initiative", ["Quill, Ada", "Lind, Eva"]),
        ("John H. Quill V", ["Quill, John H., V"]),
        ("Wexcombe, England", []),
        ("Untersuchung von Mauern", []),
        ("A. Quill and M. Lind.", ["Quill, A.", "Lind, M."]),
        ("Quill, Ada M.⟦1⟧; Lind, Eva⟦2⟧;", ["Quill, Ada M.", "Lind, Eva"]),
        ("I. Introduction", []),
        ("Department of Botany", []),
        ("The Wexcombe Moss Survey", []),
    ],
)
def test_names(text, names):
    assert [person.name.inverted() for person in read_byline(text).people] == names


@pytest.mark.parametrize(
    "text", ["Ada Quill⟦1-3,*⟧, Ben Corvin⟦a⟧", "⟦1,2,3*⟧Ada Quill and ⟦a⟧Ben Corvin"]
)
def test_marks_after_or_before_the_names(text):
    assert [person.marks for person in read_byline(text).people] == [["1", "2", "3", "*"], ["a"]]


@pytest.mark.parametrize(
    "text",
    [
        "{ada, ben}@example.edu",
        "(ada|ben)@example.edu",
        "Email: ada, ben@example.edu.",
        "fada,beng@example.edu",
        "ada [at] example.edu; ben (at) example.edu",
    ],
)
def test_grouped_and_disguised_addresses(text):
    assert [found.email for found in find_addresses(text)] == ["ada@example.edu", "ben@example.edu"]
    assert "example" not in remove_addresses(text)


@given(st.text(alphabet="Aab .,;@{}()⟦⟧1-é林&"))
def test_any_text_is_survived_and_blanking_keeps_offsets(text):
    assert all(person.name.family for person in read_byline(text).people)
    blanked = remove_addresses(text)
    assert len(blanked) == len(text)
    assert not find_addresses(blanked)


@pytest.mark.parametrize(
    ("printed", "language", "family"),
    [
        ("Inés Robledal Quintanar", "es", "Robledal Quintanar"),
        ("Ana Belén Robledal", "es", "Robledal"),
        ("Inés García Robledal", "en", "García Robledal"),
        ("Rui da Costa Valadim", "pt", "Valadim"),
        ("Rui Valadim Filho", "pt", "Valadim Filho"),
        ("Ada Marlow Quill", "en", "Quill"),
        ("Zhou Lanying", "en", "Zhou"),
        ("Zhou Lan-Ying", "en", "Zhou"),
        ("Yang Xiao", "en", "Xiao"),
        ("Li Ouyang", "en", "Ouyang"),
        ("Chen Corvin", "en", "Corvin"),
        ("Goh Wei Ling", "en", "Goh"),
        ("Peng Cheng Ma", "en", "Ma"),
        ("Choi Min-su", "en", "Choi"),
        ("Kim Lee Cook", "en", "Cook"),
    ],
)
def test_family_names_of_more_than_one_word(printed, language, family):
    assert with_whole_family(read_byline(printed).people[0].name, language, "").family == family
