"""Follows docs/walk-through.md on the invented university, and takes the manual's pictures.

Run `python -m docs.pictures.remake` in the checkout; it needs Chromium on PATH.
"""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support import university
from tests.support.deposit_server import SECRET, SECRET_VARIABLE
from tests.support.invenio_server import InvenioServer
from tests.support.oai_server import Repository
from tests.support.server import Server

HARVESTER = Path(sys.executable).with_name("harvester")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


def run(folder, *arguments):
    print("$ harvester", *arguments, flush=True)
    subprocess.run([HARVESTER, *arguments], cwd=folder, check=True)


def walk(folder):
    config, holdings = Path(folder, "harvester.toml"), Repository()
    for work in university.WORKS[::8]:
        holdings.put_work(work)
    with Server(university.site()) as site, Server({"/oai": holdings}) as oai:
        run(folder, "init", site.address, "--contact", "library@example.edu")
        edit(config, "# delay = 1", "delay = 0")
        edit(config, 'send = "confident"', 'send = "approved"')
        edit(config, "# [[nightly.holdings]]", f'[[nightly.holdings]]\nurl = "{oai.url("/oai")}"')
        run(folder, "nightly")
        review(folder)
        run(folder, "nightly", "--no-harvest")
        with InvenioServer() as archive:
            edit(config, "# max_per_night = 1000", "max_per_night = 1")
            edit(config, "# retired_targets", "retired_targets")
            edit(config, '[[delivery.targets]]\ntype = "bagit"', archive.toml)
            os.environ[SECRET_VARIABLE] = SECRET
            run(folder, "nightly", "--no-harvest")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def review(folder):
    serve = [HARVESTER, "serve", "--port", "0", "--format", "jsonl"]
    with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            with sync_playwright() as playwright:
                chromium = shutil.which("chromium")
                browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
                click_through(browser.new_page(base_url=url, locale="en-GB"))
        finally:
            server.terminate()


def click_through(page):
    page.goto("/review?type=article-journal")
    take_picture(page, "queue", 770)
    page.get_by_role("link", name="Lists", exact=True).click()
    take_picture(page, "lists", 610)
    page.get_by_role("link", name="Institute of Hydrology").click()
    take_picture(page, "list", 640)
    page.get_by_role("button", name="Approve all").click()
    page.get_by_text("List approved").first.wait_for()
    page.goto("/review/duplicates")
    take_picture(page, "duplicates", 613)
    page.get_by_role("button", name="Keep apart").click()
    page.get_by_text("All done").wait_for()


def take_picture(page, name, height):
    page.set_viewport_size({"width": 1200, "height": height})
    page.wait_for_load_state("networkidle")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    picture.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        walk(scratch)
