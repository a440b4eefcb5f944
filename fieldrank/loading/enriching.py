"""Looks up what the corpus lacks in OpenAlex, and loads the works that are found as cited-only records."""

from collections import Counter
from collections.abc import Iterator

from fieldrank.errors import RequestError
from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex import lookups
from fieldrank.etl.openalex.lookups import Clue
from fieldrank.etl.openalex.pages import Pages, Work, id_of, references_of
from fieldrank.etl.services.http import AllowanceError
from fieldrank.etl.services.kept import Kept
from fieldrank.loading import generated
from fieldrank.loading.downloading import DAY_SECONDS, cache_folder, connect, save
from fieldrank.loading.lacks import KINDS, REFERENCES, Lack, find_lacks
from fieldrank.loading.load import load_files
from fieldrank.loading.opening import loaded
from fieldrank.progress import log, step
from fieldrank.table import Table
from fieldrank.wording import command
from fieldrank.workspace import Workspace

FOUND_SECONDS, LACKED_SECONDS = 30 * DAY_SECONDS, 365 * DAY_SECONDS
"""For so long an answer is not asked for again."""


def enrich(workspace: Workspace, limit: int | None = None) -> Table:
    """Asks and loads in turns, since new reference lists name further works. `limit` caps the look-ups.

    What was found is loaded however the asking ends, unless by Ctrl-C: then the next call loads it.
    """
    if generated.is_loaded(loaded(workspace)):
        raise RequestError("OpenAlex knows none of the demo's generated papers. Load real ones first.")
    path = cache_folder(workspace, "lookups") / "answers.sqlite"
    with connect(workspace) as api, Kept(path) as answers, Kept() as pages:
        answers.expire(FOUND_SECONDS, LACKED_SECONDS)
        work = _Enrichment(workspace, Pages(api, pages), answers, limit)
        work.load()
        try:
            while work.ask():
                work.load()
        except InputError as error:
            work.load()
            if not isinstance(error, AllowanceError):
                raise InputError(f"{error} What was found until then is loaded.") from None
            log.warning("%s", error)
        return work.table()


class _Enrichment:
    """`answers` holds the works that each clue gave, for any home. The corpus tells which are loaded."""

    def __init__(self, workspace: Workspace, pages: Pages, answers: Kept, limit: int | None) -> None:
        self.workspace, self.pages, self.answers, self.limit = workspace, pages, answers, limit
        self.lacks, self.held = find_lacks(workspace)
        self.loaded: set[str] = set()
        self.answered: dict[str, str] = {}
        """The kind of each lack that this call has loaded something for, by its key."""

    def ask(self) -> bool:
        """Tries the next clue of each lack: all ids before any dearer one. False if none is left."""
        clues = [clue for lack in self.lacks if (clue := self._next_clue(lack))]
        clues = list(dict.fromkeys([clue for clue in clues if clue.is_id] or clues))[: self.limit]
        if not clues:
            return False
        if self.limit:
            self.limit -= len(clues)
        groups = lookups.requests(self.pages, clues)
        way = "by id" if clues[0].is_id else "by volume and page, or by title"
        cost, allowance = sum(map(lookups.cost, groups)), self.pages.api.allowance
        log.info(
            "Looking up %s works %s costs about %s credits. %s",
            f"{len(clues):,}",
            way,
            f"{cost:,}",
            allowance,
        )
        with step("Asking OpenAlex", len(clues)) as asking:
            for group in groups:
                for found in lookups.answers(self.pages, group):
                    self.answers.put({clue.key: works for clue, works in found.items()})
                    asking.advance(len(found))
        return True

    def load(self) -> None:
        """Loads the answers that the corpus does not hold, and then those that this makes wanted."""
        path = self.workspace.home / "enriched.jsonl.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        while True:
            before = len(self.loaded)
            save(self._new_works(), path)
            if len(self.loaded) == before:
                return path.unlink()
            log.info("%s", load_files(self.workspace, [path]).notes[0])
            self.lacks, self.held = find_lacks(self.workspace)

    def table(self) -> Table:
        waiting = [(lack.kind, self._next_clue(lack)) for lack in self.lacks]
        tally = Counter((kind, bool(clue)) for kind, clue in waiting)
        remaining = {lack.key for lack in self.lacks}
        found = Counter(kind for key, kind in self.answered.items() if key not in remaining)
        rows = [
            {"works": kind, "found": found[kind], "not_found": tally[kind, False], "left": tally[kind, True]}
            for kind in KINDS
        ]
        notes = [
            "`not_found`: OpenAlex lacks the work or its references, or no record of it could be joined."
        ]
        if left := [clue for _, clue in waiting if clue]:
            cost = sum(map(lookups.cost, lookups.requests(self.pages, left)))
            notes.append(
                f"{len(left):,} works are left, for about {cost:,} credits. "
                f"{command('enrich')} goes on with them."
            )
        return Table("Enriched from OpenAlex", rows, notes)

    def _answer(self, lack: Lack) -> tuple[Clue | None, list[Work]]:
        """The first clue that is still to try or, if one before it was answered, its works."""
        for clue in lack.clues:
            works = self.answers.get(clue.key)
            if works is None or works:
                return (None, works) if works else (clue, [])
        return None, []

    def _next_clue(self, lack: Lack) -> Clue | None:
        return self._answer(lack)[0]

    def _new_works(self) -> Iterator[Work]:
        for lack in self.lacks:
            for work in self._answer(lack)[1]:
                id, has_references = id_of(work), lack.kind == REFERENCES and bool(references_of(work))
                if id not in self.loaded and (has_references or id not in self.held):
                    self.loaded.add(id)
                    self.answered[lack.key] = lack.kind
                    yield work | {"cited_only": True} | ({} if has_references else {"referenced_works": []})
