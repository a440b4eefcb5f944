"""Hands the partitions to Dask, and remembers the steps that are finished."""

import gc
import logging
import os
import secrets
import shutil
import signal
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from distributed import Client, KilledWorker, LocalCluster, as_completed

from fieldrank.errors import RequestError
from fieldrank.etl.workers import WORKER_ENVIRONMENT, cores
from fieldrank.models.columns import Column, Values
from fieldrank.models.corpus import Ints
from fieldrank.progress import step
from fieldrank.snapshot.store import Store
from fieldrank.snapshot.world import read_json, write_json

Split = Callable[[Any], tuple[pa.Table, Ints]]
"""From an input to its rows, and the partition for which each is meant."""

LEAST_MEMORY = 1e9
"""For a worker, of which the libraries take half."""
_USUAL_MEMORY = 1.5e9
_LOCAL_SETTINGS = {
    **{f"distributed.nanny.pre-spawn-environ.{name}": value for name, value in WORKER_ENVIRONMENT.items()},
    # Freed memory must go back to the system, or Dask counts it against the worker's limit.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "distributed.nanny.pre-spawn-environ.ARROW_DEFAULT_MEMORY_POOL": "system",
    # Results are in files, so a worker that pauses has nothing to spill, and would never resume.
    "distributed.worker.memory.pause": False,
    # Python's own processes would import the user's script again.
    "distributed.worker.multiprocessing-method": "loky",
    # By default a shuffle may hold 1 GiB that waits to be sent, whatever the worker's memory.
    "distributed.p2p.comm.buffer": "100 MiB",
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


@contextmanager
def connected(scheduler: Any, workers: int | None, memory: str | None, spill: Path) -> Iterator[Client]:
    """A client of an address or a Dask cluster or, without one, of workers that listen on loopback only."""
    with ExitStack() as stack:
        try:
            address = scheduler or stack.enter_context(_local_cluster(workers, memory, spill))
            client = stack.enter_context(Client(address, set_as_default=False))
        except (OSError, ValueError) as error:
            failed = f"No Dask scheduler answers at {scheduler}" if scheduler else "The workers cannot start"
            raise RequestError(f"{failed}: {error}") from error
        with step("Waiting for a worker"):
            client.wait_for_workers(1)
        if scheduler is None:
            # Records hold no cycles, and are so many that looking for some is slow.
            client.run(gc.set_threshold, 100_000)
        try:
            yield client
        except KilledWorker as error:
            raise RequestError(
                "One task ended several workers in turn, which as a rule lack memory. Give each more, and "
                "run the command again. It keeps the finished steps."
            ) from error


@contextmanager
def _local_cluster(workers: int | None, memory: str | None, spill: Path) -> Iterator[LocalCluster]:
    from loky.backend.popen_loky_posix import Popen

    # Dask kills a worker that is slow to end, and loky's processes lack the method.
    Popen.kill = _kill
    whole, given = psutil.virtual_memory().total, dask.utils.parse_bytes(memory) if memory else None
    workers = workers or max(min(cores(), int(whole // (given or _USUAL_MEMORY))), 1)
    if (each := whole // workers if given is None else given) < LEAST_MEMORY:
        raise ValueError(
            f"each needs {LEAST_MEMORY / 1e9:.0f} GB of memory, and would have {each / 1e9:.2g}."
        )
    with dask.config.set(_LOCAL_SETTINGS):
        # Dask leaves the workers' variables in this process, where they would limit others to one thread.
        environment = os.environ.copy()
        with LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=given or "auto",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.ERROR,
            local_directory=str(spill),
        ) as cluster:
            for name in os.environ.keys() - environment.keys():
                del os.environ[name]
            os.environ.update(environment)
            yield cluster


def _kill(process: Any) -> None:
    with suppress(ProcessLookupError):
        os.kill(process.pid, signal.SIGKILL)


def each_of(client: Client, function: Callable[[Any], Any], inputs: Sequence[Any], doing: str) -> list[Any]:
    """`map` on the workers, for tasks that take long enough to show their progress."""
    futures = client.map(function, inputs, pure=False)
    with step(doing, len(inputs)) as progress:
        for future in as_completed(futures, loop=client.loop):
            future.result()
            progress.advance()
    return client.gather(futures)


class Cluster:
    def __init__(self, client: Client, store: Store) -> None:
        self.client, self.store = client, store
        self.log: list[dict[str, Any]] = []
        """A row for each step so far."""

    def once(self, doing: str, action: Callable[[], Any]) -> Any:
        """Does a step, unless an earlier run finished it. Either way it gives the result, through JSON."""
        mark, began = self.store.folder / f"{doing}.json", time.perf_counter()
        if is_due := not mark.exists():
            with step(doing):
                write_json(mark, action())
        seconds = round(time.perf_counter() - began, 1)
        self.log.append({"step": doing, "outcome": "done" if is_due else "kept", "seconds": seconds})
        return read_json(mark)

    def map(self, function: Callable[[int], Any]) -> list[Any]:
        return self.client.gather(self.client.map(function, range(self.store.partitions), pure=False))

    def column(self, read: Callable[..., Any], *names: str) -> Column:
        return Column(self, partial(read, *names))

    def save(self, name: str, column: Column) -> None:
        self.map(partial(self.store.write_values, name, column.program()))

    def keep(self, column: Values) -> "Kept":
        if isinstance(column, Kept):
            return column
        self.save(name := f"scratch-{secrets.token_hex(8)}", column)
        kept = Kept(self, name)
        weakref.finalize(kept, shutil.rmtree, self.store.folder / name, ignore_errors=True)
        return kept

    def shuffle(
        self, split: Split, receive: Callable[[int, pa.Table], Any], inputs: Sequence[Any] = ()
    ) -> list[Any]:
        """Gives `receive` each partition's rows, in the order of the inputs. By default those are partitions.

        Dask shuffles one row for all that an input has for a partition, since it takes 0.4 µs for each row.
        """
        count = self.store.partitions
        parcels = dd.from_map(
            partial(_parcels, split, count),
            list(enumerate(inputs or range(count))),
            meta=_frame([], 0),
            label=f"parcels-{secrets.token_hex(8)}",
        )
        with dask.config.set({"dataframe.shuffle.method": "p2p"}):
            arrived = parcels.set_index("partition", divisions=list(range(count + 1))).to_delayed()
        unpack = dask.delayed(partial(_unpack, receive), name=f"receive-{secrets.token_hex(8)}")
        return self.client.gather(self.client.compute([unpack(*each) for each in enumerate(arrived)]))


class Kept(Column):
    """A column whose values are in the store."""

    def __init__(self, cluster: Cluster, name: str) -> None:
        super().__init__(cluster, partial(cluster.store.values, name))
        self.name = name


def _frame(parcels: list[bytes], origin: int) -> pd.DataFrame:
    rows = pd.arrays.ArrowExtensionArray(pa.array(parcels, pa.large_binary()))
    return pd.DataFrame({"partition": np.arange(len(parcels)), "origin": origin, "rows": rows})


def _parcels(split: Split, count: int, numbered: tuple[int, Any]) -> pd.DataFrame:
    origin, given = numbered
    rows, partitions = split(given)
    order = np.argsort(partitions.astype(np.uint16), kind="stable")
    rows, parcels = rows.combine_chunks(), []
    for chosen in np.split(order, np.cumsum(np.bincount(partitions, minlength=count))[:-1]):
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), rows.schema) as stream:
            stream.write_table(rows.take(chosen))
        parcels.append(sink.getvalue().to_pybytes())
    return _frame(parcels, origin)


def _unpack(receive: Callable[[int, pa.Table], Any], partition: int, arrived: pd.DataFrame) -> Any:
    parcels = pa.array(arrived["rows"].array)
    order = np.argsort(arrived["origin"].to_numpy()).tolist()
    tables = [pa.ipc.open_stream(parcels[at].as_buffer()).read_all() for at in order]
    return receive(partition, pa.concat_tables(tables))
