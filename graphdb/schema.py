"""What a load writes, as data. Constraints, indexes, import headers and load statements derive from it.

Each label and each type of relationship is one table. A node's row holds its internal id as `node`. A
relationship's row holds that of its paper as `node`, and that of its far end as `other`.
"""

from dataclasses import dataclass, field
from typing import Literal

from fieldrank.graphdb.connection import Graph

Aspect = Literal["network", "texts", "names"]
"""What a ranking may rest on: papers and their links, the papers' words, and the names of institutions."""


@dataclass(frozen=True)
class Property:
    type: str
    """As the bulk importer spells it."""
    ranked: tuple[Aspect, ...] = ()
    """What changes with it."""
    origin: Literal["given", "derived", "bookkeeping"] = "given"
    """The user may edit what is given or derived. An edit of bookkeeping is undone."""


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    key: tuple[str, ...]
    """The properties that tell two nodes apart."""
    properties: dict[str, Property]
    indexed: tuple[str, ...] = ()
    ids = ("node",)


@dataclass(frozen=True, eq=False)
class Relationship:
    name: str
    other: Node
    """What the paper is joined to."""
    leaves_paper: bool
    properties: dict[str, Property] = field(default_factory=dict)
    ids = ("node", "other")

    def pattern(self, paper: str, link: str, other: str) -> str:
        arrow = f"-[{link}:{self.name}]->" if self.leaves_paper else f"<-[{link}:{self.name}]-"
        return f"({paper}){arrow}({other})"


Table = Node | Relationship

_TEXT, _TEXTS = Property("string"), Property("string[]")
_OWN_TEXT = Property("string", origin="bookkeeping")
_WORDS, _TERMS = Property("string", ("texts",)), Property("string[]", ("texts",))

# Short values come first, so that they share a paper's first property records.
PAPER = Node(
    "Paper",
    ("key",),
    {
        "year": Property("int", ("network",)),
        "reference_count": Property("int", ("network",), "derived"),
        "listed": Property("boolean", ("network",), "derived"),
        "cited_only": Property("boolean", ("network",)),
        "retracted": Property("boolean"),
        "source_citations": Property("long"),
        "id": _TEXT,
        "caption": _OWN_TEXT,
        "key": _OWN_TEXT,
        "source": _TEXT,
        "type": _TEXT,
        "title": _WORDS,
        "doi": _WORDS,
        "abstract": _WORDS,
        "keywords": _TERMS,
        "fos": _TERMS,
        "volume": _TEXT,
        "pages": _TEXT,
        "ids": _TEXTS,
        "as_cited": _OWN_TEXT,
        "untitled": Property("boolean", origin="bookkeeping"),
        "pending": Property("string[]", origin="bookkeeping"),
        "raw_venue": _TEXT,
        "raw_venue_id": _TEXT,
        "byline": _OWN_TEXT,
        "fingerprint": Property("long", origin="bookkeeping"),
        "text_references": Property("int", origin="bookkeeping"),
    },
    indexed=("id", "doi", "year"),
)
_YEAR, _DERIVED_TEXT = Property("int", origin="derived"), Property("string", origin="derived")
AUTHOR = Node(
    "Author",
    ("key",),
    {
        "first_year": _YEAR,
        "last_year": _YEAR,
        "key": _OWN_TEXT,
        "id": _TEXT,
        "name": _TEXT,
        "orcid": _TEXT,
        "organization": _DERIVED_TEXT,
        "ids": Property("string[]", origin="bookkeeping"),
    },
    indexed=("id", "name"),
)
ORGANIZATION = Node(
    "Organization",
    ("id",),
    {
        "id": _OWN_TEXT,
        "name": Property("string", ("names",)),
        "country": _DERIVED_TEXT,
        "kind": _DERIVED_TEXT,
    },
    indexed=("name",),
)
VENUE = Node(
    "Venue", ("id",), {"id": _OWN_TEXT, "name": Property("string", ("names", "texts"))}, indexed=("name",)
)
ALIAS = Node(
    "FieldrankAlias",
    ("key",),
    {"key": _TEXT, "id": _TEXT, "doi": _TEXT, "place": Property("int"), "reason": _TEXT},
    indexed=("id", "doi"),
)
RECORD = Node("FieldrankRecord", ("key",), {"key": _TEXT, "record": _TEXT, "fingerprint": Property("long")})
SHIPPED_CITATION = Node(
    "FieldrankCitation",
    ("citing", "cited"),
    {"citing": _TEXT, "cited": _TEXT, "sentences": _TEXTS},
    indexed=("citing",),
)
RETRACTION = Node("FieldrankRetraction", ("doi",), {"doi": _TEXT, "dated": _TEXT})
REINSTATEMENT = Node("FieldrankReinstatement", ("doi",), {"doi": _TEXT, "dated": _TEXT})

READING = {
    "citation_class": Property("int"),
    "score": Property("double"),
    "sentences": _TEXTS,
    "document": _TEXT,
    "entries": Property("int[]"),
    "models": _TEXT,
    "model_version": _TEXT,
    "criticism": Property("double"),
    "objection": _TEXT,
    "corrected": Property("boolean"),
    "corrected_at": Property("double"),
}
"""What only a citation with a citing sentence has."""
CITES = Relationship(
    "CITES",
    PAPER,
    True,
    {
        "local_factor": Property("float", ("network",), "derived"),
        "self_citation": Property("boolean", ("network",), "derived"),
        "listed": Property("boolean", origin="bookkeeping"),
        "evidence": Property("string", ("network",), "derived"),
        "reference": _OWN_TEXT,
        **READING,
    },
)
WROTE = Relationship(
    "WROTE",
    AUTHOR,
    False,
    {
        "position": Property("int", ("network",)),
        "name": _TEXT,
        "orcid": _TEXT,
        "key": _OWN_TEXT,
        "affiliations": _TEXTS,
        "affiliation_ids": Property("string[]", origin="bookkeeping"),
        "organizations": Property("string[]", ("network",)),
    },
)
PUBLISHED_IN = Relationship("PUBLISHED_IN", VENUE, True)
AFFILIATED_WITH = Relationship("AFFILIATED_WITH", ORGANIZATION, True)
ALIAS_OF = Relationship("ALIAS_OF", ALIAS, False)

CREDITED = (AUTHOR, ORGANIZATION, VENUE)
CORPUS_NODES = (PAPER, *CREDITED)
CORPUS_LINKS = (CITES, WROTE, PUBLISHED_IN, AFFILIATED_WITH)
CORPUS: tuple[Table, ...] = (*CORPUS_NODES, *CORPUS_LINKS)
"""What users see, and may edit."""
# What undoes a join comes first, so that the graph holds it before the join is made.
NODES = (RECORD, SHIPPED_CITATION, RETRACTION, REINSTATEMENT, *CORPUS_NODES, ALIAS)
RELATIONSHIPS = (*CORPUS_LINKS, ALIAS_OF)
TABLES: tuple[Table, ...] = (*NODES, *RELATIONSHIPS)

_UNIQUE = [(node.name, node.key[0]) for node in NODES if len(node.key) == 1] + [("Field", "name")]
_INDEXED = [(node.name, name) for node in NODES for name in node.indexed]


def create_indexes(graph: Graph) -> None:
    """Creates the constraints and indexes that are missing, and waits until they can be used."""
    owned = {row["name"]: row["owned"] for row in graph.read("load/indexes")}
    indexes = [
        f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON (n.{key})"
        for label, key in _INDEXED
        if (name := f"fieldrank_{label}_{key}") not in owned
    ]
    # One scan of the store fills all the indexes of a transaction.
    with graph.explained(), graph.session() as session:
        session.execute_write(lambda transaction: [transaction.run(each).consume() for each in indexes])
    for label, key in _UNIQUE:
        name = f"fieldrank_{label}_{key}"
        if owned.get(name) is False:
            # A server that was killed while it made the constraint leaves the constraint's index behind.
            graph.run(f"DROP INDEX {name} IF EXISTS", {}, write=True)
        if not owned.get(name):
            unique = f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
            graph.run(unique, {}, write=True)
    graph.read("load/await_indexes")


def index_classes(graph: Graph) -> None:
    """Filling this index scans every citation, so it is made only once a citation has a class."""
    graph.write("load/index_classes")
