"""`fieldrank run` and `fieldrank demo`: the main job in one command."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from fieldrank.cli.options import (
    field_rules,
    format_option,
    methods_option,
    records_only_option,
    seed_option,
    takes_sources,
    workspace,
)
from fieldrank.cli.output import show


@click.command()
@takes_sources
@field_rules
@click.option("--field", metavar="NAME", help="The field's name. The default is made from the keywords.")
@click.option("--organization", metavar="NAME", help="Only this organization's papers and people.")
@methods_option
@seed_option
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    default=10,
    show_default=True,
    help="How many rows.",
)
@records_only_option
@format_option
def run(
    files: tuple[Path, ...],
    fetch: dict[str, Any],
    field: str | None,
    organization: str | None,
    methods: tuple[str, ...],
    seed: int,
    limit: int,
    records_only: bool,
    format: str,
    **rules: Any,
) -> None:
    """Load files or fetch works, choose a field, rank it, and print its leaders.

    The leaders are printed as soon as the first ranking is stored. Ctrl-C then keeps each method that has
    ended. Of the output of `snapshot rank`, it loads the slice that --keyword, --organization and --years
    choose.

    \b
    Example:
      fieldrank run dblp.v13.json.gz --keyword "membrane computing"
    """
    from fieldrank.answers.run import run
    from fieldrank.loading.fetching import Fetch, downloads

    opened = workspace()
    files += downloads(opened, Fetch(**fetch, years=rules["years"]))
    leaders = partial(show, format=format)
    run(opened, files, rules, field, methods, seed, limit, leaders, records_only, organization)


@click.command()
@format_option
def demo(format: str) -> None:
    """Generate a small corpus, then load, rank and print it.

    The first real dump that is loaded afterwards takes the generated corpus's place.

    \b
    Example:
      fieldrank demo
    """
    from fieldrank.demo import demo

    demo(workspace(), partial(show, format=format))


COMMANDS = [run, demo]
