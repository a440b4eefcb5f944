"""Times ranking and reading on a large database, such as `benchmarks.loading --keep HOME` leaves.

python -m benchmarks.scale HOME
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from benchmarks.generate import FIELD_KEYWORD
from benchmarks.inputs import CITATION_METHODS, fieldrank, subjects
from fieldrank import cypher
from fieldrank.answers import queries
from fieldrank.ranking import scores
from fieldrank.workspace import Workspace

_COPIES = """
MATCH (paper:Paper) WHERE paper.year IS NOT NULL WITH paper ORDER BY paper.year DESC LIMIT 100
RETURN randomUUID() AS _id, 'New ' + paper.title AS title, paper.year AS year,
       {raw: paper.raw_venue} AS venue,
       [(paper)-[:CITES]->(cited) | cited.id] AS references,
       [(paper)<-[wrote:WROTE]-(author) |
         {_id: author.id, name: author.name, orgs: wrote.affiliations}] AS authors
"""


def _time(name: str, work: Callable[[], object], repeats: int = 1) -> None:
    """Work that is repeated is warmed up first, and its median counts."""
    times = []
    for _ in range(repeats + (repeats > 1)):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    click.echo(f"| {name} | {statistics.median(times[-repeats:]):.3g} |")


def _library(home: Path, named: dict[str, str]) -> None:
    """Each query through the driver, as Browser runs it. Only `similar` is of the field."""
    given = named | {"from": named["paper"], "to": named["second_paper"]}
    given["organizations"] = [named["organization"], named["second_organization"]]
    with Workspace(home) as workspace:
        for name, query in queries.queries().items():
            field = "timed" if name == "similar" else None
            values = {each.name: given[each.name] for each in query.parameters if not each.default}
            if field:
                values["paper"] = queries.run(workspace, "leaders", {}, field).rows[0]["id"]
            method = cypher.spelled_score(query.path)
            score = scores.ranking(workspace, field, method).property if method else None
            values = queries.parameter_values(workspace, query, values, field)
            _time(f"query `{name}`", partial(workspace.graph.read, query.path, score, **values), 5)


def _whole_corpus(home: Path, named: dict[str, str], folder: Path) -> None:
    run = partial(fieldrank, home)
    _time("`topics`, made and stored", partial(run, "topics"))
    _time("`topics`, once stored", partial(run, "topics"))
    _time("`history`", partial(run, "history"))
    for kind in ("author", "organization"):
        _time(f"`compare {kind}s`", partial(run, "compare", f"{kind}s", named[kind], named[f"second_{kind}"]))
    _time(
        "`top authors --organization`",
        partial(run, "top", "authors", "--organization", named["organization"]),
    )
    _time("`top countries`", partial(run, "top", "countries"))
    _time("`partners`", partial(run, "partners", named["organization"]))
    _time("`circles AUTHOR`", partial(run, "circles", named["author"]))
    _time("`circles`", partial(run, "circles"))
    _time("`authors`", partial(run, "authors"))
    _time("`report`", partial(run, "report", folder / "report.html"))
    _time("`export` as CSV", partial(run, "export", folder / "papers.csv"))
    _time("`stats`", partial(run, "stats"))


def _small_changes(home: Path, named: dict[str, str], folder: Path) -> None:
    """They outdate the scores, and stay in the database."""
    run = partial(fieldrank, home)
    (papers := folder / "papers.json").write_text(run("query", "--cypher", _COPIES, "--format", "json"))
    _time("`load` of 100 papers", partial(run, "load", papers))
    (correction := folder / "correction.csv").write_text(
        f"action,name,to\nrename,{named['organization']},Renamed\n"
    )
    _time("One correction", partial(run, "organizations", "correct", correction))
    run("query", "--write", "--cypher", "CREATE (:Note)")
    _time("The first `top` after a write of your own", partial(run, "top"))


@click.command(help=__doc__)
@click.argument("home", type=click.Path(exists=True, path_type=Path))
@click.option("--rank/--no-rank", default=True, help="Whether to rank, or only to read an earlier ranking.")
def main(home: Path, rank: bool) -> None:
    run = partial(fieldrank, home)
    run("db", "start")
    click.echo("| Work | Seconds |\n|---|--:|")
    if rank:
        methods = [f"--method={name}" for name in CITATION_METHODS]
        _time("`rank` by five methods, with write-back", partial(run, "rank", "--force", *methods))
        _time("`field create`", partial(run, "field", "create", "timed", "--keyword", FIELD_KEYWORD))
        _time("`rank --field`, every method", partial(run, "rank", "--force", "--field", "timed"))
    named = subjects(home)
    for kind in ("papers", "authors", "organizations"):
        _time(f"`top {kind}`", partial(run, "top", kind), 5)
    for kind in ("paper", "title", "author", "organization"):
        _time(f"`explain`, the leading {kind}", partial(run, "explain", named[kind]), 3)
    _library(home, named)
    with tempfile.TemporaryDirectory() as folder:
        _whole_corpus(home, named, Path(folder))
        _small_changes(home, named, Path(folder))


if __name__ == "__main__":
    main()
