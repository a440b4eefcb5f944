"""`fieldrank top`."""

from typing import Any

import click

from fieldrank.cli.options import (
    YearRange,
    country_option,
    field_option,
    limit_options,
    prints_tables,
    records_only_option,
    topic_option,
    workspace,
)
from fieldrank.ranking.methods import METHODS, WORLDWIDE, WORLDWIDE_METHODS
from fieldrank.table import Table


@click.command()
@click.argument(
    "kind", type=click.Choice(["papers", "authors", "organizations", "venues", "countries"]), default="papers"
)
@field_option
@click.option(
    "--by",
    type=click.Choice([*METHODS, *(name + WORLDWIDE for name in WORLDWIDE_METHODS)]),
    metavar="METHOD",
    help="The ranking. The default is influence. A snapshot's slice also has METHOD_worldwide.",
)
@limit_options(10)
@click.option("--organization", metavar="NAME", help="Only this organization's papers, or its people.")
@click.option("--former", is_flag=True, help="Keep the people who have left the organization.")
@country_option
@click.option(
    "--started-after", type=click.IntRange(1, 9999), metavar="YEAR", help="Only authors who began later."
)
@topic_option
@click.option("--years", type=YearRange(), help="Only papers of these years, as in 1990:2015 or 2010:.")
@click.option("--corpus-scores", is_flag=True, help="Order the field by the scores of the whole corpus.")
@click.option(
    "--counting",
    type=click.Choice(["fractional", "position", "full"]),
    default="fractional",
    show_default=True,
    help="Authors share a paper equally, by position, or each get all of it.",
)
@click.option("--all-types", is_flag=True, help="Keep retracted papers and front matter.")
@records_only_option
@prints_tables
def top(kind: str, **request: Any) -> Table:
    """Print the leading papers, authors, organizations, venues or countries.

    It needs an earlier `rank` or `run`.

    \b
    Example:
      fieldrank top authors --by phocus -n 20
    """
    from fieldrank.answers.top import Request, top

    return top(workspace(), kind, Request(**request))


COMMANDS = [top]
