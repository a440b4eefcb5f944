"""Writers of tables and networks: Parquet, GraphML and VOSviewer's files."""

import csv
import html
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from anyascii import anyascii
from lxml import etree

from fieldrank.answers.selection import Selection
from fieldrank.cells import flat, printable
from fieldrank.etl.exports.people import family_first

_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def rows_of(table: pa.Table) -> Iterator[dict[str, Any]]:
    for batch in table.to_batches(10_000):
        yield from batch.to_pylist()


def as_parquet(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path)


def as_graphml(selection: Selection, path: Path) -> None:
    """Gephi keeps `id` for itself and draws `label`, so ids go in `paper_id` and titles in `label`."""
    nodes = selection.table.rename_columns({"id": "paper_id", "title": "label"})
    edges = selection.citations
    with etree.xmlfile(str(path), encoding="utf-8") as file:
        file.write_declaration()
        with file.element("graphml", xmlns=_GRAPHML):
            for kind, schema in (("node", nodes.schema), ("edge", edges.drop(["citing", "cited"]).schema)):
                for column in schema:
                    names = {"id": column.name, "for": kind, "attr.name": column.name}
                    file.write(etree.Element("key", names | {"attr.type": _graphml_type(column.type)}))
            with file.element("graph", edgedefault="directed"):
                for number, row in enumerate(rows_of(nodes)):
                    file.write(_element("node", {"id": f"n{number}"}, row), pretty_print=True)
                for row in rows_of(edges):
                    ends = {"source": f"n{row.pop('citing')}", "target": f"n{row.pop('cited')}"}
                    file.write(_element("edge", ends, row), pretty_print=True)


def _graphml_type(kind: pa.DataType) -> str:
    tests = {"boolean": pa.types.is_boolean, "long": pa.types.is_integer, "double": pa.types.is_floating}
    return next((name for name, test in tests.items() if test(kind)), "string")


def _element(tag: str, attributes: dict[str, str], data: dict[str, Any]) -> Any:
    element = etree.Element(tag, attributes)
    for key, value in data.items():
        if value is not None:
            text = str(value).lower() if isinstance(value, bool) else flat(value)
            etree.SubElement(element, "data", key=key).text = _NOT_XML.sub(" ", text)
    return element


def as_vosviewer_map(selection: Selection, path: Path) -> None:
    """VOSviewer wants distinct labels and no negative weight, and reads a description as HTML."""
    papers, methods = selection.table, selection.score_columns
    weights = [name for name in methods if np.min(papers[name].to_numpy(), initial=0) >= 0]
    scores = [name for name in methods if np.isfinite(papers[name].to_numpy()).all()]
    scores += ["year"] * (papers["year"].null_count == 0)
    taken: Counter[str] = Counter()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t")
        headings = [*(f"weight<{name}>" for name in weights), *(f"score<{name}>" for name in scores)]
        writer.writerow(["id", "label", "description", "url", *headings])
        for paper in rows_of(papers):
            label = f"{family_name(paper)} ({paper['year'] or 'n.d.'})"
            taken[label] += 1
            label += f" {taken[label]}" * (taken[label] > 1)
            description = html.escape(" ".join(printable(paper["title"] or "").split()))
            address = f"https://doi.org/{quote(paper['doi'])}" if paper["doi"] else ""
            description += " (cited only)" * paper["cited_only"]
            writer.writerow(
                [paper["rank"], label, description, address, *(paper[name] for name in weights + scores)]
            )


def as_vosviewer_network(selection: Selection, path: Path) -> None:
    """One link of strength 1 for each pair, since VOSviewer's links have no direction."""
    ends = np.column_stack([selection.citations[end].to_numpy() + 1 for end in ("citing", "cited")])
    np.savetxt(path, np.unique(np.sort(ends), axis=0), fmt="%d\t%d\t1")


def vosviewer_refusal(selection: Selection) -> str | None:
    """Why VOSviewer would not open these papers as a map, if it would not."""
    if len(selection.nodes) < 3:
        reason = f"it needs three items, and this map has {len(selection.nodes)}"
    elif not len(selection.citations):
        reason = f"it needs a link, and none of these {len(selection.nodes):,} papers cites another"
    else:
        return None
    return f"VOSviewer will refuse this map: {reason}. Export more papers."


def family_name(paper: dict[str, Any]) -> str:
    words = (
        re.findall("[A-Za-z]+", anyascii(family_first(paper["authors"][0])).partition(",")[0])
        if paper["authors"]
        else []
    )
    return words[-1] if words else "Anonymous"
