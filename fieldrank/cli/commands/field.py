"""`fieldrank field`: the subgraphs that are ranked on their own."""

from typing import Any

import click

from fieldrank.cli import startup
from fieldrank.cli.options import field_rules, limit_options, prints_tables, workspace
from fieldrank.table import Table


@click.group()
def field() -> None:
    """Create, list and drop research fields.

    \b
    Example:
      fieldrank field list
    """


@field.command()
@click.argument("name")
@field_rules
@click.option("--replace", is_flag=True, help="Change a field that exists, and drop its scores.")
@prints_tables
def create(name: str, replace: bool, **rules: Any) -> Table:
    """Choose a field's papers by keyword, examples, venue and years.

    A keyword matches whole words in the title, abstract, keywords and fields of study, whatever the
    hyphens, case, accents or plural. The field grows from its matches and examples, through citations and
    words.

    \b
    Example:
      fieldrank field create membrane --keyword "membrane computing" --keyword "P system"
    """
    startup.import_driver_and_arrow()
    from fieldrank import fields

    fields.check_name(name)
    opened = workspace()
    return fields.create(opened, name, fields.define(opened, **rules), replace)


@field.command("list")
@prints_tables
def list_() -> Table:
    """List the fields, with their rules and sizes.

    \b
    Example:
      fieldrank field list --format json
    """
    from fieldrank import fields

    return fields.listing(workspace())


@field.command()
@click.argument("name")
@limit_options(30)
@prints_tables
def members(name: str, limit: int | None) -> Table:
    """List a field's papers, and why each belongs.

    \b
    Example:
      fieldrank field members membrane
    """
    from fieldrank import fields

    return fields.members(workspace(), name, limit)


@field.command()
@click.argument("name")
def drop(name: str) -> None:
    """Remove a field and its scores. Its papers stay.

    \b
    Example:
      fieldrank field drop membrane
    """
    startup.import_driver()
    from fieldrank import fields

    fields.drop(workspace(), name)
    click.echo(f"Dropped the field {name}.", err=True)


COMMANDS = [field]
