"""The tables of docs/gaepim.md: the held-out AUC of each choice, and what moves the top 50.

Run `python -m benchmarks.quality.gaepim FIELD...`. It reads those fields from the database of `fieldrank`,
and tries the alternatives on the first alone.
"""

import itertools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats

from fieldrank.cli.output import show
from fieldrank.models.corpus import Floats
from fieldrank.models.gaepim.choices import GCN_CHOICES, GTN_CHOICES
from fieldrank.models.gaepim.encoders import Gcn, Gtn
from fieldrank.models.gaepim.features import reduce
from fieldrank.models.gaepim.held_out import edge_auc, split_edges
from fieldrank.models.gaepim.layers import LANES
from fieldrank.models.gaepim.ranking import Ranked, gcnpim, gtnpim
from fieldrank.models.gaepim.training import train
from fieldrank.models.network import Network
from fieldrank.models.roberta.inference import Roberta
from fieldrank.ranking.scope import Scope
from fieldrank.table import Table
from fieldrank.workspace import Workspace

SPLIT_SEED = 1
"""The choices were made on another split, of VIS alone."""
SEEDS = range(2)
ENCODERS = {"gcnpim": (Gcn, GCN_CHOICES), "gtnpim": (Gtn, GTN_CHOICES)}
BASICS: list[dict[str, Any]] = [{}, {"steps": 0}]
ALTERNATIVES: list[dict[str, Any]] = [
    {"steps": 25},
    {"steps": 200},
    {"pairs": 16_384},
    {"learning_rate": 0.01},
    {"learning_rate": 0.3},
    {"decay": 0.95},
    {"citations": "from references"},
    {"citations": "from citers"},
    {"channels": 1},
    {"channels": 4},
    {"selector_rate": 0.08},
]


class FirstToken(Roberta):
    """Embeds a text as the state of its `<s>`."""

    def read(self, tokens: Sequence[list[int]]) -> Iterator[tuple[int, Floats]]:
        return ((text, states[:1]) for text, states in super().read(tokens))


def choices(
    name: str,
    network: Network,
    features: Floats,
    tried: list[dict[str, Any]],
    other_features: dict[str, Floats],
) -> Table:
    split = split_edges(network, SPLIT_SEED)

    def row(choice: str, rows: Floats, changes: dict[str, Any]) -> dict[str, Any]:
        aucs = {}
        for method, (kind, defaults) in ENCODERS.items():
            if kind is Gtn or not changes.keys() & {"channels", "selector_rate"}:
                members = train(kind, split.train, rows, replace(defaults, **changes), 0, LANES)
                aucs[method] = float(np.mean([edge_auc(member.codes, split) for member in members]))
        return {"choice": choice} | {method: aucs.get(method) for method in ENCODERS}

    rows = [row(str(changes or "defaults"), features, changes) for changes in tried]
    rows += [row(choice, other, {}) for choice, other in other_features.items()]
    by_degree = edge_auc(split.train.simple.sum(axis=1)[:, None], split)
    notes = [f"Mean of {LANES} models. The product of a pair's degrees scores {by_degree:.3f}."]
    return Table(f"Held-out edge AUC on {name}", rows, notes)


def agreement(name: str, network: Network, features: Floats, float32_features: Floats | None) -> Table:
    def top(ranked: Ranked) -> set[int]:
        return set(np.argsort(-ranked.scores[: network.papers], kind="stable")[:50])

    def shared(runs: Sequence[Ranked]) -> str:
        return ", ".join(str(len(top(a) & top(b))) for a, b in itertools.combinations(runs, 2))

    rows = []
    degrees = network.simple.sum(axis=1)[: network.papers]
    for method in (gcnpim, gtnpim):
        runs = [method(network, features, seed) for seed in SEEDS]
        rows.append(
            {
                "method": method.__name__,
                "members": ", ".join(str(run.parameters["members"]) for run in runs),
                "settled": all(run.parameters["settled"] for run in runs),
                "between_seeds": shared(runs),
                "one_member": shared([method(network, features, seed, 1) for seed in SEEDS]),
                "with_float32": None
                if float32_features is None
                else shared([runs[0], method(network, float32_features, 0)]),
                "spearman_with_degree": stats.spearmanr(runs[0].scores[: network.papers], degrees).statistic,
            }
        )
    return Table(f"Papers that two top 50s share on {name}", rows)


def tables(name: str, scope: Scope, is_first: bool) -> Iterator[Table]:
    network, features, texts = scope.network, scope.features, [text.strip() for text in scope.texts]
    if is_first:
        others = {
            "random features": np.random.default_rng(0).normal(size=features.shape),
            "first token": reduce(FirstToken().embed(texts)),
        }
        yield choices(name, network, features, BASICS + ALTERNATIVES, others)
        yield agreement(name, network, features, reduce(Roberta(float32=True).embed(texts)))
    else:
        yield choices(name, network, features, BASICS, {})
        yield agreement(name, network, features, None)


def main(fields: list[str]) -> None:
    with Workspace() as workspace:
        for field in fields:
            with Scope(workspace, field) as scope:
                for table in tables(field, scope, is_first=field == fields[0]):
                    show([table], "table")


if __name__ == "__main__":
    main(sys.argv[1:])
