import pytest

from harvester.catalogue.people.site_units import site_units
from harvester.catalogue.query.people import get_person
from harvester.catalogue.query.units import all_units
from tests.people.institution import title
from tests.support.harvests import record


@pytest.mark.parametrize(
    ("url", "units"),
    [
        ("https://moor.geo.erlen.ac.uk/x/", ["geo.erlen.ac.uk", "moor.geo.erlen.ac.uk"]),
        ("https://www2.geo.erlen.de/~roth/", ["geo.erlen.de"]),
        ("https://www.erlen.de/en/Geo/team/roth/", ["erlen.de/geo"]),
        ("https://erlen.de/fakultaeten/jura/liste.html", ["erlen.de/fakultaeten/jura"]),
        ("https://www.erlen.de/~roth/papers/", []),
        ("https://people.erlen.de/roth/", []),
        ("https://www.erlen.de/personen/roth/", []),
        ("https://roth.github.io/index.html", []),
        ("http://127.0.0.1:8000/geo/", ["127.0.0.1/geo"]),
        ("/home/roth/list.bib", []),
    ],
)
def test_a_page_s_place_in_its_domain(url, units):
    assert site_units(url) == units


def test_a_work_has_the_units_of_its_own_lists_and_of_its_authors_at_the_time(any_uni):
    uni = any_uni
    early = record(title(1), "Ida Roth", year=2001)
    edited = record(title(2), "Can Kaya", editors=early.authors)
    uni.see("/geo/list", {0: "Ida Roth", 1: early})
    uni.see("/list", {2: edited})
    uni.see("/jura/seminar", {0: "Ida Roth"}, own=0.01)
    uni.employ("Roth;Ida;;Geographie;Moorkunde;2010", "Roth;Ida;;Biologie;;1999;2005")
    site = "uni-erlenfurt.de/geo"
    units = [uni.work(number).units for number in range(3)]
    assert units == [["Geographie", "Moorkunde", site], ["Biologie", site], []]
    assert uni.numbers(unit="moorkunde") == [0]
    assert uni.numbers(unit=f"https://www.{site}/") == [0, 1]
    assert all_units(uni.catalogue) == {site: 2, "Geographie": 1, "Moorkunde": 1, "Biologie": 1}
    person = get_person(uni.catalogue, uni.person(0))
    assert person.units == ["Biologie", "Geographie", "Moorkunde", site]
