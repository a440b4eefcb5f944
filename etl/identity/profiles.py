"""Each organization's country and kind."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from fieldrank.etl.identity.kinds import kind_of
from fieldrank.etl.identity.links import Links
from fieldrank.etl.identity.towns import country_in

_DESCRIPTION = r"\|[^|]*\|[^|]*$"
_KIND_OF_TYPE = {
    "education": "university",
    "healthcare": "hospital",
    "company": "company",
    "government": "government",
    "nonprofit": "other",
    "archive": "other",
}
"""ROR's types, which OpenAlex uses too. A `facility`, a `funder` or an `other` is left to its name."""


class Profile(NamedTuple):
    """Each is empty where it is unknown."""

    country: str = ""
    kind: str = ""


def first_said(*profiles: Profile) -> Profile:
    """The first country and the first kind that any of them gives."""
    return Profile(*(next(filter(None, values), "") for values in zip(*profiles, strict=True)))


def stated_profile(country: str, types: Iterable[str]) -> Profile:
    """What a country's code and a list of ROR's types say."""
    kinds = (_KIND_OF_TYPE.get(each.strip().lower()) for each in types)
    return Profile(
        country.upper() if re.fullmatch("[A-Za-z]{2}", country) else "", next(filter(None, kinds), "")
    )


def stated_profiles(ids: pa.ChunkedArray) -> tuple[pa.ChunkedArray, dict[str, Profile]]:
    """The ids without what `described_id` put behind them, and what that says of each."""
    ids = ids.cast(pa.string())
    profiles: dict[str, Profile] = {}
    for described in pc.unique(ids.filter(pc.match_substring_regex(ids, _DESCRIPTION))).sort().to_pylist():
        id, country, type = described.rsplit("|", 2)
        profiles[id] = first_said(profiles.get(id, Profile()), stated_profile(country, [type]))
    return pc.replace_substring_regex(ids, _DESCRIPTION, ""), profiles


def with_profiles(
    links: Links, profiles: Mapping[str, Profile], namings: pa.Table, uncorrected: Mapping[str, str]
) -> pa.Table:
    """The organizations' `id`, `name`, `country` and `kind`.

    Where `profiles` says nothing, the country is the one that most of its mentions give, and the name that
    it had before any correction tells the kind.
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
    found = [
        _completed(profiles.get(id, Profile()), countries.get(id, ""), uncorrected.get(id, name))
        for id, name in zip(ids, names, strict=True)
    ]
    for column in Profile._fields:
        named = named.append_column(
            column, pa.array([getattr(it, column) or None for it in found], pa.string())
        )
    return named


def _completed(profile: Profile, commonest_country: str, name: str) -> Profile:
    kind, country = profile.kind or kind_of(name), profile.country or commonest_country
    return Profile(country or (country_in(name) if kind != "company" else ""), kind)
