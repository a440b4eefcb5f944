"""The library of named queries, and Cypher that the user writes.

A library file begins with its summary, and a line `// $name (kind) = default  meaning` for each parameter.
A line `// Note: text` goes below its table, with the value of a parameter in place of `$name`.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from string import Template
from typing import Any, cast

from fieldrank import cypher, fields, lookup
from fieldrank.answers.counting import RECORDS_ONLY_NOTE
from fieldrank.cells import column_names
from fieldrank.errors import RequestError
from fieldrank.graphdb import leaders, user_queries
from fieldrank.graphdb.errors import NotReadOnlyError
from fieldrank.graphdb.rankings import Ranking
from fieldrank.loading.opening import loaded
from fieldrank.progress import log
from fieldrank.ranking import gaps, scores
from fieldrank.ranking.methods import DEFAULT_METHOD
from fieldrank.table import Table
from fieldrank.wording import either, option, option_name
from fieldrank.workspace import Workspace

_PARAMETER = re.compile(r"^// \$(\w+)(?: \((\w+)\))?(?: = (\S+))?  (.+)$", re.MULTILINE)
_NOTE = re.compile(r"^// Note: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: str
    """As JSON, or empty where the parameter is required."""
    meaning: str


@dataclass(frozen=True)
class Query:
    name: str
    summary: str
    parameters: list[Parameter]
    notes: list[str]

    @property
    def path(self) -> str:
        return f"library/{self.name}"

    @property
    def columns(self) -> list[str]:
        """Those of the last `RETURN`, for a table without rows."""
        returned = cypher.text(self.path).rpartition("\nRETURN")[2].partition("ORDER BY")[0]
        return re.findall(r"(?: AS |^ |,\s+)(\w+)(?=,|\s*$)", returned)


def queries() -> dict[str, Query]:
    texts = {
        file.stem: cypher.text(f"library/{file.stem}")
        for file in sorted(cypher.FOLDER.glob("library/*.cypher"))
    }
    return {
        name: Query(
            name,
            text.partition("\n")[0].removeprefix("// "),
            [Parameter(*each) for each in _PARAMETER.findall(text)],
            _NOTE.findall(text),
        )
        for name, text in texts.items()
    }


def listing() -> Table:
    rows = [
        {
            "name": query.name,
            "summary": query.summary,
            "parameters": [
                each.name + (f"={each.default}" if each.default else "") for each in query.parameters
            ],
        }
        for query in queries().values()
    ]
    running = either(
        "Run one with `fieldrank query NAME --param KEY=VALUE`, or add --show.",
        "Run one with `query(name, key=value)`, or see its text with `show_query`.",
    )
    choosing = f"{option_name('field')} and {option_name('by')} choose the score."
    return Table("The query library", rows, [f"{running} {choosing}"])


def run(
    workspace: Workspace,
    name: str,
    given: Mapping[str, Any],
    field: str | None = None,
    by: str | None = None,
    records_only: bool = False,
) -> Table:
    """Runs a library query. Papers, authors and organizations may be given by a part of their name."""
    query, field = _named(name), given.get("field") or field
    values = parameter_values(workspace, query, _with_flag(given, records_only), field)
    with _scored(workspace, query, values, field, by) as (score, notes):
        rows = user_queries.run_named(loaded(workspace), query.path, score, values)
    is_marked = any(row.get("cited_only") for row in rows)
    hidden = {"sentences", "objections", *["cited_only"] * (not is_marked)}
    shown = tuple(name for name in column_names(rows) or query.columns if name not in hidden)
    notes += [Template(note).substitute(values) for note in query.notes]
    if is_marked and not score:
        notes.append("A cited-only work is named by references, but no record of it is loaded.")
    return Table(query.summary, rows, notes + [RECORDS_ONLY_NOTE] * bool(values.get("records_only")), shown)


def for_browser(
    workspace: Workspace,
    name: str,
    given: Mapping[str, Any],
    field: str | None = None,
    by: str | None = None,
    records_only: bool = False,
) -> str:
    """A `:params` line and the query, which give the rows of `run`. A value that was not given is "?"."""
    query, field = _named(name), given.get("field") or field
    values = parameter_values(workspace, query, _with_flag(given, records_only), field, missing="?")
    with _scored(workspace, query, values, field, by) as (score, notes):
        for note in notes:
            log.info("%s", note)
        return f":params {json.dumps(values)}\n{cypher.text(query.path, score)}"


def run_text(workspace: Workspace, text: str, given: Mapping[str, Any], write: bool = False) -> Table:
    """Without `write`, a query that would do anything but read the graph is refused before it runs."""
    graph = workspace.graph
    try:
        with workspace.writing() if write else nullcontext():
            return Table("Result", user_queries.run(graph, text, given, write=write))
    except NotReadOnlyError as error:
        raise RequestError(f"{error} A query is read-only unless you add {option('write')}.") from None


def _with_flag(given: Mapping[str, Any], records_only: bool) -> Mapping[str, Any]:
    return {**given, "records_only": True} if records_only else given


def _named(name: str) -> Query:
    known = queries()
    if (query := known.get(name.replace("_", "-"))) is None:
        raise RequestError(f"There is no query {name!r}. The library has: {', '.join(known)}.")
    return query


@contextmanager
def _scored(
    workspace: Workspace, query: Query, values: Mapping[str, Any], field: str | None, by: str | None
) -> Iterator[tuple[str | None, list[str]]]:
    """The property that the query ranks by, if any, and the notes of each ranking that it reads."""
    if not (spelled := cypher.spelled_score(query.path)):
        rests_on_authors = any(each.kind == "author" for each in query.parameters)
        yield None, gaps.authors(_corpus_counts(workspace), "and are missed here") if rests_on_authors else []
        return
    methods = [by or (None if spelled == DEFAULT_METHOD else spelled)]
    methods += [values[each.name] for each in query.parameters if each.kind == "method"]
    with ExitStack() as unchanged:
        read = [unchanged.enter_context(scores.reading(workspace, field, method)) for method in methods]
        _require_embedding(query, read[0])
        notes = [note for each in read for note in scores.notes(each)]
        if any(each.kind.startswith("organization") for each in query.parameters):
            notes += gaps.affiliations(read[0].input)
        yield read[0].property, list(dict.fromkeys(notes))


def _corpus_counts(workspace: Workspace) -> gaps.Counts:
    """From a ranking where one is up to date, since counting reads every paper."""
    inputs = (each.input for each in scores.finished(workspace, None).values() if not each.outdated)
    return next((each for each in inputs if "authorless_papers" in each), None) or leaders.gaps(
        workspace.graph
    )


def _require_embedding(query: Query, ranking: Ranking) -> None:
    if "_embedding`" in cypher.text(query.path) and f"{ranking.property}_embedding" not in ranking.written:
        raise RequestError(
            f"{ranking.method} stores no embedding. Use {option('by', 'gcnpim')} or {option('by', 'gtnpim')}."
        )


def parameter_values(
    workspace: Workspace,
    query: Query,
    given: Mapping[str, Any],
    field: str | None,
    missing: str | None = None,
) -> dict[str, Any]:
    """A required parameter that is not given is refused, unless `missing` is to stand in for it."""
    names = [each.name for each in query.parameters]
    if unknown := sorted(given.keys() - {*names, "field"}):
        raise RequestError(
            f"The query {query.name} has no parameter {unknown[0]!r}. It has: {', '.join(names)}."
        )
    if field and "field" not in names and not cypher.spelled_score(query.path):
        raise RequestError(f"The query {query.name} looks at the whole corpus, and takes no field.")
    values = {}
    for each in query.parameters:
        if each.name in given or each.default:
            value = given[each.name] if each.name in given else json.loads(each.default)
            values[each.name] = _value(workspace, each, value, field)
        elif missing:
            values[each.name] = [missing] if each.kind == "organizations" else missing
        else:
            needed = either(f"--param {each.name}=VALUE", f"`{each.name}`")
            raise RequestError(f"The query {query.name} needs {needed}: {each.meaning.lower()}.")
    return values


def _value(workspace: Workspace, parameter: Parameter, value: Any, field: str | None) -> Any:
    if parameter.name == "field":
        return fields.stored_name(workspace, field)
    if parameter.kind == "organizations":
        named = value if isinstance(value, list | tuple) else [value]
        return list(
            dict.fromkeys(lookup.find(loaded(workspace), "organization", str(each)).key for each in named)
        )
    if isinstance(value, list | tuple):
        raise RequestError(f"The parameter {parameter.name} takes one value.")
    if parameter.kind == "flag":
        if (word := str(value).lower()) not in ("true", "false"):
            raise RequestError(f"The parameter {parameter.name} is true or false, not {value!r}.")
        return word == "true"
    if parameter.kind == "method":
        return scores.ranking(workspace, field, value).method
    if parameter.kind:
        return lookup.find(loaded(workspace), cast(lookup.Kind, parameter.kind), str(value)).key
    if not re.fullmatch("[1-9][0-9]{0,8}", str(value)):
        raise RequestError(f"The parameter {parameter.name} is a whole number from 1, not {value!r}.")
    return int(value)
