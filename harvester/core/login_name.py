"""Who decides, where nobody has signed in."""

import getpass


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run as a user without a name.
        return "local"
