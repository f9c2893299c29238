import gzip
import itertools
import ssl
import subprocess
import time
from dataclasses import replace

import pytest

from harvester.core.errors import UsageError
from harvester.core.http_client import Limits, ServiceError, check_url, open_session, user_agent
from tests.support.server import Reply, Server

QUICK = Limits(backoff=0, max_bytes=100_000)


def in_turn(*replies):
    pending = iter(replies)
    return lambda _: next(pending)


def get(page, limits=QUICK):
    with Server({"/": page}) as server, open_session(limits=limits) as session:
        return session.get(server.url()), server.requests


def test_requests_name_the_program_and_its_operator():
    with Server({"/": "hello"}) as server:
        assert open_session("library@uni.example").get(server.url()).text == "hello"
    agent = server.requests[0].headers["User-Agent"]
    assert agent.startswith("harvester/")
    assert agent.endswith("(mailto:library@uni.example)")


def test_a_contact_stays_inside_its_header():
    assert user_agent("https://uni.example/ü\r\nX: 1").endswith(r"(+https://uni.example/\xfc X: 1)")


def test_retry_after_is_waited_out():
    response, log = get(in_turn(Reply(status=503, headers={"Retry-After": "1"}), "done"))
    assert response.text == "done"
    assert log[1].time - log[0].time >= 1


@pytest.mark.parametrize("wait", ["86400", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_wait_past_the_bound_is_refused(wait):
    with pytest.raises(ServiceError, match="longer than 300 s"):
        get(Reply(status=503, headers={"Retry-After": wait}))


def test_attempts_are_bounded_and_the_last_status_is_returned():
    response, log = get(Reply(status=502, headers={"Retry-After": "soon"}))
    assert (response.status_code, len(log)) == (502, QUICK.attempts)


def test_a_server_cannot_put_a_request_off_for_ever():
    response, log = get(Reply(status=503, headers={"Retry-After": "0"}))
    assert (response.status_code, len(log)) == (503, QUICK.deferrals + QUICK.attempts)


def test_a_post_is_never_repeated():
    with Server({"/": Reply(status=503)}) as server:
        assert open_session(limits=QUICK).post(server.url(), data=b"deposit").status_code == 503
    assert len(server.requests) == 1


def test_a_reply_that_breaks_off_is_fetched_again_and_never_returned():
    broken = Reply("half", headers={"Content-Length": "99"})
    assert get(in_turn(broken, "whole"))[0].text == "whole"
    with pytest.raises(ServiceError, match="broke off"):
        get(broken)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(itertools.repeat(b"x" * 4096)),
        Reply(itertools.repeat(b"x" * 4096), status=302, headers={"Location": "/next"}),
        Reply(gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "endless redirect body", "compressed"],
)
def test_oversized_replies_are_refused(reply):
    with pytest.raises(ServiceError, match="exceeds 100,000 bytes"):
        get(reply)


def test_compressed_replies_are_decoded():
    reply = Reply(gzip.compress(b"[1]" + b" " * 90_000), headers={"Content-Encoding": "gzip"})
    assert get(reply)[0].json() == [1]


def test_a_trickle_meets_the_deadline():
    def trickle():
        while True:
            time.sleep(0.02)
            yield b"x"

    with pytest.raises(ServiceError, match="takes over"):
        get(Reply(trickle()), replace(QUICK, deadline=0.1))


def test_silence_meets_the_timeout():
    with pytest.raises(ServiceError, match="no answer in time"):
        get(lambda _: time.sleep(0.5), replace(QUICK, timeout=0.05, attempts=1))


def test_redirects_are_bounded():
    with pytest.raises(ServiceError, match="too many redirects"):
        get(Reply(status=302, headers={"Location": "/"}))


def test_errors_name_the_address_without_its_secrets():
    with Server() as server:
        pass
    with pytest.raises(ServiceError) as raised:
        open_session(limits=QUICK).get(f"http://me:secret@{server.address}/api?key=secret")
    assert str(raised.value) == f"http://{server.address}/api: Connection refused"


def test_certificates_are_checked(tmp_path, need_program):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [need_program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Server({"/": "private"}, tls=tls) as server, open_session(limits=QUICK) as session:
        with pytest.raises(ServiceError, match="certificate is not trusted"):
            session.get(server.url())
        assert session.get(server.url(), verify=str(certificate)).text == "private"


@pytest.mark.parametrize("url", ["", "uni.example/oai", "ftp://uni.example", "http://", "http://["])
def test_only_web_addresses_pass(url):
    with pytest.raises(UsageError, match="not an http"):
        check_url(url)
