import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from fieldrank.models.errors import ModelError
from fieldrank.models.gaepim.held_out import edge_auc, split_edges


@pytest.mark.parametrize("seed", range(5))
def test_training_sees_no_held_out_pair_and_loses_no_other(topical_field, seed):
    network, _ = topical_field(40, seed)
    split = split_edges(network, seed)
    whole, held = network.simple.toarray(), np.zeros((network.nodes, network.nodes))
    held[*split.edges] = 1

    np.testing.assert_array_equal(split.train.simple.toarray() + held + held.T, whole)
    assert split.edges.shape == split.non_edges.shape == (2, round(0.1 * (whole.sum() / 2)))
    assert not (whole + np.eye(network.nodes))[*split.non_edges].any()


def test_auc_matches_scikit_learn_with_ties(topical_field):
    network, features = topical_field(200)
    split, embedding = split_edges(network), np.sign(features)
    pairs = np.concatenate([split.edges, split.non_edges], axis=1)
    labels = np.repeat([1, 0], split.edges.shape[1])
    assert edge_auc(embedding, split) == pytest.approx(
        roc_auc_score(labels, (embedding @ embedding.T)[*pairs])
    )


@pytest.mark.parametrize("citations", [[], [(0, 1), (0, 2), (1, 2)]])
def test_an_empty_or_complete_network_cannot_be_split(network_of, citations):
    with pytest.raises(ModelError, match="held out"):
        split_edges(network_of(3, 0, 0, {"PP": citations}))
