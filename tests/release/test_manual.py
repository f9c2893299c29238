import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from harvester.core.config import load_config
from harvester.core.config.loading import setting_names
from tests.release.interface import commands, options
from tests.support import university
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TEXTS = [page.read_text() for page in PAGES]
MANUAL = "\n".join(TEXTS)
COMMANDS = dict(commands())


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_is_documented(name):
    assert re.search(rf"Examples?:\n.*{name}", COMMANDS[name].help, re.DOTALL)
    group, _, last = name.rpartition(" ")
    # A subcommand may stand in a table, on the page of its group.
    pages = [text for text in TEXTS if group in text and group != "harvester"]
    assert any(name in text for text in TEXTS) or any(f"`{last}" in text for text in pages)
    missing = [flag for flag in options(COMMANDS[name]) if not re.search(rf"{flag}\b", MANUAL)]
    assert missing == []


def test_each_setting_is_documented():
    reference = (ROOT / "docs/configuration.md").read_text()
    assert [name for name in setting_names() if "." not in name and name not in reference] == []
    keys = {name.rpartition(".")[2] for name in setting_names()}
    assert [key for key in keys if not re.search(rf"[`.\[]{key}[`\]]|^{key} =", MANUAL, re.M)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_example_configuration_is_valid(tmp_path):
    for block in blocks((ROOT / "docs/configuration.md").read_text(), "toml"):
        (tmp_path / "harvester.toml").write_text(block)
        assert load_config(tmp_path / "harvester.toml").crawl.sites


def test_the_readmes_examples_run(tmp_path, run_harvester):
    """All but `make`, which CI runs itself, and `serve`, which never ends."""
    readme = (ROOT / "README.md").read_text()
    lines = [line for block in blocks(readme, "sh") for line in block.splitlines()]
    examples = [shlex.split(line, comments=True) for line in lines]
    examples = [
        words for words in examples if words[0] in ("harvester", "scrapy") and "serve" not in words
    ]
    assert len(examples) >= 4
    (tmp_path / "scrapy.cfg").write_bytes((ROOT / "scrapy.cfg").read_bytes())
    university.write_archive(tmp_path / "archives")
    with Server(university.site()) as server:
        for program, *arguments in examples:
            arguments = [word.replace("example.edu", server.address) for word in arguments]
            arguments += ["-s", "DOWNLOAD_DELAY=0"] if program == "scrapy" else []
            if program == "harvester":
                result = run_harvester(*arguments)
            else:
                command = [Path(sys.executable).with_name(program), *arguments]
                result = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
            assert result.returncode == 0, (arguments, result.stderr)
            if arguments[0] == "init":
                config = tmp_path / "harvester.toml"
                config.write_text(config.read_text().replace("# delay = 1\n", "delay = 0\n"))
    assert "@article" in (tmp_path / "works.bib").read_text()
    assert list(tmp_path.glob("outbox/*/bagit.txt"))


def test_the_python_examples_run(tmp_path, run_harvester):
    run_harvester("replay", university.write_archive(tmp_path / "archives"))
    site = university.site()
    (tmp_path / "publications.html").write_bytes(site[university.PUBLICATION_PAGES[0].path])
    (tmp_path / "paper.pdf").write_bytes(next(site[p] for p in site if p.endswith(".pdf")))
    code = "\n".join(blocks((ROOT / "docs/python.md").read_text(), "python"))
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "Deichbau an der Unterelbe" in result.stdout


def test_the_help_cuts_nothing_off_and_doubles_no_dots(run_harvester):
    listing = run_harvester("--help").stdout.partition("Commands:")[2]
    assert "nightly" in listing and "..." not in listing
    assert run_harvester("search", "--help").stdout.splitlines()[0].count("...") == 1
