"""A work's units go along, and choose its place in the archive."""

from tests.support.deliveries import TITLES
from tests.support.invenio_server import GEOGRAPHY_ID


def add_works(library):
    library.add(TITLES[0])
    library.add(TITLES[1], authors="Ole Wendt")
    path = library.settings["staff_list"] = library.folder / "staff.csv"
    path.write_text("Name;Fakultät;Institut\nJutta Brühlmann;Geographie;Moorkunde\nOle Wendt\n")


def test_units_reach_every_target(library, received):
    add_works(library)
    library.deliver()
    assert sorted("Moorkunde" in text for text in received()) == [False, True]


def test_the_first_unit_named_chooses_the_dspace_collection(library, dspace):
    add_works(library)
    dspace.collections |= {"123456789/3": "Geo", "123456789/4": "Moor"}
    units = {"Jura": "Geo", "moorkunde": "123456789/4", "Geographie": "Geo"}
    library.use(dspace, collection="Bibliography", units=units)
    (warning,) = library.deliver().warnings
    assert "there is no unit Jura" in warning
    posts = [request for request in dspace.requests if request.method == "POST"]
    places = dict(zip((item.title for item in dspace.items), posts, strict=True))
    assert [places[title].path[-2:] for title in TITLES[:2]] == ["/4", "/2"]


def test_a_unit_chooses_a_community_a_collection_or_a_division(library, invenio, opus, eprints):
    add_works(library)
    places = {invenio: "geography", opus: 4711, eprints: "fac_geo"}
    library.settings["targets"] = [
        archive.settings | {"units": {"Geographie": place}} for archive, place in places.items()
    ]
    library.deliver()
    for archive, mark in {invenio: GEOGRAPHY_ID, opus: 'id="4711"', eprints: ">fac_geo<"}.items():
        assert {i.title: mark in i.text for i in archive.queue} == {TITLES[0]: 1, TITLES[1]: 0}
