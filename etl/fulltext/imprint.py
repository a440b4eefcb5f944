"""The year and the DOI on a printed paper's first page."""

import re
from collections import Counter

from fieldrank.etl.fulltext.reference_strings import printed_doi

_YEAR = r"((?:19|20)\d\d)(?!\d)"
_MONTH = (
    "Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    "|(?:Octo|Novem|Decem)ber|Oct|Nov|Dec"
)
# From the surest sign of the year of publication to the weakest.
_YEAR_SIGNS = [
    re.compile(sign)
    for sign in (
        rf"(?i:(?<!first )published)(?: online| on)?:? [^\n]{{0,20}}?{_YEAR}",
        rf"(?:©|\bCopyright\b|c ?[⃝○])\D{{0,40}}{_YEAR}",
        rf"arXiv:\S+ +\[\S+\] +\d+ \w+ {_YEAR}",
        rf"(?i:proceedings|conference|\bvol(?:\.|ume)|journal)[^\n]{{0,100}}?\b{_YEAR}",
        rf"\b{_YEAR}; ?\d",
        rf"(?i:accepted):? [^\n]{{0,20}}?{_YEAR}",
        # March and May are surnames too, and `(May 2011)` is a citation.
        rf"(?<![(\[])\b(?:{_MONTH})\.? (?:\d\d?(?:[-–]\d\d?)?, )?{_YEAR}(?![a-z]?[;)\]])",
    )
]
_OWN_DOI = re.compile(
    r"(?:(?i:doi)\W{0,3}(?:org/)?\s*|\n)(10\.\d{4,9}/\s?\S+(?:(?<=[./-])\s*\n[a-z\d]\S{3,})?)"
)
# A template's placeholder, and a data archive's DOI, are not the paper's.
_OTHER_DOI = re.compile(r"nnnn|xxxx|1122445|zenodo|figshare|dryad")


def read_imprint(page: str) -> tuple[int | None, str | None]:
    year = next((int(match[1]) for sign in _YEAR_SIGNS if (match := sign.search(page))), None)
    dois = (printed_doi("".join(match[1].split())) for match in _OWN_DOI.finditer(page))
    own = Counter(doi for doi in dois if doi and not _OTHER_DOI.search(doi))
    return year, max(own, key=own.__getitem__, default=None)
