"""Which records and references were joined into one paper, and which papers may still be double."""

from fieldrank import lookup
from fieldrank.loading import joined
from fieldrank.loading.corrections import how_to_correct
from fieldrank.loading.opening import loaded
from fieldrank.table import Table
from fieldrank.workspace import Workspace


def joins(workspace: Workspace, limit: int | None = 30) -> Table:
    """As rows of a corrections file that undoes them."""
    loaded(workspace)
    rows = [{"kind": "paper", "action": "split"} | row for row in joined.joins(workspace, limit)]
    undoing = how_to_correct("undo a join", "papers")
    notes = [f"Your own records come first, and then the references to the most cited works. {undoing}"]
    return Table("Joined into one paper", rows, notes, ("this", "joined_to", "citations", "why"))


def records_of(workspace: Workspace, text: str) -> Table:
    """Every record and printed reference of one paper, which `text` gives by id, DOI or title."""
    found = lookup.find(loaded(workspace), "paper", text)
    notes = ["The paper takes each value from the first row that has one."]
    return Table(f"Records of {found.name}", joined.records_of(workspace, found.key), notes)


def doubles(workspace: Workspace, limit: int | None = 30) -> Table:
    """As rows of a corrections file that merges them."""
    loaded(workspace)
    rows = [{"kind": "paper", "action": "merge"} | row for row in joined.doubts(workspace, limit)]
    joining = how_to_correct("make a join", "papers")
    shown = ("this", "citations", "may_be", "its_citations", "why_not")
    return Table("Doubtful pairs of papers", rows, [f"These were not joined. {joining}"], shown)
