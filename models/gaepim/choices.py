"""What the paper leaves open. docs/gaepim.md gives the held-out AUC behind each choice."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Choices:
    steps: int = 60
    pairs: int = 2048
    """Edges in each step's loss, with as many non-edges."""
    learning_rate: float = 0.08
    """Adam's, which falls to zero over the last half of the steps."""
    decay: float = 0.8
    """Adam's β1 and β2."""
    citations: Literal["both ways", "from references", "from citers"] = "both ways"
    """Which way messages run along a citation."""
    channels: int = 2
    """GTNPIM's M."""
    selector_rate: float = 0.64
    """The learning rate of GTNPIM's weights on edge types, which have far to go before a softmax selects."""


GCN_CHOICES = Choices(steps=80)
GTN_CHOICES = Choices(steps=50)
