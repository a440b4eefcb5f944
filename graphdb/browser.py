"""The guide and the style that Neo4j Browser loads, and what the guide's queries need in the graph."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from fieldrank import cypher
from fieldrank.graphdb import rankings, records
from fieldrank.graphdb.connection import Graph

Pages = Mapping[str, Mapping[str, str]]
"""By the name of a field, or by "" for the corpus: the property of each method. The queries use the first."""

_PAGES_FILE = "guide-pages.json"
_STYLE_TAG = '<script src="fieldrank-style.js"></script>'


def pages(graph: Graph) -> Pages:
    """For the corpus and each field that has been ranked. The method that queries spell comes first."""
    found: dict[str, dict[str, str]] = {}
    spelled = cypher.spelled_score("browser/leaders")
    for each in sorted(rankings.stored(graph), key=lambda each: (each.method != spelled, each.created)):
        if each.finished:
            found.setdefault(each.field or "", {})[each.method] = each.property
    return dict(sorted(found.items()))


def keep_main_path(graph: Graph, field: str | None, keys: Sequence[str]) -> None:
    with records.own_writes(graph):
        graph.write("topics/keep_main_path", field=field, keys=list(keys))


def opening_commands(origin: str, server_folder: Path) -> str:
    """What Browser runs after signing in."""
    return f"play {origin}/{_guide(server_folder)}"


def _guide(server_folder: Path) -> str:
    """Servers share Browser's folder, so each has a guide of its own there."""
    return f"browser/fieldrank-{hashlib.sha256(bytes(server_folder)).hexdigest()[:16]}.html"


def keep_pages(server_folder: Path, pages: Pages) -> None:
    """Beside the store, since Browser's folder is in a cache that may be deleted."""
    _write(server_folder / _PAGES_FILE, json.dumps(pages))


def has_pages(server_folder: Path, pages: Pages) -> bool:
    """Whether these are the kept ones, in the same order."""
    return json.dumps(_kept_pages(server_folder)) == json.dumps(pages)


def write_guide(web: Path, server_folder: Path) -> None:
    """The style, and the guide with the pages that were last kept.

    It always has two pages or more: Browser does not let a click pick up the queries of a single page.
    """
    slides = [
        _slide(
            "Fieldrank",
            [
                "Click a query to put it in the editor, and press the play button to run it. Click a node to "
                "read its title, and double-click it to see its neighbours.",
                "The arrow on the right leads to the next page.",
            ],
            [query(name) for name in ("title", "papers", "sentences")],
        ),
        *(slide for page in _kept_pages(server_folder).items() for slide in _ranking_slides(*page)),
        _slide(
            "What is loaded",
            ["The corpus and each field get their pages here once they are ranked. Reload to see them."],
            [query(name) for name in ("rankings", "years", "fields")],
        ),
    ]
    deck = f'<carousel class="deck container-fluid">{"".join(slides)}</carousel>'
    _write(web / _guide(server_folder), f'<article class="guide">{deck}</article>')
    _write_style(web / "browser")


def query(name: str, score: str | None = None, field: str | None = None) -> str:
    """A query of the guide. A click cannot set a parameter, so the field's name is written out."""
    return cypher.text(f"browser/{name}", score).replace("coalesce($field, '')", json.dumps(field or ""))


def _write_style(folder: Path) -> None:
    """A script offers the style before Browser starts, since `:style` would erase the user's choices."""
    script, style = ((cypher.FOLDER / f"browser/style.{end}").read_text() for end in ("js", "json"))
    _write(folder / "fieldrank-style.js", f"{script}offerStyle({style});\n")
    page = (folder / "index.html").read_text(encoding="utf-8")
    if _STYLE_TAG not in page:
        _write(folder / "index.html", page.replace("</head>", f"{_STYLE_TAG}</head>"))


def _write(path: Path, text: str) -> None:
    """Whole or not at all, since other servers and commands read it meanwhile."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.replace(path)


def _kept_pages(server_folder: Path) -> Pages:
    try:
        return json.loads((server_folder / _PAGES_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _ranking_slides(field: str, scores: Mapping[str, str]) -> list[str]:
    (method, score), *others = scores.items()
    links = [
        f'<a data-populate="{escape(query("leaders", other))}">{escape(name)}</a>' for name, other in others
    ]
    ranks = [f"These queries rank by {escape(method)}. No retracted paper or notice leads."]
    ranks += [f"Click another method for its ten leaders: {', '.join(links)}."] * bool(links)
    makes = (
        "If a query finds nothing, run <code>fieldrank topics</code> or <code>fieldrank history</code>"
        f"{' for this field' * bool(field)}, which store the topics and the main path."
    )
    title = f"field {field}" if field else "whole corpus"
    parts = [
        (f"The {title}", ranks, ("leaders", "map", "people", "references", "citers")),
        (f"Walks through the {title}", [makes], ("topics", "main_path", "partners")),
    ]
    return [
        _slide(heading, words, [query(name, score, field) for name in names])
        for heading, words, names in parts
    ]


def _slide(title: str, paragraphs: Sequence[str], queries: Sequence[str]) -> str:
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    shown = "".join(
        f'<pre mode="cypher" class="pre-scrollable code runnable">{escape(each)}</pre>' for each in queries
    )
    return (
        f'<slide class="row-fluid"><div class="col-sm-3"><h3>{escape(title)}</h3>{text}</div>'
        f'<div class="col-sm-9">{shown}</div></slide>'
    )
