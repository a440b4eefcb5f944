"""Has the models read the citations of stored texts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Self

from fieldrank.fulltexts.cited_works import read_to_store
from fieldrank.fulltexts.store import StoredText, StoredWorks
from fieldrank.graphdb.connection import Graph, Row, batches
from fieldrank.models.phocus.mentions import CitedWork
from fieldrank.progress import step

_AT_ONCE = {False: 48, True: 20_000}
"""Citations, read in full and quickly. Ctrl-C waits for no more than one batch."""


class Citation(NamedTuple):
    digest: str
    entries: tuple[int, ...]
    """The references of that text which name the cited work."""
    models: str | None
    quick: bool
    """Nine in ten references are to cited-only works, which would take the language model seconds a text."""


class Reader:
    """Use it in a `with` block. It can read beside a load, which leaves a core idle."""

    def __init__(self, graph: Graph) -> None:
        self._works = StoredWorks(graph)
        self._beside = ThreadPoolExecutor(1)
        self._begun: dict[Citation, Future[dict[Citation, Row]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._beside.shutdown(cancel_futures=True)

    def begin(self, texts: Iterable[StoredText], dois: Collection[str | None]) -> None:
        """Starts on the references that have one of these DOIs, since they will be read in full."""
        expected = []
        for text in texts:
            entries = defaultdict(list)
            for index, reference in enumerate(text.record.references):
                if reference.doi and reference.doi in dois:
                    entries[reference.doi].append(index)
            expected += [Citation(text.digest, tuple(each), text.models, False) for each in entries.values()]
        for batch in _batches(expected):
            self._begun |= dict.fromkeys(batch, self._beside.submit(_read, batch, self._cited(batch)))

    def readings(self, citations: Sequence[Citation]) -> dict[Citation, Row]:
        found: dict[Citation, Row] = {}
        if citations:
            with step(f"Reading {len(citations):,} citations", len(citations)) as progress:
                for batch in _batches(each for each in citations if each not in self._begun):
                    works = self._cited(batch)
                    # The language model has one user at a time.
                    found |= (
                        _read(batch, works)
                        if batch[0].quick
                        else self._beside.submit(_read, batch, works).result()
                    )
                    progress.advance(len(batch))
                for citation in filter(self._begun.__contains__, citations):
                    found[citation] = self._begun[citation].result()[citation]
                    progress.advance()
        return found

    def _cited(self, citations: Sequence[Citation]) -> list[CitedWork]:
        return [self._works.named_by(each.digest, each.entries) for each in citations]


def _batches(citations: Iterable[Citation]) -> list[list[Citation]]:
    """Each is read in one way, and the quick ones come first."""
    ways = defaultdict(list)
    for each in sorted(citations, key=lambda each: not each.quick):
        ways[each.models, each.quick].append(each)
    return [batch for (_, quick), alike in ways.items() for batch in batches(alike, _AT_ONCE[quick])]


def _read(citations: Sequence[Citation], works: Sequence[CitedWork]) -> dict[Citation, Row]:
    made = read_to_store(works, citations[0].models, quick=citations[0].quick)
    return dict(zip(citations, made, strict=True))
