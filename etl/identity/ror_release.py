"""Fetches ROR's current release, which it publishes on Zenodo: https://ror.readme.io/docs/data-dump."""

import hashlib
from pathlib import Path

import requests

from fieldrank.etl.errors import InputError

LARGEST_BYTES = 1 << 30
"""Many times the size of a release."""
_TIMEOUT_SECONDS = 60
_BY_HAND = "You can download the zip from https://doi.org/10.5281/zenodo.6347574, and give it as the file."


def fetch_release(records_url: str, folder: Path) -> Path:
    """The zip of the newest record that `records_url` lists, checked against Zenodo's checksum."""
    path = folder / "ror-data.zip"
    try:
        with requests.Session() as session:
            session.headers["User-Agent"] = "fieldrank"
            address, checksum = _newest(session, records_url)
            digest = _download(session, address, path)
    except requests.RequestException as error:
        answer = error.response
        cause = "there was no whole answer" if answer is None else f"the answer was HTTP {answer.status_code}"
        raise InputError(
            f"ROR's release could not be fetched from {records_url}: {cause}. {_BY_HAND}"
        ) from None
    if checksum.startswith("md5:") and checksum != f"md5:{digest}":
        raise InputError(f"ROR's release arrived damaged. Try again. {_BY_HAND}")
    return path


def _newest(session: requests.Session, records_url: str) -> tuple[str, str]:
    answer = session.get(records_url, params={"sort": "newest", "size": "1"}, timeout=_TIMEOUT_SECONDS)
    answer.raise_for_status()
    try:
        file = [each for each in answer.json()["hits"]["hits"][0]["files"] if each["key"].endswith(".zip")][
            -1
        ]
        return file["links"]["self"], file.get("checksum") or ""
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{records_url} lists no release of ROR. {_BY_HAND}") from None


def _download(session: requests.Session, address: str, path: Path) -> str:
    """Returns the file's MD5."""
    digest = hashlib.md5(usedforsecurity=False)
    with session.get(address, timeout=_TIMEOUT_SECONDS, stream=True) as answer, path.open("wb") as file:
        answer.raise_for_status()
        for chunk in answer.iter_content(1 << 20):
            digest.update(chunk)
            file.write(chunk)
            if file.tell() > LARGEST_BYTES:
                raise InputError(f"{address} is too large to be a release of ROR. {_BY_HAND}")
    return digest.hexdigest()
