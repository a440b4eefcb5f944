"""Each method's leading papers in each run of an experiment, computed once for all the experiments."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fieldrank.errors import RequestError
from fieldrank.evaluation.experiments.design import AUTOENCODERS, PAPERS_METHODS, Design
from fieldrank.models.cohorts import settled
from fieldrank.models.corpus import Floats, Ints
from fieldrank.models.evaluation.measures import leaders
from fieldrank.models.evaluation.subnetworks import SUBNETWORKS, subnetwork
from fieldrank.models.gaepim.similarity import similarity_scores
from fieldrank.models.walks.ranking import member_scores
from fieldrank.models.walks.recipes import DEEPWALK, NODE2VEC
from fieldrank.progress import step
from fieldrank.ranking.current import current
from fieldrank.ranking.methods import BUDGET_SECONDS, METHODS, Size
from fieldrank.ranking.rank import method_named
from fieldrank.ranking.scope import Scope

FULL_MODEL, NO_PCA = "full", "no PCA"
VARIANTS = (FULL_MODEL, NO_PCA, *SUBNETWORKS)
_WALKS = {"deepwalk": DEEPWALK, "node2vec": NODE2VEC}


class Orders:
    """Retracted papers and front matter stay in the network, but lead no order."""

    def __init__(self, scope: Scope, design: Design) -> None:
        self.scope, self.design = scope, design
        self.seeds: list[int] = np.random.default_rng(design.seed).integers(2**31, size=design.runs).tolist()
        self._made: dict[tuple[str, str], Ints] = {}
        self._listed = np.flatnonzero(scope.listed)
        if not len(self._listed):
            raise RequestError("Every paper here is retracted or front matter, so none can lead a ranking.")
        self.top = min(design.top, len(self._listed))

    @cached_property
    def too_slow(self) -> list[str]:
        """The methods that are left out because nobody asked for them by name."""
        network = self.scope.network
        size = Size(network.papers, len(network.edges["PP"].source))
        defaults = () if self.design.methods else PAPERS_METHODS
        return [name for name in defaults if METHODS[name].seconds(size) > BUDGET_SECONDS]

    @cached_property
    def methods(self) -> list[str]:
        named = [method_named(name).name for name in self.design.methods or PAPERS_METHODS]
        return [name for name in named if name not in self.too_slow]

    def of(self, method: str, variant: str = FULL_MODEL) -> Ints:
        """A row of paper numbers for each run, best first."""
        if (method, variant) not in self._made:
            runs = self._scores(method, variant)
            rows = [self._listed[leaders(scores[self._listed], self.top)] for scores in runs]
            self._made[method, variant] = np.broadcast_to(rows, (self.design.runs, self.top))
        return self._made[method, variant]

    def _scores(self, method: str, variant: str) -> Iterator[Floats]:
        """Scores that begin with the papers': for each run, or once if the method is not random."""
        network = self.scope.network
        if method == "random":
            yield from (np.random.default_rng(seed).random(network.papers) for seed in self.seeds)
        elif method == "degree":
            yield network.simple.sum(axis=1)
        elif variant != FULL_MODEL or (method in (*_WALKS, *AUTOENCODERS) and not self.design.averaged):
            doing = f"Ranking by {method}" + ("" if variant == FULL_MODEL else f" ({variant})")
            with step(doing, total=self.design.runs) as runs:
                for scores in self._embedded(method, variant):
                    runs.advance()
                    yield settled(scores)
        else:
            seeds = self.seeds if METHODS[method].random else [self.design.seed]
            yield from (current(self.scope, method, seed).scores for seed in seeds)

    def _embedded(self, method: str, variant: str) -> Iterator[Floats]:
        scope, design = self.scope, self.design
        if method in _WALKS:
            return member_scores(_WALKS[method], scope.network, design.seed, design.runs)
        from fieldrank.models.gaepim import choices, encoders, ranking, training

        network, features = scope.network, scope.vectors if variant == NO_PCA else scope.features
        if variant in SUBNETWORKS:
            network, nodes = subnetwork(network, SUBNETWORKS[variant])
            features = features[nodes]
        averaged, encoder, chosen = (
            (ranking.gcnpim, encoders.Gcn, choices.GCN_CHOICES)
            if method == "gcnpim"
            else (ranking.gtnpim, encoders.Gtn, choices.GTN_CHOICES)
        )
        if design.averaged:
            return (averaged(network, features, seed).scores for seed in self.seeds)
        members = training.train(encoder, network, features, chosen, design.seed, design.runs)
        return (similarity_scores(member.hidden, network)[0] for member in members)
