import numpy as np
import pytest

from fieldrank.models.phocus.bands import BANDS, FULLTEXT_MEAN, RELATED
from fieldrank.models.phocus.metadata import TYPICAL_OVERLAP, UNKNOWN, Bylines, metadata_factors


def factors(papers, citations):
    """Each paper is a list of (author, name, full name)."""
    entries = np.array([entry for paper in papers for entry in paper], np.int32).reshape(-1, 3)
    bylines = Bylines(np.cumsum([0, *map(len, papers)]), *entries.T)
    citing, cited = np.array(citations, np.int32).reshape(-1, 2).T
    return metadata_factors(bylines, citing, cited)


def test_factor_falls_with_overlap_and_stays_positive():
    team = [(n, n, n) for n in range(4)]
    papers = [
        team,
        *(team[:shared] + [(9 + n, n, n) for n in range(4 - shared)] for shared in range(5)),
    ]
    found, is_self = factors(papers, [(0, cited) for cited in range(1, 6)])
    assert (np.diff(found) < 0).all()
    assert BANDS[RELATED][0] <= found[-1] < found[0] <= 1
    assert is_self.tolist() == [False, True, True, True, True]
    assert np.interp(TYPICAL_OVERLAP, np.linspace(0, 1, 5), found) == pytest.approx(FULLTEXT_MEAN)


@pytest.mark.parametrize("few_steps", [0, 10**9])
def test_agrees_with_comparing_every_pair_of_authors(monkeypatch, few_steps):
    monkeypatch.setattr("fieldrank.models.compiling._FEW_STEPS", few_steps)
    rng = np.random.default_rng(0)

    def entry(author):
        short = rng.integers(UNKNOWN, 8)
        full = UNKNOWN if short == UNKNOWN else rng.choice([UNKNOWN, 2 * short, 2 * short + 1])
        return author if author < 20 else UNKNOWN, short, full

    def same(one, other):
        if other[0] != UNKNOWN:
            return one[0] == other[0]
        return one[1] == other[1] != UNKNOWN and (one[2] == other[2] or UNKNOWN in (one[2], other[2]))

    papers = [list(map(entry, rng.choice(30, rng.integers(5), replace=False))) for _ in range(40)]
    citations = rng.integers(40, size=(500, 2))
    overlaps = []
    for citing, cited in ((papers[a], papers[b]) for a, b in citations):
        shared = sum(any(same(one, other) for one in citing) for other in cited)
        overlaps.append(shared and 2 * min(shared, len(citing)) / (len(citing) + len(cited)))
    found, is_self = factors(papers, citations)
    np.testing.assert_allclose(found / found.max(), 1 - np.array(overlaps) / 2, rtol=1e-6)
    assert (is_self == (np.array(overlaps) > 0)).all()


def test_no_authors_and_no_citations():
    assert factors([[], []], [(0, 1)])[1].tolist() == [False]
    assert len(factors([[(0, UNKNOWN, UNKNOWN)]], [])[0]) == 0
