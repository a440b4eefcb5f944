"""Printed lines to headed paragraphs. Captions and footnotes stay out of the sentences they interrupt."""

import re
from collections.abc import Sequence

from fieldrank.etl.fulltext.document import Kind
from fieldrank.etl.fulltext.lines import CAPTION, Joiner, Line, usual_size, usual_spacing
from fieldrank.etl.fulltext.passages import Passage
from fieldrank.etl.fulltext.sections import Outline

_NUMBER = re.compile(
    r"(?:(\d{1,2}\.?|[IVX]{1,4}\.)|\d{1,2}(?:\.\d{1,2}){1,3}\.?|[A-H](?:\.\d{0,2})?) (?=[A-Z])"
)
_STANDARD = re.compile(
    r"(?i:abstract|summary|introduction|background|related works?|(?:materials? and )?method(?:s|ology)?"
    r"|results(?: and discussions?)?|discussions?|conclusions?(?: and future work)?|experiments|evaluation"
    r"|acknowledge?ments?|appendix(?: \w)?|references|bibliography)[.:]?"
)
_RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT) ?[.:—–-] ?")


def passages_of(lines: Sequence[Line], join: Joiner) -> list[Passage]:
    size = usual_size(lines)
    body = [line for line in lines if line.has_size(size)]
    spacing = usual_spacing(body)
    widths = sorted(line.right - line.left for line in body) or [0.0]
    width = widths[len(widths) * 3 // 4]
    main_styles = {_style(line) for line in lines if _STANDARD.fullmatch(_unnumbered(line.text))}
    is_numbered = any(
        _NUMBER.match(line.text) and _STANDARD.fullmatch(_unnumbered(line.text)) for line in lines
    )
    outline = Outline()
    paragraphs: list[tuple[str, int, list[Line], Kind]] = []
    open_paragraphs: dict[bool, list[Line]] = {}
    previous, in_caption = None, False
    for line in lines:
        is_next = previous is not None and _is_next(line, previous, spacing)
        in_caption = (in_caption and is_next) or (not is_next and bool(CAPTION.match(line.text)))
        is_free = not is_next or previous is None or previous.ends_sentence or not open_paragraphs
        if not in_caption and _is_heading(line, size, width, is_free=is_free):
            number = _NUMBER.match(line.text)
            is_styled = (
                not is_numbered and _style(line) in main_styles and _style(line) != (size, False, False)
            )
            is_main = bool(number[1]) if number else is_styled or bool(_STANDARD.fullmatch(line.text))
            outline.enter(_unnumbered(line.text).rstrip(".:"), is_main=is_main)
            open_paragraphs.clear()
        else:
            if abstract := _RUN_IN_ABSTRACT.match(line.text):
                outline.enter("Abstract", is_main=True)
                open_paragraphs.clear()
                line.text = line.text[abstract.end() :]
            is_body = line.has_size(size) and not in_caption
            paragraph = open_paragraphs.get(is_body)
            if not paragraph or _breaks(paragraph[-1], line, spacing, width) or not (is_body or is_next):
                paragraph = open_paragraphs[is_body] = []
                kind: Kind = "caption" if in_caption else "note" if line.size < 0.85 * size else "prose"
                paragraphs.append((outline.heading, outline.section, paragraph, kind))
            paragraph.append(line)
        previous = line
    return [
        Passage(heading, section, join(own).strip(), (), kind) for heading, section, own, kind in paragraphs
    ]


def _style(line: Line) -> tuple[float, bool, bool]:
    return line.size, line.is_bold, line.text.isupper()


def _unnumbered(text: str) -> str:
    number = _NUMBER.match(text)
    return text[number.end() :] if number else text


def _is_next(line: Line, previous: Line, spacing: float) -> bool:
    return line.is_below(previous) and line.baseline - previous.baseline < 1.3 * spacing


def _is_heading(line: Line, size: float, width: float, *, is_free: bool) -> bool:
    words = _unnumbered(line.text)
    if not 3 < len(words) < 90 or not words[0].isupper() or line.size < 0.78 * size:
        return False
    if _STANDARD.fullmatch(words):
        return is_free or words[-1] != "."
    is_short = line.right - line.left < 0.85 * width
    is_set_off = line.size > 1.08 * size or (line.is_bold and line.size > 0.94 * size)
    is_wording = re.search(r"[\[\]=;]|\d{4}|[,.]$|\d \d", words) is None
    # `A` may be an appendix's letter or an article.
    is_sentence = line.text.startswith("A ") and re.search(r" [a-z]{5}", words)
    is_numbered = words != line.text and not is_sentence and line.has_size(size)
    return is_free and is_wording and (is_set_off or (is_numbered and is_short))


def _breaks(above: Line, line: Line, spacing: float, width: float) -> bool:
    """Whether a new paragraph begins. None begins in the middle of a sentence."""
    follows_a_gap = line.is_below(above) and not _is_next(line, above, spacing)
    if not above.ends_sentence:
        return follows_a_gap and line.text[:1].isupper() and above.right - above.left < 0.85 * width
    is_indented = line.is_below(above) and line.left - above.left > 0.6 * line.size
    is_unwrapped = len(above.text) > 200
    is_short = above.right - above.left < 0.85 * width
    return not line.text[:1].islower() and (follows_a_gap or is_indented or is_short or is_unwrapped)
