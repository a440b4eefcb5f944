import numba
import numpy as np
import pytest
import torch

from fieldrank.models.errors import ModelError
from fieldrank.models.gaepim import similarity
from fieldrank.models.gaepim.similarity import similarity_counts, similarity_scores, sums_with_torch


def dense_counts(embedding, threshold=0.95):
    rows = np.asarray(embedding, np.float64)
    norms = np.linalg.norm(rows, axis=1)
    cosines = rows @ rows.T / np.maximum(np.outer(norms, norms), 1e-300)
    return np.where(cosines > threshold, cosines, 0).sum(axis=1)


def clustered(seed, nodes, width):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(6, width))[rng.integers(6, size=nodes)] + rng.normal(0, 0.22, (nodes, width))
    rows[rng.integers(nodes, size=nodes // 10)] = rows[0]
    rows[rng.integers(nodes, size=nodes // 20)] = 0
    return (np.maximum(rows, 0) if seed % 2 else rows).astype(np.float32)


def test_worked_example(network_of):
    network = network_of(4, 0, 0, {"PP": [(0, 2), (2, 0), (3, 1)]})
    # The first two rows have the cosine 24/25.
    scores, counts = similarity_scores(np.array([[3, 4], [8, 6], [1, 0], [0, 0]]), network)
    np.testing.assert_allclose(counts, [1.96, 1.96, 1, 0], rtol=1e-6)
    np.testing.assert_allclose(scores, [2.96, 1.96, 2.96, 1.96], rtol=1e-6)


@pytest.mark.parametrize("nodes", [1, 2, 79, 80, 81, 161, 1900])
@pytest.mark.parametrize(("seed", "width"), list(enumerate([1, 2, 3, 10, 20, 128])))
def test_counts_match_the_dense_matrix(nodes, seed, width):
    embedding = clustered(seed, nodes, width)
    for threshold in (0.95, 0.3):
        np.testing.assert_allclose(
            similarity_counts(embedding, threshold), dense_counts(embedding, threshold), rtol=1e-5
        )


def test_more_tiles_than_stripes_on_any_number_of_threads(monkeypatch):
    embedding = clustered(1, similarity.STRIPES * similarity.TILE + 300, 4) + 0.01
    runs = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        runs.append(similarity_counts(embedding))
    np.testing.assert_array_equal(*runs)
    unit = embedding / np.linalg.norm(embedding.astype(np.float64), axis=1, keepdims=True)
    np.testing.assert_allclose(runs[0], 1 + sums_with_torch(unit, 0.95, "cpu"), rtol=1e-5)


@pytest.mark.parametrize(("offset", "count"), [(1e-10, 1.95), (-1e-10, 1)])
def test_pairs_closer_to_the_threshold_than_float32_can_tell(offset, count):
    cosine = 0.95 + offset
    np.testing.assert_allclose(similarity_counts(np.array([[1, 0], [cosine, np.sqrt(1 - cosine**2)]])), count)


def test_nodes_like_no_other_tie_exactly():
    assert set(similarity_counts(np.random.default_rng(0).normal(size=(600, 64)))) == {1}


@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))],
)
def test_the_gpus_code_matches_the_dense_matrix(monkeypatch, device):
    monkeypatch.setattr(similarity, "PAIRS_AT_ONCE_ON_GPU", 50_000)
    rows = clustered(0, 700, 10).astype(np.float64) + 0.01
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    np.testing.assert_allclose(1 + sums_with_torch(unit, 0.95, device), dense_counts(rows))


def test_a_diverged_embedding_or_a_wrong_threshold_is_refused():
    with pytest.raises(ModelError, match="not finite"):
        similarity_counts(np.array([[1, np.nan]]))
    with pytest.raises(ModelError, match="threshold"):
        similarity_counts(np.eye(2), 1)
