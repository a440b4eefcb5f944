"""Keeps a library from importing a slow module that it would only look at."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def hidden(*modules: str) -> Iterator[None]:
    """Importing these fails, unless they are imported already."""

    class Refusal:
        def find_spec(self, name: str, path: object = None, target: object = None) -> None:
            if name in modules:
                raise ModuleNotFoundError(name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)
