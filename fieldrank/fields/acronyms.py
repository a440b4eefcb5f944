"""The acronyms that may stand for a field's keywords."""

import re
from collections import Counter
from collections.abc import Sequence

import pyarrow.compute as pc

from fieldrank.fields import terms, texts
from fieldrank.graphdb.export import Nodes
from fieldrank.graphdb.schema import PAPER
from fieldrank.loading.reading import CorpusReader

_MOST = 3
_SAMPLE = 2000
_SMALL_WORDS = {"a", "an", "and", "for", "in", "of", "on", "the", "to", "with"}


def acronyms(corpus: CorpusReader, keywords: Sequence[str], matches: Nodes) -> list[str]:
    """Those that the matches put in brackets after a keyword, the commonest first, and its initials."""
    defining = rf"(?:{terms.pattern(keywords)}) ?\((?P<acronym>[A-Z][A-Za-z0-9]{{0,6}}[A-Z])s?\)"
    defined: Counter[str] = Counter()
    for some in map(texts.joined, corpus.parts(PAPER, texts.COLUMNS, matches[:_SAMPLE])):
        defined.update(pc.struct_field(pc.extract_regex(some, defining), "acronym").drop_null().to_pylist())
    words = [[word for word in terms.words(keyword) if word not in _SMALL_WORDS] for keyword in keywords]
    initials = ["".join(word[0] for word in each).upper() for each in words]
    # "Virtual reality (IVR)" defines a longer phrase.
    found = [each for each, _ in defined.most_common() if each[0] in {letters[:1] for letters in initials}]
    found += [each for each in initials if re.fullmatch("[A-Z]{2,8}", each)]
    given = {"".join(each) for each in words}
    return [each for each in dict.fromkeys(found) if each.lower() not in given][:_MOST]


def pattern(acronym: str) -> str:
    """A whole word in these capitals, or its plural."""
    return rf"\b{acronym}s?\b"
