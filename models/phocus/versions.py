"""Which models made a reading, so that a stored one can be told from today's."""

import hashlib
from functools import lru_cache
from pathlib import Path

FORMULA = 2
"""Rises with every change to a reading that a user's folder of models does not show, the shipped weights
included. The `formula` of the method `phocus` rises with it."""
QUICK = "-quick"
"""Ends the version of a reading that was made without the encoder."""


def model_version(folder: Path | None, *, quick: bool = False) -> str:
    """It changes when the folder's models are trained again."""
    heads = [] if folder is None else folder.glob("heads.safetensors")
    own = "".join(_digest(file, file.stat().st_mtime_ns) for file in heads)
    return f"{FORMULA}{own}{QUICK * quick}"


@lru_cache(maxsize=8)
def _digest(file: Path, _written: int) -> str:
    return f"-{hashlib.sha256(file.read_bytes()).hexdigest()[:12]}"
