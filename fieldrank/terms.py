"""Search terms as regular expressions that match whole words, whatever the hyphens, case, accents or number.

The patterns are in Java's syntax, because Neo4j runs them.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from fieldrank.errors import RequestError

LONGEST_TERM = 200

_HYPHEN = r"\-\u00ad\u2010-\u2015"
_BETWEEN_WORDS = rf"[{_HYPHEN}\s\u00a0_/.&'\u2019]{{0,3}}"
_INSIDE_SHORT_PART = rf"[{_HYPHEN}]?"
_INSIDE_WORD = rf"[{_HYPHEN} ]?"
_SHORTEST_PART = 3
_NOT_PLURAL = {"news", "aids", "lens", "means", "series", "species", "bias", "atlas", "canvas", "chaos"}
_IRREGULAR = [
    ("child", "children"),
    ("person", "people"),
    ("woman", "women"),
    ("mouse", "mice"),
    ("automaton", "automata"),
    ("criterion", "criteria"),
    ("phenomenon", "phenomena"),
    ("hedron", "hedra"),
    ("corpus", "corpora"),
    ("stimulus", "stimuli"),
    ("spectrum", "spectra"),
    ("vertex", "vertices"),
    ("vortex", "vortices"),
    ("index", "indices"),
    ("matrix", "matrices"),
    ("ysis", "yses"),
    ("thesis", "theses"),
    ("nosis", "noses"),
]


def pattern(terms: Iterable[str]) -> str:
    """Matches the whole of a text that holds any of the terms."""
    return rf"(?s).*?(?:{'|'.join(map(_term, terms))})(?![\p{{L}}\p{{N}}]|\+\+|#).*"


def words(term: str) -> list[str]:
    """In lower case and without accents. The signs of `C++` and `C#` belong to their word."""
    return re.findall(r"[^\W_]+(?:\+\+|#)?", "".join(map(_base, unicodedata.normalize("NFKC", term).lower())))


def number_forms(word: str) -> set[str]:
    """The word in the singular and the plural. A form that is no English word finds nothing."""
    singulars = {word}
    if word not in _NOT_PLURAL and not word.endswith("ss"):
        for ending, singular in ((r"(?<=...)s$", ""), (r"(?<=..)ies$", "y"), (r"(?<=..[sxzho])es$", "")):
            singulars.add(re.sub(ending, singular, word))
    forms = set(singulars)
    for singular in singulars:
        if singular.endswith(("s", "x", "z", "ch", "sh", "o")):
            forms.add(f"{singular}es")
        if re.search("[^aeiou]y$", singular):
            forms.add(f"{singular[:-1]}ies")
        if len(singular) > 1 and not singular.endswith("s") and f"{singular}s" not in _NOT_PLURAL:
            forms.add(f"{singular}s")
    for pair in _IRREGULAR:
        for ending, other in (pair, pair[::-1]):
            if word.endswith(ending):
                forms.add(word.removesuffix(ending) + other)
    return forms


def _term(term: str) -> str:
    if len(term) > LONGEST_TERM:
        raise RequestError(f"A search term may have {LONGEST_TERM} characters, and one has {len(term)}.")
    if not (found := words(term)):
        raise RequestError(f"The search term {term!r} holds no letter or digit.")
    # Looking behind only after the first letter has matched keeps a scan of all abstracts quick.
    rest = _BETWEEN_WORDS.join(_word(word, skip=int(place == 0)) for place, word in enumerate(found))
    return rf"{_letter(found[0][0])}(?<![\p{{L}}\p{{N}}].){rest}"


def _word(word: str, skip: int) -> str:
    """`treemap` may be written `tree-map` or `tree map`, but `notable` is not `no table`."""
    spellings = []
    for form in sorted(form for form in number_forms(word) if form[:skip] == word[:skip]):
        parts = []
        for place in range(skip, len(form)):
            if place:
                is_long = _SHORTEST_PART <= place <= len(form) - _SHORTEST_PART
                parts.append(_INSIDE_WORD if is_long else _INSIDE_SHORT_PART)
            parts.append(_letter(form[place]))
        spellings.append("".join(parts))
    return f"(?:{'|'.join(spellings)})"


def _letter(letter: str) -> str:
    forms = {letter, *_accented()[letter]}
    forms |= {form.upper() for form in forms if len(form.upper()) == 1}
    return f"[{''.join(sorted(forms))}]"


def _base(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else letter


@cache
def _accented() -> dict[str, list[str]]:
    letters = defaultdict(list)
    for letter in map(chr, range(0xC0, 0x180)):
        if letter.islower():
            letters[_base(letter)].append(letter)
    return letters
