from harvester.cli.filters import WorkId
from harvester.cli.matches import LimitOption, print_matches
from harvester.cli.options import Common


def command(common: Common, work_id: WorkId, limit: LimitOption = 10) -> None:
    """List the works whose keywords, title and abstract are most like a work's.

    \b
    Example:
      harvester similar 3fa9c1d2e07b --limit 5
    """
    from harvester.library import Library

    with Library(common.db, config=common.config_file) as library:
        matches = library.similar(work_id, limit=limit)
    print_matches(matches, common, scored=True)
    if not matches:
        common.remark("No other work shares a term with this one.")
