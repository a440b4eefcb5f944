"""What `organizations`, `authors` and `papers` share: listing joins, and the commands that correct them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fieldrank.cli import output
from fieldrank.cli.options import FILE, limit_options, prints_tables, workspace
from fieldrank.table import Table

if TYPE_CHECKING:
    from fieldrank.workspace import Workspace

Listing = Callable[["Workspace", int | None], Table]

row_limit = limit_options(30)


def show_joins(joins: Listing, doubles: Listing, limit: int | None, format: str) -> None:
    """The doubtful pairs follow only where the format is a table."""
    opened, listings = workspace(), [joins, doubles] if format == "table" else [joins]
    output.show([listing(opened, limit) for listing in listings], format)


def add_corrections(group: click.Group, kind: str, actions: str) -> None:
    """`kind` is that of the rows which name none, and `actions` begins the help."""

    @group.command(
        help=f"""{actions}, now and at every later load.

        FILE is a CSV or Excel file with the columns action, name and to, and perhaps kind and paper.

        \b
        Example:
          fieldrank {kind}s correct corrections.csv
        """
    )
    @click.argument("file", type=FILE)
    @click.option("--replace", is_flag=True, help="Forget all earlier corrections, of any kind.")
    @prints_tables
    def correct(file: Path, replace: bool) -> Table:
        from fieldrank.loading.corrections import correct

        return correct(workspace(), file, replace=replace, kind=kind)

    @group.command(
        help=f"""List the stored corrections, of every kind.

        \b
        Example:
          fieldrank {kind}s corrections --format csv
        """
    )
    @prints_tables
    def corrections() -> Table:
        from fieldrank.loading.corrections import corrections

        return corrections(workspace())
