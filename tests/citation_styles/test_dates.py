import pytest

from citation_styles.text.dates import parse_date


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2014b", (2014, None, None)),
        ("March 5, 2014", (2014, 3, 5)),
        ("5. März 2014", (2014, 3, 5)),
        ("05.03.2014", (2014, 3, 5)),
        ("2014-03-05", (2014, 3, 5)),
        ("5-8 Sept. 2014", (2014, 9, None)),
        ("2010-11", (2010, None, None)),
        ("2014-31-05", (2014, None, None)),
        ("31 June 2014", (2014, 6, None)),
        ("n.d.", (None, None, None)),
    ],
)
def test_only_what_is_certain_is_kept(text, expected):
    assert parse_date(text) == expected
