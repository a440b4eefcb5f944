"""A report's page. Its first screen and its methods are HTML, and its script draws the rest from the data."""

import base64
import gzip
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from fieldrank.cells import readable, shown_columns
from fieldrank.report.survey import Row

MARK = '<meta name="generator" content="Fieldrank">'
_FOLDER = Path(__file__).parent / "assets"
_SCRIPTS = (
    "elements",
    "data",
    "tables",
    "charts",
    "map",
    "timeline",
    "standing",
    "overview",
    "details",
    "search",
    "main",
)


def render(contents: Row, methods: Row) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    about = contents["about"]
    environment.filters |= {
        "readable": readable,
        "columns": shown_columns,
        "number": "{:,}".format,
        "score": lambda value: f"{value:,.{0 if about['wholeScores'] else about['decimals']}f}",
        "for_readers": lambda note: note.replace("`", "").replace("_", " "),
    }
    # As base 64, no text of the user's can end the script.
    packed = base64.b64encode(gzip.compress(msgspec.json.encode(contents), 5, mtime=0)).decode()
    return environment.get_template("report.html").render(
        contents | methods,
        mark=Markup(MARK),
        packed=Markup(packed),
        style=Markup(_text("report.css")),
        script=Markup("\n".join(_text(f"{name}.js") for name in _SCRIPTS)),
    )


def _text(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
