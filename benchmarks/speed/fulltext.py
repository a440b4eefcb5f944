"""The commands that read full texts, on eLife's articles: 1, 15 and 150 of them for the three sizes."""

from benchmarks.case import Case, Work
from benchmarks.inputs import SHARED_DATA, Inputs
from benchmarks.speed.commands import fieldrank

ARTICLES = {"small": 1, "chi": 15, "large": 150}


def _add(inputs: Inputs) -> Work:
    home = inputs.scratch()
    fieldrank(home, "db", "start")
    files = sorted(SHARED_DATA.glob("fulltext/elife/*.xml.gz"))[: ARTICLES[inputs.size]]

    def run() -> str:
        fieldrank(home, "fulltext", "add", *files)
        return f"{len(files)} articles"

    return Work(run)


def _citations(inputs: Inputs) -> Work:
    home, file = inputs.scratch(), min(SHARED_DATA.glob("fulltext/pdf/*.pdf*"))
    return Work(
        lambda: f"{fieldrank(home, 'citations', file, '--format=json').count('local_factor')} references"
    )


CASES = [Case("`citations`, of a PDF", _citations, sizes=("small",)), Case("`fulltext add`", _add)]
