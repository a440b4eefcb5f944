"""Authors side by side (Phocus, section 4.1), and organizations with their size set apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from fieldrank import lookup
from fieldrank.answers import citers
from fieldrank.answers.counting import LEFT_OUT_NOTE, has_no_paper, papers_that_count, years_notes
from fieldrank.errors import RequestError
from fieldrank.graphdb.export import in_parallel, positions
from fieldrank.loading.opening import loaded
from fieldrank.models.cohorts import FEWEST_PEERS, too_recent
from fieldrank.models.corpus import Corpus, Floats, Ints, Mask
from fieldrank.models.evaluation.intervals import weighted_mean_intervals
from fieldrank.models.indicators import author_indices
from fieldrank.models.phocus.bands import BANDS, USES
from fieldrank.models.phocus.levelling import levelled, unread_levels
from fieldrank.models.phocus.propagation import propagate
from fieldrank.models.topics.peers import mean_scores, peer_groups, top_tenth
from fieldrank.progress import step
from fieldrank.ranking import census, gaps, topics
from fieldrank.ranking.current import current
from fieldrank.ranking.methods import DEFAULT_METHOD, Scored
from fieldrank.ranking.scope import Counting, Credit, Scope
from fieldrank.table import Table
from fieldrank.wording import command
from fieldrank.workspace import Workspace

FEW_PAPERS = 20
PEERS = f"the papers of its topic and year, with neighbouring years where those are under {FEWEST_PEERS}"
_PHOCUS_LEVELS = {"phocus_primary": 1, "phocus_secondary": 2, "phocus": None}


def authors(
    workspace: Workspace, names: Sequence[str], field: str | None = None, counting: Counting = "fractional"
) -> Table:
    """Two rows for each author: with self-citations, and without."""
    found = _find(workspace, "author", names)
    with Scope(workspace, field) as scope:
        corpus, shares = scope.corpus, shares_of(scope.credit("authors", counting), found, scope.listed)
        numbers = positions(np.array([author.node for author in found]), scope.author_nodes)
        listed, fulltext, is_counted = scope.listed, scope.fulltext, scope.listed[corpus.citing]
        corpus = levelled(corpus, fulltext, unread_levels(corpus, fulltext))
        counted = {"with": is_counted, "without": is_counted & ~corpus.self_citations}

        def measure(kept: Mask) -> tuple[dict[str, Any], dict[str, list[Any]]]:
            return _author_measures(corpus.with_citations(kept), fulltext[kept], listed, shares)

        with step("Counting and propagating citations"):
            measures = dict(zip(counted, in_parallel(measure, counted.values()), strict=True))
            circles = citers.columns(scope, numbers.tolist())
    rows = [
        {"name": author.name, "id": author.id, "self_citations": label}
        | {name: int(values[numbers[at]]) if numbers[at] >= 0 else 0 for name, values in indices.items()}
        | {name: values[at] for name, values in sums.items()}
        | (circles[at] if label == "with" else dict.fromkeys(circles[at]))
        for at, author in enumerate(found)
        for label, (indices, sums) in measures.items()
    ]
    counts = census.of_papers(scope) | {
        "authorless_papers": census.records_beside(scope, corpus.authorship.paper)
    }
    shared = {"fractional": "shared equally", "position": "shared by position", "full": "not shared"}
    notes = [
        f"Everything is counted within {_subject(scope)}, so it is lower than a search engine's figure. "
        f"A self-citation shares any author with the cited paper. {LEFT_OUT_NOTE} So are the "
        "citations that they make.",
        f"A paper's Phocus score is {shared[counting]} among its authors. phocus_primary counts direct "
        "citations, phocus_secondary also the citations of those, and phocus all.",
        "A highly influential citation uses or extends the paper, by its full text. The cell is empty "
        "where none of the author's citations was read in full text.",
        f"The last five columns are shares, with their percentiles in brackets. {citers.MEASURES_NOTE}",
        f"{citers.PERCENTILE_NOTE} {citers.NO_VERDICT_NOTE}",
        *gaps.authors(counts, "so they count for nobody, and self-citations in them go unseen"),
        *gaps.references(counts),
        *_absent(found, shares, scope),
    ]
    hidden = ("id", "read_in_full", "_share", "_percentile")
    shown = tuple(name for name in rows[0] if not name.endswith(hidden))
    return Table(f"Authors in {scope.field or 'the whole corpus'}", rows, notes, shown)


def _author_measures(
    corpus: Corpus, fulltext: Mask, listed: Mask, shares: sparse.csr_array
) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The indices of every author of the corpus, and the sums for each row of `shares`."""
    in_full, building_on = corpus.cited[fulltext], corpus.local_factors[fulltext] >= BANDS[USES][0]
    read, influential = (
        (shares.sign() @ np.bincount(cited, minlength=corpus.papers)).astype(int).tolist()
        for cited in (in_full, in_full[building_on])
    )
    sums = {
        "read_in_full": read,
        "highly_influential": [
            count if some else None for count, some in zip(influential, read, strict=True)
        ],
        **{name: (shares @ propagate(corpus, levels)).tolist() for name, levels in _PHOCUS_LEVELS.items()},
    }
    return author_indices(corpus, listed), sums


def organizations(
    workspace: Workspace,
    names: Sequence[str],
    field: str | None = None,
    by: str | None = None,
    years: tuple[int, int] | None = None,
    seed: int = 0,
) -> Table:
    """By the stored ranking where that is up to date, or else by a new one."""
    found, method = _find(workspace, "organization", names), by or DEFAULT_METHOD
    with Scope(workspace, field) as scope:
        return side_by_side(scope, found, method, current(scope, method, seed), years, seed)


def side_by_side(
    scope: Scope,
    found: Sequence[lookup.Found],
    method: str,
    scored: Scored,
    years: tuple[int, int] | None = None,
    seed: int = 0,
) -> Table:
    """Organizations' output, and two measures of quality that do not grow with it."""
    counted, credit = papers_that_count(scope, years, "compare"), scope.credit("organizations")
    split = topics.current(scope.workspace, scope.field)
    judged, qualities = judge(scope, split.of(scope.nodes), scored.scores)
    shares = shares_of(credit, found, counted)
    measures = in_parallel(
        lambda at: _organization_measures(shares[[at]], judged, qualities, seed), range(len(found))
    )
    rows: list[dict[str, Any]] = [
        {"name": each.name, "id": each.id} | row for each, row in zip(found, measures, strict=True)
    ]
    notes = [
        f"It counts within {_subject(scope)}. fractional_papers shares each paper among its authors' "
        f"organizations. {LEFT_OUT_NOTE}",
        f"Each paper is judged among {PEERS}. mean_score is its {method} over their mean, so 1 is average. "
        "top_10_share is the share in their top 10%. Both weigh a paper by the organization's share of it, "
        "and leave out papers with under two citing years. low and high bound a 95% bootstrap interval.",
        f"{command('topics', field=scope.field)} lists the topics, of which there "
        + (f"are {len(split.topics):,}." if split.topics[1:] else "is one."),
        *lacks(scope, split),
        *years_notes(years),
        *["Negative scores count as 0 in mean_score."] * bool((scored.scores[judged] < 0).any()),
        *scored.notes,
        *_absent(found, shares, scope),
        *(
            f"{row['name']} has under {FEW_PAPERS} papers old enough to judge, too few to rely on."
            for row in rows
            if row["papers"] and row["judged_papers"] < FEW_PAPERS
        ),
    ]
    shown = tuple(name for name in rows[0] if name not in ("id", "judged_papers"))
    return Table(f"Organizations in {scope.field or 'the whole corpus'}, by {method}", rows, notes, shown)


def judge(scope: Scope, places: Ints, scores: Floats) -> tuple[Mask, dict[str, Floats]]:
    """The papers that can be judged, and each one's two measures of quality within its topic and year."""
    judged = scope.listed & scope.records & ~too_recent(scope.years, scope.records)
    years = scope.years[judged]
    peers = peer_groups(places[judged], years)
    qualities = np.zeros((2, len(judged)))
    qualities[:, judged] = in_parallel(
        lambda measure: measure(scores[judged], years, peers), [mean_scores, top_tenth]
    )
    return judged, dict(zip(("mean_score", "top_10_share"), qualities, strict=True))


def lacks(scope: Scope, split: topics.Topics) -> list[str]:
    """What the records lack that credit and topics rest on."""
    counts = census.of_papers(scope) | census.of_bylines(scope)
    counts["papers_without_abstract"] = sum(topic.without_abstract for topic in split.topics)
    works = f"{counts['cited_only']:,} cited-only works, which references name but no record describes,"
    return [
        *[f"The {works} are not judged, and set no bar for other papers."] * bool(counts["cited_only"]),
        *gaps.authors(counts),
        *gaps.affiliations(counts),
        *gaps.abstracts(counts, "so their topic rests on their title, keywords and citations"),
        *gaps.references(counts),
    ]


def _organization_measures(
    shares: sparse.csr_array, judged: Mask, qualities: dict[str, Floats], seed: int
) -> dict[str, Any]:
    old_enough = judged[shares.indices]
    papers, weights = shares.indices[old_enough], shares.data[old_enough]
    row = {"papers": shares.nnz, "fractional_papers": float(shares.sum()), "judged_papers": len(papers)}
    values = np.array([quality[papers] for quality in qualities.values()])
    for name, interval in zip(qualities, weighted_mean_intervals(values, weights, seed), strict=True):
        row |= dict(zip((name, f"{name}_low", f"{name}_high"), interval, strict=True))
    return row


def _find(workspace: Workspace, kind: lookup.Kind, names: Sequence[str]) -> list[lookup.Found]:
    if not names:
        raise RequestError(f"Name at least one {kind}.")
    return list(dict.fromkeys(lookup.find(loaded(workspace), kind, name) for name in names))


def shares_of(credit: Credit, found: Sequence[lookup.Found], counted: Mask) -> sparse.csr_array:
    """A row for each one found, with its share of each counted paper, and none outside the scope."""
    places = positions(np.array([each.node for each in found]), credit.nodes)
    rows = np.flatnonzero(places >= 0)
    chooser = sparse.csr_array((np.ones(len(rows)), (rows, places[rows])), (len(found), len(credit.nodes)))
    shares = sparse.csr_array((chooser @ credit.shares) * counted)
    shares.eliminate_zeros()
    return shares


def _absent(found: Sequence[lookup.Found], shares: sparse.csr_array, scope: Scope) -> list[str]:
    return [
        has_no_paper(each.name, scope)
        for each, papers in zip(found, np.diff(shares.indptr), strict=True)
        if not papers
    ]


def _subject(scope: Scope) -> str:
    return (
        f"the {len(scope.nodes):,} papers of {f'the field {scope.field}' if scope.field else 'this corpus'}"
    )
