"""The papers and their citations as GraphML, written a column at a time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.answers.selection import Selection
from fieldrank.exports.csv_columns import write_lines

_ROWS_AT_ONCE = 50_000
_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_TYPES = {"boolean": pa.types.is_boolean, "long": pa.types.is_integer, "double": pa.types.is_floating}


def as_graphml(selection: Selection, path: Path) -> None:
    """Gephi keeps `id` for itself and draws `label`, so ids go in `paper_id` and titles in `label`."""
    nodes = selection.table.rename_columns({"id": "paper_id", "title": "label"})
    edges = selection.citations.drop_columns(["citing", "cited"])
    ends = selection.citations.select(["citing", "cited"]).rename_columns(["source", "target"])
    keys = "".join(
        f'<key id="{column.name}" for="{kind}" attr.name="{column.name}" attr.type="{_type(column.type)}"/>\n'
        for kind, table in (("node", nodes), ("edge", edges))
        for column in table.schema
    )
    with path.open("wb") as file:
        file.write(
            '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            f'{keys}<graph edgedefault="directed">\n'.encode()
        )
        numbers = pa.table({"id": np.arange(len(nodes))})
        for lines in chain(_elements("node", numbers, nodes), _elements("edge", ends, edges)):
            write_lines(lines, file.write)
        file.write(b"</graph>\n</graphml>\n")


def _type(kind: pa.DataType) -> str:
    return next((name for name, test in _TYPES.items() if test(kind)), "string")


def _elements(tag: str, numbers: pa.Table, data: pa.Table) -> Iterator[pa.Array]:
    """`numbers` has a column for each attribute that names a node."""
    for start in range(0, len(data), _ROWS_AT_ONCE):
        attributes = _wrapped(numbers.slice(start, _ROWS_AT_ONCE), ' {}="n', '"')
        children = _wrapped(data.slice(start, _ROWS_AT_ONCE), '<data key="{}">', "</data>")
        yield pc.binary_join_element_wise(
            f"<{tag}", *attributes, ">", *children, f"</{tag}>", "", null_handling="replace"
        )


def _wrapped(rows: pa.Table, before: str, after: str) -> list[pa.Array]:
    """Each column's cells between these two texts, of which the first takes its name. A null stays one."""
    return [
        pc.binary_join_element_wise(before.format(name), _text(rows[name].combine_chunks()), after, "")
        for name in rows.column_names
    ]


def _text(column: pa.Array) -> pa.Array:
    if pa.types.is_primitive(column.type):
        return column.cast(pa.string())
    text = pc.binary_join(column, "; ") if pa.types.is_list(column.type) else column
    for sign, entity in _ENTITIES.items():
        text = pc.replace_substring(text, sign, entity)
    return pc.replace_substring_regex(text, _NOT_XML, " ")
