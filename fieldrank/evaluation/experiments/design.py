"""What GAEPIM's experiments compare, and how often. It imports nothing heavy, so that the CLI can read it."""

from dataclasses import dataclass

EXPERIMENTS = ("network", "robustness", "cascade", "seeds", "ablation")
AUTOENCODERS = ("gcnpim", "gtnpim")
PAPERS_METHODS = (*AUTOENCODERS, "deepwalk", "node2vec", "closeness", "betweenness", "kshell", "hindex")
YARDSTICKS = ("citations", "degree", "random")
"""The orders that stand beside the methods in every table."""
PROBABILITIES = tuple(tenths / 10 for tenths in range(1, 11))
SEED_SET_PROBABILITIES = (0.1, 0.3, 0.5)


@dataclass(frozen=True)
class Design:
    methods: tuple[str, ...] = ()
    """By default, those of the paper that suit the size."""
    top: int = 50
    """How many papers are removed, or start a cascade."""
    runs: int = 8
    """Each run ranks anew with its own seed, and has its own cascades."""
    trials: int = 128
    """Cascades in each run."""
    averaged: bool = False
    """Whether a run of an embedding method is the average that `rank` stores, and not one model."""
    seed: int = 0
