"""A set of papers and the citations among them, as arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

UNKNOWN_YEAR = 0


@dataclass(frozen=True)
class Authorship:
    """One entry for each author of each paper, ordered by paper and then by position."""

    paper: Ints
    author: Ints
    authors: int


@dataclass(frozen=True)
class Corpus:
    """Papers are numbered from 0 in the order of their ids, so the lower number wins a tie.

    Citations are distinct, hold no self-loop, and are ordered by citing and then cited paper.
    """

    years: Ints
    reference_counts: Ints
    """Distinct references of each paper, inside this corpus or not."""
    venues: Ints
    """Each paper's venue, numbered from 0, or -1."""
    authorship: Authorship
    citing: Ints
    cited: Ints
    local_factors: Floats
    self_citations: Mask

    @property
    def papers(self) -> int:
        return len(self.years)
