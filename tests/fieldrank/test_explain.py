import math
from collections import Counter

import networkx
import numpy as np
import pytest

from fieldrank.answers.explain import explain
from fieldrank.models.ties import discounts, ties
from fieldrank.ranking.methods import METHODS
from fieldrank.ranking.scope import Scope


def leaders(cli, kind, *options):
    return cli.rows("top", kind, "-n", "30", *options)


def citation_graph(workspace, field=None):
    """The papers and their citations, without any score."""
    rows = workspace.graph.run(
        """MATCH (p:Paper) WHERE $field IS NULL OR EXISTS { (p)-[:IN_FIELD]->(:Field {name: $field}) }
           RETURN p.id AS id, p.year AS year, p.reference_count AS references, p.listed AS listed,
                  [(p)<-[:WROTE]-(a) | a.key] AS authors,
                  [(p)-[c:CITES]->(q) | [q.id, c.local_factor]] AS cites""",
        {"field": field},
        write=False,
    )
    graph = networkx.DiGraph()
    graph.add_nodes_from((row["id"], row) for row in rows)
    graph.add_weighted_edges_from(
        [(row["id"], cited, factor) for row in rows for cited, factor in row["cites"] if cited in graph],
        "factor",
    )
    return graph


def fixed_point(graph, passed, start=0):
    """The scores where each is `start` plus what its citers pass on."""
    scores = dict.fromkeys(graph, 0)
    for _ in range(60):
        scores = {a: start + sum(passed(scores, j, a) for j in graph.pred[a]) for a in graph}
    return scores


# Each of these gives what every citer adds to a paper, and under None the part that no citation gives.


def citations(graph, paper):
    return dict.fromkeys(graph.pred[paper], 1)


def phocus(graph, paper):
    def passed(scores, j, a):
        return 0.85 * max(1 + scores[j], 0) * graph[j][a]["factor"] / graph.nodes[j]["references"]

    scores = fixed_point(graph, passed)
    return {j: passed(scores, j, paper) for j in graph.pred[paper]}


def walked(graph, paper, damping, restart):
    """By NetworkX. A paper that cites nothing spreads its score evenly."""
    scores = networkx.pagerank(graph, damping, restart, 1000, 1e-14, dangling=dict.fromkeys(graph, 1))
    spread = damping * sum(scores[j] for j in graph if not graph.succ[j]) / len(graph)
    parts = {j: damping * scores[j] / len(graph.succ[j]) for j in graph.pred[paper]}
    return scores, parts, spread + (1 - damping) * restart[paper] / sum(restart.values())


def pagerank(graph, paper):
    _, parts, start = walked(graph, paper, 0.85, dict.fromkeys(graph, 1))
    return parts | {None: start}


def articlerank(graph, paper):
    mean = graph.number_of_edges() / len(graph)

    def passed(scores, j, _):
        return 0.85 * scores[j] / (len(graph.succ[j]) + mean)

    scores = fixed_point(graph, passed, 0.15)
    return {j: passed(scores, j, paper) for j in graph.pred[paper]} | {None: 0.15}


def attrank(graph, paper):
    years = dict(graph.nodes(data="year"))
    recency = {a: math.exp(0.16 * (year - max(years.values()))) for a, year in years.items()}
    attention = Counter(a for j, a in graph.edges if years[j] > max(years.values()) - 3)
    restart = {a: attention[a] / attention.total() + recency[a] / sum(recency.values()) for a in graph}
    _, parts, start = walked(graph, paper, 0.2, restart)
    return parts | {None: start}


def rescaled_pagerank(graph, paper):
    scores, parts, start = walked(graph, paper, 0.5, dict.fromkeys(graph, 1))
    peers = [scores[a] for a, year in graph.nodes(data="year") if year == graph.nodes[paper]["year"]]
    return {j: part / np.std(peers) for j, part in (parts | {None: start - np.mean(peers)}).items()}


def influence_weights(graph, paper):
    """The parts of `influence`, before they are divided by the benchmark of the paper's year."""
    nodes = graph.nodes

    def counts(j, a):
        return nodes[j]["listed"] and not set(nodes[j]["authors"]) & set(nodes[a]["authors"])

    cited = {a for j, a in graph.edges if counts(j, a)}
    known = {author for a in cited for author in nodes[a]["authors"]}
    weights, times = {}, Counter()
    for j in sorted(graph.pred[paper], key=lambda j: (nodes[j]["year"], j)):
        times.update(nodes[j]["authors"] if nodes[j]["listed"] else [])
        repeat = max([1, *(times[author] for author in nodes[j]["authors"])])
        trust = 1 if j in cited or known & set(nodes[j]["authors"]) else 0.25
        gap = min(max(nodes[j]["year"] - nodes[paper]["year"], 0), 10)
        weights[j] = counts(j, paper) * math.sqrt(1 + gap) * trust / repeat
    return weights


def parts_by_id(workspace, paper, field, method):
    return {
        row.get("id"): row["contribution"] for row in explain(workspace, paper, field, method, None)[1].rows
    }


@pytest.mark.parametrize(
    ("worked_out", "field"),
    [
        *(
            (each, field)
            for each in (citations, phocus, pagerank, articlerank)
            for field in (None, "p-systems")
        ),
        (attrank, None),
        (rescaled_pagerank, None),
    ],
)
def test_each_part_is_as_its_formula_gives_it(demo_workspace, demo_cli, demo_field, worked_out, field):
    method, graph = worked_out.__name__, citation_graph(demo_workspace, field)
    for paper in leaders(demo_cli, "papers", "--by", method, *(["--field", field] if field else []))[:7:6]:
        expected = worked_out(graph, paper["id"])
        assert parts_by_id(demo_workspace, paper["id"], field, method) == pytest.approx(expected, rel=1e-5)
        assert sum(expected.values()) == pytest.approx(paper["score"], rel=1e-5)


@pytest.mark.parametrize("field", [None, "p-systems"])
def test_the_parts_of_influence_are_its_weights_over_the_benchmark(
    demo_workspace, demo_cli, demo_field, field
):
    graph = citation_graph(demo_workspace)
    with Scope(demo_workspace) as scope:
        corpus, ids = scope.crediting_corpus, np.array(scope.ids)
    found = discounts(corpus, ties(corpus))
    kept = dict(zip(zip(ids[corpus.citing], ids[corpus.cited], strict=True), found, strict=True))
    tied = ids[corpus.cited[(found < 1) & ~corpus.self_citations]]
    ranked = demo_cli.rows("top", "--all", *(["--field", field] if field else []))
    paper = next(row for row in ranked if row["id"] in tied)
    weights = {j: each * kept[j, paper["id"]] for j, each in influence_weights(graph, paper["id"]).items()}
    assert len(set(weights.values())) > 3
    expected = {j: paper["score"] * weight / sum(weights.values()) for j, weight in weights.items()}
    assert parts_by_id(demo_workspace, paper["id"], field, "influence") == pytest.approx(expected)
    own = sum(not weight for weight in weights.values())
    note = f"Self-citation: {own} of the {len(weights)} citations, which add 0."
    assert note in explain(demo_workspace, paper["id"], field)[1].notes


def test_an_unlisted_citer_adds_nothing_to_influence(cli, dump, workspace):
    citers = {"soon": {"year": 2000}, "late": {"year": 2003}, "front": {"title": "Table of Contents"}}
    cli(
        "run",
        dump({"a": {}} | {id: citer | {"references": ["a"]} for id, citer in citers.items()}),
        "--method=influence",
    )
    parts = parts_by_id(workspace, "a", None, "influence")
    score = cli.rows("top")[0]["score"]
    assert not parts.pop("front", 0)
    assert parts == pytest.approx({"soon": score / 3, "late": score * 2 / 3})


@pytest.mark.parametrize("method", ["momentum", "gcnpim", "gtnpim"])
def test_stored_parts_add_up_with_no_remainder(demo_workspace, demo_cli, method):
    paper = leaders(demo_cli, "papers", "--by", method)[6]
    parts = explain(demo_workspace, paper["id"], by=method, limit=None)[1].rows
    assert len(parts) > 1
    assert not [row for row in parts if " other " in row["part"]]
    assert sum(row["contribution"] for row in parts) == pytest.approx(paper["score"], rel=1e-6)


def test_the_parts_past_the_limit_are_one_row(demo_workspace, demo_cli):
    paper = leaders(demo_cli, "papers", "--by", "phocus")[0]["id"]
    expected = sorted(phocus(citation_graph(demo_workspace), paper).values(), reverse=True)
    parts = explain(demo_workspace, paper, by="phocus", limit=3)[1].rows
    assert [row["contribution"] for row in parts] == pytest.approx([*expected[:3], sum(expected[3:])])


@pytest.mark.parametrize("method", METHODS)
def test_a_papers_rank_is_that_of_top(demo_workspace, demo_cli, method):
    paper = leaders(demo_cli, "papers", "--by", method)[6]
    ranks = explain(demo_workspace, paper["id"], by=method)[0]
    assert {row["method"]: row["rank"] for row in ranks.rows}[method] == paper["rank"]


@pytest.mark.parametrize("kind", ["authors", "organizations"])
@pytest.mark.parametrize("field", [None, "p-systems"])
def test_credit_adds_up(demo_workspace, demo_cli, demo_field, kind, field):
    third = leaders(demo_cli, kind, "--by", "phocus", *(["--field", field] if field else []))[2]
    ranks, parts = explain(demo_workspace, third["name"].upper(), field, "phocus", limit=2)
    assert {row["method"]: row["rank"] for row in ranks.rows}["phocus"] == 3
    assert sum(row["contribution"] for row in parts.rows) == pytest.approx(third["score"])
    credited = demo_workspace.graph.run(
        """MATCH (author)-[wrote:WROTE]->(p) WHERE p[$score] IS NOT NULL
           WITH p, author.id = $id AS is_author, $id IN coalesce(wrote.organizations, []) AS is_member,
                p[$score] / COUNT { (p)<-[:WROTE]-() } AS share, size(wrote.organizations) AS places
           WHERE is_author OR is_member
           RETURN p.id AS id, sum(CASE WHEN is_author THEN share ELSE share / places END) AS part""",
        {"id": third["id"], "score": "p_systems__phocus" if field else "phocus"},
        write=False,
    )
    expected = {row["id"]: row["part"] for row in credited}
    assert parts_by_id(demo_workspace, third["id"], field, "phocus") == pytest.approx(expected)


def test_a_subject_is_found_by_doi_or_words_and_candidates_are_listed(cli, dump):
    papers = {
        "a": {"title": 'Bézier "curves" AND (tree-maps): a\\b', "doi": "10.1000/A", "references": ["b"]},
        "b": {"title": "Plain curves"},
    }
    cli("run", dump(papers), "--method", "phocus")
    for text in ("https://doi.org/10.1000/a", "bezier", "Béz curv", papers["a"]["title"], "aminer:a"):
        assert cli.rows("explain", text)[0]["id"] == "a"
    assert "b  Plain curves" in cli("explain", "curves", fails=True).stderr
    for text in ("quasar", "*", '"', ""):
        assert "No paper or author" in cli("explain", text, fails=True).stderr


def test_a_sentence_is_quoted_beside_its_class(cli, dump, workspace):
    cli("load", dump({"a": {"references": ["b"]}, "b": {}}))
    read = "c.evidence = 'fulltext', c.citation_class = 0, c.local_factor = -0.5, c.sentences = ['It fails.']"
    cli("query", "--write", "--cypher", f"MATCH ()-[c:CITES]->() SET {read}")
    cli("rank", "--method", "phocus")
    [part] = explain(workspace, "b")[1].rows
    assert (part["sentence"], part["class"]) == ("It fails.", "negative (a model's reading)")
    assert part["contribution"] == pytest.approx(-0.425)


def test_an_organization_is_found_by_its_acronym_before_a_name_that_holds_it(cli, dump):
    places = ["Massachusetts Institute of Technology", "MIT World Peace University"]
    papers = {f"p{at}": {"authors": [{"name": "Author Ex", "org": place}]} for at, place in enumerate(places)}
    cli("run", dump(papers), "--method", "citations")
    assert [row["id"] for row in cli.rows("top", "--organization", "MIT")] == ["p0"]
