"""`fieldrank report` and `fieldrank export`: files to hand on."""

from pathlib import Path
from typing import Any

import click

from fieldrank.options import by_option, field_option, workspace

_OUTPUT = click.Path(dir_okay=False, path_type=Path)
_force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")


@click.command()
@click.argument("path", type=_OUTPUT, required=False)
@click.option(
    "-o", "--output", type=_OUTPUT, default="report.html", show_default=True, help="Where no PATH is given."
)
@field_option
@by_option
@click.option("--organization", metavar="NAME", help="Make the report about this institution.")
@click.option("--rival", "rivals", multiple=True, metavar="NAME", help="An institution to compare with.")
@_force_option
def report(path: Path | None, output: Path, **arguments: Any) -> None:
    """Write one HTML file with the leaders, a map, an audit and the method.

    \b
    Example:
      fieldrank report dean.html --organization "University of Kappa"
    """
    from fieldrank.report.report import report

    report(workspace(), path or output, **arguments)


@click.command()
@click.argument("path", type=_OUTPUT)
@click.option(
    "--format",
    type=click.Choice(["csv", "parquet", "graphml", "vosviewer", "bibtex"]),
    help="The default follows the end of PATH. VOSviewer gets PATH-map.txt and PATH-network.txt.",
)
@click.option(
    "--kind",
    type=click.Choice(["papers", "authors", "organizations", "venues", "citations"]),
    default="papers",
    show_default=True,
    help="What the rows of CSV and Parquet are.",
)
@field_option
@by_option
@click.option(
    "-n", "limit", type=click.IntRange(1), help="Only the leaders. The default is all, or 50 for BibTeX."
)
@_force_option
def export(**arguments: Any) -> None:
    """Write the rankings for a spreadsheet, Gephi, VOSviewer or a reference manager.

    \b
    Example:
      fieldrank export reading.bib -n 20
    """
    from fieldrank.exports.export import export

    export(workspace(), **arguments)


COMMANDS = [report, export]
