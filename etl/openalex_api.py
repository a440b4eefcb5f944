"""Fetches a field from the OpenAlex API, by the rules at https://developers.openalex.org."""

import gzip
import http.client
import json
import logging
import re
import time
import urllib.error
import urllib.parse
import urllib.request
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

from etl.dumps.openalex import WORK_FIELDS, is_work, short_id
from etl.dumps.shards import MAX_RECORD_BYTES
from etl.errors import InputError

log = logging.getLogger(__name__)

PAGE_SIZE = 100
"""The most works in a page, and the most ids in a filter."""
ATTEMPTS = 5
MIN_CITERS = 2
CITED_SHARE = 0.25
"""The works that the matches cite most join them, up to this share of their number or one page."""

_LONGEST_WAIT_SECONDS = 60
_TIMEOUT_SECONDS = 60
_KEY_ADVICE = "Set OPENALEX_API_KEY to a key from https://openalex.org/settings/api, which is free."

Page = dict[str, Any]


@dataclass(frozen=True)
class Api:
    url: str
    key: str | None = field(default=None, repr=False)
    first_wait_seconds: float = 1
    """The wait doubles with each failure."""


def field_pages(api: Api, search: str, limit: int) -> Iterator[Page]:
    """Pages of the `limit` most cited works that match in title or abstract, then of those they cite most."""
    matched: set[str | None] = set()
    citers: Counter[str | None] = Counter()
    for page in _matches(api, search, limit):
        for work in page["results"]:
            matched.add(short_id(work["id"]))
            references = work.get("referenced_works") or ()
            citers.update({short_id(each) for each in references if isinstance(each, str)})
        yield page
    if not matched:
        raise InputError(f"OpenAlex has no work with {_query(search)} in its title or abstract.")
    cited = [work for work, count in citers.items() if work and count >= MIN_CITERS and work not in matched]
    cited.sort(key=lambda work: (-citers[work], work))
    del cited[max(PAGE_SIZE, int(CITED_SHARE * len(matched))) :]
    log.info("Fetching the %s works that these cite most", f"{len(cited):,}")
    for start in range(0, len(cited), PAGE_SIZE):
        yield _page(api, filter="openalex:" + "|".join(cited[start : start + PAGE_SIZE]))


def _query(search: str) -> str:
    """Plain words are one phrase. Quotes or AND, OR and NOT make it a query in OpenAlex's own language."""
    # A comma or a bar would end the filter's value.
    words = " ".join(re.sub(r"[,|]", " ", search).split())
    if not words:
        raise InputError("The search for OpenAlex is empty. Give a phrase, such as 'membrane computing'.")
    return words if re.search(r'"|\b(?:AND|OR|NOT)\b', words) else f'"{words}"'


def _matches(api: Api, search: str, limit: int) -> Iterator[Page]:
    matching = f"title_and_abstract.search:{_query(search)}"
    cursor, fetched = "*", 0
    while cursor and fetched < limit:
        page = _page(api, filter=matching, sort="cited_by_count:desc", cursor=cursor)
        page["results"] = page["results"][: limit - fetched]
        if not page["results"]:
            return
        count = page["meta"].get("count")
        if not fetched and isinstance(count, int):
            taken = f"the {limit:,} most cited" if count > limit else "them"
            log.info("OpenAlex has %s matching works. Fetching %s", f"{count:,}", taken)
        cursor = page["meta"].get("next_cursor")
        fetched += len(page["results"])
        yield page


def _page(api: Api, **parameters: str) -> Page:
    parameters |= {"per_page": str(PAGE_SIZE), "select": ",".join(WORK_FIELDS)}
    try:
        page = json.loads(_get(api, parameters | ({"api_key": api.key} if api.key else {})))
        meta = {name: page["meta"].get(name) for name in ("count", "next_cursor")}
        return {"meta": meta, "results": list(filter(is_work, page["results"]))}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"The answer from {api.url} is not a page of OpenAlex works.") from None


def _get(api: Api, parameters: dict[str, str]) -> bytes:
    # urllib, because httpx and requests log each address, and the address holds the key.
    if not re.fullmatch(r"https?://[!-~]+", api.url):
        raise InputError("OPENALEX_URL must be an address that begins with https:// or http://.")
    request = urllib.request.Request(
        f"{api.url.rstrip('/')}/works?{urllib.parse.urlencode(parameters)}",
        headers={"User-Agent": "fieldrank", "Accept-Encoding": "gzip"},
    )
    for attempt in range(ATTEMPTS):
        wait = api.first_wait_seconds * 2**attempt
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as answer:
                return _body(answer)
        except urllib.error.HTTPError as error:
            with error:
                problem = _refusal(api, error)
            wait = max(wait, _asked_wait(error.headers))
            if error.code not in (403, 408, 429) and error.code < 500:
                break
        except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
            problem = f"{api.url} cannot be reached ({getattr(error, 'reason', error)}). Check the network."
        if wait > _LONGEST_WAIT_SECONDS:
            problem += f" It asks for a wait of {wait / 60:.0f} minutes."
            break
        if attempt + 1 < ATTEMPTS:
            log.info("OpenAlex did not answer with a page. Trying again in %.0f s", wait)
            time.sleep(wait)
    raise InputError(problem.replace(api.key, "(the key)") if api.key else problem)


def _body(answer: Any) -> bytes:
    stream = gzip.GzipFile(fileobj=answer) if answer.headers.get("Content-Encoding") == "gzip" else answer
    body: bytes = stream.read(MAX_RECORD_BYTES + 1)
    if len(body) > MAX_RECORD_BYTES:
        raise InputError(f"An answer from OpenAlex is longer than the limit of {MAX_RECORD_BYTES >> 20} MB.")
    if answer.length:
        raise http.client.IncompleteRead(body, answer.length)
    return body


def _refusal(api: Api, error: urllib.error.HTTPError) -> str:
    try:
        reason = json.loads(_body(error))["message"]
    except (ValueError, LookupError, TypeError, AttributeError, OSError, EOFError, http.client.HTTPException):
        reason = error.reason
    needs_key = error.code == 401 or (error.code in (403, 429) and not api.key)
    return f"OpenAlex answered {error.code}: {str(reason).rstrip('.')}." + (
        f" {_KEY_ADVICE}" if needs_key else ""
    )


def _asked_wait(headers: Message) -> float:
    """Seconds, from `Retry-After` or, once the day's allowance is spent, until it is renewed."""
    is_spent = headers.get("X-RateLimit-Remaining") == "0"
    asked = headers.get("Retry-After") or (headers.get("X-RateLimit-Reset", "") if is_spent else "")
    return float(asked) if asked.isdecimal() else 0
