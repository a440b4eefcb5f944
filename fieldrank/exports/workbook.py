"""An Excel workbook: a sheet for each table, and one for the rules behind them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import xlsxwriter

from fieldrank.cells import finite, flat, printable
from fieldrank.errors import RequestError
from fieldrank.exports.writers import rows_of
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
    with xlsxwriter.Workbook(str(path), {"constant_memory": True, "use_zip64": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        decimal, wrapped = book.add_format({"num_format": "0.0##"}), book.add_format({"text_wrap": True})
        for kind, table in tables.items():
            sheet = book.add_worksheet(kind.capitalize())
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.num_columns - 1)
            for column, each in enumerate(table.schema):
                # A fixed number of decimals would show a tiny score as 0.
                is_large = (
                    pa.types.is_floating(each.type) and len(table) and (table[column][0].as_py() or 0) >= 1
                )
                width = _WIDTHS.get(each.name, max(len(each.name) + 4, 10))
                sheet.set_column(column, column, width, decimal if is_large else None)
                sheet.write_string(0, column, each.name, heading)
            for row, values in enumerate(rows_of(table), 1):
                for column, value in enumerate(values.values()):
                    _write_cell(sheet, row, column, value)
        sheet = book.add_worksheet("Notes")
        sheet.set_column(0, 0, 120, wrapped)
        for row, note in enumerate([*notes, f"A text of over {LONGEST_CELL:,} characters ends early, in …"]):
            _write_cell(sheet, row, 0, note)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    """By its type, so that no text becomes a formula, a link or a number."""
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float):
        if finite(value) is not None:
            sheet.write_number(row, column, value)
    elif value and (text := _fitted(printable(flat(value)))).startswith("<r>"):
        # XlsxWriter takes such a text for markup of its own, unless it comes in pieces.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif value:
        sheet.write_string(row, column, text)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", errors="ignore") + "…"
