"""Abstracts that a source ships as each word's positions."""


def from_inverted_index(positions: dict[str, list[int]]) -> str:
    words = {position: word for word, places in positions.items() for position in places}
    return " ".join(map(words.__getitem__, sorted(words)))
