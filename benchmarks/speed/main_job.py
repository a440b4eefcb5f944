"""The whole main job with nothing cached, beside the plain assembly of the usual libraries.

The assembly does less: it trains one GCN where Fieldrank averages hundreds, and has no GTNPIM, DeepWalk,
node2vec, influence, momentum or credit for authors. The first row sets it beside all sixteen methods, and
the second beside the seven that it has.

It takes as an organization the comma-separated part that says "university", so that raw strings do not
swell its network. Both sides start a new server.
"""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.case import Case, Work
from benchmarks.inputs import Inputs, fieldrank
from benchmarks.peer_loader import peer_load
from benchmarks.speed.gaepim import geometric_training, transformers_embedder
from fieldrank.graphdb import distribution
from fieldrank.graphdb.address import Address
from fieldrank.models.network import EDGE_TYPES, Edges, Network
from fieldrank.workspace import Workspace

EPOCHS = 35
"""About what PyTorch Geometric needs to reach our held-out AUC."""
ITS_METHODS = ("pagerank", "articlerank", "closeness", "betweenness", "kshell", "gcnpim", "phocus")

_JOIN = """
    MATCH (p:Paper)-[:AFFILIATED_WITH]->(raw:Organization)
    WITH p, raw, [part IN split(raw.name, ',') WHERE toLower(part) CONTAINS 'universit'] AS parts
    WITH p, coalesce(parts[0], raw.name) AS name
    MERGE (o:Institution {name: trim(name)}) MERGE (p)-[:AT]->(o)
"""
_CITATIONS = """
    MATCH (p:Paper) WHERE p.title IS NOT NULL
    OPTIONAL MATCH (p)-[:CITES]->(q) WHERE q.title IS NOT NULL
    RETURN gds.graph.project('citations', p, q)
"""
_NETWORK = """
    CALL () {
      MATCH (p:Paper)-[:CITES]->(q) WHERE q.title IS NOT NULL RETURN p AS a, q AS b, 'PP' AS type
      UNION MATCH (p)-[:PUBLISHED_IN]->(v) RETURN p AS a, v AS b, 'PV' AS type
      UNION MATCH (p)-[:AT]->(o) RETURN p AS a, o AS b, 'PO' AS type
      UNION MATCH (v)<-[:PUBLISHED_IN]-()-[:AT]->(o) RETURN o AS a, v AS b, 'VO' AS type
      UNION MATCH (o)<-[:AT]-()-[:AT]->(u) WHERE id(o) < id(u) RETURN o AS a, u AS b, 'OO' AS type
    }
    RETURN gds.graph.project('network', a, b, {relationshipType: type}, {undirectedRelationshipTypes: ['*']})
"""
_NODES = """
    MATCH (n:Paper|Institution|Venue) WHERE coalesce(n.title, n.name) IS NOT NULL
    RETURN id(n) AS node, n.id AS id, coalesce(n.title, n.name) AS text,
           CASE WHEN n:Paper THEN 0 WHEN n:Institution THEN 1 ELSE 2 END AS kind ORDER BY kind
"""
_WRITE = "UNWIND $rows AS row MATCH (p:Paper {id: row.id}) SET p += row"


def _assembly(address: Address, dump: Path) -> None:
    import pandas as pd
    from graphdatascience import GraphDataScience
    from scipy import sparse
    from sklearn.decomposition import PCA
    from sklearn.metrics.pairwise import cosine_similarity

    peer_load(address, dump)
    gds = GraphDataScience(
        address.uri, auth=(address.username, address.password), arrow=False, show_progress=False
    )
    for query in (
        "CREATE CONSTRAINT FOR (o:Institution) REQUIRE o.name IS UNIQUE",
        _JOIN,
        _CITATIONS,
        _NETWORK,
    ):
        gds.run_cypher(query)
    citations, projected = gds.graph.get("citations"), gds.graph.get("network")
    nodes = gds.run_cypher(_NODES).set_index("node")
    for name, stream in {
        "pagerank": gds.page_rank.stream(citations),
        "articlerank": gds.article_rank.stream(citations),
        "closeness": gds.closeness_centrality.stream(projected),
        "betweenness": gds.betweenness_centrality.stream(projected),
        "kshell": gds.k_core_decomposition.stream(projected),
    }.items():
        nodes[name] = stream.set_index("nodeId").iloc[:, 0]

    def ends(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return nodes.index.get_indexer(rows["sourceNodeId"]), nodes.index.get_indexer(rows["targetNodeId"])

    rows, edges = pd.DataFrame(gds.graph.relationships.stream(projected)), {}
    for kind in EDGE_TYPES:
        source, target = ends(rows[rows["relationshipType"] == kind])
        source, target = source[source < target], target[source < target]
        edges[kind] = Edges(
            source, target, 1 / np.bincount(target)[target] if kind in ("PV", "PO") else np.ones(len(source))
        )
    network = Network(*np.bincount(nodes["kind"]).tolist(), edges)
    features = PCA(10).fit_transform(transformers_embedder()(nodes["text"].tolist()))
    similar = cosine_similarity(geometric_training(network, features, EPOCHS)[0])
    counts = np.where(similar > 0.95, similar, 0).sum(axis=1)
    nodes["gcnpim"] = counts + network.simple @ counts

    citing, cited = ends(gds.graph.relationships.stream(citations))
    passing = sparse.csr_array((0.2 / np.bincount(citing)[citing], (cited, citing)), (len(nodes),) * 2)
    phocus = np.zeros(len(nodes))
    for _ in range(30):
        phocus = passing @ (1 + phocus)
    papers = nodes.assign(phocus=phocus)[nodes["kind"] == 0].drop(columns=["text", "kind"]).to_dict("records")
    gds.run_cypher(_WRITE, {"rows": papers})


def _ours(methods: Sequence[str], inputs: Inputs) -> Work:
    """The cache holds Neo4j's jars and no embedding."""
    cache, installed = inputs.scratch(), distribution.location(Workspace().cache)
    (cache / installed.name).symlink_to(installed)
    os.environ["FIELDRANK_CACHE"] = str(cache)
    chosen = [f"--method={name}" for name in methods]
    return Work(lambda: fieldrank(inputs.scratch(), "run", inputs.dump, *chosen) and None)


def _peer(inputs: Inputs) -> Work:
    server = Workspace(inputs.scratch()).managed_server()
    return Work(lambda: _assembly(server.start(), inputs.dump))


CASES = [
    Case(
        f"The whole main job, by {name}",
        partial(_ours, methods),
        _peer,
        "the plain assembly",
        ("small", "chi"),
    )
    for name, methods in (("all 16 methods", ()), ("the assembly's 7 methods", ITS_METHODS))
]
