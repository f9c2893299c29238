import json
import signal
import subprocess
import sys
from datetime import timedelta

import httpx
import pytest

from harvester.catalogue.review import accounts
from harvester.catalogue.store.database import Catalogue
from harvester.core.config.web import WebConfig
from harvester.core.errors import HarvesterError, UsageError
from harvester.core.file_store import FileStore
from harvester.web.exposure import Exposure
from harvester.web.guard import MAX_BODY_BYTES
from harvester.web.pages.files import harvested_response
from harvester.web.throttle import MAX_ATTEMPTS
from tests.support.harvests import paper_of, see_document
from tests.web.library import MARSH, TIDES
from tests.web.serving import serving

PASSWORD = "Ebbe ünd Flut"


def sign_in(site, password=PASSWORD, address="/login"):
    return site.client.post(address, data={"name": "jutta", "password": password})


def test_serve_needs_no_configuration_and_ends_on_ctrl_c(tmp_path):
    Catalogue.open(tmp_path / "c.db", create=True).close()
    command = [
        sys.executable,
        "-m",
        "harvester",
        "serve",
        "--db=c.db",
        "--port=0",
        "--format=jsonl",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            assert httpx.get(url, timeout=60).status_code == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "")
    assert process.returncode == 0


@pytest.mark.parametrize(
    "web",
    [{"host": "0.0.0.0"}, {"host": ""}, {"url": "https://bib.example.edu"}, {"hosts": ["bib"]}],
)
def test_it_refuses_to_be_public_without_accounts(tmp_path, web):
    Catalogue.open(tmp_path / "c.db", create=True).close()
    with (
        pytest.raises(UsageError, match="accounts add"),
        serving(tmp_path / "c.db", tmp_path, **web),
    ):
        pass


def test_a_port_in_use_is_named(shelf):
    port = httpx.URL(shelf.url).port
    with (
        pytest.raises(HarvesterError, match=f"127.0.0.1:{port}: Address already in use$"),
        serving(shelf.config.db, shelf.config.folder, port=port),
    ):
        pass


def test_with_accounts_only_oai_pmh_is_open(library, stranger):
    accounts.add_account(library.catalogue, "jutta", PASSWORD)
    work = library.work(TIDES.title)
    file = f"/files/{work.items[0].sha256}"
    pages = ["/", "/works", f"/works/{work.id}", f"/works/{work.id}/edit", "/review", "/authors"]
    for address in (*pages, file, f"{file}/first-page"):
        reply = stranger.get(address, headers={"Accept": "text/html"})
        assert reply.headers["location"].startswith("/login?"), address
    for address in ("/openapi.json", "/api/works", "/api/export", f"/api/works/{work.id}", file):
        assert stranger.get(address).status_code == 401, address
    assert stranger.post("/api/parse", json={"text": "x"}).status_code == 401
    assert library.decide("approve", work).status_code == 401
    assert library.work(TIDES.title).status == "new"
    assert "<Identify>" in stranger.get("/oai?verb=Identify").text


def test_a_failing_database_is_named_in_the_log_only(library, caplog):
    with library.catalogue.writing() as connection:
        connection.exec_driver_sql("ALTER TABLE works RENAME TO lost")
    for address in ("/oai?verb=Identify", "/api/status", "/works"):
        reply = library.client.get(address)
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "60")
        assert "catalogue.db" not in reply.text
    assert "catalogue.db: no such table" in caplog.text


def test_a_public_server_stays_closed_when_its_last_account_goes(
    catalogue, catalogue_location, tmp_path
):
    accounts.add_account(catalogue, "jutta", PASSWORD)
    token = {"Authorization": f"Bearer {accounts.issue_token(catalogue, 'jutta')}"}
    with serving(catalogue_location, tmp_path, url="https://bib.example.edu") as site:
        assert site.client.get("/api/status", headers=token).is_success
        form = {"name": "jutta", "password": PASSWORD}
        cookie = site.client.post("/login", data=form, follow_redirects=False).headers["set-cookie"]
        assert {"HttpOnly", "Secure", "SameSite=lax"} < set(cookie.split("; "))
        accounts.remove_account(catalogue, "jutta")
        assert site.client.get("/api/status", headers=token).status_code == 401
        assert site.client.get("/api/status").status_code == 401


def test_sessions_end_by_signing_out_by_a_new_password_and_by_age(library, monkeypatch):
    def is_signed_in(secret):
        cookie = {"Cookie": f"harvester_session={secret}"}
        return library.client.get("/api/status", headers=cookie).is_success

    accounts.add_account(library.catalogue, "jutta", PASSWORD)
    assert sign_in(library, "wrong").status_code == 403
    assert sign_in(library, address="/login?next=/sources").url.path == "/sources"
    secret = library.client.cookies["harvester_session"]
    assert is_signed_in(secret)
    library.client.post("/logout")
    assert not is_signed_in(secret)

    secret = accounts.start_session(library.catalogue, "jutta", PASSWORD)
    accounts.set_password(library.catalogue, "jutta", "another password")
    assert not is_signed_in(secret)

    monkeypatch.setattr(accounts, "SESSION_LENGTH", timedelta(0))
    assert not is_signed_in(accounts.start_session(library.catalogue, "jutta", "another password"))


def test_guessing_passwords_is_cut_short(library):
    accounts.add_account(library.catalogue, "jutta", PASSWORD)
    assert {sign_in(library, "wrong").status_code for _ in range(MAX_ATTEMPTS)} == {403}
    assert sign_in(library).status_code == 429


def test_the_accounts_command_stores_no_secret(library, stranger, run_harvester, tmp_path):
    assert run_harvester("accounts", "add", "jutta", stdin="short\n").returncode == 2
    assert run_harvester("accounts", "add", "jutta", stdin=f"{PASSWORD}\r\n").returncode == 0
    token = run_harvester("accounts", "token", "jutta").stdout.strip()
    assert json.loads(run_harvester("accounts", "list", "--format=jsonl").stdout)["tokens"] == 1
    assert sign_in(library).url.path == "/"
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("catalogue.db*"))
    for secret in (PASSWORD, token, library.client.cookies["harvester_session"]):
        assert secret.encode() not in stored

    stranger.headers["Authorization"] = f"Bearer {token}"
    assert stranger.get("/api/works").is_success
    assert stranger.get("/review").status_code == 303
    run_harvester("accounts", "revoke", "jutta")
    assert stranger.get("/api/works").status_code == 401


def test_forms_from_elsewhere_are_refused(library, stranger):
    work = library.work(TIDES.title)
    for headers in (
        {},
        {"Origin": "null"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": library.url, "Sec-Fetch-Site": "same-site"},
    ):
        for address in ("/decisions/approve", f"/works/{work.id}/edit", "/login", "/logout"):
            form = {"works": f"{work.id}:{work.revision}"}
            assert stranger.post(address, data=form, headers=headers).status_code == 403
    assert library.work(TIDES.title).status == "new"


def test_a_form_never_leads_to_another_site(library):
    for target in ("https://elsewhere.example/", "//elsewhere.example", "/\\x", "/\t/x"):
        work = library.work(TIDES.title)
        form = {"works": f"{work.id}:{work.revision}", "next": target}
        reply = library.client.post("/decisions/reopen", data=form, follow_redirects=False)
        assert reply.headers["location"].startswith("/?decision=")


def test_the_host_header_is_checked(shelf):
    def status(host):
        return shelf.client.get("/oai?verb=Identify", headers={"Host": host}).status_code

    assert {status(host) for host in ("localhost:9", "LOCALHOST", "[::1]:80")} == {200}
    others = (
        "rebound.example",
        "127.0.0.1.example",
        "x@localhost",
        "localhost/x",
        "localhost:x",
        "",
    )
    assert {status(host) for host in others} == {400}


def test_a_public_server_answers_to_its_names_and_addresses():
    exposure = Exposure(WebConfig(url="https://Bib.example.edu/", hosts=("katalog",)))
    assert all(map(exposure.answers_to, ("bib.example.edu", "katalog:8000", "192.0.2.7:8000")))
    assert not exposure.answers_to("other.example.edu")
    assert not Exposure(WebConfig()).answers_to("192.0.2.7")


def test_requests_are_capped(shelf):
    large = b"x" * (MAX_BODY_BYTES + 1)
    assert shelf.client.post("/oai", content=large).status_code == 413
    assert shelf.client.post("/oai", content=iter([large])).status_code == 413
    assert shelf.client.post("/api/parse", json={"text": "x" * 10_001}).status_code == 422
    assert shelf.client.get("/works?q=" + "x" * 33_000).status_code == 414


def test_every_reply_forbids_foreign_and_inline_content(shelf):
    for address in ("/", "/nowhere", "/oai", "/api/status", "/static/page.js"):
        headers = shelf.client.get(address).headers
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_harvested_html_is_only_ever_a_download():
    headers = harvested_response(b"<script>alert(1)</script>", "text/html", "a.html").headers
    assert headers["content-disposition"].startswith("attachment")
    assert headers["content-security-policy"].startswith("sandbox;")


def test_a_broken_or_missing_pdf_has_no_picture(library):
    store = FileStore(library.config.files_location)
    broken = see_document(library.catalogue, "/a.pdf", paper_of(MARSH), b"%PDF-1.4 torn", store)
    missing = see_document(library.catalogue, "/b.pdf", paper_of(MARSH), b"%PDF-1.4 lost")
    for sha256 in (broken, missing):
        assert library.client.get(f"/files/{sha256}/first-page").status_code == 404
