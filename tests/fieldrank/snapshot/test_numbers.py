import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldrank.errors import RequestError
from fieldrank.snapshot.kernels import add_along, distinct
from fieldrank.snapshot.plan import bounds_for
from fieldrank.snapshot.reading import NO_KEY, keys_of


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text("0123456789", min_size=1, max_size=17).map("W".__add__), unique=True))
def test_keys_are_distinct_and_in_the_order_of_the_ids_as_text(ids):
    keys = keys_of(pa.array(sorted(ids), pa.string()))
    assert (np.diff(keys, prepend=NO_KEY) > 0).all()


def test_other_ids_have_no_key():
    ids = ["", "W", "A12", "W1x", "W-1", "W" + "9" * 18, "W" + "é" * 20, "é12", "W١"]
    assert list(keys_of(pa.array([*ids, "W1"])) == NO_KEY) == [True] * len(ids) + [False]


def test_partitions_are_even_and_as_many_as_the_memory_needs():
    files = [{"keys": list(range(first, 6000, 2)), "weights": [1e6] * 3000} for first in (0, 1)]
    bounds = bounds_for(files, [{"memory_limit": 6e9, "nthreads": 2}] * 50)
    assert len(bounds) == 499 and set(np.diff(bounds)) == {12}
    with pytest.raises(RequestError, match=r"needs 0\.75 GB"):
        bounds_for(files, [{"memory_limit": 2e9, "nthreads": 8}])


def test_the_loops_equal_numpy_on_numbers_beyond_32_bits():
    rng = np.random.default_rng(0)
    for size in (0, 1, 3000):
        numbers = rng.integers(900, size=size) << 32 | rng.integers(130, size=size)
        for found, expected in zip(distinct(numbers), np.unique(numbers, return_inverse=True), strict=True):
            np.testing.assert_array_equal(found, expected)
    rows, weights = rng.integers(7, size=3000, dtype=np.int32), rng.random(3000)
    for width in (1, 3):
        values, sums, expected = rng.random((130, width)), np.zeros((7, width)), np.zeros((7, width))
        add_along(rows, numbers, weights, values, sums)
        np.add.at(expected, rows, values[numbers % 2**32] * weights[:, None])
        np.testing.assert_allclose(sums, expected)
