"""Requests to one service: at its pace, tried again after a passing fault, and limited in size."""

import json
import logging
import re
from collections.abc import Callable, Mapping
from time import monotonic, sleep
from typing import Any, Self, TypeVar

import requests
import tenacity

from fieldrank.etl.dumps.shards import MAX_RECORD_BYTES
from fieldrank.etl.errors import InputError

log = logging.getLogger(__name__)

T = TypeVar("T")

ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 360
"""A new key of OpenAlex's that has spent its share of five minutes waits for the next."""

_TIMEOUT_SECONDS = 60
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class PassingError(InputError):
    """The same request may succeed later."""

    def __init__(self, message: str, wait_seconds: float = 0) -> None:
        super().__init__(message)
        self.wait_seconds = wait_seconds


class BadRequestError(InputError):
    """The service does not take this request, though it may take others."""


class NotFoundError(InputError):
    """The answer for an id that is unknown, deleted or merged."""


class TooLongError(InputError):
    """The answer is beyond the limit on its size."""


class AllowanceError(InputError):
    """The request is more than the service allows today, or without a key."""

    possible = 0
    """For a search, a number of works that it does allow."""


class Service:
    """The key goes in a header, since addresses are logged."""

    name: str
    variable: str
    """Begins the names of the variables that hold its address and key."""
    key_header, key_form = "Authorization", "Bearer {}"
    key_advice = ""
    seconds_apart: tuple[float, float]
    """Between two requests, without a key and with one."""

    def __init__(self, url: str, key: str | None = None) -> None:
        if not re.fullmatch(r"https?://[!-~]+", url):
            raise InputError(f"{self.variable}_URL must be an address that begins with https:// or http://.")
        if key and not re.fullmatch(r"[!-~]+", key):
            raise InputError(f"{self.variable}_API_KEY holds a space or another character that no key has.")
        self.url = url.rstrip("/")
        self.has_key = bool(key)
        self.requests = 0
        self._key = key
        # The command before may have only just ended.
        self._next_request = monotonic() + self.seconds_apart[self.has_key]
        self._session = _Session(self.key_header, self.key_form.format(key) if key else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(self, path: str, parameters: Mapping[str, str], read: Callable[[Any], T]) -> T:
        """What `read` makes of the answer's JSON. It may raise `PassingError` to have it asked for again."""
        return self.download(f"{self.url}/{path}", parameters, lambda body: read(json.loads(body)))

    def download(
        self, url: str, parameters: Mapping[str, str], read: Callable[[bytes], T], limit: int | None = None
    ) -> T:
        """What `read` makes of the answer, which may have `limit` bytes once it is unpacked."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_worth_waiting),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=_wait_seconds,
            before_sleep=_announce_wait,
            sleep=sleep,
            reraise=True,
        )
        return retrying(self._once, url, parameters, read, limit or MAX_RECORD_BYTES)

    def note(self, answer: requests.Response) -> None:
        """Sees every answer, for what its headers say of an allowance."""

    def _once(self, url: str, parameters: Mapping[str, str], read: Callable[[bytes], T], limit: int) -> T:
        sleep(max(self._next_request - monotonic(), 0))
        self.requests += 1
        self._next_request = monotonic() + self.seconds_apart[self.has_key]
        try:
            with self._session.get(url, params=parameters, timeout=_TIMEOUT_SECONDS, stream=True) as answer:
                self.note(answer)
                body = self._body(answer, limit)
        except requests.RequestException as error:
            raise PassingError(
                f"{self.url} cannot be reached ({_cause(error)}). Check the network."
            ) from None
        if not answer.ok:
            raise self._refusal(answer, body)
        try:
            return read(body)
        except _UNREADABLE:
            raise InputError(f"The answer from {self.url} is not what {self.name} sends.") from None

    def _body(self, answer: requests.Response, limit: int) -> bytes:
        body = bytearray()
        for chunk in answer.iter_content(1 << 16):
            body += chunk
            if len(body) > limit:
                raise TooLongError(
                    f"An answer from {self.name} is longer than the limit of {limit >> 20} MB."
                )
        return bytes(body)

    def _refusal(self, answer: requests.Response, body: bytes) -> InputError:
        status = answer.status_code
        try:
            said = json.loads(body)
            reason = str(said.get("message") or said["error"])
        except _UNREADABLE:
            reason = answer.reason
        if self._key:
            reason = reason.replace(self._key, "(the key)")
        message = f"{self.name} answered {status}: {reason.rstrip('.')}."
        if (wait := _asked_wait(answer)) > LONGEST_WAIT_SECONDS:
            message += f" It asks for a wait of {wait / 60:.0f} minutes."
        if self.key_advice and (status == 401 or (status in (403, 429) and not self.has_key)):
            message += f" {self.key_advice}"
        if status == 429 and wait > LONGEST_WAIT_SECONDS:
            return AllowanceError(message)
        if status in (408, 429) or status >= 500:
            return PassingError(message, wait)
        return {400: BadRequestError, 404: NotFoundError}.get(status, InputError)(message)


class _Session(requests.Session):
    """On a redirection to another host, requests drops only `Authorization`, and reads a body of any size."""

    def __init__(self, header: str, key: str | None) -> None:
        super().__init__()
        self._header, self._key = header, key
        self.headers["User-Agent"] = "fieldrank"
        self.auth = self._with_key if key else None
        self.hooks["response"].append(_without_redirections_body)

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        if self.should_strip_auth(response.url, str(prepared_request.url)):
            prepared_request.headers.pop(self._header, None)

    def _with_key(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers[self._header] = str(self._key)
        return request


def _without_redirections_body(answer: requests.Response, **_: object) -> None:
    if answer.is_redirect:
        answer.close()


def _cause(error: BaseException) -> BaseException:
    """`Connection refused` lies under three layers of the libraries' own errors."""
    return _cause(error.__context__) if error.__context__ else error


def _asked_wait(answer: requests.Response) -> float:
    """Seconds, from `Retry-After` or, once the day's allowance is spent, until it is renewed."""
    headers = answer.headers
    is_spent = answer.status_code == 429 and headers.get("X-RateLimit-Remaining") == "0"
    asked = headers.get("Retry-After") or (headers.get("X-RateLimit-Reset", "") if is_spent else "")
    return float(asked) if asked.isdecimal() else 0


def _is_worth_waiting(error: BaseException) -> bool:
    return isinstance(error, PassingError) and error.wait_seconds <= LONGEST_WAIT_SECONDS


def _wait_seconds(state: tenacity.RetryCallState) -> float:
    """1, 2, 4 and 8 seconds, or as long as the service asks."""
    error = state.outcome.exception() if state.outcome else None
    return max(
        tenacity.wait_exponential()(state), error.wait_seconds if isinstance(error, PassingError) else 0
    )


def _announce_wait(state: tenacity.RetryCallState) -> None:
    log.info("%s Trying again in %.0f s", state.outcome and state.outcome.exception(), state.upcoming_sleep)
