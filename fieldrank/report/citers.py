"""The citations to the papers of a report, and what each adds to a score."""

from dataclasses import dataclass, replace

import numpy as np

from fieldrank.answers import contributions
from fieldrank.answers.columns import grouped
from fieldrank.answers.contributions import RULES, Citers
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.schema import CITES
from fieldrank.models.corpus import Floats, Ints, Mask
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.report.survey import Row, Survey, by_year, rows_of, turns

MOST_LISTED = 250_000
MOST_SENTENCES = 10_000
MOST_STRANGERS = 5_000
"""How many papers a report holds only because they cite another."""
_MAIN_CITERS = 10
_LONGEST_SENTENCE = 500


@dataclass(frozen=True)
class Citations:
    """Those to some papers, in the order of these papers and then by falling part."""

    cited: Ints
    """The place among those papers."""
    citing: Nodes
    years: Ints
    is_own: Mask
    parts: Floats
    """NaN where the method has none."""

    def strangers(self, held: Nodes) -> Nodes:
        """The citers to hold as well: the main ones of each paper in turn, and then the others."""
        outside = positions(self.citing, held) < 0
        is_main = turns(self.cited) < _MAIN_CITERS
        nodes = np.concatenate(
            [self.citing[outside & is_main], self.citing[outside & ~is_main][:MOST_STRANGERS]]
        )
        return nodes[np.sort(np.unique(nodes, return_index=True)[1])][:MOST_STRANGERS]


def citations_to(survey: Survey, papers: Ints) -> Citations:
    """From the whole corpus where the score counts those, and else from the field."""
    near, rule = _citers(survey, papers), RULES.get(survey.ranking.method)
    scope, corpus = near.scope, near.corpus
    parts = np.zeros(len(corpus.cited)) if rule else np.full(len(corpus.cited), np.nan)
    if rule:
        kept = scope.listed[corpus.citing] | (not rule.needs_listed_citers)
        giving = Citers(scope, corpus.with_citations(kept), near.made[kept], survey.ranking)
        parts[kept] = rule.contributions(giving)
    cited, citing = (
        positions(scope.nodes, survey.scope.nodes[papers])[corpus.cited],
        scope.nodes[corpus.citing],
    )
    standing = np.append(survey.scored.scores, 0)[positions(citing, survey.scope.nodes)]
    order = np.lexsort((-standing, -np.abs(np.nan_to_num(parts)), cited))
    years = scope.papers["year"].to_numpy()[corpus.citing]
    return Citations(cited[order], citing[order], years[order], corpus.self_citations[order], parts[order])


def sees_outside(survey: Survey) -> bool:
    rule = RULES.get(survey.ranking.method)
    return bool(survey.scope.field and rule and rule.sees_whole_corpus)


def _citers(survey: Survey, papers: Ints) -> Citers:
    scope = survey.scope
    if sees_outside(survey):
        every = replace(survey.ranking, method="citations", field=None)
        return contributions.citers(scope.workspace, every, scope.nodes[papers])
    whole = scope.corpus
    corpus = whole.with_citations(positions(whole.cited, papers) >= 0)
    return Citers(scope, corpus, np.diff(whole.first_references)[corpus.citing], survey.ranking)


def columns(survey: Survey, found: Citations, papers: Ints, held: Nodes) -> list[Row]:
    """For each of the cited papers: its totals, and the citations whose citer is among `held`."""
    count, scores = len(papers), survey.scored.scores[papers]

    def total(values: Floats | Mask | None = None) -> Floats:
        return np.bincount(found.cited, values, count).astype(float)

    citers = positions(found.citing, held)
    listed = np.flatnonzero(citers >= 0)
    listed = np.sort(listed[np.argsort(turns(found.cited[listed]), kind="stable")[:MOST_LISTED]])
    links = rows_of(
        {
            "paper": citers[listed],
            "part": found.parts[listed].round(survey.decimals + 1),
            "own": found.is_own[listed],
        }
    )
    if survey.ranking.input["fulltext_citations"] or sees_outside(survey):
        _add_sentences(survey, links, found.citing[listed], held[found.cited[listed]])
    totals = {
        "citations": total().astype(int),
        "ownCitations": total(found.is_own).astype(int),
        "fieldCitations": total(positions(found.citing, survey.scope.nodes) >= 0).astype(int),
        # What the method adds to every paper is in no citation.
        "rest": survey.rounded(scores - total(found.parts)) + 0,
        "ownScore": survey.rounded(total(np.nan_to_num(found.parts) * found.is_own)),
        "byYear": by_year(found.cited, found.years, count),
        "ownByYear": by_year(found.cited[found.is_own], found.years[found.is_own], count),
        "citers": grouped(found.cited[listed], links, count),
    }
    return rows_of(totals)


def _add_sentences(survey: Survey, links: list[Row], citing: Nodes, cited: Nodes) -> None:
    names = ["citation_class", "corrected", "sentences"]
    at = dict(zip(zip(citing.tolist(), cited.tolist(), strict=True), range(len(links)), strict=True))
    read = {
        at[row["node"], row["other"]]: row
        for part in survey.scope.reader.parts(CITES, names, np.unique(citing))
        for row in part.filter(part["sentences"].is_valid()).to_pylist()
        if (row["node"], row["other"]) in at
    }
    for place in sorted(read)[:MOST_SENTENCES]:
        sentence, number = read[place]["sentences"][0], read[place]["citation_class"]
        links[place] |= {
            "sentence": sentence[:_LONGEST_SENTENCE] + "…" * (len(sentence) > _LONGEST_SENTENCE),
            "reading": dict(enumerate(CLASS_NAMES)).get(number),
            "corrected": read[place]["corrected"],
        }
