"""Times every feature, beside its peer where it has one.

The inputs are 1,000 generated papers, CHI, and ten times CHI. Commands are also timed on hep-th and on an
export of Web of Science. Run it on a Linux machine that does nothing else. It prints a Markdown table as it
goes, and then a second one of how each case grows.
"""

import re
import shutil
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.case import INPUTS, Case, Side
from benchmarks.inputs import Inputs
from benchmarks.timing import Timing, cases, timed
from fieldrank.workspace import Workspace

_ATTEMPTS = 3
"""One may make the input, and one compile."""


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _row(case: Case, size: str, ours: Timing, peer: Timing | None) -> str:
    cells = [case.name, size, f"{ours.seconds:.3g}", f"{ours.megabytes:,.0f}"]
    if peer:
        ratio = peer.seconds / ours.seconds
        cells += [case.peer_name, f"{peer.seconds:.3g}", f"{peer.megabytes:,.0f}", f"{ratio:.3g}×"]
    else:
        cells += [""] * 4
    return _line(*cells, "; peer: ".join(filter(None, [ours.note, peer and peer.note])))


def growth(timings: dict[str, dict[str, Timing]], sizes: tuple[str, ...]) -> list[str]:
    """A line for each case, with seconds and MB on each input, and both on `large` over those on CHI."""
    lines = [_line("Work", *sizes, "large over chi"), "|---|" + "--:|" * (len(sizes) + 1)]
    for name, own in timings.items():
        cells = {size: f"{each.seconds:.3g}; {each.megabytes:,.0f}" for size, each in own.items()}
        large, chi = own.get("large"), own.get("chi")
        grown = large and chi and f"{large.seconds / chi.seconds:.1f}; {large.megabytes / chi.megabytes:.1f}"
        lines.append(_line(name, *(cells.get(size, "") for size in sizes), grown or ""))
    return lines


def _stop_servers(folder: Path) -> None:
    for password in folder.glob("**/neo4j/password"):
        Workspace(password.parents[1]).managed_server().stop()


def _fairly_timed(module: str, place: int, side: str, inputs: Inputs) -> Timing:
    for _ in range(_ATTEMPTS):
        timing = timed(module, place, side, inputs)
        _stop_servers(inputs.folder / "scratch")
        shutil.rmtree(inputs.folder / "scratch")
        if timing.is_fair:
            return timing
    return replace(timing, note=f"{timing.note} (with compiling)".strip())


@click.command(help=__doc__)
@click.option(
    "--size", "sizes", type=click.Choice(INPUTS), multiple=True, default=INPUTS, help="The default is all."
)
@click.option("--only", default="", metavar="PATTERN", help="Only the cases whose name or module matches.")
@click.option("--skip", metavar="PATTERN", help="Leave out the cases whose name or module matches.")
@click.option(
    "--folder", type=click.Path(path_type=Path), help="Keep the prepared inputs here, for another run."
)
def main(sizes: tuple[str, ...], only: str, skip: str | None, folder: Path | None) -> None:
    if Workspace().server is None:
        raise click.ClickException("The benchmarks make their own databases. Unset NEO4J_URI.")

    def matches(pattern: str, module: str, case: Case) -> bool:
        return any(re.search(pattern, name, re.I) for name in (case.name, module.rpartition(".")[2]))

    chosen = [
        (module, place, case)
        for module, place, case in cases()
        if matches(only, module, case) and not (skip and matches(skip, module, case))
    ]
    click.echo("| Work | Input | Seconds | MB | Peer | Its seconds | Its MB | Ratio | Notes |")
    click.echo("|---|---|--:|--:|---|--:|--:|--:|---|")
    ours: dict[str, dict[str, Timing]] = defaultdict(dict)
    with ExitStack() as stack:
        folder = (folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        stack.callback(_stop_servers, folder)
        for size in sizes:
            inputs = Inputs(size, folder / size)
            timings: dict[Side | None, Timing] = {}
            for module, place, case in (each for each in chosen if size in each[2].sizes):
                # Some cases first name the dump in the work that is timed.
                _ = inputs.dump
                for name, side in ("ours", case.ours), ("peer", case.peer):
                    # Two rows may share a side.
                    if side and side not in timings:
                        timings[side] = _fairly_timed(module, place, name, inputs)
                ours[case.name][size] = timings[case.ours]
                click.echo(_row(case, size, timings[case.ours], timings.get(case.peer)))
            _stop_servers(inputs.folder)
    if len(sizes) > 1:
        click.echo("\n".join(["", "Each cell gives seconds; MB.", "", *growth(ours, sizes)]))


if __name__ == "__main__":
    main()
