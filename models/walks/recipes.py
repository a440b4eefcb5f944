"""The settings of DeepWalk and node2vec, chosen by held-out edge AUC for their cost."""

from dataclasses import dataclass

DIMENSION = 10
"""GAEPIM's. Wider vectors are seldom within its threshold of each other, which leaves only degree."""


@dataclass(frozen=True)
class Recipe:
    hierarchical_softmax: bool
    """Otherwise negative sampling."""
    walks_per_node: int
    walk_length: int
    window: int
    learning_rate: float
    p: float = 1
    q: float = 1


DEEPWALK = Recipe(hierarchical_softmax=True, walks_per_node=10, walk_length=40, window=5, learning_rate=0.1)
NODE2VEC = Recipe(
    hierarchical_softmax=False, walks_per_node=10, walk_length=80, window=10, learning_rate=0.1, p=1, q=0.5
)
