"""Text and people's names in forms that can be compared."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_WORD = re.compile(r"[^\W_]+")
_UMLAUT = re.compile(r"(?<=[aou])e\B")
_TITLES = frozenset({"dr", "prof", "professor", "sir", "mr", "mrs"})
_ADDITIONS = r"(?:[,\s]+(?:[JS]r\.?|II|III|IV|Ph\.?\s?D\.?|et\.? al\.?|\d{4}))*"
_SUFFIX = re.compile(rf"(?=[,\s]){_ADDITIONS}(?:[,\s]+\(.*\){_ADDITIONS})?\s*$")
_INITIALS = re.compile(r"(?:[^\W\d_][.\-‐]*){1,3}")
_LONGEST_NAME = 200

_GROUP_WORDS = frozenset(
    """academy administration agency alliance association bureau centre coalition collaboration collaborations
    collaborative collaborators collective commission committee community company consortium consortia
    contributors cooperative corporation department developers federation foundation gmbh group groups
    hospital inc initiative institute institutes institution investigators laboratories laboratory llc ltd
    ministry network organisation organization participants partnership program programme project
    registry researchers secretariat society subcommittee taskforce team trialists university workgroup
    arbeitsgemeinschaft arbeitsgruppe asociacion comite consorcio gesellschaft groupe grupo gruppe gruppo
    institut instituto sociedad sociedade societa societe studiengruppe universidad universitat universite
    """.split()  # noqa: SIM905
)
_GROUP_WORDS_OR_SURNAMES = frozenset(
    """board center cohort college council force forum lab nations office panel party service study survey
    trial union""".split()  # noqa: SIM905
)
_UNSPACED_GROUP = re.compile(
    "(?:[协協学學究员員][会會]|[作究题写家]组|大[学學]|研究[所院班]|中心|グループ|학회|위원회)$"
)
_ACRONYM = re.compile(r"\b[A-Z][A-Z\d]{3,}\b")
_BEFORE_GROUP = re.compile(r"^(?:(?:and|for|on behalf of) )?(?:the )?")
_PLACEHOLDER = re.compile(
    r"(?:(?:a|an|and|the) )?(?:(?:anon|anonym|anonyme|anonymous|anonymus|unknown|unnamed|unidentified|"
    r"various|authors?|editors?|editorial|staff|others|none|null|undefined|et al|et alii|n a|n n|na na|"
    r"no (?:authors?|name)(?: name)?(?: listed| given| available)?|not (?:available|given|specified)|"
    r"佚名|匿名)(?: |$))+\d*"
)
_ASIDE = re.compile(r"\(.*?\)|(?<=\s)[\"“‘'].+?[\"”’'](?=\s)")
"""A nickname within a name."""
_PLAIN = re.compile(r"[A-Z](?:[a-z]+|\.)(?: [A-Z]\.)* [A-Z][a-z]{2,}")
"""Most names are like `Ann B. Ash`, and are read five times as fast by taking them apart at the spaces."""
_NOT_ONLY_NAMES = (
    _GROUP_WORDS
    | _GROUP_WORDS_OR_SURNAMES
    | _TITLES
    | frozenset(re.findall("[a-z]{2,}", _PLACEHOLDER.pattern)) - {"an", "na", "al"}
    | {"author", "editor"}
)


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
    never identifies a person in a corpus. The key of a group is its whole name, and a placeholder such as
    `Anonymous` has none.
    """
    return key_and_given_name(name)[0]


def name_words(name: str) -> list[str]:
    """A person's given names and then family names, folded. A group and a placeholder have none.

    Each initial is a word, and a hyphen stays within the first.
    """
    if _PLAIN.fullmatch(name):
        words = name.lower().replace(".", "").split()
        if _NOT_ONLY_NAMES.isdisjoint(words):
            return words
    name = _without_suffix(name)
    folded = fold(name)
    if _PLACEHOLDER.fullmatch(folded) or _is_group(name, folded.split()):
        return []
    family, given = _family_and_given(_ASIDE.sub(" ", name).strip() or name)
    words = []
    for word in given.split():
        if _are_initials(word, all_capitals=name.isupper()):
            words += fold(word).replace(" ", "")
        elif (folded := fold(word)) and folded not in _TITLES:
            words += folded.split() if words or "." in word else [folded.replace(" ", "-")]
    return words + fold(family).split()


def without_umlauts(word: str) -> str:
    """`muller` for `mueller`."""
    return _UMLAUT.sub("", word)


def may_be_one_person(name: str | None, other: str | None) -> bool:
    """Whether they have one `person_key`, and first given names that are equal unless one is an initial."""
    (key, given), (other_key, other_given) = key_and_given_name(name), key_and_given_name(other)
    return bool(key) and key == other_key and (given == other_given or "" in (given, other_given))


def is_group(name: str | None) -> bool:
    """Whether an author is a consortium, a collaboration, a committee or an organization."""
    bare = _without_suffix(name)
    return _is_group(bare, fold(bare).split())


@lru_cache(maxsize=1 << 16)
def key_and_given_name(name: str | None) -> tuple[str, str]:
    """The `person_key`, and the first given name without hyphens, or "" where there are only initials."""
    whole, name = name or "", _without_suffix(name)
    folded_name = fold(name)
    if _PLACEHOLDER.fullmatch(folded_name):
        return "", ""
    if _is_group(name, folded_name.split()):
        return _group_key(whole), ""
    family, given = _family_and_given(name)
    family_words = fold(family).split()
    given_words = [
        (word, folded) for word in given.split() if (folded := fold(word)) and folded not in _TITLES
    ]
    if not family_words:
        return " ".join(folded for _, folded in given_words), ""
    family = without_umlauts(family_words[-1])
    if not given_words:
        return family, ""
    word, first = given_words[0]
    is_written = max(map(len, first.split())) > 1 and not _are_initials(word, all_capitals=name.isupper())
    return f"{family} {first[0]}", first.replace(" ", "") if is_written else ""


def _without_suffix(name: str | None) -> str:
    return _SUFFIX.sub("", (name or "")[:_LONGEST_NAME])


def _is_group(name: str, words: list[str]) -> bool:
    if not _GROUP_WORDS.isdisjoint(words):
        return True
    if _GROUP_WORDS_OR_SURNAMES.isdisjoint(words):
        return not name.isascii() and _UNSPACED_GROUP.search(name) is not None
    # Eduard Study is a person, and the Framingham Heart Study and the ARIC Study are not.
    others = [word for word in words if len(word) > 1 and word not in _GROUP_WORDS_OR_SURNAMES]
    has_acronym = not name.isupper() and any(each.lower() in others for each in _ACRONYM.findall(name))
    return len(others) > 1 or has_acronym or words[-2:] in (["task", "force"], ["united", "nations"])


def _group_key(name: str) -> str:
    """Some sources turn a group's name around as they do a person's: `Collaboration, ATLAS`."""
    last, _, rest = name.partition(",")
    return _BEFORE_GROUP.sub("", fold(f"{rest} {last}" if len(last.split()) == 1 else name))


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
