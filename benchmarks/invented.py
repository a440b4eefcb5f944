"""Invented words, names and ids for the generated dump, a column at a time and ready for JSON strings."""

from functools import cache
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

FIELD_KEYWORD = "lattice folding"
"""The subject of topic 0. Neither of its words appears anywhere else."""

_COMMON = """the of and a to in for is we that on with this are by an as be from which can our based data
model system method results using paper algorithm network approach proposed performance problem analysis
information time design learning new control image process two between different application user framework
structure number show study set function high research software evaluation optimal efficient distributed
dynamic computing communication service detection feature graph search knowledge wireless mobile security
simulation neural linear optimization complexity language technique environment experimental adaptive
parallel estimation classification recognition memory protocol architecture theory logic scheduling signal
semantic visual social energy robust random query channel sensor video clustering inference verification"""
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bcdfgklmnprstvz", "aeiou")]
_VOCABULARY = 200_000
_DEPARTMENTS = ["Computer Science", "Electrical Engineering", "Mathematics", "Informatics", "Automation"]
_UNITS = ["Department of ", "Dept. of ", "School of ", "Faculty of ", "Laboratory of "]
_COUNTRIES = ["USA", "China", "Germany", "UK", "Japan", "France", "Canada", "Italy", "India", "Brazil"]
_VENUES = ["Journal of ", "International Conference on ", "Transactions on ", "Workshop on "]


def join(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def join_groups(items: pa.Array, counts: np.ndarray, separator: str) -> pa.Array:
    offsets = np.append(0, counts.cumsum()).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, items), separator)


def uniform(numbers: np.ndarray, salt: int) -> np.ndarray:
    """A draw from [0, 1) that is always the same for one number and salt."""
    return (_mix(numbers, salt) >> np.uint64(11)) / 2.0**53


def hex_ids(numbers: np.ndarray, seed: int, prefix: str) -> pa.Array:
    """24 hexadecimal digits, which differ for different numbers."""
    digits = np.frombuffer(_mix(numbers, seed).tobytes().hex().encode(), "S16")
    return join(
        f"{prefix}{seed % 65536:04x}", pa.array(digits, pa.binary(16)).cast(pa.binary()).cast(pa.string())
    )


def phrases(rng: np.random.Generator, lengths: np.ndarray) -> pa.Array:
    """Runs of words whose frequencies follow Zipf's law."""
    words, draws = _words(), _zipf_draws()
    return join_groups(words.take(draws[rng.integers(len(draws), size=lengths.sum())]), lengths, " ")


def subjects(topics: np.ndarray) -> pa.Array:
    phrase = join(_words().take(_pick(topics, 2, 3_000) + 40), " ", _invented(topics))
    return pc.if_else(topics == 0, FIELD_KEYWORD, phrase)


def people(numbers: np.ndarray) -> pa.Array:
    given = _names((uniform(numbers, 3) ** 2 * 5_000).astype(int))
    family = _names((uniform(numbers, 4) ** 3 * 300_000).astype(int))
    return join(given, " ", family, _choice(["", "", "", "", "", "", "", "ová", "ü"], numbers, 5))


def affiliations(institutions: np.ndarray, spellings: np.ndarray) -> pa.Array:
    """One of an institution's many spellings: with a unit, a postcode, a country or a source's debris."""
    city = _names(institutions)
    name = pc.if_else(
        institutions % 3 == 0,
        join(_choice(["University of ", "University of ", "Univ. of "], spellings, 6), city),
        join(
            city, _choice([" University", " Institute of Technology", " State University"], institutions, 7)
        ),
    )
    subject = pc.if_else(
        uniform(spellings, 8) < 0.5,
        _choice(_DEPARTMENTS, spellings, 9),
        pc.ascii_capitalize(_words().take(_pick(spellings, 10, 300) + 22)),
    )
    unit = pc.if_else(uniform(spellings, 11) < 0.8, join(_choice(_UNITS, spellings, 12), subject, ", "), "")
    postcode = join(" ", pc.cast(10_000 + institutions + _pick(spellings, 13, 20), pa.string()))
    address = join(", ", city, pc.if_else(uniform(spellings, 14) < 0.4, postcode, ""), ", ")
    address = join(address, _choice(_COUNTRIES, institutions, 15))
    debris = _choice(["", "", "", "", "", "", "#TAB#", "|c|"], spellings, 16)
    return join(unit, name, pc.if_else(uniform(spellings, 17) < 0.75, address, ""), debris)


def venues(numbers: np.ndarray) -> pa.Array:
    return join(_choice(_VENUES, numbers, 18), _names(numbers), " Systems")


def _mix(numbers: np.ndarray, salt: int) -> np.ndarray:
    """The finalizer of SplitMix64, which maps 64 bits to 64 bits one to one."""
    bits = numbers.astype(np.uint64) + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


def _pick(numbers: np.ndarray, salt: int, among: int) -> np.ndarray:
    return (uniform(numbers, salt) * among).astype(int)


def _choice(options: list[str], numbers: np.ndarray, salt: int) -> pa.Array:
    return pa.array(options).take(_pick(numbers, salt, len(options)))


def _invented(numbers: np.ndarray) -> pa.Array:
    """A word of three syllables, different for each number below 75³."""
    syllables, base = pa.array(_SYLLABLES), len(_SYLLABLES)
    scattered = (numbers.astype(np.int64) * 100_003 + 12_345) % base**3
    return join(*(syllables.take(scattered // base**place % base) for place in range(3)))


def _names(numbers: np.ndarray) -> pa.Array:
    return pc.ascii_capitalize(join(_invented(numbers), "n"))


@cache
def _words() -> pa.Array:
    dirt = ['\\"so-called\\"', "naïve", "O(n\\\\log n)", "©", "NumberInt(7)", "NaN"]
    rare = join(_invented(np.arange(_VOCABULARY)), "l")
    return pa.concat_arrays([pa.array(_COMMON.split()), rare[:1_000], pa.array(dirt), rare[1_000:]])


@cache
def _zipf_draws() -> np.ndarray:
    shares = np.cumsum(1 / (np.arange(len(_words())) + 2.7) ** 1.15)
    return shares.searchsorted(np.linspace(0, shares[-1], 1 << 20, endpoint=False)).astype(np.int32)
