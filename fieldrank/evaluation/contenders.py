"""The scores of the methods that are being compared."""

from collections.abc import Sequence

from fieldrank import scores
from fieldrank.methods import Scored, Size
from fieldrank.progress import step
from fieldrank.properties import settled
from fieldrank.rank import choose, is_current, method_named
from fieldrank.scope import Scope
from graphdb import export
from graphdb.rankings import Ranking
from models.corpus import Floats
from models.errors import ModelError

BASELINE = "citations"


def contenders(scope: Scope, methods: Sequence[str], seed: int) -> tuple[dict[str, Floats], list[str]]:
    """The scores of the named methods and of citation count, or of all that suit the size, and notes."""
    size = Size(scope.corpus.papers, len(scope.corpus.citing))
    chosen, left_out = choose([*methods, BASELINE] if methods else (), size)
    found, notes = {}, [f"{name} was {reason}" for name, reason in left_out.items()]
    for method in chosen:
        try:
            scored = current(scope, method.name, seed)
        except ModelError as error:
            if methods:
                raise
            notes.append(f"{method.name} was left out: {error}")
        else:
            found[method.name] = scored.scores
            notes += [f"{method.name}: {note}" for note in scored.notes]
    return found, notes


def current(scope: Scope, name: str, seed: int) -> Scored:
    """The stored ranking where it is up to date, or else a new one, which is not stored.

    Stored scores know every year, so a scope that is cut at a year never gets them.
    """
    method = method_named(name)
    if scope.until is None and is_current(
        scores.finished(scope.workspace, scope.field).get(name), method, seed
    ):
        with scores.reading(scope.workspace, scope.field, name) as ranking:
            return stored(scope, ranking)
    with step(f"Ranking by {name}" + (f" as of {scope.until}" if scope.until else "")):
        scored = method.score(scope, seed)
    return Scored(settled(scored.scores), scored.parameters, scored.notes)


def stored(scope: Scope, ranking: Ranking) -> Scored:
    return Scored(
        export.numbers(scope.graph, scope.nodes, ranking.property), ranking.parameters, ranking.notes
    )
