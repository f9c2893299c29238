import codecs

import pytest

from extractor.pages import find_hits, parse_html
from extractor.pages.keywords import KeywordError, load_keywords
from tests.pages.layouts import page
from tests.pages.reading import URL, found

# Language: the words for publications and talks, an entry, and a usual legacy encoding.
LANGUAGES = {
    "de": (
        "Veröffentlichungen",
        "Vorträge",
        "Brodersen, Almut: Über Dünen und Deiche. In: Küstenblätter 3 (2015), S. 9-14.",
        "cp1252",
    ),
    "cs": (
        "Publikační činnost",
        "Přednášky",
        "ŘEHOŘOVÁ, Z. Měření příčných říčních proudů. Vodní listy, 2015, roč. 3, s. 9-14.",
        "cp1250",
    ),
    "fr": (
        "Production scientifique",
        "Exposés",
        "Léa Marchetière, « Les dunes à marée basse », Revue du littoral, 3, 2015, p. 9-14.",
        "cp1252",
    ),
    "es": (
        "Publicaciones",
        "Ponencias",
        "Peñalosa, I. (2015). La erosión de las dunas. Revista de Costas, 3, 9-14.",
        "cp1252",
    ),
    "it": (
        "Pubblicazioni",
        "Seminari",
        "G. Sabbiadoro, La mobilità delle dune, in «Rivista costiera», 3 (2015), pp. 9-14.",
        "cp1252",
    ),
    "pt": (
        "Publicações",
        "Palestras",
        "AREAL, João. A formação das dunas. Revista da Costa, v. 3, p. 9-14, 2015.",
        "cp1252",
    ),
    "pl": (
        "Wybrane publikacje",
        "Referaty",
        "A. Wydmiański, Piaszczyste wybrzeża i właściwości prądów, Rocznik Morski 3 (2015), 9-14.",
        "iso8859_2",
    ),
    "nl": (
        "Publicaties",
        "Lezingen",
        "Duinker, H. (2015). Het ontstaan van duinen in België. Kustblad, 3, 9-14.",
        "cp1252",
    ),
    "ru": (
        "Список публикаций",
        "Доклады",
        "Песчанов И.И., Волнова А.Б. Движение береговых дюн // Морской вестник. 2015. С. 9-14.",
        "cp1251",
    ),
    "zh": (
        "发表论文",
        "学术报告",
        "沙海生, 林潮. 海岸沙丘的移动规律与观测方法[J]. 海岸学报, 2015, 3(2): 9-14.",
        "gbk",
    ),
    "ja": (
        "研究業績",
        "招待講演",
        "砂川 太郎，浜野 花子：「海岸砂丘の移動について」，海岸学会論文誌，Vol.3, pp.9-14, 2015.",
        "shift_jis",
    ),
}
LABELS = {"cp1250": "windows-1250", "cp1251": "windows-1251", "iso8859_2": "iso-8859-2"}


def sample(language, head=""):
    publications, talks, entry, _ = LANGUAGES[language]
    talk = entry.replace("2015", "2016")
    return page(f"<h2>{publications}</h2><p>{entry}<h2>{talks}</h2><p>{talk}", "Example", head)


@pytest.mark.parametrize("language", LANGUAGES)
def test_publications_are_taken_and_talks_left(language):
    assert [hit.text for hit in found(sample(language)).hits] == [LANGUAGES[language][2]]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("declaration", ["meta", "header", "none", "wrong"])
def test_legacy_encodings(language, declaration):
    codec = LANGUAGES[language][3]
    label = "utf-8" if declaration == "wrong" else LABELS.get(codec, codec)
    html = sample(language, f'<meta charset="{label}">' * (declaration in ("meta", "wrong")))
    content_type = f"text/html; charset={label}" * (declaration == "header")
    assert parse_html(html.encode(codec), URL, content_type).source.decode() == html


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
    ],
)
def test_the_bytes_outrank_a_wrong_declaration(encode):
    body = encode(sample("de", '<meta charset="iso-8859-1">'))
    [hit] = find_hits(parse_html(body, URL, "text/html; charset=iso-8859-1")).hits
    assert hit.text == LANGUAGES["de"][2]


def test_users_add_keywords(tmp_path):
    html = page("<h2>Machapisho</h2><p>Hiekka, A. (2015). Dyynit. Rannikko, 3, 9-14.", "Koti")
    assert found(html).hits == []
    (tmp_path / "sw.toml").write_text('publications = ["machapish*"]')
    assert len(found(html, keyword_files=(tmp_path / "sw.toml",)).hits) == 1


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("papers = []", "unknown key"), ("talk = 3", "list of strings"), ("talk = [", "not valid")],
)
def test_a_bad_keyword_file_is_named(tmp_path, content, complaint):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(KeywordError, match=f"own.toml: .*{complaint}"):
        load_keywords((tmp_path / "own.toml",))
