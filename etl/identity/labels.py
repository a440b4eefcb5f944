"""A readable name for an institution that the corpus only gives in short words or in capitals."""

import re

from fieldrank.etl.identity.words import ABBREVIATIONS, STATES, words_of
from fieldrank.etl.names import unaccented

_HAS_ABBREVIATION = rf"(?i)(?:^|[ -])(?:{'|'.join(ABBREVIATIONS)}|nat|cent)(?:$|[ .,-])"
_WORD = re.compile(r"(?:\w\.){2,}|\w+&\w+|&|[^\s&.]+")
_is_syllable = re.compile(r"(?i)[b-z]?[hlrw]?[aeiouy]{1,2}(?:[lmnrstkx]|ng|[sct]h|[b-z]e)?").fullmatch
_SHORT_WORDS = {
    **{"n": "North", "no": "Northern", "s": "South", "so": "Southern", "e": "East", "w": "West"},
    **{"nat": "", "cent": ""},
}
_BEFORE_UNIVERSITY = {"tech": "Technical", "technol": "Technological"}
_BEFORE_SCIENCES = frozenset(
    {"academy", "medical", "agriculture", "applied", "life", "health", "social", "natural"}
)
_LINKS = {"center": "for", "agency": "for", "society": "for", "hospital": "", "clinic": "", "foundation": ""}
_ENGLISH = frozenset(
    {
        "university",
        "institute",
        "college",
        "academy",
        "school",
        "ministry",
        "department",
        "museum",
        "bureau",
        "office",
        *_LINKS,
    }
)


def best_labels(namings: str) -> str:
    """A query for each key's commonest well-written label, and whether all of its labels are poor."""
    return f"""
        SELECT key, arg_min(label, (is_poor, -n, label)) AS label, bool_and(is_poor) AS is_poor FROM (
            SELECT key, label, n, split_part(label, ', ', 1) AS name,
                regexp_matches(name, '{_HAS_ABBREVIATION}')
                OR name IN (lower(name), upper(name)) AND name LIKE '% %' AS is_poor
            FROM (SELECT key, label, sum(count) AS n FROM {namings} GROUP BY ALL)
        ) GROUP BY key"""


def spelled_out(label: str) -> str:
    """`Univ Fed Ashford` becomes `Federal University of Ashford`."""
    name, comma, place = label.partition(", ")
    tokens = _WORD.findall(name)
    if len(tokens) < 2:
        return label
    is_one_case = name.isupper() or name.islower()
    words, kinds = words_of([unaccented(token) for token in tokens])
    if not is_one_case and "University" in tokens and "." not in name:
        return label
    spelled = [_spelled(tokens, words, kinds, at, is_one_case) for at in range(len(tokens))]
    if not is_one_case and all(new in (old, "and") for old, new in zip(tokens, spelled, strict=True)):
        return label
    if "o" not in kinds and "C" not in kinds and "9" not in kinds:
        spelled = _with_link(spelled, words, kinds)
    return " ".join(spelled) + comma + place


def _spelled(tokens: list[str], words: tuple[str, ...], kinds: str, at: int, is_one_case: bool) -> str:
    token, short = tokens[at], tokens[at].lower()
    if token == "&":
        return token if "C" in kinds else "and"
    if short in _SHORT_WORDS and kinds[at] in "NMSL":
        return _SHORT_WORDS[short] or words[at].title()
    if short == "sci" and at and words[at - 1] in _BEFORE_SCIENCES and at == len(tokens) - 1:
        return "Sciences"
    if short in _BEFORE_UNIVERSITY and kinds[at + 1 : at + 2] == "U" and words[:at] not in STATES:
        return _BEFORE_UNIVERSITY[short]
    if forms := ABBREVIATIONS.get(short):
        return forms[0] if re.match("[SMUILD]|&[SP]*[UILD]", kinds[at + 1 :]) else forms[-1]
    if not is_one_case:
        return token
    if kinds[at] in "o&" and at and len(token) > 1:
        return short
    is_acronym = kinds[at] in "PC" and len(token) <= 3 and not _is_syllable(token)
    return token.upper() if is_acronym else re.sub(r"'S\b", "'s", token.title())


def _with_link(spelled: list[str], words: tuple[str, ...], kinds: str) -> list[str]:
    """Puts back the `of` or `for` after the word that says what the institution is."""
    heads = [at for at, word in enumerate(spelled) if word.lower() in _ENGLISH]
    head = next((at for at in heads if kinds[at] == "U"), next(iter(heads), None))
    if head is None:
        return spelled
    if head == 0 and (adjectives := re.match("U(M+)[PN]", kinds)):
        end = adjectives.end(1)
        english = ("Technical" if word == "technology" else word.title() for word in words[1:end])
        return [*english, spelled[0], "of", *spelled[end:]]
    link = _LINKS.get(words[head], "of")
    is_named_before = kinds[head] == "U" and "P" in kinds[:head] and kinds[head + 1 : head + 2] == "P"
    if (
        not link
        or is_named_before
        or not re.match("[SMPN][^UIL]*$", kinds[head + 1 :])
        or words[-1].isdigit()
    ):
        return spelled
    return [*spelled[: head + 1], link, *spelled[head + 1 :]]
