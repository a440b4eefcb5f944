"""The Research Organization Registry's data file, and the match of organizations to it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import ijson

from fieldrank.etl.errors import InputError
from fieldrank.etl.files import members
from fieldrank.etl.identity.known import id_of
from fieldrank.etl.identity.namesakes import Namesake
from fieldrank.etl.identity.parts import read_part
from fieldrank.etl.identity.profiles import stated_profile
from fieldrank.etl.identity.spellings import Spelling
from fieldrank.etl.identity.towns import town_numbers, town_of
from fieldrank.etl.identity.words import key_of, wider_country, words_in
from fieldrank.etl.names import fold

_SAME_TOWN_KILOMETRES = 60
_may_be_national = re.compile(
    "National|Federal|Minist|Department|Agency|Administration|Survey|Service|Bureau"
).search
_COUNTRY_AFTER_NAME = re.compile(r" \([^()]*\)$")
_LANGUAGE = re.compile(r"^(?:[a-z]{2}|no_lang_code): ")


class Record(NamedTuple):
    id: str
    name: str
    others: list[str]
    """Aliases and translations. Acronyms are left out, since few name one organization."""
    country: str
    city: str
    types: list[str]


def read_ror(path: Path) -> list[Record]:
    """The records of a ROR release in schema 1 or 2: its zip, or the JSON or CSV file in it."""
    # A zip holds both. Schema 2's CSV file parts a language's names with commas, which names hold too.
    if records := _read(path, (b"[",), _from_json) or _read(path, (b"id,", b'"id",'), _from_csv):
        return records
    raise InputError(
        f"{path} holds no ROR records. Give the zip that ROR publishes, or its JSON or CSV file."
    )


def _read(
    path: Path, starts: tuple[bytes, ...], parse: Callable[[io.TextIOWrapper], Iterator[Record]]
) -> list[Record]:
    """The records of the first file that begins with one of `starts` and has any."""
    with closing(members(path)) as files:
        for member in files:
            if not member.peek(200).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(starts):
                continue
            try:
                if records := list(parse(io.TextIOWrapper(member, encoding="utf-8-sig", newline=""))):
                    return records
            except (ijson.JSONError, csv.Error, ValueError, LookupError, TypeError, AttributeError) as error:
                reason = (
                    f"a record has no {error}" if isinstance(error, KeyError) else str(error).splitlines()[0]
                )
                raise InputError(f"{path} is not a whole ROR data file: {reason}.") from None
    return []


def write_ror(records: list[Record]) -> str:
    """The records as the few columns of a schema 1 CSV file that `read_ror` uses."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["id", "name", "aliases", "country.country_code", "addresses[0].geonames_city.name", "types"]
    )
    writer.writerows(
        (f"https://ror.org/{id[4:]}", name, "; ".join(others), country, city, "; ".join(types))
        for id, name, others, country, city, types in records
    )
    return text.getvalue()


def _record(
    address: str, name: str, others: list[str], country: str | None, city: str | None, types: list[str]
) -> Record:
    if "ror.org/" not in address:
        raise ValueError(f"{address[:60]!r} is no ROR id")
    others = [other for other in dict.fromkeys(others) if other and other != name]
    return Record(f"ror:{address.rpartition('/')[2]}", name, others, country or "", city or "", types)


def _from_json(text: io.TextIOWrapper) -> Iterator[Record]:
    blocks = iter(lambda: text.read(1 << 16).encode(), b"")
    for item in ijson.items(ijson.from_iter(blocks), "item"):
        if item.get("status") == "withdrawn":
            continue
        if "names" in item:
            shown = next((name for name in item["names"] if "ror_display" in name["types"]), item["names"][0])
            others = [name["value"] for name in item["names"] if "acronym" not in name["types"]]
            place = (item.get("locations") or [{}])[0].get("geonames_details", {})
            yield _record(
                item["id"],
                shown["value"],
                others,
                place.get("country_code"),
                place.get("name"),
                item.get("types") or [],
            )
        else:
            others = [*item.get("aliases", []), *(label["label"] for label in item.get("labels", []))]
            country, city = (
                item.get("country", {}).get("country_code"),
                (item.get("addresses") or [{}])[0].get("city"),
            )
            yield _record(item["id"], item["name"], others, country, city, item.get("types") or [])


def _from_csv(text: io.TextIOWrapper) -> Iterator[Record]:
    def cells(*endings: str) -> list[str]:
        return [row[column] or "" for column in row if column and column.endswith(endings)]

    for row in csv.DictReader(text):
        if row.get("status") == "withdrawn":
            continue
        name = row.get("names.types.ror_display") or row["name"]
        listed = ";".join(cells("aliases", "labels", "types.alias", "types.label"))
        others = [_LANGUAGE.sub("", other.strip()) for other in listed.split(";")]
        country, city = (
            "".join(cells(*endings)[:1]).partition(";")[0]
            for endings in (["country_code"], ["geonames_city.name", "geonames_details.name"])
        )
        yield _record(
            row["id"],
            _LANGUAGE.sub("", name),
            others,
            country,
            city,
            re.findall(r"\w+", row.get("types") or ""),
        )


class Registry:
    def __init__(self, records: list[Record]) -> None:
        self.names = {record.id: record.name for record in records}
        self.profiles = {record.id: stated_profile(record.country, record.types) for record in records}
        self.by_key: dict[str, dict[str, Record]] = defaultdict(dict)
        for record in records:
            for name in (record.name, *record.others):
                name = _COUNTRY_AFTER_NAME.sub("", name)
                self.by_key[id_of(name)][record.id] = record
                if _may_be_national(name):
                    for piece in read_part(name):
                        if piece.is_national:
                            self.by_key[piece.key][record.id] = record

    def match(
        self, organizations: Mapping[str, Namesake], spellings: Mapping[str, Spelling]
    ) -> dict[str, str | None]:
        """The ROR id of each organization that one record fits, by its key, country and town."""
        matches: dict[str, str | None] = {}
        for id, namesake in organizations.items():
            spelling = spellings[namesake.key]
            named = self.by_key.get(id) or self.by_key.get(spelling.key, {})
            fits = [record for record in named.values() if _lies_there(record, namesake)]
            if len(fits) > 1:
                label = fold(spelling.label)
                fits = [it for it in fits if fold(_COUNTRY_AFTER_NAME.sub("", it.name)) == label] or fits
            if len(fits) > 1:
                town = key_of(namesake.town.name) if namesake.town else spelling.place
                fits = [record for record in fits if town and key_of(record.city) == town]
            if len(fits) == 1:
                matches[id] = fits[0].id
        return matches


def _lies_there(record: Record, namesake: Namesake) -> bool:
    if namesake.country and wider_country(namesake.country) != wider_country(record.country):
        return False
    if not namesake.town or not record.city:
        return True
    towns = map(town_of, town_numbers().get("".join(words_in(record.city)[0]), ()))
    distances = [town.kilometres_to(namesake.town) for town in towns if town.country == record.country]
    return min(distances) < _SAME_TOWN_KILOMETRES if distances else not namesake.suffix
