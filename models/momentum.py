"""A forecast of the citations that each paper gains in the next five years, learnt from the corpus's past."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from scipy import special

from fieldrank.models.attrank import attrank
from fieldrank.models.cohorts import ages
from fieldrank.models.columns import collected, each, kept, total
from fieldrank.models.corpus import Corpus, Floats, Ints, Mask
from fieldrank.models.errors import ConvergenceError
from fieldrank.models.links import InMemory, Links
from fieldrank.models.momentum_ranges import BEND, HELD_SHARE
from fieldrank.models.momentum_signals import FADING, signals, words_of

HORIZON = 5
FEWEST_PAPERS = 50
FEWEST_CITATIONS = 100
ROWS_A_VIEW = 150_000
_OLDER_VIEW_WEIGHT = 0.5
_TREES = {
    "objective": "poisson",
    "num_iterations": 100,
    "num_leaves": 10,
    "learning_rate": 0.06,
    "min_data_in_leaf": 50,
    "lambda_l2": 20,
    "feature_fraction": 0.4,
    "extra_trees": True,
    "max_bin": 31,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
_ROWS_AT_ONCE = 200_000
_LARGE = 1_000_000


@dataclass(frozen=True)
class Forecast:
    scores: Floats
    """Citations expected in the next five years, as a multiple of the average record's."""
    notes: list[str]
    parameters: dict[str, Any]
    parts: dict[str, Floats]
    """What an ordinary paper gets, and what age, citations, authors and so on add. They sum to `scores`."""


class _PastView(NamedTuple):
    """The papers as they stood some years ago, and the citations that they then gained."""

    signals: Floats
    gained: Floats
    weights: Floats
    years: int
    """How many of the five years are known."""


def momentum(corpus: Corpus, seed: int, titles: Sequence[str] | None = None) -> Forecast:
    """A Poisson regression of the citations that papers went on to gain, on what was known of them then.

    It looks back one to eight years, and trusts the later years more. Boosted trees then correct it for
    how the signals act together. `titles` may hold each paper's abstract too. The seed matters only
    above 150,000 papers, where it learns from a sample.
    It learns from the records alone, and its parameter `reach` gives their `forecast_range`.
    A corpus too small or too young to learn from gets AttRank, and a note that says so.
    """
    return forecast(InMemory(corpus, words_of(titles)), seed)


def forecast(links: Links, seed: int) -> Forecast:
    """`momentum`. Only the sample that it learns from is held whole."""
    age, records = _whole_years(links), links.records
    gains = {
        back: gained
        for back in (range(1, 9) if links.papers < _LARGE else (1, 3, 5))
        if np.count_nonzero(then := records & (age >= back)) >= FEWEST_PAPERS
        and (gained := _gained(links, age, back))[then].any()
    }
    looks_back = list(gains)
    if len(gains) < 2 or links.on_citations(_from_later_years, age)[records].sum() < FEWEST_CITATIONS:
        scores = attrank(links)
        scores /= scores[records].mean()
        note = "These papers are too few or too young to learn a forecast from, so momentum is AttRank here."
        return Forecast(scores, [note], {"model": "attrank"}, {"AttRank": scores})

    rng = np.random.default_rng(seed)
    views = [_past_view(links, age, gains.pop(back), back, rng) for back in looks_back]
    now = list(signals(links, age))
    priors, stiffness = np.array([(signal.prior, signal.stiffness) for signal in now]).T
    coefficients = _fit(views, priors, stiffness)
    effects: dict[str, Floats] = {}
    for signal, coefficient in zip(now, coefficients, strict=True):
        effects[signal.part] = effects.get(signal.part, 0) + coefficient * signal.values
    correct = _corrector(views, coefficients)
    effects["interplay"] = kept(each(correct, *(signal.values for signal in now)))
    del now
    scores, parts = _as_parts(effects, records)
    # The latest of the longest views is the most like the five years to come.
    past = max(views, key=lambda view: view.years)
    known = past.signals[:, : len(coefficients)]
    reach = _reach(special.softmax(known @ coefficients + correct(*known.T)), past.gained, past.weights)
    return Forecast(
        scores, [], {"model": "learnt", "years_back": looks_back, "reach": round(reach, 4)}, parts
    )


def _reach(forecasts: Floats, gained: Floats, weights: Floats) -> float:
    """The least at which the ranges of past forecasts held nine tenths of what the papers gained."""
    expected, found = (
        np.arcsinh(np.sqrt(each / np.average(each, weights=weights) / BEND)) for each in (forecasts, gained)
    )
    return float(np.quantile(np.abs(found - expected), HELD_SHARE, weights=weights, method="inverted_cdf"))


def _whole_years(links: Links) -> Ints:
    """Ages, with the last year joined to the one before if the dump was made early in it."""
    age = ages(links)
    made = np.bincount(age, links.made, minlength=2)
    return np.maximum(age - 1, 0) if made[0] < made[1] / 2 else age


def _from_later_years(corpus: Corpus, age: Ints) -> Floats:
    return corpus.received(age[corpus.cited] > age[corpus.citing])


def _gained(links: Links, age: Ints, back: int) -> Floats:
    """Each paper's citations of the five years that began `back` years ago, as far as those go."""
    return links.received((age < back) & (age >= back - HORIZON))


def _past_view(links: Links, age: Ints, gained: Floats, back: int, rng: np.random.Generator) -> _PastView:
    existed = links.known_from(age >= back)
    then, age_then, gained = links.subset(existed), age[existed] - back, gained[existed]
    chances = then.records * 1.0
    if chances.sum() > ROWS_A_VIEW:
        # The few much-cited papers sway the fit most, so they are always drawn.
        sway = chances * (1 + gained + then.received(FADING**age_then))
        chances = np.minimum(ROWS_A_VIEW * sway / sway.sum(), 1)
    rows = then.random(rng) < chances
    columns = [signal.values[rows] for signal in signals(then, age_then)]
    # A paper's citations are spread unevenly over five years, so views of fewer get age terms of their own.
    shortfall = max(HORIZON - back, 0) / HORIZON
    columns += [shortfall * term[rows] for term in (age_then == 0, age_then == 1, np.log1p(age_then))]
    known = collected(np.column_stack(columns)).astype(np.float64)
    weights = _OLDER_VIEW_WEIGHT ** (back - 1) / collected(chances[rows])
    return _PastView(known, collected(gained[rows]), weights, min(back, HORIZON))


def _fit(views: Sequence[_PastView], priors: Floats, stiffness: Floats) -> Floats:
    """Ridge Poisson regression by Newton's method, with a free intercept for each view.

    The best intercept makes a view's expected citations sum to its real ones, which leaves only how
    they are shared to be learnt. So a field's growth, or a year that is half loaded, teaches nothing false.
    """
    extra = views[0].signals.shape[1] - len(priors)
    centre, ridge = np.pad(priors, (0, extra)), np.pad(stiffness, (0, extra), constant_values=1)
    coefficients = centre.copy()
    for _ in range(200):
        gradient, curvature = ridge * (centre - coefficients), np.diag(ridge)
        for columns, gained, weights, _ in views:
            total = weights @ gained
            shares = special.softmax(columns @ coefficients + np.log(weights))
            mean = shares @ columns
            gradient += (weights * gained) @ columns - total * mean
            scaled = (columns - mean) * np.sqrt(shares)[:, None]
            curvature += total * (scaled.T @ scaled)
        step = np.linalg.solve(curvature, gradient)
        # A full step far from the optimum can overshoot, since the rate is exponential in it.
        reach = max(np.ptp(view.signals @ step) for view in views)
        coefficients += step / max(1, reach / 3)
        if reach < 1e-3:
            return coefficients[: len(priors)]
    raise ConvergenceError("The forecast did not settle. Rank by attrank instead.")


def _corrector(views: Sequence[_PastView], coefficients: Floats) -> Callable[..., Floats]:
    """From the signals to what LightGBM adds to a score's logarithm, having learnt the regression's errors.

    Trees alone are flat beyond their last split, so they could not order the most cited papers.
    """

    def inputs(columns: Floats, years: int) -> Floats:
        return np.column_stack([columns, columns @ coefficients, np.full(len(columns), years)])

    rows, starts = [], []
    for columns, gained, weights, years in views:
        rows.append(inputs(columns[:, : len(coefficients)], years).astype(np.float32))
        fitted = columns[:, : len(coefficients)] @ coefficients
        starts.append(fitted - special.logsumexp(fitted, b=weights) + np.log(weights @ gained))
    examples = lightgbm.Dataset(
        np.concatenate(rows),
        np.concatenate([view.gained for view in views]),
        weight=np.concatenate([view.weights for view in views]),
        init_score=np.concatenate(starts),
    )
    trees = lightgbm.train(_TREES, examples)

    def correct(*now: Floats) -> Floats:
        blocks = (
            inputs(np.column_stack([values[start : start + _ROWS_AT_ONCE] for values in now]), HORIZON)
            for start in range(0, len(now[0]), _ROWS_AT_ONCE)
        )
        return np.concatenate([[], *(np.asarray(trees.predict(block, raw_score=True)) for block in blocks)])

    return correct


def _as_parts(effects: dict[str, Floats], records: Mask) -> tuple[Floats, dict[str, Floats]]:
    """Scores with a mean of 1 among the records, from effects on their logarithm.

    The distance between a paper's score and an ordinary paper's is shared in proportion to the effects.
    """
    means = total(_sums, records, *effects.values()) / records.sum()
    effects = {part: effect - mean for (part, effect), mean in zip(effects.items(), means, strict=True)}
    whole = kept(sum(effects.values()))
    ordinary = 1 / np.exp(whole[records]).mean()
    rate = ordinary * special.exprel(whole)
    parts = {"an ordinary paper": ordinary * np.ones_like(whole)}
    return ordinary * np.exp(whole), parts | {part: rate * effect for part, effect in effects.items()}


def _sums(records: Mask, *columns: Floats) -> Floats:
    return np.array([values[records].sum() for values in columns])
