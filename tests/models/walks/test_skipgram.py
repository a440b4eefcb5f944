import heapq

import numpy as np
import pytest
from scipy.special import expit

from fieldrank.models.walks import skipgram
from fieldrank.models.walks.walking import random_state


def path(paths, leaf):
    """The parents and sides from a leaf up to the root."""
    steps = slice(*paths.starts[leaf : leaf + 2] * skipgram.GROUP)
    return [
        (int(row), int(half) // 2)
        for row, half in zip(paths.parents[steps], paths.halves[steps], strict=True)
        if half != 1
    ]


def paths_of(frequencies):
    return skipgram.huffman_paths(frequencies, np.argsort(frequencies))


def random_rows(rng, count):
    rows = skipgram.zero_rows(count)
    rows[:] = rng.normal(0, 0.4, rows.shape)
    return rows


def plain_descent(vectors, outputs, pairs, rate, targets):
    vectors, outputs = vectors.astype(float), outputs.astype(float)
    for node, context in pairs:
        gradient = np.zeros(vectors.shape[1])
        for output, label in targets(context):
            error = rate * (label - expit(vectors[node] @ outputs[output]))
            gradient += error * outputs[output]
            outputs[output] += error * vectors[node]
        vectors[node] += gradient
    return vectors, outputs


@pytest.mark.parametrize("leaves", [2, 3, 17, 100])
def test_the_huffman_code_is_optimal_and_its_codes_are_distinct(leaves):
    frequencies = np.random.default_rng(leaves).zipf(1.6, leaves).astype(float)
    codes = [path(paths_of(frequencies), leaf) for leaf in range(leaves)]
    heap, optimum = sorted(frequencies), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        optimum += merged
    assert frequencies @ [len(code) for code in codes] == optimum
    assert len({tuple(side for _, side in code) for code in codes}) == leaves


def assert_moved_alike(before, found, expected):
    """A few pairs' errors are found at once, so the steps differ a little from those taken in turn."""
    for start, ours, plain in zip(before, found, expected, strict=True):
        assert np.abs(ours - plain).max() < 0.03 * np.abs(plain - start).max()


def test_hierarchical_softmax_takes_the_steps_of_a_plain_version():
    rng = np.random.default_rng(0)
    rows, pairs = (random_rows(rng, 20), random_rows(rng, 28)), rng.integers(20, size=(61, 2), dtype="u4")
    rows[1][19:] = 0
    before, paths = [each.copy() for each in rows], paths_of(2.0 ** np.arange(20))
    expected = plain_descent(*rows, pairs, 0.005, lambda context: path(paths, context))
    skipgram.descend_hierarchical(*rows, pairs, 0.005, paths)
    assert_moved_alike(before, rows, expected)
    assert not rows[1][19:].any()


def test_negative_sampling_takes_the_steps_of_a_plain_version():
    rng = np.random.default_rng(0)
    rows, pairs = (random_rows(rng, 9), random_rows(rng, 9)), rng.integers(8, size=(61, 2), dtype="u4")
    before = [each.copy() for each in rows]
    expected = plain_descent(*rows, pairs, 0.002, lambda context: [(context, 1)] + [(8, 0)] * 5)
    skipgram.descend_sampled(*rows, pairs, 0.002, np.array([8], np.uint32), random_state(rng))
    assert_moved_alike(before, rows, expected)
