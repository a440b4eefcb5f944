"""A large dump with the texts, bylines and reference lists of a real one: copies of CHI.

Each copy has its own ids, DOIs, titles and family names, so that its papers and people are not joined to
another's. The affiliations and the venue are shared.
"""

import gzip
import random
import re
from pathlib import Path
from string import ascii_lowercase

from benchmarks.inputs import SHARED_DATA

CHI_PAPERS = 10_341

_OWN = re.compile(rb'(?<=")(?:([0-9a-f]{24})|(?<="doi": ")(.+)|(?<="title": ")(.+)|(?<="name": ")(.+))(?=")')
_ESCAPE_OR_LETTERS = re.compile(rb"\\u....|\\.|([a-z]+)")


def copy_chi(copies: int, path: Path) -> None:
    with gzip.open(SHARED_DATA / "fields/chi.v13.json.gz") as file:
        parts = [part or b"" for part in _OWN.split(file.read().strip(b"[]\n"))]
    with path.open("wb") as file:
        for copy in range(copies):
            file.write(b",\n" if copy else b"[\n")
            file.write(b"".join(_altered(parts, copy)))
        file.write(b"\n]\n")


def _altered(parts: list[bytes], copy: int) -> list[bytes]:
    """`parts` come in fives: unchanged text, an id, a DOI, a title and a name, with three of these empty."""
    letters = "".join(random.Random(copy).sample(ascii_lowercase, 26)).encode()
    cipher = bytes.maketrans(ascii_lowercase.encode(), letters)

    def enciphered(found: re.Match[bytes]) -> bytes:
        return found[1].translate(cipher) if found[1] else found[0]

    own = parts.copy()
    own[1::5] = [id and b"%03x%s" % (copy, id[3:]) for id in parts[1::5]]
    own[2::5] = [doi and b"%s.%d" % (doi, copy) for doi in parts[2::5]]
    own[3::5] = [title and _ESCAPE_OR_LETTERS.sub(enciphered, title) for title in parts[3::5]]
    own[4::5] = [name and name + letters[:4] for name in parts[4::5]]
    return own
