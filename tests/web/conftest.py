import shutil

import httpx
import pytest

from harvester.catalogue.review import passwords
from harvester.catalogue.store.database import Catalogue
from harvester.web.app import create_app
from tests.web.library import furnish
from tests.web.serving import serving

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Each window would also render the address bar's pop-ups, which takes as long as a test.
_UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,RenderDocument,"
    # This option replaces Playwright's own, so what it turns off and matters here is repeated.
    "PaintHolding,HttpsUpgrades,DestroyProfileOnBrowserClose,MediaRouter,OptimizationHints,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled"
)


@pytest.fixture(autouse=True)
def _cheap_passwords(monkeypatch):
    """The tests of `harvester accounts` use the real cost."""
    monkeypatch.setattr(passwords, "_COST", 2**10)


@pytest.fixture(scope="session", autouse=True)
def _shared_routes():
    """FastAPI works them out for each application anew, which takes longer than most tests."""
    routes = []

    def create_app_with_known_routes(services):
        app = create_app(services)
        routes[:] = app.router.routes[:] = routes or app.router.routes
        return app

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("harvester.web.server.create_app", create_app_with_known_routes)
        yield


@pytest.fixture(scope="session")
def _furnished_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    with Catalogue.open(folder / "catalogue.db", create=True) as catalogue:
        furnish(catalogue, folder)
    return folder


@pytest.fixture
def library(_furnished_folder, tmp_path):
    """A served SQLite catalogue with something of everything, which the test may change."""
    shutil.copytree(_furnished_folder, tmp_path, dirs_exist_ok=True)
    with serving(tmp_path / "catalogue.db", tmp_path) as site:
        yield site


@pytest.fixture(scope="module")
def shelf(_furnished_folder):
    """The same, shared by the tests that only read."""
    with serving(_furnished_folder / "catalogue.db", _furnished_folder) as site:
        yield site


@pytest.fixture
def any_library(catalogue, catalogue_location, tmp_path):
    """The same, on each kind of database."""
    furnish(catalogue, tmp_path)
    with serving(catalogue_location, tmp_path) as site:
        yield site


@pytest.fixture
def stranger(library):
    """A client that is no browser, and has no cookies."""
    with httpx.Client(base_url=library.url, verify=False, timeout=60) as client:
        yield client


# Playwright runs an event loop in this thread, so it must not outlast the module.
@pytest.fixture(scope="module")
def browser(need_program):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            # The same engine without the rest of the browser, which costs as much as the tests.
            executable_path=shutil.which("chromium-headless-shell") or need_program("chromium"),
            args=[*_QUIET, "--disable-gpu", f"--disable-features={_UNUSED}"],
        )


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, or opens a dialog."""
    with browser.new_context(locale="en-GB") as context:
        page, troubles = context.new_page(), []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: (troubles.append(dialog.type), dialog.accept()))
        yield page
    assert not troubles
