"""Stores rankings: their records, the papers' scores, and the credit that others earn from them."""

from collections.abc import Mapping
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldrank import fields
from fieldrank.graphdb import loads, rankings, records, writeback
from fieldrank.graphdb.connection import Row
from fieldrank.graphdb.rankings import Ranking, by_year, property_name
from fieldrank.models.cohorts import percentiles, present, settled, too_recent
from fieldrank.models.corpus import Floats
from fieldrank.models.indicators import author_indices
from fieldrank.progress import step
from fieldrank.ranking import census, score_files, yearly
from fieldrank.ranking.methods import DEFAULT_METHOD, LARGE_CORPUS, METHODS, WORDS_UP_TO, Scored
from fieldrank.ranking.scope import CREDITED, Scope

ALL_PERCENTILES_UP_TO = 500_000
"""With more papers only the default method gets percentiles and errors, which treble the writing."""
_INDICES = ("h_index", "g_index", "i10_index")

Columns = dict[str, NDArray[Any]]


class Storer:
    """Stores the rankings of one scope, one or several at a time."""

    def __init__(self, scope: Scope, seed: int) -> None:
        self.scope, self.seed = scope, seed
        self._has_indices = False

    def store(self, scored: Mapping[str, Scored]) -> None:
        """Each node is written once, for all these methods."""
        scope, graph = self.scope, self.scope.graph
        columns: dict[str, Columns] = {kind: {} for kind in ("papers", *CREDITED)}
        if not self._has_indices:
            indices = author_indices(scope.crediting_corpus, scope.listed)
            columns["authors"] = {property_name(scope.field, name): indices[name] for name in _INDICES}
        made = [
            self._record(name, result, self._add(columns, name, result)) for name, result in scored.items()
        ]
        nodes = {"papers": scope.nodes} | {kind: scope.credit(kind).nodes for kind in CREDITED}
        names, is_large = [ranking.property for ranking in made], len(scope.nodes) > LARGE_CORPUS
        with (
            step("Writing the scores to Neo4j", sum(map(len, nodes.values()))) as progress,
            rankings.writing(graph, made),
            # A field's leaders are found through its papers, so only the corpus's scores have indexes.
            nullcontext() if scope.field else writeback.reindexing(graph, names, is_large),
        ):
            for kind, own in columns.items():
                writeback.write_properties(graph, nodes[kind], own, progress.advance)
            if not scope.field:
                yearly.store(scope, {name: columns["papers"][name] for name in names})
        self._has_indices = True
        for ranking in [] if scope.field else made:
            for name in {ranking.property, f"{ranking.property}_error"} & columns["papers"].keys():
                kept = {"nodes": scope.nodes, "scores": columns["papers"][name]}
                score_files.write(scope.workspace, name, ranking.created, kept)

    def _add(self, columns: dict[str, Columns], method: str, scored: Scored) -> list[str]:
        """Returns the names of the properties that the ranking sets."""
        scope, name = self.scope, property_name(self.scope.field, method)
        scores = settled(scored.scores)
        own = {name: scores}
        if method == DEFAULT_METHOD or len(scores) <= ALL_PERCENTILES_UP_TO:
            places = percentiles(scores, scope.years, scope.records).round(1)
            own[f"{name}_percentile"] = np.where(too_recent(scope.years, scope.records), np.nan, places)
            if scored.variances is not None:
                own[f"{name}_error"] = _errors(scored.variances)
                for kind in CREDITED:
                    earned = scope.credit(kind).variances(scored.variances * scope.listed)
                    columns[kind][f"{name}_error"] = _errors(earned)
        for detail, values in scored.details.items():
            own[f"{name}_{detail}"], others = values[: len(scores)], values[len(scores) :]
            if len(others):
                organizations, venues = np.split(others, [len(scope.organization_nodes)])
                columns["organizations"][f"{name}_{detail}"] = organizations
                columns["venues"][f"{name}_{detail}"] = venues
        columns["papers"] |= own
        for kind in CREDITED:
            columns[kind][name] = settled(scope.credit(kind).shares @ (scores * scope.listed))
        sums = [] if scope.field else [by_year(name)]
        return [*own, *sums, *(property_name(scope.field, index) for index in _INDICES)]

    def _record(self, name: str, result: Scored, written: list[str]) -> Ranking:
        scope, method = self.scope, METHODS[name]
        return Ranking(
            property=property_name(scope.field, name),
            method=name,
            seed=self.seed,
            parameters=result.parameters,
            input=self._input,
            written=written,
            notes=result.notes,
            created=datetime.now(UTC).isoformat(),
            field=scope.field,
            formula=method.formula,
            # The papers' words choose a field.
            rests_on=(*method.rests_on, "texts") if scope.field else method.rests_on,
            present=present(scope.years[scope.records]),
        )

    @cached_property
    def _input(self) -> Row:
        scope, history = self.scope, loads.history(self.scope.graph)
        recent_from = int(scope.years[too_recent(scope.years, scope.records)].min(initial=9999))
        postdated = scope.doubtful & (scope.papers["year"].to_numpy() >= recent_from)
        return {
            "revision": records.require_whole(scope.graph).revision,
            **census.of_papers(scope),
            **census.of_bylines(scope),
            **(census.of_abstracts(scope) if self._is_found_by_words() else {}),
            "citations": len(scope.corpus.citing),
            "fulltext_citations": int(scope.fulltext.sum()),
            "doubtful_years": int(scope.doubtful.sum()),
            "too_recent_from": recent_from,
            "postdated": scope.papers["id"].filter(postdated).to_pylist(),
            "version": version("fieldrank"),
            "partial": any(load["partial"] for load in history),
            "sources_without_citations": history[-1]["without_citations"] if history else [],
        }

    def _is_found_by_words(self) -> bool:
        scope = self.scope
        if not scope.field or len(scope.nodes) > WORDS_UP_TO:
            return False
        return bool(fields.find(scope.workspace, scope.field).definition.keywords)


def _errors(variances: Floats) -> Floats:
    """Most papers have no citation and so no error. NaN is not stored."""
    return settled(np.sqrt(np.where(variances > 0, variances, np.nan)))
