"""`influence` of a corpus, and of a field, which draws on what the whole corpus says of its papers."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fieldrank.graphdb import records
from fieldrank.graphdb.export import Nodes, positions
from fieldrank.graphdb.schema import CITES
from fieldrank.models.belonging import belonging
from fieldrank.models.corpus import Ints, Mask
from fieldrank.models.influence import Evidence, evidence, is_cut_out
from fieldrank.models.ties import Ties, ties
from fieldrank.progress import step
from fieldrank.ranking import score_files
from fieldrank.ranking.methods import METHODS, UNLISTED_CITERS, Scored
from fieldrank.ranking.scope import Scope
from fieldrank.workspace import Workspace

_FILE = "influence-evidence"
_RULES = (
    "Citations that share an author are ignored, and those between two people who cite each other's work "
    f"unusually widely count less. {UNLISTED_CITERS}"
)
_CAP = "No year sets a higher bar than all years together, or founders would be measured against each other."


class Weighed(NamedTuple):
    """All the papers of a corpus, and the evidence on each."""

    nodes: Nodes
    listed: Mask
    evidence: Evidence
    ties: Ties
    """Between the authors' nodes."""

    def ties_in(self, scope: Scope) -> Ties:
        """Those among a scope's authors, as it numbers them."""
        first, second = (positions(end, scope.author_nodes) for end in self.ties[:2])
        inside = (first >= 0) & (second >= 0)
        return Ties(first[inside], second[inside], self.ties.strengths[inside])


def of_corpus(scope: Scope) -> Scored:
    corpus, found = scope.crediting_corpus, _weigh(scope).evidence
    return Scored(
        found.totals / found.benchmarks,
        {"present": found.present},
        [_RULES, *[_CAP] * is_cut_out(corpus)],
        variances=found.variances / found.benchmarks**2,
    )


def of_field(scope: Scope) -> Scored:
    """Each paper's weight in the whole corpus, times its belonging, over the corpus's capped benchmark."""
    whole = weighed(scope.workspace, scope.until)
    found, own = whole.evidence, positions(scope.nodes, whole.nodes)
    citers, cited = _citations_to(scope)
    citing = positions(citers, whole.nodes)
    counted = np.append(whole.listed, False)[citing]
    from_field = positions(citers[counted], scope.nodes) >= 0
    belongs, doubt = belonging(cited[counted], found.ages[citing[counted]], from_field, len(own))
    factors = belongs / found.capped_benchmarks[own]
    scores = found.totals[own] * factors
    note = (
        "A paper that this field cites less than it cites its own papers, such as a general method, keeps "
        f"only that part of its score. {_CAP}"
    )
    return Scored(
        scores,
        {"present": found.present, "corpus_citations": int(np.count_nonzero(citing >= 0))},
        [_RULES, note],
        {"belonging": belongs},
        found.variances[own] * factors**2 + scores**2 * doubt,
    )


def weighed(workspace: Workspace, until: int | None = None, opened: Scope | None = None) -> Weighed:
    """The whole corpus up to a year. Without one it is weighed once, and kept until it changes.

    A scope that is `opened` already is not read again, if it is the whole corpus.
    """
    if until is None and (kept := score_files.read(workspace, _FILE, _version(workspace))):
        nodes, listed, present = (kept.pop(name) for name in ("nodes", "listed", "present"))
        tied = Ties(*(kept.pop(name) for name in Ties._fields))
        return Weighed(nodes, listed, Evidence(present=int(present), **kept), tied)
    with step("Weighing the citations of the whole corpus"):
        return _weigh(opened if opened and opened.is_everything else Scope(workspace, until=until))


def _weigh(scope: Scope) -> Weighed:
    version = _version(scope.workspace)
    corpus, authors = scope.crediting_corpus, scope.author_nodes
    tied = ties(corpus)
    of_nodes = Ties(authors[tied.first], authors[tied.second], tied.strengths)
    found = Weighed(scope.nodes, scope.listed, evidence(corpus, tied), of_nodes)
    if scope.is_everything:
        arrays = {
            "nodes": found.nodes,
            "listed": found.listed,
            **found.evidence._asdict(),
            **of_nodes._asdict(),
        }
        # A reader may have no right to write in the home.
        with suppress(OSError):
            score_files.write(scope.workspace, _FILE, version, arrays)
    return found


def _version(workspace: Workspace) -> str:
    state = records.require_whole(workspace.graph)
    return f"{state.token} {state.revision} {METHODS['influence'].formula}"


def _citations_to(scope: Scope) -> tuple[Ints, Ints]:
    """Each citation to the scope from any paper: the citing node, and the cited paper's place."""
    citers, cited = [], []
    for part in scope.reader.parts(CITES):
        places = scope.places(part["other"])
        citers.append(part["node"].to_numpy()[places >= 0])
        cited.append(places[places >= 0])
    return np.concatenate(citers), np.concatenate(cited)
