"""Sets up an empty InvenioRDM and serves its REST API. Runs in InvenioRDM's own environment."""

import json
import os
import sys
import tomllib
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

import yaml
from datacite.request import DataCiteRequest
from invenio_access.permissions import any_user, authenticated_user, system_identity
from invenio_access.utils import get_identity
from invenio_accounts.proxies import current_datastore
from invenio_app.factory import create_api
from invenio_communities.proxies import current_communities
from invenio_db import db
from invenio_files_rest.models import Location
from invenio_oauth2server.models import Token
from invenio_rdm_records.fixtures import VocabulariesFixture
from invenio_search import current_search, ext
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import run_simple

DATA = Path(os.environ["INVENIO_INSTANCE_PATH"])
LANGUAGES = Path(__file__).parents[2] / "harvester/delivery/data/languages.toml"
VOCABULARIES = (
    *("resourcetypes", "languages", "contributorsroles", "creatorsroles"),
    *("relationtypes", "descriptiontypes", "licenses"),
)
# What a site sets to mint DOIs, and to have fields for journals, books and theses.
CONFIG = """
from invenio_rdm_records.contrib.imprint import IMPRINT_CUSTOM_FIELDS, IMPRINT_NAMESPACE
from invenio_rdm_records.contrib.journal import JOURNAL_CUSTOM_FIELDS, JOURNAL_NAMESPACE
from invenio_rdm_records.contrib.thesis import THESIS_CUSTOM_FIELDS, THESIS_NAMESPACE
RDM_NAMESPACES = JOURNAL_NAMESPACE | IMPRINT_NAMESPACE | THESIS_NAMESPACE
RDM_CUSTOM_FIELDS = JOURNAL_CUSTOM_FIELDS + IMPRINT_CUSTOM_FIELDS + THESIS_CUSTOM_FIELDS
DATACITE_ENABLED = True
DATACITE_USERNAME = DATACITE_PASSWORD = "unused"
DATACITE_PREFIX = "10.99999"
"""


def configure():
    (DATA / "invenio.cfg").write_text(CONFIG)
    # No DOI that is minted here may ever be registered.
    del DataCiteRequest.request
    # conda-forge's OpenSearch calls itself 3.5.0-SNAPSHOT, which InvenioRDM cannot parse.
    ext._SearchState.cluster_version = [2, 0, 0]


def load_vocabularies():
    """The stock ones that a deposit refers to, the long ones cut down to what it can name."""
    stock = Path(str(files("invenio_rdm_records.fixtures"))) / "data"
    index = yaml.safe_load((stock / "vocabularies.yaml").read_text())
    chosen = {
        name: index[name] | {"data-file": str(stock / index[name]["data-file"])}
        for name in VOCABULARIES
    }
    languages = yaml.load(Path(chosen["languages"]["data-file"]).read_text(), yaml.CSafeLoader)
    codes = tomllib.loads(LANGUAGES.read_text())
    (DATA / "languages.yaml").write_text(yaml.dump([x for x in languages if x["id"] in codes]))
    chosen["languages"]["data-file"] = "languages.yaml"
    head, *rows = Path(chosen["licenses"]["data-file"]).read_text().splitlines(keepends=True)
    (DATA / "licenses.csv").write_text(head + "".join(r for r in rows if r.startswith("cc-by")))
    chosen["licenses"]["data-file"] = "licenses.csv"
    (DATA / "vocabularies.yaml").write_text(yaml.dump(chosen))
    VocabulariesFixture(system_identity, DATA / "vocabularies.yaml", delay=False).load()


def create_depositor():
    """The user owns the community and may skip its review: the case that could go public."""
    user = current_datastore.create_user(
        email="depositor@library.example", active=True, confirmed_at=datetime.now(UTC)
    )
    db.session.commit()
    token = Token.create_personal("harvester", user.id)
    db.session.commit()
    identity = get_identity(user)
    identity.provides |= {any_user, authenticated_user}
    community = {
        "slug": "bibliography",
        "metadata": {"title": "Bibliography"},
        "access": {"visibility": "public", "review_policy": "open"},
    }
    current_communities.service.create(identity, community)
    return {"token": token.access_token, "community": community["slug"]}


def main():
    configure()
    app = create_api()
    with app.app_context():
        db.create_all()
        db.session.add(Location(name="default", uri=str(DATA / "files"), default=True))
        db.session.commit()
        list(current_search.create())
        list(current_search.put_templates())
        load_vocabularies()
        (DATA / "access.json").write_text(json.dumps(create_depositor()))
    site = DispatcherMiddleware(NotFound(), {"/api": app})
    run_simple("127.0.0.1", int(sys.argv[1]), site, threaded=True)


if __name__ == "__main__":
    main()
