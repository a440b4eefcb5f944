"""Times one side of one case, in a process of its own."""

import importlib
import json
import pkgutil
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks import speed
from benchmarks.case import Case
from benchmarks.inputs import Inputs

REPEATS = 3
QUICK_SECONDS = 2
"""Work that is quicker than this is repeated, and the median counts."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The peak of the largest Python process, preparation included."""
    note: str


def cases() -> list[tuple[str, int, Case]]:
    """Every case, with its module and its place there."""
    names = [f"{speed.__name__}.{module.name}" for module in pkgutil.iter_modules(speed.__path__)]
    return [
        (name, place, case)
        for name in names
        for place, case in enumerate(importlib.import_module(name).CASES)
    ]


def timed(module: str, place: int, side: str, inputs: Inputs) -> Timing:
    result = inputs.scratch() / "timing.json"
    arguments = [module, place, side, inputs.size, inputs.folder, result]
    finished = subprocess.run(
        [sys.executable, "-m", "benchmarks.timing", *map(str, arguments)], capture_output=True, text=True
    )
    if finished.returncode:
        raise RuntimeError(finished.stderr[-2000:])
    return Timing(**json.loads(result.read_text()))


def _measure(module: str, place: str, side: str, size: str, folder: str, result: str) -> None:
    prepare = getattr(importlib.import_module(module).CASES[int(place)], side)
    work, times = prepare(Inputs(size, Path(folder))), []
    while not times or (len(times) < REPEATS and times[0] < QUICK_SECONDS):
        began = time.perf_counter()
        note = work.run()
        times.append(time.perf_counter() - began)
    # This process's own `ru_maxrss` would start at its parent's.
    own = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    kilobytes = max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    timing = Timing(
        statistics.median(times) * work.scale, kilobytes / 1000, note if isinstance(note, str) else ""
    )
    Path(result).write_text(json.dumps(asdict(timing)))


if __name__ == "__main__":
    _measure(*sys.argv[1:])
