"""What was merged into each organization, and which organizations and venues may still be double."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz import fuzz

from fieldrank import lookup
from fieldrank.errors import RequestError
from fieldrank.etl.identity.affiliations import read_affiliation
from fieldrank.etl.identity.doubles import similar_names
from fieldrank.etl.names import fold
from fieldrank.graphdb import identity
from fieldrank.graphdb.connection import Graph
from fieldrank.loading.opening import loaded
from fieldrank.table import Table
from fieldrank.wording import either
from fieldrank.workspace import Workspace

COMPARED = {"organization": 20_000, "venue": 20_000}
"""Doubles are sought among this many, those with the most papers."""

_EVERY = 1 << 31
_EXAMPLES = 3


def merged(workspace: Workspace, limit: int | None = 30) -> Table:
    """The organizations with the most papers, each with the raw strings that name it."""
    graph = loaded(workspace)
    rows = identity.largest(graph, "organization", min(limit or _EVERY, _EVERY))
    spellings = _spellings(graph, {row["id"]: row["name"] for row in rows})
    for row in rows:
        strings = [text for text, _ in spellings[row["id"]]]
        row |= {"spellings": len(strings), "examples": strings[:_EXAMPLES], "affiliations": strings}
    show = either("`fieldrank organizations show NAME`", "`spellings(name)`")
    notes = [
        f"A paper counts once for each organization that its authors name. {show} lists every spelling, "
        f"and {_correcting()} changes what was merged."
    ]
    return Table(
        "Organizations",
        rows,
        notes,
        shown=("id", "name", "country", "kind", "papers", "spellings", "examples"),
    )


def spellings_of(workspace: Workspace, text: str) -> Table:
    """Every raw string that names one organization, which `text` gives by id or name."""
    graph = loaded(workspace)
    found = lookup.find(graph, "organization", text)
    spellings = _spellings(graph, {found.id: found.name})[found.id]
    rows = [{"affiliation": text, "authorships": count} for text, count in spellings]
    return Table(f"Spellings of {found.name} ({found.id})", rows)


def _spellings(graph: Graph, names: dict[str, str]) -> dict[str, list[tuple[str, int]]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in identity.spellings(graph, list(names)):
        id = row["id"]
        for text in _naming(row["affiliations"] or [], id, names[id]):
            counts[id][text] += row["authorships"]
    return {id: sorted(counts[id].items(), key=lambda item: (-item[1], item[0])) for id in names}


def _naming(affiliations: Sequence[str], id: str, name: str) -> Sequence[str]:
    """The graph holds an author's strings and organizations as two lists, so the pairs are found again."""
    if len(affiliations) < 2:
        return affiliations
    exact = [text for text in affiliations if any(id.startswith(it.key) for it in read_affiliation(text))]
    return exact or [max(affiliations, key=lambda text: fuzz.partial_ratio(fold(name), fold(text)))]


def doubles(workspace: Workspace, kind: str = "organization", limit: int | None = 30) -> Table:
    """Pairs that may be one, as rows of a corrections file. Those that would move most papers come first."""
    if kind == "author":
        from fieldrank.answers import authors

        return authors.doubles(workspace, limit)
    if kind not in COMPARED:
        raise RequestError("Doubles are sought among organizations, venues or authors.")
    graph = loaded(workspace)
    largest = identity.largest(graph, kind, COMPARED[kind])
    pairs = similar_names([row["name"] for row in largest])
    largest_partners = {b: a for a, b in sorted(pairs, reverse=True)}
    rows = [
        {"kind": kind, "action": "merge", "name": largest[b]["id"], "to": largest[a]["id"]}
        | {"this": largest[b]["name"], "papers": largest[b]["papers"]}
        | {"may_be": largest[a]["name"], "its_papers": largest[a]["papers"], "why": pairs[a, b]}
        for b, a in sorted(largest_partners.items())[:limit]
    ]
    saving = either("--format csv", "`to_csv`")
    notes = [
        f"Nothing was merged. Save these rows with {saving}, delete the wrong ones, and give the file to "
        f"{_correcting()}."
    ]
    if len(largest) == COMPARED[kind]:
        notes.append(f"Only the {COMPARED[kind]:,} {kind}s with the most papers were compared.")
    return Table(
        f"Likely doubles among {kind}s", rows, notes, ("this", "papers", "may_be", "its_papers", "why")
    )


def _correcting() -> str:
    return either("`fieldrank organizations correct FILE`", "`correct(path)`")
