"""A printed reference to its fields, by a linear-chain conditional random field (CRF) over its words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path

import pycrfsuite

from fieldrank.etl.doi import normalize_doi
from fieldrank.etl.errors import InputError
from fieldrank.etl.fulltext.document import Reference
from fieldrank.etl.fulltext.name_lists import split_names
from fieldrank.etl.fulltext.strict_styles import fields_by_style

MODEL = Path(__file__).with_name("reference_strings.crfsuite")
LONGEST_REFERENCE = 4000
"""Characters. A longer entry is parsed from its two ends, since what lies between them is authors."""

AFTER_TITLE = "+"
"""Ends the CRF's states once the title has passed, so that the chain remembers having seen one."""

WORD = re.compile(r"[^\W\d_]+|\d+")
_YEAR = re.compile(r"(?<![\d/])(?<!\d\.)(1[5-9]\d\d|20\d\d)(?!\d)([a-z]\b)?")
_LINK = re.compile(r"(?:https?://|www\.|\b10\.\d{4,5}/)\S+")
_PAGES = re.compile(r"\b[A-Za-z]{0,2}\d+(?: ?[-–—]+ ?[A-Za-z]?\d+)?")
_PUNCTUATION = str.maketrans("‐‑‒–—−“”„«»‘’`", '------"""""\'\'\'')
_MONTHS = r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
_KINDS = re.compile(
    rf"(?P<month>{_MONTHS}|nov(ember)?|dec(ember)?)|(?P<editor>eds?|editors?|edited|hrsg)"
    r"|(?P<meeting>proc|proceedings|conf|conference|symp|symposium|workshop|congress|meeting)"
    r"|(?P<journal>journal|trans|transactions|letters|lett|review|rev|annals|bulletin|acta)"
    r"|(?P<press>press|springer|wiley|elsevier|verlag|publishers?|publishing|books|sons)"
    r"|(?P<small>of|the|for|on|an|to|with|from|by|using|via)"
)


_retrained: ContextVar[pycrfsuite.Tagger | None] = ContextVar("retrained", default=None)


@contextmanager
def parser_from(models: Path | None) -> Iterator[None]:
    """Within the block, references are parsed by the model in this folder, if it holds one."""
    token = _retrained.set(
        open_tagger(models / MODEL.name) if models and (models / MODEL.name).exists() else None
    )
    try:
        yield
    finally:
        _retrained.reset(token)


def parse_reference(text: str, label: str | None = None) -> Reference:
    if len(text) > LONGEST_REFERENCE:
        text = f"{text[: LONGEST_REFERENCE // 2]} … {text[-LONGEST_REFERENCE // 2 :]}"
    fields = fields_by_style(text) or fields_of(text, label_words(text))
    year = _YEAR.search(fields.get("date", "")) or _YEAR.search(_LINK.sub("", text))
    # The model may take `4(2):11-29` for a volume.
    volume, _, rest = fields.get("volume", "").partition(":")
    number, pages = re.search(r"\d+", volume), _PAGES.search(fields.get("pages", rest))
    return Reference(
        text,
        label,
        title=_whole_quotation(text, fields.get("title")),
        authors=split_names(fields.get("author") or fields.get("editor", "")),
        year=int(year[1]) if year else None,
        year_letter=(year[2] or "") if year else "",
        venue=fields.get("venue"),
        doi=printed_doi(text),
        volume=number[0] if number else None,
        pages=re.sub(" ?[-–—]+ ?", "-", pages[0]) if pages else None,
    )


def printed_doi(text: str) -> str | None:
    """The first DOI in running text, without the punctuation that follows it."""
    doi = (normalize_doi(re.sub(r"(?i)doi\.?(?=10\.)", " ", text)) or "").rstrip('.,;:]>"”')
    return (doi[:-1].rstrip(".") if doi.count(")") > doi.count("(") else doi) or None


def label_words(text: str, tagger: pycrfsuite.Tagger | None = None) -> list[str]:
    """The field of each `WORD` in the text, by the shipped model unless another is given."""
    states = (tagger or _retrained.get() or _shipped_tagger()).tag(features(text))
    return [state.removesuffix(AFTER_TITLE) for state in states]


def open_tagger(model: Path) -> pycrfsuite.Tagger:
    # CRFsuite trusts the sizes in a file, and would crash on one that is cut short.
    with model.open("rb") as file:
        if file.read(8) != b"lCRF" + model.stat().st_size.to_bytes(4, "little"):
            raise InputError(f"{model} is damaged, or no reference parser. Train it again.")
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger


def features(text: str) -> list[list[str]]:
    """What the CRF sees of each word. Punctuation is a feature of the words beside it."""
    text = text.translate(_PUNCTUATION)
    spans = [match.span() for match in WORD.finditer(text)]
    words = ["^", "^", *(text[start:end].lower() for start, end in spans), "$", "$"]
    shapes = ["^", "^", *(_shape(text[start:end]) for start, end in spans), "$", "$"]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    gaps = ["^", *(_gap(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)), "$"]
    links = [match.span() for match in _LINK.finditer(text)]
    parts = _parts(words[2:-2], shapes[2:-2], gaps[2:-1])
    rows = []
    is_quoted, depth, has_year, has_in = False, 0, False, False
    for n, (start, _) in enumerate(spans):
        word, shape, before, after = words[n + 2], shapes[n + 2], gaps[n + 1], gaps[n + 2]
        is_quoted ^= before.count('"') % 2 == 1
        depth = max(depth + before.count("(") - before.count(")"), 0)
        row = [
            *_word_features(word),
            *parts[n],
            f"s={shape}",
            f"b={before}",
            f"a={after}",
            f"bsa={before}|{shape}|{after}",
            f"w-1={words[n + 1]}",
            f"w+1={words[n + 3]}",
            f"s-1={gaps[n]}|{shapes[n + 1]}|{before}",
            f"s+1={after}|{shapes[n + 3]}|{gaps[n + 3]}",
            f"s--={shapes[n]}|{shapes[n + 1]}|{shape}",
            f"s++={shape}|{shapes[n + 3]}|{shapes[n + 4]}",
            f"at={10 * n // len(spans)}",
            f"seen={has_year:d}{has_in:d}{is_quoted:d}{depth > 0:d}",
        ]
        if any(first <= start < last for first, last in links):
            row.append("link")
        rows.append(row)
        has_year |= shape == "year"
        has_in |= word == "in" and before.strip() != ""
    return rows


def _whole_quotation(text: str, title: str | None) -> str | None:
    """A title that opens a quotation is that quotation, whatever stops it holds."""
    quoted = re.search(r' [“"]([^“”"]{10,500}?)[,.]?[”"](?:[,.]| [A-Z(]| in )', text)
    is_title = title and quoted and quoted[1].startswith(title[:10]) and text[quoted.start() - 1] in ",.)"
    return quoted[1] if is_title and quoted else title


def _parts(words: Sequence[str], shapes: Sequence[str], gaps: Sequence[str]) -> list[list[str]]:
    """For each word, features of the run of words between two stops that holds it, and of the next run."""
    stops = [r'[,;"(?]' if len(word) == 1 else r'[.,;"(?]' for word in words]
    ends = [n + 1 for n, gap in enumerate(gaps) if n + 1 == len(words) or re.search(stops[n], gap)]
    runs = list(pairwise([0, *ends]))
    outlines = []
    for start, end in runs:
        kinds = {shape[0] for shape in shapes[start:end]}
        lower = sum(
            len(word) > 3 and shape == "aa"
            for word, shape in zip(words[start:end], shapes[start:end], strict=True)
        )
        outlines.append(f"{min(end - start, 5)}|{min(lower, 2)}|{'9' in kinds:d}{'y' in kinds:d}")
    longest = max(
        runs, key=lambda run: sum(len(word) for word in words[slice(*run)] if word.isalpha()), default=None
    )
    rows: list[list[str]] = []
    number = 0
    for (start, end), outline, following in zip(runs, outlines, [*outlines[1:], "$"], strict=False):
        kinds = {kind for word in words[start:end] for kind in _word_features(word) if kind.startswith("k=")}
        row = [
            f"pn={min(end - start, 8)}|{gaps[end - 1][:1]}",
            f"p1={words[start][:8]}",
            f"p#={min(number, 5)}",
        ]
        row += [f"p={outline}|{(start, end) == longest:d}", f"p+1={gaps[end - 1][:1]}|{following}"]
        rows += [row + [f"p{kind}" for kind in sorted(kinds)]] * (end - start)
        number += end - start > 3
    return rows


@lru_cache(maxsize=1 << 16)
def _word_features(word: str) -> tuple[str, ...]:
    if word.isdigit():
        return ()
    kind = _KINDS.fullmatch(word)
    affixes = (f"pre={word[:4]}", f"suf={word[-3:]}") if len(word) > 3 else ()
    return (f"w={word}", *affixes, *([f"k={kind.lastgroup}"] if kind else []))


def _shape(word: str) -> str:
    if word.isdigit():
        return "year" if _YEAR.fullmatch(word) else f"9x{min(len(word), 5)}"
    if word.isupper():
        return "A" * min(len(word), 4)
    if word.islower():
        return "a" if len(word) == 1 else "aa"
    return "Aa" if word.istitle() else "aA" if word.isascii() else "other"


def _gap(text: str) -> str:
    return text.replace(" ", "")[:3] + " " * (" " in text)


@cache
def _shipped_tagger() -> pycrfsuite.Tagger:
    return open_tagger(MODEL)


def fields_of(text: str, labels: Sequence[str]) -> dict[str, str]:
    """The first stretch of each field. Dates are gathered, since a month may stand apart from its year."""
    fields: dict[str, str] = {}
    for field, run in groupby(zip(labels, WORD.finditer(text), strict=True), lambda pair: pair[0]):
        words = [word for _, word in run]
        value, following = text[words[0].start() : words[-1].end()], text[words[-1].end() :][:1]
        is_open = following == ")" and value.count("(") > value.count(")")
        value += following if is_open or following in ("?", "!", "+") else ""
        fields[field] = f"{fields.get(field, '')} {value}" if field == "date" else fields.get(field, value)
    return fields
