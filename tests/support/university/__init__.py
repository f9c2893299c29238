"""An invented university: its website, and the works that a harvest should find there.

`python -m tests.support.university FOLDER` writes the site as a WARC.
"""

from tests.support.university.archive import ORIGIN, write_archive
from tests.support.university.lists import PUBLICATION_PAGES, UNSTRUCTURED_ENTRY
from tests.support.university.pages import site
from tests.support.university.works import BY_KEY, DOMAIN, DOUBTFUL_PAIR, VERSIONS, WORKS

__all__ = [
    "BY_KEY",
    "DOMAIN",
    "DOUBTFUL_PAIR",
    "ORIGIN",
    "PUBLICATION_PAGES",
    "UNSTRUCTURED_ENTRY",
    "VERSIONS",
    "WORKS",
    "site",
    "write_archive",
]
