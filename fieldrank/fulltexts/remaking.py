"""Reads stored citations again when the models that read them have changed."""

from pathlib import Path

from fieldrank.graphdb import fulltexts, model_versions
from fieldrank.graphdb.connection import Graph, Row, batches
from fieldrank.models.phocus.mentions import CitedWork
from fieldrank.models.phocus.versions import QUICK, model_version
from fieldrank.progress import step
from fieldrank.workspace import Workspace

_PAPERS_AT_ONCE = 500
"""An interruption loses the reading of no more citing papers than this."""


def remake_readings(workspace: Workspace) -> None:
    """The user's corrections stay. So does what was read by a folder of models that has since gone."""
    for models, version in model_versions.in_use(workspace.graph):
        folder = Path(models) if models else None
        is_current = version == model_version(folder, quick=version.endswith(QUICK))
        if not is_current and (folder is None or folder.is_dir()):
            _remake(workspace, models, version)


def _remake(workspace: Workspace, models: str, version: str) -> None:
    # Every ranking asks, and these take longer to import than the question does.
    from fieldrank.fulltexts.cited_works import read_to_store
    from fieldrank.fulltexts.corrections import renewed
    from fieldrank.loading.revising import revise

    graph = workspace.graph
    citing = sorted(model_versions.read_by(graph, models, version))
    with step("Reading citations again, since their models have changed", len(citing)) as bar:
        for keys in batches(citing, _PAPERS_AT_ONCE):
            old = {
                pair: each
                for pair, each in fulltexts.readings(graph, keys).items()
                if "score" in each
                and (each.get("models", ""), each.get("model_version", "")) == (models, version)
            }
            works = _works(graph, old)
            made = read_to_store(list(works.values()), models, quick=version.endswith(QUICK))
            readings = {pair: renewed(old[pair], new) for pair, new in zip(works, made, strict=True)}
            revise(workspace, "fieldrank rank", readings=readings)
            bar.advance(len(keys))


def _works(graph: Graph, readings: dict[tuple[str, str], Row]) -> dict[tuple[str, str], CitedWork]:
    """What each reading was made from: entries of a stored text, or else its own loose sentences."""
    from fieldrank.fulltexts.sentences import loose_works
    from fieldrank.fulltexts.store import StoredWorks

    stored = StoredWorks(graph)
    loose = {pair: each.get("sentences", []) for pair, each in readings.items() if "document" not in each}
    return loose_works(graph, loose) | {
        pair: stored.named_by(each["document"], each["entries"])
        for pair, each in readings.items()
        if "document" in each
    }
