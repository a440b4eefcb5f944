"""Writing a file for the user, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fieldrank.errors import RequestError


def check_target(path: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise RequestError(f"There is no folder {path.parent}.")
    if path.exists() and not (overwrite and path.is_file()):
        raise RequestError(f"{path} exists. Give another name or, to replace a file, add --force.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block succeeds."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.unfinished")
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
