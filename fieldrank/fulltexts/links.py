"""Brings the graph into line with the stored full texts: their papers, their citations and the evidence.

All of it is derived anew from the texts and the loaded papers, and only differences are written. So
repeating a command changes nothing, and the order of loads and additions does not matter.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from fieldrank.etl.fulltext.document import Reference
from fieldrank.etl.works.matching import Match, best_match
from fieldrank.etl.works.work import Work
from fieldrank.fulltexts.corrections import Correction, corrected, correction_in, latest, reference_name
from fieldrank.fulltexts.papers import Placement, place_texts
from fieldrank.fulltexts.reader import Citation, Reader
from fieldrank.fulltexts.records import Records, Resolved, gives_works, resolved
from fieldrank.fulltexts.search import find_matches, papers_by_key
from fieldrank.fulltexts.store import FETCHED, StoredText, stored_texts
from fieldrank.graphdb import fulltexts, records, search
from fieldrank.graphdb.connection import Graph, Row
from fieldrank.loading.revising import revise
from fieldrank.models.phocus.versions import QUICK
from fieldrank.progress import step
from fieldrank.workspace import Workspace

COMMAND = "fieldrank fulltext add"


@dataclass
class Links:
    """What one paper's references were found to be."""

    placement: Placement
    cited: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """For each cited paper's key, the indices of the references that name it."""
    cited_only: set[str] = field(default_factory=set)
    """Those of the keys that no record has."""
    doubts: dict[int, Match] = field(default_factory=dict)

    def add(self, index: int, match: Match | None) -> None:
        if match and match.paper.key != self.placement.key:
            if match.doubt:
                self.doubts[index] = match
            else:
                self.cited[match.paper.key].append(index)
                self.cited_only |= {match.paper.key} if match.paper.cited_only else set()


def link(workspace: Workspace, asked: Collection[str] = (), removed: Collection[str] = ()) -> list[Links]:
    """Links the texts whose digests are `asked` for, and all for which the graph has changed."""
    graph = workspace.graph
    if not (stored := stored_texts(graph)):
        return []
    placements = place_texts(graph, [text for text in stored if text.digest not in removed])
    placed = [(text, placement.key) for placement in placements for text in placement.texts]
    # Noted first, so that a paper is not orphaned if this is cut short.
    _remember(graph, [(text, key) for text, key in placed if not text.paper], None)
    left = {text.paper for text in stored if text.paper} - {key for _, key in placed}
    with Reader(graph) as reader:
        new = [each.texts[0] for each in placements if not each.texts[0].paper and gives_works(each)]
        reader.begin(new, {each.doi for each in placements})
        wanted = Records(placements)
        known = _revise_records(workspace, placements, wanted, asked, is_rewritten=bool(asked or removed))
        revision = _revision(graph)
        due = {
            key for text, key in placed if text.digest in asked or not revision or text.revision != revision
        }
        found = [Links(placement) for placement in placements if placement.key in due]
        with step(f"Matching the references of {len(due):,} full texts"):
            _match_references(graph, found, wanted, known)
        textless = {paper.key for paper in papers_by_key(graph, left).values()} - {key for _, key in placed}
        _write(workspace, reader, found, textless)
    fulltexts.remove(graph, removed)
    _remember(graph, placed, _revision(graph))
    return found


def _revise_records(
    workspace: Workspace,
    placements: Sequence[Placement],
    wanted: Records,
    asked: Collection[str],
    *,
    is_rewritten: bool,
) -> Resolved:
    """Unless `is_rewritten`, the records that are held are taken to be right."""
    known = resolved(workspace)
    papers, obsolete = wanted.besides(() if is_rewritten else known.held), known.held - wanted.keys
    if not (papers or obsolete):
        return known
    restored = {each.key for each in placements if any(text.digest in asked for text in each.texts)}
    lengths = {each.key: _length(each) for each in placements if not each.texts[0].paper}
    revise(workspace, COMMAND, papers=papers, removed=obsolete, restored=restored, text_lengths=lengths)
    return resolved(workspace)


def _revision(graph: Graph) -> int | None:
    state = records.state(graph)
    return state.revision if state and not state.changing else None


def _remember(graph: Graph, papers: Sequence[tuple[StoredText, str]], revision: int | None) -> None:
    rows = ({"digest": text.digest, "paper": key, "revision": revision} for text, key in papers)
    fulltexts.update(graph, rows)


def _length(placement: Placement) -> int | None:
    """A fetched text must not change what a paper's references share."""
    text = placement.texts[0]
    return None if text.origin == FETCHED else len(text.record.references) or None


def _match_references(graph: Graph, found: Sequence[Links], wanted: Records, known: Resolved) -> None:
    """A reference with a record has been resolved. Any other is looked up among the loaded papers."""
    sought: list[tuple[Links, int, Work]] = []
    for links in found:
        text, keys = links.placement.texts[0], wanted.listed.get(links.placement.key)
        if text.origin == FETCHED:
            _match_known_citations(graph, links)
            continue
        for index, reference in enumerate(text.record.references):
            if key := known.papers.get((keys and keys[index]) or ""):
                links.add(index, Match(Work(None, None, None, (), key, cited_only=key in known.cited_only)))
                links.add(index, known.doubts.get(key) if key in known.cited_only else None)
            elif not keys or (reference.doi and not keys[index]):
                sought.append((links, index, _work(reference)))
    for (links, index, _), match in zip(
        sought, find_matches(graph, [each[2] for each in sought]), strict=True
    ):
        links.add(index, match)


def _match_known_citations(graph: Graph, links: Links) -> None:
    """A paper must gain no citation merely because the texts of its citers could be fetched."""
    cited = papers_by_key(graph, fulltexts.cited(graph, links.placement.key)).values()
    for index, reference in enumerate(links.placement.texts[0].record.references):
        links.add(index, best_match(_work(reference), cited))


def _work(reference: Reference) -> Work:
    return Work(
        reference.title,
        reference.year,
        reference.doi,
        list(map(str, reference.authors)),
        text=reference.text,
        venue=reference.venue or "",
        volume=reference.volume or "",
        pages=reference.pages or "",
    )


def _write(workspace: Workspace, reader: Reader, found: Sequence[Links], textless: Collection[str]) -> None:
    """`textless` are the papers that stay in the graph, and have lost their texts."""
    graph = workspace.graph
    listed = {links.placement.key: _length(links.placement) for links in found}
    lengths = {
        row["key"]: listed.get(row["asked"])
        for row in search.papers_by_key(graph, [*listed, *textless])
        if listed.get(row["asked"]) != row["text_references"]
    }
    present = fulltexts.readings(graph, [*listed, *textless])
    wanted = _evidence(reader, found, present)
    readings: dict[tuple[str, str], Row | None] = {
        pair: None for pair, reading in present.items() if "document" in reading and pair not in wanted
    }
    for pair, reading in wanted.items():
        if {name: value for name, value in reading.items() if value != []} != present.get(pair):
            readings[pair] = reading
    if readings or lengths:
        revise(workspace, COMMAND, readings=readings, text_lengths=lengths)


def _evidence(
    reader: Reader, found: Sequence[Links], present: dict[tuple[str, str], Row]
) -> dict[tuple[str, str], Row]:
    """The properties that each citation should have. The models read only what they have not read yet."""
    readings: dict[tuple[str, str], Row] = {}
    unread: dict[tuple[str, str], Citation] = {}
    for links in found:
        text = links.placement.texts[0]
        for cited, indices in links.cited.items():
            pair, quick = (links.placement.key, cited), cited in links.cited_only
            origin = {"document": text.digest, "entries": indices, "models": text.models or ""}
            readings[pair] = present.get(pair, {})
            has_arrived = readings[pair].get("model_version", "").endswith(QUICK) and not quick
            if has_arrived or not origin.items() <= readings[pair].items():
                readings[pair] = origin
                unread[pair] = Citation(text.digest, tuple(indices), text.models, quick)
    made = reader.readings(list(unread.values()))
    for pair, citation in unread.items():
        readings[pair] |= made[citation]
    for links in found:
        for cited, indices in links.cited.items():
            pair = (links.placement.key, cited)
            if correction := _correction(links.placement.texts, indices, present.get(pair, {})):
                readings[pair] = corrected(readings[pair], correction)
    return readings


def _correction(texts: Sequence[StoredText], indices: Sequence[int], present: Row) -> Correction | None:
    """The user's last word, whether it was given for any text of the paper or for the citation itself."""
    known = latest(*(text.corrections for text in texts))
    names = (reference_name(texts[0].record.references[index]) for index in indices if known)
    made = [known[name] for name in names if name in known]
    made += filter(None, [correction_in(present)])
    return max(made, key=lambda correction: correction.made_at, default=None)
