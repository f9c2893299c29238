"""Errors whose message is meant for the user, as one line and without a traceback."""


class HarvesterError(Exception):
    """The work could not be done. The message names the thing and the cause."""

    exit_status = 1


class UsageError(HarvesterError):
    """The command line or the configuration is wrong, and no work was started."""

    exit_status = 2


class MissingExtraError(UsageError):
    def __init__(self, purpose: str, extra: str) -> None:
        from importlib.metadata import requires

        # Its packages are named, since an installation from a URL leaves no source folder.
        declared = (line.partition(";") for line in requires("harvester") or ())
        packages = " ".join(f"'{name.strip()}'" for name, _, marker in declared if extra in marker)
        super().__init__(f"{purpose} needs the '{extra}' extra: run pip install {packages}")


def explain(error: Exception) -> str:
    """One line, without the number and the quotes that Python puts into an OSError's."""
    if not (isinstance(error, OSError) and error.strerror):
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
