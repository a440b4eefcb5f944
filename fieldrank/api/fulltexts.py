"""The API's `citations`, `fulltext` and `train`."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from fieldrank.answers.evidence import fetch_evidence
from fieldrank.answers.references import citations
from fieldrank.api.base import Base, File, existing, frame, full_path, optional_path, row_limit
from fieldrank.errors import RequestError
from fieldrank.fulltexts.adding import add_fulltexts, remove_fulltexts
from fieldrank.fulltexts.classes import correct_class, read_citations_of
from fieldrank.models.phocus.bands import CLASS_NAMES


class FullTexts(Base):
    def citations(
        self,
        path: File,
        sentences: bool = False,
        *,
        correct: Mapping[int, int | str] | None = None,
        models: File | None = None,
    ) -> pd.DataFrame:
        """The references of one full text, with their classes and local factors. Starts no server.

        `correct` gives the right class for references by their `cit_id`, as in `{12: "uses"}`.
        """
        classes = {number: _class_number(given) for number, given in (correct or {}).items()}
        home, folder = self.workspace.home, self._models(models)
        return frame(citations(existing(path), home, classes, sentences=sentences, models=folder))

    def add_fulltexts(
        self, *paths: File, paper: str | None = None, models: File | None = None
    ) -> pd.DataFrame:
        """Reads full texts, or folders of them, into the graph. `paper` says which paper one file is."""
        files = list(map(existing, paths))
        return frame(add_fulltexts(self.workspace, files, paper=paper, models=self._models(models)))

    def fetch_fulltexts(self, field: str | None = None, n: int = 100) -> pd.DataFrame:
        """Fetches the sentences that cite the next `n` leading papers. Gives a row for each source."""
        return frame(fetch_evidence(self.workspace, field, row_limit(n) or n))

    def show_fulltext(self, paper: str) -> pd.DataFrame:
        """A paper's citations, with a model's reading of each."""
        return frame(read_citations_of(self.workspace, paper))

    def correct_citation(self, citing: str, cited: str, citation_class: int | str) -> pd.DataFrame:
        """Sets the class of a citation to negative, related, uses or extends, for good."""
        return frame(correct_class(self.workspace, citing, cited, _class_number(citation_class)))

    def remove_fulltext(self, paper: str) -> int:
        """Takes a paper's full texts out of the graph, and says how many there were."""
        return remove_fulltexts(self.workspace, paper)

    def train(
        self,
        output: File,
        *,
        labels: File | None = None,
        data: File | None = None,
        scores: bool = True,
        force: bool = False,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Trains the models that read citations, on your `labels` or on the public sets in `data`."""
        # Training imports torch, which takes seconds.
        from fieldrank.admin.train import train

        sources = (existing(each) if each else None for each in (labels, data))
        return frame(train(full_path(output), *sources, scores=scores, force=force, seed=seed))

    def _models(self, given: File | None) -> Path | None:
        return optional_path(given or self.workspace.settings.fieldrank_models)


def _class_number(given: int | str) -> int:
    for number, name in enumerate(CLASS_NAMES):
        if str(given).lower() in (name, str(number)):
            return number
    raise RequestError(f"There is no class {given!r}. They are: {', '.join(CLASS_NAMES)}, or 0 to 3.")
