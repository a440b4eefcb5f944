"""The words of papers, as a sparse matrix."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fieldrank.models.corpus import Ints

FUNCTION_WORDS = frozenset(
    """a about above across after against all along also although am among an and any are around as at be
    because been before behind being below between beyond both but by can cannot could did do does doing done
    during each either et even ever every few for from further had has have having he her here his how however
    i if in into is it its itself just many may me might more most much must my neither no nor not now of off
    often on once one only onto or other others our out over per rather same several shall she should since so
    some such than that the their them then there therefore these they this those though through thus to too
    toward towards under until up upon us use used uses using versus very via vs was we well were what when
    where whether which while who whom whose why will with within without would yet you your""".split()  # noqa: SIM905
)
_EDGES = re.compile(r"^[\W_]+|['’]s\W*$|[\W_]+$")
_PLURAL = re.compile(r"(?<=..)(?:(?<=[^aeiou])(ies)|(?<=ss|sh|ch)es|(?<=x)es|(?<=[^sui])s)$")


def singular(word: str) -> str:
    """The same for the two numbers of most English nouns. It need not be a word."""
    return _PLURAL.sub(lambda ending: "y" if ending[1] else "", word)


class Vocabulary:
    """Numbers the words of one batch of texts after another."""

    def __init__(self) -> None:
        self._words: dict[str, int] = {}
        self._spellings: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._words)

    def alphabetical(self) -> Ints:
        """Each word's place in the order of the alphabet."""
        return pc.rank(pa.array(list(self._words), pa.string())).to_numpy().astype(np.int32) - 1

    def numbers(self, spellings: Iterable[str]) -> list[int]:
        """-1 for what says nothing of a subject."""
        known = self._spellings
        return [known[each] if each in known else self._add(each) for each in spellings]

    def _add(self, spelling: str) -> int:
        word = _EDGES.sub("", spelling)
        is_empty = len(word) < 2 or word in FUNCTION_WORDS or word.isdigit()
        number = -1 if is_empty else self._words.setdefault(singular(word), len(self._words))
        self._spellings[spelling] = number
        return number


class _Spelled(NamedTuple):
    spellings: list[str]
    counts: sparse.csr_array
    """A row for each text, and a column for each spelling."""


def _spelled(texts: pa.Array) -> _Spelled:
    # Splitting at spaces and cleaning only the distinct spellings is several times faster than a pattern.
    lists = pc.ascii_split_whitespace(pc.replace_substring(texts, "-", " "))
    found = lists.flatten().dictionary_encode()
    starts = np.append(0, lists.value_lengths().fill_null(0).to_numpy().cumsum()).astype(np.int32)
    places = np.ones(len(found), np.float32), found.indices.to_numpy(), starts
    counts = sparse.csr_array(places, (len(texts), len(found.dictionary)))
    return _Spelled(pc.utf8_lower(found.dictionary).to_pylist(), counts)


def word_counts(
    texts: Iterable[pa.Array], mapped: Callable[..., Iterable[_Spelled]] = map
) -> sparse.csr_array:
    """How often each text holds each word. The texts come in batches, of which there is at least one.

    Most of the work is done through `mapped`, which may use threads.
    """
    vocabulary, parts = Vocabulary(), []
    for spellings, counts in mapped(_spelled, texts):
        words = np.array(vocabulary.numbers(spellings), np.int32)
        starts = np.append(0, np.cumsum(words >= 0)).astype(np.int32)
        meanings = np.ones(starts[-1], np.float32), words[words >= 0], starts
        parts.append(counts @ sparse.csr_array(meanings, (len(words), len(vocabulary))))
    for part in parts:
        part.resize(part.shape[0], len(vocabulary))
    counts = sparse.vstack(parts, "csr")
    # So the order in which the texts came leaves no trace, even in the rounding of a sum.
    counts = sparse.csr_array(
        (counts.data, vocabulary.alphabetical()[counts.indices], counts.indptr), counts.shape
    )
    counts.sort_indices()
    return counts
