"""`fieldrank enrich`: what the corpus lacks, from OpenAlex."""

import click

from fieldrank.cli import startup
from fieldrank.cli.options import prints_tables, workspace
from fieldrank.table import Table


@click.command()
@click.option(
    "-n", "limit", type=click.IntRange(1), metavar="N", help="The most works to look up. The default is all."
)
@prints_tables
def enrich(limit: int | None) -> Table:
    """Fetch missing reference lists, and the records of cited works, from OpenAlex.

    Papers without references get them. Cited-only works get their titles, authors and worldwide counts,
    the most cited first. When the day's allowance ends, what was found is loaded, and the next call goes on.

    \b
    Example:
      fieldrank enrich
    """
    startup.import_driver_and_arrow()
    from fieldrank.fulltexts.loading import enrich

    return enrich(workspace(), limit)


COMMANDS = [enrich]
