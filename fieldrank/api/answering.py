"""The API's `top`, `explain`, `compare` and `query`."""

from typing import Any, Literal

import pandas as pd

from fieldrank import lookup
from fieldrank.answers import compare, queries
from fieldrank.answers.explain import explain
from fieldrank.answers.top import Request, top
from fieldrank.api.base import Base, Texts, Years, all_texts, frame, row_limit, span
from fieldrank.errors import RequestError


class Answering(Base):
    def top(
        self,
        kind: Literal["papers", "authors", "organizations", "venues", "countries"] = "papers",
        n: int | None = 10,
        *,
        field: str | None = None,
        by: str | None = None,
        organization: str | None = None,
        former: bool = False,
        country: str | None = None,
        started_after: int | None = None,
        topic: str | int | None = None,
        years: Years = None,
        corpus_scores: bool = False,
        counting: Literal["fractional", "position", "full"] = "fractional",
        all_types: bool = False,
        records_only: bool = False,
    ) -> pd.DataFrame:
        """The first `n`, or with None all."""
        request = Request(
            field,
            by,
            row_limit(n),
            organization,
            span(years),
            corpus_scores,
            counting,
            all_types,
            records_only,
            topic,
            country,
            started_after,
            former,
        )
        return frame(top(self.workspace, kind, request))

    def explain(
        self,
        subject: str,
        n: int | None = 10,
        *,
        field: str | None = None,
        by: str | None = None,
        kind: lookup.Kind | None = None,
    ) -> dict[str, pd.DataFrame]:
        """The `ranks`, the `parts` of the score and, by GAEPIM, the `similar` papers."""
        if kind and kind not in lookup.KINDS:
            raise RequestError(f"The kinds are {', '.join(lookup.KINDS)}.")
        tables = explain(self.workspace, subject, field, by, row_limit(n), kind)
        return dict(zip(("ranks", "parts", "similar"), map(frame, tables), strict=False))

    def compare_authors(
        self, *names: Texts, field: str | None = None, by_position: bool = False
    ) -> pd.DataFrame:
        """Their indices and Phocus scores, with and without self-citations."""
        return frame(
            compare.authors(
                self.workspace, all_texts(names), field, "position" if by_position else "fractional"
            )
        )

    def compare_organizations(
        self,
        *names: Texts,
        field: str | None = None,
        by: str | None = None,
        years: Years = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Their output and their quality, with intervals."""
        return frame(compare.organizations(self.workspace, all_texts(names), field, by, span(years), seed))

    def queries(self) -> pd.DataFrame:
        """The queries of the library, with their parameters."""
        return frame(queries.listing())

    def query(
        self,
        name: str,
        /,
        *,
        field: str | None = None,
        by: str | None = None,
        records_only: bool = False,
        **parameters: Any,
    ) -> pd.DataFrame:
        """Runs a query of the library."""
        return frame(queries.run(self.workspace, name, parameters, field, by, records_only))

    def show_query(
        self,
        name: str,
        /,
        *,
        field: str | None = None,
        by: str | None = None,
        records_only: bool = False,
        **parameters: Any,
    ) -> str:
        """A `:params` line and the Cypher that give the same rows in Neo4j Browser."""
        return queries.for_browser(self.workspace, name, parameters, field, by, records_only)

    def cypher(self, text: str, /, *, write: bool = False, **parameters: Any) -> pd.DataFrame:
        """Runs your own query, which may do more than read the graph only with `write`."""
        return frame(queries.run_text(self.workspace, text, parameters, write))
