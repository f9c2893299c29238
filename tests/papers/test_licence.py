"""Only a statement about the document itself, in force now, is its licence."""

import pytest

from extractor.papers import Author, Paper, extract_paper
from extractor.papers.header.rights import read_licence
from tests.support.papers import TEXT, Pdf

BY = "https://creativecommons.org/licenses/by/4.0/"


def licence(small_print, pages=200):
    paper = Paper(authors=[Author(given="Ida", family="Roth")])
    read_licence(paper, small_print.split("\n"), pages)
    return paper.license


@pytest.mark.parametrize(
    "small_print",
    [
        "CC BY 4.0",
        f"Licence: {BY}",
        "© 2019 Ida Roth, CC BY 4.0",
        "2019 The Authors. Published by Torfverlag under the terms of CC BY 4.0.",
        "Except where marked, this report is made available under CC BY 4.0.",
        "Soweit nicht anders vermerkt, steht dieses Werk unter der Lizenz CC BY 4.0.",
        "Umschlag: Ole Wendt Dieses Buch ist lizenziert unter CC BY 4.0.",
        "This paper is licensed under CC BY 4.0, which permits reuse if the text is not misquoted.",
        f"This work is under a Creative Commons Attribution licence. See {BY} for its terms.",
        "This paper is licensed under CC BY 4.0. Its data are released under CC0.",
        "This paper is licensed under CC BY 4.0. The maps are not covered by CC BY.",
        "This working paper may be shared under CC BY 4.0, except where otherwise noted.",
        "Diese Arbeit ist unter der Creative-Commons-Lizenz CC BY 4.0 veröffentlicht.",
        "Dieses Werk steht unter CC BY 4.0. Ausgenommen sind Abbildungen.",
        "Cover photo: Ole Wendt, CC BY-SA 2.0\nThis paper is licensed under CC BY 4.0.",
        "Cover photo: Ole Wendt, all rights reserved\nThis paper is licensed under CC BY 4.0.",
    ],
)
def test_the_documents_own_licence(small_print):
    assert licence(small_print) == BY


@pytest.mark.parametrize("subject", ["This book", "This open access book", "This volume"])
def test_a_review_does_not_take_its_books_licence(subject):
    statement = f"{subject} is licensed under CC BY 4.0."
    assert (licence(statement, pages=3), licence(statement, pages=200)) == ("", BY)


def test_the_names_of_conditions_deny_nothing():
    name = "Creative Commons Namensnennung - Nicht kommerziell - Keine Bearbeitungen 4.0"
    assert licence(f"Dieses Werk ist lizenziert unter einer {name} Lizenz.").endswith("nc-nd/4.0/")


@pytest.mark.parametrize(
    "small_print",
    [
        "Cover photo: Ole Wendt, CC BY 4.0",
        "Titelbild: Ole Wendt. CC BY 4.0",
        "Map © OpenStreetMap contributors, CC BY-SA 2.0",
        "Ole Wendt, CC BY 4.0",
        "© Ole Wendt, CC BY 4.0",
        "Luftaufnahme © Landesamt 2021, CC BY 4.0",
        "Bildnachweis\nCC BY-SA 4.0",
        "Figure 1. The harbour. Taken in May. Licensed under CC BY 4.0.",
        "Cover photo by Ole Wendt. This work is licensed under CC BY 4.0.",
        "The authors used the Moor Atlas (CC BY 4.0).",
        "© 2021 Torfverlag; authors may opt for CC BY 4.0.",
        "The published article is licensed under CC BY 4.0.",
        "This paper is licensed under CC BY 4.0 twelve months following publication.",
        "This book is licensed under CC BY 4.0, with the exception of this chapter.",
        "This paper is licensed under CC BY 4.0. The licence takes effect in June.",
        "Dieser Beitrag steht unter CC BY 4.0. Die Lizenz wurde widerrufen.",
        "Cover photo: Ole Wendt © 2020 Torfverlag, all rights reserved\nISBN 1\nCC BY 4.0",
        "Tutti i diritti riservati.\nCC BY 4.0",
        f"The data of this article are available under CC BY 4.0 ({BY}).",
        "This article draws on the Moor Atlas, which is licensed under CC BY 4.0.",
        "The questionnaire is licensed under CC BY 4.0.",
        "CC BY 4.0 applies to the map.",
        "An earlier version of this paper is available under CC BY 4.0.",
        "This article is not covered by CC BY 4.0.",
        "Dieser Beitrag steht nicht unter der Lizenz CC BY 4.0.",
        "Under embargo; after 2090 CC BY 4.0.",
        "This paper is licensed under CC BY 4.0 from 1 March.",
        "This paper will be licensed under CC BY 4.0.",
        "Closed to the public through 2090. This paper is licensed under CC BY 4.0.",
        "This paper is licensed under CC BY 4.0.\n© 2019 Torfverlag. All rights reserved.",
        "CC BY 4.0\nThis article is not covered by the Creative Commons licence of the journal.",
        "This paper is licensed under CC BY 4.0.\nThis paper is licensed under CC BY-NC 4.0.",
        f"This paper is under a Creative Commons licence. Its figures are under {BY}.",
    ],
)
def test_no_licence_of_the_document(small_print):
    assert licence(small_print) == ""


@pytest.mark.parametrize(("before", "expected"), [("We thank Ole.", BY), ("Photo: Ole Wendt.", "")])
def test_a_licence_on_the_last_page_may_be_a_figures(before, expected):
    pdf = Pdf().title("Dunes at night", 16).authors("Ida Roth").abstract()
    pdf.section("1 Introduction", TEXT * 3).page().section("2 Results", TEXT * 3)
    pdf.line(f"{before} This work is licensed under CC BY 4.0.")
    assert extract_paper(pdf.bytes()).license == expected
