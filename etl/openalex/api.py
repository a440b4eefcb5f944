"""Requests to the OpenAlex API, by the rules at https://help.openalex.org/api."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlencode

from requests import Response

from fieldrank.etl.errors import InputError
from fieldrank.etl.services.http import AllowanceError, Service

T = TypeVar("T")

LONGEST_ADDRESS = 4094
SEARCH_CREDITS, FILTER_CREDITS = 10, 1
"""The cost of a page. One work or institution by its id is free."""
TEXT_CREDITS = 100
SPARED_SHARE = 0.1
"""A command leaves this share of the credits that it found. Without a key, a whole network shares them."""
KEY_ADVICE = "Set OPENALEX_API_KEY to a key from https://openalex.org/settings/api, which is free."


class Api(Service):
    name, variable, key_advice = "OpenAlex", "OPENALEX", KEY_ADVICE
    seconds_apart = (1 / 8, 1 / 25)
    """OpenAlex allows 10 and 30 requests a second."""
    credits: int | None = None
    """What the latest answer said is left of the day's allowance and of any prepaid credits."""
    spared = 0

    @property
    def content_url(self) -> str:
        """Where its full texts are. Whatever else stands in for the API serves them itself."""
        return "https://content.openalex.org" if self.url == "https://api.openalex.org" else self.url

    @property
    def usable_credits(self) -> int | None:
        """None until OpenAlex has answered once."""
        return None if self.credits is None else self.credits - self.spared

    @property
    def allowance(self) -> str:
        return "OpenAlex gives " + (
            "a free key 10,000 a day" if self.has_key else "1,000 a day without a key"
        )

    def require_credits(self, cost: int, doing: str = "The next page") -> None:
        if self.usable_credits is not None and cost > max(self.usable_credits, 0):
            raise AllowanceError(
                f"{doing} takes {cost:,} more of OpenAlex's credits. {self.credits:,} are left today, of "
                f"which Fieldrank spares {self.spared:,}. The allowance is renewed at midnight UTC."
                + ("" if self.has_key else f" {KEY_ADVICE}")
            )

    def address_bytes(self, path: str, parameters: Mapping[str, str]) -> int:
        return len(f"{self.url}/{path}?{urlencode(parameters)}")

    def get(self, path: str, parameters: Mapping[str, str], read: Callable[[Any], T]) -> T:
        if self.address_bytes(path, parameters) > LONGEST_ADDRESS:
            raise InputError(f"The request is longer than the {LONGEST_ADDRESS:,} bytes that OpenAlex takes.")
        return super().get(path, parameters, read)

    def note(self, answer: Response) -> None:
        if (left := answer.headers.get("X-RateLimit-Remaining", "")).isdecimal():
            prepaid = answer.headers.get("X-RateLimit-Onetime-Remaining", "")
            credits = int(left) + (int(prepaid) if prepaid.isdecimal() else 0)
            if self.credits is None:
                self.spared = int(SPARED_SHARE * credits)
            self.credits = credits
