"""`fieldrank rank` and `fieldrank top`."""

from typing import Any

import click

from fieldrank.options import (
    YearRange,
    by_option,
    field_option,
    methods_option,
    prints_tables,
    seed_option,
    workspace,
)
from fieldrank.table import Table


@click.command()
@field_option
@methods_option
@seed_option
@click.option("--force", is_flag=True, help="Rank again even where nothing has changed.")
@prints_tables
def rank(**arguments: Any) -> Table:
    """Score the papers, and write the scores to Neo4j as node properties.

    \b
    Example:
      fieldrank rank --method phocus --method influence
    """
    from fieldrank.rank import rank

    return rank(workspace(), **arguments)


@click.command()
@click.argument("kind", type=click.Choice(["papers", "authors", "organizations", "venues"]), default="papers")
@field_option
@by_option
@click.option("-n", "limit", type=click.IntRange(1, 10**9), default=10, show_default=True, help="How many.")
@click.option("--all", "everything", is_flag=True, help="Every row.")
@click.option("--organization", metavar="NAME", help="Only this organization's papers.")
@click.option("--years", type=YearRange(), help="Only papers of these years, as in 2015:2020.")
@click.option("--corpus-scores", is_flag=True, help="Order the field by the scores of the whole corpus.")
@click.option(
    "--counting",
    type=click.Choice(["fractional", "position", "full"]),
    default="fractional",
    show_default=True,
    help="Authors share a paper equally, by position, or each get all of it.",
)
@click.option("--all-types", is_flag=True, help="Keep retracted papers and front matter.")
@prints_tables
def top(kind: str, limit: int, everything: bool, **request: Any) -> Table:
    """Print the leading papers, authors, organizations or venues.

    \b
    Example:
      fieldrank top authors --by phocus -n 20
    """
    from fieldrank.top import Request, top

    return top(workspace(), kind, Request(limit=None if everything else limit, **request))


COMMANDS = [rank, top]
