import pytest

from harvester.core.config import load_config
from harvester.core.errors import UsageError
from harvester.delivery import check_delivery
from tests.support.deposit_server import SECRET

TARGET = "[[delivery.targets]]\n"
OPUS = f'{TARGET}type = "opus"\nuser = "a"\n'
SERVER = f'{OPUS}url = "https://opus.example"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[delivery]\nstaff_list = "none.csv"', "delivery.staff_list: .*none.csv: No such file"),
        ("[delivery]\nmax_per_nigth = 3", "did you mean delivery.max_per_night"),
        (f'{TARGET}type = "mycore"', "'bagit', 'dspace-saf', 'dspace', 'opus', 'invenio'"),
        (
            '[delivery.types]\nbuch = { dini = "Book" }',
            "delivery.types.buch: expected one of .*book",
        ),
        ('[delivery.types]\nbook = { dino = "Book" }', "book.dino: expected one of coar, dini"),
        (f'{TARGET}type = "bagit"\n' * 2, "two targets are called bagit"),
        (f'{TARGET}type = "bagit"\nfolder = "harvester.toml/x"', "targets.1.folder: .* no folder"),
        (SERVER, "targets.1.password_env: name either"),
        (f'{SERVER}password_env = "hunter2"', "targets.1.password_env: no environment variable"),
        (f'{SERVER}password_file = "none"', "targets.1.password_file: .*none: No such file"),
        (f'{SERVER}password_file = "harvester.toml"', "the password alone, on one line"),
        (f'{SERVER}password = "hunter2"', "did you mean delivery.targets.password_"),
        (f'{OPUS}url = "https://a:hunter2@opus.example"', "url: .*without a user name"),
        (f'{OPUS}url = "http://opus.example"', "url: .*unencrypted"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(tmp_path, text, complaint):
    (tmp_path / "harvester.toml").write_text(text)
    with pytest.raises(UsageError, match=complaint) as caught:
        check_delivery(load_config(tmp_path / "harvester.toml"))
    assert "hunter2" not in str(caught.value)


def test_a_secret_from_a_file_as_notepad_saves_it(library, opus):
    (library.folder / "secret.txt").write_bytes(f"\ufeff{SECRET}\r\n".encode())
    library.use(opus, password_env="", password_file=library.folder / "secret.txt")
    library.add()
    assert library.deliver().delivered == 1


def test_a_renamed_target_gets_nothing_until_it_is_declared_another(library, run_harvester):
    library.add()
    library.deliver()
    library.settings["targets"] = [{"type": "bagit", "name": "new", "folder": library.folder / "n"}]
    with pytest.raises(UsageError, match='name = "bagit"'):
        library.deliver()
    (library.folder / "harvester.toml").write_text(f'{TARGET}type = "bagit"\nname = "new"')
    refused = run_harvester("nightly", "--no-harvest")
    assert refused.returncode == 2 and "retired_targets" in refused.stderr

    library.settings["retired_targets"] = ["bagit"]
    assert library.deliver().delivered == 1


def test_a_target_may_be_added_and_later_another_removed(library, opus):
    library.add()
    library.deliver()
    library.settings["targets"].append({"type": "bagit"})
    assert library.deliver().delivered == 1
    del library.settings["targets"][0]
    assert library.deliver().delivered == 0
