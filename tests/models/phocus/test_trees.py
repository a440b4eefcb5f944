import lightgbm
import numpy as np
import pytest

from fieldrank.models.phocus.trained import load_models
from fieldrank.models.phocus.trees import boost


@pytest.mark.parametrize("leaf_rows", [5, 1000])
def test_trees_give_lightgbms_own_margins(leaf_rows):
    """Too few rows for a leaf leave a tree without a split."""
    rng = np.random.default_rng(0)
    features = rng.integers(-3, 4, (300, 4)).astype(np.float32)
    trees = boost(features, features[:, 0] * features[:, 1] > 0, 20, min_data_in_leaf=leaf_rows)
    assert trees.margins(features) == pytest.approx(
        lightgbm.Booster(model_str=trees.text).predict(features, raw_score=True)
    )


def test_so_do_the_shipped_ones():
    models = load_models()
    for trees in models.text.span, models.ranker.trees:
        peer = lightgbm.Booster(model_str=trees.text)
        features = np.random.default_rng(0).integers(0, 3, (200, peer.num_feature()))
        assert trees.margins(features) == pytest.approx(peer.predict(features, raw_score=True))
