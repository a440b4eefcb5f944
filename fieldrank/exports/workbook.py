"""An Excel workbook: a sheet for each table, and one for the rules behind them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from rustpy_xlsxwriter import Format, write_worksheets

from fieldrank.cells import CONTROL
from fieldrank.errors import RequestError
from fieldrank.wording import either

MOST_ROWS = 2**20 - 1
"""Below a sheet's headings."""
LONGEST_CELL = 32_767
"""In units of UTF-16."""
_WIDTHS = {"title": 70, "name": 45, "authors": 40, "organizations": 40, "venue": 25, "doi": 28}


def check_size(kind: str, rows: int) -> None:
    if rows > MOST_ROWS:
        raise RequestError(
            f"A sheet of Excel holds {MOST_ROWS:,} rows, and there are {rows:,} {kind}. "
            f"Give {either('-n', '`n`')} for the leaders, or export CSV or Parquet."
        )


def write_workbook(tables: Mapping[str, pa.Table], notes: Sequence[str], path: Path) -> None:
    sheets = {kind.capitalize(): _cells(table) for kind, table in tables.items()}
    widths: dict[str, dict[str, float] | list[float]] = {
        name: {column: _WIDTHS.get(column, max(len(column) + 4, 10)) for column in table.column_names}
        for name, table in sheets.items()
    }
    decimal = Format().set_num_format("0.0##")
    formats = {name: dict.fromkeys(_large_scores(table), decimal) for name, table in sheets.items()}
    rules = pa.table({"Notes": [*notes, f"A text of over {LONGEST_CELL:,} characters ends early, in …"]})
    write_worksheets(
        [*sheets.items(), ("Notes", _cells(rules))],
        path,
        freeze_panes={name: {"row": 1, "col": 0} for name in sheets},
        autofilter=dict.fromkeys(sheets, True),
        header_format={"general": Format().set_bold().set_border_bottom("thin")},
        column_widths={**widths, "Notes": {"Notes": 120}},
        column_formats={**formats, "Notes": {"Notes": Format().set_text_wrap()}},
    )


def _large_scores(table: pa.Table) -> list[str]:
    """A fixed number of decimals would show a tiny score as 0."""
    scores = [each.name for each in table.schema if pa.types.is_floating(each.type)]
    return [name for name in scores if len(table) and (table[name][0].as_py() or 0) >= 1]


def _cells(table: pa.Table) -> pa.Table:
    """The writer goes by a column's type, so that no text becomes a formula, a link or a number."""
    columns = [pc.binary_join(each, "; ") if pa.types.is_list(each.type) else each for each in table.columns]
    columns = [_text(each.combine_chunks()) if pa.types.is_string(each.type) else each for each in columns]
    return pa.table(columns, table.column_names)


def _text(column: pa.Array) -> pa.Array:
    text = pc.replace_substring_regex(column, f"{CONTROL}|[\ufffe\uffff]", " ")
    # The writer would take this for markup of its own, but not with a space after it.
    text = pc.replace_substring_regex(text, "(?s)^<r>.*</r>$", "\\0 ")
    may_be_long = pc.greater(pc.binary_length(text), LONGEST_CELL).fill_null(False)
    fitted = pa.array(map(_fitted, text.filter(may_be_long).to_pylist()), text.type)
    return pc.replace_with_mask(text, may_be_long, fitted)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", errors="ignore") + "…"
