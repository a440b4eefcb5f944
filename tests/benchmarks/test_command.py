import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path

import benchmarks
from benchmarks.__main__ import growth
from benchmarks.timing import Timing


def test_chosen_cases_give_a_row_each_with_their_peers(tmp_path):
    """No time is judged here."""
    command = ["-m", "benchmarks", "--size=small", "--only=stats|robustness", f"--folder={tmp_path}"]
    table = subprocess.check_output([sys.executable, *command], cwd=Path(__file__).parents[2], text=True)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    assert [(row[0], row[1], row[4], bool(row[7])) for row in rows[2:]] == [
        ("`stats`", "small", "", False),
        ("Robustness", "small", "naive: igraph, recomputing components", True),
    ]


def test_every_benchmark_imports():
    names = [each.name for each in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]
    assert "benchmarks.loading" in names
    assert all(map(importlib.import_module, names))


def test_growth_is_the_large_input_over_chi():
    timings = {"both": {"chi": Timing(2, 100, "", True), "large": Timing(9, 250, "", True)}, "none": {}}
    assert growth(timings, ("chi", "large"))[2:] == [
        "| both | 2; 100 | 9; 250 | 4.5; 2.5 |",
        "| none |  |  |  |",
    ]
