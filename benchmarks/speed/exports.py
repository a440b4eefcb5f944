"""Reading an export of Web of Science and linking its references, beside bibx and metaknowledge.

Each side reads the same plain text, the only form that all three read, and ends with a network of distinct
works. litstudy reads no export of Web of Science. The large input is ten copies of the small one, altered so
that they share no work.
"""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.case import Case, Work
from benchmarks.inputs import WEB_OF_SCIENCE

if TYPE_CHECKING:
    from benchmarks.inputs import Inputs

_COPIES = {"small": 1, "large": 10}
_ONE_A_LINE = ("AU", "AF", "BA", "BF", "BE", "CR")
_WARMING_RECORDS = 50


def _rows() -> Iterator[dict[str, str]]:
    for path in sorted(WEB_OF_SCIENCE.iterdir()):
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            tags, *rows = (line.rstrip("\n").split("\t") for line in file)
        yield from (dict(zip(tags, row, strict=False)) for row in rows)


def _altered(row: dict[str, str], copy: int) -> dict[str, str]:
    """Each copy has its own people, titles, sources and ids."""
    if not copy:
        return row
    mark = "BCDFGHJKLM"[copy] * 2 + "AEIOU"[copy % 5] + "NPQRSTVWXZ"[copy] * 2
    changed = {tag: re.sub(r"\b(10\.\d{4,9}/)", rf"\g<1>{copy}.", row[tag]) for tag in ("DI", "CR")}
    changed["CR"] = re.sub(r"(, \d{4}, )(?=[A-Z])", rf"\1{mark} ", changed["CR"])
    changed["CR"] = re.sub(r"(, V)(?=\d)", rf"\g<1>{copy}0", changed["CR"])
    changed |= {"VL": row["VL"] and f"{copy}0{row['VL']}", "PM": "", "UT": f"WOS:{copy}{row['UT'][5:]}"}
    changed |= {tag: row[tag] and f"{mark} {row[tag]}" for tag in ("SO", "J9")}
    changed["TI"] = re.sub(r"\b(?=\w{4})", mark[:3].lower(), row["TI"])
    return {
        tag: re.sub(r"(^\[?|; \[?)(?!\[?Anon|No title)(?=\w+[ ,])", rf"\1{mark.title()}", text)
        if tag in ("AU", "AF", "CR", "C1")
        else text
        for tag, text in (row | changed).items()
    }


def _export(inputs: "Inputs", records: int | None = None) -> Path:
    rows = list(_rows())[:records]
    path = inputs.scratch() / "savedrecs.txt"
    with path.open("w", encoding="utf-8") as file:
        file.write("FN Clarivate Analytics Web of Science\nVR 1.0\n")
        for copy in range(1 if records else _COPIES[inputs.size]):
            for row in rows:
                for tag, text in _altered(row, copy).items():
                    values = text.split("; ") if tag in _ONE_A_LINE else re.split(r"; (?=\[)", text)
                    file.write(f"{tag} " + "\n   ".join(values) + "\n" if text else "")
                file.write("ER\n\n")
        file.write("EF\n")
    return path


def _network(works: int, citations: int) -> str:
    return f"{works:,} works, {citations:,} citations"


def _ours(inputs: "Inputs") -> Work:
    from benchmarks.linking import linked

    def link(path: Path) -> str:
        with linked([path]) as tables:
            counts = """
                SELECT (SELECT count(DISTINCT node) FROM members), count(DISTINCT (node, other))
                FROM links WHERE other IS NOT NULL
            """
            return _network(*tables.sql(counts).fetchall()[0])

    link(_export(inputs, _WARMING_RECORDS))
    path = _export(inputs)
    return Work(lambda: link(path))


def _bibx(inputs: "Inputs") -> Work:
    import bibx

    def link(path: Path) -> str:
        with path.open(encoding="utf-8") as file:
            pairs = {(citing.key, cited.key) for citing, cited in bibx.read_wos(file).citation_pairs}
        return _network(len({key for pair in pairs for key in pair}), len(pairs))

    link(_export(inputs, _WARMING_RECORDS))
    path = _export(inputs)
    return Work(lambda: link(path))


def _metaknowledge(inputs: "Inputs") -> Work:
    import metaknowledge

    metaknowledge.VERBOSE_MODE = False

    def link(path: Path) -> str:
        network = metaknowledge.RecordCollection(str(path)).networkCitation()
        return _network(network.number_of_nodes(), network.number_of_edges())

    link(_export(inputs, _WARMING_RECORDS))
    path = _export(inputs)
    return Work(lambda: link(path))


CASES = [
    Case("Reading and linking Web of Science", _ours, peer, name, sizes=tuple(_COPIES))
    for peer, name in ((_bibx, "bibx"), (_metaknowledge, "metaknowledge"))
]
