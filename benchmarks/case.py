"""What a speed case is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmarks.inputs import Inputs

SIZES = ("small", "chi", "large")
INPUTS = (*SIZES, "hepth", "wos")


@dataclass(frozen=True)
class Work:
    """`run` is timed. It may return a note for the table, such as the accuracy that it reached."""

    run: Callable[[], object]
    scale: float = 1
    """For work done on a sample: how many times larger the whole is."""
    quick: float = 2
    """If it takes fewer seconds than this, it is repeated, and the median counts."""


Side = Callable[["Inputs"], Work]
"""Prepares and warms up, untimed, in a process of its own."""


@dataclass(frozen=True)
class Case:
    name: str
    ours: Side
    peer: Side | None = None
    peer_name: str = ""
    sizes: tuple[str, ...] = SIZES
