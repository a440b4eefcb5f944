"""The characters of a PDF or a plain text: how many there may be, and their normal form."""

import re
import unicodedata

from fieldrank.etl.errors import InputError

MOST_CHARACTERS = 3_000_000

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_ACCENTS = dict(zip("¨´˜ˆˇ¸˘˚˝", "\u0308\u0301\u0303\u0302\u030c\u0327\u0306\u030a\u030b", strict=True))
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([A-Za-zı]?)")
# Normalizing a pile of accents takes quadratic time.
_STRETCH = re.compile(r".{1,1000}(?: |$)|.{1000}")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufeff]")


def require_few_characters(count: int) -> None:
    if count > MOST_CHARACTERS:
        raise InputError(f"it has more than {MOST_CHARACTERS:,} characters, which is the limit")


def normalize_printed(text: str) -> str:
    """Single spaces, no ligatures, and TeX's `M¨uller` as `Müller`."""
    text = _UNPRINTABLE.sub("", text).translate(_LIGATURES)
    text = _LOOSE_ACCENT.sub(lambda match: match[2] and match[2].replace("ı", "i") + _ACCENTS[match[1]], text)
    return _STRETCH.sub(lambda match: unicodedata.normalize("NFC", match[0]), " ".join(text.split()))
