"""Local factors for citations that have no sentence, from the two papers' authors alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fieldrank.models.compiling import compiled
from fieldrank.models.corpus import Ints, Mask
from fieldrank.models.phocus.bands import FULLTEXT_MEAN

DISCOUNT = 0.5
"""The share of its weight that a citation loses when both papers have the same authors."""
TYPICAL_OVERLAP = 0.065
"""The mean author overlap of real citations: 0.067 on VIS and 0.062 on CHI. So the mean factor is within 1%
of the full-text mean, and a paper neither gains nor loses because its citers have full text."""
UNKNOWN = -1


@dataclass(frozen=True)
class Bylines:
    """The authors of paper p are the entries from `starts[p]` up to `starts[p + 1]`."""

    starts: Ints
    authors: Ints
    """A number for each person, or `UNKNOWN` for one whom only a printed reference names."""
    names: Ints
    """A number for each family name with a first initial, or `UNKNOWN`."""
    full_names: Ints
    """A number for each family name with a first given name, or `UNKNOWN` where only initials are known."""


def metadata_factors(bylines: Bylines, citing: Ints, cited: Ints) -> tuple[NDArray[np.float32], Mask]:
    """Each citation's local factor, and whether the two papers share an author.

        overlap = 2 |A ∩ B| / (|A| + |B|)                                    (Phocus, equation 1)
        factor  = FULLTEXT_MEAN (1 - DISCOUNT overlap) / (1 - DISCOUNT TYPICAL_OVERLAP)

    An author of the cited paper is in A ∩ B if the same person wrote the citing paper. One who is `UNKNOWN`
    is compared by name. It is quickest when each paper's references are adjacent.
    """
    overlap = author_overlaps(bylines, citing, cited)
    shared = overlap > 0
    overlap *= np.float32(-DISCOUNT)
    overlap += np.float32(1)
    overlap *= np.float32(FULLTEXT_MEAN / (1 - DISCOUNT * TYPICAL_OVERLAP))
    return overlap, shared


def author_overlaps(bylines: Bylines, citing: Ints, cited: Ints) -> NDArray[np.float32]:
    sizes = np.diff(bylines.starts)
    overlaps = np.zeros(len(citing), np.float32)
    if len(bylines.authors):
        # One signature, so that the kernel is compiled once.
        arrays = (*vars(bylines).values(), citing, cited)
        steps = len(citing) + int(sizes[citing].sum() + sizes[cited].sum())
        compiled(_overlaps, steps)(*(np.require(array, np.int32, ["C", "W"]) for array in arrays), overlaps)
    return overlaps


def _overlaps(
    starts: Ints,
    authors: Ints,
    names: Ints,
    full_names: Ints,
    citing: Ints,
    cited: Ints,
    overlaps: NDArray[np.float32],
) -> None:
    # Marking the citing paper's authors makes a comparison linear in the two lists' lengths. Its entries of
    # one name form a chain from `last_of_name` through `earlier`.
    marked_author = np.full(authors.max() + 2, -1, np.int32)
    last_of_name = np.full(names.max() + 1, -1, np.int32)
    earlier = np.full(len(authors), -1, np.int32)
    for edge in range(len(citing)):
        source, target = citing[edge], cited[edge]
        first, end = starts[source], starts[source + 1]
        if edge == 0 or source != citing[edge - 1]:
            for entry in range(first, end):
                marked_author[authors[entry]] = source
                if names[entry] != UNKNOWN:
                    last = last_of_name[names[entry]]
                    earlier[entry] = last if first <= last < entry else -1
                    last_of_name[names[entry]] = entry
        shared = 0
        for entry in range(starts[target], starts[target + 1]):
            if authors[entry] != UNKNOWN:
                shared += marked_author[authors[entry]] == source
            elif names[entry] != UNKNOWN:
                namesake, own = last_of_name[names[entry]], full_names[entry]
                while first <= namesake < end and UNKNOWN != own != full_names[namesake] != UNKNOWN:
                    namesake = earlier[namesake]
                shared += first <= namesake < end
        if shared:
            size, other = end - first, starts[target + 1] - starts[target]
            overlaps[edge] = 2 * min(shared, size) / (size + other)
