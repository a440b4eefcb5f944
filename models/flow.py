"""The fixed point of scores that flow along citations, which Phocus and the PageRank family share."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from fieldrank.models.corpus import Corpus, Floats, Ints
from fieldrank.models.errors import ConvergenceError

TOLERANCE = 1e-9
MAX_SWEEPS = 1000


def fixed_point(corpus: Corpus, initial: Floats, shares: Floats, factors: Floats | None = None) -> Floats:
    """Solves x(A) = Σ over citing j of max(initial(j) + x(j), 0) · shares(j) · factors(j→A).

    Gauss-Seidel from the newest year to the oldest, in which a paper passes on only its change. Each year
    is settled, with the two after it, before the next begins, so most citations are visited once. It ends
    when no paper of any year would move by more than `TOLERANCE`. The years decide only the order of
    updates, never the result.

    Raises `ConvergenceError` where papers on a cycle pass on all that they get, or more.
    """
    lateness = 9999 - corpus.years.clip(0, 9999).astype(np.int16)
    order, sizes = np.argsort(lateness, kind="stable"), np.bincount(lateness)
    year_ends = np.cumsum(sizes[sizes > 0])
    windows = [*zip([0, 0, 0, *year_ends], year_ends, strict=False), (0, corpus.papers)]
    starts, passed, received = corpus.first_references, np.zeros(corpus.papers), np.zeros(corpus.papers)
    in_order = (order, starts[order], starts[1:][order], initial[order], shares[order], passed)
    weights = np.ones(len(corpus.cited), np.float32) if factors is None else factors
    for first, end in windows:
        arrays: list[Any] = [*(each[first:end] for each in in_order), corpus.cited, weights, received]
        if not _settle_window(*arrays):
            raise ConvergenceError(f"The scores did not settle in {MAX_SWEEPS} sweeps.")
    return received


@numba.njit(cache=True, nogil=True)
def _settle_window(
    papers: Ints,
    starts: Ints,
    ends: Ints,
    initial: Floats,
    shares: Floats,
    passed: Floats,
    cited: Ints,
    factors: Floats,
    received: Floats,
) -> bool:
    # Indices are cast to unsigned, which spares numba's test for negative ones.
    due = np.empty(len(papers) + 1, np.int64)
    for _ in range(MAX_SWEEPS):
        count = 0
        for place, paper in enumerate(papers):
            due[count] = place
            value = max(initial[place] + received[np.uint64(paper)], 0.0)
            count += not abs(value - passed[place]) <= TOLERANCE
        if not count:
            return True
        for turn in range(count):
            place, ahead = due[turn], due[min(turn + 16, count - 1)]
            # A year's papers lie far apart, so without this the loop mostly waits for memory.
            for citation in (starts[ahead], starts[ahead] + 8, ends[ahead]):
                _prefetch(cited, citation)
                _prefetch(factors, citation)
            value = max(initial[place] + received[papers[place]], 0.0)
            change = (value - passed[place]) * shares[place]
            passed[place] = value
            for each in range(np.uint64(starts[place]), np.uint64(ends[place])):
                received[np.uint64(cited[each])] += change * factors[each]
    return False


def _lower_prefetch(_: Any, array: Any, index: Any) -> Any:
    """Asks the processor to fetch `array[index]`. It reads nothing, so any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data, number = context.make_array(array)(context, builder, arguments[0]).data, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(0), number(3), number(1)])

    return numba.void(array, numba.int64), generate


_prefetch: Any = intrinsic(_lower_prefetch)
