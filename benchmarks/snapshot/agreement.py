"""`snapshot rank` beside `rank`, on a real field that is written in OpenAlex's layout."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmarks.inputs import temporary_database
from fieldrank.etl.staging import stage
from fieldrank.fulltexts.loading import load
from fieldrank.models.cohorts import present_of
from fieldrank.models.evaluation.measures import citations_gained, ndcg, spearman
from fieldrank.ranking.current import current
from fieldrank.ranking.methods import WORLDWIDE_METHODS
from fieldrank.ranking.scope import Scope
from fieldrank.snapshot.rank import rank_snapshot

_FILES = 4


def as_openalex(dump: Path, folder: Path, is_opaque: bool) -> list[dict[str, Any]]:
    """If `is_opaque`, names and titles give `load` nothing to join by. The abstract then has the title."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__)

    def shown(text: str | None, id: str) -> str | None:
        word = sha256(id.encode()).hexdigest().translate(str.maketrans("0123456789", "ghijklmnop"))
        return f"{word[:9]} {word[9:18]}".title() if is_opaque else text

    def work(paper: dict[str, Any]) -> dict[str, Any]:
        places = defaultdict(list)
        for place, word in enumerate(f"{paper['title'] * is_opaque} {paper['abstract'] or ''}".split()):
            places[word].append(place)
        people = [
            (each["id"] or f"{paper['id']}#{at}", each["name"]) for at, each in enumerate(paper["authors"])
        ]
        venue = paper["venue"] and {
            "id": f"S{numbers[paper['venue']]}",
            "display_name": shown(paper["venue"], paper["venue"]),
        }
        return {
            "id": f"https://openalex.org/W{numbers[paper['id']]}",
            "doi": None if is_opaque else paper["doi"],
            "title": shown(paper["title"], paper["id"]),
            "publication_year": paper["year"],
            "type": paper["type"],
            "is_retracted": paper["retracted"],
            "primary_location": {"source": venue},
            "authorships": [
                {"author": {"id": f"A{numbers[id]}", "display_name": shown(name, id)}} for id, name in people
            ],
            "abstract_inverted_index": places,
            "referenced_works": [f"https://openalex.org/W{numbers[id]}" for id in paper["references"]],
        }

    return [work(paper) for file in stage([dump], folder).papers for paper in pq.read_table(file).to_pylist()]


def write(works: Sequence[dict[str, Any]], folder: Path) -> Path:
    for part in range(_FILES):
        path = folder / f"works/updated_date=2026-01-0{part + 1}/part_0000.gz"
        path.parent.mkdir(parents=True)
        path.write_bytes(
            gzip.compress("".join(json.dumps(work) + "\n" for work in works[part::_FILES]).encode(), 1)
        )
    return folder


def compare(dump: Path, folder: Path, workers: Sequence[int], is_opaque: bool) -> Iterator[str]:
    works = as_openalex(dump, folder / "staged", is_opaque)
    source = write(works, folder / "whole")
    with temporary_database(folder / "home") as workspace:
        load(workspace, [source])
        with Scope(workspace) as scope:
            expected = pd.DataFrame(
                {name: current(scope, name, 0).scores for name in WORLDWIDE_METHODS}, scope.ids
            )
            cut, people = present_of(scope.corpus) - 5, scope.corpus.authorship.authors
            ids = np.array(scope.ids)[scope.corpus.published_by(cut)]
            gained = pd.Series(citations_gained(scope.corpus, cut, 5), ids)
        with Scope(workspace, until=cut) as past:
            forecast = pd.Series(current(past, "momentum", 0).scores, past.ids)[ids]
    earlier = write([work for work in works if (work["publication_year"] or 9999) <= cut], folder / "earlier")
    for size in workers:
        rank_snapshot(source, output := folder / f"whole-{size}", workers=size)
        found = pd.read_parquet(output / "works").set_index("id")
        authors = len(pd.read_parquet(output / "authors"))
        yield f"{size} workers: load joined {len(found) - len(expected)} works and {authors - people} authors"
        for name, scores in expected.items():
            own = found[name][scores.index]
            # A z-score may be 0 but for rounding.
            scale = scores.abs().clip(lower=1.0 if name == "rescaled_pagerank" else 1e-12)
            errors = (own - scores).abs() / scale
            yield (
                f"  {name}: differs by up to {errors.max():.1e}, {(errors > 1e-6).mean():.2%} over 1e-6, "
                f"Spearman {spearman(own.to_numpy(), scores.to_numpy()):.5f}"
            )
    rank_snapshot(earlier, output := folder / "earlier-ranked", workers=workers[-1])
    own = pd.read_parquet(output / "works").set_index("id")["momentum"][ids]
    for side, scores in (("rank", forecast), ("snapshot rank", own)):
        measures = (measure(scores.to_numpy(), gained.to_numpy()) for measure in (spearman, ndcg))
        yield "momentum cut at {}, {}: Spearman {:.4f}, nDCG@50 {:.4f}".format(cut, side, *measures)
