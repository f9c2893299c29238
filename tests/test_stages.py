from extractor.pages import Hit, Link
from harvester.core import stages
from harvester.core.config.model import Config
from tests.support.small_list import ENTRIES


def test_a_postscript_file_is_the_full_text_of_an_entry_without_a_pdf():
    url = "https://uni.example.edu/marsh.ps.gz"
    hit = Hit(text=str(ENTRIES[1]), links=[Link(url, "PostScript")], headings=["Publications"])
    (record,) = stages.read_hits([hit], stages.StageOptions.from_config(Config()))
    assert (record.title, record.pdf) == (ENTRIES[1].title, url)
