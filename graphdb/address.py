"""Where a Neo4j database is, and how to sign in."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
