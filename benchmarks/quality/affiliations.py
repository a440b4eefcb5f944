"""Do two affiliation strings name one institution? Asked of S2AFF's strings, and of model-labelled pairs.

Run `python -m benchmarks.quality.affiliations DATA`. The rules were tuned on the splits `train` and `tuning`.
"""

import csv
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from fieldrank.cli.output import show
from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.identity.organizations import resolve_organizations
from fieldrank.table import Table

PAIRS = Path(__file__).with_name("affiliation_pairs.tsv")


def named_by(strings: Sequence[str]) -> list[list[str]]:
    """The organizations that each string names, in a corpus of these strings."""
    counts = Counter(strings)
    mentions = pa.table({"name": list(counts), "id": pa.nulls(len(counts)), "count": list(counts.values())})
    links, _ = resolve_organizations(mentions, Corrections())
    named = dict(zip(counts, links["organizations"].to_pylist(), strict=True))
    return [named[text] for text in strings]


def fieldrank(strings: Sequence[str]) -> list[Hashable]:
    """The first organization that each string names."""
    return [next(iter(ids), None) for ids in named_by(strings)]


def university_part(strings: Sequence[str]) -> list[Hashable]:
    parts = ([part.strip().lower() for part in text.split(",")] for text in strings)
    return [next((part for part in each if "university" in part), ",".join(each)) for each in parts]


METHODS: dict[str, Callable[[Sequence[str]], list[Hashable]]] = {
    "equal strings": list,
    "the part that says university": university_part,
    "Fieldrank": fieldrank,
}


def pair_scores(predicted: Sequence[Hashable], true: Sequence[str]) -> dict[str, Any]:
    """A string for which nothing is predicted pairs with no other."""

    def pairs(groups: Iterable[Hashable]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(groups).values())

    both = [pair for pair in zip(predicted, true, strict=True) if pair[0] is not None]
    right = pairs(both)
    found = pairs(group for group, _ in both)
    return {"pairs": pairs(true), "precision": right / max(found, 1), "recall": right / pairs(true)}


def measure(data: Path, split: str | None, method: str = "Fieldrank") -> dict[str, Any]:
    """The method sees the strings of the split alone, or with None those of the whole file."""
    with (data / "affiliations" / "s2aff-gold.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if split in (None, row["split"])]
    predicted = METHODS[method]([row["original_affiliation"] for row in rows])
    single = [at for at, row in enumerate(rows) if row["labels"].count("ror.org") == 1]
    return pair_scores([predicted[at] for at in single], [rows[at]["labels"] for at in single])


def read_pairs(path: Path = PAIRS) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def wrong_pairs(pairs: Sequence[dict[str, str]]) -> list[dict[str, Any]]:
    """Both strings must name something: the `same` organizations, or if `apart` none in common."""
    named = named_by([pair[side] for pair in pairs for side in "ab"])
    return [
        pair | {"named": (a, b)}
        for pair, a, b in zip(pairs, named[::2], named[1::2], strict=True)
        if not (a and b and (set(a) == set(b) if pair["expected"] == "same" else set(a).isdisjoint(b)))
    ]


def hard_pairs(split: str) -> dict[str, Any]:
    pairs = [pair for pair in read_pairs() if pair["split"] == split]
    wrong = wrong_pairs(pairs)
    joined = sum(pair["expected"] == "apart" and all(pair["named"]) for pair in wrong)
    return {"split": split, "pairs": len(pairs), "right": len(pairs) - len(wrong), "wrongly_joined": joined}


if __name__ == "__main__":
    results = [
        {"split": split or "all", "method": method} | measure(Path(sys.argv[1]), split, method)
        for split in ("val", "train", None)
        for method in METHODS
    ]
    hard = [hard_pairs(split) for split in ("held-out", "tuning")]
    show([Table("S2AFF", results), Table("Hard pairs", hard)], "table")
