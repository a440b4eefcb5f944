"""The grammar of one part of an affiliation: where its names, its places and its joints are.

Positions count tokens, and the patterns run over the kinds that `etl.identity.words` lists.
"""

import re
from itertools import islice

from fieldrank.etl.identity.known import BRANDS, CAMPUS_WORDS, KNOWN_KEYS, Known, known_name
from fieldrank.etl.identity.towns import town_numbers
from fieldrank.etl.identity.words import (
    ABBREVIATIONS,
    COUNTRIES,
    STATES,
    TOKEN,
    US_STATES,
    join_initials,
    name_key,
    words_of,
)
from fieldrank.etl.names import unaccented

LONGEST_PHRASE = 60
has_proper = re.compile("[PN]").search

_REGIONS = STATES | COUNTRIES
_REGION_ENDS = frozenset(words[-1] for words in _REGIONS)
_BRAND_STARTS = frozenset(words[0] for words in BRANDS)
_TOWN_ENDINGS = frozenset({"town", "city", "gate", "heights", "village", "circle"})
# Other subjects may begin a university's name, as in Communication University of China.
_ONLY_DEPARTMENTS = frozenset({"information", "computer", "psychology", "mathematics", "physics", "biology"})
_HEADS = [re.compile(pattern) for pattern in (r"[PN][MS&]*(I)", r"M(I)", r"([IL])M", r"(C)", r"(I)", r"(L)")]
_has_head = re.compile("[UILC]").search
_names_something = re.compile("[UILDC]").search
_is_institution = re.compile("U|[PN][MS]*[ILC]").search
_is_numbered = re.compile("U[oM]*P+9$").search
_is_street = re.compile("[^PN]*[UI]A").match
_unit_before = re.compile(r".*[DLIC9AR][So&M9]*?(?=M*(?:[PN]|$))").match
_subject_before = re.compile(r"o*S[S&o]*S(?=M*(?:[PN]|$))").match
_may_hold_department = re.compile("S+P|(?!P&P+[UI]).*&.*[UI]|P+SUoP").match
_after_complete = re.compile(r"[SMPN&o]*").match
_after_incomplete = re.compile(r"[ILSM&o]*(?:[PN][PNM]*(?:(?<=M)S)?(?:[o&]+[SMPN]+)*)?").match


class Phrase:
    __slots__ = ("keys", "kinds", "plain", "text", "tokens", "words")

    def __init__(self, part: str) -> None:
        text = join_initials(part)
        self.plain = unaccented(text)
        self.text = text if len(text) == len(self.plain) else self.plain
        is_simple = text.isascii() and text.replace(" ", "").isalpha()
        self.tokens = (text.split() if is_simple else TOKEN.findall(self.plain))[:LONGEST_PHRASE]
        self.words, self.kinds = words_of(self.tokens)
        self.keys: dict[tuple[int, int], str] = {}
        if len(self.tokens) > 1 and self.words[0] == "u" and self.words not in COUNTRIES:
            self.words, self.kinds = ("university", *self.words[1:]), "U" + self.kinds[1:]

    def key(self, start: int, end: int) -> str:
        if (key := self.keys.get((start, end))) is None:
            key = self.keys[start, end] = name_key(self.words[start:end], self.kinds[start:end])
        return key

    def label(self, start: int, end: int) -> str:
        """The words as they were written."""
        if (start, end) == (0, len(self.tokens)) and self.text[0].isalnum() and self.text[-1].isalnum():
            return " ".join(self.text.split())
        spans = [token.span() for token in islice(TOKEN.finditer(self.plain), end)]
        return " ".join(self.text[spans[start][0] : spans[end - 1][1]].split())

    def may_name(self) -> bool:
        """Whether it has a head word or a known name's first word."""
        return bool(_has_head(self.kinds)) or not _BRAND_STARTS.isdisjoint(self.words)

    def may_end_in_region(self) -> bool:
        last = len(self.kinds.rstrip("9")) - 1
        return last >= 0 and self.words[last] in _REGION_ENDS

    def is_terse(self) -> bool:
        """Whether words are shortened without full stops, and `of` and `the` left out."""
        if "o" in self.kinds or "." in self.plain:
            return False
        return not ABBREVIATIONS.keys().isdisjoint(self.plain.lower().split())

    def town(self, start: int, stop: int, end: int) -> str:
        """The listed town that the range is, but for a postcode. Its state or country begins at `stop`."""
        towns, words, kinds = town_numbers(), self.words, self.kinds
        if stop == start:
            names = ("".join(words[start:at]) for at in range(min(end, start + 3), start, -1))
            return next((name for name in names if name in towns), "")
        if "9" not in kinds[start:stop]:
            name = "".join(words[start:stop]).removesuffix("cedex")
            if name in towns or (stop < end and (name := "".join(words[start:end])) in towns):
                return name
            return ""
        kept = [at for at in range(start, stop) if kinds[at] != "9" and words[at] != "cedex"]
        if (name := "".join([words[at] for at in kept])) in towns:
            return name
        # Postcodes have letters too, as in `CH-4031 Basel` and `9700 RB Groningen`.
        name = "".join([words[at] for at in kept if len(words[at]) > 3 or not self.tokens[at].isupper()])
        return name if name in towns else ""

    def joints(self) -> list[int]:
        """Where `and` stands between two affiliations, not inside one name."""
        kinds = self.kinds
        joints: list[int] = []
        start = at = 0
        while 0 < (at := kinds.find("&", at + 1)) < len(kinds) - 1:
            if at > start and self._is_joint(start, at):
                joints.append(at)
                start = at + 1
        return [] if joints and self.known(0, len(kinds)) else joints

    def _is_joint(self, start: int, at: int) -> bool:
        left, right = self.kinds[start:at], self.kinds[at + 1 :].lstrip("o")
        if not right:
            return False
        words = self.words[start:at]
        if words in COUNTRIES or (words in STATES and len(words[0]) == 2):
            return True
        brand_follows = bool(self.brand(len(self.kinds) - len(right), len(self.kinds)))
        if self.brand(start, at):
            return brand_follows or bool(_names_something(right))
        if _is_institution(left):
            continues = left[-1] in "SM" and right[0] in "SM"
            return not continues and (brand_follows or left[-1] in "UC" or bool(_names_something(right)))
        return brand_follows or right[0] in "UD"

    def regions(self, start: int, end: int) -> tuple[str, str, str, int]:
        """The country, the state's country and the US state at the end of the range, and where they begin."""
        country = state_country = state = ""
        stop = end
        while end > start:
            # A number stays in a name such as Université Paris 8.
            if self.kinds[end - 1] == "9" and not (
                len(self.words[end - 1]) <= 2 and _is_numbered(self.kinds, start, end)
            ):
                end -= 1
                continue
            if self.words[end - 1] not in _REGION_ENDS:
                break
            for at in range(max(start, end - 5), end):
                if self.words[at:end] in _REGIONS:
                    break
            else:
                break
            before = self.kinds[start:at]
            # Streets are named after countries, as is Avenida Brasil 120.
            if (
                before
                and at < end < stop
                and len(self.words[end]) < 5
                and self.kinds[end] == "9"
                and self.words[at:end] in COUNTRIES
            ):
                return country, state_country, state, stop
            if _has_head(before) and (before[-1] in "oN&" or not has_proper(before)):
                break
            country = COUNTRIES.get(self.words[at:end], country)
            state_country = state_country or STATES.get(self.words[at:end], "")
            state = state or US_STATES.get(self.words[at:end], "")
            end = at
        return country, state_country, state, end

    def head(self, start: int, end: int) -> int | None:
        """The word that says what the institution is. University Park and College Road have none."""
        kinds = self.kinds[start:end]
        if not _has_head(kinds) or _is_street(kinds):
            return None
        if "U" in kinds:
            is_town = (
                kinds[0] == "U" and self.words[start + 1 : end][:1] and self.words[start + 1] in _TOWN_ENDINGS
            )
            return None if is_town else start + kinds.index("U")
        return next(start + found.start(1) for pattern in _HEADS if (found := pattern.search(kinds)))

    def name_start(self, start: int, head: int) -> tuple[int, bool]:
        """Where the name begins, after any department, and whether some of one may be left in it."""
        kinds, tokens = self.kinds, self.tokens
        start = max((at + 1 for at in range(start, head) if self._leads_in(at, start)), default=start)
        if start == head or kinds[head] == "C":
            return start, False
        unit = _unit_before(kinds, start, head)
        before = unit or _subject_before(kinds, start, head)
        if before and (kinds[head] == "U" or has_proper(kinds, before.end(), head)):
            start = before.end()
        if kinds[start : head + 2] == "SUo" and self.words[start] in _ONLY_DEPARTMENTS:
            start += 1
        if start == head:
            return start, False
        has_acronym = not tokens[head].isupper() and (tokens[start].isupper() or tokens[head - 1].isupper())
        return start, bool(unit or has_acronym or _may_hold_department(kinds[start : head + 3]))

    def _leads_in(self, at: int, start: int) -> bool:
        word = self.words[at]
        if word == "the" and at > start and self.kinds[start:at] == "P&":
            return False
        return word in ("at", "with", "from") or (
            word == "the" and (at == start or self.words[at - 1] == "from" or self.tokens[at] == "The")
        )

    def name_end(self, first: int, head: int, end: int) -> int:
        """Where the name ends, before any department or address."""
        kinds = self.kinds
        if kinds[head] == "C" or head + 1 == end:
            return head + 1
        is_complete = bool(has_proper(kinds, first, head))
        after = (
            _after_incomplete
            if kinds[head] == "U" and not is_complete and not self.is_terse()
            else _after_complete
        )(kinds, head + 1, end)
        last = after.end() if after else end
        if kinds[last:end] == "9" and len(self.words[last]) <= 2:
            return last + 1
        is_acronym = self.tokens[head + 1].isupper() and not self.tokens[head].isupper()
        is_unit = (last < end and kinds[last] in "DLIA") or self.words[head + 1] == "computer"
        if is_complete and kinds[head + 1] != "o" and (is_acronym or is_unit):
            return head + 1
        return head + 1 + len(kinds[head + 1 : last].rstrip("o&"))

    def known(self, start: int, end: int) -> Known | None:
        """The known institution that the range is."""
        if "D" in self.kinds[start:end]:
            return None
        start += self.words[start] == "the"
        if (key := self.key(start, end)) not in KNOWN_KEYS:
            return None
        found = known_name(self.tokens[start:end], self.words[start:end], key)
        return found if found and (end - start > 1 or self.brand(start, end)) else None

    def known_around(self, first: int, head: int, last: int, end: int) -> Known | None:
        """The known institution that the name is, or is but for an acronym or a campus."""
        if found := self.known(first, last):
            return found.campus_in(self.words[last:end]) or found
        for stop in range(min(last - 1, head + 6), head, -1):
            if CAMPUS_WORDS.isdisjoint(self.words[stop:end]):
                continue
            shared = self.known(first, stop)
            if shared and (campus := shared.campus_in(self.words[stop:end])):
                return campus
        brand = self.brand(first, head)
        return brand[0] if brand and brand[0] is self.known(brand[1], last) else None

    def known_after_unit(self, start: int, first: int, head: int, last: int) -> Known | None:
        """The known university that ends `Center for Ash Studies University of California`."""
        if self.kinds[head] != "U" or not _names_something(self.kinds, start, first):
            return None
        for at in range(first + 1, head + 1):
            before = self.words[at - 1]
            if self.kinds[at - 1] in "NM" or before in town_numbers() or (before,) in _REGIONS:
                return None
            if has_proper(self.kinds, at, last) and (found := self.known_around(at, head, last, last)):
                return found
        return None

    def brand(self, start: int, end: int) -> tuple[Known, int] | None:
        """The company or acronym that begins at `start`, and where it ends."""
        if start < end and self.words[start] in _BRAND_STARTS:
            for stop in range(min(end, start + 5), start, -1):
                entry, needs_capitals = BRANDS.get(self.words[start:stop], (None, False))
                if entry and (not needs_capitals or self.tokens[start].isupper()):
                    return entry, stop
        return None

    def find_brand(self, start: int, end: int) -> tuple[Known, int, int] | None:
        """The first brand in the range that is not part of a person's or a street's name, with its range."""
        if _BRAND_STARTS.isdisjoint(self.words):
            return None
        for at in range(start, end):
            if found := self.brand(at, end):
                entry, stop = found
                begins = at == start or self.kinds[at - 1] in "oDLS" or self.tokens[at].isupper()
                if begins and self.kinds[stop : stop + 1] != "A":
                    return entry.campus_in(self.words[stop:]) or entry, at, stop
        return None
