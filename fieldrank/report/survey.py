"""What a report is about, and the columns that its parts share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import floor, log10
from typing import Any

import numpy as np
import pyarrow as pa

from fieldrank.answers import rank_intervals, recounting
from fieldrank.answers.columns import grouped
from fieldrank.answers.top import Request
from fieldrank.graphdb.rankings import Ranking
from fieldrank.lookup import Found
from fieldrank.models.corpus import UNKNOWN_YEAR, Floats, Ints, Mask
from fieldrank.models.topics.growth import PERIOD
from fieldrank.ranking import topics
from fieldrank.ranking.current import stored
from fieldrank.ranking.methods import Scored
from fieldrank.ranking.scope import Scope

Row = dict[str, Any]
WITH_RANGES = 100


@dataclass(frozen=True)
class Survey:
    scope: Scope
    ranking: Ranking
    years: tuple[int, int] | None
    records_only: bool
    subject: Found | None
    """The organization that the report is about."""

    @property
    def request(self) -> Request:
        return Request(
            self.scope.field, self.ranking.method, years=self.years, records_only=self.records_only
        )

    @cached_property
    def scored(self) -> Scored:
        return stored(self.scope, self.ranking)

    @cached_property
    def counted(self) -> recounting.Counted:
        return recounting.counted_papers(self.scope, self.request, self.ranking, None)

    @cached_property
    def order(self) -> Ints:
        """The papers that count, as `top` lists them."""
        papers = np.flatnonzero(self.counted.papers)
        return papers[np.argsort(-self.counted.scores[papers], kind="stable")]

    @cached_property
    def recent_years(self) -> tuple[int, int] | None:
        """The last five, for a report on all years of a field that is older than ten."""
        last, years = self.ranking.present, self.scope.years[self.counted.papers & self.scope.records]
        if self.years or not last or not ((years != UNKNOWN_YEAR) & (years <= last - 2 * PERIOD)).any():
            return None
        return last - PERIOD + 1, last

    @cached_property
    def main_years(self) -> tuple[int, int] | None:
        """The years of the records that count, without a few strays at either end."""
        years = self.scope.years[self.counted.papers & self.scope.records]
        dated = years[(years != UNKNOWN_YEAR) & (years <= (self.ranking.present or 0))]
        return (int(np.quantile(dated, 0.005, method="lower")), int(dated.max())) if len(dated) else None

    @cached_property
    def topic_of(self) -> Ints:
        return topics.current(self.scope.workspace, self.scope.field).of(self.scope.nodes)

    @cached_property
    def is_subjects(self) -> Mask:
        """The papers that name the subject."""
        credit = self.scope.credit("organizations")
        own = credit.shares[np.flatnonzero(credit.nodes == (self.subject.node if self.subject else -1))]
        return own.sum(axis=0) > 0

    @cached_property
    def decimals(self) -> int:
        """Those of every score in the report."""
        best = float(np.abs(self.counted.scores).max())
        return max(2, 2 - floor(log10(best or 1)))

    def rounded(self, scores: Floats) -> Floats:
        """With four more digits than are shown, so that sums and shares of them are right too."""
        return np.round(scores.astype(np.float64), self.decimals + 4)


def rows_of(columns: Mapping[str, Any]) -> list[Row]:
    """Without the cells that are empty, false or NaN, which the page takes as absent."""
    lists = [
        each.to_pylist() if isinstance(each, pa.ChunkedArray) else _plain(each) for each in columns.values()
    ]
    return [
        {
            name: cell
            for name, cell in zip(columns, cells, strict=True)
            if cell is not None and cell is not False and cell == cell and cell != []
        }
        for cells in zip(*lists, strict=True)
    ]


def _plain(column: Any) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else column


def turns(groups: Ints) -> Ints:
    """For each entry, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    found = np.empty(len(groups), np.int64)
    found[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return found


def by_year(groups: Ints, years: Ints, count: int) -> list[list[list[int]]]:
    """For each group, its pairs of a year and a count. An unknown year is 0."""
    keys, counts = np.unique(groups.astype(np.int64) * 10_000 + years, return_counts=True)
    return grouped(keys // 10_000, np.column_stack([keys % 10_000, counts]).tolist(), count)


def add_ranges(rows: list[Row], ranking: Ranking, scores: Floats, errors: Floats) -> None:
    """Gives the first rows the range of their rank. `scores` are all that are ranked, falling."""

    def first(limit: int) -> list[Row]:
        pairs = zip(scores[:limit].tolist(), errors[:limit].tolist(), strict=True)
        return [{"score": score, "error": error} for score, error in pairs]

    if ranking.has("error") and len(scores):
        for row, leader in zip(rows, rank_intervals.leaders_with_intervals(first, WITH_RANGES), strict=False):
            row["range"] = rank_intervals.columns(leader)["rank_range"]
