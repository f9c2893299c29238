import pickle

import pytest

from citation_styles import StyleError, load_styles, parse_reference
from citation_styles.parser.references import explain_references

ARTICLES = {
    "HTWG": "Erlmüller, Jörg; Ulmen, Otto: Dach-IT; In: Dach und Wand 7 (2014), 2, S. 11-19.",
    "MLA": 'Erlmüller, Jörg, and Otto Ulmen. "Dach-IT." Dach und Wand 7.2 (2014): 11-19.',
    "APA": "Erlmüller, J., & Ulmen, O. (2014). Dach-IT. Dach und Wand, 7(2), 11-19.",
    "ISO 690": "ERLMÜLLER, Jörg; ULMEN, O. Dach-IT. Dach und Wand, 2014, 7. Jg., Nr. 2, S. 11-19.",
}
VENUE = "Roofs and Walls (RAW), 2014 Joint Conference on"
PAPERS = {
    "HTWG": "Ulmen, Otto: A roof model; In: Roof Days, Oslo, Norway, 1 - 3 May, 2014, pp. 11–19.",
    "MLA": f'Ulmen, Otto. "A roof model." {VENUE}. Fern Press, 2014.',
    "APA": f"Ulmen, O. (2014, May). A roof model. In {VENUE} (pp. 11-19). Fern Press.",
    "ISO 690": f"ULMEN, Otto. A roof model. In: {VENUE}. Fern Press, 2014. S. 11-19.",
}
HOUSE_STYLE = r"""
name = "Eastmoor"
templates = ['{year} :: {title} :: {authors}[ :: {journal} \[{volume}\]]']
examples = ["2014 :: Moss :: Ann Ashgrove"]
"""


@pytest.fixture
def style_file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "style.toml"
        path.write_text(text, encoding)
        return path

    return write


@pytest.mark.parametrize(("style", "text"), ARTICLES.items())
def test_an_article_in_each_built_in_style(style, text):
    record = parse_reference(f"[1] {text} https://doi.org/10.5555/x")
    assert (record.style, record.title, record.container) == (style, "Dach-IT", "Dach und Wand")
    assert (record.year, record.volume, record.issue, record.pages) == (2014, "7", "2", "11-19")
    assert [name.family for name in record.authors] == ["Erlmüller", "Ulmen"]
    assert record.doi == "10.5555/x"


@pytest.mark.parametrize(("style", "text"), PAPERS.items())
def test_a_conference_paper_in_each_built_in_style(style, text):
    record = parse_reference(text)
    assert (record.style, record.title, record.year) == (style, "A roof model", 2014)
    assert record.container == ("Roof Days" if style == "HTWG" else VENUE)


def test_other_styles_are_not_named():
    assert parse_reference("Ulmen O. A roof model. J Roof Ecol. 2014;7(2):11-19.").style == ""
    assert (
        parse_reference("林小松, 柳杉. 屋顶地衣研究[J]. 屋顶学报, 2014, 7(2): 11-19.").style == ""
    )


def test_a_loose_match_names_the_style_and_leaves_the_fields_to_the_tagger():
    text = "Ulmen, O. (2014). Das Dach. Eine Einführung. Zeitschrift für Dachkunde, 7(2), 11-19."
    [(record, _, decided_by, _)] = explain_references([text])
    assert (record.style, decided_by, record.title) == (
        "APA",
        "tagger",
        "Das Dach. Eine Einführung",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_institutions_style_outranks_the_tagger(style_file, encoding):
    styles = pickle.loads(pickle.dumps(load_styles([style_file(HOUSE_STYLE, encoding)])))
    text = "2014 :: Ash, B. In: Vol. 3 :: Ann Ashgrove :: Roof Ecology [7]"
    [(record, _, decided_by, _)] = explain_references([text], styles=styles)
    assert (record.style, decided_by) == ("Eastmoor", "Eastmoor")
    assert (record.title, record.container, record.volume) == (
        "Ash, B. In: Vol. 3",
        "Roof Ecology",
        "7",
    )


def test_a_template_never_retries_a_free_text_field(style_file):
    template = "{authors}, {title}, {journal}, {series}, {publisher}, {place}, {genre}, {year}"
    [style] = load_styles([style_file(f"name = 'x'\ntemplates = ['{template}']")])
    # With backtracking this would outlast the test's time limit by centuries.
    assert style.read("a, " * 3000) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = ", "not valid TOML"),
        ("templates = ['{title}']", "name: this key is required"),
        ("name = 'x'", "templates: at least one"),
        ("name = 'x'\ntemplate = []", "template: unknown key"),
        ("name = 'x'\ntemplates = '{title}'", "must be of type list"),
        ("name = 'x'\ntemplates = [1]", "strings only"),
        ("name = 'x'\ntemplates = ['{titel}']", "unknown field {titel}"),
        ("name = 'x'\ntemplates = ['{year}']", "{title} is missing"),
        ("name = 'x'\ntemplates = ['{title}[, {year}']", "do not pair up"),
        ("name = 'x'\ntemplates = ['{title} {title}']", "redefinition"),
        ("name = 'x'\ntemplates = ['{title} {year}']\nfields.year = '('", "missing )"),
        ("name = 'x'\ntemplates = ['{title} {year}']\nfields.year = '1{9999999999}'", "too large"),
        pytest.param("name = " + "9" * 5000, "not valid TOML", id="endless number"),
        ("name = 'x'\ntemplates = ['{title} {year}']\nexamples = ['Moss']", "example 'Moss'"),
    ],
)
def test_a_faulty_style_is_reported_with_file_and_cause(style_file, text, cause):
    with pytest.raises(StyleError) as error:
        load_styles([style_file(text)])
    assert "style.toml: " in str(error.value)
    assert cause in str(error.value)
