"""Boosted trees with the settings that the citation models share: small, and the same on every run."""

from typing import Any

import lightgbm
import numpy as np

_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.04,
    "feature_fraction": 0.6,
    "lambda_l2": 10,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}


def boost(
    features: np.ndarray,
    labels: np.ndarray,
    rounds: int,
    *,
    groups: list[int] | None = None,
    start: np.ndarray | None = None,
    **settings: Any,
) -> lightgbm.Booster:
    rows = lightgbm.Dataset(features, labels, group=groups, init_score=start)
    return lightgbm.train(_SETTINGS | settings, rows, rounds)


def margins(trees: lightgbm.Booster, features: Any) -> np.ndarray:
    """The sum of the trees for each row: a logit, or a ranker's score."""
    return np.asarray(trees.predict(np.asarray(features), raw_score=True)) if len(features) else np.zeros(0)
