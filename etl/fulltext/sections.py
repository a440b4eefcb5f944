"""Headings to the three classes of section in Phocus's table 1, by keywords."""

import re

BACKGROUND, BODY, CONCLUSION = range(3)

_KEYWORDS = {
    BACKGROUND: r"introduction|background|(?:related|previous|prior|existing) (?:work|research|stud|literat)"
    r"|literature (?:review|survey)|review of (?:the )?literature|state.of.the.art|^motivation"
    r"|^abstract|^statement of need",
    CONCLUSION: r"conclu[sd]|^(?:general )?discussion|future (?:work|research|direction)|outlook"
    r"|^limitations|acknowledg|^appendi|^funding|^final remarks|^summary and|contributions$",
    BODY: r"method|material|result|experiment|evaluation|approach|^case (?:report|stud)|implementation",
}
_PATTERNS = {section: re.compile(pattern) for section, pattern in _KEYWORDS.items()}
_NUMBER = re.compile(r"^(?:[\d.]+|[ivx]+\.|[a-z][.\d]+)\s*")


def named_section(heading: str) -> int | None:
    """The class that a heading's words name, if any."""
    words = _NUMBER.sub("", heading[:200].casefold())
    return next((section for section, pattern in _PATTERNS.items() if pattern.search(words)), None)


class Outline:
    """Follows the headings of a document. A subsection has its section's class, unless it is related work."""

    def __init__(self) -> None:
        self.heading = ""
        self.section = self._main_section = BACKGROUND

    def enter(self, heading: str, *, is_main: bool) -> None:
        named = named_section(heading)
        self.heading = heading
        if is_main and heading:
            self._main_section = BODY if named is None else named
        self.section = BACKGROUND if named == BACKGROUND else self._main_section
