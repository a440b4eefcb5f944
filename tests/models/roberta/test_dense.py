import numpy as np
import pytest

from fieldrank.models.roberta.avx2 import ZERO
from fieldrank.models.roberta.dense import avx2_product, can_multiply_bytes, onednn_product, rounded_weights

pytestmark = pytest.mark.skipif(not can_multiply_bytes(), reason="this processor has no AVX2")


@pytest.mark.parametrize("product", [avx2_product, onednn_product])
@pytest.mark.parametrize("rows", [1, 13, 128])
def test_products_of_bytes_are_exact_at_their_largest(product, rows):
    """Weights all alike strain sums of eight, and sparse ones sums of two. The rows have their signs."""
    rng = np.random.default_rng(0)
    real = rng.normal(size=(64, 768)).astype(np.float32)
    real[:16], real[0], real[1] = np.sign(real[:16]), 1, -1
    real[16:32] = np.sign(real[16:32]) * (np.arange(768) % 16 < 2)
    weights, steps = rounded_weights(real, np.ones(768, np.float32))
    assert (np.abs(weights * steps[:, None] - real) <= 0.501 * steps[:, None]).all()
    signed = 127 * np.sign(np.concatenate([real, -real])[:rows]).astype(int)

    found = product(weights, steps)((signed + ZERO).astype(np.uint8))

    np.testing.assert_allclose(found, signed @ weights.T.astype(int) * steps, rtol=1e-6)
