"""The order in which the tables are built."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.resolve import (
    authorships,
    citations,
    heirs,
    institutions,
    members,
    papers,
    spellings,
    stored,
)


def identify(
    tables: DuckDBPyConnection, corrections: Corrections, ror: Path | None, *, as_stored: bool = False
) -> None:
    """Finds the papers, authors, organizations and venues.

    It reads the views of `inputs.INPUTS`, the old tables, `changed_keys` (the keys of the papers for which
    any input has changed), and the variable `free`, which is above every old node. `as_stored` keeps
    everything joined as it is.
    """
    identify_all_but_people(tables, corrections, ror, as_stored=as_stored)
    authorships.resolve_authors(tables, corrections, as_stored=as_stored)
    authorships.build_credits(tables)
    heirs.find_heirs(tables)


def identify_all_but_people(
    tables: DuckDBPyConnection, corrections: Corrections, ror: Path | None, *, as_stored: bool = False
) -> None:
    """People come last, since all the rest is evidence of who they are."""
    members.find_members(tables, corrections, as_stored=as_stored)
    papers.find_touched(tables)
    papers.view_papers(tables, "changed", "touched")
    papers.view_subjects(tables)
    authorships.list_authorships(tables)
    spellings.read_names(tables)
    institutions.resolve_outlets(tables, corrections)
    institutions.resolve_affiliations(tables, corrections, ror)
    if as_stored:
        stored.take_organizations(tables)
    citations.find_due_citations(tables)
    citations.find_citations(tables)


def link(tables: DuckDBPyConnection, weigh: citations.Weigh) -> None:
    """Follows `identify`, and completes the tables."""
    if citations.add_those_of_other_authors(tables):
        citations.find_citations(tables)
    citations.weigh_citations(tables, weigh)
    papers.build_papers(tables)
    papers.build_kept_records(tables)
