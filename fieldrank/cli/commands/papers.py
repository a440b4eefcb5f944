"""`fieldrank papers`: what was joined into one paper, what may be double, and the user's corrections."""

import click

from fieldrank.cli import startup
from fieldrank.cli.correcting import add_corrections, row_limit, show_joins
from fieldrank.cli.options import format_option, leaves_to_subcommand, prints_tables, workspace
from fieldrank.table import Table


@click.group(invoke_without_command=True)
@row_limit
@format_option
def papers(limit: int | None, format: str) -> None:
    """Show which records and references were joined into one paper, and correct it.

    As a table, the doubtful pairs follow. As CSV, the rows are a corrections file that undoes the joins.

    \b
    Example:
      fieldrank papers -n 10
    """
    if leaves_to_subcommand():
        return
    startup.import_driver_and_arrow()
    from fieldrank.answers.papers import doubles, joins

    show_joins(joins, doubles, limit, format)


@papers.command()
@click.argument("paper")
@prints_tables
def show(paper: str) -> Table:
    """List every record and printed reference of one paper, given by id, DOI or title.

    \b
    Example:
      fieldrank papers show "Volume rendering"
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.papers import records_of

    return records_of(workspace(), paper)


@papers.command()
@row_limit
@prints_tables
def doubles(limit: int | None) -> Table:
    """List pairs that may be one paper. As CSV, the rows are a corrections file that joins them.

    \b
    Example:
      fieldrank papers doubles --format csv
    """
    startup.import_driver_and_arrow()
    from fieldrank.answers.papers import doubles

    return doubles(workspace(), limit)


add_corrections(papers, "paper", "Merge or split papers")
COMMANDS = [papers]
