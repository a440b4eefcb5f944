"""What every method of the API shares: the workspace, and how arguments and tables are converted."""

from collections.abc import Iterable, Sequence
from operator import index
from os import PathLike
from pathlib import Path
from typing import Self

import pandas as pd

from fieldrank.errors import RequestError
from fieldrank.table import Table
from fieldrank.workspace import Workspace

File = str | PathLike[str]
Texts = str | Sequence[str]
Years = int | tuple[int | None, int | None] | None
"""One year, or the first and the last. None leaves an end open."""


class Base:
    def __init__(self, home: File | None = None) -> None:
        self.workspace = Workspace(optional_path(home))
        self.workspace.settings.check()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the connection. The managed server keeps running until `stop`."""
        self.workspace.disconnect()


def texts(given: Texts) -> Sequence[str]:
    return [given] if isinstance(given, str) else list(given)


def all_texts(given: Iterable[Texts]) -> list[str]:
    return [text for each in given for text in texts(each)]


def span(years: Years) -> tuple[int, int] | None:
    if years is None:
        return None
    try:
        first, last = years if isinstance(years, Iterable) else (years, years)
        first, last = 1 if first is None else index(first), 9999 if last is None else index(last)
    except (TypeError, ValueError):
        first = last = 0
    if not 1 <= first <= last <= 9999:
        raise RequestError(
            "`years` must be a year, or a first and a last year, as in (1990, 2015) or (2015, None)."
        )
    return first, last


def full_path(given: File) -> Path:
    """No shell stands between a notebook and Fieldrank to expand `~`."""
    return Path(given).expanduser()


def optional_path(given: File | None) -> Path | None:
    return full_path(given) if given else None


def existing(given: File) -> Path:
    if not (path := full_path(given)).exists():
        raise RequestError(f"{path} does not exist.")
    return path


def row_limit(n: int | None) -> int | None:
    if n is not None and n < 1:
        raise RequestError("`n` must be at least 1, or None for all.")
    return n


def frame(table: Table) -> pd.DataFrame:
    rows = pd.DataFrame(table.rows, columns=None if table.rows else list(table.shown))
    rows.attrs = {"title": table.title, "notes": table.notes}
    return rows
