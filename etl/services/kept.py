"""Answers that were paid for, on disk."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from fieldrank.etl.errors import InputError

_COLUMNS = "key TEXT PRIMARY KEY, time REAL, is_empty INT, value BLOB"


class Kept:
    """JSON values by key, each with its time. Without a `path`, they last until it is closed."""

    def __init__(self, path: Path | None = None) -> None:
        try:
            self._database = sqlite3.connect(path or "", timeout=60)
            self._database.execute(f"CREATE TABLE IF NOT EXISTS answers ({_COLUMNS})")
        except sqlite3.Error as error:
            raise InputError(
                f"The kept answers in {path} cannot be used: {error}. Delete that file."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def get(self, key: str) -> Any:
        """None if there is none."""
        row = self._database.execute("SELECT value FROM answers WHERE key = ?", [key]).fetchone()
        return row and json.loads(zlib.decompress(row[0]))

    def put(self, values: Mapping[str, Any]) -> None:
        rows = [
            (key, time.time(), not value, zlib.compress(json.dumps(value).encode(), 3))
            for key, value in values.items()
        ]
        with self._database:
            self._database.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)

    def forget(self, keys: Iterable[str]) -> None:
        with self._database:
            self._database.executemany("DELETE FROM answers WHERE key = ?", zip(keys))

    def expire(self, seconds: float = 0, empty_seconds: float = 0) -> None:
        """Forgets the values that are older than `seconds` or, if they are empty, than `empty_seconds`."""
        with self._database:
            self._database.execute(
                "DELETE FROM answers WHERE time <= ? - iif(is_empty, ?, ?)",
                (time.time(), empty_seconds, seconds),
            )

    def oldest(self) -> float | None:
        """The time of the oldest value."""
        return self._database.execute("SELECT min(time) FROM answers").fetchone()[0]
