"""The settings that come from the environment."""

from pathlib import Path

import platformdirs
from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    fieldrank_home: Path = platformdirs.user_data_path("fieldrank")
    fieldrank_cache: Path = platformdirs.user_cache_path("fieldrank")
    fieldrank_heap: str | None = None
    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str | None = None
