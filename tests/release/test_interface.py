from tests.release.interface import pinned_interface, present_interface


def test_every_promise_is_kept_and_every_new_one_is_pinned():
    pinned, present = pinned_interface(), present_interface()
    assert pinned - present == set(), "programs written against a release rely on these"
    assert present - pinned == set(), "run python -m tests.release.interface"
