import pytest

from citation_styles.record import Name, Record


def _names(text):
    return [Name(*name.split(", ")) for name in text.split("; ") if name]


@pytest.fixture(scope="session")
def paper():
    """Makes one invented paper, with any fields changed. Authors are "Family, Given; ..."."""

    def make(authors="Müller, Jörg; Okonedo, Ada", **changes):
        fields = {
            "title": "Sediment transport in tidal creeks of the northern marshes",
            "year": 2011,
        }
        return Record(authors=_names(authors), **fields | changes)

    return make
