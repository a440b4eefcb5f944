"""Every query, as a named `.cypher` file that pastes into Neo4j Browser unchanged."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
_PROPERTY_NAME = re.compile(r"[a-z][a-z0-9_]*")


@cache
def _source(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def text(name: str, score: str | None = None) -> str:
    """The query `name`, such as `top/papers`.

    A query that needs a score's index spells the score as `influence` in backticks, and `score`
    takes its place. Nothing else is ever put into a query: values are parameters.
    """
    if score is None:
        return _source(name)
    if not _PROPERTY_NAME.fullmatch(score):
        raise ValueError(f"{score!r} is not a property name")
    return re.sub(r"`influence(\w*)`", rf"`{score}\1`", _source(name))
