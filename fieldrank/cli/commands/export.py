"""`fieldrank export`."""

from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import (
    NEW_FILE,
    by_option,
    field_option,
    force_option,
    records_only_option,
    workspace,
)


@click.command()
@click.argument("path", type=NEW_FILE)
@click.option(
    "--format",
    type=click.Choice(["xlsx", "csv", "parquet", "graphml", "vosviewer", "bibtex", "ris"]),
    help="The default follows the end of PATH. VOSviewer gets PATH-map.txt and PATH-network.txt.",
)
@click.option(
    "--kind",
    type=click.Choice(["papers", "authors", "organizations", "venues", "citations"]),
    help="The rows of Excel, CSV and Parquet. The default is papers, or for Excel all but citations.",
)
@field_option
@by_option
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1),
    metavar="N",
    help="Only the leaders. The default is all, or 50 for BibTeX and RIS.",
)
@records_only_option
@force_option
def export(**arguments: Any) -> None:
    """Write the rankings for Excel, Gephi, VOSviewer or a reference manager.

    \b
    Example:
      fieldrank export reading.bib -n 20
      fieldrank export rankings.xlsx
    """
    startup.import_driver_and_arrow()
    from fieldrank.exports.export import export

    export(workspace(), **arguments)


COMMANDS = [export]
