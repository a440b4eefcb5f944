"""`fieldrank compare`: authors or organizations side by side."""

from collections.abc import Sequence

import click

from fieldrank.cli import startup
from fieldrank.cli.options import YearRange, by_option, field_option, prints_tables, seed_option, workspace
from fieldrank.table import Table

_names = click.argument("names", metavar="NAME...", nargs=-1, required=True)


@click.group()
def compare() -> None:
    """Put authors or organizations side by side.

    \b
    Example:
      fieldrank compare authors "Author Alphabeta" "Author Gammadelta"
    """


@compare.command()
@_names
@field_option
@click.option("--by-position", is_flag=True, help="Give a paper's k-th author 1/k of its first's share.")
@prints_tables
def authors(names: Sequence[str], field: str | None, by_position: bool) -> Table:
    """Papers, citations, h, g, i10 and Phocus, with self-citations and without.

    It also gives the shares of `circles`. A NAME is an id, a name or some of its words.

    \b
    Example:
      fieldrank compare authors "Author Alphabeta" "Author Gammadelta"
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.compare import authors

    return authors(workspace(), names, field, "position" if by_position else "fractional")


@compare.command()
@_names
@field_option
@by_option
@click.option("--years", type=YearRange(), help="Only papers of these years, with all their later citers.")
@seed_option
@prints_tables
def organizations(
    names: Sequence[str], field: str | None, by: str | None, years: tuple[int, int] | None, seed: int
) -> Table:
    """Output, mean score and share of top papers, with intervals.

    Each paper is judged within its topic and year. A NAME is an id, a name or some of its words.

    \b
    Example:
      fieldrank compare organizations Alpha Beta --years 2010:2019
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.compare import organizations

    return organizations(workspace(), names, field, by, years, seed)


COMMANDS = [compare]
