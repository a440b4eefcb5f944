"""Which papers count in a table, and the notes that say so."""

from typing import TYPE_CHECKING

from fieldrank.errors import RequestError

if TYPE_CHECKING:
    from fieldrank.models.corpus import Mask
    from fieldrank.ranking.scope import Scope

Years = tuple[int, int] | None

LEFT_OUT_NOTE = "Retracted papers, front matter, referee reports and notices are left out."
RECORDS_ONLY_NOTE = "Cited-only works are left out of this table."
YEARS_NOTE = "Only papers{} count, with all their later citers."
CITING_YEARS_NOTE = "Only the citations that papers{} make count."


def papers_that_count(scope: "Scope", years: Years, purpose: str) -> "Mask":
    """The listed papers of these years. There must be one for the `purpose`."""
    published = scope.papers["year"].to_numpy()
    counted = scope.listed & (years[0] <= published) & (published <= years[1]) if years else scope.listed
    if not counted.any():
        raise RequestError(
            f"There is no paper{of_years(years)} in {scope.field or 'the corpus'} to {purpose}."
        )
    return counted


def of_years(years: Years) -> str:
    """What follows the word "papers". An open end of the range is the year 1 or 9999."""
    if not years:
        return ""
    first, last = years
    if first <= 1:
        return f" up to {last}"
    return f" since {first}" if last >= 9999 else f" of {first}" + f" to {last}" * (first != last)


def years_notes(years: Years, note: str = YEARS_NOTE) -> list[str]:
    return [note.format(of_years(years))] if years else []


def has_no_paper(name: str, scope: "Scope") -> str:
    return f"{name} has no paper that counts in {scope.field or 'the corpus'}."
