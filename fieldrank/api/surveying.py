"""The API's `topics`, `history`, `partners` and `circles`."""

import pandas as pd

from fieldrank.answers.circles import circles
from fieldrank.answers.history import history
from fieldrank.answers.partners import partners
from fieldrank.answers.topics import topics
from fieldrank.api.base import Base, Years, frame, row_limit, span


class Surveying(Base):
    def topics(
        self,
        *,
        field: str | None = None,
        organization: str | None = None,
        years: Years = None,
        by: str | None = None,
    ) -> pd.DataFrame:
        """Each topic's label, size, growth and leaders, and the organization's share and strength in it."""
        return frame(topics(self.workspace, field, organization, span(years), by))

    def history(self, n: int | None = 30, *, field: str | None = None, years: Years = None) -> pd.DataFrame:
        """The founders, the main path in about `n` steps or with None in all, and the key routes."""
        return frame(history(self.workspace, field, span(years), row_limit(n)))

    def partners(
        self,
        organization: str,
        n: int | None = 10,
        *,
        field: str | None = None,
        country: str | None = None,
        topic: str | int | None = None,
        years: Years = None,
    ) -> dict[str, pd.DataFrame]:
        """The `partners` that write with it, and the `prospects` that are near it and have not yet."""
        tables = partners(self.workspace, organization, field, span(years), row_limit(n), country, topic)
        return dict(zip(("partners", "prospects"), map(frame, tables), strict=True))

    def circles(
        self,
        author: str | None = None,
        n: int | None = 10,
        *,
        field: str | None = None,
        group: int | None = None,
        years: Years = None,
    ) -> dict[str, pd.DataFrame]:
        """An author's `shares` and `citers`, a group's `members` and `citations`, or else the `groups`."""
        tables = circles(self.workspace, author, field, span(years), row_limit(n), group)
        return {name: frame(table) for name, table in tables.items()}
