"""Accounts as a library runs them: behind a proxy that ends TLS, here on loopback."""

import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from playwright.sync_api import expect

from harvester.catalogue.review.accounts import add_account
from harvester.catalogue.review.decisions import decisions_about
from harvester.catalogue.store.database import Catalogue
from tests.support.harvests import record, see_list
from tests.web.keyboard import press_and_load
from tests.web.serving import serving


class Forwarding(BaseHTTPRequestHandler):
    """As nginx does by default, it puts the upstream's address into Host."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
        headers["X-Forwarded-For"] = self.client_address[0]
        url = self.server.upstream + self.path
        reply = httpx.request(self.command, url, content=body, headers=headers, verify=False)
        self.send_response_only(reply.status_code)
        for name, value in reply.headers.multi_items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.content)

    do_POST = do_GET  # noqa: N815


@contextmanager
def tls_proxy(folder, openssl):
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    command = [openssl, *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarding) as proxy:
        proxy.socket = context.wrap_socket(
            proxy.socket, server_side=True, do_handshake_on_connect=False
        )
        proxy.handle_error = lambda *_: None  # Chromium drops connections that it does not need.
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def test_signing_in_deciding_and_signing_out_through_tls(browser, tmp_path, need_program):
    with Catalogue.open(tmp_path / "catalogue.db", create=True) as catalogue:
        see_list(catalogue, "/liste", [record("Priele")])
        add_account(catalogue, "jutta", "ebbe und flut")
    with tls_proxy(tmp_path, need_program("openssl")) as proxy:
        url = f"https://127.0.0.1:{proxy.server_port}"
        with (
            serving(tmp_path / "catalogue.db", tmp_path, url=url) as site,
            browser.new_context(ignore_https_errors=True, locale="en-GB") as context,
        ):
            proxy.upstream, page = site.url, context.new_page()
            page.goto(f"{url}/review")
            page.get_by_label("Name").fill("jutta")
            page.get_by_label("Password").fill("ebbe und flut")
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url(f"{url}/review")
            (cookie,) = context.cookies()
            assert cookie["secure"] and cookie["httpOnly"]

            press_and_load(page, "j a")
            expect(page.get_by_role("status")).to_contain_text("Approved")
            (decision,) = decisions_about(site.catalogue, site.work("Priele").id)
            assert decision.made_by == "jutta"

            page.get_by_role("button", name="Sign out").click()
            page.wait_for_url(f"{url}/login")
            stolen = {"Cookie": f"{cookie['name']}={cookie['value']}"}
            assert httpx.get(f"{url}/api/status", headers=stolen, verify=False).status_code == 401
