"""A forecast of the citations that each paper gains in the next five years."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from models.attrank import attrank
from models.corpus import Corpus, Floats


@dataclass(frozen=True)
class Forecast:
    scores: Floats
    notes: list[str]
    parameters: dict[str, Any]


def momentum(corpus: Corpus, seed: int, titles: Sequence[str] | None = None) -> Forecast:
    return Forecast(attrank(corpus), ["momentum is AttRank here."], {"model": "attrank"})
