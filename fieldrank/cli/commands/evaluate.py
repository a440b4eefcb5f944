"""`fieldrank evaluate`: GAEPIM's experiments, a list of known important papers, and the back-test."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from fieldrank.cli.options import (
    FILE,
    METHOD,
    field_option,
    methods_option,
    prints_tables,
    seed_option,
    workspace,
)
from fieldrank.evaluation.experiments.design import AUTOENCODERS, EXPERIMENTS, PAPERS_METHODS, Design
from fieldrank.table import Table


class _AllByDefault(click.Group):
    """Without the name of a command, the options are those of `all`."""

    ignore_unknown_options = True

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return super().resolve_command(ctx, ["all", *args] if args[0].startswith("-") else args)


@click.group(cls=_AllByDefault, invoke_without_command=True)
@click.pass_context
def evaluate(context: click.Context) -> None:
    """Judge the rankings. On its own it runs `all`, and takes that command's options.

    \b
    Example:
      fieldrank evaluate robustness
    """
    if context.invoked_subcommand is None:
        command = evaluate.commands["all"]
        with command.make_context("all", [], context) as inner:
            command.invoke(inner)


def _count(name: str, help: str) -> Any:
    rule = Design.__dataclass_fields__[name]
    allowed = click.IntRange(rule.metadata["limits"]["ge"], rule.metadata["limits"]["le"])
    return click.option(
        f"--{name}", type=allowed, metavar="N", default=rule.default, show_default=True, help=help
    )


def _methods(choice: click.Choice, default: Sequence[str]) -> Any:
    help = f"A method to judge. The default is all of these that suit the size: {', '.join(default)}."
    return click.option("--method", "methods", type=choice, metavar="METHOD", multiple=True, help=help)


_RANKING_OPTIONS = [
    _count("top", "How many leading papers are judged."),
    _count("runs", "Repetitions with different seeds, which give the intervals."),
    click.option("--averaged", is_flag=True, help="Judge averaged embeddings, as `rank` makes them. Slower."),
    seed_option,
    click.option(
        "--plots",
        type=click.Path(file_okay=False, path_type=Path),
        help="A folder for the plots, as PNG files.",
    ),
    click.option("--force", is_flag=True, help="Replace plots that exist."),
]
_CASCADE_OPTIONS = [_count("trials", "Cascades in each run."), *_RANKING_OPTIONS]
_ANY_METHOD = _methods(METHOD, PAPERS_METHODS)


def _add_experiment(name: str, summary: str, example: str, options: Sequence[Any]) -> None:
    @prints_tables
    def command(
        field: str | None, plots: Path | None = None, force: bool = False, **design: Any
    ) -> list[Table]:
        from fieldrank.evaluation.experiments.digest import digest
        from fieldrank.evaluation.experiments.tables import experiments

        names = EXPERIMENTS if name == "all" else [name]
        tables = experiments(workspace(), names, field, Design(**design), plots, force)
        if click.get_current_context().params["format"] == "table":
            return [part for table in tables.values() for part in digest(table)]
        return list(tables.values())

    for option in reversed([field_option, *options]):
        command = option(command)
    evaluate.command(name, help=f"{summary}\n\n\b\nExample:\n  fieldrank evaluate {name} {example}")(command)


_add_experiment(
    "all",
    "Run all of GAEPIM's experiments.\n\nThey are network, robustness, cascade, seeds and ablation.",
    "--plots plots",
    [_ANY_METHOD, *_CASCADE_OPTIONS],
)
_add_experiment("network", "Count the nodes and edges of each type.", "--format csv", [])
_add_experiment(
    "robustness",
    "Measure how the network falls apart without each top 50.",
    "--method influence --method kshell",
    [_ANY_METHOD, *_RANKING_OPTIONS],
)
_add_experiment(
    "cascade",
    "Spread a cascade from each top 50, for p = 0.1 to 1.",
    "--runs 10 --plots cascades",
    [_ANY_METHOD, *_CASCADE_OPTIONS],
)
_add_experiment(
    "seeds",
    "Spread cascades from seed sets of 1 to 50 papers.",
    "--method gcnpim --format csv",
    [_ANY_METHOD, *_CASCADE_OPTIONS],
)
_add_experiment(
    "ablation",
    "Rank by GAEPIM without PCA, and with fewer edge types.",
    "--method gcnpim",
    [_methods(click.Choice(AUTOENCODERS), AUTOENCODERS), *_CASCADE_OPTIONS],
)


@evaluate.command()
@click.argument("path", metavar="FILE", type=FILE)
@field_option
@methods_option
@seed_option
@prints_tables
def truth(path: Path, field: str | None, methods: Sequence[str], seed: int) -> Table:
    """Score the rankings against a list of papers known to be important.

    FILE is a CSV file with a column named id, doi or title.

    \b
    Example:
      fieldrank evaluate truth awards.csv --method influence --method pagerank
    """
    from fieldrank.evaluation.truth import against_list

    return against_list(workspace(), path, field, methods, seed)


@evaluate.command()
@click.option(
    "--cut",
    "cuts",
    type=click.IntRange(1, 9999),
    metavar="YEAR",
    multiple=True,
    help="The last year that the rankings see. The default is five and ten years back.",
)
@field_option
@methods_option
@seed_option
@prints_tables
def backtest(cuts: Sequence[int], field: str | None, methods: Sequence[str], seed: int) -> Table:
    """Rank as of a past year, and compare with the next five years' citations.

    \b
    Example:
      fieldrank evaluate backtest --cut 2015 --method momentum
    """
    from fieldrank.evaluation.backtest import backtest

    return backtest(workspace(), cuts, field, methods, seed)


COMMANDS = [evaluate]
