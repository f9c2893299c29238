from harvester.cli.filters import WorkId
from harvester.cli.options import ConfigOption, DatabaseOption, FormatOption, OutputFormat
from harvester.cli.output import print_json, print_text


def command(
    work_id: WorkId,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
    output_format: FormatOption = OutputFormat.TEXT,
) -> None:
    """Show all that is known about a work, with its references and the works that cite it.

    \b
    Example:
      harvester show 3fa9c1d2e07b
    """
    from harvester.catalogue.store.database import Catalogue
    from harvester.core.config import load_config
    from harvester.core.file_store import FileStore
    from harvester.reports.dossier import load_dossier
    from harvester.reports.dossier_text import dossier_lines

    config = load_config(config_file, db)
    with Catalogue.open(config.db) as catalogue:
        dossier = load_dossier(catalogue, work_id)
    store = FileStore(config.files_location)
    if output_format is OutputFormat.JSONL:
        print_json(dossier.to_record(store).to_csl())
    else:
        print_text("\n".join(dossier_lines(dossier, store)))
