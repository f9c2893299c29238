import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from harvester.cli.filters import ApprovedOption, YearsOption, selection_from
from harvester.cli.options import ConfigOption, DatabaseOption, open_catalogue
from harvester.cli.output import print_text
from harvester.core.errors import UsageError


class GraphFormat(StrEnum):
    GRAPHML = "graphml"
    CSV = "csv"


def command(
    graph_format: Annotated[
        GraphFormat | None,
        typer.Option("--format", help="Default: csv if the output ends in .csv, else graphml."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: standard output."),
    ] = None,
    isolated: Annotated[
        bool, typer.Option("--isolated", help="Include works that neither cite nor are cited.")
    ] = False,
    year: YearsOption = "",
    approved: ApprovedOption = False,
    db: DatabaseOption = None,
    config_file: ConfigOption = None,
) -> None:
    """Write the citations among the catalogue's works as GraphML or CSV.

    \b
    Example:
      harvester graph -o citations.graphml
    """
    from harvester.catalogue.query.links import citation_graph
    from harvester.core.atomic_files import atomic_write
    from harvester.reports.linking.graph import write_csv, write_graphml

    is_named_csv = output is not None and output.suffix.lower() == ".csv"
    is_csv = graph_format is GraphFormat.CSV if graph_format else is_named_csv
    if is_csv and isolated:
        raise UsageError("--isolated: CSV lists only citations; use --format graphml")
    selection = selection_from(year, approved=approved)
    with open_catalogue(config_file, db) as catalogue:
        graph = citation_graph(catalogue, selection, isolated)
    with atomic_write(output) if output else nullcontext(sys.stdout.buffer) as stream:
        (write_csv if is_csv else write_graphml)(graph, stream)
    if output:
        print_text(
            f"Wrote {output}; works: {len(graph.records):,}, citations: {len(graph.edges):,}"
        )
