"""Fetches ROR's current release, which it publishes on Zenodo: https://ror.readme.io/docs/data-dump."""

import hashlib
import json
from pathlib import Path

from fieldrank.etl.errors import InputError
from fieldrank.etl.services.http import Service

LARGEST_BYTES = 500 << 20
"""Several times the size of a release."""
_BY_HAND = "You can download the zip from https://doi.org/10.5281/zenodo.6347574, and give it as the file."


class Zenodo(Service):
    name, variable = "Zenodo", "ROR"
    seconds_apart = (0, 0)


def fetch_release(records_url: str, folder: Path) -> Path:
    """The zip of the newest record that `records_url` lists, checked against Zenodo's checksum."""
    try:
        with Zenodo(records_url) as zenodo:
            address, checksum = zenodo.download(zenodo.url, {"sort": "newest", "size": "1"}, _newest_zip)
            release = zenodo.download(address, {}, bytes, LARGEST_BYTES)
    except InputError as error:
        raise InputError(f"ROR's release could not be fetched. {error} {_BY_HAND}") from None
    digest = hashlib.md5(release, usedforsecurity=False).hexdigest()
    if checksum.startswith("md5:") and checksum != f"md5:{digest}":
        raise InputError(f"ROR's release arrived damaged. Try again. {_BY_HAND}")
    (path := folder / "ror-data.zip").write_bytes(release)
    return path


def _newest_zip(body: bytes) -> tuple[str, str]:
    """Its address and its checksum."""
    files = json.loads(body)["hits"]["hits"][0]["files"]
    file = [each for each in files if each["key"].endswith(".zip")][-1]
    return file["links"]["self"], file.get("checksum") or ""
