"""The match of organizations to ROR's records."""

import re
from collections import defaultdict
from collections.abc import Mapping

from fieldrank.etl.identity.known import id_of
from fieldrank.etl.identity.namesakes import Namesake
from fieldrank.etl.identity.parts import read_part
from fieldrank.etl.identity.profiles import stated_profile
from fieldrank.etl.identity.ror import Record
from fieldrank.etl.identity.spellings import Spelling
from fieldrank.etl.identity.towns import town_numbers, town_of
from fieldrank.etl.identity.words import key_of, wider_country, words_in
from fieldrank.etl.names import fold

_SAME_TOWN_KILOMETRES = 60
_may_be_national = re.compile(
    "National|Federal|Minist|Department|Agency|Administration|Survey|Service|Bureau"
).search
_COUNTRY_AFTER_NAME = re.compile(r" \([^()]*\)$")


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
