import shutil

import pytest

from harvester.catalogue.store.database import Catalogue
from tests.support.deliveries import Library
from tests.support.deposit_server import SECRET, SECRET_VARIABLE
from tests.support.dspace_server import DSpaceServer
from tests.support.eprints_server import EPrintsServer
from tests.support.invenio_server import InvenioServer
from tests.support.opus_server import OpusServer


@pytest.fixture
def library(tmp_path, monkeypatch, sqlite_template):
    monkeypatch.setenv(SECRET_VARIABLE, SECRET)
    if not (path := tmp_path / "catalogue.db").exists():
        shutil.copy(sqlite_template, path)
    with Catalogue.open(path) as catalogue:
        yield Library(catalogue, tmp_path)


def _serving(kind, library):
    with kind() as archive:
        library.use(archive)
        yield archive


@pytest.fixture
def dspace(library):
    yield from _serving(DSpaceServer, library)


@pytest.fixture
def opus(library):
    yield from _serving(OpusServer, library)


@pytest.fixture
def invenio(library):
    yield from _serving(InvenioServer, library)


@pytest.fixture
def eprints(library):
    yield from _serving(EPrintsServer, library)


@pytest.fixture(params=["bagit", "dspace-saf", "dspace", "opus", "invenio", "eprints"])
def received(request, library):
    """Each kind of target in turn. Calling it gives the metadata of all that has arrived there."""
    if request.param in ("bagit", "dspace-saf"):
        library.settings["targets"] = [{"type": request.param, "folder": library.outbox}]
        pattern = "*/data/metadata.json" if request.param == "bagit" else "items/*/dublin_core.xml"
        return lambda: [path.read_text("utf-8") for path in library.outbox.glob(pattern)]
    archive = request.getfixturevalue(request.param)
    return lambda: [item.text for item in archive.queue]


@pytest.fixture(params=["dspace", "opus", "invenio", "eprints"])
def archive(request):
    """Each kind of server in turn, as the library's target."""
    return request.getfixturevalue(request.param)
