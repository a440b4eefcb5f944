"""Text and people's names in forms that can be compared."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_WORD = re.compile(r"[^\W_]+")
_UMLAUT = re.compile(r"(?<=[aou])e")
_TITLES = frozenset({"dr", "prof", "professor", "sir", "mr", "mrs"})
_SUFFIX = re.compile(r"(?:[,\s]+(?:[JS]r\.?|II|III|IV|Ph\.?\s?D\.?|\d{4}|\(.*?\)))+\s*$")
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


@lru_cache(maxsize=1 << 16)
def person_key(name: str | None) -> str:
    """The last word of the family name and the first initial, or "" for no name.

    `Jarke J. van Wijk`, `van Wijk, J.J.`, `J. VAN WIJK` and `van Wijk JJ` all give `wijk j`, and
    `Müller` equals `Mueller`. Namesakes share a key, so it compares the authors of two papers and
    never identifies a person in a corpus.
    """
    family, given = _family_and_given(_SUFFIX.sub("", (name or "")[:_LONGEST_NAME]))
    family_words = fold(family).split()
    given_words = [word for word in fold(given).split() if word not in _TITLES]
    if not family_words:
        return " ".join(given_words)
    return f"{_UMLAUT.sub('', family_words[-1])} {given_words[0][0] if given_words else ''}".strip()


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
