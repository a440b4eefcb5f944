"""Times `fieldrank load` on a large dump, stage by stage, beside a competent loader.

    python -m benchmarks.loading --copies 97 --peer
    python -m benchmarks.loading --papers 1000000 --keep home

Each side starts from an empty home, and its time includes the start of its server.
"""

import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import psutil

from benchmarks.copies import CHI_PAPERS, copy_chi
from benchmarks.generate import generate
from benchmarks.inputs import temporary_database
from benchmarks.peer_loader import peer_load
from fieldrank.cli.output import show
from fieldrank.graphdb import distribution
from fieldrank.table import Table
from fieldrank.workspace import Workspace

_STAGE = re.compile(r"(.+) \.\.\.$")


def timed_load(home: Path, dump: Path) -> list[dict[str, object]]:
    """A row for each stage that the command announces, and a last row for the whole."""
    command = [sys.executable, "-m", "fieldrank", "--home", str(home), "load", str(dump)]
    stages, said = [("Starting Python", time.perf_counter())], []
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process,
        _watch(process.pid, home) as samples,
    ):
        for line in process.stderr or ():
            said.append(line)
            if stage := _STAGE.match(line):
                stages.append((stage[1], time.perf_counter()))
    if process.returncode:
        raise click.ClickException("".join(said))
    ended = time.perf_counter()
    spans = [
        (name, began, end) for (name, began), (_, end) in zip(stages, [*stages[1:], ("", ended)], strict=True)
    ]
    return [
        {
            "stage": name,
            "seconds": round(end - began, 1),
            "peak_memory_gb": max((memory for at, memory, _ in samples if began <= at <= end), default=None),
            "peak_disk_gb": max((disk for at, _, disk in samples if began <= at <= end), default=None),
        }
        for name, began, end in [*spans, ("The whole load", stages[0][1], ended)]
    ]


@contextmanager
def _watch(pid: int, home: Path) -> Iterator[list[tuple[float, float, float]]]:
    """Samples the resident memory of the command, its children and its server, and the disk that they use."""
    samples: list[tuple[float, float, float]] = []
    done = threading.Event()
    server = Workspace(home).managed_server().process()
    used = psutil.disk_usage(str(home.parent)).used

    def sample() -> None:
        while not done.wait(0.25):
            with suppress(psutil.Error):
                command = psutil.Process(pid)
                processes = {command, *command.children(recursive=True), *filter(None, [server])}
                memory = sum(process.memory_info().rss for process in processes)
                disk = psutil.disk_usage(str(home.parent)).used - used
                samples.append((time.perf_counter(), round(memory / 1e9, 2), round(disk / 1e9, 2)))

    watcher = threading.Thread(target=sample)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def _timed_peer(dump: Path) -> float:
    with temporary_database() as workspace:
        began = time.perf_counter()
        peer_load(workspace.managed_server().start(), dump)
        return time.perf_counter() - began


@click.command(help=__doc__)
@click.option("--papers", type=click.IntRange(min=1), help="Generate this many papers.")
@click.option("--copies", type=click.IntRange(1, 4096), help="Or take this many altered copies of CHI.")
@click.option("--peer", is_flag=True, help="Also time ijson with constraints and batched UNWIND MERGE.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder in which to keep the database.")
def main(papers: int | None, copies: int | None, peer: bool, keep: Path | None) -> None:
    if keep and keep.exists():
        raise click.ClickException(f"{keep} exists already.")
    with tempfile.TemporaryDirectory(prefix="fieldrank-loading-") as folder:
        dump = Path(folder, "dump.json")
        if papers and not copies:
            generate(papers, dump)
        elif copies and not papers:
            copy_chi(copies, dump)
            papers = copies * CHI_PAPERS
        else:
            raise click.UsageError("Give either --papers or --copies.")
        with temporary_database(keep) as workspace:
            workspace.home.mkdir(parents=True, exist_ok=True)
            distribution.install(workspace.cache)
            rows = timed_load(workspace.home, dump)
        note = f"{papers:,} papers in {dump.stat().st_size / 1e9:.2f} GB, on {psutil.cpu_count()} cores."
        show([Table("First load", rows, [note])], "table")
        if peer:
            seconds = _timed_peer(dump)
            ratio = seconds / rows[-1]["seconds"]
            click.echo(f"The peer takes {seconds:,.0f} s: {ratio:.1f} times as long.")


if __name__ == "__main__":
    main()
