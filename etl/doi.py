"""One spelling for each DOI."""

import re
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\w.])10\.\d{4,9}(?:\.\d+)*/\S+")


def normalize_doi(text: str | None) -> str | None:
    """The DOI in `text`, in lower case and without `doi:` or a resolver's address, or None if it has none.

    Punctuation at the end stays, since a DOI may end in any character.
    """
    if not text:
        return None
    found = _DOI.search(unquote(text) if "%" in text else text)
    return found[0].lower() if found else None
