"""The words of institutions' names: what each means, its kind, and the key that a name reduces to.

A kind is one character, so that the grammar of a name is a regular expression over its kinds:

    U university    I institute, college, hospital    L laboratory, center, school    D department
    C Inc., GmbH    M national, state, royal          S a subject                     N north, new
    P any other     o of, the                         & and                           9 a number
    A street, box   R a person's role, or filler
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import pycountry
from rapidfuzz import process
from rapidfuzz.distance import OSA

from fieldrank.etl.names import unaccented

TOKEN = re.compile(
    r"(?:AT?|R)&[A-Z]\b|[DLdl](?=')|[A-Za-z][A-Za-z\d']*|\d+(?:(?:st|nd|rd|th)\b)?|&|[^\W\x00-\x7f]+"
)
_DOTTED = re.compile(r"\b[A-Z](?:\. ?[A-Z]\b)+\.?")
_AMPERSAND = re.compile(r"\b(A|AT|R) ?(?:&|and) ?([MTDF])\b")
_OLOGY = re.compile(r"(?<=..)olo(?:g(?:y|i[ea]?|ic(?:al|[ao]s?)?|iques?|ische?s?|ii)|ji)$")
_HOSPITAL_ENDINGS = (
    *("krankenhaus", "klinikum", "ziekenhuis", "sjukhus", "sjukhuset", "sykehus", "sykehuset", "sygehus"),
    *("hospital", "hospitalet", "spital"),
)
_STREET_ENDINGS = ("strasse", "str", "weg", "laan", "straat", "gatan", "vej", "gasse", "allee")
_POSTAL_CODE = re.compile(r"\d|[a-z]+\d\d|[a-z]{1,2}\d[a-z]?$")
_OFTEN_MISTYPED = ("university", "institute", "technology", "laboratory", "department", "engineering")
_HEADS = frozenset(
    {"university", "institute", "college", "academy", "hospital", "laboratory", "center", "school"}
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
_NUMERALS = {numeral: str(number) for number, numeral in enumerate(_ROMAN, 1)}
_DIRECTIONS = {"n": "north", "no": "north", "s": "south", "so": "south", "e": "east", "w": "west"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ORDINALS = {str(number): word for number, word in enumerate(_ORDINALS, 1)}
_NATURAL = frozenset({"resources", "history", "science", "conservation"})
_DEPEND_ON_CONTEXT = frozenset({*_NUMERALS, *_DIRECTIONS, *ORDINALS, "nat", "cent", "clinic", "street"})
# These codes of states are also common codes of countries, or of an Australian state.
_AMBIGUOUS_CODES = frozenset({"ca", "de", "in", "il", "co", "wa", "ar", "id", "nl", "sk", "nt", "georgia"})


def knowledge(name: str) -> Iterator[tuple[str, str]]:
    """The lines of one of the files in `knowledge/`, each with the section that it stands in."""
    section = ""
    for line in (Path(__file__).parent / "knowledge" / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            yield section, line


ABBREVIATIONS = {
    short: forms.split("|")
    for _, line in knowledge("abbreviations.txt")
    for short, forms in (entry.split("=") for entry in line.split())
}


def _vocabulary() -> dict[str, tuple[str, str]]:
    vocabulary = {"&": ("and", "&")}
    for kind, line in knowledge("words.txt"):
        for entry in line.split():
            spellings = entry.split("/")
            vocabulary |= dict.fromkeys(spellings, (spellings[0].replace("_", " ").strip(), kind))
    for section, line in knowledge("places.txt"):
        if section == "cities":
            spellings = line.split(" | ")
            vocabulary |= dict.fromkeys(spellings, (spellings[0], "P"))
    return vocabulary


_VOCABULARY = _vocabulary()
_STEM_STARTS = frozenset(word[:4] for word in _VOCABULARY if word.endswith("*"))


@lru_cache(maxsize=1 << 18)
def meaning(token: str) -> tuple[str, str]:
    """A word's usual English spelling, and its kind."""
    word = token.lower().replace("'", "")
    if found := _VOCABULARY.get(word):
        return found
    if forms := ABBREVIATIONS.get(word):
        return meaning(unaccented(forms[-1]))
    word = word.replace("&", "")
    if len(word) == 3 and word[0] in ORDINALS and word[1:].isalpha():
        return word[0], "9"
    if not word.isalpha() and _POSTAL_CODE.match(word):
        return word.removeprefix("0") if len(word) == 2 else word, "9"
    if len(word) == 1:
        return word, "o"
    for length in range(min(len(word), 20) if word[:4] in _STEM_STARTS else 0, 3, -1):
        if found := _VOCABULARY.get(word[:length] + "*"):
            return found
    if (
        8 <= len(word) <= 12
        and word[0] in "deiltu"
        and (near := process.extractOne(word, _OFTEN_MISTYPED, scorer=OSA.distance, score_cutoff=1))
    ):
        return _VOCABULARY[near[0]]
    if "olo" in word and (subject := _OLOGY.search(word)):
        return word[: subject.start()] + "ology", "S"
    if word.endswith(_HOSPITAL_ENDINGS):
        ending = next(each for each in _HOSPITAL_ENDINGS if word.endswith(each))
        return f"{word.removesuffix(ending)} hospital".strip(), "I"
    return word, "A" if word[3:].endswith(_STREET_ENDINGS) else "P"


def join_initials(text: str) -> str:
    """`I.B.M.` becomes `IBM` and `A and M` becomes `A&M`, each of which is one token."""
    if "." in text:
        text = _DOTTED.sub(lambda found: re.sub(r"[. ]", "", found[0]) + " ", text)
    return _AMPERSAND.sub(r"\1&\2", text) if "&" in text or "and" in text else text


def words_of(tokens: Sequence[str]) -> tuple[tuple[str, ...], str]:
    """The tokens' meanings, and their kinds as one string."""
    if len(tokens) < 2:
        word, kind = meaning(tokens[0]) if tokens else ("", "")
        return (word,) * len(tokens), kind
    words, kinds = zip(*map(meaning, tokens), strict=True)
    if _DEPEND_ON_CONTEXT.isdisjoint(words):
        return words, "".join(kinds)
    alone = "".join(kinds)
    words, kinds = zip(*(_in_context(tokens, words, alone, at) for at in range(len(words))), strict=True)
    return words, "".join(kinds)


def _in_context(tokens: Sequence[str], words: tuple[str, ...], kinds: str, at: int) -> tuple[str, str]:
    """What `Paris VII`, `Univ S Florida`, `Hosp 2`, `Nat Hist` and `Cent Hosp` make of their short words."""
    word, before, after = words[at], kinds[at - 1 : at], kinds[at + 1 : at + 2]
    if word in _NUMERALS and "U" in kinds and before == "P" and (len(word) > 1 or after != "P"):
        return _NUMERALS[word], "P"
    if word in _DIRECTIONS and "U" in kinds and after in ("P", "U") and before in ("", "U", "N"):
        return _DIRECTIONS[word], "N"
    if word in ORDINALS and "hospital" in words:
        return ORDINALS[word], "M"
    if word == "no" and "hospital" in words:
        return word, "o"
    if word == "clinic" and len(tokens[at]) == 4 and after in ("S", "M", "L"):
        return word, "S"
    if word == "street" and "hospital" in words[at:]:
        return "st", "P"
    if word == "nat":
        is_natural = not _NATURAL.isdisjoint(words[at + 1 : at + 2])
        return ("natural", "S") if is_natural else ("national", "M")
    if word == "cent":
        return ("center", "L") if after in ("", "o") else ("central", "N")
    return word, kinds[at]


def plain_meaning(word: str) -> str:
    """A quick `meaning` of a word in lower case, which knows whole words only."""
    return _VOCABULARY.get(word, (word,))[0]


def tokens_of(name: str) -> list[str]:
    return TOKEN.findall(join_initials(unaccented(name)))


@lru_cache(maxsize=1 << 18)
def words_in(name: str) -> tuple[tuple[str, ...], str]:
    return words_of(tokens_of(name))


def name_key(words: Sequence[str], kinds: str) -> str:
    """The proper words run together, then the common ones in a fixed order.

    So `Technische Universität Wien` and `Vienna Univ. of Technol.` both give
    `vienna-technology-university`, and `Jiao Tong` equals `Jiaotong`.
    """
    if not kinds.strip("P"):
        return "".join(words)
    proper = ""
    common = []
    for word, kind in zip(words, kinds, strict=True):
        if kind in "PN9AR":
            proper += word
        elif kind not in "o&C":
            common.append(word)
    if not common:
        return proper
    return f"{proper}-{_in_order(*common)}" if proper else _in_order(*common)


@lru_cache(maxsize=1 << 16)
def _in_order(*meanings: str) -> str:
    words = set(" ".join(meanings).split())
    if "hospital" in words:
        # A Centre Hospitalier is a hospital, and a CHRU is a CHU.
        words -= {"center", "regional"} if "university" in words else {"center"}
    if "veterans" in words and "center" in words:
        words -= {"department", "affairs", "administration"}
    return "-".join((*sorted(words - _HEADS), *sorted(words & _HEADS)))


@lru_cache(maxsize=1 << 16)
def key_of(name: str) -> str:
    return name_key(*words_in(name))


def _regions() -> tuple[dict[tuple[str, ...], str], dict[tuple[str, ...], str]]:
    def spelled(name: str) -> tuple[str, ...]:
        return words_in(name)[0]

    countries = {
        spelled(name): country.alpha_2
        for country in pycountry.countries
        for name in (country.name, getattr(country, "common_name", ""), getattr(country, "official_name", ""))
        if name and name != "Georgia"
    }
    for section, line in knowledge("places.txt"):
        if section == "countries":
            code, *names = line.split(" | ")
            countries |= {spelled(name): code for name in names}
    states = {
        spelled(name): "" if name.lower() in _AMBIGUOUS_CODES else code
        for code in ("AU", "CA", "US")
        for state in pycountry.subdivisions.get(country_code=code) or ()
        for name in (state.name, state.code[3:])
    }
    return countries, states


COUNTRIES, STATES = _regions()
"""The country's code by the words of its name, and by those of a state's name ("" where that is unsure)."""


US_STATES = {
    words_in(name)[0]: state.code[3:]
    for state in pycountry.subdivisions.get(country_code="US") or ()
    for name in (state.name, state.code[3:])
}


def state_in(name: str) -> str:
    """The code of the US state that a name spells out, if any."""
    words = words_in(name)[0]
    spans = (words[at : at + length] for length in (2, 1) for at in range(len(words)))
    return next((US_STATES[span] for span in spans if span in US_STATES and len("".join(span)) > 2), "")


def wider_country(code: str) -> str:
    """Addresses in Hong Kong and Macao often say only China."""
    return "CN" if code in ("HK", "MO") else code


def country_name(code: str) -> str:
    country = pycountry.countries.get(alpha_2=code)
    return getattr(country, "common_name", None) or getattr(country, "name", code)


@cache
def region_keys() -> frozenset[str]:
    """The keys of all the provinces and districts of ISO 3166, among which are most large cities."""
    return frozenset(key_of(region.name.removesuffix(" Shi")) for region in pycountry.subdivisions)
