"""The Research Organization Registry's data file."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import ijson

from fieldrank.etl.errors import InputError
from fieldrank.etl.files import Member, members
from fieldrank.etl.lists import find_header, first_lines, label_key, list_bytes, parse_list

_LANGUAGE = re.compile(r"^(?:[a-z]{2}|no_lang_code): ")
# The columns of the CSV file, in schema 1 and in schema 2.
_NAME = ("name", "names.types.ror_display")
_OTHER_NAMES = ("aliases", "labels", "names.types.alias", "names.types.label")
_COUNTRY = ("country.country_code", "locations.geonames_details.country_code")
_CITY = ("addresses[0].geonames_city.name", "locations.geonames_details.name")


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
    if records := _read(path, _from_json) or _read(path, _from_csv):
        return records
    raise InputError(
        f"{path} holds no ROR records. Give the zip that ROR publishes, or its JSON or CSV file."
    )


def _read(path: Path, parse: Callable[[Member], Iterator[Record]]) -> list[Record]:
    """The records of the first file in which `parse` finds any."""
    with closing(members(path)) as files:
        for member in files:
            try:
                if records := list(parse(member)):
                    return records
            except (ijson.JSONError, ValueError, LookupError, TypeError, AttributeError) as error:
                reason = (
                    f"a record has no {error}" if isinstance(error, KeyError) else str(error).splitlines()[0]
                )
                raise InputError(f"{path} is not a whole ROR data file: {reason}.") from None
    return []


def write_ror(records: list[Record]) -> str:
    """The records as the few columns of a schema 1 CSV file that `read_ror` uses."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", _NAME[0], _OTHER_NAMES[0], _COUNTRY[0], _CITY[0], "types"])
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


def _from_json(member: Member) -> Iterator[Record]:
    if not member.peek(200).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        return
    text = io.TextIOWrapper(member, encoding="utf-8-sig", newline="")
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


def _from_csv(member: Member) -> Iterator[Record]:
    def cells(columns: Sequence[str]) -> list[str]:
        return [each.strip() for column in columns for each in row[column].split(";") if each.strip()]

    header = find_header(first_lines(member.peek(1 << 16)), ["id"], _NAME)
    if header is None or not set(map(label_key, _NAME)) & set(header.names):
        return
    columns = (*_NAME, *_OTHER_NAMES, *_COUNTRY, *_CITY, "types", "status")
    for row in parse_list(member.name, list_bytes(member), ["id"], columns):
        if row["status"] != "withdrawn":
            name = _LANGUAGE.sub("", row[_NAME[1]] or row[_NAME[0]])
            others = [_LANGUAGE.sub("", other) for other in cells(_OTHER_NAMES)]
            country, city = (next(iter(cells(each)), "") for each in (_COUNTRY, _CITY))
            yield _record(row["id"], name, others, country, city, re.findall(r"\w+", row["types"]))
