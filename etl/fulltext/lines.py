"""The printed line, which PDF and plain text both become, and the joining of lines into running text."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

CAPTION = re.compile(r"(?i:fig\.?|figure|table) ?[\dIVX]{1,4}(?:[:|]|\.? [A-Z]|\.?$)")

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-‐\xad]$")
_LINK = re.compile(r"(?:https?:|www\.|\b10\.\d{4,5}/|(?i:doi)[:.]\S*10\.)\S*$|\b10\.$|\bhttps?$")
_ENDS_SENTENCE = re.compile(r"[.!?:][\"'”’)\]]*[⁰¹²³⁴-⁹⁻,]*$")


@dataclass(slots=True)
class Line:
    """Positions are in points from the page's top left. Plain text has one size, and one long page."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    cells: Sequence[str] = ()
    """The parts of the text, if it has wide gaps."""
    inner: tuple[float, float] = (0.0, 0.0)
    """Its left without the first word, and its right without the last."""

    @property
    def ends_sentence(self) -> bool:
        return _ENDS_SENTENCE.search(self.text[-30:]) is not None

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) <= 0.06 * size

    def is_below(self, other: "Line") -> bool:
        """Whether this line follows the other in one column."""
        overlaps = self.left < other.right + 2 * self.size and other.left < self.right + 2 * self.size
        return self.page == other.page and self.baseline > other.baseline and overlaps


def usual_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=1.0)


def usual_spacing(lines: Sequence[Line]) -> float:
    """The distance between the baselines of a paragraph: the lower quartile of all distances."""
    pairs = itertools.pairwise(lines)
    steps = sorted(below.baseline - above.baseline for above, below in pairs if below.is_below(above))
    steps = [step for step in steps if step > 0.8 * lines[0].size]
    return steps[len(steps) // 4] if steps else 12.0


class Joiner:
    """Joins lines. The document's own spelling decides whether a hyphen at a line's end is kept."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        was_broken = False
        for line in lines:
            words, is_broken = _WORD.findall(line.text.lower()), line.text.endswith(("-", "‐", "\xad"))
            self._words.update(words[was_broken : len(words) - is_broken])
            was_broken = is_broken

    def __call__(self, lines: Sequence[Line]) -> str:
        pieces = [line.text for line in lines[:1]]
        last_word = "".join(pieces)[-200:].rpartition(" ")[2]
        for line in lines[1:]:
            first_word = line.text[:200].partition(" ")[0]
            glue = " "
            if _LINK.search(last_word) and _continues_link(last_word, first_word):
                glue = ""
            elif broken := _BROKEN.search(last_word):
                glue = ""
                if not self._keeps_hyphen(broken[1], first_word):
                    pieces[-1] = pieces[-1][:-1]
            elif last_word[-1:] in ("–", "-", "—", "⁻") and len(last_word) > 1:
                glue = ""
            pieces.append(glue + line.text)
            last_word = (last_word + glue + line.text)[-200:].rpartition(" ")[2]
        return "".join(pieces).replace("\xad", "")

    def _keeps_hyphen(self, head: str, following: str) -> bool:
        tail = _WORD.match(following)
        if not tail or (tail[0][0].isupper() and not head.isupper()):
            return True
        head, rest = head.lower(), tail[0].lower()
        if head + rest in self._words:
            return False
        are_words = min(len(head), len(rest)) > 3 and {head, rest} <= self._words
        return are_words or f"{head}-{rest}" in self._words


def _continues_link(link: str, following: str) -> bool:
    if re.fullmatch(r"\(?[A-Z][a-z]+[,.:]?|\(?(?:19|20)\d\d\)?[,.]|PMID:?|\[.*|\(accessed", following):
        return False
    if link.endswith((",", ";")):
        return False
    return link[-1] in "/-_:(" or re.search(r"[\d/]|\w\.\w", following) is not None
