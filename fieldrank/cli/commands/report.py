"""`fieldrank report`."""

from pathlib import Path
from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import (
    NEW_FILE,
    YearRange,
    by_option,
    field_option,
    force_option,
    records_only_option,
    workspace,
)


@click.command()
@click.argument("path", type=NEW_FILE, required=False)
@click.option(
    "-o", "--output", type=NEW_FILE, default="report.html", show_default=True, help="Where no PATH is given."
)
@field_option
@by_option
@click.option("--organization", metavar="NAME", help="Make the report about this institution.")
@click.option("--rival", "rivals", multiple=True, metavar="NAME", help="An institution to compare with.")
@click.option("--years", type=YearRange(), help="Rank only the papers of these years, as in 2019:2023.")
@records_only_option
@force_option
def report(path: Path | None, output: Path, **arguments: Any) -> None:
    """Write one HTML file that says who leads and why, with topics, history and a search.

    \b
    Example:
      fieldrank report dean.html --organization "University of Kappa" --years 2010:
    """
    startup.import_driver_and_arrow()
    from fieldrank.report.report import report

    report(workspace(), path or output, **arguments)


COMMANDS = [report]
