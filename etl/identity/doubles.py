"""Pairs of names that may be one thing, for the user to judge. Names are compared within small blocks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

from rapidfuzz.distance import OSA

from fieldrank.etl.identity.known import BY_ID
from fieldrank.etl.identity.words import key_of
from fieldrank.etl.names import fold, slug

LARGEST_BLOCK = 30
_FILLERS = frozenset({"of", "the", "on", "and", "in", "for", "at", "de", "acm", "ieee", "international"})


def similar_names(names: Sequence[str]) -> dict[tuple[int, int], str]:
    """The positions of organizations or venues that look alike, and how. Names come largest first."""
    keys = [key_of(name) for name in names]
    words = [[word for word in fold(name).split() if word not in _FILLERS] for name in names]
    initials = ["".join(word[0] for word in each) if len(each) > 2 else "".join(each) for each in words]
    pairs = {}
    for a, b in _within_blocks(len(names), lambda at: [keys[at][:5], keys[at].partition("-")[0][-5:]]):
        if keys[a] == keys[b]:
            pairs[a, b] = "the same words"
        elif len(keys[a].partition("-")[0]) >= 6 and OSA.distance(keys[a], keys[b]) == 1:
            pairs[a, b] = "one letter differs"
        elif _is_within(names[a], names[b]) or _is_within(names[b], names[a]):
            pairs[a, b] = "one name is part of the other"
    for a, b in _within_blocks(len(names), lambda at: [initials[at]]):
        if len(initials[a]) > 2 and sorted([len(words[a]), len(words[b])]) == [1, len(initials[a])]:
            pairs.setdefault((a, b), "initials")
    return {
        (a, b): how for (a, b), how in pairs.items() if not {slug(names[a]), slug(names[b])} <= BY_ID.keys()
    }


def _within_blocks(count: int, blocks_of: Callable[[int], list[str]]) -> list[tuple[int, int]]:
    blocks = defaultdict(list)
    for at in range(count):
        for kind, block in enumerate(blocks_of(at)):
            if block:
                blocks[kind, block].append(at)
    return sorted({pair for block in blocks.values() for pair in combinations(block[:LARGEST_BLOCK], 2)})


def _is_within(short: str, long: str) -> bool:
    """`Ash University of Technology` goes on with "of", and is another university than `Ash University`."""
    _, found, rest = f" {fold(long)} ".partition(f" {fold(short)} ")
    return bool(found) and not rest.startswith("of ")
