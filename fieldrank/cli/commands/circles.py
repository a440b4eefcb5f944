"""`fieldrank circles`."""

from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import YearRange, field_option, limit_options, prints_tables, workspace
from fieldrank.table import Table


@click.command()
@click.argument("author", required=False)
@field_option
@limit_options(10)
@click.option("--group", type=click.IntRange(1), metavar="N", help="Show the citations behind this group.")
@click.option("--years", type=YearRange(), help="Only the citations that papers of these years make.")
@prints_tables
def circles(author: str | None, **choices: Any) -> list[Table]:
    """Show who cites an author, or list groups that cite each other unusually.

    With an AUTHOR, by id, name or some of its words, each share stands beside its percentile among authors
    of like output and career age. Without one, it lists the groups. Neither is evidence of misconduct.

    \b
    Example:
      fieldrank circles "Author Alphabeta"
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.circles import circles

    return list(circles(workspace(), author, **choices).values())


COMMANDS = [circles]
