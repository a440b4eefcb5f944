"""How far each leader's rank would move if the citations were drawn again.

Resampling counts each citation a Poisson number of times, which gives a score a known standard error. Each
trial here draws every score with its error, and sorts them.
"""

import random
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from fieldrank.graphdb.connection import Row

TRIALS = 200
MOST_RIVALS = 20_000
NOTE = (
    "The rank_range holds the rank in 95% of trials in which the citations are resampled. Where two ranges "
    "overlap much, the order of the two is not sure."
)
_TAIL = TRIALS // 40
_NOISES = 4099


def leaders_with_intervals(first: Callable[[int], list[Row]], limit: int) -> list[Row]:
    """`first(n)` gives the n leading rows with their `score` and `error`. Each gains an `interval`.

    Rows beyond the limit are read too, as far as they could overtake those within. Where that is too far,
    an interval has no high end, and past the first 20,000 rows there is none.
    """
    asked, read = min(10 * limit + 200, MOST_RIVALS), lru_cache(1)(first)
    while True:
        # The last two rounds share one reading.
        rows = read(max(asked if 2 * asked < MOST_RIVALS else MOST_RIVALS, limit))
        rivals, is_all = rows[:asked], len(rows) < asked
        scores, errors = [row["score"] for row in rivals], [row["error"] or 0.0 for row in rivals]
        found = rank_intervals(scores, errors, limit)
        sure = [(low, high if is_all or high <= asked // 2 else None) for low, high in found]
        if sure == found or asked == MOST_RIVALS:
            return [row | {"interval": ends} for row, ends in zip(rows, sure, strict=False)] + rows[
                asked:limit
            ]
        asked = min(4 * asked, MOST_RIVALS)


def rank_intervals(scores: Sequence[float], errors: Sequence[float], count: int) -> list[tuple[int, int]]:
    """For the first `count` of some falling scores. Papers that tie share all the places of their tie."""
    chance, size = random.Random(0), len(scores)
    noises, means, spreads = (
        np.array([chance.gauss() for _ in range(_NOISES)]),
        np.array(scores),
        np.array(errors),
    )
    below, up_to = np.empty((2, TRIALS, min(count, size)), np.int32)
    for trial, start in enumerate(chance.sample(range(_NOISES), TRIALS)):
        drawn = means + spreads * np.resize(np.roll(noises, -start), size)
        ordered = np.sort(drawn)
        below[trial], up_to[trial] = (ordered.searchsorted(drawn[:count], side) for side in ("left", "right"))
    best = (size + 1 - np.sort(up_to, axis=0)[-1 - _TAIL]).tolist()
    worst = (size - np.sort(below, axis=0)[_TAIL]).tolist()
    return [
        (min(low, rank), max(high, rank)) for rank, (low, high) in enumerate(zip(best, worst, strict=True), 1)
    ]


def columns(leader: Row) -> Row:
    low, high = leader.get("interval", (None, None))
    shown = None if low is None else str(low) if low == high else f"{low}–{high or ''}"
    return {"rank_range": shown, "rank_low": low, "rank_high": high}
