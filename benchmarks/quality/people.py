"""How well authorships are joined into people where the ids are hidden.

    python -m benchmarks.quality.people DATA [--fit]

DATA holds `people/`, `fields/` and `exports/`. Half of the names are held out: `--fit` makes the matcher's
weights from the other half, and the figures are those of the held-out half.
"""

import csv
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import numpy as np
from duckdb import DuckDBPyConnection
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.linking import taken
from fieldrank.cli.output import show
from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.names import fold, key_and_given_name, name_words, person_key
from fieldrank.etl.people.clustering import WEIGHTS, Clustering
from fieldrank.etl.resolve import namesakes, steps
from fieldrank.graphdb.connection import Row
from fieldrank.table import Table

VIS, CHI = "fields/vis.v13.json.gz", "fields/chi.v13.json.gz"
NAMESAKES = "people/namesakes.csv"
SCOPUS = tuple(
    f"exports/scopus-csv/{name}.csv.gz" for name in ("bibx", "ble", "litstudy", "bibliometrix-py-collection")
)
_PASSES = 3
_LEAST_FOR_A_CITATION = 2
_SHRINKING = 2e-3
_SIGNS = dict.fromkeys(("shared", "distinctive", "usual"), (0, None)) | dict.fromkeys(
    ("other", "gap"), (None, 0)
)


class Known(NamedTuple):
    person: str
    name: str

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(person_key(self.name).encode()) % 2 == 1


Truth = dict[tuple[str, int], Known]
"""By a paper's key and a position."""


def initials(author: Row, most: int | None = None) -> None:
    if len(words := name_words(author["name"] or "")) > 1:
        letters = [f"{part[0].upper()}." for word in words[:-1] for part in word.split("-")]
        author["name"] = " ".join([*letters[:most], words[-1].title()])


def first_initial(author: Row) -> None:
    initials(author, 1)


def some_initials(author: Row) -> None:
    if zlib.crc32(repr(author).encode()) % 3 == 0:
        initials(author)


def no_affiliation(author: Row) -> None:
    author["affiliations"] = []


def one_university(author: Row) -> None:
    initials(author)
    author["affiliations"] = [{"name": "University of Utah", "id": None}]


@dataclass(frozen=True)
class Case:
    name: str
    files: Sequence[str]
    change: Callable[[Row], None] = lambda author: None
    weight: float = 1
    """Its share in the fit."""


CASES = (
    Case("Common names (ArnetMiner)", [NAMESAKES], weight=4),
    Case("VIS", [VIS]),
    Case("CHI", [CHI]),
    Case("VIS, initials", [VIS], initials),
    Case("CHI, initials", [CHI], initials),
    Case("CHI, first initial", [CHI], first_initial, 0.5),
    Case("VIS, a third with initials", [VIS], some_initials),
    Case("VIS, no affiliations", [VIS], no_affiliation, 0.5),
    Case("VIS, initials at one university", [VIS], one_university, 0.5),
    Case("Scopus exports", SCOPUS),
)


@contextmanager
def without_ids(data: Path, case: Case) -> Iterator[tuple[DuckDBPyConnection, Truth]]:
    truth: Truth = {}

    def hide(papers: list[Row]) -> list[Row]:
        for paper in papers:
            for position, author in enumerate(paper["authors"], 1):
                # An export that has no ids has the names in their place.
                if any(map(str.isdigit, author["id"] or "")):
                    truth[f"{paper['source']}:{paper['id']}", position] = Known(author["id"], author["name"])
                author["id"] = author["orcid"] = None
                case.change(author)
        return papers

    with TemporaryDirectory() as folder:
        files = [
            _as_dump(data / name, Path(folder)) if name == NAMESAKES else data / name for name in case.files
        ]
        with taken(files, hide) as tables:
            yield tables, truth


def _as_dump(table: Path, folder: Path) -> Path:
    papers: dict[str, Row] = {}
    with table.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            authors = [{"name": name} for name in row["authors"].split("; ")]
            paper = {
                "_id": row["id"],
                "title": row["title"],
                "year": row["year"],
                "venue": {"raw": row["venue"]},
            }
            named = next(
                it
                for it in papers.setdefault(row["id"], paper | {"authors": authors})["authors"]
                if it["name"] == row["name"]
            )
            named |= {"_id": f"{row['name']} {row['person']}", "org": row["affiliation"]}
    (path := folder / "namesakes.json").write_text(json.dumps(list(papers.values())))
    return path


def b_cubed(pairs: Sequence[tuple[object, object]]) -> Row:
    """Bagga and Baldwin's measures, from each authorship's found and true person."""
    both, found, true = Counter(pairs), Counter(it[0] for it in pairs), Counter(it[1] for it in pairs)
    precision = sum(count**2 / found[one] for (one, _), count in both.items()) / len(pairs)
    recall = sum(count**2 / true[other] for (_, other), count in both.items()) / len(pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": round(precision, 3), "recall": round(recall, 3), "f1": round(f1, 3)}


def measured(data: Path, case: Case) -> Row:
    with without_ids(data, case) as (tables, truth):
        steps.identify(tables, Corrections(), None)
        rows = tables.sql(
            "SELECT leaders.key, position, author, name FROM signed JOIN leaders USING (node)"
        ).fetchall()
    named = ((author, name, truth.get((key, position))) for key, position, author, name in rows)
    held = [(author, fold(name), it.person) for author, name, it in named if it and it.is_held_out]
    by_name = b_cubed([(name, person) for _, name, person in held])
    found = b_cubed([(author, person) for author, _, person in held])
    return {"set": case.name, "authorships": len(held)} | found | {"f1_of_equal_names": by_name["f1"]}


def doubled_names(data: Path) -> Row:
    """The names that two authors of three papers or more have, in VIS and CHI together with their ids."""
    with taken([data / VIS, data / CHI]) as tables:
        steps.identify(tables, Corrections(), None)
        query = "SELECT mode(name) FROM signed GROUP BY {} HAVING count(*) >= 3"
        names = {
            by: Counter(fold(name) for (name,) in tables.sql(query.format(by)).fetchall())
            for by in ("key", "author")
        }
    doubled = {by: sorted(name for name, count in each.items() if count > 1) for by, each in names.items()}
    return {"by_ids": len(doubled["key"]), "resolved": len(doubled["author"]), "left": doubled["author"]}


Example = tuple[namesakes.Slice, np.ndarray]
"""With a number for the true person of each candidate, or -1."""


def examples(data: Path, case: Case) -> Iterator[Example]:
    with without_ids(data, case) as (tables, truth):
        steps.identify_all_but_people(tables, Corrections(), None)
        fit = [it for it in truth.values() if not it.is_held_out]
        if CHI in case.files:
            # Its source often gives one person several ids, so of those with one name only the first counts.
            usual = {it.person: it.name for it, _ in reversed(Counter(fit).most_common())}
            sizes = Counter(it.person for it in fit).most_common()
            largest = {key_and_given_name(usual[person]): person for person, _ in reversed(sizes)}
            fit = [it for it in fit if largest[key_and_given_name(usual[it.person])] == it.person]
        numbers = {it.person: at for at, it in enumerate(fit)}
        for found in namesakes.slices(tables):
            rows = tables.sql(
                "SELECT candidate, key, position FROM sliced JOIN leaders USING (node)"
            ).fetchall()
            people = {row[0]: numbers.get(truth.get(row[1:], ("",))[0], -1) for row in rows}
            yield found, np.array([people[number] for number in found.numbers])


def labelled_pairs(
    example: Example, weights: dict[str, float]
) -> Iterator[tuple[Row, np.ndarray, np.ndarray]]:
    """Each round's features, the chance that two papers of a pair are one person's, and what is at stake."""
    found, people = example
    clustering, known = Clustering(found.candidates, found.marks), np.flatnonzero(people >= 0)
    for pairs in clustering.rounds(weights):
        shape = (clustering.number.max() + 1, people.max() + 1)
        papers = csr_array((np.ones(len(known)), (clustering.number[known], people[known])), shape)
        small, large = papers[pairs.small], papers[pairs.large]
        sizes = small.sum(axis=1) * large.sum(axis=1)
        kept = sizes > 0
        features = {name: values[kept] for name, values in pairs.features.items()}
        yield features, (small * large).sum(axis=1)[kept] / sizes[kept], np.sqrt(small.sum(axis=1)[kept])


def fitted(sets: Sequence[tuple[Example, float]]) -> dict[str, float]:
    """Each pass learns from the pairs that the weights of the pass before lead to."""
    weights = {
        "constant": -1.0,
        "shared coauthor": 4.0,
        "shared full coauthor": 3.0,
        "shared organization": 3.0,
    }
    for _ in range(_PASSES):
        rows, chances, stakes = [], [], []
        for example, share in sets:
            features, chance, stake = zip(*labelled_pairs(example, weights), strict=True)
            rows += [np.column_stack(list(each.values())) for each in features]
            chances += chance
            stakes.append(np.concatenate(stake) * share / np.count_nonzero(example[1] >= 0))
        weights = _regressed(list(features[0]), *map(np.concatenate, (rows, chances, stakes)))
    return weights


def _regressed(names: list[str], rows: np.ndarray, same: np.ndarray, stake: np.ndarray) -> dict[str, float]:
    """A logistic regression in which nothing that two have in common counts against them."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        value = stake @ (np.logaddexp(0, odds) - same * odds) + _SHRINKING * weights @ weights / 2
        return value, (stake * (expit(odds) - same)) @ rows + _SHRINKING * weights

    bounds = [_SIGNS.get(name.split()[0], (None, None)) for name in names]
    # A self-citation nearly always comes with a shared co-author, so the labels say little of it alone.
    bounds[names.index("shared citation")] = (_LEAST_FOR_A_CITATION, None)
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, tol=1e-6)
    return dict(zip(names, (found.x.round(2) + 0).tolist(), strict=True))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--fit", is_flag=True, help="Make the weights that ship.")
def main(data: Path, fit: bool) -> None:
    if fit:
        sets = [(example, case.weight) for case in CASES for example in examples(data, case)]
        WEIGHTS.write_text(json.dumps(fitted(sets), indent=1) + "\n")
    held_out = Table("Held-out names, without ids: B-cubed", [measured(data, case) for case in CASES])
    show([held_out, Table("VIS and CHI together: doubled names", [doubled_names(data)])], "table")


if __name__ == "__main__":
    main()
