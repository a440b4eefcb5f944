import networkx as nx
import numpy as np
import pytest

from fieldrank.evaluation.experiments import measures
from fieldrank.evaluation.experiments.digest import digest
from fieldrank.evaluation.experiments.plots import figure
from fieldrank.table import Table

STAR = {"whole": nx.to_scipy_sparse_array(nx.star_graph(100))}
HUB_FIRST, LEAVES = np.tile([0, 1], (40, 1)), np.tile([1, 2], (40, 1))
ENTRANTS = [({"method": "kshell"}, HUB_FIRST), ({"method": "citations"}, LEAVES)]


def point(rows, **wanted):
    [row] = [row for row in rows if wanted.items() <= row.items()]
    return row


def test_the_intervals_hold_the_exact_spread_on_a_star():
    rows = measures.seed_set_rows(STAR, ENTRANTS, trials=64, seed=0)
    for p in (0.1, 0.3, 0.5):
        from_hub, from_leaf = 1 + 100 * p, 1 + p * (1 + 99 * p)
        row = point(rows, method="kshell", p=p, papers=1)
        assert row["mean"] == pytest.approx(from_hub, abs=row["high"] - row["low"])
        assert row["lead"] == pytest.approx(from_hub - from_leaf, abs=row["lead_high"] - row["lead_low"])
        assert 0 < row["high"] - row["low"] < 1
    assert {row["lead"] for row in rows if row["method"] == "citations"} == {0}


def test_a_methods_result_depends_on_the_seed_and_not_on_its_company():
    alone, together, reseeded = (
        [row for row in measures.cascade_rows(STAR, entrants, 10, seed) if row["method"] == "citations"]
        for entrants, seed in [(ENTRANTS[1:], 0), (ENTRANTS, 0), (ENTRANTS, 1)]
    )
    assert alone == together != reseeded


def test_the_digest_shows_the_means_with_margins_where_there_are_any():
    [robustness] = digest(Table("R", measures.robustness_rows(STAR, ENTRANTS)))
    assert robustness.rows == [
        {"method": "kshell", "network: whole": "0.0099"},
        {"method": "citations", "network: whole": "0.9851"},
    ]
    rows = measures.cascade_rows(STAR, ENTRANTS, 10, seed=0)
    [cascade] = digest(Table("Cascade", rows))
    row = point(rows, method="kshell", p=0.3)
    assert cascade.rows[0]["p = 0.3"] == f"{row['mean']:.1f} ±{row['high'] - row['mean']:.1f}"
    assert cascade.rows[0]["p = 1"] == "101.0"


def test_a_plot_draws_each_methods_means_and_leads():
    rows = measures.cascade_rows(STAR, ENTRANTS, 10, seed=0)
    levels, leads = figure(Table("Cascade", rows)).axes
    for axis, column in [(levels, "mean"), (leads, "lead")]:
        drawn = {line.get_label(): list(line.get_ydata()) for line in axis.lines}
        assert drawn == {
            m: [row[column] for row in rows if row["method"] == m] for m in ("kshell", "citations")
        }


def test_other_tables_have_no_plot_and_no_digest():
    other = Table("Back-test", [{"method": "citations", "spearman": 0.5}])
    assert figure(other) is None and digest(other) == [other]
