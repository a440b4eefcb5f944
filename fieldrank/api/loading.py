"""The API's `load`, `enrich` and `stats`."""

from collections.abc import Sequence

import pandas as pd

from fieldrank.answers.stats import stats
from fieldrank.api.base import Base, File, Texts, Years, existing, frame, row_limit, span, texts
from fieldrank.errors import RequestError
from fieldrank.fulltexts.loading import enrich, load
from fieldrank.loading.fetching import Fetch


class Loading(Base):
    def load(
        self,
        *paths: File,
        openalex: str | None = None,
        openalex_limit: int = 5000,
        ror: Texts = (),
        orcid: Texts = (),
        issn: Texts = (),
        dois: File | None = None,
        with_citers: bool = False,
        years: Years = None,
        accept_unfinished: bool = False,
        with_xpac: bool = False,
    ) -> pd.DataFrame:
        """Loads files, and works that it fetches from OpenAlex. Gives a row for each file."""
        fetch = fetch_beside(paths, openalex, openalex_limit, ror, orcid, issn, dois, with_citers, years)
        files = list(map(existing, paths))
        return frame(
            load(self.workspace, files, fetch, accept_unfinished=accept_unfinished, with_xpac=with_xpac)
        )

    def enrich(self, n: int | None = None) -> pd.DataFrame:
        """Looks up in OpenAlex what the corpus lacks, for at most `n` works. Gives a row for each lack."""
        return frame(enrich(self.workspace, row_limit(n)))

    def stats(self) -> pd.DataFrame:
        """One row of counts."""
        return frame(stats(self.workspace))


def fetch_beside(
    paths: Sequence[File],
    openalex: str | None,
    limit: int,
    ror: Texts,
    orcid: Texts,
    issn: Texts,
    dois: File | None,
    with_citers: bool,
    years: Years,
) -> Fetch:
    if not (paths or openalex or ror or orcid or issn or dois):
        raise RequestError(
            "Give a dump or an export, or `openalex`, `ror`, `orcid`, `issn` or `dois`. `demo()` needs none."
        )
    listed = existing(dois) if dois else None
    return Fetch(openalex, limit, texts(ror), texts(orcid), texts(issn), listed, with_citers, span(years))
