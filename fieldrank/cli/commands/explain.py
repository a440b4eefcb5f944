"""`fieldrank explain`."""

from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import by_option, field_option, limit_options, prints_tables, workspace
from fieldrank.table import Table


@click.command()
@click.argument("subject", metavar="ID_OR_TITLE")
@field_option
@by_option
@click.option("--kind", type=click.Choice(["paper", "author", "organization"]), help="Look only among these.")
@limit_options(10)
@prints_tables
def explain(**arguments: Any) -> list[Table]:
    """Show why a paper, an author or an organization ranks where it does.

    Give an id, a DOI, or some words of the title or name.

    \b
    Example:
      fieldrank explain "University of Kappa" --by phocus
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.explain import explain

    return explain(workspace(), **arguments)


COMMANDS = [explain]
