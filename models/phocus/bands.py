"""The four classes of Phocus's table 2, and their projection to a local factor in [-1, 1]."""

NEGATIVE, RELATED, USES, EXTENDS = range(4)
CLASS_NAMES = ("negative", "related", "uses", "extends")

# The gaps keep the best of one class below the worst of the next, and every band clear of 0.
BANDS = ((-1.0, -0.05), (0.05, 0.35), (0.4, 0.65), (0.7, 1.0))

FULLTEXT_MEAN = 0.30
"""The mean local factor that the shipped models give on real full texts. See docs/model-card.md."""


def local_factor(citation_class: int, score: float) -> float:
    """low + score * (high - low): the class picks a band, and the ranker's score a place in it.

    Only class 0 is negative. The result depends on no other reference, so removing one from a list
    never reorders the rest (Phocus, section 4.2).
    """
    if citation_class not in range(len(BANDS)) or not 0 <= score <= 1:
        raise ValueError(f"A class is 0 to 3 and a score 0 to 1, not {citation_class} and {score}.")
    low, high = BANDS[citation_class]
    return low + score * (high - low)
