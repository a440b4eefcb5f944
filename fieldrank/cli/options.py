"""The options and decorators that commands share."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fieldrank.cli import startup
from fieldrank.cli.output import FORMATS, show
from fieldrank.ranking.methods import METHODS
from fieldrank.table import Table

if TYPE_CHECKING:
    from fieldrank.workspace import Workspace

_FETCHING_COMMANDS = ("run", "load", "enrich")
"""These check the settings first. The others, which must start at once, do so only if the database fails."""

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
Command = Callable[..., Any]


class YearRange(click.ParamType):
    """`1990:2015`, `1990:`, `:2015` or `2015`, as a pair of years with both ends included."""

    name = "from:to"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        first, colon, last = str(value).replace("-", ":").partition(":")
        try:
            years = int(first or 1), int((last or 9999) if colon else first)
        except ValueError:
            self.fail(f"{value!r} is not a range of years such as 1990:2015.", param, ctx)
        if not 0 < years[0] <= years[1] <= 9999:
            self.fail(f"{value!r} holds no year.", param, ctx)
        return years


field_option = click.option(
    "--field", metavar="NAME", help="A field that you have created. The default is the whole corpus."
)
topic_option = click.option(
    "--topic", metavar="NAME", help="Only this topic's papers, by its id or words of its label."
)
country_option = click.option("--country", metavar="CODE", help="Only those in this country, as in DE.")
METHOD = click.Choice(list(METHODS))
by_option = click.option("--by", type=METHOD, metavar="METHOD", help="The ranking. The default is influence.")
methods_option = click.option(
    "--method",
    "methods",
    type=METHOD,
    metavar="METHOD",
    multiple=True,
    help=f"A ranking method. The default is all of these that suit the size: {', '.join(METHODS)}.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    metavar="N",
    default=0,
    show_default=True,
    help="Seeds what is random.",
)
format_option = click.option(
    "--format", type=click.Choice(FORMATS), default="table", help="How to print the rows."
)
force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")


def limit_options(
    default: int, some: str = "How many rows.", every: str = "Show every row."
) -> Callable[[Command], Command]:
    """`-n` and `--all`, with these two helps. The command gets `limit`, which is None for all."""

    def decorate(command: Command) -> Command:
        @click.option(
            "-n",
            "limit",
            type=click.IntRange(1, 10**9),
            metavar="N",
            default=default,
            show_default=True,
            help=some,
        )
        @click.option("--all", "everything", is_flag=True, help=every)
        @functools.wraps(command)
        def limited(limit: int, everything: bool, **arguments: Any) -> Any:
            return command(limit=None if everything else limit, **arguments)

        return limited

    return decorate


def workspace() -> "Workspace":
    """The workspace that `--home` and the environment name. It is closed when the command ends."""
    from fieldrank.workspace import Workspace

    context = click.get_current_context()
    opened = context.with_resource(Workspace(context.meta.get("home")))
    if context.command.name in _FETCHING_COMMANDS:
        opened.settings.check()
    return opened


def prints_tables(command: Callable[..., Table | Sequence[Table]]) -> Callable[..., None]:
    """Gives `--format` to a command that returns one table or several."""

    @format_option
    @functools.wraps(command)
    def printing(format: str, **arguments: Any) -> None:
        startup.import_driver()
        result = command(**arguments)
        tables = [result] if isinstance(result, Table) else result
        show(tables, format)
        if any(table.failed for table in tables):
            raise click.exceptions.Exit(1)

    return printing


def leaves_to_subcommand() -> bool:
    """Whether a group's command was named. Options that stand before its name are then that command's."""
    context = click.get_current_context()
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: context.params}
    return bool(context.invoked_subcommand)


def takes_sources(command: Command) -> Command:
    """Files, and what to fetch. The command gets `files`, and a `Fetch`'s arguments as `fetch`."""

    @functools.wraps(command)
    def gathering(files: tuple[Path, ...], **arguments: Any) -> Any:
        fetch = {name: arguments.pop(name) for name in ("openalex", "ror", "orcid", "issn", "dois")}
        if not files and not any(fetch.values()):
            raise click.UsageError(
                "Give a dump or an export, or --openalex, --ror, --orcid, --issn or --dois. "
                "`fieldrank demo` needs none."
            )
        fetch |= {name: arguments.pop(name) for name in ("openalex_limit", "with_citers")}
        return command(files=files, fetch=fetch, **arguments)

    options = [
        click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path)),
        click.option(
            "--openalex", metavar="TEXT", help="Fetch the works that match this search from OpenAlex."
        ),
        click.option(
            "--openalex-limit",
            type=click.IntRange(1),
            metavar="N",
            default=5000,
            show_default=True,
            help="The most works to fetch for the search.",
        ),
        click.option("--ror", multiple=True, metavar="ID", help="Fetch the works of an institution."),
        click.option("--orcid", multiple=True, metavar="ID", help="Fetch the works of a person."),
        click.option("--issn", multiple=True, metavar="ID", help="Fetch the works of a journal."),
        click.option("--dois", type=FILE, help="Fetch the works in a list of DOIs."),
        click.option("--with-citers", is_flag=True, help="Also fetch the works that cite the fetched ones."),
    ]
    return _with_options(gathering, options)


def field_rules(command: Command) -> Command:
    """The options that define a field, named as `fieldrank.fields.define` names them."""
    options = [
        click.option(
            "--keyword",
            "keywords",
            multiple=True,
            metavar="TEXT",
            help="Choose the papers that hold this phrase.",
        ),
        click.option(
            "--like", multiple=True, metavar="PAPER", help="Choose papers like this one, by id, DOI or title."
        ),
        click.option(
            "--venue",
            "venues",
            multiple=True,
            metavar="TEXT",
            help="Only papers whose venue has these words.",
        ),
        click.option(
            "--years", type=YearRange(), help="Only papers of these years, as in 1990:2015 or 2010:."
        ),
        click.option(
            "--exclude", multiple=True, metavar="TEXT", help="Leave out the papers with this phrase."
        ),
        click.option(
            "--exclude-paper",
            "exclude_papers",
            multiple=True,
            metavar="PAPER",
            help="Leave out this paper, by id, DOI or title.",
        ),
        click.option("--exact", is_flag=True, help="Add no papers through citations and words."),
    ]
    return _with_options(command, options)


def _with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), command)


records_only_option = click.option(
    "--records-only", is_flag=True, help="Leave out the works that are only cited, and not loaded."
)
