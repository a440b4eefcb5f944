"""`report`: gathers the contents and writes the page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fieldrank import lookup
from fieldrank.answers.counting import papers_that_count
from fieldrank.errors import RequestError
from fieldrank.files import check_target, replacing
from fieldrank.loading.opening import loaded
from fieldrank.progress import log, step
from fieldrank.ranking import scores
from fieldrank.ranking.scope import Scope
from fieldrank.report import page
from fieldrank.report.contents import contents
from fieldrank.report.methods import methods
from fieldrank.report.survey import Row, Survey
from fieldrank.workspace import Workspace


def report(
    workspace: Workspace,
    path: Path,
    field: str | None = None,
    by: str | None = None,
    organization: str | None = None,
    rivals: Sequence[str] = (),
    force: bool = False,
    records_only: bool = False,
    years: tuple[int, int] | None = None,
) -> Path:
    """Writes the report. An earlier report at `path` is replaced, and any other file only with `force`."""
    check_target(path, force or _is_report(path))
    graph = loaded(workspace)
    subject = lookup.find(graph, "organization", organization) if organization else None
    named = [lookup.find(graph, "organization", rival) for rival in rivals]
    with scores.reading(workspace, field, by) as ranking, step("Writing the report"):
        scores.require_current(ranking)
        text = page.render(
            *_gather(Survey(Scope(workspace, field), ranking, years, records_only, subject), named)
        )
    with replacing(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8")
    log.info("Wrote %s", path)
    return path


def _gather(survey: Survey, rivals: Sequence[lookup.Found]) -> tuple[Row, Row]:
    scope = survey.scope
    if survey.years or survey.subject:
        papers_that_count(scope, survey.years, "report on")
    for each in filter(None, (survey.subject, *rivals)):
        if each.node not in scope.organization_nodes:
            raise RequestError(f"{each.name} has no paper in the field {scope.field}.")
    with ThreadPoolExecutor(2) as beside:
        appendix = beside.submit(methods, survey)
        return contents(survey, rivals, beside), appendix.result()


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return page.MARK.encode() in file.read(1000)
