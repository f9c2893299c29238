import io

import jsonschema
import pikepdf
import pytest

from citation_styles.formats import FORMATS, read_records
from extractor.papers import extract_paper
from harvester.core.file_store import FileStore
from tests.support import university
from tests.support.harvests import see_document
from tests.web.library import DUNES, MARSH, TIDES


def test_replies_are_as_the_description_says(shelf):
    description = shelf.client.get("/openapi.json").json()
    work_id, checked = shelf.work(TIDES.title).id, 0
    for path, operations in description["paths"].items():
        assert path.startswith("/api/")
        for method, operation in operations.items():
            content = operation["responses"]["200"]["content"]
            if "application/json" in content:
                body = {"text": TIDES.raw} if method == "post" else None
                reply = shelf.client.request(method, path.format(work_id=work_id), json=body)
                schema = content["application/json"]["schema"]
                jsonschema.validate(
                    reply.json(), schema | {"components": description["components"]}
                )
                checked += reply.is_success
    assert checked == 7


def test_listing_with_facets_and_paging(shelf):
    query = {"q": "sedimente", "order": "year", "limit": 1, "offset": 1}
    found = shelf.client.get("/api/works", params=query).json()
    assert (found["total"], [work["title"] for work in found["works"]]) == (2, [MARSH.title])
    assert {"value": "book", "works": 1} in found["facets"]["type"]
    assert {"value": True, "works": 1} in found["facets"]["has_file"]
    assert shelf.client.get("/api/works?limit=0").json()["works"] == []


def test_a_work_its_references_and_citations(shelf):
    tides, dunes = shelf.work(TIDES.title).id, shelf.work(DUNES.title).id
    work = shelf.client.get(f"/api/works/{tides}").json()
    assert (work["id"], work["DOI"], len(work["custom"]["sightings"])) == (tides, TIDES.doi, 2)
    references = shelf.client.get(f"/api/works/{tides}/references").json()
    assert [reference["work_id"] for reference in references] == [dunes, None]
    (citation,) = shelf.client.get(f"/api/works/{dunes}/citations").json()
    assert (citation["record"]["id"], citation["sentences"]) == (tides, ["Dünen wandern [1]."])


def test_the_linked_text(library, tmp_path):
    citing = next(work for work in university.WORKS if work.cites and work.pdf_path)
    path = tmp_path / "citing.pdf"
    path.write_bytes(university.site()[citing.pdf_path])
    paper, store = extract_paper(path), FileStore(library.config.files_location)
    see_document(library.catalogue, "/citing.pdf", paper, path.read_bytes(), store)
    page = library.page(f"/works/{library.work(paper.title).id}")
    reply = library.client.get(page.css_first("[href$=linked-text]").attributes["href"])
    assert reply.headers["content-type"] == "application/pdf"
    with pikepdf.open(io.BytesIO(reply.content)) as pdf:
        assert any(page.get("/Annots") for page in pdf.pages)


def test_parsing_a_string(shelf):
    text = "Weiß, E. (2019). Tidal flats in winter. Journal of Coastal Studies, 12(3), 45-67."
    record = shelf.client.post("/api/parse", json={"text": text}).json()
    assert (record["title"], record["custom"]["raw"]) == ("Tidal flats in winter", text)


@pytest.mark.parametrize("name", FORMATS)
def test_a_selection_exports_in_every_format(shelf, name):
    reply = shelf.client.get(
        "/api/export", params={"q": "sedimente", "order": "title", "format": name}
    )
    assert reply.headers["content-disposition"].endswith(f'{FORMATS[name].extension}"')
    assert [r.title for r in read_records(reply.content, name)] == [TIDES.title, MARSH.title]


def test_errors_are_json(shelf):
    without_file = f"/api/works/{shelf.work(MARSH.title).id}/linked-text"
    for address, status, word in (
        ("/api/works/0123456789ab", 404, "no such work"),
        ("/api/works?limit=501", 422, "limit"),
        ("/api/works?since=0001-01-01T00:00:00%2B02:00", 422, "since"),
        ("/api/export?format=doc", 422, "format"),
        (without_file, 422, "holds no"),
    ):
        reply = shelf.client.get(address)
        assert (reply.status_code, word in reply.json()["detail"]) == (status, True), address
    for body in (b"{", b"[]", b'{"text": "\\ud800"}', b"\xff"):
        headers = {"Content-Type": "application/json"}
        assert shelf.client.post("/api/parse", content=body, headers=headers).is_client_error
