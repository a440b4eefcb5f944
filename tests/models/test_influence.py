from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from benchmarks.quality.rankings import planted_percentile
from benchmarks.quality.rings import choose_rings, planted
from fieldrank.models import ties
from fieldrank.models.corpus import Corpus
from fieldrank.models.evaluation.measures import age_bias
from fieldrank.models.influence import evidence, influence, is_cut_out


def with_rings(corpus, seed, count=6):
    rng = np.random.default_rng(seed)
    return planted(corpus, choose_rings(corpus, np.zeros(corpus.papers, int), rng, count), rng)


def by_the_rules_of_ties(corpus):
    authorship = corpus.authorship
    teams = [set(authorship.author[authorship.paper == paper]) for paper in range(corpus.papers)]
    pairs = [(a, b) for a, b in zip(corpus.citing, corpus.cited, strict=True) if not teams[a] & teams[b]]
    papers = Counter(authorship.author)
    made, received = (Counter(author for pair in pairs for author in teams[pair[end]]) for end in (0, 1))
    teams, between = [team if len(team) <= ties.LARGEST_TEAM else () for team in teams], defaultdict(list)
    for citing, cited in pairs:
        for both in product(teams[citing], teams[cited]):
            between[both].append((citing, cited))

    def overlap(a, b):
        return min((len(set(ends)) for ends in zip(*between[a, b], strict=True)), default=1) - 1

    def strength(a, b):
        forth, back = overlap(a, b), overlap(b, a)
        chance = (made[a] * received[b] + made[b] * received[a]) / len(pairs)
        sizes = [max(papers[each] + (made[each] + received[each]) / 20, 5) for each in (a, b)]
        return (forth + back + min(forth, back) - 2 * chance) / np.sqrt(np.prod(sizes))

    return {
        (citing, cited): (0.14 / max([0.14, *(strength(a, b) for a in teams[citing] for b in teams[cited])]))
        ** 4
        for citing, cited in pairs
    }


def by_the_rules(corpus):
    authorship, years = corpus.authorship, corpus.years
    teams = [set(authorship.author[authorship.paper == paper]) for paper in range(corpus.papers)]
    pairs = sorted(zip(years[corpus.citing], corpus.citing, corpus.cited, strict=True))
    cited_by_others = {cited for _, citing, cited in pairs if not teams[citing] & teams[cited]}
    known = set().union(*(teams[paper] for paper in cited_by_others))
    kept = by_the_rules_of_ties(corpus)
    times, totals = Counter(), np.zeros(corpus.papers)
    for year, citing, cited in pairs:
        times.update((author, cited) for author in teams[citing])
        if not teams[citing] & teams[cited]:
            weight = kept[citing, cited] * np.sqrt(1 + min(max(year - years[cited], 0), 10))
            weight /= max((times[author, cited] for author in teams[citing]), default=1)
            totals[cited] += weight if citing in cited_by_others or teams[citing] & known else weight / 4
    scores = []
    for total, year in zip(totals, years, strict=True):
        peers = next(found for reach in range(99) if len(found := totals[abs(years - year) <= reach]) >= 30)
        scores.append(total / (np.mean(sorted(peers)[-round(len(peers) / 5) :]) + 2))
    return scores


@pytest.mark.parametrize(("seed", "papers"), [(0, 100), (1, 300), (2, 700)])
def test_it_follows_its_rules(grown, seed, papers):
    corpus = with_rings(grown(seed, papers).until(2020), seed, papers // 300)
    assert influence(corpus) == pytest.approx(by_the_rules(corpus))


@pytest.mark.parametrize("seed", range(2))
def test_ties_follow_their_rules_in_blocks_and_leave_large_teams_alone(grown, seed, monkeypatch):
    corpus = with_rings(grown(seed, 900), seed)
    monkeypatch.setattr(ties, "_BLOCK", 300)
    monkeypatch.setattr(ties, "LARGEST_TEAM", 2)
    others, kept = ~corpus.self_citations, by_the_rules_of_ties(corpus)
    assert min(kept.values()) < 0.5
    assert ties.discounts(corpus, ties.ties(corpus))[others] == pytest.approx(list(kept.values()))
    some = np.arange(corpus.authorship.authors) % 2 == 0
    assert (ties.overlaps(corpus, some) + ties.overlaps(corpus, ~some) != ties.overlaps(corpus)).nnz == 0


def test_self_citations_count_nothing(corpus_of):
    corpus = corpus_of([2000, 2000, 2005], [(2, 0), (2, 1)], [[0, 1], [2], [1, 3]])
    assert np.sign(influence(corpus)).tolist() == [0, 1, 0]


def test_a_founder_alone_in_its_year_leads_and_a_newcomer_does_not(corpus_of):
    years = [1980, 2021, 2021, *[year for year in range(2000, 2021) for _ in range(10)]]
    founder = [(paper, 0) for paper in range(3, len(years), 2)]
    others = [(paper, paper // 10 * 10 - 20) for paper in range(30, len(years))]
    scores = influence(corpus_of(years, [*founder, *others, (2, 1)]))
    assert scores.argmax() == 0
    assert 0 < scores[1] < np.median(scores[scores > 0])


@pytest.mark.parametrize("names", [1, 20])
def test_planted_papers_move_it_less_than_the_count(grown, names):
    corpus = grown(3, 600)
    ours, counted = (100 - planted_percentile(corpus, rank, names) for rank in (influence, Corpus.received))
    assert ours > 3 * counted


def test_it_has_less_age_bias_than_the_count(grown):
    corpus = grown(4, 2000)
    chances = (2021 - corpus.years[corpus.cited]) / 20
    corpus = corpus.with_citations(np.random.default_rng(0).random(len(chances)) < chances)
    assert age_bias(corpus, influence(corpus)) < age_bias(corpus, corpus.received()) / 2


@pytest.mark.parametrize("seed", range(3))
def test_cited_only_works_set_no_benchmark(exported, seed):
    corpus = exported(seed).until(2020)
    thinned = corpus.subset(kept := corpus.records | (np.arange(corpus.papers) % 4 > 0))
    assert is_cut_out(thinned)
    tied = ties.ties(corpus)
    assert evidence(thinned, tied).benchmarks == pytest.approx(
        evidence(corpus, tied).benchmarks[kept], rel=1e-12
    )
    assert evidence(exported(seed), tied).present == 2020


def test_a_classic_leads_an_export_whose_first_records_are_all_much_cited(corpus_of):
    years = [*[2000] * 30, *[2010] * 300, *[2020] * 300, 1960, 1900, *[1990] * 900]
    classic, obscure, late = 630, 631, range(330, 630)
    citations = [(citer, founder) for founder in range(30) for citer in late[founder * 9 :][:20]]
    citations += [(citer, classic) for citer in late[:40]] + [(citer, obscure) for citer in late[:3]]
    citations += [(citer, 30) for citer in late[:8]] + [(late[work % 300], 632 + work) for work in range(900)]
    corpus = corpus_of(years, citations)
    scores = influence(replace(corpus, cited_only=np.arange(len(years)) >= classic))
    assert scores.argmax() == classic
    assert scores[obscure] < scores[30] < scores[classic]
