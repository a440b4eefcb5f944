"""Boosted trees with the settings that the citation models share: small, and the same on every run.

LightGBM grows them. They are applied here, since importing it takes 2 s, which is longer than a paper needs.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.04,
    "feature_fraction": 0.6,
    "lambda_l2": 10,
    "use_missing": False,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}


class _Split(NamedTuple):
    column: int
    threshold: float
    at_most: "_Split | float"
    above: "_Split | float"


class Trees:
    def __init__(self, text: str) -> None:
        """From LightGBM's text of a model with numerical features. Other text is a ValueError or KeyError."""
        self.text = text
        self._roots = list(map(_parsed, text[: text.index("end of trees")].split("\nTree=")[1:]))

    def margins(self, features: ArrayLike) -> np.ndarray:
        """The sum of the trees for each row: a logit, or a ranker's score. Give many rows at once."""
        columns = np.asarray(features, float).T.copy()

        def value(node: _Split | float) -> np.ndarray | float:
            if not isinstance(node, _Split):
                return node
            return np.where(columns[node.column] <= node.threshold, value(node.at_most), value(node.above))

        total = np.zeros(columns.shape[1])
        for root in self._roots:
            total += value(root)
        return total


def boost(
    features: np.ndarray,
    labels: np.ndarray,
    rounds: int,
    *,
    groups: list[int] | None = None,
    start: np.ndarray | None = None,
    **settings: Any,
) -> Trees:
    import lightgbm

    rows = lightgbm.Dataset(features, labels, group=groups, init_score=start)
    return Trees(lightgbm.train(_SETTINGS | settings, rows, rounds).model_to_string())


def _parsed(tree: str) -> _Split | float:
    fields = {name: value.split() for name, _, value in (line.partition("=") for line in tree.splitlines())}

    def node(number: int) -> _Split | float:
        if number < 0:
            return float(fields["leaf_value"][~number])
        children = (node(int(fields[side][number])) for side in ("left_child", "right_child"))
        return _Split(int(fields["split_feature"][number]), float(fields["threshold"][number]), *children)

    return node(0 if fields["split_feature"] else -1)
