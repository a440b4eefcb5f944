"""What one comma-separated part of an affiliation holds: a name, a place, or neither."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from etl.identity.known import BRANDS, Known, known_name
from etl.identity.words import COUNTRIES, STATES, TOKEN, join_initials, name_key, words_of
from etl.names import unaccented


class Rank(IntEnum):
    """How surely a name is a whole institution. The best rank in an address hides the others."""

    NONE = 0
    BARE = 1
    """Proper words alone: a company, an acronym, or a town."""
    UNIT = 2
    """A named laboratory, center or school, which may be part of something."""
    INSTITUTE = 3
    UNIVERSITY = 4
    """A university, or any known institution."""


class Piece(NamedTuple):
    words: str
    """All its words, in which to look for a campus."""
    country: str = ""
    state_country: str = ""
    place: str = ""
    """Its proper words, if it could be a town."""
    rank: Rank = Rank.NONE
    key: str = ""
    label: str = ""
    known: Known | None = None
    is_acronym: bool = False
    is_loose: bool = False
    """The name was cut out of a longer text, and may begin with the end of a department's name."""
    needs_place: bool = False
    """A name such as `University of Technology`, which means nothing without its town."""
    follows_and: bool = False


_LONGEST_PART = 60
_REGIONS = STATES | COUNTRIES
_REGION_ENDS = frozenset(words[-1] for words in _REGIONS)
_BRAND_STARTS = frozenset(words[0] for words in BRANDS)
_ASIAN_UNIVERSITY = re.compile(r"\w{2,12}?(?:大学|大學|대학교|科学院)")
_HEAD_PATTERNS = [re.compile(pattern) for pattern in (r"(?<=[PN])[MS&]*I", r"MI|[IL]M", r"C", r"I", r"L")]
_UNIT_BEFORE = re.compile(r".*[DLIC9AR][So&M9]*?(?=M*[PNUIL]|$)")
_SUBJECT_BEFORE = re.compile(r"o*(?:S[S&o]*S(?=[PN]))?")
_AFTER_COMPLETE = re.compile(r"[SMPN&o]*")
_AFTER_INCOMPLETE = re.compile(r"[ILSM&o]*(?:[PN][PNM]*(?:[o&]+[SMPN]+)*)?")
_NAMES_SOMETHING = re.compile(r"[UILDC]")


@lru_cache(maxsize=1 << 18)
def read_part(part: str) -> tuple[Piece, ...]:
    """The pieces of a part: one, or several where `and` joins two affiliations."""
    if not part.isascii() and (asian := _ASIAN_UNIVERSITY.search(part)):
        return (Piece("", rank=Rank.UNIVERSITY, key=asian[0], label=asian[0]),)
    text = join_initials(part)
    plain = unaccented(text)
    tokens = TOKEN.findall(plain)[:_LONGEST_PART]
    if not tokens:
        return ()
    phrase = _Phrase(text if len(text) == len(plain) else plain, plain, tokens)
    pieces, start = [], 0
    for end in (*phrase.joints(), len(tokens)):
        piece = phrase.piece(start, end)
        pieces.append(piece._replace(follows_and=True) if start else piece)
        start = end + 1
    return tuple(pieces)


class _Phrase:
    def __init__(self, text: str, plain: str, tokens: list[str]) -> None:
        self.text, self.plain, self.tokens = text, plain, tokens
        self.words, self.kinds = words_of(tokens)
        if self.words[0] == "u" and len(tokens) > 1:
            self.words, self.kinds = ("university", *self.words[1:]), "U" + self.kinds[1:]

    def joints(self) -> list[int]:
        """Where `and` stands between two affiliations, not inside one name."""
        kinds, joints, start = self.kinds, [], 0
        if "&" not in kinds or self.known(0, len(kinds)):
            return []
        for at in (at for at, kind in enumerate(kinds) if kind == "&" and 0 < at < len(kinds) - 1):
            left, right = kinds[start:at], kinds[at + 1 :].lstrip("o")
            names_next = _NAMES_SOMETHING.search(right) or self.brand(len(kinds) - len(right), len(kinds))
            if not left or not right:
                continue
            if self.words[start:at] in COUNTRIES or (at - start == 1 and len(self.words[start]) == 2):
                is_joint = self.words[start:at] in _REGIONS or bool(self.brand(start, at))
            elif "U" in left or self.brand(start, at) or re.search("[PN][MS]*[ILC]", left):
                continues = left[-1] in "SM" and right[0] in "SM" and not self.brand(start, at)
                is_joint = not continues and bool(names_next or left[-1] == "U")
            else:
                is_joint = right[0] in "UD" or bool(self.brand(len(kinds) - len(right), len(kinds)))
            if is_joint:
                joints.append(at)
                start = at + 1
        return joints

    def piece(self, start: int, end: int) -> Piece:
        words = " ".join(self.words[start:end])
        if found := self.known(start, end):
            return self.named(words, "", "", found, start, end)
        country, state_country, stop = self.regions(start, end)
        kinds = self.kinds[start:stop]
        if "U" in kinds and not re.match(r"[^PN]*U(?:A|M$)", kinds):
            head = start + kinds.index("U")
        elif branded := self.branded(start, stop):
            return self.named(words, country, state_country, *branded)
        else:
            match = next(filter(None, (pattern.search(kinds) for pattern in _HEAD_PATTERNS)), None)
            if not match or re.match(r"[^PN]*[UI]A|MI$", kinds):
                return self.headless(words, country, state_country, start, stop)
            head = start + match.end() - (2 if match[0][-1] == "M" else 1)
        first, last, is_loose = self.extent(start, head, stop)
        if campus := self.known_within(first, head, last, end):
            return self.named(words, country, state_country, campus, first, last)
        rank = self.rank(first, head, last)
        if not rank:
            return Piece(words, country, state_country)
        needs_place = rank == Rank.UNIVERSITY and not re.search("[PN]", self.kinds[first:last])
        key, label = self.key(first, last), self.label(first, last)
        return Piece(words, country, state_country, "", rank, key, label, None, False, is_loose, needs_place)

    def regions(self, start: int, end: int) -> tuple[str, str, int]:
        """The country and the state's country that end the piece, and where they begin."""
        country = state_country = ""
        while end > start:
            if self.kinds[end - 1] == "9" and not re.search("U[oM]*P9$", self.kinds[start:end]):
                end -= 1
                continue
            if self.words[end - 1] not in _REGION_ENDS:
                break
            at = next((at for at in range(max(start, end - 5), end) if self.words[at:end] in _REGIONS), None)
            if at is None:
                break
            before = self.kinds[start:at]
            if re.search("[UIL]", before) and (before[-1] in "oN&" or not re.search("[PN]", before)):
                break
            country = COUNTRIES.get(self.words[at:end], country)
            state_country = STATES.get(self.words[at:end], state_country)
            end = at
        return country, state_country, end

    def extent(self, start: int, head: int, end: int) -> tuple[int, int, bool]:
        """Where the name around `head` begins and ends, without departments before or addresses after."""
        kinds, first = self.kinds, start
        if "at" in self.words[start:head]:
            first = head - self.words[start:head][::-1].index("at")
        unit = _UNIT_BEFORE.match(kinds, first, head) if kinds[head] != "C" else None
        if unit and kinds[head] == "U":
            first = unit.end() - (kinds[unit.end() - 1 : head + 1] == "MU")
        elif unit and re.search("[PN]", kinds[unit.end() : head]):
            first = unit.end()
        elif subject := _SUBJECT_BEFORE.match(kinds, first, head):
            first = subject.end()
        if kinds[head] == "C":
            return first, head + 1, False
        is_complete = bool(re.search("[PN]", kinds[first:head]))
        after = (_AFTER_COMPLETE if is_complete else _AFTER_INCOMPLETE).match(kinds, head + 1, end)
        last = after.end() if after else end
        rest = self.words[last:end]
        if rest[:1] == ("hospital",) or self.words[last - 1 : last + 1] == ("medical", "center"):
            last += 1
        elif kinds[last:end] == "9" and len(rest[0]) <= 2:
            last += 1
        elif is_complete and rest and kinds[last] in "DLI" and kinds[head + 1] != "o":
            last = head + 1
        while last > head + 1 and kinds[last - 1] in "o&":
            last -= 1
        return first, last, bool(unit) or "&" in kinds[first:head]

    def rank(self, first: int, head: int, last: int) -> Rank:
        before, kind, name = self.kinds[first:head], self.kinds[head], self.kinds[first:last]
        if kind == "U":
            return Rank.UNIVERSITY
        if kind == "C":
            return Rank.INSTITUTE if before.strip("o&") else Rank.NONE
        if "D" in before or self.words[first : first + 2] in (("state", "key"), ("national", "key")):
            return Rank.NONE
        is_national = "national" in self.words[first:last] and len(name) > 2
        if is_national or (kind == "I" and re.search("[PN]", before)):
            return Rank.INSTITUTE
        if (
            re.search("[PN]", before)
            or re.match("[IL]M*P", name)
            or (kind == "I" and re.search("[PM]", name))
        ):
            return Rank.UNIT
        return Rank.NONE

    def headless(self, words: str, country: str, state_country: str, start: int, end: int) -> Piece:
        kinds = self.kinds[start:end]
        if not re.search("[PN]", kinds) or re.search("[DARUI]", kinds):
            return Piece(words, country, state_country)
        start += len(kinds) - len(kinds.lstrip("9o"))
        place = (
            ""
            if "S" in kinds
            else "".join(
                w for w, k in zip(self.words[start:end], self.kinds[start:end], strict=True) if k in "PN"
            )
        )
        if "9" in kinds or (end - start == 1 and len(self.words[start]) < 3):
            return Piece(words, country, state_country, place, label=self.label(start, end))
        is_acronym = end - start == 1 and self.tokens[start].isupper()
        key, label = self.key(start, end), self.label(start, end)
        return Piece(words, country, state_country, place, Rank.BARE, key, label, None, is_acronym)

    def known(self, start: int, end: int) -> Known | None:
        start += self.words[start] == "the"
        found = known_name(self.tokens[start:end], self.words[start:end], self.key(start, end))
        return found if found and (end - start > 1 or self.brand(start, end)) else None

    def known_within(self, first: int, head: int, last: int, end: int) -> Known | None:
        """The known institution that the name is, begins with a campus of, or follows the acronym of."""
        if found := self.known(first, last):
            return found.campus_in(" ".join(self.words[last:end])) or found
        for stop in range(min(last - 1, head + 6), head, -1):
            shared = self.known(first, stop)
            if shared and (campus := shared.campus_in(" ".join(self.words[stop:end]))):
                return campus
        brand = self.brand(first, head)
        return brand[0] if brand and brand[0] is self.known(brand[1], last) else None

    def brand(self, start: int, end: int) -> tuple[Known, int] | None:
        """The company or acronym that begins at `start`, and where it ends."""
        if start < end and self.words[start] in _BRAND_STARTS:
            for stop in range(min(end, start + 5), start, -1):
                entry, needs_capitals = BRANDS.get(self.words[start:stop], (None, False))
                if entry and (not needs_capitals or self.tokens[start].isupper()):
                    return entry, stop
        return None

    def branded(self, start: int, end: int) -> tuple[Known, int, int] | None:
        for at in range(start, end):
            if found := self.brand(at, end):
                entry, stop = found
                is_first = at == start or self.kinds[at - 1] in "oDLS" or self.tokens[at].isupper()
                if is_first and "A" not in self.kinds[stop : stop + 1]:
                    campus = entry.campus_in(" ".join(self.words[stop:]))
                    return campus or entry, at, stop
        return None

    def named(
        self, words: str, country: str, state_country: str, entry: Known, start: int, end: int
    ) -> Piece:
        is_acronym = end - start == 1 and self.tokens[start].isupper()
        label = self.tokens[start] if is_acronym else entry.name
        return Piece(words, country, state_country, "", Rank.UNIVERSITY, entry.id, label, entry, is_acronym)

    def key(self, start: int, end: int) -> str:
        return name_key(self.words[start:end], self.kinds[start:end])

    def label(self, start: int, end: int) -> str:
        """The words as they were written."""
        spans = [token.span() for token in TOKEN.finditer(self.plain)]
        return " ".join(self.text[spans[start][0] : spans[end - 1][1]].split())
