from dataclasses import replace

import bibtexparser
import pytest
from pylatexenc.latex2text import LatexNodes2Text

from citation_styles import Name, Record
from citation_styles.formats import read_records
from citation_styles.formats.latex import from_latex, to_latex
from tests.citation_styles.formats.samples import (
    ARTICLE,
    AWKWARD_DOI,
    RECORDS,
    described,
    outline,
    read_one,
    written,
)

JABREF_FILE = r"""% Encoding: UTF-8
@String{zft = "Zeitschrift f{\"u}r Torfkunde"}
@Preamble{"\newcommand{\noop}[1]{}"}
% @article{withdrawn, title = {Commented out}}
Questions to librarian@example.edu (or call).

@Article{Quandt:2019,
  Author   = {{\"O}zt{\"u}rk-Quandt, J{\"o}rdis and Piet van der Wiele and others},
  Title    = "Die {DNA} der Moore --- 50% \& mehr",
  Journal  = zft # { (Neue Folge)},
  % checked against the print
  Year     = 2019, Month = mar,
  Number   = 3,
  Pages    = {1 -- 12},
  Doi      = {https://doi.org/10.5555/TORF.2019\_12},
  Keywords = {peat, drainage}
}

@Comment{jabref-meta: grouping:
0 AllEntriesGroup:;
}
"""


def parsed_independently(records):
    library = bibtexparser.parse_string(written(records, "bibtex").decode())
    assert library.failed_blocks == []
    return library.entries


def test_a_file_from_jabref():
    record = read_one(JABREF_FILE)
    assert described(record) == {
        "id": "Quandt:2019",
        "type": "article-journal",
        "authors": [Name("Öztürk-Quandt", "Jördis"), Name("van der Wiele", "Piet")],
        "et_al": True,
        "title": "Die DNA der Moore — 50% & mehr",
        "container": "Zeitschrift für Torfkunde (Neue Folge)",
        "year": 2019,
        "month": 3,
        "issue": "3",
        "pages": "1-12",
        "doi": "10.5555/torf.2019_12",
        "keywords": ["peat", "drainage"],
    }
    assert record.raw.startswith("@Article{Quandt:2019,")
    assert record.raw.endswith("drainage}\n}")


def test_biblatex_fields():
    record = read_one("""@thesis(k, title = {Mosses}, subtitle = {A survey}, type = {phdthesis},
        institution = {Moorstadt}, location = {Emden}, date = {2021-06-30},
        eprint = {2301.00001v2}, eprinttype = {arXiv}, file = {:/home/ida/mosses.pdf:PDF})""")
    assert described(record) == {
        "id": "k",
        "type": "thesis",
        "title": "Mosses: A survey",
        "genre": "PhD thesis",
        "publisher": "Moorstadt",
        "place": "Emden",
        "year": 2021,
        "month": 6,
        "day": 30,
        "arxiv": "2301.00001",
    }


def test_a_part_inherits_from_its_volume_but_not_the_doi():
    part, volume = read_records("""
        @inproceedings{part, title = {Sedges}, crossref = {VOL}, year = {}}
        @proceedings{vol, title = {Wet Places}, booktitle = {Wet Places}, year = 2004,
            editor = {Brandvold, Ylva}, doi = {10.5555/volume}}""")
    assert (part.container, part.year, part.doi) == ("Wet Places", 2004, "")
    assert part.editors == [Name("Brandvold", "Ylva")]
    assert (volume.type, volume.container) == ("book", "")


@pytest.mark.parametrize(
    ("fields", "attribute", "expected"),
    [
        ("doi = {10.5555/last}", "doi", "10.5555/last"),
        ("journal = {arXiv preprint arXiv:2301.00001}", "arxiv", "2301.00001"),
        (r"howpublished = {\url{https://example.edu/~ida}}", "url", "https://example.edu/~ida"),
        ("year = {in press}", "status", "in press"),
        ("year = {in press}", "year", None),
        ("keywords = {peat}, keywords = {fen}", "keywords", ["peat", "fen"]),
        ("issn = {0000-0001, 1234-5679}", "issn", "1234-5679"),
        ("volume = 1 year = 2001", "year", 2001),
    ],
)
def test_habits_of_people_and_publishers(fields, attribute, expected):
    assert getattr(read_one(f"@article{{k, title = {{Reeds}}, {fields}}}"), attribute) == expected


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("{Reed and Rush}", [Name(literal="Reed and Rush")]),
        ("Wiele, Jr., Piet", [Name("Wiele", "Piet", "Jr.")]),
        ("Ida {Eskola Roth}", [Name("Eskola Roth", "Ida")]),
        (r"I.~Roth AND {\'E}lise {\v{S}}ach", [Name("Roth", "I."), Name("Šach", "Élise")]),
        ("I. Roth, O. Czerwik", [Name("Roth", "I."), Name("Czerwik", "O.")]),
        ("Roth, Ida; Czerwik, Olek", [Name("Roth", "Ida"), Name("Czerwik", "Olek")]),
    ],
)
def test_names(source, names):
    assert read_one(f"@misc{{k, author = {{{source}}}}}").authors == names


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\"u \"{u} {\"u} \c c \v{s} \'{\i} {\H o}", "ü ü ü ç š í ő"),
        (r"Stra\ss e {\o} {\L}{\aa}", "Straße ø Łå"),
        (r"\emph{in vivo} {\bf and} \textit{\textbf{so}} on", "in vivo and so on"),
        (r"$\alpha$-peat, CO$_2$, $x \leq 3$", "α-peat, CO2, x ≤3"),
        (r"from $5 to $10", "from $5 to $10"),
        (r"``wet'' \enquote{dry} \LaTeX", "“wet” “dry” LaTeX"),
        (r"\href{https://example.edu}{Fens} hy\-phen", "Fens hyphen"),
        ('"Uber die "`Linde"\' im Gro"sraum K"oln', "Über die „Linde“ im Großraum Köln"),
        ('The "apple"s of "old" orchards', 'The "apple"s of "old" orchards'),
    ],
)
def test_latex(source, text):
    assert from_latex(source) == text


def test_a_quotation_mark_within_a_word_is_not_written_as_an_umlaut():
    assert from_latex(to_latex('K"oln')) == 'K"oln'


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        ("@book{b, title = {Open,\n year = 2001\n", "lacks its closing }"),
        ("@book{b, title = {Open,\n year = {2001}\n}", "not closed"),
        ("@book{b, title = {Shut}},\n year = {2001}\n}", "too many"),
        ('@book{b, title = "Open,\n year = 2001\n}', 'lacks its closing "'),
        ("@book{b,\n title {Bare},\n}", "expected 'field = value'"),
        ("@book b,\n title = {Bare},\n}", "no opening brace"),
    ],
)
def test_a_broken_entry_costs_only_itself(broken, reason):
    text = f"@book{{a, title = {{A}}}}\n\n{broken}\n@book{{a, title = {{C}}}}"
    assert outline(text) == ["A", 3, "C"]
    assert reason in list(read_records(text))[1].reason


def test_strings_cannot_multiply_without_bound():
    doublings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    entries = list(read_records(f"@string{{s0 = {{ha}}}}\n{doublings}@misc{{k, title = s60}}"))
    assert "expand past" in entries[0].reason
    assert len(entries[-1].title) <= 20_000


def test_another_parser_reads_the_export():
    article, chapter, thesis, preprint = parsed_independently(RECORDS)
    assert (article.entry_type, article.key, article["pages"]) == ("article", "w1", "1--12")
    assert article["author"] == (
        "Öztürk-Quandt, Jördis and van der Wiele, Jr., Piet and {Institute for Peat, Fen and Bog}"
    )
    assert (chapter["booktitle"], chapter["publisher"]) == (RECORDS[1].container, r"Reed \& Rush")
    assert (thesis.entry_type, thesis["school"]) == ("mastersthesis", "Universität Moorstadt")
    assert (preprint["eprint"], preprint["archiveprefix"]) == ("2301.00001", "arXiv")


def test_special_characters_print_as_themselves_and_the_doi_is_unchanged():
    title = "=DNA & {peat}: 50% < all, #1 for $5_000"
    (entry,) = parsed_independently([replace(ARTICLE, title=title, doi=AWKWARD_DOI)])
    assert LatexNodes2Text().latex_to_text(entry["title"]) == title
    assert "{DNA}" in entry["title"]
    assert entry["doi"] == AWKWARD_DOI


def test_keys_are_unique_and_legal():
    nameless = Record(title="A } lone brace", authors=[Name("Grün")], year=2001)
    records = [nameless, nameless, replace(nameless, id="Grun2001-2"), Record(id="a b,c")]
    keys = [entry.key for entry in parsed_independently(records)]
    assert keys == ["grun2001", "grun2001-2", "Grun2001-2-2", "abc"]


def test_a_key_of_any_length_is_written_so_that_it_can_be_read_again():
    records = [Record(id="w" * 600, title="Moore")] * 2
    assert outline(written(records, "bibtex")) == ["Moore", "Moore"]
