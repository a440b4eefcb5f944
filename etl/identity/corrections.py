"""The user's corrections to organizations, venues, authors and papers, and their reader."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import TypeAdapter, ValidationError, model_validator
from pydantic.dataclasses import dataclass

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.errors import InputError
from fieldrank.etl.lists import Row, label_key, read_list

_WHOLE_WITH_POINT = re.compile(r"(\d+)[.,]0")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d+")


@dataclass(frozen=True)
class Correction:
    kind: Literal["organization", "venue", "author", "paper"]
    action: Literal["merge", "split", "rename", "drop"]
    name: str
    to: str = ""
    paper: str = ""
    """For the split of an author, the paper that someone else wrote."""

    @model_validator(mode="after")
    def _has_what_its_action_needs(self) -> Self:
        if not self.name.strip():
            raise ValueError("the name is empty")
        if self.action == "drop" and self.to:
            raise ValueError("drop takes nothing in the column `to`")
        if self.kind == "paper" and self.action not in ("merge", "split"):
            raise ValueError("a paper can be merged or split. To rename or drop one, change it in the graph")
        may_lack_to = self.action == "drop" or (self.action == "split" and self.kind in ("paper", "author"))
        if not (may_lack_to or self.to.strip()):
            raise ValueError(f"{self.action} needs a name or an id in the column `to`")
        if self.paper and (self.kind, self.action) != ("author", "split"):
            raise ValueError("only the split of an author takes a paper's id in the column `paper`")
        return self


@dataclass(frozen=True)
class Corrections:
    """They apply in order, so a later one may name what an earlier one made."""

    rows: tuple[Correction, ...] = ()

    def of(self, kind: str) -> Iterator[Correction]:
        return (row for row in self.rows if row.kind == kind)

    def followed_by(self, later: "Corrections") -> "Corrections":
        """A later correction takes the place of an earlier one that does the same to the same name."""
        undone = {row.name for row in later.of("paper")}
        kept = [row for row in self.rows if row.kind != "paper" or row.name not in undone]
        rows = {(row.kind, row.action, row.name, row.paper): row for row in (*kept, *later.rows)}
        return Corrections(tuple(rows.values()))

    def author_names(self) -> set[str]:
        """Every key, id and name by which a correction refers to an author."""
        return {name for row in self.of("author") for name in (row.name, row.to) if name}


def read_corrections(path: Path, kind: str = "organization") -> Corrections:
    """A list with the columns `action` and `name`, and optionally `kind`, `to` and `paper`."""
    rows = read_list(path, required=("action", "name"), optional=("kind", "to", "paper"))
    return Corrections(tuple(dict.fromkeys(_correction(path, row, kind) for row in rows)))


def _paper_name(text: str) -> str:
    """A DOI in its one spelling. A key may hold a DOI too, and stays as it is."""
    is_doi = text.lower().startswith(("10.", "doi", "http", "www.", "dx.")) and normalize_doi(text)
    return is_doi or text


def _id_as_given(path: Path, row: Row, column: str) -> str:
    """Many ids are digits alone, which spreadsheets and table libraries save as numbers."""
    if _ROUNDED.fullmatch(text := row[column]):
        raise InputError(
            f"{path}, line {row.line}: a spreadsheet has rounded an id to {text}. "
            f"Format the column `{column}` as text, and enter the id again."
        )
    return found[1] if (found := _WHOLE_WITH_POINT.fullmatch(text)) else text


def _correction(path: Path, row: Row, usual_kind: str) -> Correction:
    kind = label_key(row["kind"]).replace("isation", "ization").removesuffix("s") or usual_kind
    values = {column: _id_as_given(path, row, column) for column in ("name", "to", "paper")}
    values |= {"kind": kind, "action": label_key(row["action"])}
    if kind == "paper":
        values |= {column: _paper_name(values[column]) for column in ("name", "to")}
    try:
        return TypeAdapter(Correction).validate_python(values)
    except ValidationError as refusal:
        fault = refusal.errors()[0]
    if fault["type"] == "literal_error":
        cause = f"the {fault['loc'][0]} is {fault['input']!r}, and must be {fault['ctx']['expected']}"
    else:
        cause = fault["ctx"]["error"]
    raise InputError(f"{path}, line {row.line}: {cause}.")
