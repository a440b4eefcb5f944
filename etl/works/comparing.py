"""The evidence that two works are one. A wrong join is worse than a missed one."""

from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import fuzz

from fieldrank.etl.names import fold
from fieldrank.etl.records import NOTICE, PEER_REVIEW
from fieldrank.etl.works import venues
from fieldrank.etl.works.titles import DISTINCTIVE_LETTERS, Likeness, are_unrelated, likeness, title_key
from fieldrank.etl.works.work import TEXT_OF, Work

PREPRINT_YEARS = 5
_ARTICLE_NUMBER_DIGITS = 4
_TELLING_REFERENCES = 5
_SAME_VENUE, _LIKE_VENUE = 0.9, 0.45


class Strength(IntEnum):
    DOUBT = 0
    """They are alike, but something speaks against it."""
    WEAK = 1
    LIKELY = 2
    TITLE = 3
    ID_ALONE = 4
    PLACE = 5
    """This and better evidence holds even where a work has rivals, or two DOIs."""
    PLACE_AND_TITLE = 6
    ID = 7


class Verdict(NamedTuple):
    strength: Strength
    reason: str


def compare(one: Work, other: Work) -> Verdict | None:
    """None where nothing suggests one work. The order of the two does not matter."""
    if one.key == TEXT_OF + other.key or other.key == TEXT_OF + one.key:
        return Verdict(Strength.ID, "its full text")
    pair = _Pair(one, other)
    if shared := one.names & other.names:
        return _by_id(pair, min(shared, key=lambda name: (not name.startswith("doi:"), name)))
    if one.letters and other.letters:
        return _by_title(pair)
    return _by_place(pair)


def same_page(one: Work, other: Work) -> bool | None:
    """None where either has no page, one names a page within the other, or only one an article's number."""
    if not (one.page_range and other.page_range):
        return any(map(_ends_doi, (one, other), (other, one))) or None
    first, other_first = one.page_range[0], other.page_range[0]
    if first == other_first:
        return True
    short, long = sorted((first, other_first), key=len)
    if len(short) >= _ARTICLE_NUMBER_DIGITS and (long == f"{short}1" or long.endswith(short)):
        # An article's number is printed with its first page, or without its issue.
        return True
    is_numbered = len(long) >= _ARTICLE_NUMBER_DIGITS and (short == "1" or len(short) < len(long) - 1)
    return None if is_numbered or _is_within(one, other) else False


def _ends_doi(numbered: Work, other: Work) -> bool:
    """Many DOIs end in the article's number, which Web of Science then leaves out."""
    number = "".join(numbered.page_range[:1])
    return len(number) >= _ARTICLE_NUMBER_DIGITS and (other.doi or "").endswith(number)


def resemble(one: Work, other: Work) -> bool:
    """Whether they share an author, or most words of the shorter description. It is no proof by itself."""
    if _Pair(one, other).any_author:
        return True
    few, many = sorted((venues.venue_words(each.title or each.venue) for each in (one, other)), key=len)
    beginnings = {word[:4] for word in many}
    return len(few) > 1 and sum(word[:4] in beginnings for word in few) >= 0.75 * len(few)


def same_volume(one: Work, other: Work) -> bool | None:
    return one.volume_number == other.volume_number if one.volume_number and other.volume_number else None


def have_other_dois(one: Work, other: Work) -> bool:
    """A printed DOI may have lost its tail, and that of a figure or a version extends its paper's."""
    short, long = sorted((one, other), key=lambda work: len(work.published_doi))
    doi, longer = short.published_doi, long.published_doi
    if not doi or doi == longer or f"doi:{doi}" in long.ids or f"doi:{longer}" in short.ids:
        return False
    is_cut = not short.is_record and longer.startswith(doi)
    return not (is_cut or (not long.is_record and longer.startswith(f"{doi}.")))


def have_other_coauthors(one: Work, other: Work) -> bool:
    """Whether their second authors differ, and neither is elsewhere in the other's byline."""
    if len(one.people) < 2 or len(other.people) < 2:
        return False
    second, other_second = one.people[1][0], other.people[1][0]
    return not (second in other.surnames or other_second in one.surnames or _alike(second, other_second))


class _Pair:
    """Each comparison is true, false, or None where one of the two does not say."""

    def __init__(self, one: Work, other: Work) -> None:
        self.one, self.other = one, other
        self.are_records = one.is_record and other.is_record
        self.are_of_one_source = self.are_records and one.key.split(":")[0] == other.key.split(":")[0]
        self.years_apart = abs(one.year - other.year) if one.year and other.year else None
        self.volume, self.page = same_volume(one, other), same_page(one, other)

    @property
    def first_author(self) -> bool | None:
        one, other = self.one, self.other
        if not (one.people and other.people):
            return None
        (surname, initial), (other_surname, other_initial) = one.people[0], other.people[0]
        if surname == other_surname:
            return True
        if initial == other_initial and _alike(surname, other_surname):
            return True
        # Sources take different words of a long name for the surname, or turn a name around.
        words, other_words = (fold(next(filter(None, work.authors))).split() for work in (one, other))
        return _is_among(surname, other_words) or _is_among(other_surname, words)

    @property
    def has_other_initial(self) -> bool:
        initials = {work.people[0][1] for work in (self.one, self.other) if work.people}
        return len(initials - {""}) > 1

    @property
    def any_author(self) -> bool | None:
        return bool(self.one.surnames & self.other.surnames) or self.first_author

    @property
    def venue(self) -> float | None:
        return venues.agreement(self.one.venue, self.other.venue)

    @property
    def title(self) -> Likeness:
        one, other = self.one, self.other
        found = likeness(one.title or "", other.title or "")
        if found < Likeness.SLIPPED and any(map(_prints_whole_title, (one, other), (other, one))):
            return Likeness.SLIPPED
        return found

    @property
    def differ_in_kind(self) -> bool:
        """Whether one is a notice or a referee's report, and the other is not."""
        is_notice, other_is = (work.type in (NOTICE, PEER_REVIEW) for work in (self.one, self.other))
        return is_notice != other_is


def _by_id(pair: _Pair, name: str) -> Verdict | None:
    one, other = pair.one, pair.other
    kind = {"doi": "DOI", "pmid": "PubMed id", "arxiv": "arXiv id"}.get(name.split(":")[0], "id")
    same = f"the same {kind}"
    if pair.are_of_one_source and pair.differ_in_kind:
        return Verdict(Strength.DOUBT, f"the {kind} is the same, but one is a notice")
    if one.letters and other.letters:
        if pair.title >= Likeness.PART:
            if pair.are_of_one_source and pair.any_author is False:
                return Verdict(Strength.DOUBT, f"the {kind} is the same, but the authors are not")
            return Verdict(Strength.ID, f"{same} and title")
        if pair.are_of_one_source:
            # Chapters are often given their book's DOI.
            return Verdict(Strength.DOUBT, f"the {kind} is the same, but the title is not")
        is_printed = one.letters in title_key(other.text) or other.letters in title_key(one.text)
        is_vouched = is_printed or pair.any_author or (pair.any_author is None and pair.are_records)
        if are_unrelated(one.letters, other.letters) and not is_vouched:
            return Verdict(Strength.DOUBT, f"the {kind} is the same, but the title and the authors are not")
    elif pair.first_author and pair.page is not False:
        return Verdict(Strength.ID, f"{same} and first author")
    elif pair.volume and pair.page:
        return Verdict(Strength.ID, f"{same}, volume and page")
    is_main = name in {f"doi:{one.doi}"} & {f"doi:{other.doi}"} or kind != "DOI"
    if pair.any_author is False and (pair.page is False or pair.volume is False or not is_main):
        return Verdict(Strength.DOUBT, f"the {kind} is the same, but the authors and the place are not")
    return Verdict(Strength.ID_ALONE if is_main else Strength.WEAK, same)


def _by_title(pair: _Pair) -> Verdict | None:
    one, other, title = pair.one, pair.other, pair.title
    if pair.differ_in_kind and pair.are_records:
        return None
    if pair.volume and pair.page and pair.years_apart in (0, 1) and pair.first_author:
        # Abstracts and letters share a page, and a journal may number each issue's pages from 1.
        is_related = not (pair.are_records or are_unrelated(one.letters, other.letters))
        if title >= Likeness.PART or is_related:
            return Verdict(Strength.PLACE_AND_TITLE, "the same first author, title, volume and page")
    if not title:
        is_translated = not pair.are_records and pair.volume and pair.page and pair.first_author
        return _by_place(pair, at_most=Strength.LIKELY) if is_translated else None
    is_distinctive = min(len(one.letters), len(other.letters)) >= DISTINCTIVE_LETTERS
    if pair.any_author is False and not is_distinctive:
        return None
    against = _against_title(pair)
    if title == Likeness.NEAR and not (pair.volume and pair.page is not False and not pair.are_records):
        against.insert(0, "the titles differ a little")
    elif title < Likeness.EQUAL and pair.are_of_one_source and not pair.page and not (one.doi or other.doi):
        # Authors give their sequels nearly one title. Only a record that lacks the other's DOI looks a copy.
        against.insert(0, "the titles differ a little")
    if against:
        return Verdict(Strength.DOUBT, against[0]) if len(against) == 1 else None
    is_same_time = pair.years_apart is not None
    support = bool(pair.any_author) + is_same_time + (is_distinctive and title >= Likeness.SLIPPED)
    if pair.are_records and not pair.any_author:
        # A column's name recurs in each issue of a journal.
        support = support + bool(pair.page) + (not pair.are_of_one_source) - 1
    if support < 2 or (title <= Likeness.PART and not (pair.first_author and pair.years_apart == 0)):
        return Verdict(Strength.DOUBT, "too little is known besides the title")
    if one.is_preprint != other.is_preprint:
        return Verdict(Strength.LIKELY, "a preprint with the same title and authors")
    if title == Likeness.EQUAL:
        return Verdict(Strength.WEAK if pair.years_apart else Strength.TITLE, _with_support("the same", pair))
    is_weak = title <= Likeness.PART or pair.years_apart
    return Verdict(Strength.WEAK if is_weak else Strength.LIKELY, _with_support("nearly the same", pair))


def _with_support(same: str, pair: _Pair) -> str:
    more = ["authors"] * bool(pair.any_author) + ["year"] * (pair.years_apart == 0)
    return f"{same} title" + (f", with the same {' and '.join(more)}" if more else "")


def _against_title(pair: _Pair) -> list[str]:
    """What says that two works of one title are two."""
    one, other, apart = pair.one, pair.other, pair.years_apart
    against = ["no author is shared"] * (pair.any_author is False)
    if one.is_preprint != other.is_preprint:
        early, late = (one, other) if one.is_preprint else (other, one)
        is_late = early.year and late.year and not -1 <= late.year - early.year <= PREPRINT_YEARS
        return against + ["the years differ"] * bool(is_late)
    venue = pair.venue
    is_same_venue = venue is not None and venue >= _SAME_VENUE
    kinds = {venues.is_meeting(work.venue, work.type) for work in (one, other)}
    if kinds == {True, False} and not is_same_venue and not pair.page:
        against.append("one is a conference paper and the other an article")
    elif venue is not None and not pair.page and not pair.volume:
        is_elsewhere = venue < _SAME_VENUE if pair.are_of_one_source else venue < _LIKE_VENUE
        if is_elsewhere and (pair.are_records or apart or pair.page is False):
            against.append("the venues differ")
    # A paper that is online early is often dated a year before its issue.
    may_be_early = is_same_venue and kinds != {True} and not (pair.are_of_one_source and pair.volume is None)
    # Proceedings are dated by their meeting or by their printing.
    may_be_early = may_be_early or (bool(pair.page) and one.page_range == other.page_range)
    may_be_revised = one.is_preprint and not pair.are_of_one_source
    if apart and (apart > 1 or (pair.are_records and not may_be_early)) and not may_be_revised:
        against.append("the years differ")
    differing = [pair.volume, pair.page].count(False)
    if differing > (not pair.are_records):
        against.append("the volumes or pages differ")
    if have_other_dois(one, other):
        against.append("the DOIs differ")
    if have_other_coauthors(one, other) and len(one.surnames & other.surnames) == 1 and not pair.page:
        against.append("the co-authors differ")
    elif pair.are_records and pair.first_author is False and len(one.surnames ^ other.surnames) > 2:
        against.append("most authors differ")
    fewer, more = sorted((one.references, other.references))
    if pair.are_of_one_source and not pair.page and _TELLING_REFERENCES <= fewer < 0.8 * more:
        against.append("one lists many more references")
    return against


def _by_place(pair: _Pair, at_most: Strength = Strength.ID) -> Verdict | None:
    """For a work without a title, which is how Web of Science gives every reference."""
    found = _place_verdict(pair)
    if found and found.strength < Strength.PLACE and have_other_dois(pair.one, pair.other):
        return None
    return found and found._replace(strength=min(found.strength, at_most))


def _place_verdict(pair: _Pair) -> Verdict | None:
    one, other, author, apart = pair.one, pair.other, pair.first_author, pair.years_apart
    if pair.are_of_one_source or (pair.differ_in_kind and not pair.page):
        return None
    venue, page = pair.venue, min(one.page_range[:1] + other.page_range[:1], key=len, default="")
    is_same_venue, is_other_venue = (venue or 0) >= _SAME_VENUE, venue is not None and venue < _LIKE_VENUE
    if pair.volume and pair.page:
        if author and apart == 0:
            is_sure = not is_other_venue and not have_other_coauthors(one, other)
            strength = Strength.PLACE if is_sure else Strength.LIKELY
            return Verdict(strength, "the same first author, year, volume and page")
        if author and (apart or 0) <= 2 and not is_other_venue:
            return Verdict(Strength.LIKELY, "the same first author, volume and page")
        is_telling = pair.any_author is not False or (venue == 1 and len(page) > 2)
        if apart == 0 and is_same_venue and is_telling and page != "1":
            return Verdict(Strength.LIKELY, "the same source, year, volume and page")
    if not author or apart != 0 or have_other_coauthors(one, other):
        return None
    if (
        pair.page
        and pair.volume is None
        and (not is_other_venue or (len(page) > 1 and not pair.has_other_initial))
    ):
        is_telling = page != "1"
        if is_telling or (venue or 0) >= _LIKE_VENUE:
            strength = Strength.LIKELY if is_telling else Strength.WEAK
            return Verdict(strength, "the same first author, year and page")
    if pair.has_other_initial:
        return None
    if pair.page and is_same_venue:
        return Verdict(Strength.WEAK, "the same first author, year, source and page")
    if pair.volume is False or pair.page is False:
        return None
    if pair.volume and not is_other_venue:
        return Verdict(Strength.LIKELY, "the same first author, year, source and volume")
    if any(map(_abbreviates_title, (one, other), (other, one))):
        return Verdict(Strength.LIKELY, "the same first author, year and abbreviated title")
    if is_same_venue:
        return Verdict(Strength.WEAK, "the same first author, year and source")
    return None


def _is_within(one: Work, other: Work) -> bool:
    """Whether one cites a page inside the other's range."""
    single, whole = sorted((one.page_range, other.page_range), key=len)
    if len(single) != 1 or len(whole) != 2 or not all(map(str.isdecimal, single + whole)):
        return False
    return int(whole[0]) <= int(single[0]) <= int(whole[1])


def _abbreviates_title(untitled: Work, titled: Work) -> bool:
    """A book's title stands where a journal's name would."""
    if untitled.letters or not titled.title or untitled.volume_number:
        return False
    words, title = venues.venue_words(untitled.venue), venues.venue_words(titled.title)
    is_start = bool(words and title) and words[0][:1] == title[0][:1]
    return is_start and (venues.agreement(untitled.venue, titled.title) or 0) >= _SAME_VENUE


def _prints_whole_title(printed: Work, other: Work) -> bool:
    """The parser may end a title at a stop within it. The printed text still has the whole."""
    is_longer = len(other.letters) >= max(DISTINCTIVE_LETTERS, len(printed.letters) + 1)
    return is_longer and printed.letters in other.letters and other.letters in title_key(printed.text)


def _alike(surname: str, other: str) -> bool:
    short, long = sorted((surname, other), key=len)
    is_part = len(short) > 3 and (long.startswith(short) or long.endswith(short))
    return is_part or (len(short) > 3 and fuzz.ratio(short, long) >= 75)


def _is_among(surname: str, words: list[str]) -> bool:
    return len(surname) > 1 and (surname in words or (len(surname) > 4 and surname in "".join(words)))
