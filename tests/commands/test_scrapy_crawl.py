"""What `scrapy crawl` and the harvesting commands say."""

import os

import pytest

from harvester.cli.harvest import report
from harvester.core.summary import Summary
from tests.support.forked import Forked


class OwnHandler:
    def update_settings(self, settings):
        settings["DOWNLOAD_HANDLERS"]["http"] = "my.Own"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("uni -s DOWNLOAD_DELAY=abc", "-s DOWNLOAD_DELAY: expected a number such as 0.5"),
        ("uni -s DEPTH_LIMIT=2.5", "-s DEPTH_LIMIT: expected a whole number"),
        ("uni -s ROBOTSTXT_OBEY=nein", "-s ROBOTSTXT_OBEY: expected true or false"),
        ("uni -a domain=127.0.0.1:1 -s DEPTH_PRIORITY=1", "-s DEPTH_PRIORITY cannot be honoured: "),
        ("uni -a domain=127.0.0.1:1 -s SCHEDULER=my.Own", "-s SCHEDULER cannot be honoured: "),
        (
            'uni -a domain=127.0.0.1:1 -s DOWNLOAD_HANDLERS={"http":"my.Own"}',
            "-s DOWNLOAD_HANDLERS cannot",
        ),
        (
            f'uni -a domain=127.0.0.1:1 -s ADDONS={{"{__name__}.OwnHandler":1}}',
            "DOWNLOAD_HANDLERS cannot be honoured",
        ),
        (
            'uni -a domain=127.0.0.1:1 -s DOWNLOADER_MIDDLEWARES={"scrapy.downloadermiddlewares.'
            'robotstxt.RobotsTxtMiddleware":null}',
            "DOWNLOADER_MIDDLEWARES cannot be honoured: harvester replaces scrapy.",
        ),
        ("uni -a domain=127.0.0.1:1 -s RETRY_EXCEPTIONS=OSError", "-s RETRY_EXCEPTIONS cannot"),
        (
            "oai -a url=http://127.0.0.1:1/ -s DOWNLOAD_DELAY=5",
            "-s DOWNLOAD_DELAY cannot be honoured",
        ),
        ("uni -a max_page=5", "-a max_page: unknown argument; did you mean max_pages?"),
        ("warc -a restart=maybe", "-a restart: expected true or false"),
    ],
)
def test_a_mistake_is_refused_in_one_line(tmp_path, arguments, complaint):
    arguments = ["crawl", "--loglevel", "ERROR", *arguments.split()]
    env = os.environ | {"SCRAPY_SETTINGS_MODULE": "harvester.settings"}
    with Forked("scrapy", arguments, tmp_path, env) as process:
        (line,) = process.communicate(timeout=240)[1].splitlines()
    assert process.poll() == 2 and line.startswith(f"harvester: {complaint}")
    assert list(tmp_path.iterdir()) == []


def test_a_missing_extra_says_how_to_install_it(run_harvester, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['fsspec'] = None")
    result = run_harvester("replay", "s3://crawls/a.warc", env={"PYTHONPATH": str(tmp_path)})
    assert result.returncode == 2
    assert result.stderr.lower().startswith("harvester: reading s3://crawls/a.warc needs the 's3'")
    assert "run pip install 's3fs>=" in result.stderr


def test_a_word_file_is_not_called_a_pdf(capsys):
    report(Summary(pages=1, pdfs=2, other_documents=1))
    assert "Read 1 page and 3 documents" in capsys.readouterr().out
