"""`fieldrank authors`: who was joined into one person, who may be double, and the user's corrections."""

import click

from fieldrank.cli import startup
from fieldrank.cli.correcting import add_corrections, row_limit, show_joins
from fieldrank.cli.options import format_option, leaves_to_subcommand, prints_tables, workspace
from fieldrank.table import Table


@click.group(invoke_without_command=True)
@row_limit
@format_option
def authors(limit: int | None, format: str) -> None:
    """Show which spellings and ids were joined into one person and why, and correct it.

    As a table, the doubtful pairs follow.

    \b
    Example:
      fieldrank authors -n 10
    """
    if leaves_to_subcommand():
        return
    startup.import_driver_and_arrow()
    from fieldrank.answers.authors import doubles, joins

    show_joins(joins, doubles, limit, format)


@authors.command()
@click.argument("name")
@prints_tables
def show(name: str) -> Table:
    """List what was joined into one person, given by name or id. As CSV, the rows are a corrections file.

    \b
    Example:
      fieldrank authors show "Author Kappabeta"
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.authors import signatures_of

    return signatures_of(workspace(), name)


@authors.command()
@row_limit
@prints_tables
def doubles(limit: int | None) -> Table:
    """List pairs that may be one person. As CSV, the rows are a corrections file that joins them.

    \b
    Example:
      fieldrank authors doubles --format csv
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.authors import doubles

    return doubles(workspace(), limit)


add_corrections(authors, "author", "Merge, split, rename or drop authors")
COMMANDS = [authors]
