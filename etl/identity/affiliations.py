"""The institutions that one affiliation string names, read without looking at any other string."""

import html
import re
from functools import lru_cache
from itertools import chain
from operator import attrgetter

import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.etl.identity.commas import rejoined
from fieldrank.etl.identity.namings import Naming, namings_of
from fieldrank.etl.identity.parts import Piece, Rank, read_part

NAMINGS = pa.schema(
    [
        ("row", pa.int64()),
        ("key", pa.string()),
        ("label", pa.string()),
        ("rank", pa.int8()),
        ("country", pa.string()),
        ("place", pa.string()),
        ("town", pa.int32()),
        ("is_loose", pa.bool_()),
        ("is_national", pa.bool_()),
        ("acronym", pa.string()),
        ("unit", pa.string()),
    ]
)

LONGEST_AFFILIATION = 2000
_POSTCODE = r" \d{5,7}(?:-\d{3,4})?(,| [A-Z]|$)"
_has_noise = re.compile(r"[#|<@\\{¨]").search
_NOISE = re.compile(r"#(?:TAB|N|R)#|\|c\||<[^<>]{0,80}>|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+")
_TEX = re.compile(r"\\[\"'`^~]|[{}¨]")
_WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_COMMA_IN_NAME = re.compile(
    r",(?= ?(?:Inc|INC|Ltd|LTD|LLC|GmbH|Incorporated|Limited)\b|(?<=City,) University of London)"
)
_DEEMED = re.compile(r"[ ,(]*Deemed(?:[ -]to[ -]be)? Univ(?:ersity)?\b\)?")
_has_rare_separator = re.compile(r"[-()\[\]/|@:，、（）–—]").search
_separate = re.compile(r"[,()\[\]/|@:，、（）]| [-–—]+ ").split
_DEPARTMENT = Piece(())


def read_affiliation(text: str) -> list[Naming]:
    """The institutions in the order in which they are named. One may be named twice."""
    namings: list[Naming] = []
    for statement in _cleaned(text[:LONGEST_AFFILIATION]).split(";"):
        parts, start = _separate(statement) if _has_rare_separator(statement) else statement.split(","), 0
        if "&" in statement or " and " in statement:
            parts = rejoined(parts)
        # Departments say nothing, and what follows them recurs in many strings.
        while start < len(parts) and len(pieces := read_part(parts[start])) == 1:
            if pieces[0].key or pieces[0].town:
                break
            start += 1
        namings += _read_statement(tuple(parts[start:]), start > 0)
    if len(namings) > 1 and any(naming.rank > Rank.BARE for naming in namings):
        return [naming for naming in namings if naming.rank > Rank.BARE]
    return namings


def read_affiliations(texts: pa.Array, first_row: int) -> pa.Table:
    """A row for each naming in each text. It is a pure function of one shard."""
    # No postcode's value matters, and with one for all, far more parts and addresses recur.
    alike = pc.replace_substring_regex(texts.fill_null(""), _POSTCODE, " 99999\\1")
    rows: list[int] = []
    namings: list[Naming] = []
    for row, text in enumerate(alike.to_pylist(), first_row):
        for naming in read_affiliation(text):
            rows.append(row)
            namings.append(naming)
    columns = [list(map(attrgetter(name), namings)) for name in NAMINGS.names[1:]]
    return pa.table([rows, *columns], schema=NAMINGS)


def _cleaned(text: str) -> str:
    if ";" in text and "&" in text:
        text = html.unescape(html.unescape(text))
    if _has_noise(text):
        text = _NOISE.sub(" ", _TEX.sub("", text))
    if "://" in text or "www." in text:
        text = _WEB_ADDRESS.sub(" ", text)
    if "eemed" in text:
        text = _DEEMED.sub(" University", text)
    return _COMMA_IN_NAME.sub("", text)


@lru_cache(maxsize=1 << 18)
def _read_statement(parts: tuple[str, ...], follows_department: bool) -> tuple[Naming, ...]:
    pieces = [_DEPARTMENT] * follows_department + [*chain.from_iterable(map(read_part, parts))]
    return namings_of(pieces)
