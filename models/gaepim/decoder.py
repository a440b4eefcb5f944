"""The inner-product decoder and its loss, on listed pairs only."""

import numba
import numpy as np

from models.corpus import Floats, Ints
from models.gaepim.choices import HIDDEN


@numba.njit(cache=True, nogil=True, fastmath=True)
def loss_gradient(codes: Floats, pairs: Ints, edges: int) -> Floats:
    """The gradient in Z of each member's mean cross-entropy of σ(Z_i · Z_j).

    `codes` is members × nodes × 10. The first `edges` columns of `pairs` are edges and the others are
    non-edges. Equations 6 and 10 have edges only, which predicting 1 everywhere would satisfy.
    """
    gradient = np.zeros(codes.shape, np.float32)
    count = pairs.shape[1]
    errors = np.empty(count, np.float32)
    for member in range(len(codes)):
        z, into = codes[member], gradient[member]
        for pair in range(count):
            first, second = np.uint64(pairs[0, pair]), np.uint64(pairs[1, pair])
            logit = np.float32(0)
            for axis in range(HIDDEN):
                logit += z[first, axis] * z[second, axis]
            errors[pair] = min(max(logit, np.float32(-30)), np.float32(30))
        for pair in range(count):
            chance = np.float32(1) / (np.float32(1) + np.exp(-errors[pair]))
            errors[pair] = (chance - np.float32(pair < edges)) / np.float32(count)
        for pair in range(count):
            first, second = np.uint64(pairs[0, pair]), np.uint64(pairs[1, pair])
            error = errors[pair]
            for axis in range(HIDDEN):
                into[first, axis] += error * z[second, axis]
                into[second, axis] += error * z[first, axis]
    return gradient
