"""Each organization's country and kind."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import duckdb
import pyarrow as pa

from fieldrank.etl.identity.links import Links
from fieldrank.etl.identity.words import knowledge, tokens_of, words_of

_KIND_OF_TYPE = {
    "education": "university",
    "healthcare": "hospital",
    "company": "company",
    "government": "government",
    "nonprofit": "other",
    "archive": "other",
}
"""ROR's types, which OpenAlex uses too. A `facility`, a `funder` or an `other` is left to its name."""
_SIGNS = [
    (kind, re.compile(rf"\b(?:{'|'.join(line.split(' | '))})\b")) for kind, line in knowledge("kinds.txt")
]


class Profile(NamedTuple):
    """Each is empty where it is unknown."""

    country: str = ""
    kind: str = ""

    def completed_by(self, other: "Profile") -> "Profile":
        return Profile(self.country or other.country, self.kind or other.kind)


def stated_profile(country: str, types: Iterable[str]) -> Profile:
    """What a country's code and a list of ROR's types say."""
    kinds = (_KIND_OF_TYPE.get(each.strip().lower()) for each in types)
    return Profile(
        country.upper() if re.fullmatch("[A-Za-z]{2}", country) else "", next(filter(None, kinds), "")
    )


def kind_of(name: str) -> str:
    """The first kind in `knowledge/kinds.txt` of which the name shows a sign."""
    words, kinds = words_of(tokens_of(name))
    text = " ".join(words) + " incorporated" * ("C" in kinds[1:])
    return next((kind for kind, sign in _SIGNS if sign.search(text)), "other")


def with_profiles(links: Links, profiles: Mapping[str, Profile], namings: pa.Table) -> pa.Table:
    """The organizations' `id`, `name`, `country` and `kind`.

    Where `profiles` says nothing, the country is the one that most of its mentions give, and the name tells
    the kind.
    """
    named = links.named()
    ids, names = named["id"].to_pylist(), named["name"].to_pylist()
    database = duckdb.connect()
    database.register("pairs", links.pairs)
    database.register("namings", namings.select(["row", "country", "count"]))
    commonest = database.sql("""
        SELECT id, arg_min(country, (-n, country)) FROM (
            SELECT id, country, sum(count) AS n
            FROM (FROM pairs QUALIFY count(*) OVER (PARTITION BY row) = 1) JOIN namings USING (row)
            WHERE country <> '' GROUP BY ALL
        ) GROUP BY id""")
    countries = dict(commonest.fetchall())
    found = [profiles.get(id, Profile()) for id in ids]
    return named.append_column(
        "country",
        pa.array([it.country or countries.get(id) for id, it in zip(ids, found, strict=True)], pa.string()),
    ).append_column(
        "kind",
        pa.array([it.kind or kind_of(name) for name, it in zip(names, found, strict=True)], pa.string()),
    )
