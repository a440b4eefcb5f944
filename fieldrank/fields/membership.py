"""Which papers a field's definition chooses."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank import lookup
from fieldrank.errors import RequestError
from fieldrank.fields import terms, texts
from fieldrank.fields.founders import founders, most_founders
from fieldrank.fields.texts import nodes_of
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.fields import Choice, Definition, Member
from fieldrank.graphdb.schema import CITES, PAPER, PUBLISHED_IN, VENUE
from fieldrank.loading.reading import CorpusReader


def choose(corpus: CorpusReader, definition: Definition) -> Choice:
    papers = corpus.read(PAPER, ["cited_only"])
    everything, cited_only = nodes_of(papers), nodes_of(papers.filter(papers["cited_only"]))
    allowed = _within(corpus, everything, definition)
    if not len(allowed):
        raise RequestError(f"None of the {len(everything):,} papers is {_limits(definition)}.")
    examples = _looked_up(corpus, definition.like)
    matched, share = allowed[:0] if definition.like else allowed, None
    if definition.keywords:
        [matched], bare = texts.search(corpus, allowed, [terms.pattern(definition.keywords)])
        records = allowed[~np.isin(allowed, cited_only)]
        share = float(np.isin(records, bare).mean()) if len(records) else None
    if not len(matched) and not len(examples):
        if not definition.keywords:
            raise RequestError("None of the field's examples is in the corpus any more.")
        raise RequestError(_why_no_keyword(corpus, everything, definition))
    kept = _not_excluded(corpus, matched, definition)
    if not len(kept) and not len(examples):
        raise RequestError(f"{len(matched):,} papers match, but every one of them is excluded.")
    given = [
        Member(node, "like", "was given as an example") for node in np.setdiff1d(examples, kept).tolist()
    ]
    joined: list[Member] = []
    suggestions: list[str] = []
    if (definition.keywords or definition.like) and not definition.exact:
        joined, suggestions = _joining(corpus, definition, kept, examples, allowed, cited_only)
    return Choice(kept.tolist(), given + joined, suggestions, share)


def _joining(
    corpus: CorpusReader,
    definition: Definition,
    matches: Nodes,
    examples: Nodes,
    allowed: Nodes,
    cited_only: Nodes,
) -> tuple[list[Member], list[str]]:
    """The founders, the papers that the field grows by, and the cited-only works that all these cite."""
    seeds = np.union1d(matches, examples)
    links = corpus.read(CITES)
    citing, cited = links["node"].to_numpy(), links["other"].to_numpy()
    others = _not_excluded(corpus, _without(allowed, seeds), definition)
    papers = corpus.read(PAPER, ["id", "source", "listed"], others)
    papers = papers.sort_by([("id", "ascending"), ("source", "ascending")])
    others = nodes_of(papers)
    if not definition.grows:
        return founders(citing, cited, seeds, others)[: most_founders(len(seeds))], []
    from fieldrank.fields.growing import grow

    is_record = ~np.isin(others, cited_only)
    # A cited-only match has no references, so it would lower the closeness that others must reach.
    described = np.setdiff1d(matches, cited_only)
    candidates = others[is_record & papers["listed"].fill_null(True).to_numpy()]
    growth = grow(
        corpus,
        (citing, cited),
        definition.keywords,
        described if len(described) else matches,
        examples,
        candidates,
    )
    joined = {each.node: each for each in growth.members}
    grown = np.append(seeds, np.array(list(joined), np.int64))
    # A few examples cite too little to tell a founder from a paper that every field cites.
    citers = seeds if len(matches) else grown
    found = founders(citing, cited, citers, others[is_record & ~np.isin(others, citers)])
    joined |= {each.node: each for each in found[: most_founders(len(citers))]}
    classics = founders(citing, cited, grown, others[~is_record])
    return [*joined.values(), *classics], growth.suggestions


def _without(nodes: Nodes, others: Nodes) -> Nodes:
    """`np.setdiff1d` of distinct nodes, which would spend most of its time on making them distinct."""
    return np.sort(nodes[positions(nodes, others) < 0])


def _holding(corpus: CorpusReader, nodes: Nodes, wanted: Sequence[str]) -> Nodes:
    return texts.search(corpus, nodes, [terms.pattern(wanted)]).holders[0]


def _looked_up(corpus: CorpusReader, keys: Sequence[str]) -> Nodes:
    found = [paper.node for key in keys for paper in lookup.by_id(corpus.graph, "paper", key)]
    return np.unique(np.array(found, np.int64))


def _within(corpus: CorpusReader, nodes: Nodes, definition: Definition) -> Nodes:
    if definition.years:
        dated = corpus.read(PAPER, ["year"])
        years = dated["year"].fill_null(0).to_numpy()
        nodes = nodes_of(dated)[(definition.years[0] <= years) & (years <= definition.years[1])]
    if definition.venues:
        venues, published = corpus.read(VENUE, ["name"]), corpus.read(PUBLISHED_IN)
        named = np.concatenate([_venues(venues, name) for name in definition.venues])
        nodes = np.intersect1d(nodes, nodes_of(published)[np.isin(published["other"].to_numpy(), named)])
    return nodes


def _venues(venues: pa.Table, name: str) -> Nodes:
    found = nodes_of(venues.filter(pc.match_substring_regex(venues["name"], terms.pattern([name]))))
    if not len(found):
        raise RequestError(f"No venue's name holds the words {name!r}. `fieldrank top venues` shows names.")
    return found


def _not_excluded(corpus: CorpusReader, nodes: Nodes, definition: Definition) -> Nodes:
    if definition.excluded_terms:
        nodes = _without(nodes, _holding(corpus, nodes, definition.excluded_terms))
    return _without(nodes, _looked_up(corpus, definition.excluded_papers))


def _limits(definition: Definition) -> str:
    venues = f"from the venue {' or '.join(map(repr, definition.venues))}" if definition.venues else ""
    years = "of the years {} to {}".format(*definition.years) if definition.years else ""
    return " and ".join(filter(None, [venues, years])) or "left"


def _why_no_keyword(corpus: CorpusReader, everything: Nodes, definition: Definition) -> str:
    wanted = " or ".join(map(repr, definition.keywords))
    if (definition.venues or definition.years) and len(
        found := _holding(corpus, everything, definition.keywords)
    ):
        return f"{len(found):,} papers hold {wanted}, but none of them is {_limits(definition)}."
    return (
        f"None of the {len(everything):,} papers holds {wanted} in its title, abstract, keywords or fields "
        "of study. A keyword matches as a whole phrase: try a shorter one, or give several."
    )
