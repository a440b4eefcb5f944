from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from benchmarks.quality.rings import choose_rings, cidre, detection, planted
from fieldrank.models.citation_groups import citation_groups, isolated_citations
from fieldrank.models.citers import Citers
from fieldrank.models.ties import ties


def teams_of(corpus):
    return [set(corpus.authorship.author[corpus.authorship.paper == at]) for at in range(corpus.papers)]


def circle_by_the_rules(corpus, author, named, placed):
    teams, pairs = teams_of(corpus), list(zip(corpus.citing, corpus.cited, strict=True))
    own = {paper for paper, team in enumerate(teams) if author in team}
    citing = [a for a, b in pairs if b in own]
    others = [paper for paper in citing if paper not in own]
    coauthors = set().union(*(teams[paper] for paper in own))
    cited = set().union(*(teams[b] for a, b in pairs if a in own and b not in own))
    times = Counter(person for paper in others for person in teams[paper])
    most = set(sorted(times, key=lambda person: (-times[person], person))[:5])
    return [
        len(citing) - len(others),
        sum(bool(teams[paper] & coauthors) for paper in others),
        sum((placed[paper] & named[author]).any() and not teams[paper] & coauthors for paper in others),
        *(sum(bool(teams[paper] & people) for paper in others) for people in (cited, most)),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_an_authors_shares_follow_their_rules_and_stand_among_peers(grown, seed):
    corpus, rng = grown(seed, 300), np.random.default_rng(seed)
    named, placed = (rng.random((rows, 6)) < 0.2 for rows in (corpus.authorship.authors, corpus.papers))
    citers = Citers(corpus, sparse.csr_array(named), sparse.csr_array(placed), np.ones(corpus.papers, bool))
    for author in range(0, corpus.authorship.authors, 7):
        assert citers.circle(author).counts.tolist() == circle_by_the_rules(corpus, author, named, placed)
    standing = citers.standing(author := citers.citations.argmax())
    theirs = np.array([citers.circle(peer).shares[4] for peer in standing.peers])
    own = standing.circle.shares[4]
    assert standing.percentiles[4] == pytest.approx(100 * np.mean((theirs < own) + (theirs == own) / 2))
    assert author not in standing.peers
    assert citers.papers[standing.peers].mean() > citers.papers.mean()
    assert np.isnan(citers.standing(citers.citations.argmin()).percentiles).all()


@pytest.mark.parametrize("seed", range(2))
def test_a_citation_is_isolated_where_no_third_paper_links_its_ends(grown, seed):
    corpus = grown(seed, 200)
    tested, trusted = np.random.default_rng(seed).random((2, len(corpus.cited))) < 0.8
    near = [set() for _ in range(corpus.papers)]
    for a, b in zip(corpus.citing[trusted], corpus.cited[trusted], strict=True):
        near[a].add(b)
        near[b].add(a)
    alone = [not near[a] & near[b] for a, b in zip(corpus.citing, corpus.cited, strict=True)]
    assert (isolated_citations(corpus, tested, trusted) == tested & alone).all()


def test_planted_rings_are_found_and_nobody_else(grown):
    corpus, rng, topics = grown(0, 2000), np.random.default_rng(0), np.zeros(2000, int)
    assert citation_groups(corpus, ties(corpus)) == []
    rings = choose_rings(corpus, topics, rng)
    changed, teams = planted(corpus, rings, rng), teams_of(corpus)
    groups = citation_groups(changed, ties(changed))
    found = detection(corpus, rings, [group.members for group in groups])
    assert (found["rings_found"], found["others_listed"]) == (1, 0)
    assert found["members_listed"] > detection(corpus, rings, cidre(changed, topics))["members_listed"]
    for group in groups:
        members = set(group.members)
        assert not any(len(team & members) > 1 for team in teams)
        pairs = enumerate(zip(changed.citing, changed.cited, strict=True))
        among = [
            at
            for at, (a, b) in pairs
            if teams[a] & members and teams[b] & members and not teams[a] & teams[b]
        ]
        assert group.citations.tolist() == among
    assert citation_groups(changed, ties(changed), changed.years < 2003) == []


@pytest.mark.parametrize(("pattern", "listed"), [("ring", 1), ("team", 0), ("subject", 0), ("followers", 0)])
def test_coauthorship_a_subject_and_following_explain_a_group(corpus_of, pattern, listed):
    """Four authors write six papers each in turn, among strangers who cite each other and a classic."""
    teams = [[paper % 4] for paper in range(24)] + [[paper] for paper in range(24, 1500)]
    citations = [(a, b) for b, a in combinations(range(24), 2) if a - b < 4]
    if pattern == "followers":
        citations = [(a, b) for a in range(24) for b in range(24) if a % 4 > 1 >= b % 4 and (a + b) % 3]
    if pattern == "subject":
        citations += [(paper, 24) for paper in range(24)]
    if pattern == "team":
        teams[30] = [0, 1, 2, 3]
    corpus = corpus_of([2000] * 1500, citations + [(paper + 1, paper) for paper in range(40, 1499)], teams)
    assert [group.members.tolist() for group in citation_groups(corpus, ties(corpus))] == [
        [0, 1, 2, 3]
    ] * listed


@pytest.mark.parametrize("teams", [[[]] * 5, [[0]] * 5, [[0], [1], [0], [1], [2]]])
@pytest.mark.parametrize("citations", [[], [(1, 0), (2, 1)]])
def test_a_corpus_may_lack_authors_citations_and_years(corpus_of, teams, citations):
    corpus = corpus_of([0] * 5, citations, teams)
    assert citation_groups(corpus, ties(corpus)) == []
    nowhere = (sparse.csr_array((rows, 0)) for rows in (corpus.authorship.authors, 5))
    citers = Citers(corpus, *nowhere, np.ones(5, bool))
    for author in range(corpus.authorship.authors):
        assert np.isnan(citers.standing(author).percentiles).all()
        assert sum(each.citations for each in citers.leading(author, None)) == citers.circle(author).totals[3]
