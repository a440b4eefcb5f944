"""Which papers, authors and organizations represent a research field, and why."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fieldrank.api import Fieldrank

__all__ = ["Fieldrank"]


def __getattr__(name: str) -> type:
    """Imports the API at its first use, so that the command line starts without pandas."""
    if name != "Fieldrank":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from fieldrank.api import Fieldrank

    return Fieldrank
