"""Fetches the sentences that cite some papers. It only adds evidence to citations that are known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import pyarrow as pa

from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex.api import TEXT_CREDITS
from fieldrank.etl.openalex.pages import Pages
from fieldrank.etl.resolve.database import table_of
from fieldrank.etl.services.http import AllowanceError
from fieldrank.etl.services.kept import Kept
from fieldrank.etl.services.open_texts import OpenTexts, PubMedCentral
from fieldrank.etl.services.semantic_scholar import Citers, SemanticScholar, UnaskedError
from fieldrank.etl.works.matching import best_match
from fieldrank.etl.works.work import Work
from fieldrank.files import replacing
from fieldrank.fulltexts.adding import FAILED, add_files
from fieldrank.fulltexts.loading import read_what_waits
from fieldrank.fulltexts.search import papers_by_key
from fieldrank.fulltexts.store import FETCHED
from fieldrank.graphdb import fulltexts
from fieldrank.graphdb.connection import batches
from fieldrank.loading import intake
from fieldrank.loading.catching_up import drafting
from fieldrank.loading.changes import carry_out
from fieldrank.loading.downloading import DAY_SECONDS, cache_folder, connect
from fieldrank.progress import log, step
from fieldrank.workspace import Workspace

KEPT_SECONDS = 90 * DAY_SECONDS
"""For so long an answer is not asked for again."""
LOOKUPS_A_TEXT = 10
"""Most papers have no open text, so this many are looked up for each that the budget allows."""
_LEADERS_AT_ONCE = 200


@dataclass
class Outcome:
    """Of one source."""

    asked: int = 0
    """Papers that this call asked about."""
    found: int = 0
    """Citations that got sentences, or texts that were read."""
    has_more: bool = False
    problem: InputError | None = None


@dataclass
class Fetching:
    workspace: Workspace
    budget: int
    sentences: Outcome = field(default_factory=Outcome)
    texts: Outcome = field(default_factory=Outcome)
    _worth: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """Of each citer's text: 1 / rank, summed over the leaders that it cites with no sentence."""
    _more_ids: dict[str, Sequence[str]] = field(default_factory=dict)

    def run(self, leaders: Sequence[int]) -> None:
        """`leaders` are nodes, the most valuable first. What was found is read however the asking ends."""
        found = self._ask_for_sentences(leaders)
        files = self._download_texts()
        with self.workspace.writing():
            self._take(found)
            if files:
                rows = add_files(self.workspace, files, FETCHED)
                self.texts.found = sum(row["result"] != FAILED for row in rows)
            read_what_waits(self.workspace)
        self.sentences.found = len(found)

    def _unread(self, leaders: Sequence[int]) -> Iterator[tuple[int, str, list[str]]]:
        """The rank and key of each leader that has citers with no sentence, and their keys."""
        for batch in batches(enumerate(leaders, 1), _LEADERS_AT_ONCE):
            rows = fulltexts.unread_citers(self.workspace.graph, [node for _, node in batch])
            yield from ((rank, *rows[node]) for rank, node in batch if node in rows)

    def _ask_for_sentences(self, leaders: Sequence[int]) -> dict[tuple[str, str], list[str]]:
        """A leader whose answers are all kept costs nothing, so each call reaches further down."""
        settings, outcome = self.workspace.settings, self.sentences
        found: dict[tuple[str, str], list[str]] = {}
        service = SemanticScholar(settings.s2_url, settings.s2_api_key.strip() or None)
        with (
            service,
            self._kept("semantic-scholar", service.url) as kept,
            step("Asking Semantic Scholar", self.budget) as asking,
        ):
            for rank, key, keys in self._unread(leaders):
                papers = papers_by_key(self.workspace.graph, [key, *keys])
                leader = papers.pop(key)
                try:
                    self._collect(Citers(service, kept), leader, papers, found, may_ask=False)
                except UnaskedError:
                    if asking.done == self.budget:
                        outcome.has_more = True
                        break
                    asking.advance()
                    if not outcome.problem:
                        outcome.asked += 1
                        with _noting_problem(outcome):
                            self._collect(Citers(service, kept), leader, papers, found, may_ask=True)
                for citer in keys:
                    if (citer, key) not in found:
                        self._worth[citer] += 1 / rank
        return found

    def _collect(
        self,
        citers: Citers,
        leader: Work,
        papers: dict[str, Work],
        found: dict[tuple[str, str], list[str]],
        *,
        may_ask: bool,
    ) -> None:
        """Matches the service's citers to the corpus's, and asks for no page after the last of those."""
        known = defaultdict(list)
        for paper in papers.values():
            for name in filter(None, (*paper.names, paper.key, paper.letters)):
                known[name].append(replace(paper, ids=[*paper.ids, paper.key]))
        missing = set(papers)
        for page in citers.of(leader, may_ask=may_ask):
            for work, sentences in page:
                match = best_match(
                    work, chain.from_iterable(known.get(name, ()) for name in (*work.names, work.letters))
                )
                if match and not match.doubt:
                    missing.discard(match.paper.key)
                    self._more_ids[match.paper.key] = sorted(work.names)
                    if len(sentences) > len(found.get((match.paper.key, leader.key), ())):
                        found[match.paper.key, leader.key] = sentences
            if not missing:
                return

    def _download_texts(self) -> dict[Path, str | None]:
        """Of the citers that are still unread. An empty file stands for a text that is not to be had."""
        workspace, outcome = self.workspace, self.texts
        with_text = {row["paper"] for row in fulltexts.documents(workspace.graph)}
        keys = sorted(self._worth.keys() - with_text, key=lambda key: (-self._worth[key], key))
        files: dict[Path, str | None] = {}
        with (
            connect(workspace) as api,
            PubMedCentral(workspace.settings.pmc_url) as pmc,
            self._kept("open-texts", f"{api.url} {pmc.url}") as kept,
            step("Fetching open full texts", self.budget) as fetching,
            _noting_problem(outcome),
        ):
            if keys and api.has_key:
                log.info("A text from OpenAlex costs %d credits. %s.", TEXT_CREDITS, api.allowance)
            texts = OpenTexts(pmc, Pages(api, kept))
            folder = cache_folder(workspace, "texts", "open-texts", f"{api.url} {pmc.url}")
            for paper in self._citers(keys):
                if fetching.done == self.budget or outcome.asked == LOOKUPS_A_TEXT * self.budget:
                    outcome.has_more = True
                    break
                made = api.requests + pmc.requests
                for place in texts.places(paper):
                    if not (file := folder / place.file_name).exists():
                        try:
                            content = texts.text(place)
                        except AllowanceError as error:
                            # PubMed Central's texts are still to be had.
                            outcome.problem = error
                            continue
                        with replacing(file) as unfinished:
                            unfinished.write_bytes(content)
                        fetching.advance(bool(content))
                    if file.stat().st_size:
                        files[file] = paper.key
                        break
                outcome.asked += api.requests + pmc.requests > made
        return files

    def _citers(self, keys: Sequence[str]) -> Iterator[Work]:
        for batch in batches(keys, _LEADERS_AT_ONCE):
            papers = papers_by_key(self.workspace.graph, batch)
            yield from (
                replace(papers[key], ids=[*papers[key].ids, *self._more_ids.get(key, ())]) for key in batch
            )

    @contextmanager
    def _kept(self, service: str, url: str) -> Iterator[Kept]:
        with Kept(cache_folder(self.workspace, "answers", service, url) / "answers.sqlite") as kept:
            kept.expire(KEPT_SECONDS, KEPT_SECONDS)
            yield kept

    def _take(self, found: dict[tuple[str, str], list[str]]) -> None:
        """They are kept like the citations that a source ships with their sentences."""
        if not found:
            return
        rows = [
            {"citing": citing, "cited": cited, "contexts": each} for (citing, cited), each in found.items()
        ]
        with drafting(self.workspace, "fieldrank fulltext fetch") as draft:
            with draft.tables() as tables:
                table_of(tables, "incoming_citations", pa.Table.from_pylist(rows))
                intake.take_citations(tables, draft)
            if draft.changed is None or len(draft.changed):
                carry_out(draft)


@contextmanager
def _noting_problem(outcome: Outcome) -> Iterator[None]:
    """One service's failure leaves the others to go on."""
    try:
        yield
    except InputError as error:
        outcome.problem = error
