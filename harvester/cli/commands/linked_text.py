from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from harvester.cli.options import Common
from harvester.cli.output import output_stream
from harvester.core.errors import UsageError

if TYPE_CHECKING:
    from harvester.core.config.model import Config
    from harvester.reports.linking.marking import LinkedText


def command(
    common: Common,
    source: Annotated[
        str,
        typer.Argument(metavar="ID_OR_FILE", help="A work, or a PDF, PostScript or HTML file."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The copy.")],
    base_url: Annotated[
        str,
        typer.Option(
            metavar="URL",
            help="Where `serve` runs, for cited works that have no copy and no identifier.",
        ),
    ] = "",
) -> None:
    """Copy a paper, with its anchors and references made clickable.

    \b
    Example:
      harvester linked-text 3fa9c1d2e07b -o linked.pdf
      harvester linked-text article.html -o linked.html
    """
    from harvester.library import Library

    path = Path(source)
    if path.exists() and output.exists() and path.samefile(output):
        raise UsageError(f"{output}: this is the original; name another file for the copy")
    if source.isalnum() and not path.is_file():
        with Library(common.db, config=common.config_file) as library:
            linked = library.linked_text(source, base_url=base_url)
    else:
        linked = _link_file(path, common.config, base_url, needs_catalogue=bool(common.db))
    with output_stream(output) as stream:
        stream.write(linked.data)
    counts = {"anchors": linked.anchors, "references": linked.references}
    text = f"Wrote {output}; linked anchors: {linked.anchors:,}, references: {linked.references:,}"
    common.finish(text, {"output": str(output), "media_type": linked.media_type, **counts})


def _link_file(path: Path, config: "Config", base_url: str, needs_catalogue: bool) -> "LinkedText":
    from contextlib import nullcontext
    from dataclasses import replace

    from harvester.catalogue.store.database import Catalogue
    from harvester.core.workers.pool import WorkerPool
    from harvester.reports.linking.texts import linked_file

    has_catalogue = needs_catalogue or "://" in config.db or Path(config.db).exists()
    options = replace(config.papers.options(), header_only=False)
    with (
        Catalogue.open(config.db) if has_catalogue else nullcontext() as catalogue,
        WorkerPool(1, config.papers.timeout, config.papers.memory_mb) as pool,
    ):
        return linked_file(path, catalogue, pool, options, base_url)
