"""`fieldrank load`: files, and works from OpenAlex, into the database."""

from pathlib import Path
from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import YearRange, prints_tables, takes_sources, workspace
from fieldrank.table import Table


@click.command()
@takes_sources
@click.option("--years", type=YearRange(), help="Fetch only these years of --ror, --orcid and --issn.")
@click.option(
    "--accept-unfinished", is_flag=True, help="Keep what an interrupted load of other files wrote, and go on."
)
@click.option("--with-xpac", is_flag=True, help="Also load the thin records that OpenAlex marks as is_xpac.")
@prints_tables
def load(
    files: tuple[Path, ...],
    fetch: dict[str, Any],
    years: tuple[int, int] | None,
    accept_unfinished: bool,
    with_xpac: bool,
) -> Table:
    """Load exports, dumps, full texts or retractions, or fetch from OpenAlex.

    Formats are recognized by content. A file may be compressed, an archive or a folder. Each value of a
    later record replaces that of an earlier one with the same id. Loading a file again changes nothing, but
    brings back what you deleted of it.

    \b
    Example:
      fieldrank load dblp.v13.json.gz
    """
    startup.import_driver_and_arrow()
    from fieldrank.fulltexts.loading import load
    from fieldrank.loading.fetching import Fetch

    return load(
        workspace(),
        files,
        Fetch(**fetch, years=years),
        accept_unfinished=accept_unfinished,
        with_xpac=with_xpac,
    )


COMMANDS = [load]
