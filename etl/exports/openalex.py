"""The CSV of OpenAlex's website. It flattens a work: a dot for each level, and `|` between a list's items."""

import ast
import re
from contextlib import suppress
from typing import Any

import msgspec

from fieldrank.etl.dumps import openalex
from fieldrank.etl.dumps.shards import Shard
from fieldrank.etl.exports import people
from fieldrank.etl.exports.references import References
from fieldrank.etl.exports.tables import Row, Table, cell
from fieldrank.etl.exports.values import items, plain_number, whole_number, year_in
from fieldrank.etl.lists import label_key
from fieldrank.etl.records import Affiliation, Paper

CSV = Table(
    [["id", "publication_year"], ["id", "authorships.author.display_name"]],
    ["display_name", "cited_by_count", "referenced_works", "authorships.author.id", "is_retracted"],
    fewest=2,
)

_WORK = re.compile(r"\bW\d+")
_TRUTH = {"true": True, "false": False}


def from_row(row: Row, references: References) -> Paper:
    """Makes the row a work again, so that the website and the API give the same record."""
    paper = _as_paper(_work(row), references.source)
    if not any(author.affiliations for author in paper.authors):
        places = _pooled_affiliations(row, references.source)
        people.share_addresses(paper.authors, places, references, paper.id)
    return paper


def _pooled_affiliations(row: Row, source: str) -> list[Affiliation]:
    """The institutions of all authors are one list, which says whose they are only if each author has one."""
    institutions = _objects(row, "authorships.institutions", "display_name", "id", "country_code", "type")
    institutions += _dictionaries(",".join(items(row.get("authorshipsinstitutions"), "|")))
    pooled = _as_paper({"id": "pooled", "authorships": [{"institutions": institutions}]}, source)
    return pooled.authors[0].affiliations


def _as_paper(work: dict[str, Any], source: str) -> Paper:
    paper = next(openalex.read(Shard(msgspec.json.encode(work), "", 1), source))
    if not isinstance(paper, Paper):
        raise ValueError("it has no id of OpenAlex")
    return paper


def _work(row: Row) -> dict[str, Any]:
    def values(column: str, *names: str) -> dict[str, str | None]:
        return {name: row.get(label_key(column + name)) for name in names}

    scored = {
        name: _objects(row, name, "display_name", "score") for name in ("keywords", "topics", "concepts")
    }
    biblio = values("biblio", "volume", "first_page", "last_page")
    words = row.get("abstract")
    return {
        **values("", "doi", "title", "display_name", "type"),
        **{name: _TRUTH.get(cell(row, label_key(name)).lower()) for name in ("is_retracted", "is_paratext")},
        **scored,
        "id": next(iter(_WORK.findall(row.get("id", ""))), None),
        "publication_year": year_in(row.get("publicationyear"), row.get("publicationdate")),
        "cited_by_count": whole_number(row.get("citedbycount")),
        "primary_location": {"source": values("primary_location.source", "id", "display_name")},
        "topics": scored["topics"] or [values("primary_topic", "display_name")],
        "abstract_inverted_index": {words: [0]} if words else None,
        "referenced_works": _WORK.findall(row.get("referencedworks", "")),
        "biblio": {name: plain_number(text) for name, text in biblio.items()},
        "ids": values("ids", "pmid", "mag"),
        "locations": _objects(row, "locations", "landing_page_url"),
        "authorships": _authorships(row),
    }


def _objects(row: Row, column: str, *names: str) -> list[dict[str, Any]]:
    """The items of a list. A column of another length than the first cannot be paired with it."""
    lists = [text.split("|") if (text := row.get(label_key(column + name))) else [] for name in names]
    lists = [each if len(each) == len(lists[0]) else [""] * len(lists[0]) for each in lists]
    return [
        {
            name: None if value in ("", "None", "nan") else value
            for name, value in zip(names, item, strict=True)
        }
        for item in zip(*lists, strict=True)
    ]


def _authorships(row: Row) -> list[dict[str, Any]]:
    names = ("author.display_name", "author.id", "author.orcid", "institutions", "raw_affiliation_strings")
    return [
        {
            "author": {name.removeprefix("author."): each[name] for name in names[:3]},
            "raw_author_name": each["author.display_name"],
            "institutions": _dictionaries(each["institutions"] or ""),
            "raw_affiliation_string": each["raw_affiliation_strings"],
        }
        for each in _objects(row, "authorships", *names)
    ]


def _dictionaries(text: str) -> list[dict[str, Any]]:
    """They are written as Python prints them."""
    with suppress(ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError):
        found = ast.literal_eval(f"[{text.strip('[]')}]")
        names = ("id", "ror", "display_name", "country_code", "type")
        return [{name: str(each.get(name) or "") for name in names} for each in found]
    return []
