from harvester.cli.filters import WorkId
from harvester.cli.matches import LimitOption, print_matches
from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_text


def command(
    work_id: WorkId,
    limit: LimitOption = 10,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """List the works whose keywords, title and abstract are most like a work's.

    \b
    Example:
      harvester similar 3fa9c1d2e07b --limit 5
    """
    from harvester.library import Library

    with Library(db, config=config_file) as library:
        matches = library.similar(work_id, limit=limit)
    print_matches(matches, output_format, scored=True)
    if not matches and output_format is OutputFormat.TEXT:
        print_text("No other work shares a term with this one.")
