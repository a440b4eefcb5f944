"""Each command makes one measurement in FOLDER, and prints its figures. Run it on a quiet machine."""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import pandas as pd
import psutil

from benchmarks.inputs import temporary_database
from benchmarks.snapshot import generate as generating
from fieldrank.snapshot.rank import rank_snapshot

_SPARKS_STEPS = (
    "Reading the files",
    "Numbering the works",
    "Linking the citations",
    "Ranking by citations",
    "Ranking by pagerank",
)
_folder = click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))


@click.group(help=__doc__)
def main() -> None:
    pass


@contextmanager
def _measured(name: str) -> Iterator[None]:
    """The peak is that of the largest process, sampled four times a second, with the files that it maps."""
    began, peak, ended = time.perf_counter(), [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
                peak[0] = max(peak[0], *(each.memory_info().rss for each in processes))

    threading.Thread(target=watch, daemon=True).start()
    yield
    ended.set()
    click.echo(f"{name}: {time.perf_counter() - began:.1f} s, largest process {peak[0] / 1e9:.2f} GB")


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def _gigabytes(folder: Path) -> str:
    return f"{sum(file.stat().st_size for file in folder.rglob('*')) / 1e9:.2f} GB"


@main.command()
@_folder
@click.option("--works", default=1_000_000, show_default=True)
def generate(folder: Path, works: int) -> None:
    """Writes FOLDER/openalex, with ten citations a work."""
    with _measured(f"Generating {works:,} works"):
        generating.generate(_emptied(folder / "openalex"), works, file_size=min(100_000, works // 10))
    click.echo(_gigabytes(folder / "openalex"))


@main.command()
@_folder
@click.option("--workers", default=2, show_default=True)
@click.option("--memory", default="1.5GB", show_default=True)
def rank(folder: Path, workers: int, memory: str) -> None:
    """Ranks it into FOLDER/world, from nothing."""
    world = _emptied(folder / "world")
    with _measured(f"All, on {workers} workers of {memory}"):
        table = rank_snapshot(folder / "openalex", world, workers=workers, memory=memory)
    seconds = {row["step"]: row["seconds"] for row in table.rows}
    click.echo("\n".join(f"  {step}: {each}" for step, each in seconds.items()))
    click.echo(
        f"Parsing, linking, counts and PageRank: {sum(map(seconds.get, _SPARKS_STEPS)):.1f} s, once started"
    )
    click.echo(f"{table.notes[0]} The output takes {_gigabytes(world)}.")


@main.command()
@_folder
@click.option("--cores", default=2, show_default=True)
@click.option("--memory", default="3g", show_default=True)
def spark(folder: Path, cores: int, memory: str) -> None:
    """PySpark on the same input. Its scores are checked against those of `rank`, which must have run."""
    from benchmarks.snapshot.spark import pagerank

    ours = pd.read_parquet(folder / "world/works", columns=["id", "citations", "pagerank"])
    with _measured(f"PySpark, on {cores} cores and {memory}"):
        seconds = dict(pagerank(folder / "openalex", _emptied(folder / "spark"), cores, memory))
    working = sum(seconds.values()) - seconds["Starting"]
    click.echo("\n".join(f"  {stage}: {each:.1f}" for stage, each in seconds.items()))
    click.echo(f"Parsing, linking, counts and PageRank: {working:.1f} s, once started")
    theirs = pd.read_parquet(folder / "spark/scores").set_index("work").loc[ours["id"].str[1:].astype(int)]
    click.echo(
        f"Counts that differ: {(theirs['count'].to_numpy() != ours['citations']).sum()}. PageRank's largest "
        f"relative difference: {(theirs['rank'].to_numpy() / ours['pagerank'] - 1).abs().max():.1e}"
    )


@main.command("slice")
@_folder
def slice_(folder: Path) -> None:
    """From FOLDER/world to the first leaders of a field of 20,000 works, in a new home."""
    home = _emptied(folder / "home")
    arguments = [
        "--home",
        home,
        "run",
        folder / "world",
        "--keyword",
        generating.KEYWORD,
        "--method",
        "influence",
    ]
    with temporary_database(home), _measured("The slice, to its first leaders"):
        subprocess.run([sys.executable, "-m", "fieldrank", *arguments], check=True, stdout=subprocess.DEVNULL)


@main.command()
@_folder
@click.argument("dump", type=click.Path(exists=True, path_type=Path))
@click.option("--workers", multiple=True, default=(1, 2, 4), show_default=True)
@click.option("--opaque", is_flag=True, help="Disguise titles and names, so that `load` joins nothing.")
def agreement(folder: Path, dump: Path, workers: tuple[int, ...], opaque: bool) -> None:
    """The scores beside those of `rank`, on a dump such as CHI's."""
    from benchmarks.snapshot.agreement import compare

    for line in compare(dump, _emptied(folder / "agreement"), workers, opaque):
        click.echo(line)


if __name__ == "__main__":
    main()
