"""The address guard and certificates, against loopback servers and the mock resolver only."""

import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from harvester.middlewares.address_guard import is_public
from tests.crawl.tools import (
    ARTICLES,
    by_host,
    entry_for,
    hosts_asked,
    links,
    list_page,
    page,
    redirect,
    titles_about,
)
from tests.support.server import Reply, Server
from tests.support.university.papers import render_pdf


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "100.64.0.1"),
        *("169.254.0.7", "224.0.0.1", "::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1"),
        *("::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::"),
        *("127.1", "2130706433", "0x7f.0.0.1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["141.0.0.1", "2a00::1", "64:ff9b::8d00:1"])
def test_addresses_that_are_public(address):
    assert is_public(address)


def test_no_link_or_redirect_leads_to_a_private_address_that_the_user_did_not_name(harvester):
    sites = {}
    with Server(by_host(sites)) as server, Server({"/*": render_pdf(ARTICLES[0])}) as inner:
        subdomain = f"http://intranet.uni.test:{server.port}"
        pdfs = (inner.url("/a.pdf"), f"http://uni.test:{inner.port}/b.pdf", "/c.pdf", "/d.pdf")
        entries = "".join(map(entry_for, ARTICLES, pdfs))
        sites["uni.test"] = {
            "/": list_page("silt", links(f"{subdomain}/link", "/away"), entries=entries),
            "/away": redirect(f"{subdomain}/redirected"),
            "/c.pdf": redirect(inner.url("/c.pdf")),
            "/d.pdf": redirect((harvester.folder / "harvester.toml").as_uri()),
        }
        result = harvester.crawl(f"uni.test:{server.port}", "--offsite-pdfs")
    assert (hosts_asked(server), inner.requests) == ({"uni.test"}, [])
    assert result.summary["problems"] == {"private-address": 5, "off-site": 1}
    assert "--private-networks" in result.summary["hosts_skipped"][subdomain]


def test_the_guard_holds_behind_a_proxy(harvester):
    def answer(request):
        return list_page("proxied", links("http://intranet.uni.test/"))

    with Server({"/": answer}) as proxy:
        env = {"http_proxy": f"http://anna:secret@{proxy.address}"}
        result = harvester.crawl("http://uni.test/", env=env)
    assert hosts_asked(proxy) == {"uni.test"}
    assert all(request.headers["Proxy-Authorization"] for request in proxy.requests)
    assert (result.summary["works"], result.summary["problems"]) == (3, {"private-address": 1})


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=uni.test")
    signed = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("uni.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path = tmp_path / "uni.pem"
    path.write_bytes(signed.public_bytes(pem) + private)
    return path


def test_certificates_are_checked(harvester, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with Server({"/": list_page("secure")}, tls=context) as server:
        named, misnamed = (f"https://{host}.test:{server.port}/" for host in ("uni", "other"))
        untrusted = harvester.crawl(named)
        assert (untrusted.status, server.requests) == (1, [])
        assert "certificate is not valid" in untrusted.stderr
        env = {"SSL_CERT_FILE": str(certificate)}
        trusted = harvester.crawl(named, misnamed, env=env, fresh=True)
    assert [failure["source"] for failure in trusted.summary["failures"]] == [misnamed]
    assert harvester.titles() == set(titles_about("secure"))


def test_no_address_or_header_decides_a_path_on_disk(harvester):
    disposition = {"Content-Disposition": 'attachment; filename="../../escaped.pdf"'}
    pages = {
        "/": page(entry_for(ARTICLES[0], "/..%2F..%2Fescaped.pdf"), "Publications"),
        "/../../escaped.pdf": Reply(render_pdf(ARTICLES[0]), headers=disposition),
    }
    with Server(pages) as server:
        harvester.crawl(server.url())
    (sha256,) = harvester.files_of(ARTICLES[0].title)
    assert [path.stem for path in harvester.folder.rglob("*.pdf")] == [sha256]
