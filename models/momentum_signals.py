"""What is known of each paper at one time, as the columns from which `momentum` learns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fieldrank.models.attrank import attrank
from fieldrank.models.cohorts import cohort_means
from fieldrank.models.columns import kept, total
from fieldrank.models.corpus import Floats, Ints, Mask
from fieldrank.models.links import Links, incidence

FADING = 0.6
"""What is left of a citation, or of a paper's newness, after a year."""
_CONTEXT_PRIOR = 0.05
_TEXTS_AT_ONCE = 100_000


class Signal(NamedTuple):
    part: str
    """The part of the forecast that it counts towards."""
    values: Floats
    prior: float = 0
    """Its coefficient before any data is seen."""
    stiffness: float = 10
    """The ridge penalty on leaving the prior."""


def signals(links: Links, ages: Ints) -> Iterator[Signal]:
    """Age and citations, and then the paper's context, which matters only while it is little cited."""
    records = links.records
    # Nothing was learnt of ages beyond the oldest record's.
    age = np.minimum(ages, ages[records].max()).astype(np.float32)
    newness, log_age = FADING**age, np.log1p(age)
    yield Signal("age", log_age, prior=-1)
    yield Signal("age", np.minimum(age, 20) / 10)
    yield from (Signal("age", (age == years).astype(np.float32)) for years in range(3))

    out = links.made.astype(np.float32)
    counts = links.references.T @ np.column_stack([newness, 0.3**age, 0.85**age, 8 * 0.7**age / (out + 3)])
    recent, latest, lasting, selective = (counts[:, at] for at in range(4))
    breadth = links.received_from_others(0.7**age, ages)
    recent_by_others = (recent - links.received_from_own(newness) / 2).astype(np.float32)
    yield Signal("citations", np.log1p(lasting), prior=1)
    for count in (latest, selective, recent_by_others, breadth):
        yield Signal("citations", np.log1p(count))
    yield Signal("citations", np.log(attrank(links) * links.papers, dtype=np.float32))
    yield from (Signal("citations", np.log1p(recent) * term) for term in (1, log_age))

    # A cited-only work's context is unknown, which is not the same as poor.
    doubt, context = records / (1 + recent), list(_context(links, age, recent))
    moments = total(_moments, records, records * 0.8**age, *(values for _, values in context))
    means = moments[1:] / moments[0]
    for weighted_mean, mean, square in means:
        part, values = context.pop(0)
        spread = np.float32(np.sqrt(max(square - mean**2, 0)) + 0.05)
        yield Signal(
            part, (values - np.float32(weighted_mean)) * doubt / spread, _CONTEXT_PRIOR, stiffness=400
        )


def _moments(records: Mask, weights: Floats, *columns: Floats) -> Floats:
    """The weighted sum, and the records' sum and sum of squares, of 1 and then of each column."""
    weights = weights[records].astype(np.float64)
    wide = (values[records].astype(np.float64) for values in (records, *columns))
    return np.array([(weights @ values, values.sum(), values @ values) for values in wide])


def _context(links: Links, age: Floats, recent: Floats) -> Iterator[tuple[str, Floats]]:
    cohorts, records, references = age.astype(np.int16), links.records, links.references
    for counts in (links.reference_counts, links.made):
        yield (
            "references",
            np.log((counts + 1) / (cohort_means(counts, cohorts, records) + 1), dtype=np.float32),
        )
    yield "references", np.log((references @ recent + 1) / (links.made + 1), dtype=np.float32)
    yield from (("authors", np.log1p(count)) for count in _teams(links, recent, FADING**age))

    shared = {
        "authors": links.authors,
        "venue": links.venues,
        "words": links.words,
        "references": references,
        "citing papers": references.T,
    }
    expected = cohort_means(recent, cohorts, records)
    traits = np.column_stack([recent, expected, FADING**age, np.ones_like(age)]).astype(np.float32)
    traits = kept(traits * records[:, None])
    usual = (traits.sum(axis=0, dtype=np.float64) / records.sum()).astype(np.float32)
    for part, tie in shared.items():
        sums = (traits * 0 if tie is None else _among_neighbours(tie, traits)) + usual
        cited, due, new, number = (sums[:, at] for at in range(4))
        yield part, np.log((cited + 0.1) / (due + 0.1))
        yield part, np.log(new / number)
        yield part, np.log(new + 0.1)
        if part == "authors":
            yield part, np.log(cited + 0.1)


def _teams(links: Links, recent: Floats, newness: Floats) -> list[Floats]:
    """Each team's size and, from other papers, its best author's citations and its first author's output."""
    careers = (links.authors.T @ np.column_stack([recent, newness]).astype(np.float64)).astype(np.float32)
    cited, written = careers[:, 0], careers[:, 1]
    return [
        links.authors @ np.ones_like(cited),
        (links.highest_of_authors(cited) - recent).clip(0),
        (links.first_authors @ written - newness).clip(0),
    ]


def _among_neighbours(tie: sparse.sparray, traits: Floats) -> Floats:
    """Sums the traits of the other papers that share an author, a word or the like with each paper.

    Each shared thing adds about the mean of its papers, so a common word counts no more than a rare one.
    """
    totals = tie.T @ traits
    weights = 1 / (totals[:, -1:] + 5)
    sums = tie @ np.column_stack([totals * weights, weights])
    return np.maximum(sums[:, :-1] - sums[:, -1:] * traits, 0)


def words_of(texts: Sequence[str] | None) -> sparse.csr_array | None:
    """Which words of four letters or more each paper's text holds."""
    return None if texts is None else spelled_words(texts)[0]


def spelled_words(texts: Sequence[str]) -> tuple[sparse.csr_array, pa.Array]:
    """`words_of`, and the word of each column."""
    vocabulary = pa.array([], pa.string())
    numbers, counts = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        some = pa.array(texts[start : start + _TEXTS_AT_ONCE], pa.string())
        split = pc.utf8_split_whitespace(pc.utf8_lower(pc.replace_substring(some, "-", " ")))
        words = pc.utf8_trim(pc.list_flatten(split), ".,:;!?()[]\"'")
        kept = pc.greater_equal(pc.utf8_length(words), 4)
        words = words.filter(kept).dictionary_encode()
        vocabulary = pc.unique(pa.concat_arrays([vocabulary, words.dictionary]))
        numbers.append(pc.index_in(words.dictionary, vocabulary).take(words.indices).to_numpy())
        counts.append(np.bincount(pc.list_parent_indices(split).filter(kept), minlength=len(some)))
    matrix = incidence(np.concatenate(numbers), np.cumsum(np.concatenate(counts)), len(vocabulary))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix, vocabulary
