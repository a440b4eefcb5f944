"""`fieldrank db`: the managed server."""

import shlex

import click

from fieldrank.options import prints_tables, workspace
from fieldrank.table import Table


@click.group()
def db() -> None:
    """Start, stop and inspect the database.

    \b
    Example:
      fieldrank db status
    """


@db.command()
def start() -> None:
    """Start the managed server. Other commands do this when they need it.

    \b
    Example:
      fieldrank db start
    """
    address = workspace().managed_server().start()
    click.echo(f"Neo4j is running at {address.uri}.", err=True)


@db.command()
def stop() -> None:
    """Stop the managed server. The data stays.

    \b
    Example:
      fieldrank db stop
    """
    was_running = workspace().managed_server().stop()
    click.echo("Neo4j has stopped." if was_running else "Neo4j was not running.", err=True)


@db.command()
@prints_tables
def status() -> Table:
    """Say whether the server is running, and where. This starts nothing.

    \b
    Example:
      fieldrank db status --format json
    """
    from fieldrank.status import server_status

    return server_status(workspace())


@db.command()
def env() -> None:
    """Print the NEO4J_* lines, password included, for a notebook or a driver.

    \b
    Example:
      fieldrank db env
    """
    address = workspace().address()
    for name in ("uri", "username", "password", "database"):
        if value := getattr(address, name):
            click.echo(f"NEO4J_{name.upper()}={shlex.quote(value)}")


COMMANDS = [db]
