"""The API's `run`, `demo`, `field` and `rank`."""

from collections.abc import Sequence

import pandas as pd

from fieldrank import fields
from fieldrank.answers.run import run
from fieldrank.api.base import Base, File, Texts, Years, existing, frame, row_limit, span, texts
from fieldrank.api.loading import fetch_beside
from fieldrank.demo import demo
from fieldrank.loading.fetching import downloads
from fieldrank.ranking.rank import rank
from fieldrank.table import Table


class Ranking(Base):
    def run(
        self,
        *paths: File,
        openalex: str | None = None,
        openalex_limit: int = 5000,
        ror: Texts = (),
        orcid: Texts = (),
        issn: Texts = (),
        dois: File | None = None,
        with_citers: bool = False,
        keywords: Texts = (),
        venues: Texts = (),
        years: Years = None,
        exclude: Texts = (),
        exclude_papers: Texts = (),
        exact: bool = False,
        like: Texts = (),
        field: str | None = None,
        organization: str | None = None,
        methods: Texts = (),
        seed: int = 0,
        n: int = 10,
        records_only: bool = False,
    ) -> dict[str, pd.DataFrame]:
        """Loads, chooses a field and ranks it. Gives the leading `papers`, `authors` and `organizations`."""
        row_limit(n)
        fetch = fetch_beside(paths, openalex, openalex_limit, ror, orcid, issn, dois, with_citers, years)
        files = [*map(existing, paths), *downloads(self.workspace, fetch)]
        rules = {"keywords": texts(keywords), "venues": texts(venues), "years": span(years), "exact": exact}
        rules |= {"exclude": texts(exclude), "exclude_papers": texts(exclude_papers), "like": texts(like)}
        return _leaders(
            run(
                self.workspace, files, rules, field, texts(methods), seed, n, None, records_only, organization
            )
        )

    def demo(self) -> dict[str, pd.DataFrame]:
        """`run` on a small generated corpus."""
        return _leaders(demo(self.workspace))

    def create_field(
        self,
        name: str,
        keywords: Texts = (),
        *,
        venues: Texts = (),
        years: Years = None,
        exclude: Texts = (),
        exclude_papers: Texts = (),
        exact: bool = False,
        like: Texts = (),
        replace: bool = False,
    ) -> pd.DataFrame:
        """Chooses a field's papers by keyword, examples, venue and years."""
        rules = (
            texts(keywords),
            texts(venues),
            span(years),
            texts(exclude),
            texts(exclude_papers),
            exact,
            texts(like),
        )
        return frame(fields.create(self.workspace, name, fields.define(self.workspace, *rules), replace))

    def fields(self) -> pd.DataFrame:
        """Every field, with its rules and its size."""
        return frame(fields.listing(self.workspace))

    def members(self, name: str, n: int | None = None) -> pd.DataFrame:
        """A field's papers, and why each belongs. Those that hold no keyword come first."""
        return frame(fields.members(self.workspace, name, row_limit(n)))

    def drop_field(self, name: str) -> None:
        """Removes a field and its scores."""
        fields.drop(self.workspace, name)

    def rank(
        self, methods: Texts = (), *, field: str | None = None, seed: int = 0, force: bool = False
    ) -> pd.DataFrame:
        """Ranks by the methods, or by all that suit the size, and writes the scores to Neo4j."""
        return frame(rank(self.workspace, field, texts(methods), seed, force))


def _leaders(tables: Sequence[Table]) -> dict[str, pd.DataFrame]:
    return dict(zip(("papers", "authors", "organizations"), map(frame, tables), strict=True))
