"""Which papers hold a pattern in their texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.etl.workers import cores, in_threads
from fieldrank.graphdb.export import Nodes
from fieldrank.graphdb.schema import PAPER
from fieldrank.loading.reading import CorpusReader
from fieldrank.models.growth.phrases import BREAK

COLUMNS = ("title", "untitled", "keywords", "fos", "abstract")


def nodes_of(rows: pa.Table) -> Nodes:
    return rows["node"].to_numpy().astype(np.int64)


def titles(papers: pa.Table) -> pa.ChunkedArray:
    """Without the stand-ins of works that have none, which name a journal and no subject."""
    return pc.if_else(papers["untitled"].fill_null(False), "", papers["title"])


def joined(papers: pa.Table, names: Sequence[str] = ("keywords", "fos", "abstract")) -> pa.ChunkedArray:
    """Each paper's title and these texts."""
    others = (papers[name] if name == "abstract" else pc.binary_join(papers[name], BREAK) for name in names)
    return pc.binary_join_element_wise(titles(papers), *others, BREAK, null_handling="replace")


class Found(NamedTuple):
    holders: list[Nodes]
    """Of each pattern."""
    without_abstract: Nodes


def search(corpus: CorpusReader, nodes: Nodes, patterns: Sequence[str]) -> Found:
    """Reads the texts once, which takes longer than matching them."""

    def matched(part: pa.Table) -> list[Nodes]:
        texts = joined(part)
        masks = [*(pc.match_substring_regex(texts, each) for each in patterns), part["abstract"].is_null()]
        return [nodes_of(part)[mask.to_numpy()] for mask in masks]

    found = in_threads(matched, zip(corpus.parts(PAPER, COLUMNS, nodes)), cores())
    *holders, without_abstract = map(np.concatenate, zip(*found, strict=True))
    return Found(holders, without_abstract)
