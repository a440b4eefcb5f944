"""`fieldrank snapshot`."""

from pathlib import Path
from typing import Any

import click

from fieldrank.cli.options import format_option, seed_option
from fieldrank.cli.output import show


@click.group()
def snapshot() -> None:
    """Work on a whole OpenAlex snapshot, on a Dask cluster.

    \b
    Example:
      fieldrank snapshot rank openalex/ --output world/
    """


@snapshot.command()
@click.argument("source", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for the tables. What an earlier run has finished there is kept.",
)
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler. The default is local workers.")
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="Local workers. The default is one for each core."
)
@click.option("--memory", metavar="SIZE", help="Of each local worker, as in 4GB. The default is its share.")
@click.option("--with-xpac", is_flag=True, help="Keep OpenAlex's thin records.")
@seed_option
@format_option
def rank(format: str, **arguments: Any) -> None:
    """Score every work, author and organization of a snapshot, and write them as Parquet.

    It needs no database. `run` then takes a slice of the output, with its worldwide scores.

    \b
    Example:
      fieldrank snapshot rank openalex/ --output world/
    """
    from fieldrank.snapshot.rank import rank_snapshot

    show([rank_snapshot(**arguments)], format)


COMMANDS = [snapshot]
