"""The record that every reader of labels yields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Span = tuple[int, int]


@dataclass(frozen=True)
class LabelledCitation:
    """One mention of a cited work, with whatever people said about it."""

    paragraph: Sequence[str]
    sentence: int = 0
    span: Span | None = None
    """The target's marker within the citing sentence."""
    other_spans: Sequence[Span] = ()
    section: int | None = None
    is_prose: bool = True
    citing: str = ""
    cited: str = ""
    cited_author: str = ""
    """The first author's surname."""
    cited_year: int | None = None
    labels: Mapping[str, int] = field(default_factory=dict)
    """A class number for each task. `class` is Phocus's 0 to 3; `polarity` is the sentiment plus 1."""
    context: Mapping[int, bool] = field(default_factory=dict)
    """For each labelled neighbour of the citing sentence, whether it is context."""
    tokens: Sequence[tuple[int, int, int, bool]] = ()
    """Sentence, start and end of each token of the paragraph, and whether it is in the citation span."""


@dataclass(frozen=True)
class LabelledReference:
    """One entry of a paper's reference list, with how much it mattered to that paper."""

    citing: str
    mentions: Sequence[LabelledCitation]
    importance: int
    """0 or more. Only its order within the citing paper counts."""
    title: str = ""
    citing_title: str = ""
    author_overlap: float = 0.0
    citing_abstract: str = ""
