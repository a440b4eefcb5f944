"""An experiment's thousands of rows, as tables that a person can read."""

from typing import Any

from fieldrank.table import Table

_SHOWN_PROBABILITIES = (0.1, 0.3, 0.5, 1.0)
_SHOWN_SIZES = (1, 10, 25)


def is_experiment(table: Table) -> bool:
    """Whether the table holds means of one of GAEPIM's measures."""
    return bool(table.rows) and {"network", "method", "mean", "lead"} <= table.rows[0].keys()


def digest(table: Table) -> list[Table]:
    """A line for each method, and `mean ±margin` at a few points. Other tables come back as they are."""
    if not is_experiment(table):
        return [table]
    is_curve = "p" in table.rows[0]
    sizes = (*_SHOWN_SIZES, table.rows[-1].get("papers"))
    parts: dict[str, dict[tuple[Any, ...], dict[str, Any]]] = {}
    for row in table.rows:
        names: dict[str, Any] = {name: row[name] for name in ("method", "variant") if name in row}
        if "papers" in row:
            names, column, is_shown = {"p": row["p"], **names}, f"top {row['papers']}", row["papers"] in sizes
        elif is_curve:
            column, is_shown = f"p = {row['p']:g}", row["p"] in _SHOWN_PROBABILITIES
        else:
            column, is_shown = f"network: {row['network']}", True
        if is_shown:
            lines = parts.setdefault(
                f"{table.title} (network: {row['network']})" if is_curve else table.title, {}
            )
            lines.setdefault(tuple(names.values()), names)[column] = _cell(row, decimals=1 if is_curve else 4)
    tables = [
        Table(title, sorted(lines.values(), key=lambda line: line.get("p", 0)))
        for title, lines in parts.items()
    ]
    tables[-1].notes = [
        *table.notes,
        "CSV and JSON hold every point, and its paired lead over citation count.",
    ]
    return tables


def _cell(row: dict[str, Any], decimals: int) -> str:
    margin = row["high"] - row["mean"]
    return f"{row['mean']:,.{decimals}f}" + (f" ±{margin:,.{decimals}f}" if margin else "")
