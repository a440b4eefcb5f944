"""The API's `organizations`, `authors` and `papers`."""

from typing import Literal

import pandas as pd

from fieldrank.answers import authors, organizations, papers
from fieldrank.api.base import Base, File, existing, frame, row_limit
from fieldrank.loading.corrections import correct, corrections, use_ror


class Identifying(Base):
    def organizations(self, n: int | None = 30) -> pd.DataFrame:
        """The largest organizations, each with the affiliations that were merged into it."""
        return frame(organizations.merged(self.workspace, row_limit(n)))

    def spellings(self, name: str) -> pd.DataFrame:
        """Every spelling of one organization."""
        return frame(organizations.spellings_of(self.workspace, name))

    def doubles(
        self, kind: Literal["organizations", "venues", "authors"] = "organizations", n: int | None = 30
    ) -> pd.DataFrame:
        """Pairs that may be one. Saved as CSV, the rows are a corrections file."""
        return frame(organizations.doubles(self.workspace, kind.removesuffix("s"), row_limit(n)))

    def authors(self, n: int | None = 30) -> pd.DataFrame:
        """The people who were joined from several ids or spellings, and why."""
        return frame(authors.joins(self.workspace, row_limit(n)))

    def signatures(self, name: str) -> pd.DataFrame:
        """What was joined into one person. Saved as CSV, the rows are a corrections file that parts them."""
        return frame(authors.signatures_of(self.workspace, name))

    def papers(self, n: int | None = 30) -> pd.DataFrame:
        """The records and references that were joined to another of the same work, and why."""
        return frame(papers.joins(self.workspace, row_limit(n)))

    def records(self, paper: str) -> pd.DataFrame:
        """Every record and printed reference of one paper."""
        return frame(papers.records_of(self.workspace, paper))

    def paper_doubles(self, n: int | None = 30) -> pd.DataFrame:
        """Pairs that may be one paper. Saved as CSV, the rows are a corrections file."""
        return frame(papers.doubles(self.workspace, row_limit(n)))

    def correct(
        self,
        path: File,
        *,
        replace: bool = False,
        kind: Literal["organization", "author", "paper"] = "organization",
    ) -> pd.DataFrame:
        """Merges, splits, renames or drops as a corrections file says, now and at every later load."""
        return frame(correct(self.workspace, existing(path), replace=replace, kind=kind))

    def corrections(self) -> pd.DataFrame:
        """The stored corrections."""
        return frame(corrections(self.workspace))

    def use_ror(self, path: File | None = None, *, forget: bool = False) -> pd.DataFrame:
        """Matches organizations to ROR from now on, or stops. No file means the current release."""
        return frame(use_ror(self.workspace, existing(path) if path else None, forget=forget))
