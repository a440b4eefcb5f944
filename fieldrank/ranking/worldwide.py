"""Scores from a whole snapshot. They are stored as `<method>_worldwide`, and nothing outdates them."""

from fieldrank.errors import RequestError
from fieldrank.graphdb import rankings
from fieldrank.graphdb.connection import Graph
from fieldrank.graphdb.rankings import Ranking
from fieldrank.ranking.methods import METHODS, WORLDWIDE, WORLDWIDE_METHODS
from fieldrank.table import Table

PERCENTILE = "topic_percentile"


def is_worldwide(method: str | None) -> bool:
    return method in [name + WORLDWIDE for name in WORLDWIDE_METHODS]


def stored(graph: Graph) -> dict[str, Ranking]:
    """Those that are finished, by names such as `influence_worldwide`."""
    return {
        each.method: each for each in rankings.stored(graph) if is_worldwide(each.method) and each.finished
    }


def ranking(graph: Graph, method: str) -> Ranking:
    if found := stored(graph).get(method):
        return found
    raise RequestError(
        "There are no worldwide scores. `fieldrank run` brings them with a ranked snapshot's slice."
    )


def notes(ranking: Ranking) -> list[str]:
    method = METHODS[ranking.method.removesuffix(WORLDWIDE)]
    return [
        f"{ranking.method}: {method.summary}. {_origin(ranking)}",
        "An author or an organization has the credit of all its works in the snapshot, unless the table "
        "counts only some papers. What the snapshot lacks has no score.",
    ]


def column_notes(columns: list[Ranking]) -> list[str]:
    """For a file that has a column for each of these rankings."""
    return [
        f"A column that ends in {WORLDWIDE} holds the score of that name. {_origin(each)} An author or an "
        "organization has the credit of all its works there."
        for each in columns
        if is_worldwide(each.method)
    ][:1]


def _origin(ranking: Ranking) -> str:
    return (
        "It is worldwide, from the {citations:,} citations among the {works:,} works of the OpenAlex "
        "snapshot that was ranked on {ranked}."
    ).format(**ranking.parameters)


def beside(graph: Graph, table: Table, nodes: list[int], ranking: Ranking) -> Table:
    """Adds the worldwide score by the table's method, if there is one, to the rows of these nodes."""
    name = ranking.method.removesuffix(WORLDWIDE) + WORLDWIDE
    if not (found := stored(graph).get(name)):
        return table
    columns = {"worldwide": name} if name != ranking.method else {}
    columns["worldwide_percentile"] = f"{name}_{PERCENTILE}"
    values = rankings.values(graph, nodes, list(columns.values()))
    shown = [column for at, column in enumerate(columns) if any(row[at] is not None for row in values)]
    for row, given in zip(table.rows, values, strict=True):
        row |= {column: value for column, value in zip(columns, given, strict=True) if column in shown}
    after = table.shown.index("score") + 1
    table.shown = (*table.shown[:after], *shown, *table.shown[after:])
    if "worldwide" in shown:
        table.notes.append(
            f"`score` counts only what is in this database. `worldwide` is {name}. {_origin(found)}"
            + " It is the credit of all their works there." * ("title" not in table.shown)
        )
    if "worldwide_percentile" in shown:
        table.notes.append("worldwide_percentile is among the snapshot's works of the same topic and year.")
    return table
