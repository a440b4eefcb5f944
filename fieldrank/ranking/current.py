"""A scope's scores by one method: the stored ones where they are up to date, or else new ones."""

from fieldrank.graphdb.rankings import Ranking
from fieldrank.models.cohorts import settled
from fieldrank.progress import step
from fieldrank.ranking import scores
from fieldrank.ranking.methods import Scored
from fieldrank.ranking.rank import is_current, method_named
from fieldrank.ranking.scope import Scope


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
    return Scored(scope.scores(ranking), ranking.parameters, ranking.notes)
