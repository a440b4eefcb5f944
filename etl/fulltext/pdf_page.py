"""A PDF page's characters to lines with their place, size and weight. Raised digits become `¹²`."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from ctypes import c_double, c_int, c_ushort, create_string_buffer
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from fieldrank.etl.fulltext.characters import normalize_printed
from fieldrank.etl.fulltext.lines import Line
from fieldrank.etl.fulltext.superscripts import LOWER, RAISE

_BITMAP_SIZE = 10.0

# PDFium gives U+FFFE or U+0002 for a hyphen at the end of a line, and no line break after it.
_RUN = re.compile(r"(?:\d+|[^\s\d\ufffe\x02]+)[\ufffe\x02]?")
_BETWEEN_RAISED = re.compile(r"(?<=[⁰¹²³⁴-⁹]) ?([,⁻–-]) ?(?=[⁰¹²³⁴-⁹])")
_RAISED_IN_BRACKETS = re.compile(r"[\[(] ?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻, ]{0,200}[\])]")
# In a tight line, PDFium may see no space after a full stop.
_LOST_SPACE = re.compile(r"(?<=[a-z\])]\.)(?=[A-Z][a-z]+ )")
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi|-medi(?:ital)?$)|CMBX|SFBX|\.BI?\b|-Bd|T[BZ]$")


class _Run(NamedTuple):
    """Characters on one baseline with no space between them."""

    text: str
    start: int
    left: float
    right: float
    baseline: float
    size: float
    direction: int
    """Quarter turns of the text on the page."""


class PageReader:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = text_page.raw
        self._x, self._y = c_double(), c_double()
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self.text = self._characters(text_page.count_chars())

    def lines(self, number: int) -> list[Line]:
        """Text that runs across the page's main direction, such as a stamp or an axis label, is left out."""
        runs = [run for match in _RUN.finditer(self.text) for run in self._runs(*match.span())]
        directions = Counter(run.direction for run in runs)
        direction = max(directions, key=directions.__getitem__, default=0)
        rows = _rows([run for run in runs if run.direction == direction])
        lines = (self._line(row, number) for row in _split_at_gutter(rows))
        return [line for line in lines if line.text]

    def _characters(self, count: int) -> str:
        """One character for each of PDFium's indices."""
        buffer = (c_ushort * (2 * count + 2))()
        if count and pdfium.FPDFText_GetText(self._page, 0, count, buffer) == count + 1:
            return "".join(map(chr, buffer[:count]))
        codes = (pdfium.FPDFText_GetUnicode(self._page, index) for index in range(count))
        return "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)

    def _runs(self, start: int, end: int) -> Iterator[_Run]:
        page, matrix, box = self._page, self._matrix, self._box
        pdfium.FPDFText_GetMatrix(page, start, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(page, start)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + matrix.a + matrix.b):
            return
        # Bitmap fonts hold their scale in themselves, and state a size that means nothing.
        size = size if size > 1 else _BITMAP_SIZE
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        # Slanting text is a watermark.
        if abs(turns - round(turns)) > 0.1:
            return
        direction = round(turns) % 4
        left, baseline = self._origin(start, direction)
        if end - start > 1 and abs(self._origin(end - 1, direction)[1] - baseline) > 0.15 * size:
            for index in range(start, end):
                yield from self._runs(index, index + 1)
            return
        # A font's own superscript digits stand on the baseline at full size, and only their ink is raised.
        if direction == 0 and self.text[start].isdigit() and baseline + self._ink_bottom(start) > 0.2 * size:
            baseline, size = baseline - 0.3 * size, 0.7 * size
        pdfium.FPDFText_GetLooseCharBox(page, end - 1, box)
        right = (box.right, box.top, -box.left, -box.bottom)[direction]
        if math.isfinite(left + right + baseline):
            yield _Run(self.text[start:end], start, left, right, baseline, round(size, 1), direction)

    def _ink_bottom(self, index: int) -> float:
        pdfium.FPDFText_GetCharBox(self._page, index, self._x, self._x, self._y, self._x)
        return self._y.value

    def _origin(self, index: int, direction: int) -> tuple[float, float]:
        """Rightward and downward, as the text is read."""
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return ((x, -y), (y, x), (-x, y), (-y, -x))[direction]

    def _line(self, runs: Sequence[_Run], page: int) -> Line:
        sizes: Counter[float] = Counter()
        for run in runs:
            sizes[run.size] += len(run.text)
        size = max(
            size
            for size, count in sizes.items()
            if count >= sizes.total() / 4 or count == max(sizes.values())
        )
        main = [run for run in runs if run.size == size]
        baseline = main[len(main) // 2].baseline
        pieces, was_raised = [], False
        for previous, run in zip([runs[0], *runs], runs, strict=False):
            is_raised = baseline - run.baseline > 0.15 * size and run.size < 0.92 * size
            between = self.text[previous.start + len(previous.text) : run.start]
            follows_a_gap = run.left - previous.right > 0.15 * size or between == " "
            is_note = is_raised and not was_raised and run.text[0].isalpha()
            space = "\t" if run.left - previous.right > 0.8 * size else " " * (follows_a_gap or is_note)
            pieces += [space, run.text.translate(RAISE) if is_raised else run.text]
            was_raised = is_raised
        text = _BETWEEN_RAISED.sub(lambda match: match[1].translate(RAISE), "".join(pieces))
        text = _RAISED_IN_BRACKETS.sub(lambda match: match[0].translate(LOWER), text)
        text = _LOST_SPACE.sub(" ", re.sub(r"[\ufffe\x02]", "-", text))
        cells = list(map(normalize_printed, text.split("\t"))) if "\t" in text else []
        is_bold = self._is_bold(main[0].start) and self._is_bold(main[-1].start)
        right = max(run.right for run in runs)
        inner = runs[:2][-1].left, runs[-2:][0].right
        return Line(normalize_printed(text), page, runs[0].left, right, baseline, size, is_bold, cells, inner)

    def _is_bold(self, index: int) -> bool:
        name = create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._page, index, name, len(name), c_int())
        return _BOLD.search(name.value) is not None


def _rows(runs: Sequence[_Run]) -> list[list[_Run]]:
    """Runs that follow one another in the file and on one line."""
    rows: list[list[_Run]] = []
    anchor = None
    for run in runs:
        is_level = anchor and abs(run.baseline - anchor.baseline) < 0.62 * max(run.size, min(anchor.size, 14))
        if not anchor or not is_level or run.right < rows[-1][0].left:
            rows.append([])
            anchor = run
        elif run.size > anchor.size:
            anchor = run
        rows[-1].append(run)
    return rows


def _split_at_gutter(rows: list[list[_Run]]) -> list[list[_Run]]:
    """Some programs write two columns row by row. Then many rows have a wide gap that ends at one place."""

    def gaps(row: Sequence[_Run], margin: int) -> list[int]:
        places = range(margin, len(row) - margin + 1)
        return [n for n in places if row[n].left - row[n - 1].right > row[n].size]

    edges = Counter(round(row[found[0]].left) for row in rows if len(found := gaps(row, 4)) == 1)
    edge, count = max(edges.items(), key=lambda item: item[1], default=(0, 0))
    if count < max(5, len(rows) / 6):
        return rows
    cuts = [next((n for n in gaps(row, 1) if row[n - 1].right < edge <= row[n].left + 25), 0) for row in rows]
    return [part for row, cut in zip(rows, cuts, strict=True) for part in (row[:cut], row[cut:]) if part]
