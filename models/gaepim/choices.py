"""What the paper fixes and what it leaves open. docs/gaepim.md gives the held-out AUC behind each choice."""

from dataclasses import dataclass
from typing import Literal

HIDDEN = 10
"""The paper's d1 = d2 = d3 = d4."""


@dataclass(frozen=True)
class Choices:
    steps: int = 60
    learning_rate: float = 0.05
    """Adam's, which falls to zero over the last half of the steps."""
    pairs: int = 8192
    """Edges in each step's loss, with as many non-edges."""
    citations: Literal["both", "from references", "from citers"] = "both"
    """Which way messages run along a citation."""
    channels: int = 2
    """GTNPIM's M."""
