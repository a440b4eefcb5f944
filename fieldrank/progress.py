"""Progress lines. Every package logs at INFO, and the CLI sends that to standard error."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("fieldrank")


@contextmanager
def step(doing: str) -> Iterator[None]:
    """Names a step as it begins and, if it was slow, says how long it took."""
    log.info("%s ...", doing)
    began = time.perf_counter()
    yield
    if (seconds := time.perf_counter() - began) >= 2:
        log.info("%s: done in %.0f s", doing, seconds)
