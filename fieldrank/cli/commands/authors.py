"""`fieldrank authors`: who was joined into one person, who may be double, and the user's corrections."""

from pathlib import Path

import click

from fieldrank.cli import output
from fieldrank.cli.options import (
    FILE,
    format_option,
    leaves_to_subcommand,
    limit_options,
    prints_tables,
    workspace,
)
from fieldrank.table import Table

_limit_options = limit_options(30, "Rows.", "Every row.")


@click.group(invoke_without_command=True)
@_limit_options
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
    from fieldrank.answers.authors import doubles, joins

    opened = workspace()
    output.show(
        [each(opened, limit) for each in ([joins, doubles] if format == "table" else [joins])], format
    )


@authors.command()
@click.argument("name")
@prints_tables
def show(name: str) -> Table:
    """List what was joined into one person, given by name or id. As CSV, the rows are a corrections file.

    \b
    Example:
      fieldrank authors show "Author Alphabeta"
    """
    from fieldrank.answers.authors import signatures_of

    return signatures_of(workspace(), name)


@authors.command()
@_limit_options
@prints_tables
def doubles(limit: int | None) -> Table:
    """List pairs that may be one person. As CSV, the rows are a corrections file that joins them.

    \b
    Example:
      fieldrank authors doubles --format csv
    """
    from fieldrank.answers.authors import doubles

    return doubles(workspace(), limit)


@authors.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Forget all earlier corrections, of any kind.")
@prints_tables
def correct(file: Path, replace: bool) -> Table:
    """Merge, split, rename or drop authors, now and at every later load.

    FILE is a CSV or Excel file with the columns action, name, to and paper.

    \b
    Example:
      fieldrank authors correct people.csv
    """
    from fieldrank.answers.authors import corrections
    from fieldrank.loading.corrections import correct

    correct(workspace(), file, replace=replace, kind="author")
    return corrections(workspace())


@authors.command()
@prints_tables
def corrections() -> Table:
    """List the stored corrections, of every kind.

    \b
    Example:
      fieldrank authors corrections --format csv
    """
    from fieldrank.answers.authors import corrections

    return corrections(workspace())


COMMANDS = [authors]
