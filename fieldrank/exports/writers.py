"""Writers of Parquet and of VOSviewer's files."""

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
import pyarrow.compute as pc
import pyarrow.parquet as pq
from anyascii import anyascii

from fieldrank.answers.selection import Selection
from fieldrank.cells import printable
from fieldrank.etl.exports.people import family_first
from fieldrank.exports.csv_columns import write_lines

_IN_MAP = ("rank", "authors", "year", "title", "doi", "cited_only")


def rows_of(table: pa.Table) -> Iterator[dict[str, Any]]:
    for batch in table.to_batches(10_000):
        yield from batch.to_pylist()


def as_parquet(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path)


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
        for paper in rows_of(papers.select([*dict.fromkeys([*_IN_MAP, *weights, *scores])])):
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
    pairs = np.sort(ends.min(axis=1).astype(np.int64) << 32 | ends.max(axis=1))
    lower, higher = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], 1 << 32)
    with path.open("wb") as file:
        columns = (pc.cast(each, pa.string()) for each in (lower, higher))
        write_lines(pc.binary_join_element_wise(*columns, "1", "\t"), file.write)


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
