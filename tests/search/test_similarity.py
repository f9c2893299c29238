from math import log, sqrt

import pytest
from pydantic import ValidationError

from harvester.catalogue.query.selection import Selection
from harvester.catalogue.query.similarity import Similarity
from harvester.catalogue.review.decisions import deciding
from harvester.core.config.search import SearchConfig
from tests.support.harvests import all_works, record, see_list

FAMILIES = ["Aldenhoff", "Bringezu", "Czerwonka", "Dauterive", "Eschweiler", "Fontenot", "Gaubatz"]
WETLANDS = (
    "基于遥感的滨海湿地植被退化监测",
    "湿地植被退化",
    "利用遥感影像监测滨海湿地植被退化，分析了盐度对植被退化的影响",
)
# Title, keyword and abstract: a record, its double, three on its subject and two on others.
CHINESE = [
    WETLANDS,
    WETLANDS,
    ("滨海湿地植被退化的遥感评估", "湿地植被退化", "结合遥感数据评估三个河口的滨海湿地植被退化"),
    ("高原湖泊生态修复措施比较", "湿地植被退化", "湿地植被退化影响水质，比较了四种修复措施"),
    ("湿地植被退化的补偿政策", "环境政策", "讨论湿地保护中生态补偿的可行性与费用"),
    ("港口建设对渔业收入的影响", "渔业经济", "调查滨海村庄的渔业收入并分析其变化"),
    ("城市绿地管理的若干问题", "城市规划", "公园植被的养护需要长期的财政投入"),
]


def see(catalogue, texts, path="/list", start=0):
    """Returns the ids in the order of the texts. Each has its own author, so none merge."""
    families = FAMILIES[start : start + len(texts)]
    entries = [
        record(title, f"Ute {family}", 1900 + ord(family[0]), keywords=[keyword], abstract=abstract)
        for family, (title, keyword, abstract) in zip(families, texts, strict=True)
    ]
    see_list(catalogue, path, entries)
    ids = {work.record.authors[0].family: work.id for work in all_works(catalogue)}
    return [ids[family] for family in families]


def scores(similarity, work_id, *arguments):
    return {match.record.id: match.score for match in similarity.similar_to(work_id, *arguments)}


def test_chinese_records_rank_by_subject(catalogue):
    base, double, *others = see(catalogue, CHINESE)
    found = scores(Similarity(catalogue, SearchConfig()), base)
    ranking = list(found)
    assert (ranking[0], found[double]) == (double, 1.0)
    assert ranking[1] == others[0]
    assert (set(ranking[1:4]), set(ranking[4:])) == (set(others[:3]), set(others[3:]))


def test_the_score_is_the_published_formula(catalogue):
    texts = [("Dune grass", "dune", "The sand"), ("Sand", "storm", "A dune"), ("Ice", "fjord", "")]
    first, second, _ = see(catalogue, texts)
    shared, single = log(3 / 2 + 0.5), log(3 / 1 + 0.5)
    one = {"dune": (0.5 + 0.3) * 2 * shared, "sand": 0.2 * shared, "grass": 0.3 * single}
    other = {"dune": 0.2 * shared, "sand": 0.3 * shared, "storm": 0.5 * single}
    lengths = [sqrt(sum(weight**2 for weight in vector.values())) for vector in (one, other)]
    cosine = (one["dune"] * other["dune"] + one["sand"] * other["sand"]) / (lengths[0] * lengths[1])
    similarity = Similarity(catalogue, SearchConfig())
    assert scores(similarity, first) == {second: pytest.approx(cosine, abs=1e-6)}


def test_keywords_outrank_title_and_abstract_unless_configured(catalogue):
    texts = [
        ("Eelgrass", "eelgrass", "eelgrass"),
        ("Fjords", "glacier", "eelgrass"),
        ("Eelgrass", "harbour", "cranes"),
        ("Mudflats", "eelgrass", "worms"),
    ]
    base, *others = see(catalogue, texts)
    assert list(scores(Similarity(catalogue, SearchConfig()), base)) == others[::-1]
    reversed_weights = SearchConfig(keywords_weight=0, title_weight=1, abstract_weight=5)
    assert list(scores(Similarity(catalogue, reversed_weights), base)) == others[:2]


def test_loaded_vectors_follow_the_catalogue(catalogue):
    base, double, near = see(catalogue, CHINESE[:3])
    similarity = Similarity(catalogue, SearchConfig())
    assert list(scores(similarity, base, 1)) == [double]
    later = see(catalogue, CHINESE[3:], "/more", start=3)
    with deciding(catalogue, "ute") as action:
        action.correct(near, {"title": "Something else"})
        action.merge([base, double])
        action.reject(later[0], "")
    found = scores(similarity, base)
    assert found == scores(Similarity(catalogue, SearchConfig()), double)
    assert set(found) == {near, *later[1:]}
    assert list(scores(similarity, base, 5, Selection(ids=later[-1:]))) == later[-1:]


def test_a_work_without_terms_resembles_nothing(catalogue):
    first, _ = see(catalogue, [("Of the", "", ""), ("On the", "", "")])
    assert scores(Similarity(catalogue, SearchConfig()), first) == {}


@pytest.mark.parametrize("weight", [0, -1, float("nan"), float("inf")])
def test_senseless_weights_are_refused(weight):
    with pytest.raises(ValidationError):
        SearchConfig(keywords_weight=0, title_weight=0, abstract_weight=weight)
