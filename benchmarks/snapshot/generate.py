"""Writes a snapshot of invented works in OpenAlex's layout, a column at a time.

A work has a title, a DOI, a year, a type, a venue, a topic, 3.5 authors, most with an institution, and ten
references on average. It lacks the abstract, raw affiliations, keywords, concepts and locations of a real
one, and all that Fieldrank passes over. So a record takes 1.4 kB, where real ones average 3 to 5.
"""

import string
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from fieldrank.etl.workers import cores

KEYWORD = "membrane computing"
"""It is in the titles of one subject. Four fifths of the references stay inside their subject."""
_YEARS, _GROWTH = range(1970, 2026), 0.05
_AT_ONCE = 25_000


def generate(folder: Path, works: int, subject_size: int = 20_000, file_size: int = 100_000) -> None:
    subjects = max(works // subject_size, 1)
    with ThreadPoolExecutor(cores()) as threads:
        list(threads.map(partial(_write, folder, works, subjects, file_size), range(0, works, file_size)))


def _write(folder: Path, works: int, subjects: int, size: int, first: int) -> None:
    path = folder / f"works/updated_date={np.datetime64('2025-01-01') + first // size}/part_0000.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    end = min(first + size, works)
    with igzip.open(path, "wb", compresslevel=1) as file:
        for start in range(first, end, _AT_ONCE):
            lines = _lines(np.arange(start, min(start + _AT_ONCE, end)), works, subjects)
            file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])


def _lines(at: np.ndarray, works: int, subjects: int) -> pa.Array:
    """Works are numbered in the order of time."""
    rng, subject = np.random.default_rng(at[0]), at % subjects
    years = _YEARS[0] + (np.log1p(at / works * np.expm1(_GROWTH * len(_YEARS))) / _GROWTH).astype(int)
    words = _listed(_words().take(rng.zipf(1.3, 8 * len(at)) % len(_words())), np.full(len(at), 8), " ")
    venue, topic = subject * 20 + rng.integers(20, size=len(at)), subject * 9 + rng.integers(9, size=len(at))
    return _filled(
        '{{"id":"https://openalex.org/W{id}","doi":"https://doi.org/10.5555/{id}","title":"{title}{keyword}",'
        '"publication_year":{year},"type":"{type}","is_retracted":{retracted},"primary_location":{{"source":'
        '{{"id":"https://openalex.org/S{venue}","display_name":"Journal of {venue_name}"}}}},'
        '"topics":[{{"id":"https://openalex.org/T{topic}","display_name":"{topic_name} studies",'
        '"score":0.99}}],"authorships":[{authors}],"referenced_works":[{references}]}}\n',
        id=_ids(at),
        title=words,
        keyword=pc.if_else(subject == 0, f" in {KEYWORD}", ""),
        year=pc.if_else(rng.random(len(at)) < 0.001, "null", pa.array(years).cast(pa.string())),
        type=pc.if_else(rng.random(len(at)) < 0.01, "paratext", "article"),
        retracted=pc.if_else(rng.random(len(at)) < 0.0005, "true", "false"),
        venue=venue,
        venue_name=_named(venue),
        topic=topic,
        topic_name=_named(topic),
        authors=_authors(at, subjects, rng),
        references=_references(at, subjects, rng),
    )


def _ids(at: np.ndarray) -> np.ndarray:
    return 10**9 + at * 2_654_435_761 % (1 << 32)


def _references(at: np.ndarray, subjects: int, rng: np.random.Generator) -> pa.Array:
    """Mostly to recent works, with a heavy tail of much-cited ones. One in a hundred names no work."""
    counts = rng.geometric(1 / 16.2, len(at)) * (rng.random(len(at)) < 0.65)
    # Pairs that cite only each other, which real data has too, are what PageRank is slowest to settle on.
    counts[at % 2000 < 2] = 1
    citing = np.repeat(at, counts)
    turn = (citing // subjects * rng.random(len(citing)) ** 0.45).astype(np.int64)
    fame = np.minimum(rng.geometric(0.55, len(citing)) - 1, 12)
    subject = (
        np.where(rng.random(len(citing)) < 0.8, citing, rng.integers(subjects, size=len(citing))) % subjects
    )
    cited = np.where(citing % 2000 < 2, citing ^ 1, (turn >> fame << fame) * subjects + subject)
    ids = np.where(rng.random(len(cited)) < 0.01, _ids(cited) + (1 << 32), _ids(cited))
    return _listed(_filled('"https://openalex.org/W{id}"', id=ids), counts, ",")


def _authors(at: np.ndarray, subjects: int, rng: np.random.Generator) -> pa.Array:
    """A person writes in one subject, for some years. A few write much, and one in thirty has no id."""
    counts = 1 + rng.poisson(2.5, len(at))
    work = np.repeat(at, counts)
    turn = (work // subjects * rng.uniform(0.6, 0.9, len(work))).astype(np.int64)
    output = np.minimum(rng.geometric(0.45, len(work)) - 1, 7)
    person = (turn >> output << output) * subjects + work % subjects
    places = np.arange(20_000)
    institutions = _filled(
        '{{"id":"https://openalex.org/I{id}","display_name":"University of {name}","ror":"https://ror.org/0{id}"}}',
        id=places + 10**7,
        name=_named(places),
    )
    authorships = _filled(
        '{{"author":{{"id":{id},"display_name":"{given} {family}"}},"institutions":[{institution}]}}',
        id=pc.if_else(
            rng.random(len(work)) < 1 / 30, "null", _filled('"https://openalex.org/A{id}"', id=_ids(person))
        ),
        given=_named(person % 997),
        family=_named(person // 7),
        institution=pc.if_else(
            rng.random(len(work)) < 0.7, institutions.take(person * 7919 % len(places)), ""
        ),
    )
    return _listed(authorships, counts, ",")


@cache
def _words() -> pa.Array:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aiou"]
    return pa.array([a + b + c for a in syllables for b in syllables for c in syllables])


def _named(numbers: np.ndarray) -> pa.Array:
    return pc.ascii_capitalize(_words().take(numbers * 7907 % len(_words())))


def _filled(template: str, **columns: np.ndarray | pa.Array) -> pa.Array:
    """`str.format` for each row."""
    texts = {name: pa.array(values).cast(pa.string()) for name, values in columns.items()}
    parts = [
        part
        for text, name, *_ in string.Formatter().parse(template)
        for part in (text, texts.get(name or "", ""))
    ]
    return pc.binary_join_element_wise(*(part for part in parts if len(part)), "")


def _listed(texts: pa.Array, counts: np.ndarray, separator: str) -> pa.Array:
    return pc.binary_join(pa.ListArray.from_arrays(np.append(0, counts.cumsum()), texts), separator)
