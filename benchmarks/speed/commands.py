"""Each command as a user runs it, in a new process, with the server running. These have no peer."""

import json
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.case import SIZES, Case, Work
from benchmarks.inputs import CITATION_METHODS, Inputs

_METHODS = [f"--method={name}" for name in CITATION_METHODS]


def fieldrank(home: Path, *arguments: object) -> str:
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
    return {
        "paper": papers[0]["id"],
        "second_paper": papers[-1]["id"],
        "title": papers[0]["title"],
        "word": max(papers[0]["title"].split(), key=len),
        "author": authors[0]["id"],
        "second_author": authors[1]["id"],
        "organization": organizations[0]["id"],
        "second_organization": organizations[1]["id"],
    }


def _command(arguments: Sequence[str], inputs: Inputs) -> Work:
    fieldrank(inputs.home, "rank", *_METHODS)
    values = subjects(inputs.home) | {"out": inputs.scratch(), "dump": inputs.dump}
    filled = [argument.format(**values) for argument in arguments]

    def run() -> None:
        fieldrank(inputs.home, *filled)

    return Work(run)


def _first_load(inputs: Inputs) -> Work:
    return Work(lambda: fieldrank(inputs.scratch(), "load", inputs.dump) and None)


def _field(inputs: Inputs) -> Work:
    word = subjects(inputs.home)["word"]

    def run() -> None:
        fieldrank(inputs.home, "field", "create", "timed", "--keyword", word)
        fieldrank(inputs.home, "field", "drop", "timed")

    return Work(run)


def _backup(inputs: Inputs) -> Work:
    home = inputs.workspace.home
    return Work(lambda: fieldrank(home, "db", "backup", inputs.scratch() / "backup.zip") and None)


def _case(name: str, *arguments: str, sizes: tuple[str, ...] = SIZES) -> Case:
    return Case(f"`{name}`", partial(_command, arguments), sizes=sizes)


CASES = [
    _case("--help", "--help", sizes=("small",)),
    Case("`load`, with the server's first start", _first_load),
    _case("load, unchanged", "load", "{dump}"),
    _case("rank, five citation methods", "rank", "--force", *_METHODS),
    _case("rank, kshell and hindex", "rank", "--force", "--method=kshell", "--method=hindex"),
    _case("rank, unchanged", "rank", *_METHODS),
    Case("`field create` and `drop`", _field),
    _case("top papers", "top", "papers"),
    _case("top organizations", "top", "organizations"),
    _case("explain", "explain", "{paper}"),
    _case("query", "query", "lineage", "--param", "paper={paper}"),
    _case("compare authors", "compare", "authors", "{author}", "{second_author}"),
    _case("compare organizations", "compare", "organizations", "{organization}", "{second_organization}"),
    _case("evaluate backtest", "evaluate", "backtest", "--method", "momentum"),
    _case("evaluate cascade", "evaluate", "cascade", "--method", "influence"),
    _case("organizations", "organizations"),
    _case("report", "report", "{out}/report.html"),
    _case("export", "export", "{out}/papers.graphml", "--force"),
    _case("stats", "stats"),
    _case("doctor", "doctor"),
    Case("`db backup`", _backup),
]
