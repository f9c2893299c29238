from harvester.cli.filters import WorkId
from harvester.cli.options import Common


def command(common: Common, work_id: WorkId) -> None:
    """Show all that is known about a work, with its references and the works that cite it.

    \b
    Example:
      harvester show 3fa9c1d2e07b
    """
    from harvester.core.file_store import FileStore
    from harvester.reports.dossier import load_dossier
    from harvester.reports.dossier_text import dossier_lines

    with common.open_catalogue() as catalogue:
        dossier = load_dossier(catalogue, work_id)
    store = FileStore(common.config.files_location)
    common.print("\n".join(dossier_lines(dossier, store)), dossier.to_record(store).to_csl())
