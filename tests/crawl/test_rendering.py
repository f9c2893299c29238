import json
import re
import tomllib

import pytest

from tests.crawl.tools import ROOT, Harvester, entry, links, list_page, page, redirect, titles_about
from tests.support.server import Reply, Server

SCRIPT = """fetch("/data").then(reply => reply.json())
    .then(items => document.getElementById("list").innerHTML = items.join(""))"""


def scripted_site(extra=""):
    return {
        "/": list_page("static", links("/built") + '<script src="/unneeded.js"></script>'),
        "/built": page(
            f'<ul id="list"></ul>{extra}<script src="/app.js"></script>', "Publications"
        ),
        "/app.js": SCRIPT,
        "/data": redirect("/data.json"),
        "/data.json": json.dumps([entry(title) for title in titles_about("script")]),
    }


def test_a_list_that_a_script_builds_is_reported(harvester):
    with Server(scripted_site()) as server:
        result = harvester.crawl(server.url(), "--no-render")
    assert result.summary["needs_rendering"] == [server.url("/built")]
    assert "/app.js" not in server.paths()


def test_only_that_page_is_rendered_and_it_cannot_leave_the_crawl(harvester, need_program):
    pytest.importorskip("scrapy_playwright")
    need_program("chromium")
    with Server({"/*": Reply("")}) as inner, Server() as server:
        subdomain = f"http://intranet.uni.test:{server.port}"
        attempts = f"""<img src="{inner.url("/image")}">
            <iframe src="{inner.url("/frame")}"></iframe>
            <link rel="prefetch" href="{inner.url("/prefetch")}"><script src="/detour.js"></script>
            <script src="{subdomain}/private.js"></script><script src="/closed.js"></script>
            <script>fetch("{inner.url("/fetch")}"); new WebSocket("ws://{inner.address}/socket");
            window.open("{inner.url("/window")}"); fetch("/post", {{method: "POST"}})</script>"""
        server.pages |= scripted_site(attempts) | {
            "/sitemap.xml": Reply(f"http://uni.test:{server.port}/outsourced", content_type=""),
            "/outsourced": page(
                f'<ul id="a"></ul><script src="{inner.url()}"></script>', "Publications"
            ),
            "/detour.js": redirect(inner.url("/redirected")),
            "/robots.txt": "User-agent: *\nDisallow: /closed.js",
        }
        result = harvester.crawl(f"uni.test:{server.port}", "--render")
    assert (result.status, result.stderr) == (0, "")
    assert result.summary["needs_rendering"] == [f"http://uni.test:{server.port}/outsourced"]
    assert harvester.titles() == {*titles_about("static"), *titles_about("script")}
    assert inner.requests == []
    assert {"/unneeded.js", "/private.js", "/closed.js", "/post"}.isdisjoint(server.paths())

    replaying = Harvester(harvester.folder / "replay")
    replaying.run("replay", harvester.folder / "warcs")
    assert replaying.titles() == harvester.titles()


def test_rendering_that_is_demanded_needs_a_browser(harvester):
    result = harvester.crawl("uni.test", "--render", env={"PATH": str(harvester.folder)})
    assert (result.status, result.stderr.count("\n")) == (2, 1)
    assert "Rendering needs" in result.stderr


def test_the_render_extra_needs_a_scrapy_playwright_that_knows_our_scrapy():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (requirement,) = project["optional-dependencies"]["render"]
    pinned = re.search(
        r"(?im)^scrapy[-_]playwright==(\S+)", (ROOT / "requirements.lock").read_text()
    )
    assert requirement == f"scrapy-playwright>={pinned[1]}"
