"""What each target receives."""

import json
from dataclasses import replace

import bagit
import pytest
from lxml import etree

from harvester.delivery.settling import settle
from tests.support.deliveries import CC_BY, TITLES
from tests.support.dspace_server import REGISTERED_FIELDS
from tests.support.harvests import SITE
from tests.support.schemas import assert_valid
from tests.support.server import Reply

ORCID = "0000-0002-1825-0097"
AWKWARD_DOI = "10.5555/(sici)12:3<45::aid_x>2.0.co;2-1"
PDF = f"%PDF-1.4 {TITLES[0]}".encode()
DETAILS = {"volume": "12", "issue": "3", "pages": "45-67", "doi": AWKWARD_DOI, "language": "de"}


@pytest.fixture
def full_work(library):
    staff = library.settings["staff_list"] = library.folder / "staff.csv"
    staff.write_text(f"Nachname;Vorname;ORCID\nBrühlmann;Jutta;{ORCID}\n")
    return library.add_with_file(path="/%C3%9Cbersicht%202%20(neu).pdf", **DETAILS)


def test_a_bag_holds_metadata_and_file(library, full_work):
    library.deliver()
    bag = bagit.Bag(str(library.bag(full_work)))
    assert bag.validate() and bag.version_info == (1, 0)
    data = library.bag(full_work) / "data"
    metadata = json.loads((data / "metadata.json").read_text())
    assert (metadata["title"], metadata["DOI"]) == (TITLES[0], AWKWARD_DOI)
    assert metadata["custom"]["origins"] == library.current(full_work).origins
    assert (data / "ubersicht-2-neu.pdf").read_bytes() == PDF
    assert "which is no longer available" in (data / "provenance.txt").read_text()
    assert_valid((data / "mods.xml").read_bytes(), "mods")
    assert etree.parse(data / "mods.xml").findtext("{*}name/{*}nameIdentifier") == ORCID
    assert str(library.folder) not in (data / "metadata.json").read_text()


def test_simple_archive_format(library, full_work):
    settings = {"folder": library.outbox, "orcid_field": "person.identifier.orcid"}
    library.settings["targets"] = [{"type": "dspace-saf", **settings}]
    library.deliver()
    (item,) = (library.outbox / "items").iterdir()
    assert (item / "contents").read_bytes() == b"ubersicht-2-neu.pdf\tbundle:ORIGINAL\n"
    assert (item / "ubersicht-2-neu.pdf").read_bytes() == PDF
    fields = {
        f"dc.{value.get('element')}.{value.get('qualifier')}".removesuffix(".none"): value.text
        for value in etree.parse(item / "dublin_core.xml").getroot()
    }
    assert fields.keys() <= REGISTERED_FIELDS
    assert (fields["dc.title"], fields["dc.identifier.doi"]) == (TITLES[0], AWKWARD_DOI)
    assert etree.parse(item / "metadata_person.xml").findtext("dcvalue") == ORCID


def test_dspace_gets_its_own_fields(library, full_work, dspace):
    (delivered,) = library.deliver().targets[0].delivered
    (item,) = dspace.queue
    assert item.files == {"ubersicht-2-neu.pdf": PDF} and delivered.files == list(item.files)
    provenance = item.metadata.pop("dc.description.provenance")[0]
    assert ORCID in provenance and f"{SITE}/list-1" in provenance
    assert item.metadata == {
        "dc.title": [TITLES[0]],
        "dc.contributor.author": ["Brühlmann, Jutta", "Oltrogge, Arne"],
        "dc.date.issued": ["2021"],
        "dc.type": ["Article", "doc-type:Article", "http://purl.org/coar/resource_type/c_6501"],
        "dc.relation.ispartof": ["Küstenforschung"],
        "dc.identifier.citation": ["Küstenforschung, vol. 12, no. 3, pp. 45-67"],
        "dc.identifier.doi": [AWKWARD_DOI],
        "dc.identifier.slug": [f"harvester-{full_work.id}"],
        "dc.language.iso": ["de"],
        "dc.rights.uri": [CC_BY],
    }


def test_mets_without_a_file_still_points_to_its_description(library, dspace):
    library.add()
    preview = library.deliver(dry_run=True).targets[0].delivered[0].preview
    mets = etree.fromstring(preview.encode())
    assert mets.find("{*}structMap/{*}div").get("DMDID") == mets.find("{*}dmdSec").get("ID")
    assert "dateAccepted" not in preview
    assert library.deliver().delivered == len(dspace.queue) == 1


def test_a_collection_without_review_stops_the_target_until_a_person_has_looked(library, dspace):
    library.add_several(3)
    dspace.has_workflow = False
    first, second = (library.deliver().targets[0] for _ in range(2))
    assert "published without review" in first.error and second.error == first.error
    assert len(dspace.items) == 1
    dspace.has_workflow = True
    settle(library.catalogue, first.delivered[0].work_id, stored=True)
    assert library.deliver().delivered == len(dspace.queue) == 2


def test_dspace_collection_and_workspace(library, dspace):
    library.add()
    dspace.collections["123456789/7"] = "Theses"
    assert "123456789/7 (Theses)" in library.deliver().targets[0].error
    library.use(dspace, collection="123456789/7", in_progress=True)
    library.deliver()
    assert [item.state for item in dspace.items] == ["workspace"]
    assert "/server/swordv2/collection/123456789/7" in dspace.paths()


def test_the_password_goes_to_no_host_that_the_server_names(library, dspace, opus):
    library.add()
    library.use(dspace)
    service = f'<service><workspace><collection href="{opus.url("/x")}"/></workspace></service>'
    dspace.interfere = lambda request: Reply(service)
    assert "another host" in library.deliver().targets[0].error
    assert opus.requests == []


def test_another_works_deposit_of_the_same_title_settles_nothing(library, dspace):
    first = library.add()
    library.deliver()
    library.decide(
        "correct", (second := library.add(TITLES[1], year=1999)).id, {"title": TITLES[0]}
    )
    library.decide("keep_apart", first.id, second.id)
    dspace.interfere = lambda request: request.method == "POST" and Reply(status=500)
    assert [problem.work_id for problem in library.deliver().targets[0].unknown] == [second.id]


def test_opus_gets_an_unpublished_document(library, full_work, opus):
    library.use(opus, collections=[17], licences={CC_BY: 4}, types={"article": "aufsatz"})
    library.deliver()
    (item,) = opus.queue
    document = item.metadata
    wanted = {"language": "deu", "type": "aufsatz", "serverState": "unpublished", "pageLast": "67"}
    assert wanted.items() <= dict(document.attrib).items()
    assert document.findtext("titles/title[@type='parent']") == "Küstenforschung"
    assert document.findtext("persons/person/identifiers/identifier[@type='orcid']") == ORCID
    assert document.findtext("identifiers/identifier[@type='doi']") == AWKWARD_DOI
    assert f"{SITE}/list-1" in document.findtext("notes/note[@visibility='private']")
    assert document.xpath("collections/*/@id | licences/*/@id") == ["17", "4"]
    assert item.files == {"ubersicht-2-neu.pdf": PDF}


def test_a_file_that_opus_drops_is_not_claimed_as_archived(library, opus):
    library.add_with_file()
    opus.allowed_extensions = ()
    (delivered,) = library.deliver().targets[0].delivered
    assert opus.queue[0].files == {}
    assert (delivered.files, delivered.unconfirmed_files) == ([], ["paper.pdf"])


def test_an_error_from_within_the_opus_import_is_no_refusal(library, opus):
    library.add()
    opus.interfere = lambda r: opus.require(r.method == "GET", 400, "InternalFrameworkError")
    assert len(library.deliver().targets[0].unknown) == 1


@pytest.mark.parametrize(
    ("settings", "sent"), [({"unknown_language": "mul"}, "mul"), ({"languages": ["ita"]}, "ita")]
)
def test_opus_gets_no_false_language_unasked(library, opus, settings, sent):
    library.add(language="it")
    library.use(opus)
    assert library.waiting() == ["missing-fields"]
    library.use(opus, **settings)
    assert f'language="{sent}"' in library.deliver(dry_run=True).targets[0].delivered[0].preview


def test_opus_gets_the_series_and_no_overlong_keyword(library, opus):
    library.use(opus, series={"Schriften zur Küste": 3})
    keywords = ["Watt", "x" * 256, "Priel, " + "y" * 250]
    library.add(type="chapter", series="Schriften zur Küste", number="17", keywords=keywords)
    library.deliver()
    document = opus.queue[0].metadata
    assert document.get("articleNumber") is None
    assert dict(document.find("series/seriesItem").attrib) == {"id": "3", "number": "17"}
    assert document.findtext("notes/note[@visibility='public']") == "Schriften zur Küste; 17"
    assert document.xpath("keywords/*/text()") == ["Watt", "Priel", "y" * 250]


@pytest.mark.parametrize("has_datacite", [True, False])
def test_invenio_mints_no_second_doi_and_misses_no_publisher(library, invenio, has_datacite):
    invenio.has_datacite = has_datacite
    library.add(doi="10.5555/salz", publisher="Torfverlag", year=2022)
    library.add(TITLES[1], type="thesis")
    assert library.deliver().delivered == len(invenio.items) == 2
    article, thesis = (item.metadata for item in invenio.queue)
    assert ("pids" in article, article["metadata"]["publisher"]) == (has_datacite, "Torfverlag")
    assert thesis["metadata"].get("publisher") == ("(:unav)" if has_datacite else None)


def test_eprints_gets_an_item_in_review(library, full_work, eprints):
    (delivered,) = library.deliver().targets[0].delivered
    (item,) = eprints.queue
    assert item.files == {"ubersicht-2-neu.pdf": PDF} and delivered.files == list(item.files)
    assert delivered.url == eprints.url("/id/eprint/1")
    wanted = {"type": "article", "publication": "Küstenforschung", "volume": "12", "number": "3"}
    wanted |= {"id_number": AWKWARD_DOI, "creators/item/name/family": "Brühlmann", "date": "2021"}
    wanted |= {"documents/*/license": "cc_by_4", "documents/*/language": "de"}
    assert {path: item.metadata.findtext(path) for path in wanted} == wanted
    assert f"{SITE}/list-1" in item.metadata.findtext("suggestions")


def test_what_eprints_would_cut_goes_into_the_note(library, eprints):
    library.add(volume="LXXXVIII", issue="2")
    library.deliver()
    eprint = eprints.queue[0].metadata
    assert (eprint.findtext("volume"), eprint.findtext("number")) == (None, "2")
    assert "vol. LXXXVIII" in eprint.findtext("note")


def test_an_eprints_that_skips_its_review_is_stopped(library, eprints):
    library.add_several(2)
    eprints.skip_buffer = True
    assert "published without review" in library.deliver().targets[0].error
    assert len(eprints.items) == 1


def test_invenio_gets_a_draft_in_review(library, full_work, invenio):
    (delivered,) = library.deliver().targets[0].delivered
    (item,) = invenio.queue
    metadata = item.metadata["metadata"]
    assert item.files == {"ubersicht-2-neu.pdf": PDF} and delivered.files == list(item.files)
    assert metadata["creators"][0]["person_or_org"]["identifiers"][0]["identifier"] == ORCID
    assert {"scheme": "doi", "identifier": AWKWARD_DOI} in metadata["identifiers"]
    assert (metadata["languages"], metadata["rights"]) == ([{"id": "deu"}], [{"id": "cc-by-4.0"}])
    assert f"{SITE}/list-1" in item.metadata["comment"]


def test_a_draft_with_errors_is_deleted_and_reported(library, invenio):
    library.add()
    library.use(invenio, custom_fields=["journal"])
    (problem,) = library.deliver().targets[0].failed
    assert problem.reason == "custom_fields.journal:journal: Unknown field."
    assert invenio.items == []


def test_a_file_that_arrives_damaged_is_not_submitted(library, invenio):
    library.add_with_file()
    invenio.interfere = lambda r: (
        r.path.endswith("/content") and invenio.route(replace(r, body=b""))
    )
    assert "checksum" in library.deliver().targets[0].failed[0].reason
    assert invenio.items == []


@pytest.mark.parametrize("step", ["/records", "/files", "/content", "/commit", "/review"])
def test_a_draft_broken_off_at_any_step_is_made_again_once(library, invenio, step):
    library.add_with_file()

    def lose_reply(request):
        if request.method != "GET" and request.path.endswith(step):
            invenio.route(request)
            raise ConnectionResetError

    invenio.interfere = lose_reply
    assert len(library.deliver().targets[0].failed) == 1
    invenio.interfere = lambda request: None
    library.deliver()
    assert [(item.state, item.files) for item in invenio.items] == [("review", {"paper.pdf": PDF})]


def test_harvested_text_stays_text_where_invenio_takes_html(library, invenio):
    library.add(abstract="<i>a</i>", raw="<script>b</script>")
    library.deliver()
    draft = invenio.queue[0].metadata
    assert draft["metadata"]["description"] == "&lt;i&gt;a&lt;/i&gt;"
    assert "&lt;script&gt;b" in draft["comment"]


@pytest.mark.parametrize(
    "licence",
    [
        "http://creativecommons.org/licenses/by/4.0",
        "https://creativecommons.org/licenses/by/4.0/legalcode",
        "https://creativecommons.org/licenses/by/4.0/deed.de",
    ],
)
def test_a_licence_is_known_however_its_address_is_written(library, opus, invenio, licence):
    library.settings["targets"] = [opus.settings | {"licences": {CC_BY: 4}}, invenio.settings]
    library.add(license=licence)
    to_opus, to_invenio = (target.delivered[0] for target in library.deliver(dry_run=True).targets)
    assert '<licence id="4"/>' in to_opus.preview
    assert '"cc-by-4.0"' in to_invenio.preview


def test_terms_in_words_are_no_uri_for_dspace(library, dspace):
    library.add(license="Alle Rechte vorbehalten")
    (sent,) = library.deliver(dry_run=True).targets[0].delivered
    assert 'element="rights">Alle Rechte' in sent.preview


def test_eprints_does_not_take_a_preprint_for_a_published_article(library, eprints):
    library.use(eprints)
    library.add(type="article")
    assert "<ispublished>unpub<" in library.deliver(dry_run=True).targets[0].delivered[0].preview
