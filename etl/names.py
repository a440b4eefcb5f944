"""Text and people's names in forms that can be compared."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_WORD = re.compile(r"[^\W_]+")
_UMLAUT = re.compile(r"(?<=[aou])e\B")
_TITLES = frozenset({"dr", "prof", "professor", "sir", "mr", "mrs"})
_ADDITIONS = r"(?:[,\s]+(?:[JS]r\.?|II|III|IV|Ph\.?\s?D\.?|\d{4}))*"
_SUFFIX = re.compile(rf"(?=[,\s]){_ADDITIONS}(?:[,\s]+\(.*\){_ADDITIONS})?\s*$")
_INITIALS = re.compile(r"(?:[^\W\d_][.\-‐]*){1,3}")
_LONGEST_NAME = 200


class _Latin(dict[int, str]):
    """A `str.translate` table that spells Latin letters and signs in ASCII, and keeps other scripts.

    Transliteration would give different Chinese or Korean names one spelling.
    """

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kind = unicodedata.category(character)
        if kind == "Cf" or 0x300 <= code < 0x370:
            spelled = ""
        elif kind[0] in "LM" and not unicodedata.name(character, "").startswith(("LATIN", "MODIFIER")):
            spelled = character
        else:
            spelled = anyascii(character) if kind[0] in "LNP" else " "
        self[code] = spelled
        return spelled


_LATIN = _Latin({code: chr(code) for code in range(128)})


def unaccented(text: str) -> str:
    """Latin letters without accents, and plain quotes and dashes. Case and punctuation stay."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.replace("´", "'")).translate(_LATIN)


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation: `D'Amélio-Groß` is `damelio gross`."""
    return " ".join(_WORD.findall(_APOSTROPHES.sub("", unaccented(text).casefold())))


def slug(text: str) -> str:
    return fold(text).replace(" ", "-")


def person_key(name: str | None) -> str:
    """The last word of the family name and the first initial, or "" for no name.

    `Jarke J. van Wijk`, `van Wijk, J.J.`, `J. VAN WIJK` and `van Wijk JJ` all give `wijk j`, and
    `Müller` equals `Mueller`. Namesakes share a key, so it compares the authors of two papers and
    never identifies a person in a corpus.
    """
    return key_and_given_name(name)[0]


def may_be_one_person(name: str | None, other: str | None) -> bool:
    """Whether they have one `person_key`, and first given names that are equal unless one is an initial."""
    (key, given), (other_key, other_given) = key_and_given_name(name), key_and_given_name(other)
    return bool(key) and key == other_key and (given == other_given or "" in (given, other_given))


@lru_cache(maxsize=1 << 16)
def key_and_given_name(name: str | None) -> tuple[str, str]:
    """The `person_key`, and the first given name without hyphens, or "" where there are only initials."""
    name = _SUFFIX.sub("", (name or "")[:_LONGEST_NAME])
    family, given = _family_and_given(name)
    family_words = fold(family).split()
    given_words = [
        (word, folded) for word in given.split() if (folded := fold(word)) and folded not in _TITLES
    ]
    if not family_words:
        return " ".join(folded for _, folded in given_words), ""
    family = _UMLAUT.sub("", family_words[-1])
    if not given_words:
        return family, ""
    word, first = given_words[0]
    is_written = max(map(len, first.split())) > 1 and not _are_initials(word, all_capitals=name.isupper())
    return f"{family} {first[0]}", first.replace(" ", "") if is_written else ""


def _family_and_given(name: str) -> tuple[str, str]:
    family, _, given = name.partition(",")
    if given.strip():
        return family, given
    words = re.sub(r"\.(?=\w\w)", ". ", family).split()
    end = len(words)
    while end > 1 and _are_initials(words[end - 1], all_capitals=name.isupper()):
        end -= 1
    if end < len(words) and not _are_initials(words[0], all_capitals=name.isupper()):
        return " ".join(words[:end]), " ".join(words[end:])
    return " ".join(words[-1:]), " ".join(words[:-1])


def _are_initials(word: str, *, all_capitals: bool) -> bool:
    """In a name that is all capitals, `LI` is a family name, and only `L` or `L.I.` are initials."""
    if all_capitals and len(word) > 1 and "." not in word:
        return False
    return word.isupper() and _INITIALS.fullmatch(word) is not None
