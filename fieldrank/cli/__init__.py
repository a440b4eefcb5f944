"""The `fieldrank` command: gathers the commands, and turns errors into messages."""

import importlib
import logging
import pkgutil
from pathlib import Path
from typing import Any

import click

from fieldrank import progress, wording
from fieldrank.cells import printable
from fieldrank.cli import bars, commands, signals, startup
from fieldrank.cli.tuning import tune
from fieldrank.errors import USER_ERRORS, RequestError
from fieldrank.graphdb.errors import DatabaseError


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with bars.paused():
            click.echo(printable(record.getMessage()), err=True)


class _Application(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        logger = logging.getLogger("fieldrank")
        logger.handlers, logger.propagate = [_Messages()], False
        logger.setLevel(logging.INFO)
        ctx.with_resource(wording.for_command_line())
        if bars.can_draw():
            ctx.with_resource(progress.watched_by(bars.drawing))
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (*USER_ERRORS, OSError) as error:
            if signals.was_stopped():
                raise
            if isinstance(error, DatabaseError):
                _check_settings()
            raise click.ClickException(printable(str(error))) from error


def _check_settings() -> None:
    """A setting that cannot work is the likelier cause, and is easier to act on."""
    from fieldrank.settings import Settings

    try:
        Settings.from_environment().check()
    except RequestError as error:
        raise click.ClickException(str(error)) from error


def _keep_home(context: click.Context, _: click.Parameter, home: Path | None) -> None:
    if home:
        context.meta["home"] = home


def _accept_home(command: click.Command) -> None:
    """Lets `--home` stand anywhere on the command line."""
    command.params.append(
        click.Option(
            ["--home"],
            type=click.Path(file_okay=False, path_type=Path),
            callback=_keep_home,
            expose_value=False,
            hidden=command is not cli,
            help="The database's folder. Give each corpus its own. The default is FIELDRANK_HOME.",
        )
    )
    for subcommand in getattr(command, "commands", {}).values():
        _accept_home(subcommand)


@click.group("fieldrank", cls=_Application, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fieldrank")
def cli() -> None:
    """Find the papers, authors and organizations that represent a research field, and why.

    \b
    Example:
      fieldrank run scopus.csv --method influence
      fieldrank demo
    """


for _module in pkgutil.iter_modules(commands.__path__):
    for _command in importlib.import_module(f"{commands.__name__}.{_module.name}").COMMANDS:
        cli.add_command(_command)
_accept_home(cli)


def main() -> None:
    """The `fieldrank` program. Only here is the process the command line's own, to change as it needs."""
    tune()
    startup.claim_process()
    with signals.ending_quietly():
        cli()
