"""What the library returns, and the CLI and the Python API present."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Table:
    title: str
    rows: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)
    """The counting rules behind the rows, and what a reader should know before trusting them."""
    shown: tuple[str, ...] = ()
    """The columns that a terminal shows, where all would not fit. CSV and JSON hold every column."""
    sideways: bool = False
    """Whether a terminal shows each column as a line, which suits a single row."""
    failed: bool = False
    """Whether the rows report a failure, for which the command exits with 1."""
