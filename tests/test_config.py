import pytest

from harvester.core.config import load_config
from harvester.core.errors import UsageError


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, encoding="utf-8"):
        (tmp_path / "etc").mkdir(exist_ok=True)
        path = tmp_path / "etc/harvester.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_paths_start_at_the_file_however_it_was_saved(write, tmp_path, encoding):
    config = load_config(write('# Bücher\r\ndb = "Daten ü/c.db"\r\n', encoding))
    assert config.db == str(tmp_path / "etc/Daten ü/c.db")
    assert config.warcs_folder == tmp_path / "etc/Daten ü/warcs"


def test_the_option_outranks_the_environment_which_outranks_the_file(write, tmp_path, monkeypatch):
    path = write('db = "file.db"')
    monkeypatch.setenv("HARVESTER_DB", "environment.db")
    assert load_config(path).db == str(tmp_path / "environment.db")
    assert load_config(path, "option.db").db == str(tmp_path / "option.db")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[crawl]\ndealy = 2", "crawl.dealy: unknown key; did you mean crawl.delay?"),
        ("delay = 2", "delay: unknown key; did you mean crawl.delay?"),
        ("[crawler]\ndelay = 2", "crawler: unknown key; did you mean crawl?"),
        ("[crawl]\ndelay = -1", "crawl.delay: Input should be greater than or equal to 0"),
        ("[crawl]\nsites = 'example.edu'", "crawl.sites: expected a list in square brackets"),
        ("[[delivery.targets]]\ntype = 'opus4'", "delivery.targets.1.type: choose one of 'bagit'"),
        ("[[delivery.targets]]\nname = 'a'", "delivery.targets.1: this table needs a type"),
        ("db = catalogue.db", "not valid TOML: Invalid value (at line 1"),
    ],
)
def test_a_mistake_is_named_with_its_likely_mend(write, text, message):
    with pytest.raises(UsageError) as error:
        load_config(write(text))
    assert f"harvester.toml: {message}" in str(error.value)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('db =\u00a0"a.db"', "no-break space"),
        ("db = „a.db“", "plain quotation marks"),
        ('db = "C:\\Daten\\a.db"', "backslash"),
        ("crawl.delay = 0,5", "with a point"),
        ("nightly.enrich = True", "small letters"),
        ("db = postgresql://a:hunter2@host/b", "put text in quotation marks"),
    ],
)
def test_a_slip_in_the_syntax_is_named_without_the_line(write, line, cause):
    with pytest.raises(UsageError, match=f"line 2.*{cause}") as error:
        load_config(write(f"# first\r\n{line}\r\n"))
    assert "hunter2" not in str(error.value)
