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


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The peak of the largest Python process, the side's own preparation included."""
    note: str
    is_fair: bool
    """False where the process also made a form of the input, or the work had numba compile."""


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


def _compiled_loops() -> dict[Path, float]:
    return {file: file.stat().st_mtime for file in (Path(__file__).parents[1] / "models").rglob("*.nbc")}


def _measure(module: str, place: str, side: str, size: str, folder: str, result: str) -> None:
    prepare, inputs = (
        getattr(importlib.import_module(module).CASES[int(place)], side),
        Inputs(size, Path(folder)),
    )
    work, times = prepare(inputs), []
    if inputs.made:
        Path(result).write_text(json.dumps(asdict(Timing(0, 0, "", is_fair=False))))
        return
    loops = _compiled_loops()
    while not times or (len(times) < REPEATS and times[0] < work.quick):
        began = time.perf_counter()
        note = work.run()
        times.append(time.perf_counter() - began)
    # This process's own `ru_maxrss` would start at its parent's.
    own = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    kilobytes = max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    timing = Timing(
        statistics.median(times) * work.scale,
        kilobytes / 1000,
        note if isinstance(note, str) else "",
        is_fair=not inputs.made and loops == _compiled_loops(),
    )
    Path(result).write_text(json.dumps(asdict(timing)))


if __name__ == "__main__":
    _measure(*sys.argv[1:])
