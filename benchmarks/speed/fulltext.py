"""The commands that read full texts, on eLife's articles: 1, 15 and 150 of them for the three sizes.

This times both at full size, beside another checkout of Fieldrank:

    python -m benchmarks.speed.fulltext OTHER_CHECKOUT
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.case import Case, Work
from benchmarks.inputs import SHARED_DATA, Inputs, fieldrank

PDFS = {57: "tei/2020.acl-main.207.pdf", 99: "pdf/10.1155_2017_9217567.pdf"}
"""By their number of references."""
ARTICLES = {"small": 1, "chi": 15, "large": 150}


def _add(inputs: Inputs) -> Work:
    home = inputs.scratch()
    fieldrank(home, "db", "start")
    files = sorted(SHARED_DATA.glob("fulltext/elife/*.xml.gz"))[: ARTICLES[inputs.size]]

    def run() -> str:
        fieldrank(home, "fulltext", "add", *files)
        return f"{len(files)} articles"

    return Work(run)


def _citations(inputs: Inputs) -> Work:
    home, file = inputs.scratch(), min(SHARED_DATA.glob("fulltext/pdf/*.pdf*"))
    return Work(
        lambda: f"{fieldrank(home, 'citations', file, '--format=json').count('local_factor')} references"
    )


CASES = [Case("`citations`, of a PDF", _citations, sizes=("small",)), Case("`fulltext add`", _add)]


def _seconds(checkout: Path, home: str, *arguments: object) -> float:
    command = [sys.executable, "-m", "fieldrank", "--home", home, *map(str, arguments)]
    began = time.perf_counter()
    subprocess.run(
        command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)}, check=True, capture_output=True
    )
    return time.perf_counter() - began


def _times(checkout: Path) -> dict[str, float]:
    """An untimed first paper has numba compile and the models' files cached."""
    texts = SHARED_DATA.resolve() / "fulltext"
    with tempfile.TemporaryDirectory() as home:
        _seconds(checkout, home, "citations", texts / "pdf/10.21105.jose.00196.pdf")
        times = {
            f"citations, {count} references": _seconds(
                checkout, home, "citations", texts / file, "--format=json"
            )
            for count, file in PDFS.items()
        }
        _seconds(checkout, home, "db", "start")
        try:
            articles = sorted(texts.glob("elife/*.xml.gz"))
            times["fulltext add, 150 articles"] = _seconds(checkout, home, "fulltext", "add", *articles)
        finally:
            _seconds(checkout, home, "db", "stop")
    return times


if __name__ == "__main__":
    ours, theirs = _times(Path(__file__).resolve().parents[2]), _times(Path(sys.argv[1]).resolve())
    for name, seconds in ours.items():
        print(f"{name}: {seconds:.1f} s against {theirs[name]:.1f} s ({theirs[name] / seconds:.1f}×)")
