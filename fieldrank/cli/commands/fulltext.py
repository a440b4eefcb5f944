"""`citations` and `fulltext`."""

from pathlib import Path
from typing import Any

import click

from fieldrank.cli.options import FILE, field_option, prints_tables, workspace
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.table import Table


class CitationClass(click.ParamType):
    """A class by its name or its number."""

    name = "class"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        numbers = {spelling: n for n, name in enumerate(CLASS_NAMES) for spelling in (name, str(n))}
        return numbers[click.Choice(list(numbers), case_sensitive=False).convert(value, param, ctx)]


class ClassCorrection(click.ParamType):
    name = "cit_id=class"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        number, equals, citation_class = str(value).partition("=")
        if not (equals and number.isdecimal()):
            self.fail(f"{value!r} is not of the form 12=uses.", param, ctx)
        return int(number), CitationClass().convert(citation_class, param, ctx)


models_option = click.option(
    "--models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="FIELDRANK_MODELS",
    help="A folder that `fieldrank train` wrote.",
)


@click.command()
@click.argument("file", type=FILE)
@click.option("--sentences", is_flag=True, help="Show every citing sentence in full, one to a row.")
@click.option(
    "--correct",
    type=ClassCorrection(),
    multiple=True,
    help="Set a reference's class, as in 12=uses. It is remembered, and `fulltext add` uses it.",
)
@models_option
@prints_tables
def citations(
    file: Path, sentences: bool, correct: tuple[tuple[int, int], ...], models: Path | None
) -> Table:
    """Read one paper, and class and rank each of its references. Needs no database.

    FILE is a PDF, JATS, GROBID TEI or plain text. Each class is a model's reading of the citing
    sentences: 0 negative, 1 related, 2 uses, 3 extends.

    \b
    Example:
      fieldrank citations paper.pdf --sentences
    """
    from fieldrank.answers.references import citations

    return citations(file, workspace().home, dict(correct), sentences=sentences, models=models)


@click.group()
def fulltext() -> None:
    """Put the evidence of full texts on the graph's citations.

    \b
    Example:
      fieldrank fulltext add papers/
    """


@fulltext.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--as", "paper", metavar="ID", help="The loaded paper that a single file is, where that is in doubt."
)
@models_option
@prints_tables
def add(paths: tuple[Path, ...], paper: str | None, models: Path | None) -> Table:
    """Read files and folders of papers into the graph.

    Each text is matched to a loaded paper, or becomes one. Its citations get a class, a local factor and
    their sentences. A reference that matches no paper becomes a cited-only work. A file that cannot be read
    is named, and the rest go on.

    \b
    Example:
      fieldrank fulltext add papers/ thesis.pdf
    """
    from fieldrank.fulltexts.adding import add_fulltexts

    return add_fulltexts(workspace(), paths, paper=paper, models=models)


@fulltext.command()
@field_option
@click.option(
    "-n",
    "limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    default=100,
    show_default=True,
    help="The most papers to ask about, and the most texts to download.",
)
@prints_tables
def fetch(field: str | None, limit: int) -> Table:
    """Fetch the sentences that cite the leading papers.

    They come from Semantic Scholar, and from the citers' open full texts in PubMed Central and OpenAlex.
    What was fetched is kept, and the next call goes on with the next papers.

    \b
    Example:
      fieldrank fulltext fetch -n 50
    """
    from fieldrank.answers.evidence import fetch_evidence

    return fetch_evidence(workspace(), field, limit)


@fulltext.command()
@click.argument("paper")
@prints_tables
def show(paper: str) -> Table:
    """List a paper's citations with a model's reading of each. PAPER is an id, a DOI or a title.

    \b
    Example:
      fieldrank fulltext show 10.7554/eLife.00367
    """
    from fieldrank.fulltexts.classes import read_citations_of

    return read_citations_of(workspace(), paper)


@fulltext.command()
@click.argument("citing")
@click.argument("cited")
@click.argument("citation_class", metavar="CLASS", type=CitationClass())
@prints_tables
def correct(citing: str, cited: str, citation_class: int) -> Table:
    """Set the class of a citation to negative, related, uses or extends.

    CITING and CITED are ids, DOIs or titles. The correction outlasts later loads and additions.

    \b
    Example:
      fieldrank fulltext correct 10.7554/eLife.00367 10.7554/eLife.00013 extends
    """
    from fieldrank.fulltexts.classes import correct_class

    return correct_class(workspace(), citing, cited, citation_class)


@fulltext.command()
@click.argument("paper")
def remove(paper: str) -> None:
    """Remove a paper's full text, and the citations and works that only it gave.

    \b
    Example:
      fieldrank fulltext remove 10.7554/eLife.00367
    """
    from fieldrank.fulltexts.adding import remove_fulltexts

    click.echo(f"Full texts removed: {remove_fulltexts(workspace(), paper)}.", err=True)


COMMANDS = [citations, fulltext]
