"""What users ask, through the command line and in Python, with the server running. These have no peer.

A command is a new process. A call is the first of a process that has imported Fieldrank and connected.
"""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from benchmarks.case import INPUTS, SIZES, Case, Work
from benchmarks.inputs import CITATION_METHODS, Inputs, fieldrank
from fieldrank.cli import startup

if TYPE_CHECKING:
    from fieldrank import Fieldrank

_METHODS = " ".join(f"--method={name}" for name in CITATION_METHODS)
_AFFILIATED = tuple(size for size in INPUTS if size != "hepth")
_QUICK_SECONDS = 0.2


@dataclass(frozen=True)
class Task:
    name: str
    commands: str
    """One after another, with `&&` between. A name in braces is one of the `subjects`, `dump` or `out`."""
    call: Callable[["Fieldrank", Any], object] | None = None
    """The same in Python, with those names as attributes."""
    sizes: tuple[str, ...] = INPUTS
    before: Callable[[Inputs], None] | None = None


def _without_topics(inputs: Inputs) -> None:
    from fieldrank.graphdb import records, topics

    with inputs.workspace.writing(), records.own_writes(inputs.workspace.graph):
        topics.erase(inputs.workspace.graph, None)


def _with_topics(inputs: Inputs) -> None:
    if not inputs.workspace.graph.read("topics/list", field=None):
        fieldrank(inputs.home, "topics")
        inputs.made.append("topics")


def _export(format: str) -> Task:
    return Task(
        f"`export` as {format}",
        f"export {{out}}/papers --format {format} --force",
        lambda api, the: api.export(the.out / "papers", format=format, force=True),
    )


TASKS = [
    Task("`--help`", "--help", sizes=("small",)),
    Task("`load`, unchanged", "load {dump}", sizes=SIZES),
    Task("`rank`, unchanged", f"rank {_METHODS}", sizes=SIZES),
    Task("`top papers`", "top papers", lambda api, _: api.top()),
    Task(
        "`top authors --organization`",
        "top authors --organization {organization}",
        lambda api, the: api.top("authors", organization=the.organization),
        _AFFILIATED,
    ),
    Task("`explain`", "explain {paper}", lambda api, the: api.explain(the.paper)),
    Task("`query`", "query lineage --param paper={paper}", sizes=SIZES),
    Task("`stats`", "stats", sizes=SIZES),
    Task("`authors`", "authors", lambda api, _: api.authors()),
    Task("`authors doubles`", "authors doubles", lambda api, _: api.doubles("authors")),
    Task("`papers`", "papers", lambda api, _: api.papers()),
    Task("`papers doubles`", "papers doubles", lambda api, _: api.paper_doubles()),
    Task("`organizations`", "organizations", lambda api, _: api.organizations(), _AFFILIATED),
    Task("`organizations doubles`", "organizations doubles", lambda api, _: api.doubles(), _AFFILIATED),
    Task("`topics`, made and stored", "topics", lambda api, _: api.topics(), before=_without_topics),
    Task("`topics`, once stored", "topics", lambda api, _: api.topics(), before=_with_topics),
    Task("`history`", "history", lambda api, _: api.history()),
    Task("`circles`", "circles", lambda api, _: api.circles()),
    Task("`circles AUTHOR`", "circles {author}", lambda api, the: api.circles(the.author)),
    Task(
        "`partners`",
        "partners {organization}",
        lambda api, the: api.partners(the.organization),
        _AFFILIATED,
        _with_topics,
    ),
    Task(
        "`compare authors`",
        "compare authors {author} {second_author}",
        lambda api, the: api.compare_authors(the.author, the.second_author),
    ),
    Task(
        "`compare organizations`",
        "compare organizations {organization} {second_organization}",
        lambda api, the: api.compare_organizations(the.organization, the.second_organization),
        _AFFILIATED,
        _with_topics,
    ),
    Task(
        "`report`",
        "report {out}/report.html --force",
        lambda api, the: api.report(the.out / "report.html", force=True),
        before=_with_topics,
    ),
    *map(_export, ("csv", "parquet", "xlsx", "graphml", "vosviewer", "bibtex", "ris")),
    Task("`field create` and `drop`", "field create timed --keyword {word} && field drop timed", sizes=SIZES),
    Task("`rank --force`, five citation methods", f"rank --force {_METHODS}", sizes=SIZES),
    Task("`rank --force`, kshell and hindex", "rank --force --method=kshell --method=hindex", sizes=SIZES),
    Task("`evaluate backtest`", "evaluate backtest --method momentum", sizes=SIZES),
    Task("`evaluate cascade`", "evaluate cascade --method influence", sizes=SIZES),
    Task("`db backup`", "db backup {out}/backup.zip --force", sizes=SIZES),
    Task("`doctor`", "doctor", sizes=("small",)),
]


def _prepared(task: Task, inputs: Inputs) -> dict[str, Any]:
    inputs.workspace.address()
    if task.before:
        task.before(inputs)
    return inputs.subjects | {"out": inputs.scratch(), "dump": inputs.dump}


def _quick(task: Task) -> float:
    """A second run would find the topics made."""
    return 0 if task.before is _without_topics else _QUICK_SECONDS


def _command(task: Task, inputs: Inputs) -> Work:
    # With pandas, this process would be larger than the lighter commands, and give them its peak.
    startup.claim_process()
    startup.import_driver()
    named = _prepared(task, inputs)
    commands = [[word.format(**named) for word in shlex.split(each)] for each in task.commands.split("&&")]
    return Work(lambda: [fieldrank(inputs.home, *each) for each in commands], quick=_quick(task))


def _call(task: Task, inputs: Inputs) -> Work:
    from fieldrank import Fieldrank

    assert task.call
    named, api = SimpleNamespace(**_prepared(task, inputs)), Fieldrank(inputs.home)
    api.cypher("RETURN 1")
    return Work(partial(task.call, api, named), quick=_quick(task))


def _first_load(inputs: Inputs) -> Work:
    """The first of all fills the home that the other cases share."""
    home = inputs.scratch() if inputs.home.exists() else inputs.home
    return Work(lambda: [fieldrank(home, "load", inputs.dump)], quick=0)


def _first_load_in_python(inputs: Inputs) -> Work:
    from fieldrank import Fieldrank

    return Work(partial(Fieldrank(inputs.scratch()).load, inputs.dump), quick=0)


CASES = [
    Case("`load`, with the server's first start", _first_load, sizes=INPUTS),
    Case("`load`, with the server's first start, in Python", _first_load_in_python, sizes=INPUTS),
    *(
        Case(task.name + interface, partial(side, task), sizes=task.sizes)
        for task in TASKS
        for interface, side in (("", _command), (", in Python", _call))
        if task.call or side is _command
    ),
]
