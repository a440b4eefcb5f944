"""The inputs, each in every form that a case may ask for. A form is made at its first use, and kept."""

import gzip
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fieldrank.models.corpus import Floats
    from fieldrank.models.network import Network
    from fieldrank.workspace import Workspace

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared/data"
WEB_OF_SCIENCE = SHARED_DATA / "exports/wos-tab/scientopy-500s"
"""3,000 records, in the six files that the vendor gave."""
GENERATED_PAPERS = {"small": 1_000, "large": 103_410}
CITATION_METHODS = ("influence", "momentum", "phocus", "citations", "pagerank")


@contextmanager
def temporary_database(home: Path | None = None) -> Iterator["Workspace"]:
    """A managed database whose server stops at the end. Without a `home`, it is then deleted."""
    from fieldrank.workspace import Workspace

    with ExitStack() as stack:
        workspace = Workspace(home or Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(workspace.managed_server().stop)
        yield stack.enter_context(workspace)


def fieldrank(home: Path, *arguments: object) -> str:
    """Runs a command as a user does, and gives what it printed."""
    command = [Path(sys.executable).with_name("fieldrank"), "--home", home, *arguments]
    finished = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if finished.returncode:
        raise RuntimeError(finished.stderr)
    return finished.stdout


def subjects(home: Path) -> dict[str, str]:
    """The leaders, since they have the most citations, papers and co-authors to go through."""
    papers, authors, organizations = (
        json.loads(fieldrank(home, "top", kind, "--by", "citations", "--format", "json"))
        for kind in ("papers", "authors", "organizations")
    )
    named = {
        "paper": papers[0]["id"],
        "second_paper": papers[-1]["id"],
        "title": papers[0]["title"],
        "word": max(papers[0]["title"].split(), key=len),
    }
    for kind, leaders in ("author", authors), ("organization", organizations):
        named |= {name: row["id"] for name, row in zip((kind, f"second_{kind}"), leaders, strict=False)}
    return named


@dataclass(frozen=True)
class Inputs:
    size: str
    folder: Path
    made: list[str] = field(default_factory=list)
    """The forms that this process had to make, which its peak of memory then includes."""

    def scratch(self) -> Path:
        """A new, empty folder, which lasts until the side has been timed."""
        (self.folder / "scratch").mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.folder / "scratch"))

    @cached_property
    def dump(self) -> Path:
        """A plain V13 file, or the folder of an export."""
        if self.size == "wos":
            return WEB_OF_SCIENCE
        path = self.folder / "dump.json"
        if not path.exists():
            unfinished = self.scratch() / path.name
            if self.size in GENERATED_PAPERS:
                generate = ["-m", "benchmarks.generate", str(GENERATED_PAPERS[self.size]), str(unfinished)]
                subprocess.run([sys.executable, *generate], check=True, capture_output=True)
            else:
                with (
                    gzip.open(SHARED_DATA / f"fields/{self.size}.v13.json.gz") as packed,
                    unfinished.open("wb") as plain,
                ):
                    shutil.copyfileobj(packed, plain)
            unfinished.rename(path)
        return path

    @property
    def home(self) -> Path:
        """All cases share it."""
        return self.folder / "home"

    @cached_property
    def subjects(self) -> dict[str, str]:
        """The leaders of the `home`, once the dump is loaded there and ranked by the citation methods."""

        def ranked() -> dict[str, str]:
            fieldrank(self.home, "run", self.dump, *(f"--method={name}" for name in CITATION_METHODS))
            return subjects(self.home)

        return self._kept("subjects", ranked)

    @cached_property
    def workspace(self) -> "Workspace":
        """The ranked `home`, on a running server."""
        from fieldrank.workspace import Workspace

        _ = self.subjects
        workspace = Workspace(self.home)
        workspace.address()
        return workspace

    @cached_property
    def network(self) -> "Network":
        return self._of_scope("network")

    @cached_property
    def texts(self) -> list[str]:
        return self._of_scope("texts")

    @cached_property
    def features(self) -> "Floats":
        """RoBERTa's. The large input's are random: its made-up titles are not worth ten minutes."""
        import numpy as np

        if self.size == "large":
            return np.random.default_rng(0).standard_normal((self.network.nodes, 10), np.float32)
        return self._of_scope("features")

    def _of_scope(self, name: str) -> Any:
        def fetched() -> Any:
            from fieldrank.ranking.scope import Scope

            with Scope(self.workspace) as scope:
                return getattr(scope, name)

        return self._kept(name, fetched)

    def _kept(self, name: str, make: Callable[[], Any]) -> Any:
        path = self.folder / f"{name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(make()))
            self.made.append(name)
        return pickle.loads(path.read_bytes())
