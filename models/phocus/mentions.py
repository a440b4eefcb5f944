"""What the citation models are given, and what they give back."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Mention:
    """One place where a paper cites a work."""

    paragraph: Sequence[str]
    """The sentences of the paragraph."""
    sentence: int
    """Which of them cites the work."""
    span: tuple[int, int] | None = None
    """The characters of the work's marker within that sentence, where they are known."""
    other_spans: Sequence[tuple[int, int]] = ()
    """The markers of other works within that sentence."""
    section: int | None = None
    """0: introduction or related work; 1: main body; 2: conclusion and the rest. None: not known."""
    is_prose: bool = True
    """False in a caption, a table or a note."""

    @property
    def text(self) -> str:
        return self.paragraph[self.sentence]

    @property
    def weight(self) -> float:
        """How much it counts as evidence."""
        return 1.0 if self.is_prose else 0.5


@dataclass(frozen=True)
class CitedWork:
    """One entry of a reference list, with every place that cites it."""

    mentions: Sequence[Mention]
    author_overlap: float = 0.0
    title: str = ""
    citing_title: str = ""
    citing_abstract: str = ""


@dataclass(frozen=True)
class MentionReading:
    """A model's reading of one mention. The factors are those of Phocus's table 1 and section 2.3."""

    context_a: str
    """The related sentences before the citing one."""
    context_b: str
    """The related sentences after it."""
    span: str
    """The words that speak of the cited work. An ellipsis stands for words left out between them."""
    sentiment: int
    """Toward the cited work: -1, 0 or 1."""
    cit_word: int
    """The number of words in context_a, the citing sentence and context_b."""
    citation_class: int
    use: float = 0.0
    """The probability that it uses or extends the work."""
    fault: float = 0.0
    """How sure the encoder is, from 0 to 1, that it faults the work."""


@dataclass(frozen=True)
class Reading:
    """A model's reading of one cited work."""

    citation_class: int
    """0 to 3: see `bands.CLASS_NAMES`."""
    score: float
    """The ranker's score, from 0 to 1."""
    local_factor: float
    """`bands.local_factor(citation_class, score)`, from -1 to 1."""
    mentions: Sequence[MentionReading] = ()
    """In the order of `CitedWork.mentions`."""
    order: Sequence[int] = ()
    """Their indices, from the one that does most to decide the class."""
    criticism: float = 0.0
    """The confidence, from 0 to 1, that the citing paper faults the work."""
    objection: str | None = None
    """The sentence that most suggests so, with its context_b, unless the confidence is next to nothing."""
    model_version: str = ""
    """See `versions.model_version`."""
