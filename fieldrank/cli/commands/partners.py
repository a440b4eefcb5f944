"""`fieldrank partners`."""

from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import (
    YearRange,
    country_option,
    field_option,
    limit_options,
    prints_tables,
    topic_option,
    workspace,
)
from fieldrank.table import Table


@click.command()
@click.argument("organization")
@field_option
@limit_options(10)
@country_option
@topic_option
@click.option(
    "--years", type=YearRange(), help="Only papers of these years, and the citations that they make."
)
@prints_tables
def partners(organization: str, **choices: Any) -> list[Table]:
    """List who writes with an organization, and who could.

    The second table holds those that cite it, are cited by it or are close in subject, and share no paper
    with it. ORGANIZATION is an id, a name or some of its words.

    \b
    Example:
      fieldrank partners Alpha --years 2010:
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.partners import partners

    return partners(workspace(), organization, **choices)


COMMANDS = [partners]
