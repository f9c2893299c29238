"""Errors whose message is meant for the user, as one line and without a traceback."""


class HarvesterError(Exception):
    """The work could not be done. The message names the thing and the cause."""

    exit_status = 1


class UsageError(HarvesterError):
    """The command line or the configuration is wrong, and no work was started."""

    exit_status = 2


class MissingExtraError(UsageError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the '{extra}' extra: "
            f"run pip install '.[{extra}]' in harvester's source folder"
        )
