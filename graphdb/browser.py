"""The guide and the style that Neo4j Browser loads after signing in."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import cypher

_TOUR = ("leaders", "map", "people", "lineage")


def pages(server_folder: Path) -> tuple[str, str]:
    """The names of the guide and the style. Servers share Browser's folder, so each has its own guide."""
    return f"fieldrank-{hashlib.sha256(bytes(server_folder)).hexdigest()[:16]}.html", "fieldrank.grass"


def write_guide(web: Path, server_folder: Path, scores: Mapping[str, str]) -> None:
    """The guide has a page for each title in `scores`, whose queries rank by that title's property."""
    welcome = (
        "Click a query to put it in the editor, and press the play button to run it. Double-click a node to "
        "see its neighbours. After ranking, <code>fieldrank browse</code> adds a page here for each field."
    )
    slides = [_slide("Fieldrank", welcome, [cypher.text("browser/rankings"), cypher.text("browser/papers")])]
    for title, score in scores.items():
        lead = f"Put another method in the place of <code>{escape(score)}</code> to see its ranking."
        slides.append(_slide(title, lead, [cypher.text(f"browser/{name}", score) for name in _TOUR]))
    guide, style = pages(server_folder)
    (web / "browser" / guide).write_text(
        f'<article class="guide"><carousel class="deck container-fluid">{"".join(slides)}</carousel></article>',
        encoding="utf-8",
    )
    shutil.copyfile(cypher.FOLDER / "browser/style.grass", web / "browser" / style)


def _slide(title: str, lead: str, queries: Sequence[str]) -> str:
    shown = "".join(
        f'<pre mode="cypher" class="pre-scrollable code runnable">{escape(query)}</pre>' for query in queries
    )
    return (
        f'<slide class="row-fluid"><div class="col-sm-3"><h3>{escape(title)}</h3><p class="lead">{lead}</p></div>'
        f'<div class="col-sm-9">{shown}</div></slide>'
    )
