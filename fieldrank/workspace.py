"""One database, managed or the user's own, with the folders that belong to it."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Self

from fieldrank.errors import RequestError
from fieldrank.graphdb import browser, locks, records
from fieldrank.graphdb.address import Address
from fieldrank.graphdb.connection import Graph
from fieldrank.graphdb.server import LocalServer
from fieldrank.settings import Settings


@dataclass
class Turn:
    """One writer's hold on the lock."""

    has_caught_up: bool = False
    """A writer takes in others' writes once, so that the corpus does not change under it."""


class Workspace:
    """Connects when `graph` is first used, and starts the managed server if it is not running."""

    def __init__(self, home: Path | None = None) -> None:
        self.settings = Settings.from_environment()
        self.home = Path(home or self.settings.fieldrank_home).expanduser().resolve()
        self.cache = Path(self.settings.fieldrank_cache).expanduser().resolve()
        managed = LocalServer(self.home, self.cache, self.settings.fieldrank_heap)
        self.server = None if self.settings.neo4j_uri else managed
        """The managed server, or None where `NEO4J_URI` names the user's own."""
        self._graph: Graph | None = None
        self._writer = threading.local()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.disconnect()

    def managed_server(self) -> LocalServer:
        if self.server is None:
            raise RequestError("NEO4J_URI names your own server, which Fieldrank does not manage.")
        return self.server

    def address(self) -> Address:
        if self.server:
            return self.server.start()
        settings = self.settings
        return Address(
            str(settings.neo4j_uri), settings.neo4j_username, settings.neo4j_password, settings.neo4j_database
        )

    @property
    def graph(self) -> Graph:
        """The connection, to a database in any state that is Fieldrank's or free to claim."""
        if self._graph is None:
            graph = Graph(self.address())
            with ExitStack() as on_refusal:
                on_refusal.callback(graph.close)
                records.state(graph)
                on_refusal.pop_all()
            self._graph = graph
        return self._graph

    def disconnect(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = None

    @contextmanager
    def writing(self, *, wait: bool = True) -> Iterator[Turn]:
        """Makes this thread the only writer, or raises `BusyError`. It may be nested."""
        if turn := getattr(self._writer, "turn", None):
            yield turn
            return
        seconds = float(wait)
        with locks.on_home(self.home, seconds) if self.server else locks.on_server(self.graph, seconds):
            self._writer.turn = Turn()
            try:
                yield self._writer.turn
                self._follow_with_guide()
            finally:
                self._writer.turn = None

    def _follow_with_guide(self) -> None:
        """Browser's guide has pages for each ranking, and any write may have made or removed one."""
        if self.server and self._graph:
            pages = browser.pages(self._graph)
            if not browser.has_pages(self.server.folder, pages):
                # The guide lies in a cache, which may have been deleted.
                with suppress(OSError):
                    self.server.set_guide(pages)

    @property
    def corpus_folder(self) -> Path:
        """Holds the records and tables of this database."""
        return self.home / f"corpus{self._suffix}"

    @property
    def scores_folder(self) -> Path:
        """Holds copies of the corpus's scores, which are quicker to read than the graph's."""
        return self.corpus_folder / "scores"

    @contextmanager
    def scratch(self, purpose: str = "tables") -> Iterator[Path]:
        """One folder for each database and purpose, so that its writer clears what a killed one has left."""
        folder = self.home / f"load-scratch-{purpose}{self._suffix}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700, parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @property
    def _suffix(self) -> str:
        database = f"{self.settings.neo4j_uri} {self.settings.neo4j_database}"
        return "" if self.server else f"-{sha256(database.encode()).hexdigest()[:8]}"
