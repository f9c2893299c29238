from enum import StrEnum
from typing import Annotated

import typer

from harvester.cli.filters import ApprovedOption, Filters, YearsOption
from harvester.cli.options import Location, OutputOption
from harvester.cli.output import output_stream, print_text
from harvester.core.errors import UsageError


class GraphFormat(StrEnum):
    GRAPHML = "graphml"
    CSV = "csv"


def command(
    location: Location,
    graph_format: Annotated[
        GraphFormat | None,
        typer.Option("--format", help="Default: csv if the output ends in .csv, else graphml."),
    ] = None,
    output: OutputOption = None,
    isolated: Annotated[
        bool, typer.Option("--isolated", help="Include works that neither cite nor are cited.")
    ] = False,
    year: YearsOption = "",
    approved: ApprovedOption = False,
) -> None:
    """Write the citations among the catalogue's works as GraphML or CSV.

    \b
    Example:
      harvester graph -o citations.graphml
    """
    from harvester.catalogue.query.links import citation_graph
    from harvester.reports.linking.graph import write_csv, write_graphml

    is_named_csv = output is not None and output.suffix.lower() == ".csv"
    is_csv = graph_format is GraphFormat.CSV if graph_format else is_named_csv
    if is_csv and isolated:
        raise UsageError("--isolated: CSV lists only citations; use --format graphml")
    selection = Filters(year=year, approved=approved).selection()
    with location.open_catalogue() as catalogue:
        graph = citation_graph(catalogue, selection, isolated)
    with output_stream(output) as stream:
        (write_csv if is_csv else write_graphml)(graph, stream)
    if output:
        print_text(
            f"Wrote {output}; works: {len(graph.records):,}, citations: {len(graph.edges):,}"
        )
