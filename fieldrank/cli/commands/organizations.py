"""`fieldrank organizations`: what was merged, what may be double, and the user's corrections."""

from pathlib import Path

import click

from fieldrank.cli import output, startup
from fieldrank.cli.correcting import add_corrections, row_limit
from fieldrank.cli.options import (
    FILE,
    format_option,
    leaves_to_subcommand,
    prints_tables,
    workspace,
)
from fieldrank.table import Table


@click.group(invoke_without_command=True)
@row_limit
@format_option
def organizations(limit: int | None, format: str) -> None:
    """Show which affiliations were merged into each organization, and correct it.

    \b
    Example:
      fieldrank organizations -n 10
    """
    if leaves_to_subcommand():
        return
    startup.import_driver()
    from fieldrank.answers.organizations import merged

    output.show([merged(workspace(), limit)], format)


@organizations.command()
@click.argument("name")
@prints_tables
def show(name: str) -> Table:
    """List every spelling of one organization, given by name or id.

    \b
    Example:
      fieldrank organizations show "University of Utah"
    """
    from fieldrank.answers.organizations import spellings_of

    return spellings_of(workspace(), name)


@organizations.command()
@click.argument("kind", type=click.Choice(["organizations", "venues", "authors"]), default="organizations")
@row_limit
@prints_tables
def doubles(kind: str, limit: int | None) -> Table:
    """List pairs that may be one. As CSV, the rows are a corrections file.

    \b
    Example:
      fieldrank organizations doubles venues --format csv
    """
    from fieldrank.answers.organizations import doubles

    return doubles(workspace(), kind.removesuffix("s"), limit)


@organizations.command()
@click.argument("file", type=FILE, required=False)
@click.option("--forget", is_flag=True, help="Stop using the stored registry.")
@prints_tables
def ror(file: Path | None, forget: bool) -> Table:
    """Match organizations to ROR, now and at every later load.

    FILE is a ROR data file. Without one, ROR's current release is fetched.

    \b
    Example:
      fieldrank organizations ror ror-data.zip
    """
    from fieldrank.loading.corrections import use_ror

    return use_ror(workspace(), file, forget=forget)


add_corrections(
    organizations, "organization", "Merge, split, rename or drop organizations, venues and authors"
)
COMMANDS = [organizations]
