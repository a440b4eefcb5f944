"""The settings that come from the environment."""

import os
from dataclasses import dataclass, field, fields
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Settings:
    """Each is the variable of that name in capitals. A settings library would slow `top` by a third."""

    fieldrank_home: str = platformdirs.user_data_dir("fieldrank")
    fieldrank_cache: str = platformdirs.user_cache_dir("fieldrank")
    fieldrank_heap: str | None = None
    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: str = field(default="", repr=False)
    neo4j_database: str | None = None
    openalex_url: str = "https://api.openalex.org"
    openalex_api_key: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            **{each.name: value for each in fields(cls) if (value := os.environ.get(each.name.upper()))}
        )
