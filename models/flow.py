"""The fixed point of scores that flow along citations, which Phocus and the PageRank family share."""

import numba
import numpy as np

from models.corpus import Corpus, Floats, Ints
from models.errors import ConvergenceError

TOLERANCE = 1e-9
MAX_SWEEPS = 1000


def settle(
    corpus: Corpus, initial: Floats, shares: Floats, factors: Floats | None = None, order: Ints | None = None
) -> Floats:
    """Solves x(A) = Σ over citing j of max(initial(j) + x(j), 0) · shares(j) · factors(j→A).

    Gauss-Seidel from the newest paper to the oldest: one sweep would be exact if every citation went to
    an earlier year, so later sweeps pass on only what cycles and same-year citations have changed. It
    ends when no paper's value has moved by more than `TOLERANCE`. Any `order` gives the same scores.

    Raises `ConvergenceError` where papers on a cycle pass on all that they get, or more.
    """
    received = np.zeros(corpus.papers)
    if order is None:
        order = np.argsort(-corpus.years.clip(0, 9999).astype(np.int16), kind="stable")
    starts = corpus.first_references
    passing = order[np.diff(starts)[order] > 0]
    passed = np.zeros(len(passing))
    in_order = (passing, starts[passing], starts[passing + 1], initial[passing], shares[passing])
    for _ in range(MAX_SWEEPS):
        if not _sweep(*in_order, corpus.cited, factors, passed, received):
            return received
    raise ConvergenceError(f"The scores did not settle in {MAX_SWEEPS} sweeps.")


@numba.njit(cache=True)
def _sweep(
    papers: Ints,
    starts: Ints,
    ends: Ints,
    initial: Floats,
    shares: Floats,
    cited: Ints,
    factors: Floats | None,
    passed: Floats,
    received: Floats,
) -> bool:
    moved = False
    for place in range(len(papers)):
        value = max(initial[place] + received[papers[place]], 0.0)
        change = value - passed[place]
        if abs(change) > TOLERANCE:
            moved = True
            passed[place] = value
            change *= shares[place]
            for citation in range(starts[place], ends[place]):
                received[cited[citation]] += change if factors is None else change * factors[citation]
    return moved


def walk(corpus: Corpus, restart: Floats, damping: float) -> Floats:
    """Solves x = restart + damping · W x, where W shares each paper among its references in the corpus."""
    shares = damping / np.maximum(np.diff(corpus.first_references), 1)
    return restart + settle(corpus, restart, shares)
