"""Reading stored scores safely, and saying what stands behind them."""

from collections.abc import Iterator
from contextlib import contextmanager

from fieldrank import fields
from fieldrank.errors import RequestError
from fieldrank.graphdb import rankings
from fieldrank.graphdb.rankings import Ranking
from fieldrank.loading.opening import loaded
from fieldrank.ranking import gaps, worldwide
from fieldrank.ranking.methods import DEFAULT_METHOD, METHODS
from fieldrank.ranking.rank import method_named, stored_rankings
from fieldrank.wording import command, option_name
from fieldrank.workspace import Workspace


def finished(workspace: Workspace, field: str | None) -> dict[str, Ranking]:
    """The finished rankings of a field or of the corpus, in the order of the table of methods."""
    stored = stored_rankings(loaded(workspace), fields.stored_name(workspace, field))
    return {name: stored[name] for name in METHODS if name in stored and stored[name].finished}


def ranking(workspace: Workspace, field: str | None, method: str | None) -> Ranking:
    """The ranking by `method`. Without one: by the default method, or else by the first that has run."""
    stored = stored_rankings(loaded(workspace), fields.stored_name(workspace, field))
    name = (
        method_named(method).name
        if method
        else next((name for name in METHODS if name in stored), DEFAULT_METHOD)
    )
    subject = f"The field {field}" if field else "The whole corpus"
    if name not in stored:
        ranked = sorted(
            {each.field for each in rankings.stored(workspace.graph) if each.field and each.method == name}
        )
        others = (
            f" These fields have been, for {option_name('field')}: {', '.join(ranked)}."
            if ranked and not field
            else ""
        )
        raise RequestError(f"{subject} has not been ranked by {name}. Run {_command(field, method)}.{others}")
    if not stored[name].finished:
        raise RequestError(
            f"The ranking by {name} is unfinished. Wait for it or, if it was interrupted, "
            f"run {_command(field, name)}."
        )
    return stored[name]


@contextmanager
def reading(
    workspace: Workspace, field: str | None, method: str | None, *, or_worldwide: bool = False
) -> Iterator[Ranking]:
    """Gives the ranking, and refuses what the block read if a writer touched the scores meanwhile."""

    def find(name: str | None) -> Ranking:
        if or_worldwide and name and worldwide.is_worldwide(name):
            return worldwide.ranking(loaded(workspace), name)
        return ranking(workspace, field, name)

    before = find(method)
    yield before
    if find(before.method) != before:
        raise RequestError("The scores changed while they were being read. Run the command again.")


def require_current(ranking: Ranking) -> None:
    """For readers that set the scores beside the graph, where the two must agree."""
    if ranking.outdated:
        raise RequestError(
            f"The graph or the formula has changed since these scores. Run {_command(ranking.field)}."
        )


def notes(ranking: Ranking) -> list[str]:
    """The rules and caveats that go with every table of this ranking."""
    if worldwide.is_worldwide(ranking.method):
        return worldwide.notes(ranking)
    given, method = ranking.input, METHODS[ranking.method]
    where = f"the field {ranking.field}" if ranking.field else "the corpus"
    basis = "undirected network of papers, organizations and venues, with the " if method.network else ""
    papers, received = f"{given['papers']:,} papers of {where}", ranking.parameters.get("corpus_citations")
    read = given["fulltext_citations"] / max(given["citations"], 1)
    used = (
        f"the {basis}{given['citations']:,} citations among the {papers}; {read:.1%} of the citations had "
        "full text"
        if received is None
        else f"all {received:,} citations to the {papers}, {given['citations']:,} of them from the field"
    )
    lines = [
        f"{method.name}: {method.summary}. It uses {used}.",
        *ranking.notes,
        *gaps.cited_only(given),
        *gaps.references(given),
        *gaps.authors(given, "so their self-citations cannot be told from others") * method.uses_authors,
        *gaps.affiliations(given) * method.network,
        *gaps.abstracts(given, "so keywords were sought in little more than their titles"),
    ]
    if ranking.parameters.get("settled") is False:
        members = ranking.parameters["members"]
        lines.append(f"This averages {members} models, so another seed may change over 3 of the top 50.")
    if not given["citations"] and not received:
        lines.append(
            "With no citations among these papers, they cannot be ranked by citations: ties go by id."
        )
    if doubted := given.get("doubtful_years"):
        lines.append(f"Papers whose year is not trusted, because their citations contradict it: {doubted:,}.")
    if given["partial"]:
        lines.append(
            "The corpus is partial: it holds a search's results, and not all the papers that cite them."
        )
    if sources := given["sources_without_citations"]:
        lines.append(
            f"The papers from {', '.join(sources)} list no references, so they cannot be ranked by them."
        )
    if ranking.outdated:
        lines.append(f"OUTDATED: the graph or the formula has changed since. Run {_command(ranking.field)}.")
    return lines


def _command(field: str | None, method: str | None = None) -> str:
    return command("rank", field=field, method=method)
