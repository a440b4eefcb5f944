"""The settings that come from the environment."""

import os
from dataclasses import dataclass, field, fields
from typing import Self

import platformdirs

from fieldrank.validation import rule, validated

_BOLT_SCHEMES = [scheme + security for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]


@dataclass(frozen=True)
class Settings:
    """Each is the variable of that name in capitals."""

    fieldrank_home: str = platformdirs.user_data_dir("fieldrank")
    fieldrank_cache: str = platformdirs.user_cache_dir("fieldrank")
    fieldrank_heap: str | None = rule(
        None, "a size such as 8g or 1500m", pattern=r"^[1-9]([0-9]*[kKmMgGtT]|[0-9]{8,})$"
    )
    fieldrank_models: str | None = None
    neo4j_uri: str | None = rule(None, "an address such as bolt://localhost:7687", schemes=_BOLT_SCHEMES)
    neo4j_username: str = "neo4j"
    neo4j_password: str = field(default="", repr=False)
    neo4j_database: str | None = None
    openalex_url: str = rule(
        "https://api.openalex.org", "an address such as https://api.openalex.org", schemes=["http", "https"]
    )
    openalex_api_key: str = field(default="", repr=False)
    s2_url: str = "https://api.semanticscholar.org"
    s2_api_key: str = field(default="", repr=False)
    pmc_url: str = "https://pmc-oa-opendata.s3.amazonaws.com"
    ror_url: str = rule(
        "https://zenodo.org/api/communities/ror-data/records",
        "an address such as https://zenodo.org/api/communities/ror-data/records",
        schemes=["http", "https"],
    )

    @classmethod
    def from_environment(cls) -> Self:
        """Unchecked, so that a command which only reads does not wait for pydantic."""
        return cls(
            **{each.name: value for each in fields(cls) if (value := os.environ.get(each.name.upper()))}
        )

    def check(self) -> None:
        """Names each variable whose value cannot work."""
        if any(getattr(self, each.name) != each.default for each in fields(self) if each.metadata):
            validated(self, str.upper)
