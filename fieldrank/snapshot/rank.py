"""`snapshot rank`: the order of its steps, and what it keeps of an earlier run."""

import secrets
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock

from fieldrank.errors import RequestError
from fieldrank.ranking.methods import WORDS_UP_TO
from fieldrank.snapshot import plan, reading
from fieldrank.snapshot.world import FORMAT, TABLES, World, formulas
from fieldrank.table import Table
from fieldrank.wording import option_name

if TYPE_CHECKING:
    from distributed import Client

    from fieldrank.snapshot.cluster import Cluster

_LOCK = ".lock"


def rank_snapshot(
    source: Path,
    output: Path,
    scheduler: Any = None,
    workers: int | None = None,
    memory: str | None = None,
    seed: int = 0,
    with_xpac: bool = False,
) -> Table:
    """Ranks the works under `source`, and writes the tables into `output`. Gives a row for each step."""
    if not find_spec("distributed"):
        raise RequestError(
            "Ranking a snapshot needs Dask. Install it with `pip install 'fieldrank[snapshot]'`."
        )
    if scheduler is not None and (workers or memory):
        local, remote = f"{option_name('workers')} and {option_name('memory')}", option_name("scheduler")
        raise RequestError(f"{local} are for local workers, and do not go with {remote}.")
    if workers is not None and workers < 1:
        raise RequestError(f"{option_name('workers')} must be at least 1.")
    from fieldrank.snapshot.cluster import connected

    source, world = source.resolve(), World(output.resolve())
    if world.folder.is_relative_to(source) or source.is_relative_to(world.folder):
        raise RequestError("The snapshot and the output must not lie inside one another.")
    files = reading.files_of(source, with_xpac)
    wanted = {"format": FORMAT, "formulas": formulas(), "seed": seed, "files": list(files)}
    with _holding(world):
        state = world.state()
        rows = [{"step": "All steps", "outcome": "kept", "seconds": 0.0}]
        is_same = wanted.items() <= state.items()
        if not (is_same and state["finished"] and not world.lacking(state)):
            with connected(scheduler, workers, memory, world.folder / "spill") as client:
                kept = state if is_same and not state["finished"] else wanted
                state, rows = _rank(client, world, files, with_xpac, kept | {"source": str(source)})
        for leftover in (world.steps, world.folder / "spill"):
            shutil.rmtree(leftover, ignore_errors=True)
    notes = [
        "{works:,} works make {citations:,} citations, and have {authors:,} authors and {organizations:,} "
        "organizations. Each of these is what OpenAlex's ids say it is.".format(**state),
        *state["notes"],
    ]
    return Table(f"The ranked snapshot in {output}", rows, notes)


@contextmanager
def _holding(world: World) -> Iterator[None]:
    if (
        not world.exists
        and world.folder.exists()
        and any(each.name != _LOCK for each in world.folder.iterdir())
    ):
        raise RequestError(f"{world.folder} holds other files. Give a new or an empty folder.")
    world.folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(world.folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise RequestError(f"Another command is writing {world.folder}. Wait for it to finish.") from None
    try:
        if not world.exists:
            world.save({"finished": False})
        yield
    finally:
        lock.release()


def _rank(
    client: "Client", world: World, files: dict[str, Path], with_xpac: bool, state: dict[str, Any]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    from fieldrank.snapshot import steps

    cluster, state = _prepare(client, world, files, with_xpac, state)
    state |= steps.link(cluster, world, state)
    state |= steps.rank(cluster, world, state)
    for stale in (world.folder / "records").iterdir():
        if stale.stem not in files:
            stale.unlink()
    state |= {"finished": datetime.now(UTC).isoformat(timespec="seconds")}
    world.save(state)
    return state, cluster.log


def _prepare(
    client: "Client", world: World, files: dict[str, Path], with_xpac: bool, state: dict[str, Any]
) -> tuple["Cluster", dict[str, Any]]:
    """Reads the files that are new and, unless the state is that of an unfinished run, divides the works.

    An earlier output stays whole until every file has been read.
    """
    from fieldrank.snapshot.cluster import Cluster, each_of
    from fieldrank.snapshot.store import Store

    began = time.perf_counter()
    (world.folder / "records").mkdir(exist_ok=True)
    if not all(client.run(_can_see, [world.folder / "records", *list(files.values())[:1]]).values()):
        raise RequestError(f"The workers must see {state['source']} and {world.folder}, under these paths.")
    unread = [(name, file) for name, file in files.items() if not reading.summary_of(world, name)]
    unread.sort(key=lambda named: -named[1].stat().st_size)
    each_of(client, partial(reading.read_file, world, with_xpac), unread, "Reading the files")
    summaries = {name: reading.summary_of(world, name) or {} for name in files}
    if not any(summary["works"] for summary in summaries.values()):
        raise RequestError(f"{state['source']} holds none of OpenAlex's works, as JSON lines or Parquet.")
    if "partitions" not in state or not (world.steps / state["run"]).is_dir():
        world.save({"finished": False, "source": state["source"]})
        for name in ("steps", *TABLES):
            shutil.rmtree(world.folder / name, ignore_errors=True)
            (world.folder / name).mkdir()
        world.save(state := state | _plan(client, summaries))
    (folder := world.steps / state["run"]).mkdir(exist_ok=True)
    for scratch in folder.glob("scratch-*"):
        shutil.rmtree(scratch, ignore_errors=True)
    cluster = Cluster(client, Store(folder, state["partitions"]))
    outcome = f"read {len(unread):,} of {len(files):,}"
    cluster.log.append(
        {"step": "Reading the files", "outcome": outcome, "seconds": round(time.perf_counter() - began, 1)}
    )
    return cluster, state


def _can_see(paths: list[Path]) -> bool:
    return all(path.exists() for path in paths)


def _plan(client: "Client", summaries: dict[str, dict[str, Any]]) -> dict[str, Any]:
    bounds = plan.bounds_for(summaries.values(), client.scheduler_info(n_workers=-1)["workers"].values())
    counts = sum((Counter(each["counts"]) for each in summaries.values()), Counter())
    left_out = [each["left_out"] for each in summaries.values() if "left_out" in each]
    notes = [f"{subject}: {number:,}." for subject, number in counts.items()]
    if left_out:
        notes.append(f"Files left out because they hold no works: {len(left_out):,}, such as {left_out[0]}.")
    return {
        "finished": False,
        # Tasks of a killed command may still be running, and must not write among the steps of another plan.
        "run": secrets.token_hex(4),
        "partitions": len(bounds) + 1,
        "bounds": bounds,
        "records": {name: each["groups"] for name, each in summaries.items() if each["groups"]},
        "has_words": sum(each["works"] for each in summaries.values()) <= WORDS_UP_TO,
        "notes": notes,
    }
