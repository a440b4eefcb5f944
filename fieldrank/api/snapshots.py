"""The API's `snapshot`."""

from typing import Any

import pandas as pd

from fieldrank.api.base import Base, File, existing, frame, full_path


class Snapshots(Base):
    def rank_snapshot(
        self,
        source: File,
        output: File,
        *,
        scheduler: Any = None,
        workers: int | None = None,
        memory: str | None = None,
        with_xpac: bool = False,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Ranks an OpenAlex snapshot on Dask, into a folder that `run` takes.

        `scheduler` is an address or a Dask cluster. It gives a row for each step.
        """
        from fieldrank.snapshot.rank import rank_snapshot

        return frame(
            rank_snapshot(existing(source), full_path(output), scheduler, workers, memory, seed, with_xpac)
        )
