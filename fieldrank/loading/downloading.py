"""Works from OpenAlex as files in the cache, which a load reads like any other."""

import gzip
import hashlib
import json
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fieldrank.etl.errors import InputError
from fieldrank.etl.openalex.api import Api
from fieldrank.etl.openalex.pages import Pages
from fieldrank.etl.openalex.selections import NoWorksError, Search, Selection
from fieldrank.etl.services.http import AllowanceError
from fieldrank.etl.services.kept import Kept
from fieldrank.files import replacing
from fieldrank.progress import log, step
from fieldrank.wording import option
from fieldrank.workspace import Workspace

DAY_SECONDS = 24 * 3600
RECENT_SECONDS = 7 * DAY_SECONDS
"""For so long a download is used again, and an unfinished one goes on from its pages."""
_NAMED = 3


def connect(workspace: Workspace) -> Api:
    return Api(workspace.settings.openalex_url, workspace.settings.openalex_api_key.strip() or None)


def cache_folder(workspace: Workspace, identity: str, service: str = "openalex", url: str = "") -> Path:
    """Its name begins with the words of `identity`."""
    words = "-".join(re.findall(r"[a-z0-9]+", identity[:200].lower()))[:60] or "search"
    digest = hashlib.sha256(ascii((url or workspace.settings.openalex_url, identity)).encode()).hexdigest()[
        :8
    ]
    folder = workspace.cache / service / f"{words}-{digest}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def download(workspace: Workspace, api: Api, selection: Selection, with_citers: bool) -> Path:
    """Saves the works as a file, which replaces an earlier one for the same request only once it is whole."""
    folder = cache_folder(workspace, selection.identity)
    name = folder.name.rpartition("-")[0] + (f"-{selection.limit}" if isinstance(selection, Search) else "")
    path, missing = folder / f"{name}{'-with-citers' * with_citers}.jsonl.gz", folder / "missing.txt"
    if path.exists() and _is_recent(path.stat().st_mtime):
        day = time.strftime("%Y-%m-%d", time.localtime(path.stat().st_mtime))
        log.info("Using the download of %s. To fetch it anew, delete %s", day, folder)
    else:
        with Kept(folder / "pages.sqlite") as kept:
            _fetch(Pages(api, kept), selection, with_citers, path)
        missing.write_text("".join(f"{id}\n" for id in selection.missing()), encoding="utf-8")
    if missing.exists() and (ids := missing.read_text(encoding="utf-8").split()):
        named = ", ".join(ids[:_NAMED]) + (f", and the others in {missing}" if ids[_NAMED:] else "")
        log.warning("OpenAlex lacks %s of the DOIs: %s", f"{len(ids):,}", named)
    return path


def save(lines: Iterable[Any], path: Path) -> None:
    with replacing(path) as unfinished, gzip.open(unfinished, "wt", compresslevel=3) as file:
        for line in lines:
            print(json.dumps(line), file=file)


def _fetch(pages: Pages, selection: Selection, with_citers: bool, path: Path) -> None:
    kept = pages.kept
    if not _is_recent(kept.oldest() or 0):
        kept.expire()
    try:
        with step("Fetching from OpenAlex"):
            # Pages mark the corpus as partial, and a page of one work stays within the limit on a record.
            save(({"results": [work]} for work in selection.works(pages, with_citers)), path)
    except NoWorksError:
        kept.expire()
        raise
    except InputError as error:
        advice = ""
        if isinstance(error, AllowanceError) and error.possible:
            advice += f" With {option('openalex_limit', error.possible)} the search fits now."
        if kept.oldest():
            advice += " Nothing was loaded. The pages fetched so far are kept, and the same request goes on."
        raise InputError(f"{error}{advice}") from None
    os.utime(path, (time.time(), kept.oldest() or time.time()))


def _is_recent(fetched_at: float) -> bool:
    return time.time() - fetched_at < RECENT_SECONDS
